import json

import numpy as np

from markov_core.chain.markov_chain import MarkovChain
from tests.app.driver import checked, open_page, sentences
from tests.chains import scattered


def traces(app):
    return [json.loads(chart.proto.spec)["data"] for chart in app.get("plotly_chart")]


def dense(names):
    return MarkovChain.from_counts(np.random.default_rng(0).random((len(names),) * 2), names)


def test_a_dense_chain_is_thinned_beside_its_heatmap():
    app = open_page("build", dense(list("abcdefghij")))
    assert "Showing 30 of the 100 arrows: the strongest." in sentences(app, "note")
    diagram, heatmap = traces(app)
    assert heatmap[0]["type"] == "heatmap"
    checked(app.selectbox(key="build_focus").select("c").run())
    assert "19 of the 100 arrows: those to and from “c”" in sentences(app, "note")
    assert traces(app)[0][0] == diagram[0]

    app.session_state["chain under test"] = dense(list("klmnopqrst"))
    assert "the strongest" in sentences(checked(app.run()), "note")


def test_a_large_chain_is_shown_a_neighbourhood_at_a_time():
    app = open_page("build", scattered(2_000))
    checked(app.selectbox(key="build_focus").select("1234").run())
    assert "20 of the 2,000 states, around “1234”" in sentences(app, "note")
    assert "1234" in traces(app)[0][0]["hovertext"]
