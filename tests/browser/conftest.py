import os
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from tests import harness
from tests.harness import PATIENCE, PROJECTOR

expect.set_options(timeout=PATIENCE * 1000)

# A page lives for seconds, too short to repay optimising its scripts or emulating a graphics card.
# The limit keeps Chromium from starting spare processes.
LEAN = ("--disable-gpu", "--js-flags=--max-opt=1", "--renderer-process-limit=1")


@pytest.fixture(scope="session")
def browser():
    if not harness.find_browser():
        give_up = pytest.fail if os.environ.get("CI") else pytest.skip
        give_up("Browser tests need Chromium or Chrome, and neither is on PATH.")
    with harness.chromium(*LEAN) as browser:
        yield browser


@pytest.fixture(scope="session")
def spare_tabs():
    """A tab that has run Streamlit's and Plotly's scripts opens a page in a quarter of the time."""
    return []


@pytest.fixture
def visit(browser, server, spare_tabs):
    """Open a path as a new visitor. A script error or a request to another host fails the test.

    `still` asks for reduced motion. `after` is the page of a visitor who now leaves, and frees
    their tab. `options` are for a browser context of the visitor's own.
    """
    tabs, faults = {}, []

    def note_error(error):
        faults.append(str(error))

    def check_host(request):
        if request.url.startswith("http") and urlsplit(request.url).hostname != "127.0.0.1":
            faults.append(f"Request to {request.url}")

    def leave(page):
        faults.extend(page.locator('[data-testid="stException"], .crash').all_inner_texts())
        if tabs.pop(page):
            page.context.close()
        else:
            page.remove_listener("pageerror", note_error)
            page.remove_listener("request", check_host)
            spare_tabs.append(_emptied(page, server))

    def open_path(path="/", viewport=PROJECTOR, dark=False, still=False, after=None, **options):
        if after:
            leave(after)
        is_spare = spare_tabs and not options
        page = spare_tabs.pop() if is_spare else browser.new_context(**options).new_page()
        tabs[page] = options
        page.set_default_timeout(PATIENCE * 1000)
        page.set_viewport_size(viewport)
        page.emulate_media(
            color_scheme="dark" if dark else "light",
            reduced_motion="reduce" if still else "no-preference",
        )
        page.on("pageerror", note_error)
        page.on("request", check_host)
        page.goto(path if path.startswith("http") else server.url + path)
        harness.settle(page)
        return page

    yield open_path
    for page in reversed(list(tabs)):
        leave(page)
    assert not faults


def _emptied(page, server):
    """The tab, with nothing left of its visitor."""
    for other in set(page.context.pages) - {page}:
        other.close()
    page.context.set_offline(False)
    page.context.clear_permissions()
    page.goto(f"{server.url}/_stcore/health")
    page.evaluate("sessionStorage.clear(); localStorage.clear()")
    page.mouse.move(0, 0)
    page.mouse.up()
    return page
