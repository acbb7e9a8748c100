from fractions import Fraction

import pytest

from markov_core import MarkovChain
from markov_core.chain.analysis.reversibility import flow_pairs
from markov_core.chain.derived import within


def test_pairs_are_named_the_way_that_more_flows_and_the_balanced_come_last():
    chain = MarkovChain.from_counts(
        [[0, 1, 3, 5], [3, 0, 1, 0], [1, 3, 0, 0], [5, 0, 0, 1]], list("ABCD")
    )
    pairs = flow_pairs(chain, [9 / 23, 4 / 23, 4 / 23, 6 / 23])
    names = list(pairs["from"] + pairs["to"])
    assert (sorted(names[:3]), names[3]) == (["AC", "BA", "CB"], "AD")
    assert 23 * pairs["flow"].to_numpy() == pytest.approx([3, 3, 3, 5])
    assert 23 * pairs["flow back"].to_numpy() == pytest.approx([1, 1, 1, 5])
    assert pairs["net flow"].iloc[3] == 0


def test_one_state_has_no_pairs():
    assert flow_pairs(MarkovChain([[1]]), [1.0]).empty


def test_a_closed_class_keeps_its_exact_entries():
    chain = MarkovChain([[0, 0, 1], ["1/2", 0, "1/2"], ["1/3", 0, "2/3"]], list("ABC"))
    assert within(chain, ("A", "C")).exact == ({1: 1}, {0: Fraction(1, 3), 1: Fraction(2, 3)})
