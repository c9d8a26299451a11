import re
import tarfile
from pathlib import Path

import pytest

from tools.build_reports import sample

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def anchors(page):
    headings = re.findall(r"^#+ (.+)", page.read_text(encoding="utf-8"), re.M)
    return [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files_and_examples_run(page, tmp_path, monkeypatch):
    text = page.read_text(encoding="utf-8")
    for file, anchor in re.findall(r"\]\(([^)#:]*)#?([^):]*)\)", text):
        target = page.parent / (file or page.name)
        assert target.exists()
        assert not anchor or anchor in anchors(target), file
    monkeypatch.chdir(tmp_path)
    exec("\n".join(re.findall(r"```python\n(.*?)```", text, re.S)), {})


def test_the_readmes_headlines_match_the_shipped_tables():
    text = PAGES[0].read_text(encoding="utf-8")
    for wording, places in {
        "| {:.0%} | {:.1%}, as the": ["mishearing/small/clean", "recovery/trained/exact_unseen"],
        "| {:.0%} | {:.0%}, if its maps": [
            "mishearing/small/replaced",
            "mishearing/small, untrained maps/replaced",
        ],
        "its words get {:.0%}": ["mishearing/new, lottery/clean"],
        "{:.0%} with the random codes": ["mishearing/new, lottery/replaced"],
        "| {:.0%} | {:.0%}, by copying": [
            "generalisation/quick/described/withheld facts",
            "generalisation/copier/described/withheld facts",
        ],
        "of {:.0f} points | {:.0f} points": [
            "aphasia/brain/error/repetition",
            "aphasia/severity alone/error/repetition",
        ],
    }.items():
        samples = [sample(place) for place in places]
        assert wording.format(*(each.mean() for each in samples)) in text
        assert all(len(each) == 20 for each in samples)
    assert sample("mishearing/slots/replaced").mean() > sample("mishearing/trained/replaced").mean()


def test_the_syllabus_has_every_lesson():
    readme = PAGES[0].read_text(encoding="utf-8")
    assert [
        p.name for p in (ROOT / "notebooks").glob("*.ipynb") if f"notebooks/{p.name}" not in readme
    ] == []


@pytest.mark.parametrize(
    ("version", "page"),
    [
        ("0.1.0", "reference"),
        ("0.1.0", "grammars"),
        pytest.param("0.2.0", "reference", marks=pytest.mark.needs("praat")),
        ("0.2.0", "how-to"),
        pytest.param("0.3.0", "reference", marks=pytest.mark.needs("praat")),
        ("0.3.0", "how-to"),
        pytest.param("0.4.0", "reference", marks=pytest.mark.needs("praat")),
        ("0.4.0", "how-to"),
    ],
)
def test_the_examples_in_each_releases_docs_still_run(version, page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with tarfile.open(ROOT / "tests" / "released" / f"lessons-{version}.tar.xz") as archive:
        text = archive.extractfile(f"docs/{page}.md").read().decode()
    examples = re.findall(r"```python\n(.*?)```", text, re.S)
    assert examples
    exec("\n".join(examples), {})
