"""Turn a lesson that has been run into slides.

A cell with a slide type is a page. Its metadata may hold a `slide`, with a `headline` and a `text`.
That text takes the place of a text cell's own, and stands under a code cell's picture.
"""

import base64
import html
import re
from pathlib import Path

import nbformat
from latex2mathml.converter import convert
from nbconvert import SlidesExporter
from nbconvert.filters.markdown_mistune import IPythonRenderer, MarkdownWithMath

from tools.website.player import RECORDING, player

TEMPLATE = Path(__file__).with_name("slides.html")
PLAYER = Path(__file__).with_name("static") / "player.js"
SHOWN = ("slide", "subslide", "fragment", "-")
IMAGES = ("image/png", "image/jpeg", "image/svg+xml")


def _mathml(latex: str, display: str) -> str:
    """The converter knows arrays and not `aligned`, and would run "ln" into its neighbours."""
    latex = re.sub(r"\\begin\{(align(ed)?|split)\*?\}", r"\\begin{array}{rl}", latex)
    latex = re.sub(r"\\end\{(align(ed)?|split)\*?\}", r"\\end{array}", latex)
    latex = re.sub(r"\\(begin|end)\{equation\*?\}", "", latex)
    latex = re.sub(r"\\[lr]Vert", r"\\|", latex)  # or a norm's two bars differ in height
    return convert(re.sub(r"\\ln\b", r"\\,\\ln\\,", latex), display=display)


class _Renderer(IPythonRenderer):
    """Browsers draw MathML by themselves, so the equations need no script."""

    def inline_math(self, body: str) -> str:
        return _mathml(body, "inline")

    def block_math(self, body: str) -> str:
        return _mathml(body, "block")

    def latex_environment(self, name: str, body: str) -> str:
        return _mathml(rf"\begin{{{name}}}{body}\end{{{name}}}", "block")

    def link(self, text: str, url: str, title: str | None = None) -> str:
        """The course's other files do not travel with the slides."""
        return super().link(text, url, title) if "://" in url else text


def is_shown(cell: nbformat.NotebookNode) -> bool:
    """A cell with no slide type is left out, so that an author need mark only a few."""
    return cell.metadata.get("slideshow", {}).get("slide_type") in SHOWN


def _pictures(cell: nbformat.NotebookNode, frames: Path | str) -> list[str]:
    """A page for each of a cell's pictures and tables. If it has none, what it printed."""
    pages = []
    for output in cell.outputs:
        data = output.get("data", {})
        kinds = [kind for kind in IMAGES if kind in data]
        if RECORDING in data:
            pages.append(player(data[RECORDING], frames))
        elif kinds:
            content = data[kinds[0]]
            if "svg" in kinds[0]:  # the one kind that a notebook keeps as text
                content = base64.b64encode(content.encode()).decode()
            alt = html.escape(data.get("text/plain", "A figure"))
            pages.append(f'<img alt="{alt}" src="data:{kinds[0]};base64,{content}">')
        elif re.search('<table|<ol class="quiz"', data.get("text/html", "")):
            pages.append(data["text/html"])
    printed = "".join(each.text for each in cell.outputs if each.get("name") == "stdout")
    if printed and not pages:
        pages.append(f"<pre>{html.escape(printed)}</pre>")
    return pages


def _html(text: str, cell: nbformat.NotebookNode, folder: Path) -> str:
    renderer = _Renderer(
        exclude_anchor_links=True,
        embed_images=True,
        path=str(folder),
        attachments=cell.get("attachments", {}),
    )
    return str(MarkdownWithMath(renderer=renderer).render(text))


def deck(notebook: nbformat.NotebookNode, folder: Path, frames: Path | str) -> str:
    """The cells that have a slide type, as HTML. `frames` is as for `player`."""
    prose = "\n".join(cell.source for cell in notebook.cells if cell.cell_type == "markdown")
    title = "".join(re.findall(r"^# (.+)", prose, re.M)[:1])
    pages: list[nbformat.NotebookNode] = []
    for cell in filter(is_shown, notebook.cells):
        written, kind = cell.metadata.get("slide", {}), cell.metadata.slideshow.slide_type
        if cell.cell_type == "code":
            note = _html(written.get("text", ""), cell, folder)
            parts = [
                f'{page}<div class="note">{note}</div>' for page in _pictures(cell, frames) or [""]
            ]
        else:
            parts = [_html(written.get("text", cell.source), cell, folder)]
        for part in parts:
            metadata = {"slideshow": {"slide_type": kind}, "headline": written.get("headline", "")}
            pages.append(nbformat.v4.new_raw_cell(part, metadata=metadata))
            kind = "subslide"
    exporter = SlidesExporter(raw_template=TEMPLATE.read_text(encoding="utf-8"))
    about = {"title": title, "player": PLAYER.read_text(encoding="utf-8")}
    return exporter.from_notebook_node(nbformat.v4.new_notebook(cells=pages, metadata=about))[0]
