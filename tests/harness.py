"""Starting the dashboard and a browser, for tests and benchmarks. Everything is on loopback."""

import base64
import os
import shutil
import socket
import ssl
import sys
import tempfile
import time
import urllib.request
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple
from weakref import WeakSet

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
PATIENCE = 120
"""Seconds after which a condition is given up. A busy machine may have kernels to compile first."""
_SETTLE = Path(__file__).with_name("settle.js").read_text(encoding="utf-8")
_WATCHED = WeakSet()


class Server(NamedTuple):
    url: str
    process: psutil.Popen


@contextmanager
def serve(command=(*COMMAND, "--no-browser", "--port"), folder=ROOT, warm=False, port=0):
    """Run a server whose command ends by asking for the port; `warm` waits out its warm-up."""
    port = port or _free_port()
    with _running([*command, str(port)], f"http://127.0.0.1:{port}", warm, cwd=folder) as server:
        yield server


@contextmanager
def deployed(scheme="http", password=None, warm=False):
    """Two processes behind Caddy, under a path prefix, started as the manual says."""
    url = f"{scheme}://127.0.0.1:{_free_port()}/maths/lab"
    command = [sys.executable, "deploy/host.py", url, "--processes", "2"]
    with tempfile.TemporaryDirectory() as files:
        settings = {"XDG_DATA_HOME": files, "XDG_CONFIG_HOME": files}
        settings |= {"MARKOV_LAB_PASSWORD": password} if password else {}
        with _running(command, url, warm, password, cwd=ROOT, env=os.environ | settings) as server:
            yield server


def fetch(url, password=None):
    """Caddy signs a certificate for loopback itself, so it is not checked."""
    login = base64.b64encode(f"class:{password}".encode()).decode()
    headers = {"Authorization": f"Basic {login}"} if password else {}
    context = ssl._create_unverified_context() if url.startswith("https") else None
    request = urllib.request.Request(url, headers=headers)
    with urllib.request.urlopen(request, timeout=30, context=context) as response:
        return response.read()


def _free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


@contextmanager
def _running(command, url, warm, password=None, **options):
    process = psutil.Popen(command, stdout=2, **options)
    try:
        wait_until_up(url, process, password)
        if warm:
            _wait_until_idle(process)
        yield Server(url, process)
    finally:
        if process.poll() is None:
            for member in [process, *process.children(recursive=True)]:
                with suppress(psutil.NoSuchProcess):
                    member.kill()
        process.wait()


def wait_until_up(url, process, password=None):
    deadline = time.monotonic() + PATIENCE
    while process.poll() is None and time.monotonic() < deadline:
        try:
            fetch(f"{url}/_stcore/health", password)
            return
        except OSError:
            time.sleep(0.03)
    raise RuntimeError("The server did not start.")


def cpu_seconds(process):
    """Used so far by a process and all that it started."""
    total = 0
    for member in [process, *process.children(recursive=True)]:
        with suppress(psutil.Error):
            total += sum(member.cpu_times()[:4])
    return total


def _wait_until_idle(process):
    quiet_seconds = 0
    for _ in range(600):
        before = cpu_seconds(process)
        time.sleep(1)
        quiet_seconds = 0 if cpu_seconds(process) - before > 0.05 else quiet_seconds + 1
        if quiet_seconds > 4:
            return
    raise RuntimeError("The server did not finish warming up.")


def find_browser():
    return next(filter(None, map(shutil.which, BROWSERS)), None)


@contextmanager
def chromium(*flags):
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=find_browser(), args=flags)
        yield browser
        browser.close()


def settle(page):
    """Wait until every run that the page has asked for has finished, and is drawn."""
    if page not in _WATCHED:
        _WATCHED.add(page)
        page.add_init_script(_SETTLE)
        page.evaluate(f"() => {{ {_SETTLE} }}")
    if not page.evaluate(f"settled({PATIENCE * 1000})"):
        raise TimeoutError("The page did not settle.")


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
    field = cell_text(page, row, column, grid)
    field.dispatch_event("mousedown")  # In a large grid, a cell is plain text until it is entered.
    field.fill(text)
    page.keyboard.press("Enter")


def link_to_model(model, url):
    from markov_core.document.document import Excerpt
    from markov_core.document.links import link_to

    return link_to(Excerpt(model, page="chain"), url)
