import json

import numpy as np
import pytest
from scipy import sparse

from markov_core.chain.markov_chain import MarkovChain
from tests.app.driver import checked, open_page, sentences

VIEWS = ["Flow", "History", "Distance", "Powers"]
PERIODIC = MarkovChain([[0, 1, 0], ["1/3", 0, "2/3"], [0, 1, 0]], list("ABC"))
REDUCIBLE = MarkovChain(
    [["1/4", "1/4", 0, "1/2"], [0, 0, 1, 0], [0, "1/2", "1/2", 0], [0, 0, 0, 1]], list("ABCD")
)


def at_step(app, step):
    return checked(app.number_input(key="converge_step_typed").set_value(step).run())


def view(app, name):
    return checked(app.segmented_control(key="converge_view").set_value(name).run())


def film(app):
    sent = [json.loads(element.proto.json) for element in app.get("bidi_component")]
    return json.loads(sent[0]["film"])


def test_city_and_suburbs_step_by_step():
    app = open_page("converge")
    assert "0.95 × 0.6 + 0.03 × 0.4 = 0.582\n" in sentences(app, "working")
    assert "settles at 37.5% in city and 62.5% in suburbs" in sentences(app, "answer")
    assert film(app)["shares"][:3] == [[0.6, 0.4], [0.582, 0.418], [0.56544, 0.43456]]
    steps = {2: "0.56544", 3: "0.5502048", 10: "0.4727374", 100: "0.37505382", 10**12: "0.375"}
    for step, city in steps.items():
        assert f"= {city}\n" in sentences(at_step(app, step), "working")
        assert step in film(app)["steps"]


def test_the_gap_and_mixing_time_explain_the_distance():
    # The distance from "city" is 5/8 of 0.92 to the step, which passes 1/4 at step 11.
    words = sentences(view(open_page("converge"), "Distance"))
    assert "distance to the limit is 0.207" in words
    assert "spectral gap is 0.08" in words
    assert "mixing time is 11 steps" in words


def test_a_periodic_chain_never_settles():
    app = open_page("converge", PERIODIC)
    assert "never settles: it ends up repeating every 2 steps" in sentences(app, "answer")
    assert "16.67% in A, 50% in B and 33.33% in C" in sentences(app, "note")
    assert film(app)["shares"][-2:] == [[0, 1, 0], [0.33333, 0, 0.66667]]
    assert "no mixing time" in sentences(view(app, "Distance"))


def test_a_reducible_chain_depends_on_its_start():
    app = open_page("converge", REDUCIBLE)
    assert "settles at 11.11% in B, 22.22% in C and 66.67% in D" in sentences(app, "answer")
    assert "depends on the start" in sentences(app, "note")
    checked(app.selectbox(key="start").select("D").run())
    assert "stationary" in sentences(app, "answer")


def scattered(n):
    targets = np.random.default_rng(0).integers(0, n, 4 * n)
    return MarkovChain.from_counts(
        sparse.csr_array((np.ones(4 * n), (np.arange(4 * n) // 4, targets)))
    )


@pytest.mark.parametrize(
    "make",
    [
        lambda: MarkovChain([[1]]),
        lambda: scattered(2_000),
        lambda: MarkovChain.from_counts(
            np.ones((5, 5)), ["**a**", "<img src=x>", "{}", "_index", "01"]
        ),
    ],
)
def test_every_view_works_on_awkward_chains(make):
    app = open_page("converge", make())
    for name in VIEWS:
        assert sentences(view(app, name), "answer")
        assert not sentences(app, "problem")
        assert not any("<img" in element.proto.body for element in app.get("html"))
