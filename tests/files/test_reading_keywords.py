"""What each keyword of `read_sequences` does, and what comes back beside the states."""

from collections import Counter
from itertools import pairwise
from random import Random

import numpy as np
import pandas as pd
import pytest

from markov_core.errors import MarkovError
from markov_core.files.sequences import logs
from tests.files.reading_helpers import listed, read, spelled, transitions

VISITS = """user,time,page,bought,result,site
ann,2024-05-01 09:00,a,0,,x
bob,2024-05-01 09:05,b,0,,y
ann,2024-05-01 09:30,b,1,won,x
ann,2024-05-01 10:01,c,0,,x
bob,2024-05-01 09:06,a,0,lost,y
"""
RATINGS = "firm,date,rating\nx,2018-03-01,A\nx,2020-05-01,B\ny,2019-01-01,A\ny,2019-12-31,C\n"
SPELLS = "id,begin,end,job\n1,1,2,a\n1,5,5,b\n2,1,3,a\n2,3,4,c\n"
NONE = {"outcomes": "", "subject": "user", "state": "page"}


@pytest.mark.parametrize(
    ("text", "choices", "expected"),
    [
        (VISITS, NONE | {"where": {"site": "x"}}, "a b c"),
        (VISITS, NONE | {"where": {"page": ["a", "c"], "bought": 0}}, "a c | a"),
        (VISITS, NONE | {"recode": {"a": "b", "c": ""}}, "b b _ | b b"),
        (VISITS, NONE | {"idle": "30min"}, "a b | c | b a"),
        (VISITS, NONE | {"outcomes": "bought"}, "a b c bought | b a not bought"),
        (VISITS, NONE | {"outcomes": "result", "idle": "0.5 hours"}, "a b won | c | b a lost"),
        (RATINGS, {"every": "year"}, "A A B | C"),
        (RATINGS, {"every": "year", "hold_last": True}, "A A B | C C"),
        (RATINGS, {"every": "6 months", "where": {"firm": "x"}}, "A A A A B"),
        ("date,state\n2024-01-07,a\n2024-01-08,b\n2024-01-21,c\n", {"every": "week"}, "a b c"),
        ("time,state\n0,a\n0.3,b\n0.35,c\n0.5,a\n", {"every": 0.1}, "a a a c c a"),
        ("years,state\n0,a\n0.6,b\n", {"time": "years", "every": "quarter"}, "a a b"),
        (SPELLS, {"time": "begin", "until": "end"}, "a a _ _ b | a a c c"),
        (SPELLS, {"time": "begin", "until": "end", "every": "row"}, "a b | a c"),
        ("a\n\nb\n\n\na\nb\n", {"gaps": "steps"}, "a _ b _ _ a b"),
        ("a\n\nb\nb\n", {"recode": {"": "dry"}}, "a dry b b"),
        ("t,state\n1,a\n2,b\n3,a\n7,b\n8,a\n", {}, "a b a _ _ _ b a"),
        ("day,rain\n1,0\n2,T\n3,0.4\n", {"recode": {"T": 0}, "bins": [0]}, "x ≤ 0 x ≤ 0 x > 0"),
        ("id,route\n1,a/b\n2,b/b\n", {"mark": "/"}, "a b | b b"),
        ("id,w1,w2,w3\n1,a,b,c\n", {"state": ["w3", "w1", "w2"]}, "c a b"),
        ("t,k,state\n1,2,b\n2,1,c\n1,1,a\n", {"time": ["t", "k"], "subject": ""}, "a b c"),
        ("p,x,y\na > b,1,4\n", {"outcomes": "x", "total": "y"}, "a b x*1 | a b not x*3"),
    ],
)
def test_keywords(text, choices, expected):
    assert spelled(read(text, **choices)) == expected


@pytest.mark.parametrize(
    ("order", "expected"),
    [
        (None, ("AAA", "AA+", "A+")),
        ("first", ("A+", "AAA", "AA+")),
        ("spread", ("AA+", "A+", "AAA")),
        (["A+", "AA+"], ("A+", "AA+", "AAA")),
    ],
)
def test_the_order_of_the_states(order, expected):
    data = read("t,rating,spread\n1,A+,2.5\n2,AAA,9.5\n3,AA+,0.5\n", state_order=order)
    assert (data.states, spelled(data)) == (expected, "A+ AAA AA+")


@pytest.mark.parametrize(
    ("text", "choices", "message"),
    [
        (VISITS, {"state": "page", "subject": "page"}, "both state and subject"),
        (VISITS, NONE | {"mark": ">", "layout": "long"}, "no use for mark"),
        (VISITS, NONE | {"time": "", "idle": "1h"}, "idle needs time"),
        (VISITS, NONE | {"idle": 30}, "has no unit"),
        (VISITS, NONE | {"every": "often"}, "not a length of time"),
        (VISITS, NONE | {"where": {"site": "z"}}, "no row where “site” is “z”.*“x” and “y”"),
        (VISITS, NONE | {"per_period": True}, "need a number of bins"),
        (VISITS, NONE | {"state_order": ["a", "z"]}, "no state “z”"),
        (RATINGS, {"every": "1s"}, "the limit is 20,000,000"),
        (SPELLS, {"time": "end", "until": "begin"}, "line 2 ends before it starts"),
        ("t,state\n1,a\n2,b\n", {"every": "year"}, "numbers with no unit"),
        ("p,x,y\na > b,5,4\n", {"outcomes": "x", "total": "y"}, "line 2.*more than “y”"),
    ],
)
def test_choices_that_conflict(text, choices, message):
    with pytest.raises(MarkovError, match=message):
        read(text, **choices)


def test_ids_lines_and_dates_come_back():
    data = read(VISITS, **NONE)
    assert (list(data.subjects), data.lines.tolist()) == (["ann", "bob"], [2, 4, 5, 3, 6])
    assert data.dates[1] == pd.Timestamp("2024-05-01 09:30")
    assert (data.uneven, data.step, list(data.groups["site"])) == (True, "", ["x", "y"])
    assert "Not used: “bought” and “result”." in data.notes
    assert read(RATINGS, every="year").step == "year"
    assert read(SPELLS, time="begin", until="end", every="row").ends.tolist() == [2, 5, 3, 4]


def test_raw_numbers_with_absent_days():
    days = pd.to_datetime([f"2024-01-0{day}" for day in (1, 2, 3, 6, 7)])
    data = read(pd.DataFrame({"date": days, "x": [1.5, None, 2, 4, 8]}), bins="raw")
    np.testing.assert_equal(data.values, [1.5, np.nan, 2, np.nan, np.nan, 4, 8])
    assert data.dates.day.tolist() == [1, 2, 3, 4, 5, 6, 7]


def test_dropped_subjects_are_named():
    notes = read("firm,2020,2021\nAcme,a,b\nBolt,,\nCorp,b,b\n").notes
    assert notes == ("Left out 1 row with no state: “Bolt”.",)


@pytest.mark.parametrize("bins", [2, 3, 5])
def test_quantiles_within_each_period_agree_with_numpy(bins):
    values = np.random.default_rng(bins).integers(0, 30, (22, 4))
    frame = pd.DataFrame(values, columns=["2001", "2002", "2003", "2004"])
    edges = np.quantile(values, np.arange(1, bins) / bins, axis=0).round(9)
    expected = [[f"Q{1 + (x > edges[:, at]).sum()}" for at, x in enumerate(row)] for row in values]
    assert listed(read(frame, bins=bins, per_period=True)) == expected


@pytest.mark.parametrize("large", [1, 10**9])
def test_both_sorts_keep_ties_in_order(monkeypatch, large):
    monkeypatch.setattr(logs, "LARGE", large)
    random = Random(3)
    rows = [
        (random.choice("uuuuuuvw"), random.randrange(99), random.choice("abc")) for _ in range(300)
    ]
    ordered = sorted(rows, key=lambda row: row[:2])
    expected = Counter((a[2], b[2]) for a, b in pairwise(ordered) if a[0] == b[0])
    text = "id,time,state\n" + "".join("{},{},{}\n".format(*row) for row in rows)
    assert transitions(read(text, time="time", gaps=False)) == expected
