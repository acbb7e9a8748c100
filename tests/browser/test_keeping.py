"""What only a browser can show of the document: its tab, its address and its downloads."""

import json

from playwright.sync_api import expect

from tests.harness import cell_text, go_to, press, serve, settle, type_cell


def enter(page, label, text):
    page.get_by_label(label, exact=True).fill(text)
    page.keyboard.press("Enter")
    settle(page)


def downloaded(page, button):
    with page.expect_download() as download:
        page.get_by_role("button", name=button).first.click()
    return download.value.path()


def test_unfinished_work_survives_a_reload_and_a_restart(visit):
    with serve() as first:
        page = visit(first.url + "/metropolis")
        enter(page, "Target weights, one a state", "3 1 oops")
        go_to(page, "Build")
        type_cell(page, 0, 1, "0.5")
        expect(page.locator(".answer")).to_contain_text("last valid chain")
        page.reload()
        expect(cell_text(page, 0, 1)).to_have_value("0.5")
        expect(page.get_by_role("button", name="Undo")).to_be_enabled()
    with serve(port=int(first.url.rsplit(":", 1)[1])):
        page.reload()
        expect(cell_text(page, 0, 1)).to_have_value("0.5")
        go_to(page, "Metropolis")
        expect(page.get_by_label("Target weights, one a state")).to_have_value("3 1 oops")


def test_a_reload_keeps_the_field_that_is_being_typed_in(visit):
    page = visit()
    cell_text(page, 0, 1).fill("0.9")
    page.reload()
    expect(cell_text(page, 0, 1)).to_have_value("0.9")
    go_to(page, "Text")
    page.get_by_label("Begin with").fill("the old")
    page.reload()
    expect(page.get_by_label("Begin with")).to_have_value("the old")
    page.keyboard.press("Enter")
    expect(page.locator(".generated p").first).to_contain_text("The old")


def test_a_link_opens_its_view_and_a_damaged_one_is_soon_forgotten(visit):
    page = visit("/converge")
    press(page, "History")
    enter(page, "Step", "80")
    press(page, "Hide the answer")
    press(page, "Share")
    link = page.get_by_test_id("stCode").inner_text()
    student = visit(link, after=page)
    expect(student.locator(".answer")).to_have_count(0)
    press(student, "Show the answer")
    expect(student.locator(".answer")).to_contain_text("After 80 steps")
    expect(student.get_by_label("Up to step")).to_be_visible()

    student = visit(link[:-9], after=student)
    expect(student.locator(".problem")).to_contain_text("damaged")
    enter(student, "Step", "2")
    expect(student.locator(".problem")).to_have_count(0)
    enter(student, "Step", "0.25")
    expect(student.locator(".problem")).to_contain_text("whole number")
    expect(student.locator(".answer")).to_contain_text("After 2 steps")


def test_a_download_is_what_the_controls_show(visit):
    page = visit("/walk")
    for steps in (17, 5, 31):
        page.get_by_label("Steps", exact=True).fill(str(steps))
        assert len(downloaded(page, "CSV").read_bytes().splitlines()) == steps + 2


def test_share_on_metropolis_exports_its_own_chain(visit):
    page = visit("/metropolis")
    press(page, "Share")
    press(page, "Files")
    assert len(downloaded(page, "Matrix as CSV").read_bytes().splitlines()) == 8
    assert json.loads(downloaded(page, "This page as JSON").read_bytes())["model"] is None


def test_a_report_opens_from_disk_with_live_figures(visit, tmp_path):
    page = visit("/converge")
    for view in ("Flow", "History"):
        press(page, view)
        press(page, "Add to report")
    press(page, "Report (2)")
    report = downloaded(page, "Download").rename(tmp_path / "report.html")
    page.goto(report.as_uri())
    expect(page.locator(".js-plotly-plot .scatterlayer .trace").first).to_be_attached()
    page.locator(".player .forward").click()
    expect(page.locator(".player .status")).to_contain_text("Step")
    expect(page.locator(".answer").first).to_contain_text("58.2% in city")
