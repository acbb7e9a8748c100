import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from markov_core.chain.analysis.transient import MAX_FOLLOWED_STEPS, limit_matrix, trajectory
from markov_core.chain.markov_chain import MarkovChain
from markov_core.chain.simulation.standard_errors import mean_visits

CITY = MarkovChain([["0.95", "0.05"], ["0.03", "0.97"]])
SWING = MarkovChain([[0, 1, 0], ["1/3", 0, "2/3"], [0, 1, 0]])
FED_EVENLY = MarkovChain([[0, "1/2", "1/2"], [0, 0, 1], [0, 1, 0]])


def test_the_history_runs_until_it_has_settled():
    followed = trajectory(CITY, [0.6, 0.4])
    assert followed.distances() == pytest.approx(0.225 * 0.92 ** np.arange(101))
    assert len(trajectory(CITY, "0", at_least=700).history) == 701
    assert len(trajectory(CITY, "0", at_least=10**15).history) == MAX_FOLLOWED_STEPS + 1


@pytest.mark.parametrize(
    ("chain", "start", "period"),
    [(SWING, "0", 2), (SWING, [0.5, 0.5, 0], 1), (FED_EVENLY, "0", 1), (FED_EVENLY, "1", 2)],
)
def test_a_periodic_chain_settles_from_a_balanced_start(chain, start, period):
    assert trajectory(chain, start).period == period


@given(st.integers(1, 6), st.integers(0, 10**6))
def test_period_and_limits_agree_with_high_powers(n, seed):
    random = np.random.default_rng(seed)
    weights = 1.0 * (random.random((n, n)) < 0.12)
    weights[np.arange(n), random.integers(0, n, n)] += 1
    chain = MarkovChain.from_counts(weights)
    late = np.array([np.linalg.matrix_power(chain.matrix, 6_000 + step) for step in range(60)])
    assert limit_matrix(chain) == pytest.approx(late.mean(axis=0), abs=1e-9)
    repeats = next(lag for lag in range(1, 60) if np.allclose(late[0, 0], late[lag, 0]))
    assert trajectory(chain, "0").period == repeats


def test_mean_visits_before_absorption():
    ruin = MarkovChain([[0, "1/2", "1/2", 0], ["1/2", 0, 0, "1/2"], [0, 0, 1, 0], [0, 0, 0, 1]])
    assert mean_visits(ruin, "0") == pytest.approx([4 / 3, 2 / 3, 0, 0])
    assert not mean_visits(ruin, "2").any()
