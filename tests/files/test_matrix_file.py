import gzip
import io
from dataclasses import replace
from fractions import Fraction as F

import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import markov_core as mc
from markov_core.document.chain_model import ChainModel
from markov_core.files.export.code import latex_matrix
from markov_core.files.export.matrix_file import matrix_to_csv
from tests.chains import AWKWARD_NAMES, cycle

EXPECTED = ({0: F(9, 10), 1: F(1, 10)}, {0: F(1, 4), 1: F(3, 4)})


def read(text, **options):
    return mc.read_matrix(io.StringIO(text), **options)


@pytest.mark.parametrize(
    "text",
    [
        ".9,.1\n.25,.75",
        "0,9\t0,1\r\n0,25\t0,75\r\n",
        "0,9;0,1\n0,25;0,75",
        "0,9 0,1\n0,25 0,75",
        "9/10   1/10\n1/4  3/4",
        "90%,10%\n25%,75%",
        "90,10\n25,75",
        "18,2\n1,3",
        ".9 .25\n.1 .75",
        "90 25\n10 75",
        ".9 .1; .25 .75",
        "Table 1: moves\n\n,,\n,.9,.1\n,.25,.75\nSource: a survey",
        "[[0.9, 0.1], [0.25, 0.75]]",
        "import numpy as np\nP = np.array([[0.9, 0.1],  # stay\n"
        "  [1 / 4, Fraction(3, 4)]], dtype=float)",
        "[[0.9  0.1 ]\n [0.25 0.75]]",
        "[0.9, 0.1],\n[0.25, 0.75]",
        "((0.9, 0.1), (0.25, 0.75))",
        "{{0.9, 0.1}, {1/4, 3/4}}",
        "P = [0.9 0.1; 0.25 0.75];",
        "P = [0.9, 0.1  % stay\n 0.25, ...\n 0.75]",
        "P = [0.9 0.25; 0.1 0.75]'",
        "P <- matrix(c(0.9, 0.1, 0.25, 0.75), nrow = 2, byrow = TRUE)",
        "matrix(c(0.9, 0.25, 0.1, 0.75), 2, 2)",
        "rbind(c(.9, .1), c(.25, .75))",
        "     [,1] [,2]\n[1,] 0.90 0.10\n[2,] 0.25 0.75",
        r"\begin{pmatrix} 0.9 & 0.1 \\ \frac{1}{4} & 0.75 \end{pmatrix}",
        r"\begin{bmatrix} 0{,}9 & 10\% \\[2pt] \frac14 & \dfrac{3}{4} \\ \end{bmatrix}",
        "Table 1. Moves between the two states\n.9 .1\n.25 .75\nSource: census of 2020",
        "Moves, 2020, by year\n\n.9,.1\n.25,.75\nSource: a survey, and a guess",
        "P =\n\n  0.9000  0.1000\n  0.2500  0.7500\n",
        "0,1\n0.9,0.1\n0.25,0.75",
        ",0,1\n0,0.9,0.1\n1,0.25,0.75",
        "1,0.9,0.1\n2,0.25,0.75",
        "1,1,.9\n1,2,.1\n2,1,.25\n2,2,.75",
    ],
)
def test_bare_spellings_of_one_matrix(text):
    assert read(text).exact == EXPECTED


@pytest.mark.parametrize(
    "text",
    [
        ",sun,rain\nsun,.9,.1\nrain,.25,.75",
        "From/To;sun;rain\nsun;0,9;0,1\nrain;0,25;0,75",
        "sun,rain\n.9,.1\n.25,.75",
        "sun,.9,.1\nrain,.25,.75",
        "A chain with these states:\nsun, rain\nA matrix:\n  sun rain\nsun .9 .1\nrain .25 .75",
        "Weather in May\nstate sun rain\nsun .9 .1\nrain .25 .75",
        "state,sun,rain,Remarks\nsun,.9,.1,checked\nrain,.25,.75,",
        "     sun rain\nsun  .9 .1\nrain .25 .75",
        ",RAIN,Sun\nsun,.1,.9\nrain,.75,.25",
        ",sun,rain\n0,.9,.1\n1,.25,.75",
        "# counted in 2020\nWeather\n\n,sun,rain,,Total\nsun,18,2,,20\nrain,1,3,,4\nTotal,19,5,,24",
        "from,to,value\nsun,sun,.9\nsun,rain,.1\nrain,sun,.25\nrain,rain,.75",
        "Count,To,From\n9,sun,sun\n1,rain,sun\n1,sun,rain\n3,rain,rain",
        "today,tomorrow,days\nsun,sun,9\nsun,rain,1\nrain,sun,1\nrain,rain,3",
        'from,to,n\nsun,sun,"1,800"\nSUN,rain,200\nrain,sun,1 000\nrain,rain,3000\nTotal,,6000',
        "From,To,\n,sun,rain\nsun,.9,.1\nrain,.25,.75",
        "| | sun | rain |\n|---|---|---|\n| sun | .9 | .1 |\n| rain | .25 | .75 |",
        "sun sun 90\nsun rain 10\nrain sun 25\nrain rain 75",
        'matrix(c(.9,.1,.25,.75), 2, byrow=T, dimnames=list(c("sun","rain"), c("sun","rain")))',
        "rbind(sun = c(.9, .1), rain = c(.25, .75))",
        'new("markovchain", states=c("sun","rain"), transitionMatrix=matrix(c(9,1,1,3), 2))',
        "states = ['sun', 'rain']\nP = np.array([[.9, .1], [.25, .75]])",
        "Rows are from\nsun rain\nsun 18 2\nrain 1 3",
        "Moves from one state to another\nsun rain\nsun 18 2\nrain 1 3\nData from a diary",
        ",sun,rain\nsun,18,2\nrain,1,3\nAll,19,5",
        "pd.DataFrame([[.9, .1], [.25, .75]], index=['sun', 'rain'])",
    ],
)
def test_labelled_spellings_of_one_matrix(text):
    chain = read(text)
    assert (chain.states, chain.exact) == (("sun", "rain"), EXPECTED)


def test_identical_rows_are_still_rows():
    assert read("0.4 0.6\n0.4 0.6\n").exact == ({0: F(2, 5), 1: F(3, 5)},) * 2


def test_a_workbook_with_a_title_and_a_second_sheet(tmp_path):
    book = openpyxl.Workbook()
    book.active.append([1])
    sheet = book.create_sheet("Moves")
    for row in [["Moves"], [], [None, "sun", "rain"], ["sun", 0.9, 0.1], ["rain", 0.25, 0.75]]:
        sheet.append(row)
    book.save(tmp_path / "moves.xlsx")
    assert mc.read_matrix(tmp_path / "moves.xlsx", sheet="Moves").exact == EXPECTED


@pytest.mark.parametrize(
    ("text", "shares", "note"),
    [
        (".333 .333 .333; .5 .25 .25; .2 .2 .6", [15 / 47, 12 / 47, 20 / 47], "Rescaled row “0”"),
        (".9 .3; .1 .7", [3 / 4, 1 / 4], "Transposed"),
        (".5 .4; .5 .6", [4 / 9, 5 / 9], "Transposed"),
        ("1 3; 1 1", [2 / 5, 3 / 5], "counts"),
        ("from,to,count\na,a,1\na,b,2", [0, 1], "Nothing leaves “b”"),
        (",a,default\na,90,10", [0, 1], "Nothing leaves “default”"),
        (",a,default\na,9,1\ndefault,,", [0, 1], "Nothing leaves “default”"),
    ],
)
def test_what_was_changed_is_recorded(text, shares, note):
    chain = read(text)
    assert chain.stationary().tolist() == pytest.approx(shares)
    assert note in " ".join(chain.notes)


def test_the_habit_of_columns_decides_where_both_ways_sum_to_one():
    assert read("0 1 0; 0 0 1; 1 0 0", by_columns=True).exact[0] == {2: 1}
    own = matrix_to_csv(cycle(3))
    assert mc.read_matrix(own, by_columns=True).exact == cycle(3).exact


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "empty"),
        ("[]", "empty"),
        (".5,.5\nhalf,.5", "Row “1”, column “0”: “half” is not a number"),
        ("1.5,-.5\n.5,.5", "Row “0”, column “1”: “-.5” is negative"),
        (".5,.5\n1", "Line 2 has 1 value and line 1 has 2"),
        ("1 0 0\n0 .5 .5", "2 rows of 3 values"),
        (",a,a\na,1,0\na,0,1", "Two states are named “a”"),
        (",a,b\na,1,0\nc,0,1", "“b” names only a row or only a column"),
        (".5 .4; .2 .8", "Row “0” sums to 0.9, not 1"),
        ("85.5 5; 20 80", "Row “0” sums to 0.905, not 1"),
        ("from,to,count\na,a,NaN\na,b,2\nb,a,1", "“NaN” is not a number"),
        ("from,to,count\nx,y,n/a\na,b,2\nb,a,1", "Line 2: “n/a” is not a number"),
        ("from,to,count\na,b,2\nb,a,1\nx,y,n/a", "Line 4: “n/a” is not a number"),
        ("day,weather\n1,sun\n2,rain\n3,sun", "Fit page"),
        ("a > b > c\nb > a\na > c", "Fit page"),
        ("from,to\na,b,5\nb,a,1", "Line 2 has more cells"),
        ("0 0; 0 0", "Every value"),
        (",a,b\na,NA,NA\nb,.2,.8", "Row “a”, column “a”: “NA” is not a number"),
        ("[[.5, .5], [.5, .5]", "never closed"),
        ("a,b,.5\na,b,.5\nb,a,1", "Line 2 repeats"),
    ],
)
def test_bad_matrices_name_the_place(text, message):
    with pytest.raises(mc.MarkovError, match=message):
        read(text)


def test_a_picture_is_not_a_matrix():
    with pytest.raises(mc.MarkovError, match="not text"):
        mc.read_matrix(b"\x89PNG\r\n\x1a\n\x00\x00\x00\rIHDR" + bytes(range(256)))


def test_a_ratings_table_with_short_rows_gives_no_chain(shared):
    with pytest.raises(mc.MarkovError, match=r"17 rows of 18 values.*short.*sum to 8\d.*to 9\d"):
        mc.read_matrix(shared / "data" / "sp_2017.csv")


@pytest.mark.parametrize(
    "names",
    [AWKWARD_NAMES, ["from", "to"],
     ["a", "b", "Total"], ["1", "01", "1.0"], ["# a", "#"], ["x"], ["0"],
     ["aa", "Aa", "AA"], ["[1]", "[2]"], ["(0, 1]", "(1, 2]"],
     ["a;b", "c;d"],
     ["a\nb", "-"], ["Sunny", "sunny", *map(str, range(300))]],
)  # fmt: skip
def test_our_own_csv_loads_back_unchanged(names):
    chain = cycle(len(names), names)
    again = mc.read_matrix(matrix_to_csv(chain))
    assert (again.states, again.exact, again.notes) == (chain.states, chain.exact, ())


def test_floats_load_back_to_the_last_bit():
    chain = mc.MarkovChain(np.random.default_rng(1).dirichlet(np.full(7, 0.05), 7))
    assert (mc.read_matrix(matrix_to_csv(chain)).matrix == chain.matrix).all()


def test_our_latex_loads_back():
    chain = mc.MarkovChain([["1/3", "2/3"], ["25%", ".75"]], ["a", "b"])
    assert read(latex_matrix(ChainModel.of(chain))).exact == chain.exact


@given(
    st.integers(2, 5).flatmap(
        lambda n: st.lists(
            st.lists(st.integers(1, 9), min_size=n, max_size=n), min_size=n, max_size=n
        )
    ),
    st.sampled_from([",", ";", "\t", " "]),
    st.booleans(),
    st.booleans(),
)
def test_random_matrices_in_any_layout(counts, separator, header, labelled):
    names = [f"s{at}" for at in range(len(counts))]
    rows = [
        [name] * labelled + [f"{n}/{sum(row)}" for n in row]
        for name, row in zip(names, counts, strict=True)
    ]
    lines = [["state"] * labelled + names] * header + rows
    chain = read("\n".join(map(separator.join, lines)))
    assert chain.exact == tuple({at: F(n, sum(row)) for at, n in enumerate(row)} for row in counts)


PIECES = [
    *"01,;\t\n\n []()%#\"'",
    ".5",
    "a",
    "b",
    "from",
    "to",
    "total",
    "1/2",
    "c(",
    "matrix(",
    "-",
]


@given(st.lists(st.sampled_from(PIECES), max_size=24).map("".join))
def test_any_text_gives_a_chain_or_a_markov_error(text):
    try:
        chain = read(text)
    except mc.MarkovError:
        return
    assert chain.matrix.sum(axis=1) == pytest.approx(1)


TURNED = [[0.1, 0.7, 0.2], [0.2, 0.1, 0.7], [0.7, 0.2, 0.1]]


@pytest.mark.parametrize(
    "text",
    [
        "to \\ from,A,B,C\nA,.1,.2,.7\nB,.7,.1,.2\nC,.2,.7,.1",
        "To/From;A;B;C\nA;.1;.2;.7\nB;.7;.1;.2\nC;.2;.7;.1",
        "to \\ from A B C\nA .1 .2 .7\nB .7 .1 .2\nC .2 .7 .1",
        ",From A,From B,From C\nTo A,.1,.2,.7\nTo B,.7,.1,.2\nTo C,.2,.7,.1",
        "state,to_A,to_B,to_C\nA,.1,.7,.2\nB,.2,.1,.7\nC,.7,.2,.1",
        "From:\nA B C To:\n.1 .2 .7 A\n.7 .1 .2 B\n.2 .7 .1 C",
        ",,From,,\n,,A,B,C\nTo,A,.1,.2,.7\n,B,.7,.1,.2\n,C,.2,.7,.1",
        "Moves\n,,,To,\n,,A,B,C\n,A,.1,.7,.2\nFrom,B,.2,.1,.7\n,C,.7,.2,.1",
        "     Current state\n\tA\tB\tC\nA\t.1\t.2\t.7\nB\t.7\t.1\t.2\nC\t.2\t.7\t.1",
        "to A B C\nfrom\nA 1 7 2\nB 2 1 7\nC 7 2 1",
        "  from\nto A B C\nA 1 2 7\nB 7 1 2\nC 2 7 1",
        "   A B C\n A .1 .7 .2\nFrom B .2 .1 .7\n C .7 .2 .1",
    ],
)
@pytest.mark.parametrize("by_columns", [False, True])
def test_headings_decide_the_direction(text, by_columns):
    chain = read(text, by_columns=by_columns)
    assert (chain.states, chain.matrix.tolist()) == (("A", "B", "C"), TURNED)


def test_headings_outweigh_sums():
    with pytest.raises(mc.MarkovError, match="columns sum to 1"):
        read("from/to,a,b\na,.9,.3\nb,.1,.7")


def test_a_matrix_that_sums_to_one_both_ways_says_how_it_was_read():
    assert "rows were taken as “from”" in read(".1 .2 .7\n.7 .1 .2\n.2 .7 .1").notes[0]
    assert read(".9 .1\n.1 .9").notes == ()


@pytest.mark.parametrize(
    "text",
    [
        "from,1,2,3\n1,12,6,2\n2,1,2,1",
        "    to\nfrom  1 2 3\n   1 12 6 2\n   2  1 2 1",
        "   1 2 3\n1 12 6 2\n2  1 2 1",
    ],
)
def test_counts_with_no_row_for_the_last_state(text):
    chain = read(text)
    assert chain.states == ("1", "2", "3")
    assert chain.matrix.tolist() == [[0.6, 0.3, 0.1], [0.25, 0.5, 0.25], [0, 0, 1]]


@pytest.mark.parametrize("name", ["counts-no-last-row.csv", "counts-r-table.txt"])
def test_shared_counts(shared, name):
    chain = mc.read_matrix(shared / "cases" / "files" / name)
    assert (chain.exact[0][1], chain.absorbing_states()) == (F(15, 140), ["3"])


@pytest.mark.parametrize("rows", [("0.9,0,0.1", "0.25,0,0.75"), ("90,0,10", "25,0.00,75")])
def test_unused_grades_are_dropped_and_named(rows):
    chain = read(",AAA,AA,A\nAAA,{}\nAA,0,0.00,0\nA,{}".format(*rows))
    assert (chain.states, chain.exact) == (("AAA", "A"), EXPECTED)
    assert "“AA”" in chain.notes[0]


def test_percent_with_one_column_off_is_a_question():
    text = "80 10 30\n15 70 30\n5 10 40"
    with pytest.raises(mc.Undecided, match=r"percent by columns.*second column.*90") as asked:
        read(text)
    percent, counts = asked.value.options
    assert read(text, **counts).exact[0][0] == F(80, 120)
    with pytest.raises(mc.MarkovError, match=r"Column “1” sums to 0\.9"):
        read(text, **percent)


def test_the_one_column_that_is_off_is_blamed():
    with pytest.raises(mc.MarkovError, match=r"Column “1” sums to 1\.1.*second column"):
        read(".7 .1 .3\n.2 .8 .3\n.1 .2 .4")


@pytest.mark.parametrize(
    "text",
    [
        "-3 3 0\n4 -7 3\n0 4 -4",
        "-3 4 0\n3 -7 4\n0 3 -4",
        "Q = [-3 3 0; 4 -7 3; 0 4 -4]",
        ",a,b,c\na,−3,3,\nb,4,−7,3\nc,,4,−4",
        "from,to,rate\na,b,3\nb,a,4\nb,c,3\nc,b,4",
        "From;To;Rate (per hour)\na;a;-3\na;b;3\nb;a;4\nb;c;3,0\nc;b;4",
    ],
)
def test_rates_are_never_counts(text):
    chain = read(text)
    assert isinstance(chain, mc.ContinuousChain)
    assert chain.stationary(exact=True).tolist() == [F(16, 37), F(12, 37), F(9, 37)]


@pytest.mark.parametrize(
    "text",
    ["1 2\n1 3\n2 3", "id,from,to\n7,1,2\n8,1,3\n9,2,3", "1 -> 2\n1 -> 3\n2 -> 3", "a,b\na,c\nb,c"],
)
def test_links(text):
    assert read(text).matrix.tolist() == [[0, 0.5, 0.5], [0, 0, 1], [0, 0, 1]]


NAMES = [
    "1·5 –3",
    "# other",
    "1 000",
    "Home",
    "home",
    "a > b",
    "a & b_",
    " x ",
    "\\{",
    "From",
    "total",
]


@pytest.mark.parametrize("size", [len(NAMES), 60, 230])
@pytest.mark.parametrize("density", [0, 1])
@pytest.mark.parametrize("make", [mc.MarkovChain.from_counts, mc.ContinuousChain])
def test_any_export_loads_back(size, density, make):
    counts = np.random.default_rng(1).integers(0, 4, (size, size)) * density + np.eye(size, k=1)
    counts[-1] = 0
    counts[-1, -1] = make is not mc.ContinuousChain
    if make is mc.ContinuousChain:
        np.fill_diagonal(counts, 0)
    chain = make(counts.astype(int), [*map(str, range(size - len(NAMES))), *NAMES])
    text = matrix_to_csv(chain)
    again = mc.read_matrix(text)
    assert b"/" not in text
    assert (type(again), again.states) == (type(chain), chain.states)
    assert (again.sparse != chain.sparse).nnz == 0
    assert size > 60 or not chain.exact or again.exact == chain.exact


@pytest.mark.parametrize("by_columns", [False, True])
def test_our_latex_keeps_names_and_direction(by_columns):
    chain = cycle(len(NAMES), NAMES)
    again = read(latex_matrix(replace(ChainModel.of(chain), by_columns=by_columns)))
    assert (again.states, again.exact) == (chain.states, chain.exact)


def test_a_data_frame_and_a_packed_file():
    frame = pd.DataFrame([[9, 1], [1, 3]], ["sun", "rain"], ["sun", "rain"])
    assert mc.read_matrix(frame).exact == EXPECTED
    assert mc.read_matrix(gzip.compress(frame.to_csv().encode())).exact == EXPECTED


@pytest.mark.parametrize("rows", [12, 20_000])
@pytest.mark.parametrize(
    ("header", "row"),
    [
        ("user,time,page", "u{0},2024-01-0{1},home"),
        ("id,wave,state", "{0},{1},{1}"),
        ("id,2020,2021,2022,2023", "f{0},A,B,B,A"),
        ("", "u{0},home,{1}"),
    ],
)
def test_observations_are_sent_to_fit_from_their_first_lines(header, row, rows):
    lines = [header, *(row.format(at // 3, at % 3 + 1) for at in range(2 * rows))]
    unreadable_end = '\n"' * (rows > 100)
    with pytest.raises(mc.MarkovError, match="Fit page"):
        read("\n".join(lines) + unreadable_end)
