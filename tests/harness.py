"""Starting the dashboard and a browser, for tests and benchmarks. Everything is on loopback."""

import shutil
import socket
import sys
import time
import urllib.request
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import psutil

ROOT = Path(__file__).parent.parent
SHARED = ROOT.parent / "shared"
PROJECTOR = {"width": 1366, "height": 768}
BROWSERS = (
    "chromium",
    "chromium-browser",
    "google-chrome",
    "chrome",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    r"C:\Program Files\Google\Chrome\Application\chrome.exe",
)
COMMAND = (sys.executable, "-m", "markov_core.cli")


class Server(NamedTuple):
    url: str
    process: psutil.Popen


@contextmanager
def serve(command=(*COMMAND, "--no-browser", "--port"), folder=ROOT, warm=False, port=0):
    """Run a server whose command ends by asking for the port; `warm` waits out its warm-up."""
    with socket.socket() as probe:
        probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, bool(port))
        probe.bind(("127.0.0.1", port))
        port = probe.getsockname()[1]
    process = psutil.Popen([*command, str(port)], cwd=folder, stdout=2)
    try:
        url = f"http://127.0.0.1:{port}"
        _wait_until_up(url, process)
        if warm:
            _wait_until_idle(process)
        yield Server(url, process)
    finally:
        if process.poll() is None:
            for member in [*process.children(recursive=True), process]:
                member.kill()
        process.wait()


def _wait_until_up(url, process):
    deadline = time.monotonic() + 120
    while process.poll() is None and time.monotonic() < deadline:
        try:
            urllib.request.urlopen(f"{url}/_stcore/health", timeout=5).close()
            return
        except OSError:
            time.sleep(0.03)
    raise RuntimeError("The server did not start.")


def _wait_until_idle(process):
    quiet_seconds = 0
    for _ in range(600):
        busy = process.cpu_percent(1) > 10 or process.children()
        quiet_seconds = 0 if busy else quiet_seconds + 1
        if quiet_seconds > 4:
            return
    raise RuntimeError("The server did not finish warming up.")


def find_browser():
    return next(filter(None, map(shutil.which, BROWSERS)), None)


@contextmanager
def chromium():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=find_browser())
        yield browser
        browser.close()


def settle(page):
    """Wait until the script has run and the page has stopped changing."""
    page.wait_for_function(
        """() => {
            const app = document.querySelector('[data-testid="stApp"]');
            const idle = app?.dataset.testScriptState === "notRunning"
                && document.querySelector(".page-title")
                && !document.querySelector('[data-testid="stSkeleton"], [data-stale="true"]')
                && !document.querySelector("[data-busy]")
                && [...document.querySelectorAll('[data-testid="stBidiComponentRegular"]')]
                    .every((component) => component.querySelector(".stage-part"));
            window.idleSince = idle ? window.idleSince ?? performance.now() : null;
            if (!idle || performance.now() - window.idleSince < 400) return false;
            window.idleSince = null;
            return true;
        }""",
        timeout=60_000,
    )


def go_to(page, title):
    """Switch page as a visitor does, keeping the session."""
    page.get_by_test_id("stTopNavLink").filter(has_text=title).first.click()
    settle(page)


def press(page, text):
    """Click a button, view or switch by its words."""
    page.get_by_text(text, exact=True).first.click()
    settle(page)


def choose(page, label, option):
    """Pick an option of a select box."""
    page.get_by_role("combobox", name=label).first.click()
    page.get_by_role("option", name=option, exact=True).first.click()
    settle(page)


def cell_text(page, row, column, grid=0):
    """The field of a cell. Column 0 holds the rows' names, and row -1 the columns'."""
    return page.locator(".text-grid").nth(grid).locator(f'[data-cell="{row} {column - 1}"]')


def type_cell(page, row, column, text, grid=0):
    cell_text(page, row, column, grid).fill(text)
    page.keyboard.press("Enter")


def link_to_model(model, url):
    from markov_core.document.document import Excerpt
    from markov_core.document.links import link_to

    return link_to(Excerpt(model, page="chain"), url)
