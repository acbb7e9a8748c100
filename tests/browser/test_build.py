import json

from playwright.sync_api import expect

from tests import harness
from tests.harness import cell_text, go_to, settle, type_cell


def click(page, name):
    page.get_by_role("button", name=name).click()
    settle(page)


def paste(page, text):
    click(page, "Import")
    page.get_by_role("textbox", name="Paste a matrix").fill(text)
    click(page, "Load pasted matrix")


def test_the_matrix_and_its_diagram_fit_on_a_projector(visit):
    page = visit()
    expect(page.locator(".answer")).to_contain_text("37.5% in city and 62.5% in suburbs")
    grid, figure = (page.locator(name).bounding_box() for name in (".text-grid", ".js-plotly-plot"))
    assert grid["x"] + grid["width"] <= figure["x"]
    assert figure["y"] + figure["height"] <= harness.PROJECTOR["height"]


def test_edits_survive_faults_a_page_switch_and_a_reload(visit):
    page = visit()
    type_cell(page, 0, 1, "1/2")
    expect(page.locator(".problem")).to_contain_text("Row “city” sums to 0.55")
    expect(page.locator(".answer")).to_contain_text("last valid chain")
    type_cell(page, 1, 1, "1..2")
    expect(page.locator(".problem")).to_contain_text("“1..2”")
    go_to(page, "Converge")
    expect(page.locator(".notice").first).to_contain_text("unfinished")
    page.go_back()
    settle(page)
    page.reload()
    expect(cell_text(page, 0, 1)).to_have_value("1/2")
    expect(cell_text(page, 1, 1)).to_have_value("1..2")
    settle(page)
    for row, column, text in [(0, 2, "50%"), (1, 1, "0,25"), (1, 2, ".75"), (0, 0, "town")]:
        type_cell(page, row, column, text)
    expect(page.locator(".answer")).to_contain_text("33.3% in town and 66.7% in suburbs")
    expect(page.locator(".js-plotly-plot")).to_contain_text("town")


def test_remedies_states_and_undo(visit):
    page = visit()
    type_cell(page, 0, 2, "0.25")
    click(page, "Put the rest on the diagonal")
    expect(cell_text(page, 0, 1)).to_have_value("0.75")
    click(page, "Add state")
    expect(page.locator(".answer")).to_contain_text("2 closed classes")
    click(page, "Rename or remove")
    click(page, "Remove this state")
    expect(page.locator(".problem")).to_contain_text("Row “suburbs” sums to 0.97")
    click(page, "Rescale to 1")
    expect(cell_text(page, 0, 1)).to_have_value("1")
    for _ in range(3):
        click(page, "Undo")
    expect(cell_text(page, 0, 1)).to_have_value("0.75")


def test_a_slider_keeps_the_row_at_one(visit):
    page = visit()
    page.get_by_role("slider").first.press("ArrowLeft")
    expect(cell_text(page, 0, 1)).to_have_value("0.94")
    expect(cell_text(page, 0, 2)).to_have_value("0.06")


def test_importing_and_bad_input(visit):
    page = visit()
    paste(page, "P = [.9 .3; .1 .7]")
    expect(page.locator(".notice")).to_contain_text("Transposed")
    expect(page.locator(".answer")).to_contain_text("75% in state 0")
    click(page, "Import")
    picture = {"name": "a.csv", "mimeType": "text/csv", "buffer": page.screenshot()}
    page.locator("input[type=file]").set_input_files(picture)
    expect(page.locator(".problem")).to_contain_text("not text")
    expect(page.locator(".answer")).to_contain_text("75% in state 0")
    page.keyboard.press("Escape")
    click(page, "Undo")
    expect(page.locator(".answer")).to_contain_text("37.5% in city")


def test_downloads_load_back(visit):
    page = visit()
    paste(page, ",=a,b\n=a,1/3,2/3\nb,1,0")
    click(page, "Share")
    page.get_by_text("Files", exact=True).click()
    saved = []
    for label in ("This page as JSON", "Matrix as CSV"):
        with page.expect_download() as download:
            page.get_by_role("button", name=label).click()
        saved.append(download.value.path())
    assert json.loads(saved[0].read_text())["model"]["chain"]["matrix"][0] == ["1/3", "2/3"]
    assert '"\'=a",0.3333333333333333,' in saved[1].read_text(encoding="utf-8")
    for path in saved:
        page = visit(after=page)
        click(page, "Import")
        page.locator("input[type=file]").set_input_files(path)
        expect(page.locator(".answer")).to_contain_text("60% in =a and 40% in b")


def test_a_link_opens_on_a_fresh_server_and_gives_way_to_later_edits(visit):
    page = visit()
    paste(page, ",up,down\nup,1/3,2/3\ndown,1,0")
    go_to(page, "Walk")
    page.get_by_role("spinbutton", name="Seed").fill("77")
    harness.choose(page, "Start", "down")
    click(page, "Share")
    path = "/" + page.get_by_test_id("stCode").inner_text().strip().split("/", 3)[3]
    with harness.serve() as fresh:
        student = visit(fresh.url + path, after=page)
        expect(student.locator(".page-title")).to_have_text("Walk")
        expect(student.get_by_role("spinbutton", name="Seed")).to_have_value("77")
        expect(student.get_by_role("combobox", name="Start")).to_have_value("down")
        student.get_by_role("spinbutton", name="Seed").fill("78")
        student.keyboard.press("Enter")
        settle(student)
        student.reload()
        expect(student.get_by_role("spinbutton", name="Seed")).to_have_value("78")
    page = visit(path[:-20], after=student)
    expect(page.locator(".problem")).to_contain_text("damaged or cut short")
    expect(visit(after=page).locator(".answer")).to_contain_text("suburbs")


def test_a_typed_cell_fetches_its_diagram_ahead_of_the_page(visit):
    page = visit()
    with page.expect_response("**/stage-previews/*") as preview:
        type_cell(page, 0, 1, "0.123")
    assert "0.123" in preview.value.text()
    expect(page.locator(".js-plotly-plot")).to_contain_text("0.123")
