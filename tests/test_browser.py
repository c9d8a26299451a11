import nbformat
from browser import choose, chromium, course, expect, run_all


def test_a_learner_starts_the_course_and_moves_a_control(tmp_path):
    with chromium(height=4000) as page, course(tmp_path, "start") as address:
        root = address.partition("/lab")[0]
        assert page.request.get(f"{root}/api/contents").status == 403

        run_all(page, address)
        page.get_by_role("link", name="00 · Welcome").first.click()
        page.get_by_role("heading", name="00 · Welcome").wait_for()
        page.get_by_text("Python 3 (ipykernel) | Idle").wait_for()
        run_all(page)
        for option in ("the word map", "keep to one pair", "ask which"):
            page.get_by_role("button", name=option, exact=True).click()
        status = page.locator(".widget-html [role=status]").nth(1)
        status.get_by_text("✓ Understood").wait_for()
        page.get_by_text("Type a command and press Enter, or press Do it.").wait_for()

        # Widgets appear in no set order, so the page's first slider may be another cell's.
        cell = page.locator(".jp-CodeCell", has_text="views.command(")
        picture = cell.locator("img.widget-image")
        before = picture.get_attribute("src")
        cell.locator(".widget-slider .noUi-handle").press("ArrowLeft")
        status.get_by_text("The maps after “red”").wait_for()
        expect(picture).not_to_have_attribute("src", before)

        box = page.get_by_label("Command", exact=True).and_(page.locator("input")).first
        box.fill("Put the <b>blok</b> near the red pyramid.")
        box.press("Enter")
        status.get_by_text("is not in this language").wait_for()
        page.get_by_text("✓ That is true.").wait_for()
        expect(page.locator('[data-mime-type="application/vnd.jupyter.stderr"]')).to_have_count(0)

        with course(tmp_path, "start") as again:  # a returning learner starts from home too
            assert "/lab/tree/Home.ipynb" in again


def test_a_choice_reveals_the_picture_and_survives_a_restart(tmp_path):
    (work := tmp_path / "my-work").mkdir()
    code = "from lessons_lib import views\nviews.broadcasting().predict_first('a', 'Fits?', 'XY')"
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    cells = [nbformat.v4.new_code_cell(code)]
    nbformat.write(nbformat.v4.new_notebook(cells=cells, metadata=kernel), work / "a.ipynb")
    with chromium() as page, course(tmp_path, "start") as address:
        run_all(page, address.replace("Home", "a"))
        option, picture = (
            page.get_by_role("button", name="Y", exact=True),
            page.locator(".widget-image"),
        )
        expect(option).to_be_enabled()
        expect(picture).to_have_count(0)
        option.click()
        expect(picture).to_be_visible()
        choose(page, "Kernel", "Restart Kernel and Clear Outputs of All Cells…")
        page.get_by_role("dialog").get_by_text("Restart", exact=True).click()
        expect(picture).to_have_count(0)
        run_all(page)
        expect(picture).to_be_visible()
        expect(page.get_by_text("You predicted: Y")).to_be_visible()
