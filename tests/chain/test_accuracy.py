"""Answers against exact arithmetic: random chains, and chains that leave the range of floats."""

import math
from fractions import Fraction
from itertools import accumulate

import numpy as np
import pytest

from markov_core import MarkovChain
from markov_core.linalg.extended_float import TOO_LARGE
from tests.chain import oracle
from tests.chain.oracle import assert_close


@pytest.mark.parametrize(("tiny", "seeds"), [(1, range(40)), (30, range(80)), (250, range(60))])
def test_random_chains(tiny, seeds):
    for seed in seeds:
        rows = oracle.random_rows(seed, tiny)
        chain, last = MarkovChain(rows), len(rows) - 1
        closed = oracle.closed_classes(rows)
        each = [oracle.stationary(rows, members) for members in closed]
        ends = np.array([oracle.chances(rows, set(members)) for members in closed]).T
        avoid = {0} - {last}
        means, variances = oracle.times_given_arrival(rows, {last})
        for question, arguments, options, expected in [
            (chain.stationary_distributions, [], {}, each),
            (chain.absorption_probabilities, [], {}, ends),
            (chain.limit, [0], {}, ends[0] @ np.array(each)),
            (chain.hitting_probabilities, [last], {}, oracle.chances(rows, {last})),
            (chain.hitting_probabilities, [last, avoid], {}, oracle.chances(rows, {last}, avoid)),
            (chain.hitting_times, [[0, last]], {}, oracle.times(rows, {0, last})),
            (chain.hitting_times, [last], {"given_arrival": True}, means),
        ]:
            assert_close(question(*arguments, **options), expected)
            if tiny <= 30:
                exact = question(*arguments, exact=True, **options)
                assert np.array_equal(exact, expected), seed
        found = chain.hitting_variances(last, given_arrival=True)
        for variance, wanted in zip(found, variances, strict=True):
            assert variance == pytest.approx(
                float(min(wanted, TOO_LARGE)) if wanted != math.inf else wanted, 1e-9, 1e-20
            ), seed


def test_all_pairs_on_random_chains():
    for seed in range(100, 160):
        rows = oracle.random_rows(seed)
        chain, states = MarkovChain(rows), range(len(rows))
        table = np.array([oracle.times(rows, {to}) for to in states], dtype=object).T
        returns = [
            1 + sum(p * t for p, t in zip(rows[at], table[:, at], strict=True) if p)
            for at in states
        ]
        if chain.is_irreducible():
            kemeny = table[0] @ oracle.stationary(rows, states)
            assert_close(chain.kemeny_constant(), kemeny)
            assert chain.kemeny_constant(exact=True) == kemeny
        np.fill_diagonal(table, returns)
        assert_close(chain.passage_times(), table)
        assert np.array_equal(chain.passage_times(exact=True), table)


def test_structure_of_random_chains():
    for seed in range(150):
        rows = oracle.random_rows(seed)
        chain, reach, closed = MarkovChain(rows), oracle.reach(rows), oracle.closed_classes(rows)
        assert [set(np.flatnonzero(row)) for row in chain.reachability().to_numpy()] == reach
        graph = (np.array(rows) > 0).astype(float)
        for found in chain.classes():
            members = tuple(map(int, found.states))
            first = members[0]
            assert set(members) == {at for at in reach[first] if first in reach[at]}
            assert found.recurrent == (members in closed)
            loops = [n for n in range(1, 30) if np.linalg.matrix_power(graph, n)[first, first]]
            assert found.period == (math.gcd(*loops) or None)
        flows = np.sum([oracle.stationary(rows, m) for m in closed], axis=0)[:, None] * rows
        if max(entry.denominator for row in rows for entry in row) < 10**24:
            assert chain.is_reversible() == np.array_equal(flows, flows.T)


def exact_line(ups):
    """A line's stationary shares and times to its top, from detailed balance, to 40 digits."""
    from decimal import Decimal, localcontext

    with localcontext(prec=40):
        rises, falls = [Decimal(up) for up in ups], [Decimal(1 - up) for up in ups]
        weights = [Decimal(1)]
        for rise, fall in zip(rises, falls[1:], strict=False):
            weights.append(weights[-1] * rise / fall)
        below = list(accumulate(weights))
        climbs = [total / (w * rise) for total, w, rise in zip(below, weights, rises, strict=True)]
        times = list(accumulate(reversed(climbs[:-1]), initial=Decimal(0)))[::-1]
        return [float(w / below[-1]) for w in weights], [min(float(t), TOO_LARGE) for t in times]


SHAPES = {
    "down": lambda n: [0.1] * n,
    "up": lambda n: [0.9] * n,
    "slight": lambda n: [0.467] * n,
    "two wells": lambda n: [0.1] * (n // 2) + [0.9] * (n // 2),
    "one well": lambda n: [0.9] * (n // 2) + [0.1] * (n // 2),
    "rough": lambda n: np.random.default_rng(n).choice([1e-9, 0.3, 0.7, 1 - 1e-9], n).tolist(),
}


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("size", [40, 280, 324, 700, 5_000])
@pytest.mark.parametrize("shuffled", [False, True])
def test_lines_in_any_order(shape, size, shuffled):
    ups = SHAPES[shape](size)
    order = np.random.default_rng(1).permutation(size) if shuffled else np.arange(size)
    chain = MarkovChain(oracle.line(ups)[order][:, order], order)
    shares, times = exact_line(ups)
    assert_close(chain.stationary(), np.array(shares)[order])
    assert_close(chain.hitting_times(size - 1), np.array(times)[order])
    assert chain.is_reversible()


@pytest.mark.parametrize("depth", [0, 200, 700, 3_000])
def test_dense_chain_with_two_wells(depth):
    """Metropolis moves between nearby states; the wells are equal, the ridge 2^-depth."""
    size, random = 400, np.random.default_rng(2)
    places = np.arange(size)
    energies = (depth * np.minimum(places, places[::-1]) // (size // 2)).astype(int)
    rates = np.triu(random.random((size, size)) / size * (np.abs(places - places[:, None]) < 40), 1)
    matrix = np.ldexp(rates + rates.T, np.minimum(energies[:, None] - energies, 0))
    np.fill_diagonal(matrix, 1 - matrix.sum(axis=1))
    order, weights = random.permutation(size), np.ldexp(1.0, -energies)
    chain = MarkovChain(matrix[np.ix_(order, order)])
    assert_close(chain.stationary(), (weights / weights.sum())[order])
    assert chain.is_reversible()


def test_ruin_against_long_odds():
    """The chance underflows, yet the runs that win are a walk with the drift turned round."""
    size = 400
    matrix = oracle.drifting_line(size, 0.1).toarray()
    matrix[[0, -1]] = np.eye(size)[[0, -1]]
    chain = MarkovChain(matrix)
    wins = [Fraction(9**at - 1, 9 ** (size - 1) - 1) for at in range(size)]
    assert_close(chain.hitting_probabilities(size - 1), wins)
    assert chain.hitting_times(size - 1)["1"] == math.inf
    assert_close(chain.hitting_times(size - 1, given_arrival=True)["100"], 299 / 0.8)


def test_a_time_beyond_floats_spoils_no_other():
    rows = [["0", "1", "0", "0"], [1 - Fraction(1, 10**200), "0", "1e-200", "0"]]
    rows += [[1 - Fraction(1, 10**200), "0", "0", "1e-200"], ["0", "0", "0", "1"]]
    rows = [[*row, 0] for row in rows] + [[Fraction(1, 10**300), 0, 0, 1 - Fraction(1, 10**300), 0]]
    times = MarkovChain(rows).hitting_times(3)
    assert_close(times, [TOO_LARGE] * 3 + [0, 2e100])


def test_quantiles_of_an_astronomical_wait():
    chain = MarkovChain(oracle.drifting_line(30, 0.1))
    median = chain.hitting_quantiles(29, 0, 0.5).item()
    assert median == pytest.approx(6.62361848050253e27 * math.log(2), rel=1e-9)


def test_eigenvalues_of_a_drifting_line():
    """Far from symmetric, so that a general eigenvalue routine scatters them off the real axis."""
    found = MarkovChain(oracle.drifting_line(200, 0.1)).eigenvalues()
    expected = [*np.sort(0.6 * np.cos(np.pi * np.arange(1, 200) / 200)), 1]
    np.testing.assert_allclose(np.sort(found), expected, atol=1e-13)
