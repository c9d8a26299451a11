"""Let a learner's function run an experiment, with the reference ready to take over."""

import time
from collections.abc import Callable
from contextlib import nullcontext, suppress
from copy import deepcopy
from functools import partial
from typing import Any

import numpy as np

from lessons_kit.checking import compare
from lessons_kit.checking.exercise import Exercise, Function, bulk
from lessons_kit.checking.running import TooLong, counting, quietly

PATIENCE = 1.5  # seconds of processor time that any function may use before its speed matters
SLOW = 5  # times the reference's time
LARGE, MOST_LINES = 100_000, 200_000  # numbers in a call, and lines of Python to spend on them
LOOPING = 500  # more lines of Python in one call than the reference runs


class Supervised:
    """Calls the learner's function until it proves too slow for the experiment, or fails in it."""

    def __init__(self, exercise: Exercise, function: Function, tell: Callable[[str], None]) -> None:
        self.name, self.reference = exercise.name, exercise.reference
        self.function, self.tell = function, tell
        self.own = function  # also once the reference has taken over
        self.__name__ = exercise.name
        self.template = exercise.reference(*deepcopy(exercise.cases[-1]))
        self.calls, self.seconds, self.timed = 0, 0.0, exercise.whole_run
        self.whole_run = exercise.whole_run
        self.largest = -1  # the size of the largest array so far, so that any first call has grown

    def __call__(self, *arguments: Any, **named: Any) -> Any:
        # A single call of loops within loops could take minutes, so a new large size is watched.
        watched = self._grown([*arguments, *named.values()]) and self._large(arguments, named)
        if self.seconds > PATIENCE and not (self.timed or watched):
            self._compare_speed(arguments, named)
        if self.function is self.reference:
            return self.reference(*arguments, **named)
        start = time.thread_time()
        try:
            with (
                np.errstate(over="ignore"),  # 1 / (1 + e^1000) overflows, and is rightly 0
                counting(MOST_LINES) if watched else nullcontext(),
            ):
                given = self.function(*arguments, **named)
            result = compare.like(self.template, given)
        except TooLong:
            self._hand_over("is right, but needs too many steps or too much memory at this size.")
            return self.reference(*arguments, **named)
        except Exception as error:
            result = self.reference(*arguments, **named)  # raises if the call itself is at fault
            self._hand_over(f"passed its check but raised {type(error).__name__} here ({error}).")
            return result
        self.calls += 1
        self.seconds += time.thread_time() - start
        return result

    def _grown(self, given: list[Any]) -> bool:
        """Is this the first call, or has it an array over twice the size of any before?"""
        if self.whole_run or self.function is self.reference:
            return False
        size = max([each.size for each in given if isinstance(each, np.ndarray)], default=0)
        before, self.largest = self.largest, max(self.largest, size)
        return size > 2 * before

    def _large(self, arguments: tuple[Any, ...], named: dict[str, Any]) -> bool:
        """Is this much work, of a kind that the reference does in few lines?"""
        if bulk([arguments, named]) > LARGE:
            with quietly(), suppress(Exception, TooLong):
                trial = _trial(self.reference, arguments, named)
                with counting(LARGE):
                    trial()
                return True
        return False

    def _compare_speed(self, arguments: tuple[Any, ...], named: dict[str, Any]) -> None:
        """A busy machine can fool a clock, so a count of the lines run has to agree with it."""
        self.timed, ratio = True, 0.0

        def best(function: Function, tries: int) -> float:
            times = []
            for _ in range(tries):
                trial = _trial(function, arguments, named)
                start = time.perf_counter()
                trial()
                times.append(time.perf_counter() - start)
                if sum(times) > PATIENCE:  # long enough to be timed well
                    break
            return min(times)

        with quietly(), suppress(Exception, TooLong):  # the real call will report any error
            with counting(np.inf) as ours:
                best(self.reference, 1)
            with suppress(TooLong), counting(len(ours) + LOOPING):
                best(self.function, 1)
                return
            each = best(self.function, min(5, self.calls + 1))
            ratio = each / best(self.reference, 5)
        if ratio > SLOW:
            self._hand_over(
                f"is right, and ran the first {self.calls:,} calls. It takes many steps in "
                f"Python, and {1e3 * each:.3g} ms a call: about {ratio:,.0f} times as long as "
                "ours."
            )

    def _hand_over(self, reason: str) -> None:
        self.function, self.timed = self.reference, True
        self.tell(f"Your `{self.name}` {reason} The reference does the rest.")


def _trial(function: Function, arguments: tuple[Any, ...], named: dict[str, Any]) -> Function:
    """The call, ready to be made without changing what the real one will find."""

    def spare(each: Any) -> Any:
        # A check has shown that data is left alone, but a function may hold a generator.
        return deepcopy(each) if callable(each) else each

    spares = {name: spare(each) for name, each in named.items()}
    return partial(function, *map(spare, arguments), **spares)
