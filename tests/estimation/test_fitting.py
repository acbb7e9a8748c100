from collections import Counter
from fractions import Fraction
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

import markov_core as mc
from tests.estimation.simulated import SEQUENCES


def row(result, state):
    entries = result.chain.exact[result.chain.position(state)]
    return {result.states[at]: str(share) for at, share in entries.items()}


def test_nothing_is_counted_across_a_gap():
    result = mc.fit(["a", "a", "b", None, "b", "b", "a"])
    assert (result.states, result.total) == (("a", "b"), 4)
    assert row(result, "b") == {"a": "1/2", "b": "1/2"}


def test_nothing_is_counted_between_sequences():
    result = mc.fit([["x", "x", "y"], ["z", "x"]])
    assert (result.total, result.count("y", "z")) == (3, 0)


def test_numbers_are_labels_in_natural_order():
    result = mc.fit(np.array([1, 2, 10, np.nan, 2, 1]))
    assert (result.states, result.total) == (("1", "2", "10"), 3)
    assert result.count(2, "10") == 1


def test_wilson_intervals():
    result = mc.fit("aaaababab")
    assert result.interval("a", "b") == pytest.approx((0.187616, 0.812384), abs=1e-6)
    assert result.interval("b", "a") == (pytest.approx(0.342380, abs=1e-6), 1)
    assert result.interval("b", "b") == (0, pytest.approx(0.657620, abs=1e-6))
    assert result.transitions().iloc[3].tolist()[:6] == ["b", "b", 0, 2, 0, 0]
    assert result.thin == ("a", "b")


@pytest.mark.parametrize("name", ["four-state-fit", "enso-homework"])
def test_course_problems(problems, name):
    problem = problems[name]
    result = mc.fit(problem["sequence"])
    answers = {ask["args"].get("what", ask["ask"]): ask for ask in problem["questions"]}
    assert result.counts().to_numpy().tolist() == answers["transition_counts"]["answer"]
    assert [list(row(result, state).values()) for state in result.states] == problem["matrix"]
    assert list(map(str, result.chain.stationary(exact=True))) == answers["stationary"]["exact"]
    assert not result.notes


def test_windows_of_the_enso_series(problems):
    result = mc.fit(problems["enso-homework"]["sequence"], order=2)
    assert result.total == 124
    assert (result.count("1 > 1", "1 > 1"), result.count([3, 3], 3)) == (1, 6)


@given(SEQUENCES, st.integers(1, 4), st.sampled_from([0, "1/2"]))
def test_any_fit_matches_a_plain_count_and_is_closed(sequences, order, pseudocount):
    def runs(length):
        found = (run[at : at + length] for run in sequences for at in range(len(run) - length + 1))
        return [window for window in found if None not in window]

    steps = Counter((" > ".join(run[:-1]), " > ".join(run[1:])) for run in runs(order + 1))
    assume(steps)
    result = mc.fit(sequences, order, pseudocount)
    short = set(result.absorbing) - {run[-1] for run in runs(order)}
    contexts = [*runs(order), *([end] * order for end in short)]
    assert result.states == tuple(sorted({" > ".join(run) for run in contexts}))
    assert result.total == steps.total()
    assert all(result.count(*step) == count for step, count in steps.items())
    assert all(sum(entries.values()) == 1 for entries in result.chain.exact)
    for (source, target), count in steps.items():
        if not pseudocount and source not in result.ran_out and result.marks[source] != "absorbing":
            total = sum(seen for step, seen in steps.items() if step[0] == source)
            assert row(result, source)[target] == str(Fraction(count, total))


def test_pseudocounts_are_exact_and_leave_absorbing_rows_alone():
    result = mc.fit([list("abe"), list("ae")], pseudocount=0.5)
    assert row(result, "a") == {"a": "1/7", "b": "3/7", "e": "3/7"}
    assert row(result, "e") == {"e": "1"}
    assert result.count("a", "b") == 1


def test_pseudocounts_reach_only_the_contexts_seen():
    result = mc.fit("aabaabab", order=2, pseudocount=1)
    assert result.states == ("a > a", "a > b", "b > a")
    assert row(result, "a > a") == {"a > a": "1/4", "a > b": "3/4"}
    assert row(result, "a > b") == {"b > a": "1"}


def test_names_with_the_separator_give_distinct_contexts():
    result = mc.fit(["a > b", "c", "a", "b > c", "a > b", "c"], order=2)
    assert {'"a > b" > c', 'a > "b > c"'} <= set(result.states)
    assert result.count(["a > b", "c"], "a") == result.count(["a", "b > c"], "a > b") == 1


def test_long_contexts_of_many_states():
    series = [*range(300), *range(300)]
    result = mc.fit(series, order=12)
    assert len(result.states) == 300
    assert result.count(range(12), 12) == 2
    assert result.chain.is_irreducible()


def test_thousands_of_states_stay_sparse():
    series = np.random.default_rng(1).integers(5_000, size=60_000).tolist()
    result, steps = mc.fit(series), Counter(pairwise(series))
    assert result.chain.is_sparse
    assert result.chain.sparse.nnz == len(steps)
    assert result.probabilities(most=10).shape == (10, 10)
    assert result.transitions(most=5)["count"].max() == max(steps.values())
    with pytest.raises(mc.MarkovError, match="limit is 10,000,000"):
        mc.fit(series, pseudocount=1)


@pytest.mark.parametrize("size", [600_000, 1_100_000])
def test_too_many_contexts_are_refused(size):
    with pytest.raises(mc.MarkovError, match="limit of 500,000"):
        mc.fit(np.random.default_rng(1).integers(50, size=size), order=6)


@pytest.mark.slow
def test_many_rows_that_fall_back_leave_no_state_out():
    """Of 1,600 visits, a rare state has one, so it gets that share of a row that ran out."""
    result = mc.fit([[f"from {at}", f"to {at}"] for at in range(800)], absorbing=[])
    assert np.asarray(result.chain.stationary()).min() > 0
    assert set(row(result, "to 0").values()) == {"1/1600"}


def test_too_many_rows_that_fall_back_are_refused():
    visits = [[f"from {at}", f"to {at}"] for at in range(3000)]
    with pytest.raises(mc.MarkovError, match=r'run out in 3,000 rows.*stops="exit"'):
        mc.fit(visits)
    assert mc.fit(visits, stops="exit").count("to 0", "(exit)") == 1


@pytest.mark.parametrize(
    ("data", "options", "message"),
    [
        ([], {}, "longer sequence"),
        ("", {}, "longer sequence"),
        (["a", None, "b"], {}, "no gap"),
        ("abab", {"order": 4}, "Lower the order"),
        ("abab", {"order": 0}, "from 1 to 20"),
        ("abab", {"order": 1.5}, "whole number"),
        ("abab", {"pseudocount": -1}, "negative"),
        ("abab", {"pseudocount": float("nan")}, "not a number"),
        ("abab", {"pseudocount": 1e300}, "above"),
        ("abab", {"absorbing": "a"}, "the data leave it"),
        ("abab", {"absorbing": ["z"]}, "no state “z”"),
    ],
)
def test_bad_input_names_the_remedy(data, options, message):
    with pytest.raises(mc.MarkovError, match=message):
        mc.fit(data, **options)
