"""Bytes to cells: formats, margins and times, before any column has a role."""

import datetime
import gzip
import io
import json
import zipfile
from random import Random

import numpy as np
import pandas as pd
import pytest

import markov_core as mc
from markov_core.files.choices import Choices
from markov_core.files.source import Source
from markov_core.files.table.formats import packed
from markov_core.files.table.opening import open_table
from markov_core.files.times.clocks import clock_of
from tests.harness import ROOT
from tests.packed_files import ods

TEXTS_FOLDER = ROOT / "markov_core" / "examples" / "texts"
LOG = pd.DataFrame({"user": [7, 7, 8], "day": [2, 1, 1], "page": ["b", "a", None]})
CSV = LOG.to_csv(index=False).encode()


def opened(file, **choices):
    file = file.encode() if isinstance(file, str) else file
    return open_table(Source.of(file), Choices(**choices))


def cells(file, **choices):
    """The header, and all the rows that a scan meets."""
    table = opened(file, **choices)
    blocks = table.scan(lambda block: [block.column(c.at).to_pylist() for c in table.filled])
    rows = [",".join(row) for block in blocks for row in zip(*block, strict=True)]
    return [",".join(column.header for column in table.filled), *rows]


def zipped(**files):
    with zipfile.ZipFile(stream := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return stream.getvalue()


@pytest.mark.parametrize(
    "file",
    [
        gzip.compress(CSV, mtime=0),
        zipped(**{"data/": b"", "data/log.csv": CSV, "__MACOSX/._log.csv": b"\0"}),
        LOG,
        LOG.set_index("user"),
        LOG.set_axis([5, 3, 9]).astype({"page": "category", "user": "category", "day": float}),
        LOG.to_parquet(),
        LOG.to_json(orient="records"),
        LOG.to_json(orient="records", lines=True),
        LOG.to_json(orient="split"),
        f"```json\n{LOG.to_json()}\n```",
        json.dumps({"made": "today", "events": json.loads(LOG.to_json(orient="records"))}),
        ods([["user", "day", "page"], "72b", "71a", "81"]),
    ],
    ids=range(12),
)
def test_formats(file):
    assert cells(file) == ["user,day,page", "7,2,b", "7,1,a", "8,1,"]


def test_typed_cells_read_as_they_print():
    months = pd.period_range("2020-01", periods=2, freq="M")
    frame = pd.DataFrame({"mixed": [1, "a"], "bin": pd.cut([1, 3], [0, 2, 4])}, months)
    assert cells(frame)[1:] == ["2020-01,1,(0, 2]", "2020-02,a,(2, 4]"]
    records = '[{"id": 12345678901234567891, "at": {"x": 1.50}, "path": ["a", "b"]}]'
    assert set(cells(records)[1].split(",")) == {"12345678901234567891", "1.50", "a > b"}


@pytest.mark.parametrize(
    ("file", "message"),
    [
        (gzip.compress(CSV, mtime=0)[:-9], "cut short"),
        (zipped(a=CSV, b=CSV), "holds “a” and “b”"),
        ('[{"a": 1},\n{"a": ]', "Line 2 is not valid JSON"),
        ('{"a": 1}', "no list of records"),
        ('{"format": "markov-lab"}', "Build"),
        (pd.DataFrame(), "empty"),
        ("@read1\nGATTACAGATTACA\n+\n;;3;;;;;;;;;7;\n", "FASTQ"),
    ],
    ids=range(7),
)
def test_refusals(file, message):
    with pytest.raises(mc.MarkovError, match=message):
        opened(file)


def test_prose_is_sent_to_text(shared):
    for book in (shared / "data" / "sherlock.txt", TEXTS_FOLDER / "lighthouse.txt"):
        for read in (mc.read_sequences, mc.read_matrix):
            with pytest.raises(mc.MarkovError, match="Text page"):
                read(book)


def test_a_table_with_a_column_of_prose_is_a_table():
    lines = (TEXTS_FOLDER / "lighthouse.txt").read_text(encoding="utf-8").split(".")
    frame = pd.DataFrame({"state": "a", "remark": [f"{line.strip()}." for line in lines]})
    assert len(opened(frame.to_csv(index=False)).rows) == len(lines)


PANEL = ["name,2021,2022", "Alder Ltd,good,poor", "Birch Ltd,good,good", "Cedar Ltd,poor,good"]
EPOCHS = ["Date,Time,State", *(f"2020-01-01,9:{at % 60:02},a" for at in range(200))]
PATHS = ["path,won", "a > b,12", "b,8", "b > a,3"]


@pytest.mark.parametrize(
    ("above", "table", "below"),
    [
        (["Credit review"], PANEL, []),
        (["Review", "# draft", ""], PANEL, ["", "Confidential"]),
        (["Credit review,,"], PANEL, ["Total,3,3", "Source: our files,,"]),
        ([], [*PANEL, "Total Energies,good,poor"], []),
        ([], [*PANEL, "Total,good,poor"], []),
        ([], PANEL, ["Number good,2,2"]),
        ([], ["dyad,15,16,17,18", "16,1,1,2,2", "18,1,2,2,2", "19,1,1,1,2"], []),
        ([], ["Who,Mo,Tu,We", "Al,,sick,sick", "Bo,,,away", "Cy,sick,,", "Di,away,away,"], []),
        (["Date,Time,Mark,Note", "2020-01-01,9:00,x,y", *["Key:,value"] * 120], EPOCHS, []),
        ([], PATHS, [",23"]),
        ([], PATHS, ["Grand total,23"]),
        ([], [*PATHS, ",2"], []),
    ],
)
def test_margins(above, table, below):
    assert cells("\n".join([*above, *table, *below, ""])) == table


@pytest.mark.parametrize("mark", [",", " "])
def test_a_large_file_loses_its_margins_and_keeps_its_lines(mark):
    rows = [f"u{at // 9}{mark}{'ab'[at % 2]}" for at in range(60_000)]
    rows[20_000] = f'u0{mark}"a\nb"'
    header = f"user{mark}state"
    middle = ["", "# 2020 was wet", header]
    lines = ["# An export", header, *rows[:30_000], *middle, *rows[30_000:], f"Total{mark}60000"]
    table = opened("\n".join(lines))
    numbers = np.concatenate(table.scan(lambda block: block.lines)).tolist()
    assert not table.whole
    assert numbers == [*range(3, 20_004), *range(20_005, 30_004), *range(30_007, 60_007)]


def test_a_workbook_inside_an_archive_is_measured_too(monkeypatch):
    monkeypatch.setattr(packed, "MAX_UNPACKED_BYTES", 5_000)
    with pytest.raises(mc.MarkovError, match="when unpacked"):
        opened(gzip.compress(ods(["ab"] * 50)))


def times(*values, header="when", **choices):
    table = opened("\n".join([f"{header};state", *(f"{v};a" for v in values), ""]), **choices)
    clock = clock_of(table.columns[:1], table.found, table.separator)
    return np.concatenate(table.scan(clock.read)).tolist()


@pytest.mark.parametrize(
    "style",
    [
        "%d/%m/%Y %H:%M:%S",
        "%m-%d-%Y %H:%M:%S",
        "%d.%m.%y %H:%M:%S",
        "%m/%d/%Y %I:%M:%S %p",
        "%d %B %Y, %H:%M:%S UTC",
        "%a %b %d %H:%M:%S %z %Y",
        "%d/%b/%Y:%H:%M:%S %z",
        "%a %b %d %Y %H:%M:%S GMT%z",
        "%d%b%y:%H:%M:%S",
        "%Y/%m/%d %H:%M:%S.000",
    ],
)
def test_dates_are_what_python_printed(style):
    seconds = [Random(at).randrange(850_000_000, 1_100_000_000) for at in range(150)]
    zone = datetime.timezone(datetime.timedelta(hours=-3.5 if "%z" in style else 0))
    assert (
        times(*(f"{datetime.datetime.fromtimestamp(s, zone):{style}}" for s in seconds)) == seconds
    )


def test_named_zones_and_the_hour_24():
    start = datetime.datetime(2020, 7, 1, tzinfo=datetime.UTC).timestamp()
    read = times("1 Jul 2020 2:00 CEST", "Jun 30 2020 9:00 pm EDT", "2020-06-30 24:00")
    assert read == [start, start + 3600, start]


def test_an_impossible_day_is_not_moved_to_the_next_month():
    with pytest.raises(mc.MarkovError, match="Line 4: “31/02/2020”"):
        times("13/01/2020", "14/01/2020", "31/02/2020", "15/01/2020")


def test_day_or_month_is_a_question_with_both_readings():
    with pytest.raises(mc.Undecided) as asked:
        times("01/02/2020", "02/01/2020", "05/07/2020")
    readings = dict(zip(asked.value.labels, asked.value.options, strict=True))
    assert readings["1 February 2020"] == {"dates": "day-first"}
    assert readings["2 January 2020"] == {"dates": "month-first"}


def test_two_digit_years_cross_the_century():
    assert times("95", "99", "00", "1", header="year") == [1995, 1999, 2000, 2001]
    assert times("FY98", "FY99", "FY00", header="FY") == [1998, 1999, 2000]
    assert times(*range(100), header="year") == list(range(100))


def test_a_footnote_of_two_cells_under_a_wide_table_of_numbers():
    body = "".join(f"{at},1,2,2,1\n" for at in range(10, 30))
    footer = "Source: a survey\nFootnotes,notes.html\nMay 2023\n"
    data = mc.read_sequences(f"id,2019,2020,2021,2022\n{body}{footer}".encode())
    assert (sorted(data.states), len(data.codes)) == (["1", "2"], 80)


def test_lines_inside_a_quoted_cell_are_not_skipped_rows():
    text = b'time,state,text\n1,a,"x\n\ny"\n2,b,z\n\n3,a,z\n'
    data = mc.read_sequences(text, state="state", subject="")
    assert [note[:13] for note in data.notes if "Skipped" in note] == ["Skipped 1 row"]
