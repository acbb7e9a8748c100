"""Every entry keeps its digits, however far apart the rates are."""

import math
from fractions import Fraction

import mpmath
import numpy as np
import pytest
from scipy import sparse, stats

import markov_core as mc


def stiff_chain(seed, size=5, orders=6):
    """A ring, so that it is irreducible, and a few more moves, with rates a million apart."""
    random = np.random.default_rng(seed)
    moves = (random.random((size, size)) < 0.2) | np.roll(np.eye(size, dtype=bool), 1, axis=1)
    powers = random.choice([-orders // 2, 0, orders // 2], (size, size)).tolist()
    digits = (random.integers(1, 10, (size, size)) * moves * ~np.eye(size, dtype=bool)).tolist()
    rows = zip(digits, powers, strict=True)
    return mc.ContinuousChain(
        [[d * Fraction(10) ** p for d, p in zip(*row, strict=True)] for row in rows]
    )


@pytest.mark.parametrize("time", [1e-9, 1e-3, 1, 300, 1e5])
@pytest.mark.parametrize("seed", range(3))
def test_transition_probabilities_match_a_hundred_digit_exponential(seed, time):
    chain = stiff_chain(seed)
    with mpmath.workdps(100):
        generator = mpmath.matrix(chain.canonical_form(exact=True).to_numpy().tolist())
        right = np.array(mpmath.expm(generator * time).tolist(), dtype=float)
    np.testing.assert_allclose(chain.power(time), right, rtol=1e-11)


def test_a_tiny_chance_of_still_waiting_is_right():
    chain = mc.ContinuousChain([[0, 1e-3, 0], [0, 0, 1e3], [0, 0, 0]])
    assert chain.power(5e5).iloc[0, 0] == pytest.approx(math.exp(-500), rel=1e-10, abs=0)


@pytest.mark.parametrize("seed", range(5))
def test_stationary_laws_and_hitting_times_match_fractions(seed):
    chain = stiff_chain(seed, size=8, orders=16)
    shares = chain.stationary(exact=True)
    assert not (shares @ chain.canonical_form(exact=True)).any()
    np.testing.assert_allclose(chain.stationary(), shares.astype(float), rtol=1e-12)
    times = chain.hitting_times(0, exact=True)
    assert (chain.canonical_form(exact=True) @ times).tolist()[1:] == [-1] * 7
    np.testing.assert_allclose(chain.hitting_times(0), times.astype(float), rtol=1e-12)
    chances = chain.hitting_probabilities(0, 4, exact=True).astype(float)
    np.testing.assert_allclose(chain.hitting_probabilities(0, 4), chances, rtol=1e-12)


def test_a_gap_far_below_the_fastest_rate_is_measured():
    slow = 1e-14
    chain = mc.ContinuousChain([[0, 1, 0, 0], [1, 0, slow, 0], [0, slow, 0, 1], [0, 0, 1, 0]])
    assert chain.spectral_gap() == pytest.approx(slow, rel=1e-6, abs=0)


@pytest.mark.parametrize("size", [150, 20_000])
def test_a_counting_process_is_poisson_far_into_both_tails(size):
    chain, mean = mc.ContinuousChain(sparse.eye_array(size, k=1) * 2.0), size / 10
    found, right = chain.distribution(0, mean / 2)[:-1], stats.poisson.pmf(range(size - 1), mean)
    np.testing.assert_allclose(found, right, rtol=1e-9, atol=1e-275)
    assert found.min() >= 0
    waited = stats.poisson.sf(range(size - 1), mean) / 2
    np.testing.assert_allclose(chain.occupation_times(0, mean / 2)[:-1], waited, 1e-9, 1e-275)


@pytest.mark.slow
def test_a_large_chain_has_settled_at_a_distant_time():
    size, random = 6_000, np.random.default_rng(0)
    tails = np.tile(np.arange(size), 3)
    links = sparse.coo_array(
        (np.ones(3 * size), (tails, (tails + random.integers(1, size, 3 * size)) % size))
    )
    weights = random.uniform(1, 2, size)
    chain = mc.ContinuousChain(sparse.diags_array(1 / weights) @ (links + links.T))
    np.testing.assert_allclose(chain.stationary(), weights / weights.sum(), 1e-10)
    np.testing.assert_allclose(chain.distribution(0, 1e9), weights / weights.sum(), 1e-9)
