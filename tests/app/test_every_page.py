"""Every view of every page that shows the chain, on the chains most likely to break it."""

import contextlib
import io

import numpy as np
import plotly.graph_objects as go
import pytest

import markov_core as mc
from markov_core.files.export.code import python_snippet
from tests.app.driver import open_page, sentences, work
from tests.app.touring import views
from tests.chains import AWKWARD_NAMES, cycle

PAGES = ["build", "converge", "analyse", "walk", "metropolis"]
MOST_BYTES = 1_500_000


def fitted_chain():
    steps = np.random.default_rng(1).integers(-40, 41, 60_000)
    return mc.fit(np.cumsum(steps) % 2_000).chain


CHAINS = {
    "one state": lambda: mc.MarkovChain([[1]]),
    "2,000 fitted states": fitted_chain,
    "periodic and reducible": lambda: mc.MarkovChain(
        [[0, "1/2", 0, "1/2"], [0, 0, 1, 0], [0, 1, 0, 0], [0, 0, 0, 1]]
    ),
    "awkward names": lambda: cycle(len(AWKWARD_NAMES), AWKWARD_NAMES),
}


@pytest.mark.slow
@pytest.mark.parametrize("chain", CHAINS)
@pytest.mark.parametrize("page", PAGES)
def test_each_view_answers_and_sends_what_a_browser_can_draw(page, chain):
    for app in views(open_page(page, CHAINS[chain]())):
        assert sentences(app, "answer"), work(app).shown.views
        assert not sentences(app, "problem"), work(app).shown.views
        assert "nan" not in sentences(app).lower().split()
        assert not any("<img" in element.proto.body for element in app.get("html"))
        protos = [element.proto for element in app.main if getattr(element, "proto", None)]
        assert sum(proto.ByteSize() for proto in protos) < MOST_BYTES


@pytest.mark.slow
@pytest.mark.parametrize("page", PAGES)
def test_the_python_snippet_of_each_view_runs(page, monkeypatch):
    shown = []
    monkeypatch.setattr(go.Figure, "show", lambda figure: shown.append(figure))
    chain = cycle(len(AWKWARD_NAMES), AWKWARD_NAMES)
    for app in views(open_page(page, chain)):
        answer = work(app).shown.answer
        model = answer.model or work(app).model
        if not answer.python:
            continue
        names, printed = {}, io.StringIO()
        with contextlib.redirect_stdout(printed):
            exec(python_snippet(model, answer.python), names)
        assert names["chain"].to_frame().equals(model.chain.to_frame())
        assert printed.getvalue() or shown.pop()
