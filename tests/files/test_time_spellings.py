"""Times as other programs write them. Each column is listed in order and read shuffled."""

import pytest

from markov_core.errors import MarkovError
from markov_core.files.table.columns import period_stem
from tests.files.reading_helpers import read, spelled

STATES = "abbca"
IN_ORDER = [
    ("week", "202051 202052 202053 202101 202102"),
    ("week", "2020-51 2020-52 2020-53 2021-01 2021-02"),
    ("week", "KW51/2020 KW52/2020 KW53/2020 KW1/2021 KW2/2021"),
    ("quarter", "20193 20194 20201 20202 20203"),
    ("quarter", "2019.3 2019.4 2020.1 2020.2 2020.3"),
    ("quarter", "3Q19 4Q19 1Q20 2Q20 3Q20"),
    ("period", "Q3~FY19 Q4~FY19 Q1~FY20 Q2~FY20 Q3~FY20"),
    ("month", "2019.10 2019.11 2019.12 2020.01 2020.02"),
    ("month", "10/19 11/19 12/19 01/20 02/20"),
    ("month", "Oct19 Nov19 Dec19 Jan20 Feb20"),
    ("month", "19-Oct 19-Nov 19-Dec 20-Jan 20-Feb"),
    ("date", "2019123122 2019123123 2020010100 2020010101 2020010102"),
    ("date", "30122019 31122019 01012020 02012020 03012020"),
    ("date", "191230 191231 200101 200102 200103"),
    ("date", "2019年12月30日 2019年12月31日 2020年1月1日 2020年1月2日 2020年1月3日"),
    ("timestamp", "20191231_2358 20191231_2359 20200101_0000 20200101_0001 20200101_0002"),
    ("time", "0930 0945 1000 1015 1030"),
    ("time", "10~AM 11~AM 12~PM 1~PM 2~PM"),
    ("time", "9h30 9h45 10h00 10h15 10h30"),
    ("time", "58:30 59:30 1:00:30 1:01:30 1:02:30"),
    ("time", "0~days~22:00:00 0~days~23:00:00 1~days~00:00:00 1~days~01:00:00 1~days~02:00:00"),
    ("season", "2009/10 2010/11 2011/12 2012/13 2013/14"),
    ("date", "10.2019 11.2019 12.2019 01.2020 02.2020"),
    ("month", "2019.8 2019.9 2019.10 2019.11 2019.12"),
    ("time", "31.12.2019~22.00 31.12.2019~23.00 1.1.2020~0.00 1.1.2020~1.00 1.1.2020~2.00"),
    ("time", "22:00~31/12/2019 23:00~31/12/2019 0:00~1/1/2020 1:00~1/1/2020 2:00~1/1/2020"),
    ("time", " ".join(f"Jan~{day},~2020~@~09:30:00.000" for day in range(8, 13))),
    ("time", "sat8 sat9 sat10 sat11 sat12"),
]  # fmt: skip


def table(header, times):
    rows = [f"{time.replace('~', ' ')};{state}" for time, state in zip(times, STATES, strict=True)]
    return "\n".join([f"{header};state", *(rows[at] for at in (3, 0, 4, 2, 1))])


@pytest.mark.parametrize(("header", "times"), IN_ORDER)
def test_times_sort_as_times_with_no_false_gap(header, times):
    assert spelled(read(table(header, times.split()))) == "a b b c a"


def test_a_missing_week_is_a_gap():
    weeks = ["202051", "202052", "202101", "202102", "202103"]
    assert spelled(read(table("week", weeks))) == "a b _ b c a"


def test_a_counter_is_not_taken_for_a_clock():
    rows = "".join(f"{time},{'ab'[time % 2]}\n" for time in range(1000, 1200))
    assert spelled(read("time,state\n" + rows)) == " ".join("ab" * 100)


@pytest.mark.parametrize(
    ("header", "lengths"),
    [("call", "35:10 125:00 27:45 61:02 30:00"), ("time spent", "03:10 12:00 02:45 06:02 01:00")],
)
def test_lengths_of_time_do_not_order_the_rows(header, lengths):
    rows = (f"{length},{state}" for length, state in zip(lengths.split(), STATES, strict=True))
    assert spelled(read("\n".join([f"{header},state", *rows]))) == "a b b c a"


@pytest.mark.parametrize(
    ("header", "good", "bad"), [("week", "2020{:02}", "202077"), ("time", "1{:02}:30", "soon")]
)
def test_a_late_fault_is_named_as_typed(header, good, bad):
    rows = [f"u{row // 50},{good.format(row % 50 + 1)},{'ab'[row % 2]}" for row in range(200_000)]
    rows[123_456] = f"u0,{bad},a"
    with pytest.raises(MarkovError, match=f"Line 123,458: “{bad}”"):
        read("\n".join([f"user,{header},state", *rows]))


def test_lengths_in_different_units_are_not_sorted_by_their_numbers():
    with pytest.raises(MarkovError, match="18 months"):
        read(table("time", ["3 months", "6 months", "1 year", "18 months", "2 years"]))


def test_a_numbered_variable_is_not_a_weekday():
    assert [*map(period_stem, ("sat5", "SAT_5", "Sat", "Sat 5"))] == ["sat", "sat", "", ""]
