"""Every lesson's slides, with its text alone, and an instructor's from start to finish."""

import os
import re
import shutil
import subprocess
import sys

import nbformat
import pytest
from browser import chromium, expect

from lessons_lib.course.cli import main
from tools import ROOT

pytest.importorskip("latex2mathml", reason="The site's tools are not installed.")
from tools.website import checks, slides

LESSONS = sorted((ROOT / "notebooks").glob("*.ipynb"))
SIZES = """pages => pages.map(page => [
    parseFloat(getComputedStyle(page).fontSize),
    page.scrollHeight <= page.clientHeight && page.scrollWidth <= page.clientWidth,
    page.innerText,
])"""


def kind(cell):
    return cell.metadata.get("slideshow", {}).get("slide_type")


@pytest.mark.parametrize("path", LESSONS, ids=lambda path: path.name[:2])
def test_a_lesson_marks_what_a_lecture_needs(path):
    cells = nbformat.read(path, 4).cells
    shown = [cell for cell in cells if slides.is_shown(cell)]
    assert 10 <= [kind(cell) for cell in shown].count("slide") <= 15
    assert shown[0] == cells[0] and "## Summary" in shown[-1].source
    for cell in cells:
        if any(mark in cell.source for mark in ("$$", "**Predict", "views.diagram(")):
            assert cell in shown
    for cell, following in zip(shown, shown[1:], strict=False):
        if "**Predict" in cell.source:
            assert following.cell_type == "code" and kind(following) == "subslide"


def test_all_text_can_be_read_from_the_back_of_a_room(tmp_path):
    with chromium(1280, 720) as page:
        for path in LESSONS:
            deck = tmp_path / f"{path.stem}.html"
            deck.write_text(slides.deck(nbformat.read(path, 4), path.parent, ""), encoding="utf-8")
            page.goto(deck.as_uri())
            for size, fits, text in page.locator("main").evaluate_all(SIZES):
                assert size >= 21 and fits, f"{path.name}: {text}"
                assert (
                    "$" not in text and not re.search(r"\\\w", text) and "worked answer" not in text
                ), text
    assert checks.faults(tmp_path) == []


@pytest.mark.parametrize("path", LESSONS, ids=lambda path: path.name[:2])
def test_every_page_has_a_headline_of_its_own_and_says_what_to_see(path):
    written = [
        cell.metadata.slide for cell in nbformat.read(path, 4).cells if slides.is_shown(cell)
    ]
    headlines = [each.headline for each in written]
    assert len(set(headlines)) == len(headlines) and all(each.text for each in written)
    assert [each for each in headlines if not re.fullmatch(r".{10,80}[.?][”\"]?", each)] == []


def test_aligned_equations_and_svg_figures_reach_the_page(tmp_path):
    lines = r"a &= b \\ c &= d"
    texts = [
        rf"\begin{{align}}{lines}\end{{align}}",
        rf"$$\begin{{aligned}}{lines}\end{{aligned}}$$",
    ]
    svg = '<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"><rect width="9"/></svg>'
    figure = nbformat.v4.new_output("display_data", {"image/svg+xml": svg})
    cells = [
        *map(nbformat.v4.new_markdown_cell, texts),
        nbformat.v4.new_code_cell(outputs=[figure]),
    ]
    for cell in cells:
        cell.metadata["slideshow"] = {"slide_type": "slide"}
    deck = slides.deck(nbformat.v4.new_notebook(cells=cells), tmp_path, tmp_path)
    (tmp_path / "deck.html").write_text(deck, encoding="utf-8")
    with chromium() as page:
        page.goto((tmp_path / "deck.html").as_uri())
        assert [each.locator("mtr").count() for each in page.locator("main").all()] == [2, 2, 0]
        assert not re.search(r"[\\&]|align", page.locator("body").inner_text())
        assert page.locator("img").evaluate("picture => picture.naturalWidth") == 9


def test_the_bars_of_a_squared_norm_are_of_one_height(tmp_path):
    cell = nbformat.v4.new_markdown_cell(r"$$\lVert \vec x_p - \vec x \rVert^2$$")
    cell.metadata["slideshow"] = {"slide_type": "slide"}
    with chromium() as page:
        page.set_content(slides.deck(nbformat.v4.new_notebook(cells=[cell]), tmp_path, tmp_path))
        left, right = (bar.bounding_box()["height"] for bar in page.get_by_text("‖").all())
    assert left == right


def test_an_instructor_has_slides_of_their_own(tmp_path):
    source = shutil.copytree(ROOT / "docs" / "example-course", tmp_path / "my-course")
    assert main(["build", str(source), "--out", str(tmp_path / "release")]) == 0
    command = [sys.executable, "-m", "tools.build_slides", "release", "--out", "slides"]
    subprocess.run(command, cwd=tmp_path, env=os.environ | {"PYTHONPATH": str(ROOT)}, check=True)
    (deck,) = (tmp_path / "slides").iterdir()
    assert checks.faults(deck.parent) == []
    with chromium(1280, 720) as page:
        page.goto(deck.as_uri())
        expect(page.get_by_role("heading", name="Signal detection")).to_be_in_viewport()
        pages = page.locator("section")
        for key, number in [("ArrowRight", 1), (" ", 2), ("PageUp", 1), ("End", -1)]:
            page.keyboard.press(key)
            expect(pages.nth(number)).to_be_in_viewport(ratio=0.99)
        expect(pages.last.locator("img")).to_be_visible()
        assert page.locator("math").count() > 0
