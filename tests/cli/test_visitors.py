"""Several visitors on one running server."""

import re
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path

import pytest

from benchmarks.visitor import Visitor
from tests import harness

pytestmark = pytest.mark.slow


def test_an_upload_is_seen_by_its_own_visitor_alone(server):
    with Visitor(server.url) as first, Visitor(server.url) as second:
        for visitor, word in ((first, "walrus"), (second, "heron")):
            visitor.go("fit")
            visitor.rerun(visitor.upload("same.csv", f"state\n{word}\nx\n{word}\nx".encode()))
        for visitor, own, others in ((first, "walrus", "heron"), (second, "heron", "walrus")):
            visitor.go("fit")
            assert own in visitor.text()
            assert others not in str(visitor.elements)


def test_a_click_that_still_names_an_upload_loses_nothing(server):
    with Visitor(server.url) as visitor:
        visitor.go("fit")
        for repeats in (2, 3):
            visitor.rerun(visitor.upload("days.csv", b"sky\n" + b"sun\nrain\n" * repeats))
            visitor.choose("Chain")
            assert f"{2 * repeats - 1} transitions" in visitor.text()
        assert not visitor.crashes


def log(rows):
    """About 20 bytes a row, in 1,000 sequences."""
    block = "".join(f"user{at % 1000:04},page-{at * at % 7}-of-7\n" for at in range(10_000))
    return b"user,page\n" + block.encode() * (rows // 10_000)


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux counts what a process writes.")
def test_a_large_upload_is_written_nowhere(server):
    with Visitor(server.url) as visitor:
        visitor.go("fit")
        before = server.process.io_counters().write_chars
        change = visitor.upload("log.csv", log(250_000))
        assert server.process.io_counters().write_chars - before < 100_000
        visitor.rerun(change)
        assert "249,000 transitions" in visitor.text()


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux records a process's peak memory.")
def test_large_uploads_at_once_stay_within_the_memory_given():
    """Together they would need more, so some are refused; and small work goes on."""
    megabytes, data = 1_100, log(2_000_000)
    command = (*harness.COMMAND, "--no-browser", "--jobs=1", f"--memory={megabytes}", "--port")
    with harness.serve(command) as server, ExitStack() as stack:
        student, *analysts = (stack.enter_context(Visitor(server.url)) for _ in range(13))
        for visitor in (student, *analysts):
            visitor.go("fit")
        student.rerun(student.upload("log.csv", log(250_000)))  # Loads the kernels.

        def fit(analyst):
            analyst.rerun(analyst.upload("log.csv", data))
            return "1,999,000 transitions" in analyst.text(), "too little memory" in analyst.text()

        with ThreadPoolExecutor(len(analysts)) as pool:
            outcomes = set(pool.map(fit, analysts))
        student.go("converge")
        assert "58.2%" in student.text()
        assert not any(visitor.crashes for visitor in (student, *analysts))
        status = Path(f"/proc/{server.process.pid}/status").read_text()
    assert outcomes == {(True, False), (False, True)}
    assert int(re.search(r"VmHWM:\s*(\d+)", status)[1]) * 1024 < megabytes * 1e6
