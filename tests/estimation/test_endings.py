"""A real end is absorbing; where the data merely ran out there is no trap."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

import markov_core as mc
from markov_core.estimation.data.coercion import as_sequences


def panel(*rows):
    """A string a subject and a letter a wave, with "." where it was not seen."""
    data = as_sequences([[None if state == "." else state for state in row] for row in rows])
    return replace(data, times=np.concatenate([np.arange(2001.0, 2001 + len(r)) for r in rows]))


def test_a_state_seen_only_last_falls_back_on_the_overall_shares():
    result = mc.fit("aababc")
    assert (result.no_exit, result.absorbing, result.ran_out) == (("c",), (), ("c",))
    assert result.probabilities().loc["c"].tolist() == pytest.approx([3 / 6, 2 / 6, 1 / 6])
    assert result.chain.stationary()["c"] < 0.25
    assert result.interval("c", "a") == (0, 1)
    assert "ran out at “c”" in result.notes[0]


@pytest.mark.parametrize("order", [1, 2, 3])
@pytest.mark.parametrize("pseudocount", [0, 1])
def test_where_several_sequences_stop_is_absorbing(order, pseudocount):
    visits = [["in", "fruit", "checkout"], ["in", "fruit", "in", "fruit", "checkout"]]
    result = mc.fit(visits, order, pseudocount)
    assert result.absorbing == ("checkout",)
    ends = [state for state in result.states if state.endswith("checkout")]
    assert result.chain.absorbing_states() == ends
    assert set(result.marks[ends]) == {"absorbing"}


@pytest.mark.parametrize(
    ("rows", "absorbing"),
    [
        (("abab", "abaz", "babz"), False),
        (("abab", "abz.", "babz"), True),
        (("abab", "abz.", "baba"), False),
        (("ababab", "ababzz", "babzzz"), True),
        (("ababab", "ababzz", "bababz"), False),
    ],
    ids=["last wave", "one stops early", "only one stops", "repeated to the end", "one repeat"],
)
@pytest.mark.parametrize("order", [1, 2])
def test_with_times_some_must_stop_before_the_data_do(rows, absorbing, order):
    result = mc.fit(panel(*rows), order)
    assert result.absorbing == ("z",) * absorbing
    assert result.chain.is_irreducible() != absorbing


def test_weights_count_as_sequences_and_pairs_show_no_end():
    one_path = replace(as_sequences("abz"), weights=np.array([3.0]))
    assert mc.fit(one_path).absorbing == ("z",)
    pairs = replace(as_sequences([list("az"), list("bz"), list("ab"), list("ba")]), pairs=True)
    assert mc.fit(pairs).ran_out == ("z",)


def test_a_rare_context_is_no_end_while_its_state_has_exits():
    result = mc.fit([list("ababacb"), list("babacb")], order=2)
    assert result.ran_out == ("c > b",)
    assert result.probabilities().loc["c > b"].tolist() == [1, 0, 0]


def test_a_new_state_repeated_at_the_very_end_gets_one_more_step():
    result = mc.fit("ababcc")
    assert result.probabilities().loc["c"].tolist() == pytest.approx([1 / 6, 1 / 6, 2 / 3])
    assert (result.count("c", "c"), result.ran_out) == (1, ("c",))


@pytest.mark.parametrize("series", ["ab" * 10 + "c" * 6, "aabbcc", "cc"])
def test_a_long_stay_or_a_one_way_process_is_left_as_counted(series):
    assert mc.fit(series, pseudocount=1).chain.absorbing_states() == ["c"]


@pytest.mark.parametrize(("series", "order"), [("ababababcdcd", 1), ("ababababbb", 2)])
def test_a_closed_loop_at_the_end_is_no_trap(series, order):
    result = mc.fit(series, order)
    assert result.chain.is_irreducible()
    assert len(result.ran_out) == 1


def test_a_start_that_never_recurs_changes_nothing():
    result = mc.fit("xababab")
    assert not result.ran_out
    assert result.chain.stationary().tolist() == [0.5, 0.5, 0]


@given(st.text("abc", min_size=20, max_size=60), st.integers(1, 6))
def test_the_long_run_of_one_series_covers_at_least_half_of_it(series, order):
    assume(mc.fit(series).chain.is_irreducible())
    result = mc.fit(series, order)
    recurrent = result.chain.stationary(exact=False) > 0
    assert 2 * result.counts()[recurrent.to_numpy()].to_numpy().sum() >= result.total


def test_the_treatment_can_be_switched_either_way():
    assert mc.fit("aababc", absorbing="c").chain.absorbing_states() == ["c"]
    assert mc.fit("ababcc", order=2, absorbing=["c"]).chain.absorbing_states() == ["c > c"]
    for visits in ([list("abz"), list("baz")], [list("abzz"), list("bazz")]):
        assert mc.fit(visits, absorbing=[]).chain.is_irreducible()
