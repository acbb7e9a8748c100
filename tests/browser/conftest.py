import os
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from tests import harness

expect.set_options(timeout=30_000)
os.environ.setdefault("MARKOV_LAB_WARM_UP", "0")


@pytest.fixture(scope="session")
def browser():
    if not harness.find_browser():
        give_up = pytest.fail if os.environ.get("CI") else pytest.skip
        give_up("Browser tests need Chromium or Chrome, and neither is on PATH.")
    with harness.chromium() as browser:
        yield browser


@pytest.fixture(scope="session")
def server(browser):
    with harness.serve() as server:
        yield server


@pytest.fixture
def visit(browser, server):
    """Open a path as a new visitor. A script error or a request to another host fails the test."""
    contexts, faults = [], []

    def check_host(request):
        if request.url.startswith("http") and urlsplit(request.url).hostname != "127.0.0.1":
            faults.append(f"Request to {request.url}")

    def open_path(path="/", **options):
        contexts.append(browser.new_context(**{"viewport": harness.PROJECTOR, **options}))
        page = contexts[-1].new_page()
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.on("request", check_host)
        page.goto(path if path.startswith("http") else server.url + path)
        harness.settle(page)
        return page

    yield open_path
    for context in contexts:
        for page in context.pages:
            faults += page.locator('[data-testid="stException"], .crash').all_inner_texts()
        context.close()
    assert not faults
