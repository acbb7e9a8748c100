"""What must hold on every page: names stay text, markup is accessible, a phone is wide enough."""

import re

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from markov_core.document.chain_model import ChainModel
from tests.chains import AWKWARD_NAMES, cycle
from tests.harness import link_to_model, settle

PATHS = ["/", "/converge", "/analyse", "/walk", "/fit", "/text", "/hidden", "/metropolis", "/learn"]
OUR_MARKUP = '[data-testid="stHtml"], [data-testid^="stBidiComponent"]'
# Our own formulas are displayed, so an inline one came from a name.
INTERPRETED = (
    'img[src="x"], img[src*="x.png"], a[href*="127.0.0.1:9/"], '
    ":not(.katex-display) > .katex, .katex-error"
)


def each_view(page):
    groups = page.get_by_test_id("stButtonGroup")
    yield
    for at in range(1, groups.first.locator("button").count() if groups.count() else 0):
        groups.first.locator("button").nth(at).click()
        settle(page)
        yield


def assert_nothing_was_interpreted(page):
    for _ in each_view(page):
        expect(page.locator(INTERPRETED)).to_have_count(0)
        expect(page.locator("strong").get_by_text("bold", exact=True)).to_have_count(0)


@pytest.mark.parametrize("path", ["/", "/converge", "/analyse", "/walk", "/metropolis"])
def test_the_names_of_states_stay_text(visit, path):
    model = ChainModel.of(cycle(len(AWKWARD_NAMES), AWKWARD_NAMES), AWKWARD_NAMES[1])
    page = visit(link_to_model(model, path))
    expect(page.locator(".st-key-header")).to_contain_text(AWKWARD_NAMES[1])
    assert_nothing_was_interpreted(page)


def test_the_names_of_files_and_columns_stay_text(visit):
    page = visit("/fit")
    rows = [f"{year},{AWKWARD_NAMES[year * year % 7 % 4]}" for year in range(1900, 2000)]
    content = "\n".join([f"year,{AWKWARD_NAMES[2]}", *rows]).encode()
    upload = {"name": "**bold** $x$.csv", "mimeType": "text/csv", "buffer": content}
    page.locator("input[type=file]").set_input_files(upload)
    expect(page.get_by_text(f"state = {AWKWARD_NAMES[2]}")).to_be_visible()
    settle(page)
    assert_nothing_was_interpreted(page)


@pytest.mark.parametrize("path", PATHS)
@pytest.mark.parametrize(("dark", "width"), [(False, 1366), (True, 390)])
def test_our_markup_is_accessible_in_both_themes_and_fits_a_phone(visit, path, dark, width):
    page = visit(path, dark=dark, viewport={"width": width, "height": 800})
    found = Axe().run(page, context=OUR_MARKUP).response["violations"]
    serious = [each for each in found if each["impact"] in ("serious", "critical")]
    assert [(each["id"], each["nodes"][0]["html"]) for each in serious] == []
    assert page.get_by_test_id("stMain").evaluate("main => main.scrollWidth") <= width
    tools = page.locator(".st-key-header").get_by_role("button", name=re.compile("Undo|Share"))
    undo, share = (tool.bounding_box() for tool in tools.all())
    assert share["y"] <= undo["y"] + undo["height"] / 2 <= share["y"] + share["height"]
