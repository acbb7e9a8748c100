import json

import numpy as np

from markov_core.chain.markov_chain import MarkovChain
from markov_core.views.display import DiagramSettings
from markov_core.views.fit.rates.settings import RateSettings
from markov_core.views.reading.settings import Dataset, ReadingSettings
from pages.parts.stage.assets import ADDRESS, ROUTES
from pages.parts.stage.drawing import preview_of
from tests.app.driver import checked, click, open_page, sentences, work
from tests.app.stage import figures, parts, send, slide, type_in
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


def test_a_state_dragged_across_one_and_dropped_on_another_allows_only_the_last_move():
    rows = [f"{who},{at * at + who},{s}" for who in range(3) for at, s in enumerate("aabbcc")]
    visits = ReadingSettings(Dataset("Visits", text="\n".join(["id,time,state", *rows])))
    app = open_page("fit", None, visits, RateSettings(True, observed="visits"))
    for target in (0, 1):
        send(app, "allowed moves", kind="arrow", gesture="one drag", **{"from": 2, "to": target})
    send(app, "allowed moves", kind="cut", **{"from": 0, "to": 1})
    assert work(app)[RateSettings].allowed == (("b", "c"), ("c", "b"))


def test_a_state_dragged_in_a_sampler_is_in_the_document_and_goes_with_its_chain():
    app = open_page("metropolis")
    (player,) = parts(app, "player")
    send(app, player, node=0, spot=[0, 150])
    places = work(app).document.excerpt("metropolis").settings["metropolis.hastings"].places
    assert places["1"][1] != places["2"][1] == places["3"][1]
    assert work(click(app, "Use this chain on the other pages")).model.places == places


def test_the_preview_of_an_edit_is_the_figure_that_follows_it():
    app = open_page("build", dense(list("abcdefghij")))
    document = work(app).document
    preview = preview_of(document, document.model.draft.with_cells({(0, 1): "1/3"}))
    assert json.loads(preview) not in figures(app)
    assert work(app).document is document
    assert json.loads(preview) in figures(type_in(app, "matrix", 0, 1, "1/3"))


def test_scripts_are_served_under_any_prefix():
    for prefix in ("", "/lab", "/course/lab"):
        assert ROUTES[0].path_regex.match(f"{prefix}/{ADDRESS}/plotly.js")["name"] == "plotly.js"


def test_a_state_dragged_in_a_large_chain_stays_there_until_another_chain_comes():
    app = open_page("converge", scattered(2_000))
    (player,) = parts(app, "player")
    before = parts(app, "player")[player]["picture"]
    send(app, player, node=0, spot=[-300, 150])
    assert parts(app, "player")[player]["picture"] != before
    document = work(app).document
    assert work(app.run()).document is document
    assert document[DiagramSettings].places
    assert not document.load(document.model)[DiagramSettings].places
