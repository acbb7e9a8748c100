"""Rewards on states and on moves, and the half-cycle correction."""

from fractions import Fraction as F

import numpy as np
import pytest

import markov_core as mc
from tests.chain.oracle import typed

FARES = {("A", "A"): 6, ("A", "B"): 12, ("B", "A"): 12, ("B", "B"): 8}
TAXI = typed("3/5 2/5; 3/10 7/10")


def test_moves_that_pay():
    assert TAXI.long_run_reward({}, moves=FARES, exact=True) == F(62, 7)
    assert TAXI.long_run_reward({"A": 7}, moves=FARES) == pytest.approx(62 / 7 + 3)
    assert TAXI.expected_rewards({}, 1, moves=FARES, exact=True).tolist() == [F(42, 5), F(46, 5)]


@pytest.mark.parametrize(
    ("risk", "drug", "cost", "years"),
    [(1, 2278, 48_762.09, 8.58584), (0.509, 4364, 92_984.85, 17.25694)],
)
def test_two_therapies_for_hiv(risk, drug, cost, years):
    moves = risk * np.array(
        [[0, 0.202, 0.067, 0.01], [0, 0, 0.407, 0.012], [0, 0, 0, 0.25], [0] * 4]
    )
    chain = mc.MarkovChain(moves + np.diag(1 - moves.sum(axis=1)))
    care = [2756 + drug, 3052 + drug, 9007 + drug, 0]
    assert round(chain.expected_rewards(care, 50, "1/1.06", half_cycle=True)["0"], 2) == cost
    assert round(chain.expected_rewards([1, 1, 1, 0], 50, half_cycle=True)["0"], 5) == years


@pytest.mark.parametrize(
    ("horizon", "discount", "value"),
    [(None, 1, F(2)), (None, "1/2", F(4, 3)), (2, "1/2", F(5, 4)), (0, 1, F(0))],
)
def test_fractions_and_floats_for_a_geometric_life(horizon, discount, value):
    """Each step alive pays 3/4 of 2 by the half cycle, and half a chance of -1 for dying."""
    terms = {"moves": {("A", "B"): -1}, "half_cycle": True}
    life = typed("1/2 1/2; 0 1")
    assert life.expected_rewards({"A": 2}, horizon, discount, exact=True, **terms)["A"] == value
    assert life.expected_rewards({"A": 2}, horizon, discount, **terms)["A"] == pytest.approx(value)


def test_an_amount_that_reads_two_ways_is_asked_about():
    with pytest.raises(mc.Undecided, match=r"reward for “A”.*1200 or 1\.2"):
        TAXI.long_run_reward({"A": "1,200"})
    assert TAXI.long_run_reward({"A": "$1,400.00"}, exact=True) == 600


def test_moves_are_named_by_pairs():
    with pytest.raises(mc.MarkovError, match="pairs of states"):
        TAXI.long_run_reward({}, moves={"AB": 1})
