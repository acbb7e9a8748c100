from fractions import Fraction as F

import pytest
from hypothesis import given
from hypothesis import strategies as st

from markov_core import MarkovError
from markov_core.chain.editing.draft import Draft


def draft(text):
    cells = tuple(tuple(row.split()) for row in text.split(";"))
    names = tuple("ABCD"[: len(cells)])
    return Draft(names, names, cells)


def test_printed_rounding_is_rescaled_and_named():
    review = draft(".333 .333 .333; .5 .25 .25; .7 .2 .1").review()
    assert review.values[0] == [F(1, 3)] * 3
    assert review.notes == ("Rescaled row “A”, off 1 only by rounding.",)


@pytest.mark.parametrize(
    "row", [".5 .4 0", ".3 .3 .3", ".333 .333 .331", "1/3 1/3 33/100", "0 0 0"]
)
def test_other_rows_that_are_off_are_faults(row):
    review = draft(f"1 0 0; {row}; 0 0 1").review()
    assert review.values is None
    assert [fault.row for fault in review.faults] == [1]
    assert "Row “B” sums to" in review.faults[0].message


@pytest.mark.parametrize("text", [".9 .3; .1 .7", ".5 .4; .5 .6", ".5 .49; .5 .51"])
def test_columns_that_sum_to_one_are_noticed_before_any_rescaling(text):
    assert draft(text).review().columns_sum_to_one
    assert draft(text).review().values is None
    assert not draft(text).transposed().review().faults


def test_messages_follow_the_way_the_matrix_is_written():
    typed = draft("1 x; .5 .4")
    assert [fault.message[:19] for fault in typed.review(by_columns=True).faults] == [
        "Row “B”, column “A”",
        "Column “B” sums to ",
    ]


def test_remedies():
    typed = draft(".5 .4; .1 .9")
    assert typed.rescaled([0]).cells[0] == ("5/9", "4/9")
    assert typed.with_rest_on_diagonal([0]).cells[0] == ("0.6", ".4")


def test_a_repeated_name_is_a_fault_that_keeps_the_cells():
    typed = draft("1 0; 0 1").with_states(["A", "A"])
    assert "Two states are named “A”" in typed.review().faults[0].message


def test_adding_and_removing_states():
    grown = draft(".5 .5; 1 0").with_state()
    assert grown.review().values == [[F(1, 2), F(1, 2), 0], [1, 0, 0], [0, 0, 1]]
    assert grown.without_state(2) == draft(".5 .5; 1 0")
    with pytest.raises(MarkovError, match="at least one state"):
        draft("1").without_state(0)


@given(
    st.lists(st.integers(0, 10**6), min_size=4, max_size=4).filter(any),
    st.integers(0, 3),
    st.integers(0, 99),
)
def test_a_slider_keeps_the_sum_and_the_other_arrows(weights, column, percent):
    row = " ".join(f"{weight}/{sum(weights)}" for weight in weights)
    moved = draft(f"{row}; 1 0 0 0; 1 0 0 0; 1 0 0 0").with_share(0, column, F(percent, 100))
    shares = moved.numbers(0)
    assert (sum(shares), shares[column]) == (1, F(percent, 100))
    rest = sum(weights) - weights[column]
    for at in {0, 1, 2, 3} - {column} if rest else ():
        assert bool(shares[at]) == bool(weights[at])
        assert shares[at] == pytest.approx((1 - shares[column]) * weights[at] / rest, abs=0.002)
