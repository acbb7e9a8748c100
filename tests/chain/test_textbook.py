"""Classic chains, whose answers are in print or have closed forms. Nothing outside is needed."""

from fractions import Fraction as F
from math import comb

import networkx as nx
import numpy as np
import pytest

import markov_core as mc
from tests.chain.oracle import typed

OZ = typed("1/2 1/4 1/4; 1/2 0 1/2; 1/4 1/4 1/2")
DRUNKARD = typed("1 0 0 0 0; 1/2 0 1/2 0 0; 0 1/2 0 1/2 0; 0 0 1/2 0 1/2; 0 0 0 0 1")
CITY = typed("0.95 0.05; 0.03 0.97")
COIN = mc.MarkovChain([["1/2", "1/2"]] * 2, ["H", "T"])


def ruin(goal, up):
    rows = [{at - 1: 1 - up, at + 1: up} for at in range(1, goal)]
    return mc.MarkovChain.from_entries([{0: F(1)}, *rows, {goal: F(1)}], range(goal + 1))


def urn(balls):
    moves = np.arange(1, balls + 1)
    return mc.MarkovChain.from_counts(np.diag(moves[::-1], 1) + np.diag(moves, -1))


def collector(kinds):
    held = np.arange(kinds + 1)
    return mc.MarkovChain.from_counts(np.diag(held) + np.diag(kinds - held[:-1], 1))


def knight():
    board = nx.Graph(
        ((row, column), (row + down, column + across))
        for row in range(8)
        for column in range(8)
        for down, across in ((1, 2), (2, 1), (1, -2), (2, -1))
        if row + down < 8 and 0 <= column + across < 8
    )
    return mc.MarkovChain.from_graph(board)


def die_modulo(size):
    return mc.MarkovChain.from_counts(sum(np.roll(np.eye(size), face, 1) for face in range(1, 7)))


CASES = {
    "a city after a year": (lambda **e: CITY.distribution(["0.6", "0.4"], 1, **e), "0.582 0.418"),
    "a city in the end": (CITY.stationary, "3/8 5/8"),
    "the weather of Oz": (OZ.stationary, "2/5 1/5 2/5"),
    "two days on in Oz": (OZ.power, "7/16 3/16 3/8 3/8 1/4 3/8 3/8 3/16 7/16", 2),
    "passage times in Oz": (OZ.passage_times, "5/2 4 10/3 8/3 5 8/3 10/3 4 5/2"),
    "a drunkard's visits": (DRUNKARD.expected_visits, "3/2 1 1/2 1 2 1 1/2 1 3/2"),
    "a drunkard's time": (DRUNKARD.absorption_times, "0 3 4 3 0"),
    "a drunkard's end": (DRUNKARD.absorption_probabilities, "1 0 3/4 1/4 1/2 1/2 1/4 3/4 0 1"),
    "a frog on two pads": (typed("1/20 19/20; 7/10 3/10").stationary, "14/33 19/33"),
    "unfair ruin": (
        ruin(10, F(2, 5)).hitting_probabilities,
        [(1 - F(3, 2) ** at) / (1 - F(3, 2) ** 10) for at in range(11)],
        10,
    ),
    "the length of a fair game": (
        ruin(10, F(1, 2)).absorption_times,
        [at * (10 - at) for at in range(11)],
    ),
    "the length of a fair game that is won": (
        lambda **e: ruin(10, F(1, 2)).hitting_times(10, given_arrival=True, **e)[1:],
        [F(100 - at**2, 3) for at in range(1, 11)],
    ),
    "Ehrenfest's urn": (urn(6).stationary, [F(comb(6, at), 64) for at in range(7)]),
    "returns in the urn": (urn(6).return_times, [F(64, comb(6, at)) for at in range(7)]),
    "all six faces of a die": (lambda **e: collector(6).absorption_times(**e)["0"], "14.7"),
    "their variance": (lambda **e: collector(6).hitting_variances(6, **e)["0"], "38.99"),
    "a knight back in its corner": (lambda **e: knight().return_times(**e)["(0, 0)"], "168"),
    "five throws modulo 13": (die_modulo(13).probability, "245/3888", {5: 0}, {0: 0}),
    "two heads": (COIN.pattern_waiting_time, "6", list("HH")),
    "a head and a tail": (COIN.pattern_waiting_time, "4", list("HT")),
    "Penney's game": (COIN.pattern_race, "7/8 1/8 0 0", list("THH"), list("HHH")),
    "four pages of Bryan and Leise": (
        typed("0 1/3 1/3 1/3; 0 0 1/2 1/2; 1 0 0 0; 1/2 0 1/2 0").stationary,
        "12/31 4/31 9/31 6/31",
    ),
    "islands by population": (
        lambda **e: mc.metropolis(range(1, 8)).chain.stationary(**e),
        [F(size, 28) for size in range(1, 8)],
    ),
}


@pytest.mark.parametrize("name", CASES)
def test_textbook_case(name):
    question, expected, *arguments = CASES[name]
    expected = [F(value) for value in (expected.split() if isinstance(expected, str) else expected)]
    assert np.ravel(question(*arguments, exact=True)).tolist() == expected
    np.testing.assert_allclose(np.ravel(question(*arguments)), np.array(expected, float), 1e-12)


def test_the_urn_cycles_and_has_evenly_spaced_eigenvalues():
    assert (urn(6).period(), urn(6).is_reversible(), urn(6).converges()) == (2, True, False)
    assert sorted(urn(6).eigenvalues().real) == pytest.approx(np.linspace(-1, 1, 7))


def test_two_states_mix_at_the_rate_of_their_second_eigenvalue():
    assert CITY.spectral_gap() == pytest.approx(0.08)
    assert CITY.mixing_time(0.01) == np.ceil(np.log(0.01 / (5 / 8)) / np.log(0.92))
