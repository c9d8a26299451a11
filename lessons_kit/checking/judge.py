"""Run a learner's function on an exercise's cases, and give the verdict."""

import re
import traceback
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np

from lessons_kit.checking import compare
from lessons_kit.checking.diagnose import diagnose
from lessons_kit.checking.exercise import Case, Exercise, Function, Unreadable, fresh
from lessons_kit.checking.running import TooLong, attempt, counting, quietly

RIGHT, WRONG, NOT_ATTEMPTED = "right", "wrong", "not attempted"
ENDLESS = 1_000_000  # lines of Python for the smallest case
# What Python's commonest complaints mean here
COMPLAINTS = {
    r"^RecursionError": (
        "It calls itself without end. When should it stop, and does each call get a smaller part?"
    ),
    r"^(NameError|UnboundLocal)": (
        "Check that name's spelling, and that it gets a value before this line."
    ),
    r"^KeyError: None": "That dictionary has no entry for None. Add one, or use its `get`.",
    r"same number of dimensions": (
        "Arrays that are joined need the same number of axes. `x[None]` puts one more in front."
    ),
    r"^KeyError": (
        "Check that key's spelling. If it is not always there, test for it with `in`, or use a "
        "dictionary's `get`. In a table, `table[name]` is a column and `table.loc[name]` is a "
        "row."
    ),
    r"truth value|bitwise_(and|or)": (
        "`if`, `and`, `or`, `max` and `min` need single values. For whole arrays there are `&` "
        "and `|` (with each condition in brackets), `np.where` and `np.maximum`."
    ),
    r"broadcast input array": (
        "The slice and what you put in it differ in size. A slice stops just before its end."
    ),
    r"broadcast": (
        "The shapes do not line up. NumPy matches them from the last axis, so one number for each "
        "row has to be a column, `x[:, None]`. And `*` multiplies entry by entry, while `@` is "
        "the matrix product."
    ),
    r"matmul|not aligned": (
        "In `a @ b`, the last axis of a must be as long as the first of b. Check their order, "
        "whether one needs `.T`, and whether you mean `*`, entry by entry."
    ),
    r"^AxisError": (
        "That array has no such axis. They count from 0, and `np.max(x, 0)` takes 0 as an axis."
    ),
    r"out of (bounds|range)": (
        "An index is too large. They start at 0, so the last is the length minus 1. Does it count "
        "the axis that you use it on?"
    ),
    r"object is not callable": (
        "Round brackets call a function, and that is none. Is a `*` missing, do you need [ ], or "
        "has another cell given your helper's name to something else? To hand a function on, "
        "write its name with no brackets."
    ),
    r"operand.*'(function|Schedule)'": (
        "That is a function. Call it, with brackets, to get a value."
    ),
    r"'str' object has no": "That is only a name. Look up what it names, as in `table[name]`.",
    r"NoneType": (
        "A value is None there. A function without `return`, or a method such as `append` or "
        "`sort`, gives None."
    ),
    r"'tuple'|concatenate (tuple|list)": (
        "A tuple cannot be changed, joined to a list or used in arithmetic. Take its items out, "
        "or convert it with `list(…)`."
    ),
    r"unhashable": "A list or an array cannot be a key, or a member of a set. A tuple can.",
    r"to unpack|cannot unpack": (
        "The number of names before `=` or `in` is not the number of values. Do you need `zip`, "
        "`enumerate` or `.items()`?"
    ),
    r"no attribute '(items|keys|values)'": "That needs a dictionary, and got something else.",
    r"'list' (and|object has no)|and 'list'|multiply sequence|list indices": (
        "That is a plain list, which cannot do what an array does. `np.array(…)` converts it."
    ),
    r"converted to Python scalars": (
        "That takes one number, and got an array. NumPy's functions, such as `np.exp`, take whole "
        "arrays."
    ),
    r"required positional": (
        "That call leaves out an argument. A function that calls itself has to pass them all."
    ),
    r"positional argument": (
        "A function got more or fewer arguments than its `def` line names. Keep the exercise's "
        "own as they were given."
    ),
}


@dataclass(frozen=True)
class Verdict:
    """What a check found."""

    status: str
    message: str
    advice: str = ""
    example: str = ""
    crashed: bool = False


def judge(exercise: Exercise, function: Function, explain: bool = True) -> Verdict:
    """Never raises, whatever the function does. Finding the likely cause can take a second."""
    try:
        with quietly():
            return _judge(exercise, function, explain)
    except KeyboardInterrupt:
        return Verdict(WRONG, "The check was interrupted. Does a loop never end?", crashed=True)


def _judge(exercise: Exercise, function: Function, explain: bool) -> Verdict:
    if verdict := _not_their_work(exercise, function):
        return verdict
    altered = {}  # each argument that it changes, and whether that is a dictionary of arrays

    def watched(*arguments: Any) -> Any:
        before = fresh(arguments)
        result = function(*arguments)
        for name, old, new in zip(exercise.answer.parameters, before, arguments, strict=False):
            if compare.changed(old, new):
                arrays = isinstance(old, dict) and np.ndarray in map(type, old.values())
                altered[name] = arrays
        return result

    results = [attempt(exercise, watched, case) for case in exercise.cases]
    for error in (result for result in results if isinstance(result, NotImplementedError)):
        blank = traceback.extract_tb(error.__traceback__)[-1].name
        return Verdict(
            NOT_ATTEMPTED, f"Put your code in place of `raise NotImplementedError` in `{blank}`."
        )
    for name in altered:
        copying = f"or work on `{name}.copy()`"
        if altered[name]:
            copying = f"and put that in a new dictionary. `dict({name})` still shares its arrays"
        return Verdict(
            WRONG,
            f"Your function changed its argument `{name}`, which the caller still needs.",
            f"`x += y` and `x[i] = y` change x itself, and `x = {name}` only gives it a second "
            f"name. Build a new value, as `x = x + y` does, {copying}.",
        )
    for case, expected, result in zip(exercise.cases, exercise.expected, results, strict=True):
        if fault := compare.difference(expected, result, exercise.any_order):
            shown = dict(zip(exercise.answer.parameters, case, strict=False)) | {
                "\nexpected": expected
            }
            advice = _advice(exercise, function, results) if explain else ""
            if isinstance(result, Unreadable):
                return Verdict(WRONG, str(result), advice, _show(shown))
            if isinstance(result, BaseException):
                fault, meaning = _complaint(result, function)
                if isinstance(result, NameError) and hasattr(shown.get("mine"), str(result.name)):
                    meaning, advice = f"That function is in `mine`: write `mine.{result.name}`.", ""
                sure = any(part in advice for part in ("One small change", *exercise.slips))
                advice = advice if sure else f"{meaning} {advice}".strip()
                return Verdict(WRONG, fault, advice, _show(shown), crashed=True)
            with quietly() as printed:  # a learner's own prints help, for the case that is shown
                attempt(exercise, function, case)
            extra = {"printed": printed.getvalue().strip()} if printed.getvalue() else {}
            return Verdict(WRONG, fault, advice, _show(shown | {"yours": result} | extra))
    for case in exercise.cases[-3:] if exercise.further else ():
        try:
            exercise.further(function, *fresh(case))  # type: ignore[misc]
        except Exception as error:
            return Verdict(
                WRONG, "Its results are right, but the lesson cannot use it.", str(error)
            )
    return Verdict(
        RIGHT, f"`{exercise.name}` gave the expected result for all {len(results)} inputs."
    )


def _advice(exercise: Exercise, function: Function, results: list[Any]) -> str:
    """The search is ours. If it fails or is interrupted, the verdict stands without it."""
    with suppress(Exception, KeyboardInterrupt):
        return " ".join(diagnose(exercise, function, results).values())
    return ""


def _not_their_work(exercise: Exercise, function: Function) -> Verdict | None:
    """Follow one call, line by line, to see whether it ends and whose code does the work."""
    ours = {id(f.__code__) for f in (exercise.reference, *exercise.ready_made)}
    case: Case = fresh(exercise.cases[0])
    try:
        with suppress(Exception, SystemExit), counting(ENDLESS, own_lines_only=True) as ran:
            function(*case)
    except TooLong:
        advice = "A loop never ends. Does every turn bring its condition nearer to being false?"
        return Verdict(
            WRONG, "Your function did not finish on a small input.", advice, crashed=True
        )
    for code in (code for code in ran if id(code) in ours):
        return Verdict(
            WRONG,
            f"That calls the course's own `{code.co_name}`, which is the answer.",
            "The exercise is to write it yourself. The hints can help.",
        )
    return None


def _complaint(error: BaseException, function: Function) -> tuple[str, str]:
    """What was raised and where, and what that usually means."""
    file = getattr(getattr(function, "__code__", None), "co_filename", None)
    own = [frame for frame in traceback.extract_tb(error.__traceback__) if frame.filename == file]
    where = f" at `{own[-1].line}`" if own and own[-1].line else ""
    kind, text = type(error).__name__, str(error)[:300].strip()
    stop = "." if text[-1:].isalnum() else ""  # in plain text, the advice follows on the same line
    return f"Your function raised {kind}{where}: {text}{stop}", explanation(f"{kind}: {text}")


def explanation(complaint: str) -> str:
    """What an error's kind and text usually mean, or ""."""
    return next((m for pattern, m in COMPLAINTS.items() if re.search(pattern, complaint)), "")


def _show(values: Mapping[str, Any]) -> str:
    with np.printoptions(precision=4, suppress=True, threshold=100, linewidth=80, legacy="1.25"):
        return "\n".join(
            f"{name} = {_text(value, len(name.strip()) + 3)}" for name, value in values.items()
        )


def _text(value: Any, indent: int) -> str:
    if isinstance(value, dict) and any(isinstance(v, np.ndarray) for v in value.values()):
        text = "\n".join(f"{k!r}: {_text(v, len(repr(k)) + 2)}" for k, v in value.items())
    elif isinstance(value, tuple) and any(isinstance(v, np.ndarray) for v in value):
        text = ",\n".join(_text(v, 0) for v in value)
    elif callable(value):
        text = f"<{(value.__doc__ or 'a function').splitlines()[0].rstrip('.')}>"
    else:
        text = repr(value) if isinstance(value, str) and "\n" not in value else str(value)
    return (text if len(text) < 1500 else text[:1500] + " …").replace("\n", "\n" + " " * indent)
