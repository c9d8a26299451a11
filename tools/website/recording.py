"""Record a widget's frames for the site and the slides. This runs in the lesson's kernel.

It goes through the states that the prose discusses. From each, it moves every control alone.
"""

import hashlib
import html
import io
import math
import re
from contextlib import suppress
from itertools import product
from pathlib import Path
from typing import Any

import ipywidgets as widgets
import numpy as np
from PIL import Image

from lessons_kit import storage
from lessons_lib import speech
from lessons_lib.widgets import controls
from lessons_lib.widgets.recorder import Recorder as Microphone
from lessons_lib.widgets.view import View, walk

MOST_FRAMES = 140  # of one widget, before only the controls that the prose names are moved
MOST_VALUES = 13  # of a slider or a menu
SLIDERS = widgets.IntSlider | widgets.FloatSlider
KINDS = {SLIDERS: "slider", widgets.Checkbox: "tick", widgets.Dropdown | widgets.Text: "menu"}


def _value(control: Any) -> Any:
    return round(control.value, 6) if isinstance(control.value, float) else control.value


class Recorder:
    """The frames of one view, with its pictures in a folder."""

    def __init__(self, view: View, stills: list[str], folder: Path) -> None:
        self.view, self.folder, self.stage = view, folder, 0
        self.parts = list(walk(view.box))
        self.boxes = {part.box: part for part in self.parts if isinstance(part, controls.Sentence)}
        menus = [sentence.examples for sentence in self.boxes.values()]  # they only fill a box in
        known = [part for part in self.parts if isinstance(part, tuple(KINDS))]
        self.controls: list[Any] = [part for part in known if part not in menus]
        self.moves = [move.partition(": ") for moves in stills for move in moves.split("; ")]
        labels = [label for label, _, _ in self.moves]
        self.named = [control for control in self.controls if control.description in labels]
        self.frames: dict[tuple[Any, ...], dict[str, Any]] = {}
        self.presses: list[dict[str, Any]] = []
        self.pictures: list[str] = []

    def values(self) -> list[Any]:
        """What each control stands at."""
        return [_value(control) for control in self.controls]

    def frame(self) -> dict[str, Any]:
        """The view as it stands. Its picture is saved under a digest of itself."""
        name = hashlib.sha256(self.view.png()).hexdigest()[:16] + ".webp"
        if not (self.folder / name).exists():
            flat = Image.open(io.BytesIO(self.view.png())).quantize(256, Image.Quantize.FASTOCTREE)
            # The palette averages pale colours, which would leave the background grey.
            flat.putpalette([255 if level > 245 else level for level in flat.getpalette() or ()])
            with storage.replacing(self.folder / name) as file:
                flat.save(file, "WEBP", lossless=True, method=1, quality=30)
        if name not in self.pictures:
            self.pictures.append(name)
        picture = self.pictures.index(name)
        text = self.view.description.replace("Type a command and press Enter", "Pick a command")
        return {"values": self.values(), "picture": picture, "text": text, "stage": self.stage}

    def keep(self) -> None:
        """Add the view as it stands, unless these values have a frame."""
        key = self.stage, *self.values()
        if key not in self.frames:
            self.frames[key] = self.frame()

    def move(self, move: str) -> None:
        """Make one of a still's moves. A press is recorded from its start to its end."""
        if ": " in move:
            with suppress(ValueError):  # on the way to a still, two objects may overlap
                self.view.move(move)
            return
        self.keep()
        press: dict[str, Any] = {"label": move, "values": self.values(), "stage": self.stage}
        self.stage += 1
        seen: list[dict[str, Any]] = []

        def redrawn(_change: Any) -> None:
            seen.append(self.frame())

        self.view.image.observe(redrawn, "value")
        self.view.move(move)
        self.view.image.unobserve(redrawn, "value")
        self.presses.append(press | {"frames": [*seen[:-1], self.frame()]})

    def options(self, control: Any) -> list[Any]:
        """The values to record: those that the prose names, and others that cover its range."""
        named = [text for label, _, text in self.moves if label == control.description]
        if isinstance(control, widgets.Checkbox):
            return [False, True]
        if isinstance(control, widgets.Text):
            return [
                *(self.boxes[control].examples.options if control in self.boxes else ()),
                *named,
            ]
        if isinstance(control, widgets.Dropdown):
            return list(control.options)[: 2 * MOST_VALUES]
        steps = round((control.max - control.min) / control.step)
        stride = math.ceil(steps / (MOST_VALUES - 1)) or 1
        values = [*(control.min + control.step * np.arange(0, steps, stride)), control.max]
        values += [text for text in named if ", " not in text]
        return sorted({type(control.value)(round(float(value), 6)) for value in values})

    def set(self, values: dict[Any, Any]) -> None:
        """Move these controls. A second pass is for those that another one has moved."""
        for control, value in [*values.items()] * 2:
            is_possible = not isinstance(control, widgets.Dropdown) or value in control.options
            if _value(control) != value and is_possible:
                control.value = value
                if hasattr(control, "submit"):  # a command, which starts from the first table
                    self.view.move("Start again")
                    control.submit.click()

    def explore(self, moved: list[Any], together: bool = False) -> None:
        """Record these controls' values from the present state, and come back to it."""
        start = dict(zip(self.controls, self.values(), strict=True))
        options = [self.options(control) for control in moved]
        if together:
            changes = [dict(zip(moved, each, strict=True)) for each in product(*options)]
        else:
            changes = [
                {c: value} for c, values in zip(moved, options, strict=True) for value in values
            ]
        last: dict[Any, Any] = {}
        for change in changes:
            if (self.stage, *(start | change).values()) not in self.frames:
                if last.keys() != change.keys():
                    self.set(start)
                self.set(last := change)
                self.keep()
        self.set(start)

    def recording(self) -> dict[str, Any]:
        """All that the player needs."""
        steppers = {part.slider: part for part in self.parts if isinstance(part, controls.Stepper)}
        rows = [part for part in self.parts if type(part) is widgets.HBox and part.children]
        starts = [row.children[0] for row in rows if row is not self.view.row]  # each starts a line
        described = []
        for i, control in enumerate(self.controls):
            kind = next(name for classes, name in KINDS.items() if isinstance(control, classes))
            values = list(dict.fromkeys(frame["values"][i] for frame in self.frames.values()))
            order = list(getattr(control, "options", ()))
            values.sort(key=lambda v: v if kind != "menu" else [*order, v].index(v))  # noqa: B023
            described.append({"label": control.description, "kind": kind, "values": values})
            described[-1]["starts"] = control in starts
            if control in steppers:
                described[-1] |= {
                    "interval": max(steppers[control].play.interval, 300),
                    "follows": 1,
                }
        notes = []
        if any(isinstance(part, widgets.Text | widgets.Textarea) for part in self.parts):
            notes.append("These are recorded examples: type your own in JupyterLab.")
        if any(press["label"] != "Do it" for press in self.presses):
            notes.append("The button replays a recorded run.")
        if any(isinstance(part, controls.Player) for part in self.parts):
            notes.append("Its sound needs JupyterLab.")
        return {
            "controls": described,
            "frames": list(self.frames.values()),
            "presses": self.presses,
            "pictures": self.pictures,
            "size": Image.open(io.BytesIO(self.view.png())).size,
            "note": " ".join(notes),
        }


def record(view: View, stills: list[str], folder: str) -> dict[str, Any]:
    """A recording of a view. Each still is what `View.move` takes, and follows on from the last."""
    recorder = Recorder(view, stills, Path(folder))
    if any(isinstance(part, widgets.Textarea) for part in recorder.parts):
        return _of_an_editor(recorder, stills)
    if any(isinstance(part, Microphone) for part in recorder.parts):
        return _of_a_microphone(recorder, stills)
    recorder.keep()
    for moves in ["", *stills]:
        for move in filter(None, moves.split("; ")):
            recorder.move(move)
        if view.error:
            raise view.error
        recorder.keep()
        recorder.explore(recorder.named)
    combinations = math.prod(len(recorder.options(control)) for control in recorder.named)
    if combinations <= MOST_FRAMES and not recorder.presses:
        recorder.explore(recorder.named, together=True)
    for control in recorder.controls:
        if len(recorder.frames) < MOST_FRAMES and not recorder.presses:
            recorder.explore([control])
    return recorder.recording()


def _of_an_editor(recorder: Recorder, stills: list[str]) -> dict[str, Any]:
    """A text cannot be swept, so a menu offers each still. A still starts with an edit."""
    (editor,) = [part for part in recorder.parts if isinstance(part, widgets.Textarea)]
    menu = controls.menu(editor.description or "Grammar", ["as it starts", *stills])
    recorder.controls = [menu]
    recorder.keep()
    for moves in stills:
        edit, _, others = moves.partition("; ")
        editor.value = _edited(editor.value, edit)
        if others:
            recorder.view.move(others)
        # An editor answers in messages, which its picture does not show.
        messages = [part.value for part in recorder.parts if isinstance(part, widgets.HTML)]
        text = html.unescape(re.sub(r"<.*?>", " ", " ".join(messages)))
        menu.value, recorder.view.description = moves, " ".join(text.split())
        recorder.keep()
    return recorder.recording()


def _of_a_microphone(recorder: Recorder, stills: list[str]) -> dict[str, Any]:
    """Synthetic voices speak into it. A still is "Record: VOICE [slowly] says WORDS"."""
    (microphone,) = [part for part in recorder.parts if isinstance(part, Microphone)]
    menu = controls.menu("Example", [still.removeprefix("Record: ") for still in stills])
    recorder.controls = [menu]
    for example in menu.options:
        who, words = example.split(" says ")
        speed = 110 if who.endswith(" slowly") else 160
        menu.value, microphone.value = example, speech.say(words, who.split()[0], speed=speed).wav()
        if recorder.view.error:
            raise recorder.view.error
        recorder.keep()
    note = "These are recorded examples, in synthetic voices: use your own in JupyterLab."
    return recorder.recording() | {"note": note}


def _edited(text: str, edit: str) -> str:
    """A text after "Label: add LINE" or "Label: OLD → NEW"."""
    _, _, change = edit.partition(": ")
    if change.startswith("add "):
        return text + change.removeprefix("add ") + "\n"
    old, new = change.split(" → ")
    if old not in text:
        raise ValueError(f"The editor's text has no {old}.")
    return text.replace(old, new, 1)
