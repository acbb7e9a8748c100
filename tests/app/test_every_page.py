"""Every view of every page that shows the chain, on the chains most likely to break it."""

import contextlib
import io

import numpy as np
import plotly.graph_objects as go
import pytest

import markov_core as mc
from markov_core.files.export.code import python_snippet
from pages.parts.share import DIAGRAM_CODE
from tests.app.driver import checked, open_page, sentences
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


def views(app):
    """The app on each of its views in turn."""
    switches = app.get("button_group")
    if not switches:
        yield app
    for option in switches[0].options if switches else ():
        yield checked(app.get("button_group")[0].set_value(option).run())


@pytest.mark.parametrize("chain", CHAINS)
@pytest.mark.parametrize("page", PAGES)
def test_each_view_says_something_and_sends_what_a_browser_can_draw(page, chain):
    for app in views(open_page(page, CHAINS[chain]())):
        text = sentences(app)
        assert text
        assert "nan" not in text.lower().split()
        protos = [element.proto for element in app.main if getattr(element, "proto", None)]
        assert sum(proto.ByteSize() for proto in protos) < MOST_BYTES


@pytest.mark.parametrize("page", ["build", "converge", "analyse", "walk"])
def test_the_python_snippet_of_each_view_runs(page, monkeypatch):
    shown = []
    monkeypatch.setattr(go.Figure, "show", lambda figure: shown.append(figure))
    chain = cycle(len(AWKWARD_NAMES), AWKWARD_NAMES)
    for app in views(open_page(page, chain)):
        key = f"{page} code"
        view = app.session_state[key] if page != "build" else DIAGRAM_CODE
        names, printed = {}, io.StringIO()
        with contextlib.redirect_stdout(printed):
            exec(python_snippet(app.session_state["workspace"], view), names)
        assert (names["chain"].states, names["chain"].exact) == (chain.states, chain.exact)
        assert printed.getvalue() or shown.pop()
