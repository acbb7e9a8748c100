import json

import numpy as np
import pytest
from scipy import sparse

from markov_core import MarkovChain
from markov_core.examples.gallery import example
from tests.app.driver import checked, open_page, sentences


def view(name, chain=None):
    app = open_page("metropolis", chain)
    app.session_state["metropolis view"] = name
    return checked(app.run())


def propose(app, kind):
    return checked(app.selectbox(key="metropolis proposal").select(kind).run())


def weigh(app, text):
    return checked(app.text_input[0].input(text).run())


def test_it_opens_on_the_islands():
    app = open_page("metropolis")
    assert "75% of proposals are accepted" in sentences(app, "answer")
    assert "Simulated: after all 10,000 steps" in sentences(app, "note")


@pytest.mark.parametrize("text", ["1 3", "1,3", "1, 3,", "0,25 0,75", "25%; 75%", "1/4\t3/4"])
def test_weights_are_read_as_people_type_them(text):
    app = weigh(propose(open_page("metropolis"), "Any other state"), text)
    assert "50% of proposals" in sentences(app, "answer")


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("", "Give from 1 to 50 weights, not 0"),
        ("1 " * 51, "not 51"),
        ("1 x 3", "“x” is not a number"),
        ("1 0 3", "cannot reach “1” from “3”"),
        ("0 0", "Every weight is 0"),
    ],
)
def test_bad_weights_get_a_message_and_stay_as_typed(text, words):
    app = weigh(open_page("metropolis"), text)
    assert words in sentences(app, "problem")
    assert app.text_input[0].value == text


@pytest.mark.parametrize("kind", ["Left or right on a ring", "A matrix that I type"])
def test_one_state(kind):
    app = weigh(propose(open_page("metropolis"), kind), "2")
    assert "0% of proposals" in sentences(app, "answer")


def test_a_proposal_with_no_way_back_gets_a_message():
    app = propose(open_page("metropolis"), "Left or right on a ring")
    assert "move back" in sentences(checked(app.slider[0].set_value(1.0).run()), "problem")


def test_the_present_chain_proposes_and_its_one_way_moves_are_named():
    rows = [[0, "1/2", "1/2"], ["1/2", 0, "1/2"], [0, 1, 0]]
    app = open_page("metropolis", MarkovChain(rows, ["**a**", "$x$", "<img src=x>"]))
    assert "“**a** → <img src=x>”" in sentences(propose(app, "The present chain"), "notice")


def test_each_step_is_worked_out():
    app = weigh(propose(open_page("metropolis"), "Any other state"), "1 4")
    run = app.session_state["remembered"]["metropolis run"][1]
    app.session_state["metropolis paused"] = (run, list(run.accepted).index(False) + 1)
    working = sentences(checked(app.run()), "working")
    assert "2 → 1. Chance to accept: min(1, (1 × 1) / (4 × 1)) = 0.25. Rejected." in working


def test_gibbs():
    app = view("Gibbs")
    assert "is reversible" in sentences(app, "answer")
    assert "not reversible" in sentences(checked(app.radio[0].set_value("sweep").run()), "answer")
    for table, kind, words in [
        ("1 2 3\n2 4 6", "answer", "is reversible"),
        ("10 20\n10 20", "answer", "is reversible"),
        ("5", "answer", "is reversible"),
        ("1 0\n0 1", "problem", "cannot reach “x2, y2”"),
        ("1 2\n3", "problem", "Row 2 has 1 value"),
    ]:
        assert words in sentences(checked(app.text_area[0].input(table).run()), kind)


def arrows(app):
    """What is written on each diagram."""
    return [
        json.dumps(json.loads(c.proto.spec)["data"][1]["text"]) for c in app.get("plotly_chart")
    ]


def test_a_chain_beside_its_reversal():
    app = view("Time reversal", example("Walk on a cycle", states=5, clockwise=0.9, stay=0))
    assert "is 0.18, and back 0.02" in sentences(app, "answer")
    assert [(text.count("0.18"), text.count("0.02")) for text in arrows(app)] == [(5, 5)] * 2
    assert app.dataframe[0].value["c4"].tolist() == pytest.approx([0.16] * 5)


def test_a_reducible_chain_is_reversed_one_closed_class_at_a_time():
    matrix = np.zeros((5, 5), int)
    matrix[[0, 1, 2, 3, 4], [1, 2, 0, 3, 3]] = 1
    app = view("Time reversal", MarkovChain(matrix, list("ABCDE")))
    assert "2 closed classes and 1 transient state" in sentences(app, "notice")
    assert "not reversible" in sentences(app, "answer")
    assert "is reversible" in sentences(checked(app.selectbox[0].set_value(("D",)).run()), "answer")


def test_one_state_and_two_thousand():
    assert "is reversible" in sentences(view("Time reversal", MarkovChain([[1]])), "answer")
    ring = sparse.eye_array(2_000, k=1) + sparse.eye_array(2_000, k=-1_999)
    app = view("Time reversal", MarkovChain.from_counts(ring + sparse.eye_array(2_000)))
    assert "is 0.00025, and back 0" in sentences(app, "answer")
    app.session_state["metropolis view"] = "Metropolis"
    assert "2,000 states" in sentences(propose(app.run(), "The present chain"), "problem")
