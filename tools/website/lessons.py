"""Turn a lesson that has been run into a page, with its pictures moving and its exercises live."""

import ast
import html
import json
import re

import nbformat
from nbformat import NotebookNode

from lessons_kit import edition, notebooks
from lessons_kit.checking import saved
from lessons_kit.exercises import STANDS_IN
from tools.website.player import RECORDING, player

WIDGET = "application/vnd.jupyter.widget-view+json"
LAST_CHECKED = "11"  # the lessons after it lean on pandas and SciPy
NEED_PANDAS = ("encode_word", "natural_class", "learn_class")
REWORDED = {  # what is true only of a notebook, and what a page says in its place
    r" Click a cell and press \*\*Shift \+ Enter\*\*.*?now\.": "",
    r" When you come back, choose \*\*Run.*?\*\*\.": "",
    r" If a notebook ever gets into a muddle.*?\*\*\.": "",
    r"Run the folded cell below, for three": "Open your answer to each of these three",
    r"and run the cell\. The `check` at its foot": "and press **Check**. That",
    r"Run the next cell again": "In JupyterLab, run the next cell again",
}
NOTE = """<div class="in-page tex2jax_ignore" data-lesson="{lesson}" data-imports="{imports}">
<p><b>In this page</b> you can move the pictures' controls{exercises} and write your answers.
They stay in this browser, and nothing is sent anywhere.
The experiments show our run, with our code.
To run {more}, <a href="../index.html">get the course</a> and open it in JupyterLab.</p>
<p class="unsaved" role="alert" hidden>This browser is not saving your work.
Download it before you leave the page.</p>
<p><button type="button">Download my work</button> <span role="status"></span></p>
<script type="module" src="../_static/lesson.js"></script>
<script type="module" src="../_static/player.js"></script>
</div>"""


def is_checked(lesson: str) -> bool:
    """Does its page have editors?"""
    return lesson[:2] <= LAST_CHECKED or not lesson[0].isdecimal()


def imports(notebook: NotebookNode) -> list[str]:
    """The lesson's imports, a name at a time, since most of them cannot be had in a browser."""
    found = []
    for cell in (cell for cell in notebook.cells if cell.cell_type == "code"):
        for node in ast.parse(saved.as_python(cell.source)).body:
            if isinstance(node, ast.Import):
                found.append(ast.unparse(node))
            elif isinstance(node, ast.ImportFrom) and node.module != "lessons_lib.exercises":
                found += [f"from {node.module} import {ast.unparse(name)}" for name in node.names]
    return [line for line in found if not line.endswith(("views", "studies"))]


def _as_html(cell: NotebookNode, text: str) -> NotebookNode:
    output = nbformat.v4.new_output("display_data", {"text/html": text})
    metadata = {"tags": ["remove-input"]}
    return nbformat.v4.new_code_cell(cell.source, id=cell.id, metadata=metadata, outputs=[output])


def _exercise(cell: NotebookNode, name: str) -> str:
    source = html.escape(cell.source.removesuffix(f"check({name})").rstrip())
    buttons = (
        f'<button type="button" aria-label="Check {name}">Check</button>'
        '<button type="button" hidden>Stop</button>'
        '<span class="aside">Shift + Enter checks. Escape and then Tab leaves the editor.</span>'
    )
    if name in NEED_PANDAS:
        buttons = "<span>This one needs pandas, so only JupyterLab can check it.</span>"
    return (
        f'<div class="exercise tex2jax_ignore" data-name="{name}" data-cell="{cell.id}">'
        f'<pre>{source}</pre><div class="controls">{buttons}</div>'
        '<div class="verdict" role="status"></div></div>'
    )


def _veiled(source: str, picture: str) -> str:
    """The picture, behind the question if the code asks for a prediction first."""
    for node in ast.walk(ast.parse(saved.as_python(source))):
        if isinstance(node, ast.Call) and getattr(node.func, "attr", "") == "predict_first":
            name, question, options = map(ast.literal_eval, node.args)
            buttons = "".join(f'<button type="button">{html.escape(o)}</button>' for o in options)
            return (
                f'<div class="prediction" data-name="{html.escape(name)}">'
                f'<b>{html.escape(question)}</b><div class="options">{buttons}</div>'
                f'<p class="chosen" role="status"></p><div class="veiled">{picture}</div></div>'
            )
    return picture


def _outputs(cell: NotebookNode, frames: str) -> list[NotebookNode]:
    kept = []
    for output in cell.outputs:
        data = output.get("data", {})
        was_widget = data.pop(WIDGET, None) is not None
        text = ""
        if STANDS_IN in data.get("text/html", ""):  # here it always does
            continue
        if RECORDING in data:
            text = _veiled(cell.source, player(data[RECORDING], frames))
        elif "image/png" in data and ".predict_first(" in cell.source:
            png, alt = data["image/png"].strip(), html.escape(data["text/plain"])
            text = _veiled(cell.source, f'<img alt="{alt}" src="data:image/png;base64,{png}">')
        elif "image/png" in data:
            cell.metadata["mystnb"] = {"image": {"alt": data["text/plain"]}}
            if was_widget:
                caption = f"This is a still: its controls need JupyterLab. {data['text/plain']}"
                cell.metadata["mystnb"]["figure"] = {"caption": caption}
        elif was_widget and "text/html" not in data:  # a progress bar
            continue
        kept.append(nbformat.v4.new_output("display_data", {"text/html": text}) if text else output)
    return kept


def for_the_web(notebook: NotebookNode, lesson: str, frames: str) -> NotebookNode:
    """The notebook that Sphinx makes a page of. `frames` is the recorded pictures' address."""
    checked = is_checked(lesson)
    note = NOTE.format(
        lesson=lesson,
        imports=html.escape(json.dumps(imports(notebook))),
        exercises=", solve the exercises" if checked else "",
        more="them with yours" if checked else "them with yours, and to do this lesson's exercises",
    )
    cells = []
    for cell in notebook.cells:
        names = notebooks.Cell(cell.source, cell).exercises(edition.ours())
        if notebooks.PROMPT.match(cell.source):
            area = "<label>Your answer<textarea></textarea></label>"
            cell = _as_html(cell, f'<div class="written" data-cell="{cell.id}">{area}</div>')
        elif names and checked:
            cell = _as_html(cell, _exercise(cell, names[0]))
        elif cell.cell_type == "code":
            cell.outputs = _outputs(cell, frames)
            if cell.metadata.get("jupyter", {}).get("source_hidden"):  # it holds a quiz's answers
                cell.metadata["tags"] = ["remove-input"]
        else:
            text = cell.source
            for pattern, other in REWORDED.items():
                text = re.sub(pattern, other, text)
            # The site's anchors are in small letters, and JupyterLab's are not.
            cell.source = re.sub(r"glossary\.md#[\w-]+", lambda link: link[0].lower(), text)
        cells.append(cell)
    cells.insert(1, _as_html(nbformat.v4.new_code_cell("note"), note))
    notebook.cells = cells
    return notebook
