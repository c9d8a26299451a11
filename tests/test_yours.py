"""A verdict is the same in its lesson, in a later lesson and in the grader."""

from pathlib import Path
from threading import Event

import loops
import nbformat
import numpy as np
import pytest
from nbformat.v4 import new_code_cell, new_notebook

from lessons_kit import exercises as kit
from lessons_kit import notebooks
from lessons_kit.checking import standin
from lessons_kit.marking import grading
from lessons_lib import exercises
from lessons_lib.exercises import EXERCISES, check, yours

LAYER = "def layer(x, W, b):\n    return squash(x @ W + b)\ncheck(layer)"
SQUASH = "squash = lambda z: 1 / (1 + np.exp(-z))"
BLANK = "def layer(x, W, b):\n    raise NotImplementedError\ncheck(layer)"
SCRATCH = "def layer(x, W, b):\n    return x"


@pytest.fixture
def told(monkeypatch, tmp_path):
    messages = []
    monkeypatch.setattr(kit, "_tell", messages.append)
    monkeypatch.chdir(tmp_path)
    return messages


def save(*cells, name="06-learning-from-error.ipynb"):
    start = "import numpy as np\nfrom lessons_lib.exercises import check, yours"
    nbformat.write(new_notebook(cells=[new_code_cell(c) for c in (start, *cells)]), name)
    return notebooks.cells(Path(name).read_bytes())


def overlap_that(body):
    return EXERCISES["overlap"].written(f"def overlap(a, b):\n    {body}")


@pytest.mark.parametrize(
    ("cells", "status"),
    [
        ([SQUASH, LAYER], "right"),
        ([LAYER, SQUASH], "right"),
        ([SQUASH, LAYER, "squash = np.zeros(3)\nlayer = 3"], "right"),
        ([SQUASH, LAYER, SCRATCH], "right"),
        ([SQUASH, BLANK, LAYER.removesuffix("check(layer)")], "right"),
        ([SQUASH, "layer = lambda x, W, b: squash(x @ W + b)\ncheck(layer)"], "right"),
        (
            [
                "F = {}\nF['e'] = float(np.exp(1))\ndef squash(z): return 1 / (1 + F['e']**-z)",
                LAYER,
            ],
            "right",
        ),
        (["from scipy.special import *\nsquash = expit", f"%%time\n{LAYER}"], "right"),
        (
            [f"from google.colab import drive\n%pip --version\n{SQUASH}", "def broken(:", LAYER],
            "right",
        ),
        (["squash = np.tanh", LAYER, SQUASH], "wrong"),
        (["from lessons_lib.networks.feedforward import layer\ncheck(layer)"], "wrong"),
        ([BLANK], "not attempted"),
    ],
)
def test_later_lessons_and_the_grader_take_a_function_as_it_stood_at_its_check(told, cells, status):
    notebook = save(*cells)
    yours("layer")
    said = {"right": "Running your", "wrong": "not right yet"}.get(status, status)
    assert said in told[0]
    marker = grading.Marker(Path(), None, 3_600, Event())
    assert grading.mark(notebook, ["layer"], Path(), marker)["layer"][0] == status


def test_a_later_cell_cannot_spoil_a_function_that_passed(told):
    names = {"np": np, "check": check}
    exec(f"{SQUASH}\n{LAYER}\nsquash = None", names)
    assert yours(names["layer"]).layer(np.zeros((1, 1)), np.ones((1, 1)), np.zeros(1)) == 0.5
    assert told == ["Running your `layer`. "]


def test_work_in_a_renamed_lesson_is_found_and_every_stand_in_has_a_reason(told):
    save(SQUASH, LAYER, name="06 old.ipynb")
    save(BLANK)
    Path(EXERCISES["winners"].answer.lesson).write_text("{broken")
    yours("layer", "softmax", "winners", overlap_that("return a + b"))
    assert told[0].startswith(
        "Running your `layer`. The reference stands in for `softmax` (not found"
    )
    assert "cannot be read" in told[0]
    assert "`overlap` (not right yet: Expected a single number" in told[0]


def test_going_back_finds_the_functions_of_earlier_cells(told):
    yours(loops.winners)
    won = yours(loops.overlap).winners(np.array([1, 2]), np.array([[1], [0]]))
    assert won.dtype == bool and won.tolist() == [False, True]


def test_a_right_function_decides_the_result_and_a_wrong_one_does_not(told):
    ones = np.ones(50)
    assert yours(overlap_that("return -1 if len(a) == 50 else a @ b")).overlap(ones, ones) == -1
    assert yours(overlap_that("return 0")).overlap(ones, ones) == 50


def test_only_loops_are_handed_over_for_being_slow(told, monkeypatch):
    monkeypatch.setattr(standin, "PATIENCE", -1)
    monkeypatch.setattr(standin, "SLOW", 0)  # as if the clock always said so
    ones = np.ones(5_000)
    for body, last in {"-1": -1, "-sum(1 for _ in a)": 5_000}.items():
        mine = yours(overlap_that(f"return {body} if len(a) == 5_000 else a @ b"))
        assert [mine.overlap(ones, ones) for _ in range(3)][-1] == last
    assert ["The reference does the rest" in text for text in told] == [False, False, True]


def test_one_huge_call_of_loops_is_cut_short_unless_ours_loops_too(told, monkeypatch):
    monkeypatch.setattr(standin, "MOST_LINES", 1_000)
    ones, exercise = np.ones(100_000), EXERCISES["count_followers"]
    assert yours(overlap_that("return -1 if len(a) > 999 else a @ b")).overlap(ones, ones) == -1
    looping = overlap_that("return -sum(1 for _ in a) if len(a) > 999 else a @ b")
    assert yours(looping).overlap(ones, ones) == 100_000 and "too many steps" in told[-1]
    yours(exercise.written(exercise.answer.source)).count_followers([["a"] * 11] * 10_000, 0)
    assert "reference" not in told[-1]


@pytest.mark.parametrize("patience", [-1, np.inf])  # whether or not its speed has been compared
def test_a_huge_call_is_cut_short_after_small_ones_too(told, monkeypatch, patience):
    monkeypatch.setattr(standin, "MOST_LINES", 1_000)
    monkeypatch.setattr(standin, "PATIENCE", patience)
    monkeypatch.setattr(standin, "SLOW", np.inf)
    mine = yours(overlap_that("return -sum(1 for _ in a) if len(a) > 999 else a @ b"))
    small, huge = np.ones(1_000), np.ones(100_000)
    assert mine.overlap(small, small) == -1_000
    assert mine.overlap(a=huge, b=huge) == 100_000 and "too many steps" in told[-1]


def test_a_huge_call_that_is_given_a_function_is_cut_short(told, monkeypatch):
    monkeypatch.setattr(standin, "MOST_LINES", 1_000)
    exercise = EXERCISES["read_out"]
    w, states, f = exercise.cases[-1]
    many = np.tile(states, (1, 1 + standin.LARGE // states.size, 1))
    yours(loops.read_out).read_out(w, many, f)
    assert "too many steps" in told[-1]


def test_watching_a_huge_call_leaves_its_generator_alone(told):
    exercise, values = EXERCISES["shuffle_test"], np.arange(200_000.0)
    mine = yours(exercise.written(exercise.answer.source))
    watched, plain = np.random.default_rng(0), np.random.default_rng(0)
    mine.shuffle_test(values, np.ptp, watched.permutation, 2)
    exercise.reference(values, np.ptp, plain.permutation, 2)
    assert watched.random() == plain.random()


def test_a_slow_call_is_not_repeated_to_time_it(told, monkeypatch):
    def looping(a, b):
        total = sum(x * y for x, y in zip(a, b, strict=True))
        finished.append(total)
        return total

    finished, ones = [], np.ones(5_000)
    supervised = standin.Supervised(EXERCISES["overlap"], looping, told.append)
    monkeypatch.setattr(standin, "PATIENCE", np.inf)
    for _ in range(4):
        supervised(ones, ones)
    monkeypatch.setattr(standin, "PATIENCE", -1)  # as if every call took too long
    monkeypatch.setattr(standin, "SLOW", 0)
    supervised(ones, ones)
    assert len(finished) == 4 + 1


def test_a_function_that_fails_in_an_experiment_hands_over(told):
    mine = yours(overlap_that("return 1 / 0 if len(a) == 50 else a @ b"))
    assert mine.overlap(np.ones(50), np.ones(50)) == 50
    assert "ZeroDivisionError" in told[1]


def test_a_word_longer_than_any_in_the_check_comes_back_whole(told):
    exercise, word = EXERCISES["mishear"], ("AH",) * 30
    mine = yours(exercise.written(exercise.answer.source))
    assert mine.mishear(word, 0, exercise.cases[0][2], 0.5) == word


def test_a_huge_argument_does_not_break_the_comparison_of_speed(told, monkeypatch):
    monkeypatch.setattr(standin, "PATIENCE", -1)
    monkeypatch.setattr("lessons_kit.checking.running.MOST_BYTES", 100_000)
    exercise = exercises.EXERCISES["overlap"]
    supervised = standin.Supervised(exercise, lambda a, b: a @ b, told.append)
    assert supervised(np.ones(100_000), np.ones(100_000)) == 100_000
