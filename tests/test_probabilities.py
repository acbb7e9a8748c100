from fractions import Fraction

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from markov_core import MarkovError, Undecided
from markov_core.amounts import parse_amount, parse_amounts
from markov_core.probabilities import format_cell, format_number, parse_number, parse_probability


@pytest.mark.parametrize(
    "text",
    ["0.25", ".25", "0,25", "1/4", " 1 / 4 ", "25%", "25 %", "25,0\xa0%", "2.5e-1", "¼", "+0.25"],
)
def test_spellings_of_a_quarter(text):
    assert parse_probability(text) == Fraction(1, 4)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("half", "not a number"),
        ("nan", "not a number"),
        ("inf", "not a number"),
        ("1,23.5", "not a number"),
        ("1½", "not a number"),
        ("1_0", "not a number"),
        ("-0.1", "negative"),
        ("−0.1", "negative"),
        ("1/0", "divides by zero"),
        ("1e999999999", "out of range"),
        ("1e-390", "out of range"),
        ("1" * 5000, "longer than"),
    ],
)
def test_bad_numbers_name_the_place_and_cause(text, cause):
    with pytest.raises(MarkovError, match=f"Line 3: .*{cause}"):
        parse_probability(text, "Line 3")


@given(st.fractions(max_denominator=10**30).filter(lambda value: abs(value) < 1e300))
def test_fractions_read_back_exactly(value):
    assert parse_number(format_cell(value)) == value


@given(st.floats(0, 1))
def test_floats_read_back_exactly(value):
    assert float(parse_number(format_cell(value))) == value


@given(st.text("0123456789./,%eE-+ x", max_size=9))
def test_any_text_is_the_number_python_reads_or_an_error(text):
    try:
        found = parse_number(text)
    except MarkovError:
        return
    assume(text.count(",") + text.count(".") < 2)  # Otherwise one of them may group thousands.
    plain = text.replace(" ", "").replace(",", ".")
    top, _, bottom = plain.removesuffix("%").partition("/")
    assert found == Fraction(top or 0) / Fraction(bottom or 1) / (100 if "%" in plain else 1)


@pytest.mark.parametrize("gap", [1e-4, 4e-5, 1e-5, 3e-9, 1e-11])
def test_a_near_certainty_never_prints_as_one(gap):
    assert float(format_number(1 - gap)) < 1


@pytest.mark.parametrize(
    ("text", "value"),
    [("1,234.5", 1234.5), ("1.234,5", 1234.5), ("$1,200,000", 1.2e6), ("1 200", 1200),
     ("(40)", -40), ("0,250", 0.25), ("1,25", 1.25), ("1.125", 1.125), ("-3/4", -0.75), (1.2, 1.2)],
)  # fmt: skip
def test_amounts_with_one_reading(text, value):
    assert float(parse_amount(text)) == value


@pytest.mark.parametrize(
    ("text", "readings"),
    [("1,200", ["1200", "1.2"]), ("-€2,125", ["-2125", "-2.125"]), ("1.500", ["1.5", "1500"])],
)
def test_an_amount_with_two_readings_is_asked_about(text, readings):
    with pytest.raises(Undecided, match="The reward") as asked:
        parse_amount(text, "The reward")
    answers = [parse_amount(**option) for option in asked.value.options]
    assert answers == list(map(Fraction, readings))


@pytest.mark.parametrize(
    ("text", "rows"),
    [("1 2 3", [[1, 2, 3]]), ("1,2,3,", [[1, 2, 3]]), ("100,200,300", [[100, 200, 300]]),
     ("1, 2,3", [[1, 2, 3]]), ("0,5 1,5", [[0.5, 1.5]]), ("1,000; 0,5", [[1, 0.5]]),
     ("1,000 2.5", [[1000, 2.5]]), ("[1, 2]", [[1, 2]]), ("1 / 2\t1\n\n3 4", [[0.5, 1], [3, 4]])],
)  # fmt: skip
def test_lists_of_amounts(text, rows):
    assert parse_amounts(text) == rows


@pytest.mark.parametrize("text", ["1,000 2,000 500", "1,000, 2,000, 500"])
def test_a_list_with_two_readings_is_asked_about(text):
    with pytest.raises(Undecided) as asked:
        parse_amounts(text)
    answers = [parse_amounts(**option) for option in asked.value.options]
    assert answers == [[[1000, 2000, 500]], [[1, 2, 500]]]


@pytest.mark.parametrize("text", ["1 000 2 000", "1,000,2,000"])
def test_thousands_are_not_split_into_amounts(text):
    with pytest.raises(MarkovError, match="thousands"):
        parse_amounts(text)
