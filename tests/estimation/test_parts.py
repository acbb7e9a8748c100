"""Parts and summaries of the data."""

from collections import Counter
from dataclasses import replace
from itertools import groupby

import numpy as np
import pandas as pd
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

import markov_core as mc
from markov_core.estimation.data.coercion import as_sequences
from markov_core.estimation.summaries import paths
from tests.estimation.test_endings import panel

WORDS = st.lists(st.text("abc", min_size=2, max_size=7), min_size=2, max_size=12)


def test_a_group_keeps_the_ends_of_the_whole():
    data = [list("abz"), list("baz"), list("abab"), list("bbz"), ["a"]]
    groups = mc.fit(data, stops="unseen").by_group(["x", "x", "y", "w", "v"])
    assert {name: part.absorbing for name, part in groups.items()} == {
        "w": ("z",),
        "x": ("z",),
        "y": (),
    }
    assert groups["x"].counts().equals(mc.fit(data[:2]).counts())


def test_conversion_by_group_counts_a_group_with_none():
    data = [list("ag"), list("ab"), list("ba"), list("b"), list("bg")]
    table = mc.fit(data, goal="g").conversion_by_group(list("xxyyx"))
    assert table.iloc[:, :3].to_numpy().ravel() == pytest.approx([3, 2, 2 / 3, 2, 0, 0])
    assert table["high"]["y"] == pytest.approx(0.657620, abs=1e-6)


def test_a_span_of_dates_takes_in_the_whole_of_its_last_month():
    days = pd.date_range("2024-01-30", periods=40)
    result = mc.fit(
        replace(
            as_sequences("ab" * 20), times=np.array([day.timestamp() for day in days]), dated=True
        )
    )
    assert result.between("2024-02", "2024-02").total == 28
    assert result.between(end=pd.Timestamp("2024-02-01")).total == 2
    for span, message in [
        (("1/2/2024",), "not a date"),
        (("soon",), "not a date"),
        (("2025",), "Nothing"),
    ]:
        with pytest.raises(mc.MarkovError, match=message):
            result.between(*span)


def test_the_difference_is_newcombes():
    """The first example in his paper of 1998: 56 of 70 against 48 of 80."""
    first, second = (
        mc.fit([list("ab")] * yes + [list("aa")] * no) for yes, no in ((56, 14), (48, 32))
    )
    row = first.difference(second).set_index("to").loc["b", ["difference", "low", "high"]]
    assert row.tolist() == pytest.approx([0.2, 0.0524, 0.3339], abs=1e-4)


@given(st.lists(st.text("ab", min_size=4, max_size=4), min_size=2, max_size=9))
def test_shares_over_time_are_a_count_and_a_power(rows):
    result = mc.fit(panel(*rows, "abba"))
    observed, expected, _ = result.shares_over_time()
    counted = [np.mean([row[at] == "a" for row in [*rows, "abba"]]) for at in range(4)]
    start = np.array([counted[0], 1 - counted[0]])
    assert observed["a"].to_dict() == pytest.approx(dict(enumerate(counted, 2001)))
    powers = [(start @ np.linalg.matrix_power(result.chain.matrix, n))[0] for n in range(4)]
    assert expected["a"].tolist() == pytest.approx(powers)


def test_the_ended_stay_the_lost_leave_and_latecomers_join():
    result = mc.fit(panel("az..", "aaz.", "aa..", "..aa"), stops="unseen")
    observed, expected, _ = result.shares_over_time()
    assert observed["z"].tolist() == pytest.approx([0, 1 / 3, 2 / 3, 2 / 3])
    assert expected.sum(axis=1).tolist() == pytest.approx([1] * 4)
    assert result.latest_shares.to_dict() == pytest.approx({"a": 1 / 3, "z": 2 / 3})


def test_a_long_series_is_pooled():
    observed, expected, pooled = mc.fit("aab" * 30_000).shares_over_time()
    assert (len(observed), pooled) == (150, 600)
    assert np.allclose([observed["a"], expected["a"]], 2 / 3, atol=1e-4)


@given(WORDS, st.booleans())
def test_commonest_paths_and_first_flows_match_a_plain_count(words, repeats):
    data = as_sequences([list(word) for word in words])
    kinds = Counter(word if repeats else "".join(c for c, _ in groupby(word)) for word in words)
    assume(max(map(len, words)) > 1)
    table = mc.fit(data).commonest_paths(20, repeats)
    assert table["sequences"].tolist() == sorted(kinds.values(), reverse=True)
    flows = paths.first_flows(data, 3).set_index(["step", "from", "to"])["sequences"].to_dict()
    assert flows == Counter(
        (n, word[n - 1], word[n]) for word in words for n in range(1, min(len(word), 4))
    )


@given(WORDS)
def test_strips_are_the_sequences_in_order(words):
    data = as_sequences([list(word) for word in words])

    def spelt(sort):
        rows = paths.strips(data, sort).to_numpy()
        return ["".join(data.states[code] for code in row if code >= 0) for row in rows]

    assert (spelt("file"), spelt("start")) == (words, sorted(words))
    assert spelt("end") == sorted(words, key=lambda word: word[::-1])


def test_many_strips_are_sampled_in_proportion():
    data = replace(as_sequences([list("ab"), list("ba")]), weights=np.array([9_000.0, 1_000]))
    assert paths.strips(data)[0].value_counts().to_dict() == {0: 270, 1: 30}


def test_a_funnel_loses_none_who_skip_a_stage():
    data = [list("hcg"), list("hg"), list("hc"), list("h"), list("x")]
    assert mc.fit(data, goal="g").funnel(["h", "c"])["sequences"].tolist() == [5, 4, 3, 2]


def test_a_fit_shows_itself_in_a_notebook():
    html = mc.fit(["<b>", "a", "<b>", "a"])._repr_html_()
    assert ("<table" in html, "<img" in html, "&lt;b&gt;" in html) == (True, True, True)
