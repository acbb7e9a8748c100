"""A row is off between any two edits. If its grid then moves, the next click misses its cell."""

import numpy as np
import pytest
from playwright.sync_api import expect

from markov_core.chain.markov_chain import MarkovChain
from markov_core.document.chain_model import ChainModel
from tests.browser.drawing import matrix
from tests.harness import cell_text, choose, link_to_model, press, settle, type_cell


@pytest.mark.parametrize(
    ("path", "presses"),
    [
        ("/", []),
        ("/analyse", ["What if?"]),
        ("/analyse", ["What if?", "Present"]),
        ("/analyse", ["What is it worth?"]),
        ("/analyse", ["What is it worth?", "Present"]),
        ("/hidden", ["Model"]),
        ("/metropolis", ["Edit the proposal"]),
    ],
    ids=str,
)
def test_a_fault_leaves_the_grid_where_it_is(visit, path, presses):
    page = visit(path)
    if path == "/metropolis":
        choose(page, "Proposal", "A matrix that I type")
    for text in presses:
        press(page, text)
    grid = page.locator(".text-grid").first
    before = grid.bounding_box()
    type_cell(page, 0, 1, "0..5")
    expect(page.locator(".problem").first).to_contain_text("“0..5”")
    settle(page)
    assert grid.bounding_box() == pytest.approx(before, abs=2)


def test_keys_move_as_in_a_spreadsheet_and_a_paste_keeps_the_focus(visit):
    page = visit()
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    cell_text(page, 0, 1).click()
    for key in ("1", "ArrowRight", "0", "Enter", "7", "Escape", "ArrowLeft", "ArrowUp"):
        page.keyboard.press(key)
    settle(page)
    assert matrix(page) == [["city", "1", "0"], ["suburbs", "0.03", "0.97"]]
    page.evaluate("block => navigator.clipboard.writeText(block)", "0\t1\t0\n0\t0\t1\n1\t0\t0\n")
    page.keyboard.press("ControlOrMeta+v")
    expect(cell_text(page, 2, 1)).to_have_value("1")
    expect(cell_text(page, 0, 1)).to_be_focused()
    expect(cell_text(page, 0, 1)).to_have_value("0")


def test_a_large_grid_is_typed_in_like_a_small_one(visit):
    page = visit(link_to_model(ChainModel.of(MarkovChain(np.eye(20, dtype=int))), "/"))
    cell_text(page, 1, 2).click()
    for key in ("0", "Tab", "1", "ArrowDown"):
        page.keyboard.press(key)
    expect(page.locator(".answer")).to_contain_text("19 closed classes")
    expect(cell_text(page, 2, 3)).to_be_focused()
    expect(cell_text(page, 2, 3)).to_have_value("1")
