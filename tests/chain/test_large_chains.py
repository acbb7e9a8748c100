"""Sparse chains beyond dense elimination: a right answer, or a clear refusal."""

import numpy as np
import pytest
from scipy import sparse

from markov_core import MarkovChain, MarkovError, fit
from markov_core.linalg import fundamental_matrix, iterative
from tests.chain.oracle import assert_close, drifting_line, grid, normalised, random_links


def symmetric_weights(size, seed=0, links=5):
    """Walking on these gives each state a stationary share in proportion to its total."""
    one_way = random_links(size, links, seed)
    return one_way + one_way.T


def assert_stationary(weights):
    totals = weights.sum(axis=1)
    assert_close(MarkovChain(normalised(weights)).stationary(), totals / totals.sum(), 1e-9)


def test_fast_mixing():
    assert_stationary(symmetric_weights(100_000))


def test_periodic():
    half = random_links(10_000)
    assert_stationary(sparse.block_array([[None, half], [half.T, None]], format="csr"))


def test_sticky_states():
    assert_stationary(symmetric_weights(8_000) + sparse.diags_array(np.arange(8_000.0)))


def test_long_line():
    size = 100_000
    chain, places = MarkovChain(drifting_line(size, 0.5)), np.arange(size)
    assert chain.is_sparse
    assert_close(chain.stationary(), np.full(size, 1 / size), 1e-10)
    assert_close(chain.hitting_times(size - 1), size * (size - 1) - places * (places + 1), 1e-10)
    assert_close(chain.hitting_probabilities(size - 1, avoid=0), places / (size - 1), 1e-10)


@pytest.mark.parametrize("up", [0.5, 0.3, 0.999])
def test_grid(up):
    side = 120
    ratio, places = up / (1 - up), np.arange(side)
    axis = ratio ** (places - (side - 1) * (ratio > 1))
    assert_close(
        MarkovChain(grid(side, up)).stationary(), np.outer(axis, axis) / axis.sum() ** 2, 1e-11
    )


def test_cube():
    """Too interlinked to eliminate and too slow to step, so it needs the Krylov method."""
    assert_close(MarkovChain(grid(36, 0.5, 3)).stationary(), np.full(36**3, 36.0**-3), 1e-8)


def barely_joined(size):
    bridge = sparse.csr_array(([1e-14, 1e-14], ([0, size], [size, 0])), (2 * size, 2 * size))
    return sparse.block_diag([symmetric_weights(size), 3 * symmetric_weights(size, 1)]) + bridge


def test_a_small_residual_is_not_taken_for_an_answer(monkeypatch):
    """Any mixture of the two halves' distributions has a residual of 1e-14."""
    monkeypatch.setattr(fundamental_matrix, "MAX_FILL", 500_000)
    monkeypatch.setattr(iterative, "_MOST_WORK", 2e8)
    with pytest.raises(MarkovError, match="could not vouch"):
        MarkovChain(normalised(barely_joined(5_000))).stationary()


def test_hitting_by_iteration():
    """Kac's theorem: the return time is 1 / π, and π is known."""
    weights = symmetric_weights(20_000)
    chain, totals = MarkovChain(normalised(weights)), weights.sum(axis=1)
    returns = 1 + chain.matrix[[7]] @ chain.hitting_times(7).to_numpy()
    assert_close(returns, totals.sum() / totals[7], 1e-8)
    first = chain.hitting_probabilities(7, avoid=8) + chain.hitting_probabilities(8, avoid=7)
    assert_close(first, np.ones(len(chain)), 1e-8)


def test_hitting_a_rare_target_by_iteration():
    size = 10_000
    link = sparse.csr_array(([1e-20, 1e-20], ([0, size], [size, 0])), (size + 1, size + 1))
    weights = sparse.block_diag([symmetric_weights(size), sparse.csr_array((1, 1))]) + link
    times = MarkovChain(normalised(weights)).hitting_times(size)
    assert_close(times["0"], weights.sum() / 1e-20, 1e-8)


def test_links_that_favour_a_few_hubs():
    size, random = 30_000, np.random.default_rng(0)
    heads = (size * random.random(10 * size) ** 6).astype(int)
    links = sparse.csr_array(
        (np.ones(10 * size), (np.arange(10 * size) // 10, heads)), (size, size)
    )
    assert_stationary(links + links.T)


def test_shares_of_very_different_sizes():
    scales = sparse.diags_array(np.random.default_rng(0).choice([1, 1, 1, 1e-30], 20_000))
    assert_stationary(scales @ symmetric_weights(20_000, links=15) @ scales)


def test_quick_absorption_among_random_links():
    size = 20_000
    ends = sparse.csr_array(np.tile([0.1, 0.3], (size, 1)))
    chain = MarkovChain(
        sparse.block_array([[0.6 * random_links(size), ends], [None, sparse.eye_array(2)]])
    )
    assert_close(chain.limit(0).iloc[-2:], [0.25, 0.75], 1e-10)
    assert_close(chain.absorption_times().iloc[:size], np.full(size, 2.5), 1e-10)


def test_many_closed_classes():
    pairs = sparse.kron(sparse.eye_array(10_000), np.array([[0.5, 0.5], [0.25, 0.75]]))
    chain = MarkovChain(pairs)
    assert len(chain.classes()) == 10_000
    assert_close(chain.limit(4).iloc[3:7], [0, 1 / 3, 2 / 3, 0])
    with pytest.raises(MarkovError, match="Ask for the limit from one start"):
        chain.stationary_distributions()


def test_a_distant_step():
    half = random_links(5_000)
    weights = sparse.block_array([[None, half], [half.T, None]], format="csr")
    odd = weights.sum(axis=1) * (np.arange(10_000) >= 5_000)
    assert_close(
        MarkovChain(normalised(weights)).distribution(0, 10**9 + 1), odd / odd.sum(), 1e-10
    )


@pytest.mark.parametrize(
    "question", ["eigenvalues", "mixing_time", "passage_times", "reachability"]
)
def test_costly_questions_are_refused(question):
    with pytest.raises(MarkovError, match="the limit is"):
        getattr(MarkovChain(drifting_line(20_000, 0.5)), question)()


def test_a_period_that_runs_against_the_order_of_the_states():
    third = random_links(3_000)
    ring = sparse.block_array([[None, None, third], [third, None, None], [None, third, None]])
    shares = iterative.iterated_stationary(ring.tocsr(), np.zeros(9_000, int), patient=True)
    assert_close(shares, np.tile(MarkovChain(third).stationary(), 3) * shares.sum() / 3, 1e-9)


def test_a_fit_of_high_order_needs_no_elimination(monkeypatch):
    """Its states that lead straight to the target have a variance of exactly 0."""
    monkeypatch.setattr(fundamental_matrix, "MAX_FILL", 0)
    chain = fit(list(np.random.default_rng(0).choice(list("ACGT"), 50_000)), order=7).chain
    target = chain.states[-1]
    means, variances = chain.hitting_times(target), chain.hitting_variances(target)
    assert (variances[:-1] == 0).any()
    squares = (variances + means**2).to_numpy()
    assert_close(squares[:-1], (1 + chain.matrix @ (2 * means.to_numpy() + squares))[:-1], 1e-7)


def test_the_geometric_tail_of_a_long_wait_agrees_with_single_steps():
    matrix = random_links(600).tolil()
    matrix[[0, 1]] = sparse.eye_array(2, 600)
    chain = MarkovChain(matrix)
    arrived = chain.history(5, 4_000)["0"].to_numpy()
    assert_close(chain.hitting_distribution(0, 5, 4_000, 40).cumsum(), arrived[::40], 1e-7)
    levels = arrived[-1] * np.array([0.01, 0.5, 0.99])
    assert chain.hitting_quantiles(0, 5, levels).tolist() == arrived.searchsorted(levels).tolist()
