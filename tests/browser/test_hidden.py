import pandas as pd
from playwright.sync_api import expect

from tests.harness import cell_text, press, settle, type_cell


def simulate(page, length):
    press(page, "Simulated")
    page.get_by_role("spinbutton", name="Length").fill(str(length))
    page.keyboard.press("Enter")
    settle(page)


def results(page):
    with page.expect_download() as saving:
        press(page, "Results")
    return pd.read_csv(saving.value.path())


def test_long_training_can_be_stopped(visit):
    page = visit("/hidden")
    simulate(page, 1_000_000)
    press(page, "Train")
    page.locator(".st-key-hidden_Train button").click()
    expect(page.get_by_role("progressbar")).to_be_visible()
    press(page, "Stop")
    expect(page.locator(".st-key-hidden_Train button")).to_be_visible()
    expect(page.locator(".answer")).to_have_count(0)


def test_an_unfinished_model_survives_a_sample_with_undo_and_a_reload(visit):
    page = visit("/hidden")
    press(page, "Model")
    type_cell(page, 0, 1, "1/4")
    expect(page.locator(".problem")).to_contain_text("sums to 0.75")
    press(page, "Samples and files")
    press(page, "Umbrella")
    expect(page.locator(".problem")).to_have_count(0)
    press(page, "Undo")
    page.reload()
    expect(cell_text(page, 0, 1)).to_have_value("1/4")
    expect(page.locator(".answer")).to_contain_text("last valid model")


def test_the_trellis_keeps_its_size_on_a_phone(visit):
    page = visit("/hidden")
    press(page, "Trellis")
    page.set_viewport_size({"width": 390, "height": 800})
    page.wait_for_function(
        """() => {
            const figure = document.querySelector(".live-figure");
            const cells = [...figure.querySelectorAll(".bartext")];
            return figure.getBoundingClientRect().width < 390 && cells.length === 20
                && cells.every((cell) => cell.getBoundingClientRect().height >= 13)
                && document.documentElement.scrollWidth <= 390;
        }"""
    )
