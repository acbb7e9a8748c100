import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

from markov_core.chain.markov_chain import MarkovChain
from markov_core.chain.walks import MAX_STEPS, explain_step, walk
from markov_core.errors import MarkovError

THREE = MarkovChain([["1/2", "1/2", 0], ["1/4", "1/4", "1/2"], [1, 0, 0]], list("ABC"))
RUIN = MarkovChain([[1, 0, 0, 0], ["1/2", 0, "1/2", 0], [0, "1/2", 0, "1/2"], [0, 0, 0, 1]])


def assert_follows_its_numbers(chain, codes, seed):
    """Each step is the one that NumPy's stream and the row's cumulative sums call for."""
    uniforms = np.random.default_rng(seed).random(len(codes))[1:]
    edges = np.c_[np.zeros(len(chain)), chain.matrix.cumsum(axis=1)]
    here, there = codes[:-1].astype(int), codes[1:].astype(int)
    assert ((edges[here, there] <= uniforms) & (uniforms < edges[here, there + 1])).all()


@given(
    st.sampled_from([1, 2, 3, 7, 126, 127, 128, 300]),
    st.floats(0, 1),
    st.sampled_from([0, 1, 79, 80, 81, 1_000, 32_768, 70_001]),
    st.integers(0, 2**32),
)
def test_every_step_is_the_one_its_number_calls_for(n, density, steps, seed):
    random = np.random.default_rng(seed)
    weights = random.random((n, n)) ** 8 * (random.random((n, n)) < density**3)
    weights[np.arange(n), random.permutation(n)] += 0.01
    chain = MarkovChain.from_counts(weights)
    path = walk(chain, steps, n - 1, seed)
    assert (len(path), path[0], tuple(path.categories)) == (steps + 1, str(n - 1), chain.states)
    assert_follows_its_numbers(chain, path.codes, seed)


@pytest.mark.parametrize("steps", [2**21, 2**22 + 1])
def test_numbers_drawn_ahead_come_in_their_order(steps):
    codes = walk(THREE, steps, seed=3).codes
    assert len(codes) == steps + 1
    assert_follows_its_numbers(THREE, codes, 3)


def test_frequencies_match_the_exact_ones():
    codes = walk(THREE, 1_000_000, seed=5).codes
    pairs = np.bincount(3 * codes[:-1] + codes[1:], minlength=9).reshape(3, 3)
    assert pairs.sum(axis=1) / 1e6 == pytest.approx([1 / 2, 1 / 3, 1 / 6], abs=0.002)
    assert pairs / pairs.sum(axis=1, keepdims=True) == pytest.approx(THREE.matrix, abs=0.003)
    assert not pairs[THREE.matrix == 0].any()


def test_a_longer_walk_continues_a_shorter_one():
    assert list(walk(THREE, 50_000, "B", 9)[:501]) == list(walk(THREE, 500, "B", 9))


def test_a_mixture_draws_the_start():
    starts = [walk(THREE, 0, {"A": "1/4", "C": "3/4"}, seed)[0] for seed in range(400)]
    assert set(starts) == {"A", "C"}
    assert starts.count("A") == pytest.approx(100, abs=26)


def test_a_large_sparse_chain_is_walked_as_it_is():
    n = 50_000
    cycle = MarkovChain(sparse.csr_array((np.ones(n), (np.arange(n), (np.arange(n) + 1) % n))))
    assert (walk(cycle, 120_000, seed=0).codes == np.arange(120_001) % n).all()


@given(st.integers(0, 10**6), st.integers(0, 6), st.integers(0, 3))
def test_an_absorbed_walk_ends_with_one_self_step(seed, steps, start):
    free = list(walk(RUIN, steps, start, seed))
    arrival = next((at for at, state in enumerate(free) if state in "03"), None)
    expected = free if arrival is None else [*free[: arrival + 1], free[arrival]]
    assert list(walk(RUIN, steps, start, seed, stop_on_absorption=True)) == expected


def test_absorption_is_found_far_into_a_walk():
    codes = walk(MarkovChain([[1 - 1e-5, 1e-5], [0, 1]]), 10**7, 0, 1, True).codes
    arrival = np.argmax(np.random.default_rng(1).random(10**6)[1:] >= 1 - 1e-5) + 1
    assert arrival > 40_000
    assert codes.tolist() == [0] * arrival + [1, 1]


@pytest.mark.parametrize("step", [1, 2, 32_768, 32_769, 99_999])
def test_the_explained_number_is_the_one_that_was_used(step):
    path = walk(THREE, 100_000, [0.2, 0.3, 0.5], seed=4)
    draw = explain_step(THREE, path[step - 1], step, 4)
    assert draw.uniform == np.random.default_rng(4).random(step + 1)[-1]
    assert draw.outcomes[draw.chosen] == path.codes[step]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"steps": -1}, "number of steps"),
        ({"steps": 2.5}, "number of steps"),
        ({"steps": MAX_STEPS + 1}, "100,000,000"),
        ({"steps": 1, "start": "Z"}, "no state “Z”"),
        ({"steps": 1, "seed": -1}, "The seed"),
    ],
)
def test_bad_input_is_named(options, message):
    with pytest.raises(MarkovError, match=message):
        walk(THREE, **options)
