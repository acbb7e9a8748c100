from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from markov_core.chain.simulation.standard_errors import count_pattern, count_visits
from markov_core.chain.transitions import Transitions
from markov_core.chain.walks import walk
from markov_core.errors import MarkovError

CITY = Transitions([[0.95, 0.05], [0.03, 0.97]])
CITY_SHARES = np.array([3 / 8, 5 / 8])
SMALL = [
    (Transitions([["1/2", "1/2", 0], ["1/4", "1/4", "1/2"], [1, 0, 0]]), [1 / 2, 1 / 3, 1 / 6]),
    (Transitions([[0, 1, 0], ["1/3", 0, "2/3"], [0, 1, 0]]), [1 / 6, 1 / 2, 1 / 3]),
    (Transitions([[0, "1/2", "1/2"], [0, 0, 1], [0, "1/2", "1/2"]]), [0, 1 / 3, 2 / 3]),
]


def spread_over_all_walks(chain, shares, length, pattern):
    paths = np.array(list(product(range(3), repeat=length)))
    chances = shares[paths[:, 0]] * chain.matrix[paths[:, :-1], paths[:, 1:]].prod(axis=1)
    windows = np.lib.stride_tricks.sliding_window_view(paths, len(pattern), axis=1)
    found = (windows == pattern).all(axis=2).mean(axis=1)
    return np.sqrt(chances @ (found - chances @ found) ** 2)


@given(
    st.sampled_from(SMALL), st.integers(4, 8), st.lists(st.integers(0, 2), min_size=1, max_size=4)
)
def test_errors_equal_the_spread_over_every_possible_walk(example, length, pattern):
    chain, shares = example[0], np.array(example[1])
    codes = walk(chain, length - 1, 1, seed=0).codes
    error = count_pattern(chain, codes, pattern, shares).error
    assert error == pytest.approx(spread_over_all_walks(chain, shares, length, pattern), abs=1e-7)
    spreads = [spread_over_all_walks(chain, shares, length, [state]) for state in range(3)]
    assert count_visits(chain, codes, shares).errors == pytest.approx(spreads, abs=1e-7)


def test_errors_of_a_long_walk_match_the_two_state_formula():
    codes = walk(CITY, 999_999, seed=1).codes
    expected = np.sqrt(3 / 8 * 5 / 8 * (1 + 0.92) / (1 - 0.92) / 1e6)
    assert count_visits(CITY, codes, CITY_SHARES).errors == pytest.approx(expected, rel=1e-4)
    assert count_visits(CITY, codes, None).errors == pytest.approx(expected, rel=0.35)
    assert count_pattern(CITY, codes, [0], None).error == pytest.approx(expected, rel=0.35)


def test_a_stuck_walk_does_not_claim_precision():
    sticky = Transitions([[1 - 1e-12, 1e-12], [1e-12, 1 - 1e-12]])
    visits = count_visits(sticky, walk(sticky, 2_000, seed=1).codes, np.array([0.5, 0.5]))
    assert visits.counts.tolist() == [2_001, 0]
    assert visits.errors == pytest.approx(0.5)


def test_overlapping_matches_all_count():
    matches = count_pattern(CITY, np.array([0, 0, 0, 1, 0, 0]), [0, 0], CITY_SHARES)
    assert matches[:3] == (3, 5, 0.6)


@pytest.mark.parametrize(("pattern", "message"), [([], "empty"), ([0, 0, 0], "more steps")])
def test_an_impossible_count_is_refused(pattern, message):
    with pytest.raises(MarkovError, match=message):
        count_pattern(CITY, np.array([0, 1]), pattern, CITY_SHARES)
