"""Expressions give what arithmetic by hand gives, and any text gives a value or a MarkovError."""

import math
import random
from fractions import Fraction as F

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from markov_core import MarkovError
from markov_core.family.expressions import parse_expression

AT = {"p": F(1, 3), "q": F(1, 5), "λ": 2, "μ": 3, "x": 7, "N": 10, "lambda": 4, "p1": F(1, 2)}


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("", 0), ("1/3", F(1, 3)), ("25%", F(1, 4)), ("0,25", F(1, 4)), ("½", F(1, 2)),
        ("(0.5)", F(1, 2)), ("1e-3", F(1, 1000)), ("0.202*0.509", F(102818, 10**6)),
        ("1-p", F(2, 3)), ("1 − p", F(2, 3)), ("2p", F(2, 3)), ("p^2", F(1, 9)), ("p²", F(1, 9)),
        ("2p^2", F(2, 9)), ("-p^2", F(-1, 9)), ("2^-1", F(1, 2)), ("2^3^2", 512),
        ("λ/(λ+μ)", F(2, 5)), ("\u00b5", 3), ("lambda/8", F(1, 2)), ("p₁", F(1, 2)),
        ("p(1-p)", F(2, 9)), ("(1-p)(1-q)", F(8, 15)), ("p q", F(1, 15)), ("½p", F(1, 6)),
        ("0,5p", F(1, 6)), ("1 - 0,25", F(3, 4)), ("100% - 25%", F(3, 4)), ("30% * p", F(1, 10)),
        ("x % 4", 3), ("(x + 8) mod 13", 2), ("17 % 5", 2), ("-1 % N", 9), ("x // 2", 3),
        ("min(1,2)", 1), ("max(x, 2, N)", 10), ("abs(3 - x)", 4), ("comb(N, 3)", 120),
        ("xor(x, 2)", 5),
        ("comb(3, 5)", 0), ("floor(x/2) + ceil(x/2)", 7), ("0 < x < N", 1), ("0 < N < x", 0),
        ("x = 7 and not N ≤ 3", 1), ("x ≠ 7 or false", 0), ("x in {1, 7}", 1), ("x in [1,2]", 0),
        ("x not in 1..N-4", 1), ("p if x > 9 else q", F(1, 5)), ("1 if x else 1/0", 1),
        ("(x > 0) * p", F(1, 3)), ("jump(x, {7: 2, 2: 9})", 2), ("jump(N, {7: 2})", 10),
    ],
)  # fmt: skip
def test_values_are_exact(text, value):
    found = parse_expression(text).value(AT)
    assert found == value
    assert isinstance(found, F)


def test_irrational_values_are_floats():
    assert parse_expression("1 - exp(-p)").value(AT) == pytest.approx(1 - math.exp(-1 / 3))
    assert parse_expression("2^(1/2)").value() == pytest.approx(math.sqrt(2))


def test_a_word_of_known_letters_is_their_product():
    assert parse_expression("2pq^2", letters="pq").value(AT) == F(2, 75)
    assert parse_expression("2pq").letters == ("pq",)
    assert parse_expression("0.2x").letters == ("x",)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("1/2p", "below the bar"), ("0.2 0.3", "sign is missing"), ("0.2.3", "sign is missing"),
        ("1/(1-p)(1-q)", "below the bar"), ("1½", "sign is missing"),
        ("1,200p", "1200 or 1.200"), ("25%p", "percentage"),
        ("sin(p)", "functions are"), ("(1-p", "brackets"), ("p.real", "cannot hold"),
        ("__import__('os')", "cannot hold"), ("abs(1, 2)", "one value"), ("1..5", "Write it like"),
        ("1/0", "divides by zero"), ("9^9^9^9", "too large"), ("comb(10^9, 10^8)", "too large"),
        ("(-1)^0.5", "no value"), ("1+" * 300 + "1", "longer than"), ("-" * 200 + "p", "nested"),
        ("z", "needs a value for “z”"), ("1 < (1 < (1 < 2 < 3) < 3) < 3", "nest"),
    ],
)  # fmt: skip
def test_refusals_name_the_cause(text, words):
    with pytest.raises(MarkovError, match=words):
        parse_expression(text).value(AT)


def random_arithmetic(draw, depth):
    """Text, with its value at x worked out apart from the parser."""
    if not depth:
        number = F(draw.randint(0, 30), 10)
        return draw.choice([("x", lambda x: x), (str(float(number)), lambda x: number)])
    (left, f), (right, g) = (random_arithmetic(draw, draw.randrange(depth)) for _ in range(2))
    return draw.choice(
        [
            (f"({left} + {right})", lambda x: f(x) + g(x)),
            (f"({left} - {right})", lambda x: f(x) - g(x)),
            (f"({left})({right})", lambda x: f(x) * g(x)),
            (f"({left} / (1 + {right}^2))", lambda x: f(x) / (1 + g(x) ** 2))
            if right == "x"
            else (f"abs({left})", lambda x: abs(f(x))),
            (f"min({left}, {right})", lambda x: min(f(x), g(x))),
            (f"({left} <= {right})", lambda x: F(f(x) <= g(x))),
        ]
    )


def test_numbers_and_both_kinds_of_array_agree_with_fractions():
    draw = random.Random(1)
    for _ in range(200):
        text, function = random_arithmetic(draw, 4)
        expression, expected = parse_expression(text), [function(F(x)) for x in range(5)]
        assert [expression.value({"x": x}) for x in range(5)] == expected
        exact, floats = (
            expression.evaluate({"x": np.arange(5).astype(k)}) for k in (object, float)
        )
        assert list(np.broadcast_to(exact, 5)) == expected
        assert np.broadcast_to(floats, 5).astype(float) == pytest.approx(np.array(expected, float))


SPACED = (
    "p x N 0 1 2 .5 0,25 1e300 999999 % ( ) ( ) { } , : .. + - * / // ^ ^ = < ≥ and or not in if "
    "else min( comb( jump( exp( log( floor( ² ½ λ _ ' \\ \n \0 lambda ٣"
)
PIECES = SPACED.split(" ")


def check_any_text(text):
    try:
        expression = parse_expression(text)
        value = expression.value(dict.fromkeys(expression.letters, 3))
    except MarkovError:
        return False
    assert math.isfinite(value)
    return True


@settings(derandomize=True, max_examples=300, deadline=None, database=None)
@given(st.text(max_size=30) | st.lists(st.sampled_from(PIECES), max_size=12).map("".join))
def test_any_text_gives_a_value_or_a_markov_error(text):
    check_any_text(text)


def test_fuzzing_by_mutation():
    """Texts that could be read are kept and changed further, to reach deep into the grammar."""
    draw, kept = (
        random.Random(2),
        [["p"], ["min(", "x", ",", "2", ")"], ["x", "in", "1", "..", "N"]],
    )
    for _ in range(6_000):
        pieces = list(draw.choice(kept))
        at = draw.randint(0, len(pieces))
        added = draw.choice([draw.choices(PIECES, k=2), [draw.choice(PIECES), *draw.choice(kept)]])
        pieces[at : at + draw.randint(0, 1)] = added
        if check_any_text(" ".join(pieces)):
            kept.append(pieces)
    assert len(kept) > 300
