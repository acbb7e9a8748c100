from playwright.sync_api import expect

from tests import harness
from tests.browser.drawing import spot_of


def test_from_clinic_visits_to_the_chance_of_death_by_ten_years(visit, shared):
    page = visit("/fit")
    page.locator("input[type=file]").first.set_input_files(shared / "data" / "cav.csv")
    expect(page.locator(".answer")).to_contain_text("2,224 transitions")
    harness.press(page, "None: fit rates")
    page.get_by_role("button", name="Each row is a visit").click()
    page.get_by_role("button", name="date of death").click()
    expect(page.get_by_text("−2 log L = 3,968.3702")).to_be_visible()
    # Without the moves between 1 and 3, the model is the one that msm's manual fits.
    harness.press(page, "List the moves")
    for move in ("1 → 3", "3 → 1"):
        page.get_by_role("button", name=f"Remove {move}").click()
        harness.settle(page)
    page.keyboard.press("Escape")
    expect(page.get_by_text("−2 log L = 3,968.7979")).to_be_visible()
    harness.press(page, "Forecast")
    enter(page, "Time", "10")
    expect(page.locator(".answer")).to_contain_text("reached state 4 within 10 years is 50.5%")
    page.get_by_role("button", name="Use these rates").click()
    expect(page.locator(".page-title")).to_have_text("Converge")
    harness.settle(page)
    enter(page, "Time", "10")
    expect(page.locator(".answer")).to_contain_text("50.52% in state 4")


def test_a_pasted_generator_turns_on_rates(visit):
    page = visit()
    harness.cell_text(page, 0, 1).focus()
    harness.cell_text(page, 0, 1).evaluate(
        """cell => {
            const clipboardData = new DataTransfer();
            clipboardData.setData("text/plain", "-1\\t1\\n4\\t-4");
            cell.dispatchEvent(new ClipboardEvent("paste", {clipboardData, bubbles: true}));
        }"""
    )
    expect(page.locator(".answer")).to_contain_text("80% in city")
    harness.type_cell(page, 0, 2, "12")
    expect(harness.cell_text(page, 0, 1)).to_have_value("-12")


def test_a_long_tiny_rate_shows_its_exponent(visit):
    page = visit()
    harness.press(page, "Rates")
    harness.type_cell(page, 0, 2, "4.5845941234e-06")
    cell = harness.cell_text(page, 0, 2).locator("..")
    expect(cell).to_have_attribute("data-brief", "4.58…e-6")
    assert cell.evaluate("cell => getComputedStyle(cell, '::after').content") == '"4.58…e-6"'


def test_a_click_on_an_arrow_forbids_its_move(visit):
    page = visit("/fit")
    rows = [f"{who},{at * at + who},{s}" for who in range(3) for at, s in enumerate("aaaaabbb")]
    log = "\n".join(["patient,years,state", *rows]).encode()
    file = {"name": "visits.csv", "mimeType": "text/csv", "buffer": log}
    page.locator("input[type=file]").first.set_input_files(file)
    expect(page.locator(".answer")).to_contain_text("21 transitions")
    harness.press(page, "None: fit rates")
    page.get_by_role("button", name="Each row is a visit").click()
    harness.settle(page)
    (x, y), (to_x, to_y) = spot_of(page, "a"), spot_of(page, "b")
    page.mouse.click((x + to_x) / 2, (y + to_y) / 2)
    expect(page.get_by_text("which the allowed moves cannot explain")).to_be_visible()


def enter(page, label, text):
    page.get_by_role("spinbutton", name=label, exact=True).fill(text)
    page.keyboard.press("Enter")
