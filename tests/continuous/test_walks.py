import numpy as np
import pytest
from scipy import stats

import markov_core as mc
from markov_core.chain.continuous.walks import explain_stay

QUEUE = mc.ContinuousChain([[-3, 3, 0], [4, -7, 3], [0, 4, -4]])


def test_stays_are_exponential_and_jumps_are_the_jump_chains():
    walk = QUEUE.walk(70_000, seed=3)
    assert list(walk.state) == list(QUEUE.jump_chain().walk(70_000, seed=3))
    stays, states = np.diff(walk.time), walk.state[:-1].to_numpy()
    for state, rate in zip("012", (3, 7, 4), strict=True):
        assert stats.kstest(stays[states == state], stats.expon(scale=1 / rate).cdf).pvalue > 0.01
    middle = states == "1"
    assert abs(stats.pearsonr(stays[middle], walk.state.cat.codes[1:][middle])[0]) < 0.02


def test_each_stay_can_be_explained():
    walk = QUEUE.walk(40_000, "1", seed=5)
    for jump in (1, 2, 40_000):
        stay = explain_stay(QUEUE, walk.state[jump - 1], jump, 5)
        assert stay.length == pytest.approx(walk.time[jump] - walk.time[jump - 1], abs=1e-11)
        assert stay.uniform == pytest.approx(np.exp(-stay.rate * stay.length))


def test_a_walk_until_a_time_is_the_start_of_a_longer_one():
    short, long = QUEUE.walk(until=900, seed=1), QUEUE.walk(9_000, seed=1)
    assert short[:-1].equals(long[long.time <= 900])
    assert short.iloc[-1].tolist() == [900, short.state.iloc[-2]]
    assert len(QUEUE.walk(5, until=900, seed=1)) == 6


def test_a_walk_ends_where_it_is_absorbed():
    chain = mc.ContinuousChain(np.eye(3, k=1))
    for walk in (chain.walk(10**8, seed=1), chain.walk(until=1e9, seed=1), chain.walk(2, seed=1)):
        assert list(walk.state) == ["0", "1", "2"]


def test_a_walk_needs_an_end_within_reach():
    with pytest.raises(mc.MarkovError, match="how long"):
        QUEUE.walk()
    with pytest.raises(mc.MarkovError, match="shorter time"):
        QUEUE.walk(until=1e12, seed=1)
