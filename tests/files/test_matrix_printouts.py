"""Matrices as consoles, books and journals print them."""

from fractions import Fraction as F

import pytest

import markov_core as mc
from markov_core.document.chain_model import ChainModel
from markov_core.document.document import Document
from markov_core.files.source import Source
from markov_core.views.build.importing import imported
from tests.chains import cycle
from tests.files.test_matrix_file import EXPECTED, read

STEPS = Document(ChainModel.of(cycle(2)))
RATES = STEPS.switch_to(True)


def pasted(document, text):
    return imported(document, Source.pasted(text, "Pasted")).model


@pytest.mark.parametrize(
    "text",
    [
        "> P\n     [,1] [,2]\n[1,] 0.90 0.10\n[2,] 0.25 0.75\n> ",
        "> P <- matrix(c(.9, .1,\n+ .25, .75), 2, byrow = TRUE)",
        "P\n##      [,1] [,2]\n## [1,] 0.90 0.10\n## [2,] 0.25 0.75",
        "In [3]: P\nOut[3]: \narray([[0.9 , 0.1 ],\n       [0.25, 0.75]])",
        "2×2 Matrix{Float64}:\n 0.9  0.1\n 0.25  0.75",
        "{0: {0: .9, 1: .1}, 1: {0: 1 / 4, 1: .75}}",
        '{"0": {"0": 0.9, "1": 0.1},\n "1": {"0": 0.25, "1": 0.75}}',
        r"P = \bordermatrix{ & 0 & 1 \cr 0 & .9 & .1 \cr 1 & 1/4 & 3/4 \cr}",
        r"12. \begin{pmatrix} .9 & .1 \\ .25 & .75 \end{pmatrix}",
        r"P = \left( \begin{array}{cc} .9 & .1 \\ .25 & .75 \end{array} \right)",
        r"\[ P =" "\n" r"\begin{pmatrix} .9 & .1 \\ .25 & .75 \end{pmatrix} \]",
        "0.9 0.1 0.25 0.75",
        "90 % 10 %\n25 % 75 %",
        "9 / 10  1 / 10\n1 / 4  3 / 4",
    ],
)
def test_printouts_of_one_matrix(text):
    chain = read(text)
    assert chain.exact == EXPECTED
    assert chain.states in (("0", "1"), ("1", "2"))


@pytest.mark.parametrize(
    ("text", "states"),
    [
        ("  State 1 State 2\nState 1 .9 .1\nState 2 .25 .75", ("State 1", "State 2")),
        ("Lower class .9 .1\nRich .25 .75", ("Lower class", "Rich")),
        ("next a b\nprev\na 9 1\nb 1 3", ("a", "b")),
        (",R,S\nSunny,.1,.9\nRainy,.75,.25", ("Sunny", "Rainy")),
    ],
)
def test_names(text, states):
    assert (read(text).states, read(text).exact) == (states, EXPECTED)


@pytest.mark.parametrize(
    "text", [",a,b,N\na,90,10,120\nb,25,75,80", ",Issuers,a,b\na,120,.9,.1\nb,80,.25,.75"]
)
def test_a_column_of_sample_sizes_is_left_out_and_named(text):
    chain = read(text)
    assert (chain.states, chain.exact) == (("a", "b"), EXPECTED)
    assert chain.notes[0].startswith("Left out")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("\ta\tb\na\t0.90***\t0.10*\nb\t0.25** (0.02)\t0.75", r"“0.90\*\*\*” is not a number"),
        ("\ta\tb\na\t18 (90.0)\t2 (10.0)\nb\t5 (25.0)\t15 (75.0)", "“18 .90.0.” is not a number"),
        ("\ta\tb\na\t.9\t.1\n\t(.01)\t(.01)\nb\t.25\t.75\n\t(.02)\t(.02)", "names no state"),
        ("0·9 0·1\n0·25 0·75", "“0·9” is not a number"),
        ("     [,1]\n[1,] 0.90\n[2,] 0.25\n     [,2]\n[1,] 0.10\n[2,] 0.75", "Line 2 has 2 values"),
        ("Columns 1 through 2\n0 1\n0 0\n.5 .5\nColumn 3\n0\n1\n0", "has 2 values"),
    ],
)
def test_annotated_and_wrapped_tables_are_refused_with_the_place(text, message):
    with pytest.raises(mc.MarkovError, match=message):
        read(text)


def test_a_rare_end_is_a_state_and_a_row_without_a_column_is_named():
    assert read(",a,b,dead\na,89,10,1\nb,25,74,1").absorbing_states() == ["dead"]
    assert "“Ergodic”" in read(",a,b\na,.9,.1\nb,.25,.75\nErgodic,.71,.29").notes[0]


@pytest.mark.parametrize(
    "text",
    [
        r"Q = \frac{1}{1000}\begin{pmatrix} -1 & 1 \\ 2 & -2 \end{pmatrix}",
        r"Q = 10^{-3} \cdot \left[\begin{matrix} –1 & 1 \\ 2 & –2 \end{matrix}\right]",
        r"$\tfrac{1}{1000}\begin{pmatrix} -1 & 1 \\ 2 & -2 \end{pmatrix}$",
        "Q =\n\n   1.0e-03 *\n\n   -1.0000    1.0000\n    2.0000   -2.0000\n",
        "Q = (1/1000) * np.array([[-1, 1], [2, -2]])",
        "Q <- rbind(c(-1, 1), c(2, -2)) / 1000",
        "[-1 1; 2 -2] * 0.001;",
        r"Q = \frac14 \begin{pmatrix} 0 & 1 \\ 2 & 0 \end{pmatrix}",
    ],
)
def test_a_common_factor_of_rates_is_never_dropped(text):
    with pytest.raises(mc.MarkovError, match="common factor"):
        read(text)


def test_a_common_factor_of_probabilities_changes_nothing():
    assert read(r"\frac{1}{20}\begin{pmatrix} 18 & 2 \\ 5 & 15 \end{pmatrix}").exact == EXPECTED


@pytest.mark.parametrize(
    "text",
    ["t(rbind(c(1, 1), c(3, 1)))", r"\begin{bmatrix} 1 & 1 \\ 3 & 1 \end{bmatrix}^{\top}"],
)
def test_a_transposition_in_code_is_carried_out(text):
    assert read(text).exact[0][1] == F(3, 4)


@pytest.mark.parametrize(
    "text",
    ["P(A|A) = 0.7\nP(B|A) = 0.3", r"Q = \lambda \begin{pmatrix} -1 & 1 \\ 1 & -1 \end{pmatrix}"],
)
def test_what_is_not_understood_gives_no_chain(text):
    with pytest.raises(mc.MarkovError):
        read(text)


@pytest.mark.parametrize("text", ["– 3\n4 –", "* 3\n4 *", "0 3/2\n2 0"])
def test_an_empty_diagonal_is_a_question_unless_rates_are_on(text):
    with pytest.raises(mc.Undecided) as asked:
        read(text)
    for chain in read(text, **asked.value.options[0]), pasted(RATES, text).chain:
        assert chain.stationary(exact=True).tolist() == [F(4, 7), F(3, 7)]


def test_the_rates_switch_never_overrules_what_the_numbers_say():
    assert pasted(RATES, "0 3\n4 0").chain.is_continuous
    assert not pasted(STEPS, "0 3\n4 0").chain.is_continuous
    assert pasted(RATES, ".9 .1\n.25 .75").chain.exact == EXPECTED
    with pytest.raises(mc.Undecided, match="rates or probabilities"):
        pasted(RATES, "0 1\n1 0")


@pytest.mark.parametrize(
    ("document", "text", "by_columns"),
    [
        (STEPS, r"\begin{pmatrix} 1-\alpha & \alpha \\ \beta & 1-\beta \end{pmatrix}", False),
        (STEPS, r"\begin{pmatrix} \frac{1}{1+\alpha} & \frac{\alpha}{1+\alpha} \\"
                r"\frac{\beta}{1+\alpha} & rest \end{pmatrix}", False),
        (STEPS, "1-α β\nα 1-β", True),
        (STEPS, "-α β\nα -β", True),
        (RATES, "0 α\nβ 0", False),
    ],
)  # fmt: skip
def test_letters_as_books_print_them(document, text, by_columns):
    model = pasted(document, text)
    chain = model.family.at(α="1/4", β="1/2")
    assert (chain.stationary(exact=True)["0"], model.by_columns) == (F(2, 3), by_columns)


def test_q_for_one_minus_p_and_names_that_are_no_letters():
    assert list(pasted(STEPS, "1 0 0\nq 0 p\n0 0 1").letters) == ["q", "p"]
    assert pasted(STEPS, ",A,B\nA,.4,.1\nB,.2,.3").draft.rows == ("A", "B")


BY_ROWS = "sun,9,1\nrain,1,3"
BY_COLUMNS = "sun,18,1\nrain,2,3"
LISTED = [("sun", "sun", 9), ("sun", "rain", 1), ("rain", "sun", 1), ("rain", "rain", 3)]


def listed(header, line):
    return "\n".join([header, *(line.format(*move, at=at) for at, move in enumerate(LISTED))])


@pytest.mark.parametrize(
    "text",
    [
        f"From → / To ↓,sun,rain\n{BY_COLUMNS}",
        f"To → From ↓,sun,rain\n{BY_ROWS}",
        f"From (columns) / To (rows),sun,rain\n{BY_COLUMNS}",
        f"Destination/Origin,sun,rain\n{BY_COLUMNS}",
        f"next \\ current,sun,rain\n{BY_COLUMNS}",
        f"current \\ previous,sun,rain\n{BY_COLUMNS}",
        ",,Previous state,\n,,sun,rain\nCurrent state,sun,18,1\n,rain,2,3",
        "pd.DataFrame({'sun': [18, 1], 'rain': [2, 3]}, index=['sun', 'rain'])",
        "pd.DataFrame([[1, 3], [9, 1]], columns=['sun', 'rain'], index=['rain', 'sun'])",
        ",from.sun,from.rain\nto.sun,18,1\nto.rain,2,3",
        ",,Today,\n,,sun,rain\nTomorrow,sun,18,1\n,rain,2,3",
        '"","sky","sun","rain"\n"1","sun",9,1\n"2","rain",1,3',
        ",Total,sun,rain\nTotal,14,10,4\nsun,10,9,1\nrain,4,1,3",
        ",sun,rain,Totaal\nsun,9,1,10\nrain,1,3,4\nTotaal,10,4,14",
        ",sun,rain,\nsun,9,1,10\nrain,1,3,4\n,10,4,14",
        "| | **sun** | **rain** |\n|:--|--:|--:|\n| **sun** | `9` | $1$ |\n| **rain** | 1 | 3 |",
        "sky | sun   rain | Total\n sun | 90.0   10.0 | 100.0\n rain | 25.0   75.0 | 100.0",
        "#>      sun rain\n#> sun    9    1\n#> rain   1    3",
        "> table(x[-n], x[-1])\n     sun rain\nsun    9    1\nrain   1    3",
        "A 2 - dimensional chain with the following states:\nsun rain\nsun 9 1\nrain 1 3",
        "sun rain\nsun 9 1\nrain 1 3\nSource: Weather Office, 2023.",
        "sun rain\nsun 9,000 1,000\nrain 100 300",
        r"\begin{tabular}{ccc} & \multicolumn{2}{c}{From} \\ \cline{2-3} To & sun & rain \\"
        r"sun & 18 & 1 \\ rain & 2 & 3 \end{tabular}",
        listed("next_state,state,n", "{1},{0},{2}"),
        listed("page,prev_page,n", "{1},{0},{2}"),
        listed("current,previous,n", "{1},{0},{2}"),
        listed("old_status,new_status,n", "{0},{1},{2}"),
        listed(",Var1,Var2,Freq", "{at},{0},{1},{2}"),
        listed("from to n\n<chr> <chr> <int>", "{at} {0} {1} {2}"),
        listed("", "{0} -> {1} [label={2}];"),
        "P(sun -> sun) = .9\nP(sun -> rain) = .1\nP(rain -> sun) = 1/4\nP(rain -> rain) = 3/4",
        "from,to,transition rate\nsun,sun,.9\nsun,rain,.1\nrain,sun,.25\nrain,rain,.75",
    ],
)
def test_headings_totals_and_markup_leave_the_same_chain(text):
    chain = read(text)
    shares = chain.to_frame().loc[["sun", "rain"], ["sun", "rain"]]
    assert (len(chain.states), shares.to_numpy().tolist()) == (2, [[0.9, 0.1], [0.25, 0.75]])


@pytest.mark.parametrize(
    "text",
    [
        "matrix(c(18, 2, 1, 3), 2, 2, TRUE)",
        "structure(c(18, 1, 2, 3), dim = c(2L, 2L))",
        "[9//10 1//10; 1//4 3//4]",
        "P = [.9 .1; ... % From sun.\n .25 ... % From rain.\n .75]",
        r"\begin{pmatrix} \nicefrac{9}{10} & {1 \over 10} \\ .25 & .75 \end{pmatrix}",
        "np.transpose([[18, 1], [2, 3]])",
        "np.array([[18, 1], [2, 3]]).transpose()",
        "byRow <- TRUE\nP <- matrix(c(18, 2, 1, 3), byrow = byRow, nrow = 2)",
        "\\begin{pmatrix} .9 & .1 \\\\ % Sun.\n.25 & .75 % Rain.\n\\end{pmatrix}",
        "Table 1\nYear 2020\nPage 3\n.9,.1\n.25,.75",
        "9 1 10\n1 3 4\n10 4 14",
    ],
)
def test_other_spellings_of_a_bare_square(text):
    assert read(text).exact == EXPECTED


def test_an_export_whose_last_column_is_halves_has_no_totals():
    assert read("from \\ to,# a,total\n# a,0.5,0.5\ntotal,0.5,0.5").states == ("# a", "total")


def test_a_list_says_which_way_it_took_headings_that_do_not_tell():
    assert "Took “a” as “from” and “b” as “to”." in read(listed("a,b,n", "{0},{1},{2}")).notes
