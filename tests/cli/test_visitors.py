"""Several visitors on one running server."""

import pytest

from benchmarks.visitor import Visitor
from tests import harness


@pytest.fixture(scope="module")
def server():
    with harness.serve() as server:
        yield server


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
