from browser import chromium, course, expect, run_all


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
