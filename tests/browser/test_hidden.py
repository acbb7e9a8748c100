from pathlib import Path

import pandas as pd
from playwright.sync_api import expect

from tests.harness import press, settle, type_cell


def set_length(page, length):
    page.get_by_role("spinbutton", name="Length").fill(str(length))
    page.keyboard.press("Enter")
    settle(page)


def test_simulate_decode_and_train(visit):
    page = visit("/hidden")
    answer = page.locator(".answer")
    set_length(page, 30_000)
    expect(answer).to_contain_text("30,000 simulated symbols")
    expect(page.locator(".st-key-hidden_strips")).to_contain_text("True state")
    with page.expect_download() as saving:
        press(page, "Results")
    results = pd.read_csv(Path(saving.value.path()))
    right = (results["true state"] == results["most likely path"]).mean()
    expect(answer).to_contain_text(f"{100 * right:.3g}%")

    press(page, "Train")
    page.locator(".st-key-hidden_Train button").click()
    expect(answer).to_contain_text("best of 9 starts")
    expect(page.locator(".st-key-hidden_curve")).to_contain_text("Log-likelihood")
    press(page, "Use this model")
    expect(page.locator(".st-key-hidden_strips")).to_contain_text("P(S2)")
    press(page, "Undo")
    expect(page.locator(".st-key-hidden_strips")).to_contain_text("P(loaded)")


def test_long_training_can_be_stopped(visit):
    page = visit("/hidden")
    set_length(page, 1_000_000)
    press(page, "Train")
    page.locator(".st-key-hidden_Train button").click()
    expect(page.get_by_role("progressbar")).to_be_visible()
    press(page, "Stop")
    expect(page.locator(".st-key-hidden_Train button")).to_be_visible()
    expect(page.locator(".answer")).to_have_count(0)


def test_a_typed_cell_is_kept_when_a_sample_is_opened_and_undone(visit):
    page = visit("/hidden")
    press(page, "Model")
    type_cell(page, 0, 1, "1/4")
    expect(page.locator(".problem")).to_contain_text("sums to 0.75")
    press(page, "Samples and files")
    press(page, "Umbrella")
    expect(page.locator(".problem")).to_have_count(0)
    press(page, "Undo")
    expect(page.locator(".problem")).to_contain_text("sums to 0.75")


def test_the_model_survives_a_reload(visit):
    page = visit("/hidden")
    page.get_by_role("button", name="Samples and files").click()
    page.get_by_role("button", name="Umbrella").click()
    expect(page.get_by_text("Dishonest casino")).to_have_count(0)
    settle(page)
    page.reload()
    expect(page.locator(".note").first).to_have_text("Umbrella")
