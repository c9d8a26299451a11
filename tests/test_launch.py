"""course.py, on a small stand-in for the course. Nothing is installed, so these run offline."""

import json
import os
import re
import runpy
import shutil
import subprocess
import sys
import tomllib
from importlib.metadata import distributions
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from course import NEWEST, OLDEST

ROOT = Path(__file__).parent.parent
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
REPORT = (
    "import json, os, sys; print(json.dumps([sys.prefix, __file__, os.getpid(), {**os.environ}]))"
)


def packages(launch):
    return next(launch.VENV.glob("**/site-packages"))


@pytest.fixture
def tmp_path():
    """Pytest's own is so deep that on Windows the packages would go to the user's home."""
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        yield Path(folder).resolve()


@pytest.fixture
def launch(tmp_path, monkeypatch):
    """The launcher of a stand-in course. It lists its installations instead of making them."""
    monkeypatch.delenv("PYTHONPATH", raising=False)  # as its `main` does
    root = tmp_path / "course"
    for folder in ("tools", "lessons_lib/course/cli"):
        (root / folder).mkdir(parents=True)
    for name in ("course.py", "tools/launch.py", "pyproject.toml", "pins.txt"):
        shutil.copy(ROOT / name, root / name)
    (root / "lessons_lib/__init__.py").touch()
    (root / "lessons_lib/course/cli/__main__.py").write_text(REPORT)
    spec = spec_from_file_location("launch", root / "tools/launch.py")
    spec.loader.exec_module(module := module_from_spec(spec))
    module.installs, module.steps = [], []

    def step(command, *_):
        module.steps.append(command)
        if "./tools/link" in command:
            module.installs.append(command)
            shutil.copy(ROOT / "tools/link/course_link.py", packages(module))
            shutil.copy(ROOT / "tools/link/lib.py", packages(module) / "lessons_lib.py")

    module._step = step
    module.prepare(["course", "dev"])
    return module


def test_a_moved_course_runs_its_own_code_whatever_is_around_it(launch, tmp_path):
    (packages(launch) / "pytest.py").write_text(REPORT)
    assert not list(packages(launch).glob("*.pth"))  # which iCloud would hide
    root = launch.ROOT.rename(tmp_path / "Á Ł").resolve()
    for name in ("json", "subprocess", "venv"):
        for folder in (root, tmp_path):
            (folder / f"{name}.py").write_text("raise SystemExit('hidden')")
    foreign = {"PYTHONPATH": str(tmp_path), "PYTHONHOME": sys.base_prefix, "UV_PYTHON": "2.7"}
    foreign |= {"UV_SYSTEM_PYTHON": "1", "UV_NO_BINARY": "1", "PIP_TARGET": "elsewhere"}
    offline = {"UV_OFFLINE": "1", "PIP_NO_INDEX": "1"}
    env = os.environ | foreign | offline | {"VIRTUAL_ENV": "elsewhere"}
    for name in ("start", "test"):
        command = [sys._base_executable, root / "course.py", name]
        with subprocess.Popen(command, cwd=tmp_path, env=env, stdout=subprocess.PIPE) as process:
            prefix, file, pid, seen = json.load(process.stdout)
        assert Path(prefix) == Path(seen["VIRTUAL_ENV"]) == root / ".venv"
        assert Path(file).is_relative_to(root)
        assert seen.keys() & (foreign | offline) == offline.keys()
        assert pid == process.pid or os.name == "nt"  # so a signal reaches the command


def test_a_file_in_the_courses_folder_cannot_stop_pip_from_being_installed(launch):
    (launch.ROOT / "json.py").write_text("raise SystemExit('hidden')")
    subprocess.run(launch.steps[0], cwd=launch.ROOT, check=True)
    assert (packages(launch) / "pip").is_dir()


def test_it_installs_only_for_a_new_group_or_new_pins(launch):
    for groups in (["course"], ["course", "site"], ["course", "dev"], ["course", "site"]):
        launch.prepare(groups)
    assert len(launch.installs) == 2
    (launch.ROOT / "pins.txt").write_text("numpy==9")
    for groups in (["course"], ["course"], ["course", "dev"]):
        launch.prepare(groups)
    assert ["--reinstall" in command for command in launch.installs] == [True, False, False, False]


@pytest.mark.parametrize("fate", ["gone", "another version"])
def test_a_replaced_python_is_repaired(launch, fate):
    if fate == "gone":
        Path(launch.PYTHON[0]).unlink()
    else:
        settings = launch.VENV / "pyvenv.cfg"
        settings.write_bytes(re.sub(rb"version = \S+", b"version = 3.1.4", settings.read_bytes()))
    launch.prepare(["course"])
    assert len(launch.installs) == 2
    assert launch._python_works()


def test_packages_go_elsewhere_if_windows_could_not_hold_their_paths(launch, tmp_path):
    near, deep, deeper = (Path("x" * n) for n in (launch.ROOMY, launch.ROOMY + 1, 161))
    assert launch.place_for_packages(near, limited=True) == near / ".venv"
    assert launch.place_for_packages(deeper, limited=False) == deeper / ".venv"
    assert launch.place_for_packages(deep, limited=True).parent.parent == Path.home()
    with pytest.raises(SystemExit, match="161 characters"):
        launch.place_for_packages(deeper, limited=True)

    launch.VENV = tmp_path / "elsewhere"
    launch.STAMP = launch.VENV / "installed.txt"
    launch.PYTHON[0] = str(launch.VENV / launch.SCRIPTS.name / Path(launch.PYTHON[0]).name)
    launch.prepare(["course"])
    found = subprocess.check_output([*launch.PYTHON, "-m", "lessons_lib.course.cli"])
    assert Path(json.loads(found)[1]).is_relative_to(launch.ROOT)


def test_the_longest_path_of_any_pinned_package_fits_on_windows(launch):
    pinned = set(re.findall(r"^[\w.-]+(?===)", (ROOT / "pins.txt").read_text(), re.M))
    longest = 0
    for package in distributions():
        for file in (package.files or ()) if canonicalize_name(package.name) in pinned else ():
            path = re.sub(r"^(\.\./)+", "", file.as_posix())
            if path == file.as_posix():
                path = f"Lib/site-packages/{path}"
            longest = max(longest, len(re.sub(r"\.py$", "/__pycache__.cpython-311.pyc", path)))
    assert launch.ROOMY + len("/.venv/") + longest <= 259


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("version_info", (3, OLDEST[1] - 1, 9)),
        ("version_info", (3, NEWEST[1] + 1, 0)),
        ("version", "3.13.1 experimental free-threading build"),
        ("maxsize", 2**31 - 1),
    ],
)
def test_other_pythons_are_refused(launch, monkeypatch, name, value):
    (launch.ROOT / "tools/launch.py").unlink()
    with (
        pytest.raises(SystemExit, match="64-bit Python, version 3"),
        monkeypatch.context() as patch,
    ):
        patch.setattr(sys, name, value)
        runpy.run_path(str(launch.ROOT / "course.py"), run_name="__main__")


def test_every_way_to_install_takes_the_same_pythons():
    assert PROJECT["project"]["requires-python"] == f">=3.{OLDEST[1]},<3.{NEWEST[1] + 1}"
    for machine in PROJECT["tool"]["uv"]["required-environments"]:
        assert machine.endswith(f"python_version < '3.{NEWEST[1] + 1}'")
    binder = re.search(r"- python=3\.(\d+)\s", (ROOT / "environment.yml").read_text())
    assert OLDEST[1] <= int(binder[1]) <= NEWEST[1]
    workflow = (ROOT / ".github/workflows/tests.yml").read_text()
    assert f'python: ["3.{OLDEST[1]}", "3.{NEWEST[1]}"]' in workflow


def test_the_pins_cover_every_dependency_and_name_no_address():
    lines = (ROOT / "pins.txt").read_text().splitlines()
    pins = [re.fullmatch(r"([\w.-]+)==([\w.]+)( ; [^/]+)?", x) for x in lines if x[0] != "#"]
    assert all(pins)
    lists = PROJECT["dependency-groups"] | PROJECT["project"].get("optional-dependencies", {})
    needs = sum(lists.values(), PROJECT["project"]["dependencies"])
    for need in (Requirement(n) for n in needs if isinstance(n, str)):  # the rest include a group
        versions = [pin[2] for pin in pins if pin[1] == canonicalize_name(need.name)]
        assert any(version in need.specifier for version in versions), "Run python course.py pin"
