"""A small site, of part of a lesson, a report and an API page.

The release check builds the whole. Here, most stills are only read against their prose.
"""

import inspect
import re
import shutil
from contextlib import closing

import nbformat
import pytest
from browser import chromium, expect, served
from PIL import Image

from lessons_lib import views
from lessons_lib.pictures import acting, scenes
from lessons_lib.widgets import controls
from lessons_lib.widgets.view import View

pytest.importorskip("myst_nb", reason="The site's tools are not installed.")
from tools import ROOT, build_site, needs
from tools.website import assets, checks, in_browser, lessons, recording, running

# The contrast of each piece of text with what is behind it, as the WCAG define it
CONTRASTS = """parts => parts.map(part => {
    const numbers = colour => colour.match(/[\\d.]+/g).map(Number);
    const light = colour => numbers(colour).slice(0, 3).map(c => (c / 255) ** 2.2)
        .reduce((sum, c, i) => sum + c * [0.2126, 0.7152, 0.0722][i], 0.05);
    const behind = (part, colour = getComputedStyle(part).backgroundColor) =>
        numbers(colour)[3] === 0 ? behind(part.parentElement) : colour;
    const ratio = light(getComputedStyle(part).color) / light(behind(part));
    return Math.max(ratio, 1 / ratio);
})"""

BOLD = r"\*\*(.+?)\*\*"
SOUND_BUTTONS = {"Record", "Stop", "Upload", "Say it", "Hear its answers"}
SHARED_CONTROLS = "".join(map(inspect.getsource, [controls, scenes, acting]))


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    source = tmp_path_factory.mktemp("site") / "source"
    shutil.copytree(ROOT / "docs" / "figures", source / "figures")
    shutil.copy(ROOT / "docs" / "replication.md", source)
    shutil.copytree(assets.HERE / "static", source / "static")
    (source / "static" / "tex-svg.js").touch()
    (source / "api.rst").write_text(build_site.api_page("views"), encoding="utf-8")
    build_site.stage_experiment(source)
    contents = "notebooks/lesson\nnotebooks/glossary\nreplication\napi\ntake-part"
    (source / "index.md").write_text(f"# Home\n```{{toctree}}\n{contents}\n```\n")
    lesson = nbformat.read(next((ROOT / "notebooks").glob("03-*")), as_version=4)
    wanted = r"^##? |^import numpy|^check\((box|neigh|winners|spread|hebb)"
    wanted += r"|views\.(competition|map_forming)|^def grow|^places =|^untrained ="
    lesson.cells = [cell for cell in lesson.cells if re.search(wanted, cell.source, re.M)]
    nbformat.write(lesson, path := source.parent / "lesson.ipynb")
    build_site.stage_lessons(source, [path], source.parent / "cache")
    build_site.render(source, source.parent / "html", "-Q")  # it lacks the pages that it links to
    return source.parent / "html"


@pytest.fixture(scope="module")
def address(site):
    with served(site) as found:
        yield found


@pytest.mark.parametrize("width", [390, 820])
def test_the_contents_button_works_on_a_small_screen(site, width):
    with chromium(width, 800) as page:
        page.goto((site / "notebooks" / "lesson.html").as_uri())
        page.locator(".secondary-toggle:visible").click()
        page.locator("dialog[open]").get_by_role("link", name="Grow a map").click()
        expect(page.get_by_role("heading", name="Grow a map")).to_be_in_viewport()
        page.locator(".primary-toggle:visible").click()  # and the page still answers
        expect(page.locator("dialog[open] a[href$='replication.html']")).to_be_visible()


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_hints_can_be_read(site, scheme):
    wrong = "def box_distance(i, j, shape):\n    return 0"
    verdict = in_browser.check("box_distance", wrong, [], [])["html"]
    with chromium() as page:
        page.emulate_media(color_scheme=scheme)
        page.goto((site / "notebooks" / "lesson.html").as_uri())
        expect(page.locator("html")).to_have_attribute("data-theme", scheme)
        page.locator(".verdict").first.evaluate("(box, html) => box.innerHTML = html", verdict)
        for kind in ("code", "pre", "p", "summary", "button"):
            assert min(page.locator(f".cell_output {kind}").evaluate_all(CONTRASTS)) > 4.5, kind


def test_figures_have_captions(site):
    with chromium() as page:
        page.goto((site / "replication.html").as_uri())
        figures = page.locator("article img").all()
        assert len(figures) == 11
        for figure in figures:
            caption = figure.locator("xpath=ancestor::p/following-sibling::*[1]")
            expect(caption).to_be_visible()
            assert re.match(rf"{figure.get_attribute('alt')}\. \w+ \w+", caption.inner_text())


def test_the_controls_move_the_picture_and_train_replays_a_run(address):
    with chromium(checks.PHONE, 800) as page:
        asked = []
        page.on("request", lambda request: request.url.endswith("webp") and asked.append(request))
        page.goto(f"{address}notebooks/lesson.html")
        first, second = page.locator(".prediction").all()
        first.get_by_role("button", name="about 10").press("Enter")
        expect(first.locator(".caption")).to_contain_text("Winners: 1.")
        before = first.locator("img").get_attribute("src")
        for _ in range(6):
            first.get_by_role("slider", name="r", exact=True).press("ArrowLeft")
        expect(first.locator(".caption")).to_have_text(views.competition().move("r: 3").description)
        assert first.locator("img").get_attribute("src") != before and len(asked) < 10

        second.get_by_role("button", name="r = 3").click()
        second.get_by_role("slider", name="r", exact=True).press("End")
        second.get_by_role("button", name="Train").click()
        trained = views.map_forming().move("r: 9; Train").description
        expect(second.locator(".caption")).to_contain_text(trained)
        assert page.evaluate("document.documentElement.scrollWidth") == checks.PHONE


def test_search_results_fit_a_phone_and_show_only_prose(address):
    with chromium(checks.PHONE, 800) as page:
        page.goto(f"{address}search.html?q=winners")
        excerpts = page.locator("#search-results .context")
        expect(excerpts.nth(2)).to_be_visible()
        assert not re.search(r"\\|Skip to|Contents|\{\"", " ".join(excerpts.all_inner_texts()))
        assert page.evaluate("document.documentElement.scrollWidth") == checks.PHONE


def test_the_site_leads_to_the_experiment(site):
    assert [fault for fault in checks.faults(site) if fault.startswith(("index", "take"))] == []
    with chromium(checks.PHONE, 800) as page:
        page.goto((site / "take-part.html").as_uri())
        page.get_by_role("link", name="Open lesson 16").click()
        page.get_by_role("button", name="Start").click()
        expect(page.get_by_text("Trial 1 of 64")).to_be_visible()


def test_no_page_is_wider_than_a_phone(site, tmp_path):
    with chromium() as page:
        (tmp_path / "wide.html").write_text("<pre>" + "wide " * 50)
        assert len(checks.too_wide(tmp_path, page)) == 1
        assert checks.too_wide(site, page) == []


def test_a_tap_opens_a_figure_by_itself(site):
    with chromium(checks.PHONE, 800) as page:
        page.goto((site / "replication.html").as_uri())
        expect(page.locator("article img:not(a > img)")).to_have_count(0)
        figure = page.locator("article img").last
        address = figure.evaluate("picture => picture.src")
        figure.click()
        expect(page).to_have_url(address)


def test_a_page_says_where_its_pictures_stop(monkeypatch):
    monkeypatch.setattr(needs, "reason", lambda name: f"There is no {name}.")
    sources = ['def optional():\n    human.load("reading")', 'human.load("vowels")', "picture"]
    notebook = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, sources)))
    assert running.skip_what_cannot_run(notebook) == "There is no vowels."
    assert notebook.cells[1].source == running.NOT_RUN
    skipped = [cell.source for cell in notebook.cells if "tags" in cell.metadata]
    assert skipped == sources[1:]


def test_no_page_asks_for_keys_and_menus_that_only_a_notebook_has():
    notebook_only = r"Shift \+ Enter|\*\*(Run|Kernel) |Run the (folded|next) cell"
    before, after = [], []
    for path in (ROOT / "notebooks").glob("*.ipynb"):
        notebook = nbformat.read(path, as_version=4)
        notebook.cells = [cell for cell in notebook.cells if cell.cell_type == "markdown"]
        before += [cell.source for cell in notebook.cells]
        after += [cell.source for cell in lessons.for_the_web(notebook, path.name, "").cells]
    assert re.search(notebook_only, "\n".join(before))
    assert [text for text in after if re.search(notebook_only, text)] == []
    assert [each for each in lessons.REWORDED if not re.search(each, "\n".join(before))] == []


def test_a_still_of_the_editor_has_its_messages(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    view = views.grammar_editor('Order(d=tea)\nOrder[d==tea] -> "tea"\n')
    edits = ["add Order(d=milk)", 'add Order[d==milk] -> "milk"', '"milk" → "tea"']
    frames = recording.record(view, [f"Grammar: {edit}" for edit in edits], tmp_path)["frames"]
    for frame, message in zip(frames[1:], ["Line 3", "2 meanings", "said alike"], strict=True):
        assert message in frame["text"]
    view.close()


@pytest.mark.needs("praat")
def test_synthetic_voices_stand_in_for_the_microphone(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    line = "Record: Female1 slowly says grab the red ring"
    with closing(views.your_examples(line.split()[-4:])) as view:
        assert "Saved" in recording.record(view, [line], tmp_path)["frames"][0]["text"]
    with closing(views.your_voice("your examples")) as view:
        made = recording.record(view, ["Record: Female1 says grab the ring"], tmp_path)
    assert "understood “grab the ring”" in made["frames"][0]["text"]
    assert "synthetic" in made["note"]
    picture = Image.open(tmp_path / made["pictures"][0])
    assert picture.convert("RGB").getpixel((0, 0)) == (255, 255, 255)


class Widget:
    """A lesson's widget: its code, the moves of its stills, and the prose on each side."""

    def __init__(self, function, before, cell, after):
        self.code = inspect.getsource(function)
        self.module = inspect.getsource(inspect.getmodule(function))
        self.after = after.source
        self.nearby = f"{before.source} {cell.source} {after.source} {self.code}".lower()
        self.task = " ".join(re.findall(r"^\*\*Predict\W+(.*)", before.source, re.M))
        self.moves = []
        for moves in cell.metadata.get("stills", ()):
            for move in moves.split("; "):
                label, _, value = move.partition(": ")
                self.moves.append((label, value))

    def typed_into(self, label):
        boxes = re.findall(r'controls\.typed\(f?"(\w+)', self.code)
        if "controls.Sentence(" in self.code:
            boxes += ["Sentence", "Command"]
        return label.split()[0] in boxes


def every_widget():
    for path in sorted((ROOT / "solutions").glob("*.ipynb")):
        cells = nbformat.read(path, as_version=4).cells
        for before, cell, after in zip(cells, cells[1:], cells[2:], strict=False):
            call = re.search(r"^views\.(\w+)\(", cell.source, re.M)
            function = getattr(views, call[1]) if call else None
            if function and inspect.signature(function).return_annotation is View:
                widget = Widget(function, before, cell, after)
                yield pytest.param(widget, id=f"{path.name[:2]}-{call[1]}")


WIDGETS = list(every_widget())


@pytest.mark.parametrize("widget", WIDGETS)
def test_stills_move_the_controls_that_the_prose_names(widget):
    labels = " | ".join(label for label, _ in widget.moves)
    named = re.findall(BOLD, widget.task)
    # After the widget, a word in bold may also be a new term.
    named += [name for name in re.findall(BOLD, widget.after) if f'("{name}"' in widget.code]
    for name in set(named) - SOUND_BUTTONS:
        assert re.search(rf"(?<!\w){name}(?!\w)", labels), f"No still moves {name}."


@pytest.mark.parametrize("widget", WIDGETS)
def test_stills_show_the_values_that_the_prose_asks_for(widget):
    orders = " ".join(re.findall(r"\b(?:type|try|change|say) [^.?]*\.", widget.task, re.I))
    if re.search(r"(Type|Choose) each", widget.task):
        orders = widget.task
    asked = re.findall(r'"(.+?)"', orders)
    after_questions = widget.task.rpartition("?")[2]
    asked += re.findall(r" to \*(\w+)\*", after_questions)  # set it to *child*
    asked += re.findall(r" to (−?[\d.]*\d)", after_questions)  # move it to 0.7
    shown = [value for _, value in widget.moves]
    for value in asked:
        is_default = f'"{value}"' in widget.code
        assert is_default or value.replace("−", "-") in shown, f"No still shows {value}."


@pytest.mark.parametrize("widget", WIDGETS)
def test_stills_use_real_controls_and_type_only_words_from_the_lesson(widget):
    """Only the full build makes the moves."""
    library = widget.module.replace("{a}", "slash") + SHARED_CONTROLS  # one label names an object
    for label, value in widget.moves:
        assert label.rstrip(" .0123456789") in library, f"No control is labelled {label}."
        if widget.typed_into(label):
            assert set(value.split()) <= set(re.findall(r"[\w'-]+", widget.nearby)), value


def test_the_site_has_no_exam_answer():
    plans = (ROOT / "docs" / "lesson-plans.md").read_text(encoding="utf-8")
    public = build_site.without_exams(plans)
    assert "a bimetal strip" in plans and "bimetal" not in public and "(2)" not in public
    assert public.count("**Discuss.**") == plans.count("**Discuss.**")
