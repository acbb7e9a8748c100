from playwright.sync_api import expect

import markov_core as mc
from tests import harness

LOG = """time;customer;place
2024-03-01 09:05;ann;fruit
2024-03-01 09:01;bo;door
2024-03-01 09:00;ann;door
2024-03-01 09:17;ann;checkout
2024-03-01 09:03;bo;fruit
2024-03-01 09:04;bo;dairy
2024-03-01 09:11;bo;checkout
"""


def upload(page, name, text):
    file = {"name": name, "mimeType": "text/plain", "buffer": text.encode()}
    page.locator("input[type=file]").set_input_files(file)


def test_a_column_of_states_is_fitted_and_downloaded(visit):
    page = visit("/fit")
    upload(page, "states.txt", "\n".join("1121221121"))
    expect(page.locator(".answer")).to_contain_text("9 transitions over 2 states")
    page.get_by_role("button", name="Download").click()
    with page.expect_download() as saved:
        page.get_by_role("button", name="Probabilities").click()
    assert mc.read_matrix(saved.value.path()).matrix.tolist() == [[0.4, 0.6], [0.75, 0.25]]


def test_an_event_log_is_carried_to_analyse(visit):
    page = visit("/fit")
    upload(page, "shop.csv", LOG)
    expect(page.locator(".answer")).to_contain_text("5 transitions over 4 states")
    expect(page.get_by_text("Absorbing, with no exit in the data: “checkout”")).to_be_visible()
    page.get_by_role("button", name="Use this chain").click()
    page.get_by_role("button", name="analyse it").click()
    expect(page.locator(".page-title")).to_have_text("Analyse")
    expect(page.get_by_text("Fitted to shop.csv · 4 states")).to_be_visible()
    expect(page.get_by_test_id("stMain")).to_contain_text("checkout")
    harness.go_to(page, "Fit")
    expect(page.locator(".answer")).to_contain_text("5 transitions over 4 states")
