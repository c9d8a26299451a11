"""What the pages ask of Python. It runs in the browser, where there is only NumPy.

Each function takes and returns plain data. A ValueError's message is for the reader.
"""

import base64
import io
import json
import re
import traceback
import zipfile
from contextlib import suppress
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from lessons_kit import edition, notebooks
from lessons_kit.checking.exercise import compiled
from lessons_kit.checking.judge import WRONG, Verdict, judge
from lessons_kit.checking.report import Report
from lessons_kit.checking.running import quietly
from lessons_kit.checking.saved import is_named
from lessons_lib import situated, som
from lessons_lib.extensions import acting

UNTRAINED = Path("untrained.npz")
MOST_COMMANDS, MOST_LETTERS = 30, 200


@cache
def _listener(untrained: bool) -> som.Recognizer:
    return som.Recognizer.load(UNTRAINED) if untrained else som.Recognizer.pretrained()


@cache
def _speaker() -> situated.Network:
    return situated.Network.pretrained()


@cache
def _heard(command: str, untrained: bool) -> tuple[list[str], Any]:
    if len(command) > MOST_LETTERS:
        raise ValueError(f"That is too long: use {MOST_LETTERS} letters at most.")
    words = acting.as_heard(_listener(untrained), command)
    return words, _listener(untrained).understand(words)


def obey(commands: list[str], untrained: bool) -> dict[str, Any]:
    """Carry out the commands in turn. Report on the last, with both maps after each word."""
    if len(commands) > MOST_COMMANDS:
        raise ValueError(f"That makes over {MOST_COMMANDS} commands. Press “Start again”.")
    model, table = _listener(untrained), acting.Table()
    words: list[str] = []
    said = "Type a command, and press Enter."
    for command in commands:
        words, meaning = _heard(command, untrained)
        said = "It found no meaning in that."
        if meaning:
            deed = table.do(meaning)
            outcome = f"Done: {deed.said}." if deed.done else deed.said
            table, said = deed.table, f"Understood as “{model.space.sentence(meaning)}”. {outcome}"
    steps = []
    if words:
        patterns = model.listener.word_patterns(words)
        states = model.listener.sentence_states([words])[0]
        for word, pattern, state in zip(words, patterns, states, strict=True):
            steps.append({"word": word, "maps": [_shades(pattern), _shades(state.activity)]})
    things = [thing._asdict() | {"held": thing.level == acting.HELD} for thing in table.things]
    hand = {"column": table.hand[0], "row": table.hand[1], "level": len(table.pile(table.hand))}
    return {"said": said, "steps": steps, "things": things, "hand": hand}


def _shades(activity: Any) -> list[float]:
    return (activity / (activity.max() or 1)).astype(float).round(2).ravel().tolist()


def describe(places: dict[str, list[int]]) -> dict[str, Any]:
    """What the network says of a scene, and the picture that it has in mind as it finishes."""
    scene = {name: (row, column) for name, (row, column) in places.items()}
    image = situated.draw(scene)
    sentence = _speaker().describe(image)
    reason = _speaker().world.why_false(sentence, scene)
    verdict = f"That is a mistake: {reason}." if reason else "That is true."
    imagined = _speaker().imagine(sentence, image)[-1]
    return {"said": f"It says “{sentence}”. {verdict}", "imagined": _shades(imagined)}


def check(
    name: str, source: str, imports: list[str], earlier: list[str], explain: bool = True
) -> dict[str, str]:
    """The verdict on an answer, which may use the lesson's imports and its earlier answers."""
    names: dict[str, Any] = {"__name__": "__main__", "check": lambda _: None}
    with quietly():
        for code in [*imports, *earlier]:
            with suppress(Exception, SystemExit):  # only an answer that needs it should suffer
                exec(compiled(code, f"<earlier {hash(code)}>"), names)
    names.pop(name, None)
    exercise = edition.ours()[name]
    report = Report(
        _defined(name, source, names) or judge(exercise, names[name], explain), exercise
    )
    return {"status": report.status, "text": repr(report), "html": report._repr_html_()}


def _defined(name: str, source: str, names: dict[str, Any]) -> Verdict | None:
    """Run an answer's text. If that leaves no function to judge, say why."""
    for package in re.findall(r"^\s*(?:import|from) (\w+)", source, re.M):
        if not find_spec(package):
            return Verdict("not checked", f"This page has only NumPy, and no `{package}`.")
    try:
        with quietly():
            exec(compiled(source, f"<{name} {hash(source)}>"), names)
    except (Exception, SystemExit) as error:
        complaint = "".join(traceback.format_exception_only(error))
        return Verdict(WRONG, "Python could not run this.", example=complaint)
    if not is_named(names.get(name), name):
        return Verdict(WRONG, f"There is no function named `{name}`. Keep the name it was given.")
    return None


def work(lessons: dict[str, str], typed: dict[str, dict[str, str]], choices: dict[str, str]) -> str:
    """A ZIP, in base 64, of the choices and of these lessons with what was typed in each cell."""
    course = edition.ours()
    with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for lesson, content in lessons.items():
            notebook, answers = json.loads(content), dict(typed[lesson])
            for entry in notebook["cells"]:
                text = answers.pop(entry["id"], None)
                if text is not None:
                    cell = notebooks.Cell("".join(entry["source"]), entry)
                    checks = [f"\n\n\ncheck({name})" for name in cell.exercises(course)]
                    filled = text.rstrip() + checks[0] if checks else f"*Your answer:* {text}"
                    entry["source"] = filled
            for own_id, text in answers.items():  # the lesson has lost these cells since
                notebook["cells"].append(
                    {"cell_type": "raw", "id": own_id, "metadata": {}, "source": text}
                )
            # Under another name it cannot replace a learner's file, and `update` takes it in.
            name = lesson.replace(".ipynb", " (from the website).ipynb")
            archive.writestr(name, json.dumps(notebook, indent=1))
        for name, option in choices.items():
            archive.writestr(f"{notebooks.CHOICES}/{notebooks.digest(name)}", option)
    return base64.b64encode(packed.getvalue()).decode()


def answer(request: str) -> str:
    """The worker's one way in: [function, arguments] as JSON gives a result or a message."""
    name, arguments = json.loads(request)
    function: Any = {"obey": obey, "describe": describe, "check": check, "work": work}[name]
    try:
        return json.dumps({"result": function(*arguments)})
    except ValueError as error:
        return json.dumps({"error": str(error)})
    except ModuleNotFoundError as error:
        return json.dumps({"error": f"That needs {error.name}, which only JupyterLab has."})
