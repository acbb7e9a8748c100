"""The deployment in `deploy/`, on loopback: HTTPS, a path prefix, a password and two processes."""

import os
import shutil
import signal
import subprocess
import sys
from urllib.error import HTTPError

import psutil
import pytest
from playwright.sync_api import expect

from deploy.host import access, how_many
from markov_core.errors import MarkovError
from tests import harness
from tests.browser.test_keeping import downloaded
from tests.harness import cell_text, go_to, press, settle, type_cell

PASSWORD = 'two "words" {$HOME}'
AS_STUDENT = {
    "ignore_https_errors": True,
    "http_credentials": {"username": "class", "password": PASSWORD},
}

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def server():
    if not shutil.which("caddy"):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Caddy is not on PATH.")
    with harness.deployed("https", PASSWORD) as server:
        yield server


def upload(page, word):
    rows = "sky\n" + f"{word}\nrain\n" * 3
    file = {"name": f"{word}.csv", "mimeType": "text/csv", "buffer": rows.encode()}
    page.locator("input[type=file]").set_input_files(file)
    expect(page.get_by_test_id("stMain")).to_contain_text(f"“{word}”")
    settle(page)


def serving(server):
    """The processes of Markov Lab."""
    return [child for child in server.process.children() if child.name() != "caddy"]


@pytest.mark.parametrize("password", [None, "wrong"])
@pytest.mark.parametrize("path", ["/", "/_stcore/stream"])
def test_without_the_password_nothing_is_served(server, password, path):
    with pytest.raises(HTTPError, match="401"):
        harness.fetch(server.url + path, password)


def test_nothing_listens_beyond_loopback(server):
    sockets = [found for child in server.process.children() for found in child.net_connections()]
    listening = [found.laddr.ip for found in sockets if found.status == psutil.CONN_LISTEN]
    assert set(listening) == {"127.0.0.1"}


def test_an_upload_a_download_and_a_link_pass_through(visit, server):
    page = visit("/fit", **AS_STUDENT)
    upload(page, "sleet")
    assert b"sleet.csv" in saved(page)
    go_to(page, "Build")
    type_cell(page, 0, 1, "19/20")
    press(page, "Share")
    link = page.get_by_test_id("stCode").inner_text()
    assert link.startswith(server.url)
    expect(page.get_by_text("works only on this machine")).to_be_visible()
    student = visit(link, **AS_STUDENT)
    expect(cell_text(student, 0, 1)).to_have_value("19/20")
    expect(student.locator(".js-plotly-plot")).to_contain_text("suburbs")


def saved(page):
    press(page, "Save")
    content = downloaded(page, "Save everything").read_bytes()
    page.keyboard.press("Escape")
    settle(page)
    return content


def test_visitors_of_a_killed_process_carry_on_without_a_reload(visit, server):
    page = visit("/", **AS_STUDENT)
    page.evaluate("window.neverReloaded = true")
    sockets = []
    page.on("websocket", sockets.append)
    type_cell(page, 0, 1, "19/20")
    settle(page)
    # One after the other, so that whichever had the visitor dies while the other is up.
    for victim in serving(server):
        port = victim.cmdline()[-1]
        victim.kill()
        psutil.wait_procs([victim], timeout=30)
        type_cell(page, 1, 1, "3/100")
        harness.wait_until_up(f"http://127.0.0.1:{port}/maths/lab", server.process)
        settle(page)
    assert sockets, "The visitor never had to reconnect."
    type_cell(page, 1, 2, "97/100")
    settle(page)
    document = saved(page)
    assert all(typed in document for typed in (b"19/20", b"3/100", b"97/100"))
    go_to(page, "Fit")
    upload(page, "hail")
    assert page.evaluate("window.neverReloaded")


def test_a_second_start_cannot_share_the_port(server):
    command = [sys.executable, "deploy/host.py", server.url]
    run = subprocess.run(command, cwd=harness.ROOT, capture_output=True, text=True, timeout=60)
    assert run.returncode == 1
    assert "is in use" in run.stderr


def test_the_name_alone_leads_to_the_path(server):
    assert b"<html" in harness.fetch(server.url.removesuffix("/maths/lab"), PASSWORD)


def test_no_process_is_given_too_little_memory(monkeypatch):
    monkeypatch.setattr(os, "cpu_count", lambda: 16)
    assert [how_many(None, memory) for memory in (800, 3000, 64000)] == [1, 4, 16]
    with pytest.raises(MarkovError, match="at least 3000"):
        how_many(4, 2000)


@pytest.mark.parametrize("stop", ["SIGTERM", "SIGHUP"])
def test_behind_another_proxy_it_serves_plain_http_and_stops_whole(
    server, monkeypatch, tmp_path, stop
):
    if signal.getsignal(getattr(signal, stop)) == signal.SIG_IGN:
        pytest.skip("The tests are running under nohup.")
    for name in ("XDG_DATA_HOME", "XDG_CONFIG_HOME"):
        monkeypatch.setenv(name, str(tmp_path))
    command = (sys.executable, "deploy/host.py", "https://example.edu", "--processes=1", "--port")
    with harness.serve(command) as inner:
        children = inner.process.children()
        inner.process.send_signal(getattr(signal, stop))
        assert inner.process.wait(60) == 0
        assert len(children) == 2
        assert not any(child.is_running() for child in children)


@pytest.mark.parametrize(
    ("url", "password", "reason"),
    [("http://127.0.0.1:1", " ", "blank"), ("http://example.edu", "secret", "Use https")],
)
def test_a_password_that_would_protect_nothing_is_refused(monkeypatch, url, password, reason):
    monkeypatch.setenv("MARKOV_LAB_PASSWORD", password)
    with pytest.raises(MarkovError, match=reason):
        access(url)
