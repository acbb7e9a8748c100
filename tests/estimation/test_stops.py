"""Whether a sequence ended or watching stopped is asked, never guessed."""

from dataclasses import replace
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import markov_core as mc
from markov_core.estimation.data.coercion import as_sequences
from tests.estimation.test_endings import panel


def journeys(buy, cancel, stop):
    return [list("hsb")] * buy + [list("hsc")] * cancel + [list("hs")] * stop


@pytest.mark.parametrize(
    "method", ["limit", "attribution", "endings", "funnel", "stationary_intervals"]
)
def test_a_chance_of_ending_waits_for_the_answer(method):
    with pytest.raises(mc.Undecided, match="90 of 100 sequences stop short") as asked:
        getattr(mc.fit(journeys(5, 5, 90)), method)()
    chances = [mc.fit(journeys(5, 5, 90), **option).limit()["b"] for option in asked.value.options]
    assert chances == pytest.approx([0.05, 0.5])


@pytest.mark.parametrize(
    ("data", "asks"),
    [
        (journeys(500, 490, 10), False),
        (journeys(500, 480, 20), True),
        (panel("abab", "abzz", "bzzz"), False),
        (panel("abab", "ab..", "abzz", "bzzz"), True),
        ("aababbab", False),
        ([list("abab"), list("bbab")], False),
        ([list("ab" * 50), list("abb" * 20)], False),
        ([list("abcab"), list("ab"), list("ba")], True),
    ],
    ids=["a point", "two points", "last wave", "dropout", "one series", "panel", "long", "visits"],
)
def test_it_is_asked_only_where_it_matters(data, asks):
    assert bool(mc.fit(data).question) == asks


@given(st.lists(st.text("abg", min_size=1, max_size=6), min_size=1, max_size=8), st.integers(0, 2))
def test_with_a_goal_the_chance_is_the_share_that_reach_it(words, pseudocount):
    words = [*words, "ab", "bag", "ba"]
    result = mc.fit([list(word) for word in words], pseudocount=pseudocount, goal="g")
    reach = sum("g" in word for word in words)
    assert result.attribution(exact=True).probability == Fraction(reach, len(words))
    assert result.total == sum(word.index("g") if "g" in word else len(word) for word in words)
    assert result.funnel()["sequences"].iloc[[0, -1]].tolist() == [len(words), reach]


@given(st.lists(st.text("abg", min_size=1, max_size=6), max_size=8), st.integers(1, 4))
def test_at_any_order_the_chances_of_ending_are_the_shares_that_do(words, order):
    words = [*words, "ababa", "g"]
    result = mc.fit([list(word) for word in words], order, goal="g")
    reach = sum("g" in word for word in words) / len(words)
    expected = pytest.approx([reach, 1 - reach])
    assert result.endings()["probability"][["g", "(exit)"]].tolist() == expected
    assert order == 1 or result.limit()[["g", "(exit)"]].tolist() == expected


@pytest.mark.parametrize("order", [1, 2, 3])
@pytest.mark.parametrize(("stops", "bought"), [("exit", 1 / 10), ("unseen", 1 / 4)])
def test_an_end_that_only_short_journeys_reach_keeps_its_share(order, stops, bought):
    # Of the 40 that are seen to leave h, 10 buy at once.
    data = [list("hb")] * 10 + [list("hstc")] * 30 + [["h"]] * 60
    result = mc.fit(data, order, stops=stops)
    assert result.limit()["b"] == pytest.approx(bought)
    assert sum(result.start.values()) == 1


def test_an_exit_follows_the_last_observation_and_leaves_real_ends_alone():
    result = mc.fit(panel("ab..", "a.ba", "az..", "bz.."), stops="exit")
    exits = result.counts()["(exit)"].to_dict()
    assert exits == {"a": 1, "b": 1, "z": 0, "(exit)": 0}
    assert result.absorbing == ("z", "(exit)")
    assert result.data.times[:3].tolist() == [2001, 2002, 2002]


def test_a_goal_with_unseen_stops_cuts_but_adds_no_exit():
    result = mc.fit([list("agab"), list("ab"), list("ba")], goal="g", stops="unseen")
    assert (result.states, result.total, result.absorbing) == (("a", "b", "g"), 3, ("g",))


def test_weighted_paths_that_stop():
    data = replace(as_sequences(journeys(1, 1, 1)), weights=np.array([5.0, 5, 90]))
    assert mc.fit(data, stops="exit").attribution("b").probability == pytest.approx(0.05)


def test_no_losses_give_credit_but_no_rate():
    credit = mc.fit([list("adw"), list("dw")]).attribution()
    assert (credit.probability, credit.interval) == (None, None)
    assert credit.table["removal effect"].to_dict() == {"a": 0.5, "d": 1}


def test_uneven_times_are_named():
    assert "a step is one row" in mc.fit(replace(as_sequences("abab"), uneven=True)).notes[0]


@pytest.mark.parametrize(
    ("options", "message"),
    [({"stops": "end"}, "“exit” or “unseen”"), ({"goal": "x"}, "no state “x”")],
)
def test_bad_choices(options, message):
    with pytest.raises(mc.MarkovError, match=message):
        mc.fit(journeys(2, 2, 2), **options)
