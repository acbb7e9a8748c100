import numpy as np
from streamlit.testing.v1 import AppTest

from markov_core.chain.markov_chain import MarkovChain
from pages.parts.stage.assets import ADDRESS, ROUTES
from tests.app.driver import checked, open_page, sentences, work
from tests.app.stage import figures, parts, send, slide
from tests.chains import scattered


def dense(names):
    return MarkovChain.from_counts(np.random.default_rng(0).random((len(names),) * 2), names)


def test_a_dense_chain_opens_thinned_and_its_states_stay_put():
    app = open_page("build", dense(list("abcdefghij")), menus=True)
    assert "Showing 30 of the 100 arrows: the busiest" in sentences(app, "note")
    heatmap, diagram = figures(app)
    assert heatmap["data"][0]["type"] == "heatmap"
    (flow,) = (key for key in parts(app, "slider") if key.endswith("flow"))
    assert "Showing" not in sentences(slide(app, flow, 100), "note")
    checked(app.selectbox(key="chain.diagram.focus").select("c").run())
    assert "19 of the 100 arrows: those to and from “c”" in sentences(app, "note")
    assert figures(app)[-1]["data"][0] == diagram["data"][0]


def test_a_large_chain_is_shown_a_neighbourhood_at_a_time():
    app = open_page("build", scattered(2_000))
    checked(app.selectbox(key="chain.diagram.focus").select("1234").run())
    assert "20 of the 2,000 states, around “1234”" in sentences(app, "note")
    assert "1234" in figures(app)[0]["data"][0]["hovertext"]


def test_a_row_keeps_its_proportions_through_a_drag_to_one_and_back():
    app = open_page("build", MarkovChain([["0.2", "0.6", "0.2"], [0, 1, 0], [0, 0, 1]]), menus=True)
    steps = len(work(app).history.past)
    for value in (0.9, 1, 0.6):
        send(app, "slider 2", value=value, gesture="one drag")
    assert work(app).model.draft.cells[0] == ("0.1", "0.3", "0.6")
    assert len(work(app).history.past) == steps + 1


def _picker():
    import streamlit as st

    from pages.parts.stage.drawing import arrow_picker

    state = st.session_state
    allowed = state.setdefault("allowed", {("a", "b")})
    arrow_picker(list("abc"), allowed, "moves", lambda now: state.update(allowed=now), "Moves")


def test_a_state_dragged_across_one_and_dropped_on_another_allows_only_the_last_move():
    app = AppTest.from_function(_picker, default_timeout=60).run()
    for target in (0, 1):
        send(app, "moves", kind="arrow", gesture="one drag", **{"from": 2, "to": target})
    send(app, "moves", kind="cut", **{"from": 0, "to": 1})
    assert app.session_state["allowed"] == {("c", "b")}


def test_scripts_are_served_under_any_prefix():
    for prefix in ("", "/lab", "/course/lab"):
        assert ROUTES[0].path_regex.match(f"{prefix}/{ADDRESS}/plotly.js")["name"] == "plotly.js"
