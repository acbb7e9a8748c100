"""`read_sequences` on real files, with choices, in every format and at size."""

import dataclasses
import datetime
import inspect
import io
from collections import Counter
from random import Random

import numpy as np
import openpyxl
import pandas as pd
import pytest

import markov_core as mc
from markov_core.errors import MarkovError
from markov_core.examples.samples import SAMPLES
from markov_core.files.choices import Choices, Undecided
from markov_core.files.export.walk_file import walk_csv
from markov_core.files.source import Source
from markov_core.files.table import threads
from markov_core.files.table.formats import large_text
from tests.files.reading_helpers import listed, read, spelled, transitions


def table_of(data):
    counts = transitions(data)
    return [[counts[a, b] for b in data.states] for a in data.states]


@pytest.mark.parametrize(
    ("file", "choices", "expected"),
    [
        (
            "markov_random4.txt",
            {},
            [[16, 53, 22, 28], [31, 34, 12, 56], [13, 34, 48, 28], [58, 12, 41, 13]],
        ),
        ("ENSO_to2025.csv", {}, [[11, 12, 18], [12, 15, 10], [17, 10, 20]]),
        ("seattle-weather.csv", {"state": "precipitation", "bins": [0]}, [[633, 204], [204, 419]]),
        ("euro_usd.csv", {"bins": "change"}, [[1237, 12, 1443], [17, 0, 12], [1437, 17, 1344]]),
    ],
)
def test_public_counts(shared, file, choices, expected):
    assert table_of(mc.read_sequences(shared / "data" / file, **choices)) == expected


def test_public_weather(shared):
    counts = transitions(mc.read_sequences(shared / "data" / "seattle-weather.csv"))
    assert (counts.total(), counts["sun", "sun"], counts["rain", "sun"]) == (1460, 436, 144)


def test_public_event_log(shared):
    data = mc.read_sequences(str(shared / "data" / "supermarket_monday.csv"))
    counts = transitions(data)
    assert data.description == "1,447 customers, ordered by timestamp, state = location"
    assert (counts.total(), counts["fruit", "checkout"]) == (3437, 524)
    assert not any(before == "checkout" for before, _ in counts)


@pytest.mark.parametrize(
    ("file", "message"), [("euro_usd.csv", "Closing_rate.*bins"), ("sp_2017.csv", "matrix")]
)
def test_public_files_that_are_not_states(shared, file, message):
    with pytest.raises(Undecided, match=message):
        mc.read_sequences(shared / "data" / file)


def test_a_missing_year_is_a_gap():
    years = [2001, 2002, 2003, *range(2005, 2021)]
    data = read("year,state\n" + "".join(f"{y},{'a' if y < 2004 else 'b'}\n" for y in years))
    assert transitions(data) == {("a", "a"): 2, ("b", "b"): 15}
    assert "between 2003 and 2005" in data.notes[0]
    assert data.times.tolist() == list(range(2001, 2021))
    assert spelled(read("year,state\n2001,a\n2002,a\n2004,b\n", gaps=False)) == "a a b"


def test_numbers_stay_labels_in_natural_order():
    rows = (f"2020-01-0{day},{state}\n" for day, state in enumerate([1, 2, 10, "", 2, 1], 1))
    data = read("date,state\n" + "".join(rows))
    assert (data.states, transitions(data).total()) == (("1", "2", "10"), 3)
    assert data.notes == ("Nothing is counted across 1 missing value.",)


def test_a_long_hole_in_a_weekday_series_is_a_gap():
    days = pd.bdate_range("2024-01-01", "2024-03-29").delete([10, *range(30, 45)])
    data = read(pd.DataFrame({"date": days, "state": "a"}).to_csv(index=False))
    assert transitions(data).total() == len(days) - 2


def test_the_keywords_are_the_choices():
    keywords = inspect.signature(mc.read_sequences).parameters
    assert all(keywords[f.name].default == f.default for f in dataclasses.fields(Choices))


PRICES = "day;price\n1;1.000,5\n2;100\n3;200\n4;\n5;50\n6;150,5\n"


@pytest.mark.parametrize(
    ("text", "choices", "expected"),
    [
        ("a\n?\nNA\na\n", {"missing": ["?"]}, "a _ NA a"),
        ("Sun\nsun\nsun\n", {"merge_case": False}, "Sun sun sun"),
        ("Aa\naa\naa\n", {"merge_case": True}, "aa aa aa"),
        ("e\u0301t\nét\nét\n", {}, "ét ét ét"),
        ("state\nb\nb\n", {"header": 0}, "state b b"),
        ("a\nb\nc\nb\n", {"header": 2}, "c b"),
        ("a b\nb a\n", {"separator": "none", "layout": "long"}, "a b b a"),
        ("a/b/a", {"separator": "/"}, "a b a"),
        ("ab\nba\n", {"layout": "letters"}, "a b | b a"),
        ("p,q,r\n1,a,b\n2,b,b\n", {"layout": "wide", "state": "Q"}, "a b | b b"),
        ("p,q\na,b\nb,b\n", {"layout": "pairs", "state": ["q", "p"]}, "b a | b b"),
        ("u,s,p\n1,1,a\n2,1,b\n1,2,c\n1,1,b\n", {"subject": ["u", "s"]}, "a b | b | c"),
        ("user,page,k\n1,a,3\n1,b,3\n2,b,2\n", {"weight": "k"}, "a b*3 | b*2"),
        ("id,t,state\n1,2,a\n2,1,b\n1,1,c\n", {"subject": "", "time": ""}, "a b c"),
        ("t,state\n1,a\n2,b\n9,a\n12,b\n13,b\n", {"gaps": True}, "a b _ a _ b b"),
        (PRICES, {"bins": "change"}, "down up _ _ up"),
        ("id,x\n1,5\n1,6\n2,9\n2,9\n2,1\n", {"bins": "change"}, "up | flat down"),
        ("id,2019,2020,2021\n1,1.5,2.5,0.5\n2,1,1,2\n", {"bins": "change"}, "up down | flat up"),
        ('x\n"1,200"\n"900"\n', {"bins": "change", "decimal": "."}, "down"),
        ("x\n0.5\n1.5\n2.5\n", {"bins": "none"}, "0.5 1.5 2.5"),
    ],
)
def test_choices(text, choices, expected):
    assert spelled(read(text, **choices)) == expected


def test_bins_are_closed_on_the_right_and_tied_edges_merge():
    low, middle, high = "x ≤ 100", "100 < x ≤ 200", "x > 200"
    data = read(PRICES, bins=[200, 100, "100"])
    assert data.states == (low, middle, high)
    assert listed(data) == [[high, low, middle, None, low, middle]]
    assert read("x\n0\n0\n0\n0\n0\n0\n0\n9\n", bins=4).states == ("x ≤ 0", "x > 0")
    assert read("x\n1\n2\n3\n4\n5\n", bins=2).codes.tolist() == [0, 0, 0, 1, 1]


@pytest.mark.parametrize(
    ("choices", "message"),
    [
        ({"state": "cost"}, "no column “cost”.*“day” or “price”"),
        ({"bins": "often"}, "does not describe bins"),
        ({"bins": 1}, "whole number from 2"),
        ({"bins": []}, "edges"),
        ({"bins": 2, "decimal": "."}, "Line 2: “1.000,5” is not a number"),
        ({"layout": "tall"}, "not a layout"),
        ({"encoding": "klingon"}, "not an encoding"),
        ({"separator": "::"}, "not a separator"),
        ({"header": 99}, "header line"),
        ({"weight": "day", "state": "price", "bins": 2}, "changes within a sequence"),
    ],
)
def test_bad_choices(choices, message):
    with pytest.raises(MarkovError, match=message):
        read(PRICES, **choices)


def test_ids_and_prices_are_not_states():
    text = "ref,price\n" + "".join(f"r{n},{n}.5\n" for n in range(100))
    with pytest.raises(Undecided, match=r"“ref” has 100 different.*ids or text"):
        read(text, state="ref")
    with pytest.raises(Undecided, match=r"“price” has 100 different.*bins"):
        read(text, state="price")
    with pytest.raises(MarkovError, match="over 20,000 different"):
        read("".join(f"s{n // 4}\n" for n in range(100_000)))


def test_attributes_that_stay_the_same_are_groups():
    data = read("user,region,mood,state\n1,N,p,a\n2,S,p,b\n1,N,q,b\n2,S,p,a\n3,N,q,a\n")
    assert list(data.groups["region"]) == ["N", "S", "N"]
    assert "mood" not in data.groups
    panel = read("id,sex,2019,2020\n1,f,a,b\n2,m,,\n3,m,b,a\n4,f,a,a\n")
    assert list(panel.groups["sex"]) == ["f", "m", "f"]
    assert panel.times.tolist() == [2019, 2020] * 3


def test_outcomes_and_pairs_are_marked():
    assert read("path;won;lost\na > b;1;1\n").outcomes == ("won", "lost")
    assert read("from,to\na,b\n").pairs
    assert not read("a b").pairs


def test_several_files_stay_apart_unless_joined():
    files = [
        Source("may.csv", b"user,day,page\n1,3,c\n1,4,a\n"),
        Source("april.csv", b"user;day;page\n1;1;a\n1;2;b\n"),
    ]
    data = mc.read_sequences(files)
    assert (spelled(data), list(data.groups["file"])) == ("c a | a b", ["may.csv", "april.csv"])
    assert spelled(mc.read_sequences(files, join=True)) == "a b c a"
    with pytest.raises(MarkovError, match=r"In “empty\.csv”"):
        mc.read_sequences([*files, Source("empty.csv", b"")])


def test_a_path_is_no_pattern(tmp_path):
    (tmp_path / "a1.csv").write_text("x y")
    (tmp_path / "a[1].csv").write_text("p q")
    assert spelled(mc.read_sequences(tmp_path / "a[1].csv")) == "p q"
    with pytest.raises(MarkovError, match="cannot be opened"):
        mc.read_sequences(tmp_path / "a*.csv")
    assert spelled(mc.read_sequences(io.StringIO("é à"))) == "é à"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
@pytest.mark.parametrize("rows", [10, 80_000])
def test_encodings_with_a_late_accent(encoding, rows):
    text = "weather\n" + "soleil\n" * rows + "très ensoleillé\nneige fondue à Noël\n" * 2
    assert read(text.encode(encoding)).states == (
        "neige fondue à Noël",
        "soleil",
        "très ensoleillé",
    )


def book_of(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(file := io.BytesIO())
    return file.getvalue()


def test_workbook():
    day = datetime.date
    rows = [
        [],
        [None, "date", "state"],
        [None, day(2020, 1, 2), 2.0],
        [None, day(2020, 1, 1), "01"],
    ]
    book = book_of(Front=[["Made for the class"]], Data=rows, More=[["a"], ["#N/A"], ["b"], ["a"]])
    assert spelled(read(book)) == "01 2"
    assert "sheet “Data”" in read(book).notes[0]
    assert spelled(read(book, sheet="More")) == "a _ b a"
    with pytest.raises(MarkovError, match="no sheet “Less”"):
        read(book, sheet="Less")


def test_parquet():
    when = pd.to_datetime(["2020-01-02", "2020-01-01", "2020-01-03", "2020-01-01"], utc=True)
    log = pd.DataFrame({"user": [7, 7, 7, 8], "when": when, "state": [2.0, 1.0, None, 2.0]})
    assert spelled(read(log.set_axis([5, 3, 9, 1]).to_parquet())) == "1 2 _ | 2"
    assert spelled(read(pd.DataFrame({"path": [["a", "b"], ["b"]]}).to_parquet())) == "a b | b"


def shuffled_log(rows=30_000):
    """Lines of an event log, and its transitions by plain Python."""
    random, last, counts = Random(1), {}, Counter()
    lines = []
    for second in range(rows):
        user, page = f"u{random.randrange(rows // 100)}", random.choice("abc")
        if user in last:
            counts[last[user], page] += 1
        last[user] = page
        when = datetime.datetime(2020, 1, 1) + datetime.timedelta(seconds=97 * second)
        lines.append((user, when, page))
    random.shuffle(lines)
    return lines, counts


@pytest.mark.parametrize(
    ("top", "line", "bottom"),
    [
        ("user,when,page\n", "{},{},{}\n", ""),
        ("", "{},{:%Y-%m-%dT%H:%M:%SZ},{}\r\n", ""),
        (
            "\ufeffA title\n\nuser;when;page\n",
            " {} ; {:%d.%m.%Y %H:%M:%S} ; {} ;\n",
            "\nTotal;;9\n",
        ),
        ("user,when,page,note\r", '"{}","{:%b %d, %Y %I:%M:%S %p}","{}","x\ry"\r', ""),
        ("user  date time page\n", "{}   {} {}\n\n", "# done"),
    ],
)
def test_a_log_of_many_blocks(monkeypatch, top, line, bottom):
    monkeypatch.setattr(large_text, "BLOCK_BYTES", 100_000)
    monkeypatch.setattr(threads, "_ROWS_FOR_A_THREAD", 1_000)
    rows, counts = shuffled_log()
    shares = []
    data = read(top + "".join(line.format(*row) for row in rows) + bottom, progress=shares.append)
    assert transitions(data) == counts
    assert len(shares) > 5
    assert shares == sorted(shares)


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        (b"u1,never,a", "“never” is not a date"),
        (b"u1", "has 1 cell"),
        (b"u1,2020-01-01,a,b", "has more"),
    ],
)
def test_a_fault_deep_in_a_large_file_names_its_line(monkeypatch, fault, message):
    monkeypatch.setattr(large_text, "BLOCK_BYTES", 100_000)
    lines = [b"user,when,page", *("{},{},{}".format(*row).encode() for row in shuffled_log()[0])]
    lines[20_000] = fault
    with pytest.raises(MarkovError, match=f"Line 20,001:? {message}"):
        read(b"\r\n".join(lines))


@pytest.mark.parametrize("steps", [3, 60_000])
def test_a_walk_reads_back_whatever_its_names(steps):
    names = [
        "NA",
        "Sun",
        "sun",
        "a > b",
        "=1+1",
        "'@x",
        '"q"',
        "x,y;z",
        "0.5",
        "01",
        "# c",
        "state",
    ]
    path = pd.Categorical.from_codes(np.random.default_rng(1).integers(0, 12, steps), names)
    assert listed(read(walk_csv(path))) == [list(path)]


@pytest.mark.parametrize("title", SAMPLES)
def test_samples_fit_and_say_that_they_are_simulated(title):
    sample = SAMPLES[title]
    assert "simulated" in title
    assert mc.fit(mc.read_sequences(sample.source, **vars(sample.choices))).total > 400
