"""Patterns, rewards, distributions of times and refusals, against counting and known formulas."""

import math
from fractions import Fraction
from itertools import pairwise, product

import numpy as np
import pytest

from markov_core import MarkovChain, MarkovError
from markov_core.chain.analysis import first_passage, patterns
from tests.chain import oracle
from tests.chain.oracle import assert_close, typed

WEATHER = "1/2 1/4 1/4; 1/2 0 1/2; 1/4 1/4 1/2"


def runs(chain, start, length):
    """Every run of this many symbols, with its chance."""
    for rest in product(chain.states, repeat=length - 1):
        run = start + "".join(rest)
        places = chain.positions_of(list(run))
        yield run, math.prod(chain.matrix[move] for move in pairwise(places))


@pytest.mark.parametrize("pattern", ["A", "AA", "ABA", "CACA", "AACAA", "BB"])
def test_pattern_within_by_counting(pattern):
    chain = typed(WEATHER)
    expected = sum(chance for run, chance in runs(chain, "A", 7) if pattern in run)
    assert_close(chain.pattern_within(list(pattern), 7, "A"), expected)
    assert_close(patterns.chances_by_length(chain, list(pattern), 7, "A")[7], expected)


def test_pattern_curve_in_leaps():
    chain, pattern = typed("1/2 1/2; 1/2 1/2"), ["A"] * 12
    curve = patterns.chances_by_length(chain, pattern, 5_001)
    assert_close(curve[5_001], chain.pattern_within(pattern, 5_001))


def overlap(one, other):
    """Conway's leading number."""
    return sum(2**size for size in range(1, len(one) + 1) if one[-size:] == other[:size])


def test_coin_patterns_by_conways_formulas():
    coin, words = typed("1/2 1/2; 1/2 1/2"), list(product("AB", repeat=4))
    for one, other in zip(words, words[5:] + words[:5], strict=True):
        assert coin.pattern_waiting_time(one, exact=True) == overlap(one, one)
        wins, loses = (overlap(b, b) - overlap(b, a) for a, b in ((one, other), (other, one)))
        assert coin.pattern_race(one, other, exact=True)["pattern"] == Fraction(wins, wins + loses)
    assert_close(coin.pattern_waiting_time(["A"] * 900), 2**901 - 2)


def test_a_race_can_be_tied_or_never_end():
    odds = typed("0 1/2 1/2; 0 1 0; 0 0 1").pattern_race(["A", "B"], "B", "A", exact=True)
    assert odds.to_dict() == {"pattern": 0, "rival": 0, "together": 0.5, "neither": 0.5}


def test_distributions_and_rewards_step_by_step():
    for seed in range(25):
        rows = np.array(oracle.random_rows(seed, 2))
        chain, size = MarkovChain(rows), len(rows)
        powers = [np.linalg.matrix_power(rows, steps) for steps in range(41)]
        assert_close(chain.history(0, 40), [power[0] for power in powers])
        assert_close(chain.distribution(0, 40), powers[40][0])
        assert_close(chain.power(37), powers[37])
        rewards, discount = np.arange(1, size + 1).astype(object), Fraction(9, 10)
        total = sum(discount**step * powers[step] @ rewards for step in range(40))
        assert_close(chain.expected_rewards(rewards, 40, discount), total)
        endless = oracle.solve(np.eye(size, dtype=int) - discount * rows, rewards)
        assert_close(chain.expected_rewards(rewards, discount="90%"), endless)
        assert_close(chain.expected_rewards(-rewards, 10**9, 0.9), -np.array(endless))


def test_rewards_without_a_discount():
    chain = typed("1/2 1/4 1/4; 0 1/2 1/2; 0 0 1")
    assert_close(chain.expected_rewards([3, -1, 0]), [5, -2, 0])
    assert typed(WEATHER).long_run_reward({"A": "1/2", "B": -3}, exact=True) == Fraction(-2, 5)


def test_a_geometric_wait():
    chain = typed("0.9 0.1; 0 1")
    assert_close(chain.hitting_distribution("B", "A", 3), [0, 0.1, 0.09, 0.081])
    assert_close(chain.hitting_distribution("B", "A", 4, every=2), [0, 0.19, 0.81 * 0.19])
    assert chain.hitting_quantiles("B", "A", [0.1, 0.19, 0.5, 0.999999]).tolist() == [1, 2, 7, 132]
    assert_close(chain.hitting_variances("B"), [90, 0])
    assert_close(chain.spell_lengths(), [10, math.inf])
    assert_close(chain.expected_visits(), [10])


def test_quantiles_where_arrival_is_uncertain():
    chain = typed("1/2 1/4 1/4; 0 1 0; 0 0 1")
    assert chain.hitting_quantiles("B", "A", [0.25, 0.5, 0.6]).tolist() == [1, math.inf, math.inf]
    assert chain.hitting_quantiles("B", "A", [0.5, 0.8], given_arrival=True).tolist() == [1, 3]
    assert typed("0 1/2 1/2; 0 1 0; 0 0 1").hitting_quantiles("B", "A", 0.5).item() == 1


def test_a_trip_from_a_mixture():
    chain = typed("0 1/2 1/2; 0 1 0; 0 0 1")
    trip = first_passage.from_start(chain, first_passage.by_start(chain, "B"), [0.5, 0.25, 0.25])
    assert trip == (0.5, 0.5, math.inf, 0.5, 0.5)


def test_two_state_speed():
    chain = typed("0.95 0.05; 0.03 0.97")
    assert_close(chain.relaxation_time(), 12.5)
    assert_close(chain.worst_distances(20, 5), 0.625 * 0.92 ** np.arange(0, 21, 5))
    assert typed("3/4 1/4; 1/4 3/4").mixing_time(0.25) == 1  # Exactly 1/4 away is within it.


def test_reversal_entropy_and_canonical_form():
    backwards = typed("1/2 1/2 0; 1/4 1/4 1/2; 1 0 0").reversed()
    assert backwards.exact == typed("1/2 1/6 1/3; 3/4 1/4 0; 0 1 0").exact
    assert_close(typed(WEATHER).entropy_rate(), 0.8 * 1.5 + 0.2)
    form = typed("1 0 0; 1/4 1/4 1/2; 0 0 1").canonical_form()
    assert list(form.index) == list(form.columns) == ["B", "A", "C"]
    assert form.loc["B"].tolist() == [0.25, 0.25, 0.5]


def test_changing_an_answer_leaves_the_chain_alone():
    chain = typed(WEATHER)
    for question in (chain.stationary, chain.stationary_distributions, lambda: chain.power(1)):
        answer = question()
        before, answer.iloc[0] = answer.copy(), 9.0
        assert question().equals(before)


@pytest.mark.parametrize(
    ("ask", "words"),
    [
        (lambda chain: chain.hitting_times("Z"), "no state “Z”"),
        (lambda chain: chain.pattern_probability("AB"), "no state “AB”"),
        (lambda chain: chain.hitting_probabilities([]), "set of targets is empty"),
        (lambda chain: chain.hitting_probabilities("A", avoid="A"), "“A” cannot be both"),
        (lambda chain: chain.pattern_waiting_time([]), "pattern has 0 states"),
        (lambda chain: chain.long_run_reward([1, 2]), "rewards has 2 values for 3 states"),
        (lambda chain: chain.long_run_reward([1, math.nan, 2]), "reward for “B”"),
        (lambda chain: chain.expected_rewards([1, 2, 3]), "“A” can pay for ever"),
        (lambda chain: chain.expected_rewards([1, 2, 3], 5, 1.05), "from 0 to 1, not “1.05”"),
        (lambda chain: chain.distribution("A", -1), "whole number"),
        (lambda chain: chain.distribution("A", 10**6, exact=True), "too long"),
        (lambda chain: chain.history("A", 10**9), "the limit is"),
        (lambda chain: chain.mixing_time(0), "at least 1e-12"),
        (lambda chain: chain.hitting_quantiles("A", "B", 1), "below 1"),
        (lambda chain: MarkovChain(chain.matrix).stationary(exact=True), "need exact entries"),
    ],
)
def test_bad_input_is_named(ask, words):
    with pytest.raises(MarkovError, match=words):
        ask(typed(WEATHER))


@pytest.mark.parametrize(("size", "words"), [(100, "digits"), (300, "up to 100 states")])
def test_costly_fractions_are_refused(size, words):
    counts = np.random.default_rng(0).integers(1, 10**6, (size, size))
    with pytest.raises(MarkovError, match=words):
        MarkovChain.from_counts(counts).stationary(exact=True)
