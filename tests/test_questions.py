"""Predictions and quizzes: a picture waits for a choice, and a choice is kept."""

import re
from pathlib import Path

import ipywidgets as widgets
import nbformat
import pytest

from lessons_kit import notebooks, solved
from lessons_lib import views
from lessons_lib.course.cli import main
from lessons_lib.widgets.view import walk
from tools import ROOT

COURSE = sorted((ROOT / "notebooks").glob("*.ipynb"))[:13]
SUM = {"1 < 2 + <b>2</b>?": {"3": "Too few.", "4": "Right. Two pairs."}}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def parts(box, kind):
    return [part for part in walk(box) if isinstance(part, kind)]


def texts(box):
    return " ".join(part.value for part in parts(box, widgets.HTML))


@pytest.mark.parametrize("make", [views.broadcasting, lambda: views.bars({"a": 1}, "size")])
def test_a_picture_shows_only_after_a_choice_which_outlasts_an_update(make):
    def ask(name="size"):
        return make().predict_first(name, "How large?", ["small", "large"]).shown

    first = ask()
    assert not parts(first, widgets.Image) and not Path(notebooks.CHOICES).exists()
    parts(first, widgets.Button)[1].click()
    assert main(["start", ".", "--no-launch"]) == main(["update", "."]) == 0
    for shown in (first, ask()):
        assert parts(shown, widgets.Image) and "You predicted: large" in texts(shown)
        assert all(button.disabled for button in parts(shown, widgets.Button))
    assert not parts(ask("another"), widgets.Image)


def test_a_reader_with_no_kernel_still_gets_the_picture():
    data, _ = views.broadcasting().predict_first("a", "Fits?", ["yes", "no"])._repr_mimebundle_()
    assert data["image/png"].startswith(b"\x89PNG")


def test_a_choice_that_cannot_be_saved_says_so():
    Path(notebooks.CHOICES).touch()
    shown = views.bars({"a": 1}, "size").predict_first("a", "Large?", ["yes", "no"]).shown
    parts(shown, widgets.Button)[0].click()
    assert parts(shown, widgets.Image) and "could not be saved" in texts(shown)


def test_a_quiz_explains_the_chosen_option_alone_and_keeps_text_as_text():
    box = views.quiz("sums", SUM).box
    assert "Too few" not in texts(box) and "<b>2" not in texts(box)
    parts(box, widgets.Button)[0].click()
    for shown in (box, views.quiz("sums", SUM).box):
        assert "✗ Too few" in texts(shown) and "Two pairs" not in texts(shown)
    parts(box, widgets.Button)[1].click()
    assert "✓ Right" in texts(box) and "Too few" not in texts(box)
    with pytest.raises(ValueError, match="Exactly one"):
        views.quiz("sums", {"2 + 2?": {"3": "No.", "5": "No."}})


@pytest.mark.parametrize("path", COURSE, ids=lambda path: path.name[:2])
def test_each_prediction_hides_its_picture_and_discussion(path):
    cells = nbformat.read(path, 4).cells
    names = []
    for cell, picture, discussion in zip(cells, cells[1:], cells[2:], strict=False):
        if "**Predict" in cell.source:
            names += [re.search(r'\.predict_first\(\s*"(.+?)"', picture.source)[1]]
            assert discussion.source.startswith("<details><summary>Discussion</summary>")
            assert solved.without_answers(discussion.source) == discussion.source
    assert names and len(set(names)) == len(names)
    assert all(name.startswith(path.name[:2]) for name in names)


@pytest.mark.parametrize("path", COURSE[2:], ids=lambda path: path.name[:2])
def test_a_lesson_starts_with_three_questions_whose_answers_are_folded_away(path):
    (cell,) = [cell for cell in nbformat.read(path, 4).cells[:4] if "views.quiz(" in cell.source]
    assert cell.metadata.jupyter.source_hidden
    asked = eval(cell.source, {"views": views}).questions
    assert [len(set(replies.values())) for replies in asked.values()] == [3, 3, 3]
