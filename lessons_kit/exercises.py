"""What a lesson calls: `check` for an answer, `yours` for an experiment, and `define`."""

import builtins
import inspect
import textwrap
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from lessons_kit import edition, notebooks
from lessons_kit.checking import saved
from lessons_kit.checking.exercise import (
    Answer,
    Exercise,
    Function,
)
from lessons_kit.checking.judge import NOT_ATTEMPTED, RIGHT, WRONG, Verdict, judge
from lessons_kit.checking.report import Report, panel, prose
from lessons_kit.checking.running import frozen
from lessons_kit.checking.standin import Supervised
from lessons_kit.solved import solution_text

EXERCISES = edition.ours()
STANDS_IN = "The reference stands in"
_defined: dict[str, Exercise] = {}  # by the cells of a solved notebook, as they run
_passed: dict[Function, Function] = {}  # each function that was right, as it stood at its check
_chosen: dict[str, Function] = {}
_unsupervised: list[Function] = []  # those that were chosen, and have no reference to take over


def check(function: Function) -> Report:
    """Try your function on many inputs. Put this last in a cell to see the verdict."""
    if not (exercise := _exercise(function)):
        message = (
            "`check` needs an exercise's function, under its own name and without brackets. For an "
            f"instructor's own exercise, their `{edition.FILE}` must lie beside this notebook."
        )
        return Report(Verdict("not checked", message))
    verdict = judge(exercise, function)
    _passed.pop(function, None)
    if verdict.status == RIGHT:
        _passed[function] = frozen(function)
    return Report(verdict, exercise)


def yours(*functions: Function | str) -> SimpleNamespace:
    """Each function if it passes its check, or else our reference. It says whose code will run.

    A name in quotes stands for that function in your saved copy of an earlier lesson. The result
    also holds the functions of earlier calls, so that you can go back to any cell.
    """
    own, reasons = [], []
    for given in functions:
        exercise = _exercise(given)
        name = given if isinstance(given, str) else getattr(given, "__name__", repr(given))
        if not exercise and name in EXERCISES:  # an instructor has dropped it
            _chosen[name] = EXERCISES[name].reference
            reasons.append(f"`{name}` (not in your course)")
            continue
        if not exercise:
            raise ValueError(
                f"There is no exercise named {name!r:.60}. Keep the name that it was given."
            )
        if isinstance(given, str):
            function, verdict, where = _earlier(exercise)
        else:
            function, where = _passed.get(given) or frozen(given), ""
            verdict = Verdict(RIGHT, "") if given in _passed else judge(exercise, function, False)
        if function and verdict.status == RIGHT:
            covered = exercise.library or exercise.answer.source
            _chosen[exercise.name] = Supervised(exercise, function, _tell) if covered else function
            _unsupervised.extend([] if covered else [function])
            own.append(f"`{exercise.name}`")
        else:
            _chosen[exercise.name] = exercise.reference
            why = verdict.status if verdict.status == NOT_ATTEMPTED else "not right yet"
            why = "not found" if not function and verdict.status == NOT_ATTEMPTED else why
            detail = f": {verdict.message.rstrip('.')}" if verdict.status == WRONG else ""
            reasons.append(f"`{exercise.name}` ({why}{where}{detail})")
    _tell(
        (f"Running your {', '.join(own)}. " if own else "")
        + (f"{STANDS_IN} for {', '.join(reasons)}." if reasons else "")
    )
    return SimpleNamespace(**_chosen)


def chosen(name: str, mine: SimpleNamespace) -> tuple[Exercise, Function | None]:
    """An exercise, with the learner's own function if that is what `yours` put into `mine`."""
    if not hasattr(mine, name):
        raise ValueError(f'`mine` has no `{name}`. Add "{name}" to the call of `yours` above.')
    function, exercise = getattr(mine, name), _exercise(name) or EXERCISES[name]
    if isinstance(function, Supervised):
        return exercise, function.own
    return exercise, function if function in _unsupervised else None


def is_checked(name: str, function: Function) -> bool:
    """Is it a function that `yours` handed out for this exercise?"""
    return isinstance(function, Supervised) and function.name == name


def define(function: Function, **settings: Any) -> Report:
    """In a solved notebook, make a function an exercise. `Exercise` lists the settings."""
    source = solution_text(textwrap.dedent(inspect.getsource(function)))
    parameters = list(inspect.signature(function).parameters)
    answer = Answer("", parameters, source, "", frozen(function).__globals__)
    _defined[function.__name__] = Exercise(function.__name__, answer, **settings)
    return check(function)


vars(builtins)["define"] = define  # so that it needs no import, which learners would get


def _exercise(given: object) -> Exercise | None:
    course = edition.of(Path())
    for known, names in ((_defined, list(_defined)), (course, [*course, *course.retired])):
        for name in names:
            if given == name if isinstance(given, str) else saved.is_named(given, name):
                return known[name]
    return None


def _earlier(exercise: Exercise) -> tuple[Function | None, Verdict, str]:
    """The function in its lesson or, if that has no attempt, in a renamed copy beside it."""
    lesson = Path(exercise.answer.lesson)
    found: list[tuple[Function | None, Verdict, str]] = []
    for path in [lesson, *notebooks.newest_first(Path(), edition.of(Path()))]:
        try:
            code = [cell.source for cell in notebooks.cells(path.read_bytes()) if cell.is_code]
        except FileNotFoundError:  # a lesson has to run without the others beside it
            code = []
        except (OSError, ValueError):
            found.append((None, Verdict(WRONG, "That file cannot be read."), f" in {path}"))
            continue
        if not any(exercise.name in cell for cell in code):
            code = []  # and so nothing need be parsed
        found.append((*saved.recall(exercise, code, explain=False), f" in the saved {path}"))
        if found[-1][0] and found[-1][1].status == RIGHT:
            return found[-1]
        if found[0][1].status == WRONG:
            break
    return found[0]


def _tell(message: str) -> None:
    from IPython.display import HTML, display  # late: a check needs only NumPy

    display(HTML(panel("#0072B2", prose(message))))
