"""A row is off between any two edits. If its grid then moves, the next click misses its cell."""

import pytest
from playwright.sync_api import expect

from tests.harness import choose, press, settle, type_cell


@pytest.mark.parametrize(
    ("path", "presses"),
    [
        ("/", []),
        ("/analyse", ["What if?"]),
        ("/analyse", ["Present", "What if?"]),
        ("/analyse", ["What is it worth?"]),
        ("/analyse", ["Present", "What is it worth?"]),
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
    grid = page.get_by_test_id("stDataFrame").first
    before = grid.bounding_box()
    # The proposal is wide enough for its sums to be pinned before the first cell.
    type_cell(page, 0, 1 + (path == "/metropolis"), "oops")
    expect(page.locator(".problem").first).to_contain_text("“oops” is not a number")
    settle(page)
    assert grid.bounding_box() == pytest.approx(before, abs=2)
