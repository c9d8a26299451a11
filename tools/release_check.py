"""The slow checks to run before a release: all of them, or those that you name.

They use what is committed, in a fresh clone.
"""

import argparse
import csv
import os
import shutil
import subprocess
import sys
from collections.abc import Callable
from functools import partial
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory

import nbformat

from course import NEWEST, OLDEST
from tools import ROOT, windows

UV = [sys.executable, "-m", "uv"]
TEST_TOOLS = ["nbval", "openpyxl", "playwright", "psutil", "pytest", "pytest-xdist"]
BROWSER = ["test_browser.py", "test_demos.py"]
SERVING = [*BROWSER, "test_presses.py", "test_recorder.py", "test_servers.py"]
SCRIPTS = "Scripts" if os.name == "nt" else "bin"
PYTHONS = [f"3.{minor}" for minor in range(OLDEST[1], NEWEST[1] + 1)]
SYSTEMS = ["pc-windows-msvc", "apple-darwin", "manylinux_2_28"]

REPLACED = {"0.2.0": ["16", "17", "18", "19", "21"], "0.3.0": ["21"]}  # as the changelog says


def run(*command: object, cwd: Path, scripts: Path | None = None) -> None:
    elsewhere = ("VIRTUAL_ENV", "PYTHONPATH")  # either could lead out of the clone
    env = {name: value for name, value in os.environ.items() if name not in elsewhere}
    if scripts:
        env["PATH"] = f"{scripts}{os.pathsep}{env['PATH']}"
    subprocess.run([str(part) for part in command], cwd=cwd, env=env, check=True)


def pins(work: Path) -> None:
    """pins.txt is complete, and has wheels for every machine and Python that we accept."""
    pinned, needed = work / "clone" / "pins.txt", work / "needed.txt"
    resolve = [*UV, "pip", "compile", "-q", pinned, "--only-binary=:all:", "-o", needed]
    for machine, system, python in product(("x86_64", "aarch64"), SYSTEMS, PYTHONS):
        if (machine, system, python) != ("aarch64", SYSTEMS[0], "3.11"):  # PyYAML has no wheel
            target = [f"--python-platform={machine}-{system}", f"--python-version={python}"]
            print(*target, flush=True)
            run(*resolve, *target, "--no-header", "--no-annotate", cwd=work)
            if loose := set(needed.read_text().split()) - set(pinned.read_text().split()):
                sys.exit(f"Not pinned: {loose}. Run python course.py pin.")


def moved(work: Path) -> None:
    """Set up as the README says, rename the folder, and use it with no way to install."""
    run(sys.executable, "course.py", "run", "pytest", "--version", cwd=work / "clone")
    folder = (work / "clone").rename(work / "my cöurse")
    (folder / ".venv" / SCRIPTS / ("uv.exe" if os.name == "nt" else "uv")).unlink()
    for command in ("start --no-launch", "run lessons --help", "test -q tests/test_browser.py"):
        run(sys.executable, "course.py", *command.split(), cwd=folder)


def environment(work: Path, python: str, *install: object) -> Path:
    """A new environment outside the clone, free of its pinned versions. Returns its scripts."""
    run(*UV, "venv", "-q", "--python", python, "env", cwd=work)
    for arguments in (install, TEST_TOOLS):
        run(*UV, "pip", "install", "-q", "--compile-bytecode", "-p", "env", *arguments, cwd=work)
    return work / "env" / SCRIPTS


def installed(work: Path, wheel: bool) -> None:
    """`lessons start` and `lessons demo` in Chromium, with no checkout in reach."""
    if wheel:
        run(*UV, "build", "-q", "--wheel", "clone", "--out-dir", "dist", cwd=work)
    source = next((work / "dist").glob("*.whl")) if wheel else f"git+{(work / 'clone').as_uri()}"
    scripts = environment(work, sys.executable, source)
    shutil.copytree(work / "clone" / "tests", work / "elsewhere")
    run(scripts / "pytest", "-q", *BROWSER, cwd=work / "elsewhere", scripts=scripts)


def tests(work: Path, scripts: Path, *which: str) -> None:
    # The learners' copies run the same library code as the solutions, so they are left out.
    pytest = [scripts / "python", "-m", "pytest", "-q", "-n", "2"]
    run(*pytest, *(which or ("solutions", "tests")), cwd=work / "clone", scripts=scripts)


def versions(work: Path, python: str, resolution: str) -> None:
    requirements = [
        "-r",
        Path("clone", "pyproject.toml"),
        "--no-config",
        "--resolution",
        resolution,
    ]
    scripts = environment(work, python, *requirements)
    run(*UV, "pip", "install", "-q", "--python", "env", "--no-deps", "-e", "clone", cwd=work)
    serving = [f"tests/{name}" for name in SERVING]
    tests(work, scripts, "solutions", "tests", *(f"--ignore={path}" for path in serving))
    # The lowest ipywidgets is for Colab. JupyterLab and Voilà need a later one, and their tests
    # a later psutil.
    later = ["ipywidgets>=8", "psutil>=6"]
    run(*UV, "pip", "install", "-q", "-p", "env", *later, *requirements[2:], cwd=work)
    tests(work, scripts, *serving)


def conda(work: Path) -> None:
    tool = shutil.which("micromamba") or shutil.which("conda") or sys.exit("This needs conda.")
    run(
        tool,
        "env",
        "create",
        "-qy",
        "-p",
        work / "env",
        "-f",
        "environment.yml",
        cwd=work / "clone",
    )
    run(work / "env" / "bin" / "python", "-m", "pip", "install", "-q", *TEST_TOOLS, cwd=work)
    tests(work, work / "env" / "bin")


def site(work: Path) -> None:
    run(sys.executable, "course.py", "site", cwd=work / "clone")


def grading(work: Path) -> None:
    """The solutions must score 100%, and the untouched notebooks must be not attempted."""
    for folder, status in (("solutions", "right"), ("notebooks", "not attempted")):
        run(
            Path(sys.executable).with_name("lessons"),
            "grade",
            work / "clone" / folder,
            "--out",
            "marks.csv",
            cwd=work,
        )
        with (work / "marks.csv").open(encoding="utf-8-sig") as file:
            if others := [row for row in csv.DictReader(file) if row["status"] != status]:
                sys.exit(f"In {folder}, expected every exercise to be {status}: {others}")


def mutants(work: Path) -> None:
    """Every small change to every solution, where CI tries a sample."""
    os.environ["MUTANTS"] = "100000"
    run(
        sys.executable,
        "-m",
        "pytest",
        "-qk",
        "mutant",
        "tests/test_exercises.py",
        cwd=work / "clone",
    )


def released(work: Path) -> None:
    """Each release's solved lessons run as they are, but those that the changelog has replaced."""
    for archive in (work / "clone" / "tests" / "released").glob("lessons-*.tar.xz"):
        shutil.unpack_archive(archive, folder := work / archive.name)
        for path in (folder / "solutions").glob("*.ipynb"):
            if path.name[:2] in REPLACED.get(archive.name[8:13], ()):
                path.unlink()
                continue
            notebook = nbformat.read(path, as_version=4)
            # Learners never had the tests of its prose.
            notebook.cells = [c for c in notebook.cells if "test" not in c.metadata.get("tags", ())]
            nbformat.write(notebook, path)
        options = ["-q", "-n2", "--dist=loadfile", "--nbval-lax", "--nbval-current-env"]
        run(sys.executable, "-m", "pytest", *options, "solutions", cwd=folder)


def studies(work: Path) -> None:
    rerun = ["course.py", "run", "python", "-m", "tools.rebuild_results", "--check"]
    run(sys.executable, *rerun, cwd=work / "clone")


CHECKS: dict[str, Callable[[Path], None]] = {
    "pins": pins,
    "moved": moved,
    "wheel": partial(installed, wheel=True),
    "git": partial(installed, wheel=False),
    "lowest": partial(versions, python=PYTHONS[0], resolution="lowest-direct"),
    "newest": partial(versions, python=PYTHONS[-1], resolution="highest"),
    "conda": conda,
    "site": site,
    "grading": grading,
    "mutants": mutants,
    "released": released,
    "studies": studies,
    "windows": partial(windows.check, version=PYTHONS[0]),
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=CHECKS, default=CHECKS)
    os.environ["REQUIRE_CHROMIUM"] = "1"
    for name in parser.parse_args().only:
        with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
            run("git", "clone", "-q", ROOT, "clone", cwd=Path(folder))
            CHECKS[name](Path(folder))
        print(f"Passed: {name}", flush=True)
