"""Any input gives the right sequences or a `MarkovError`."""

import csv
import datetime
import io
from contextlib import suppress
from random import Random

from hypothesis import given, settings
from hypothesis import strategies as st

from markov_core.errors import MarkovError
from markov_core.files.choices import DATE_ORDERS, LAYOUTS
from markov_core.files.matrix.reading import read_matrix
from markov_core.files.source import Source
from tests.files.reading_helpers import listed, read

CELLS = st.sampled_from(
    [
        *[
            "",
            " ",
            "a",
            "b",
            "A",
            "1",
            "2",
            "10",
            "-1",
            "1,5",
            "1.000",
            "1e999",
            "NA",
            "#",
            "# x",
            '"',
        ],
        *[
            "2020",
            "2021",
            "2020-01-01",
            "2020-01-02",
            "01/02/03",
            "13/01/2020 9:00 PM",
            "10:00",
            "Jan",
        ],
        *[
            "Q1",
            "a > b",
            "HTTHT",
            "é:é",
            "id",
            "date",
            "year",
            "month",
            "state",
            "from",
            "to",
            "path",
        ],
        *["count", "won", "user", "Total", "w1", "w2", "[", "]", ">", "²", "9" * 30, "\0"],
    ]
)
COLUMNS = st.sampled_from(["", "column 1", "column 2", "column 3"])
SEVERAL = COLUMNS | st.lists(COLUMNS, max_size=3)
CHOICES = st.fixed_dictionaries(
    {},
    optional={
        "layout": st.sampled_from(list(LAYOUTS)),
        "bins": st.sampled_from(["change", "none", 2, [1]]),
        "header": st.integers(0, 2),
        "gaps": st.booleans(),
        "dates": st.sampled_from(DATE_ORDERS),
        "weight": COLUMNS,
        **dict.fromkeys(["state", "subject", "time", "outcomes"], SEVERAL),
        **dict.fromkeys(["until", "total", "state_order"], COLUMNS),
        "every": st.sampled_from(["year", "row", 1]),
        "idle": st.sampled_from(["1 day", 1]),
        "ties": st.just("reversed"),
        "where": st.just({"column 1": ["a", "1", ""]}),
        "recode": st.just({"": "a", "a": "", "b": "1"}),
        "per_period": st.booleans(),
    },
)


def check_sound(content, **choices):
    with suppress(MarkovError):
        data = read(content, **choices)
        assert set(data.codes.tolist()) - {-1} >= set(range(len(data.states) - len(data.outcomes)))
        assert len(set(data.states)) == len(data.states) > data.codes.max()
        assert (data.offsets[0], data.offsets[-1]) == (0, len(data.codes))
        for each in (data.times, data.lines, data.values):
            assert each is None or len(each) == len(data.codes)
        assert data.subjects is None or len(data.subjects) == len(data)
        assert data.weights is None or len(data.weights) == len(data)
        assert all(len(group) == len(data) for group in data.groups.values())


@settings(max_examples=300)
@given(
    st.lists(st.lists(CELLS, max_size=5), max_size=8),
    st.sampled_from(",;\t "),
    CHOICES,
    st.booleans(),
)
def test_any_table_with_any_choices(rows, separator, choices, automatic):
    text = "\n".join(separator.join(row) for row in rows)
    check_sound(text, **({} if automatic else choices))


@given(
    st.binary(max_size=200) | st.text(max_size=80).map(str.encode),
    st.sampled_from([b"", b"PAR1", b"PK\3\4"]),
)
def test_any_bytes(content, signature):
    check_sound(signature + content)
    with suppress(MarkovError):
        assert read_matrix(Source("file", signature + content)).states


NAMES = st.sampled_from(["sun", "light rain", "01", "1", "None", "é", 'a "b"', "x;y", "p,q", "<b>"])


@given(
    st.lists(st.lists(NAMES, min_size=2, max_size=8), min_size=2, max_size=5),
    st.sampled_from(",;\t|"),
    st.sampled_from(["%Y-%m-%d", "%d/%m/%Y", "%m/%d/%Y %H:%M", "%d %B %Y", "%d.%m.%y", "%Y%m%d"]),
    st.sampled_from(["\n", "\r\n", "\r"]),
    st.sampled_from([[], [["Export of visits"], []], [["# one"], ["# two"]]]),
    st.permutations(range(3)),
)
def test_a_log_reads_alike_however_it_is_saved(walks, separator, style, ending, title, order):
    first = datetime.date(2019, 12, 30)
    rows = [
        [f"u{user}", f"{first + datetime.timedelta(day):{style}}", state]
        for user, walk in enumerate(walks)
        for day, state in enumerate(walk)
    ]
    Random(1).shuffle(rows)
    table = [[row[at] for at in order] for row in [["User", "Date", "State"], *rows]]
    file = io.StringIO()
    csv.writer(file, delimiter=separator, lineterminator=ending).writerows(title + table)
    assert sorted(listed(read(Source.pasted(file.getvalue())))) == sorted(walks)
