from dataclasses import replace

import numpy as np
import pytest
from scipy import sparse

import markov_core as mc
from markov_core.document.chain_model import ChainModel
from markov_core.views.blocks import Diagram, Table
from markov_core.views.metropolis import gibbs, hastings, reversal
from markov_core.views.metropolis.gibbs import GibbsSettings
from markov_core.views.metropolis.hastings import HastingsSettings
from markov_core.views.metropolis.reversal import ReversalSettings
from tests.app.driver import click, open_page, sentences, work
from tests.views.reading_answers import blocks, film, words


def sample(present=None, **settings):
    return hastings.answer(HastingsSettings(**settings), 1, present)


def reverse(chain, **settings):
    return reversal.answer(ChainModel.of(chain), ReversalSettings(**settings))


def test_it_opens_on_the_islands():
    assert "75% of proposals are accepted" in words(sample())
    assert "Simulated: after all 10,000 steps" in words(sample())


@pytest.mark.parametrize("text", ["1 3", "1, 3,", "0,25 0,75", "25%; 75%", "1/4\t3/4"])
def test_weights_are_read_as_people_type_them(text):
    assert sample(proposal="any", weights=text).numbers["Acceptance rate"] == 0.5


def test_weights_that_can_be_read_two_ways_are_asked_about():
    app = open_page("metropolis", None, HastingsSettings(weights="1,000 2,000 500"))
    assert not sentences(app, "answer")
    click(app, next(button.label for button in app.button if "2000" in button.label))
    shares = work(app).shown.answer.model.chain.stationary()
    assert shares.tolist() == pytest.approx([2 / 7, 4 / 7, 1 / 7])


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"weights": ""}, "Give from 1 to 50 weights, not 0"),
        ({"weights": "1 " * 51}, "not 51"),
        ({"weights": "1 x 3"}, "“x” is not a number"),
        ({"weights": "1 0 3"}, "cannot reach “1” from “3”"),
        ({"weights": "0 0"}, "Every weight is 0"),
        ({"proposal": "ring", "right": 1.0}, "move back"),
    ],
)
def test_bad_settings_get_a_message(settings, message):
    with pytest.raises(mc.MarkovError, match=message):
        sample(**settings)


@pytest.mark.parametrize("proposal", ["ring", "typed"])
def test_one_state(proposal):
    assert sample(proposal=proposal, weights="2").numbers["Acceptance rate"] == 0


def test_the_present_chain_proposes_and_its_one_way_moves_are_named():
    rows = [[0, "1/2", "1/2"], ["1/2", 0, "1/2"], [0, 1, 0]]
    present = ChainModel.of(mc.MarkovChain(rows, ["**a**", "$x$", "<img src=x>"]))
    assert "“**a** → <img src=x>”" in words(sample(present, proposal="present"))


def test_each_step_is_worked_out():
    rejected = film(sample(proposal="any", weights="1 4"))["rejected"].index(0)
    said = words(sample(proposal="any", weights="1 4", step=rejected))
    assert "2 → 1. Chance to accept: min(1, (1 × 1) / (4 × 1)) = 0.25. Rejected." in said


def test_gibbs():
    assert "is reversible" in words(gibbs.answer(GibbsSettings(), 1))
    sweep = GibbsSettings(scan="sweep")
    assert "not reversible" in words(gibbs.answer(sweep, 1))
    for table in ("1 2 3\n2 4 6", "10 20\n10 20", "5"):
        assert "is reversible" in words(gibbs.answer(replace(sweep, table=table), 1))
    for table, message in [("1 0\n0 1", "cannot reach “x2, y2”"), ("1 2\n3", "Row 2 has 1 value")]:
        with pytest.raises(mc.MarkovError, match=message):
            gibbs.answer(replace(sweep, table=table), 1)


def test_a_chain_beside_its_reversal():
    found = reverse(mc.example("Walk on a cycle", states=5, clockwise=0.9, stay=0))
    assert "is 0.18, and back 0.02" in str(found.sentence)
    for diagram in blocks(found, Diagram):
        assert sorted(diagram.options["edge_labels"].values()) == ["0.02"] * 5 + ["0.18"] * 5
    assert blocks(found, Table)[0].frame.iloc[:, 4].tolist() == pytest.approx([0.16] * 5)


def test_a_reducible_chain_is_reversed_one_closed_class_at_a_time():
    chain = mc.MarkovChain(np.eye(5)[[1, 2, 0, 3, 3]], list("ABCDE"))
    assert "2 closed classes and 1 transient state" in words(reverse(chain))
    assert "not reversible" in words(reverse(chain))
    assert "is reversible" in words(reverse(chain, member="D"))


def test_one_state_and_two_thousand():
    assert "is reversible" in words(reverse(mc.MarkovChain([[1]])))
    ring = sparse.eye_array(2_000, k=1) + sparse.eye_array(2_000, k=-1_999)
    chain = mc.MarkovChain.from_counts(ring + sparse.eye_array(2_000))
    assert "is 0.00025, and back 0" in words(reverse(chain))
    with pytest.raises(mc.MarkovError, match="2,000 states"):
        sample(ChainModel.of(chain), proposal="present")
