"""A row is off between any two edits. If its grid then moves, the next click misses its cell."""

import pytest
from playwright.sync_api import expect

from tests.harness import choose, press, settle, type_cell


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
