"""Lesson 23: its widgets."""

from collections.abc import Callable

import numpy as np

from lessons_lib.common import Array
from lessons_lib.extensions import Describer, motion
from lessons_lib.widgets import controls, drawing
from lessons_lib.widgets.view import View, styled

PROBES = {  # A's columns, and B's
    "a push": ([0, 1, 2, 3], [4, 4, 5, 6]),
    "no effect": ([0, 1, 1, 1], [4, 4, 4, 4]),
    "a launch": ([0, 1, 1, 1], [4, 4, 5, 6]),
    "a delay": ([0, 1, 1, 1], [4, 4, 4, 5]),
    "a bounce": ([0, 1, 0, -1], [4, 4, 4, 4]),
}


@styled
def film_player(
    tracks: Callable[[str, int], Array] = motion.tracks, film: Callable[..., Array] = motion.film
) -> View:
    """One film of each verb, frame by frame, forwards or backwards."""
    figure, (ax,) = drawing.panels(3.4)
    drawing.sheet(ax, motion.SCREEN, "", 2)

    def draw(verb: str, frame: int, backwards: bool) -> str:
        columns = 4 + np.asarray(tracks(verb, motion.GAPS[verb][0]))
        slash, pipe = columns[-frame if backwards else frame - 1]
        drawing.shade(ax, film("slash", "pipe", (2, 2), np.array([[slash, pipe]]))[0], 1)
        way = ", played backwards" if backwards else ""
        return f"“slash {verb} pipe”{way}. The slash is at column {slash}, and the pipe at {pipe}."

    stepper = controls.Stepper("Frame", 1, 4, interval=350)
    stepper.go_to(1)
    verbs = controls.menu("Verb", motion.VERBS)
    return View(figure, draw, verb=verbs, frame=stepper, backwards=controls.tick("Backwards"))


@styled
def launching(model: Describer) -> View:
    """What a describer says of events that are like a push, in one way or another."""
    figure = drawing.blank(3.9)
    axes = figure.subplots(2, 2, sharex=True, sharey=True).ravel()
    for n, ax in enumerate(axes, 1):
        drawing.sheet(ax, motion.SCREEN, f"Frame {n}", 2)
        ax.label_outer()

    def draw(event: str, space: int) -> str:
        columns = np.transpose(PROBES[event]) + (0, space)
        for ax, frame in zip(axes, motion.film("slash", "pipe", (2, 2), columns + 3), strict=True):
            drawing.shade(ax, frame, 1)
        said = model.say(np.stack(motion.shoot([(event, "", columns)], each=100).film))
        counts = {verb: sum(verb in words for words in said) for verb in motion.VERBS}
        tally = ", ".join(f"“{verb}” for {count}" for verb, count in counts.items() if count)
        return f"Of 100 such films, with various objects and places, it says {tally or 'no verb'}."

    space = controls.slider("empty columns at the push", 0, 0, 3)
    return View(figure, draw, event=controls.menu("Event", PROBES), space=space)
