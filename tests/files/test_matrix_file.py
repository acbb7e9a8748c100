import io
from fractions import Fraction as F

import numpy as np
import openpyxl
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
        ("0 0; 0 0", "Every value"),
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
