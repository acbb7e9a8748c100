"""Formulas against the textbook's, SymPy's own solver, and powers of the matrix in numbers."""

import random
from fractions import Fraction as F

import numpy as np
import pytest
import sympy
from scipy.linalg import expm

from markov_core import ChainFamily, MarkovError, example
from markov_core.family.symbolic.rational_functions import FormulaTooLarge
from markov_core.family.symbolic.typesetting import as_latex, as_text

a, p, q, n, t = sympy.symbols("a p q n t")
RUIN = ChainFamily.from_rules(
    {"x": "0..N"}, [("0 < x < N", "x + 1", "p"), ("0 < x < N", "x - 1", "1 - p")]
)


def typed(text, **options):
    return ChainFamily([row.split() for row in text.split(";")], **options)


def same(left, right):
    return sympy.cancel(left - right) == 0


def test_the_stationary_law_of_two_states():
    first, second = typed("p 1-p; q 1-q").stationary()
    assert same(first, q / (1 - p + q))
    assert as_text(second) == "(1 - p)/(1 - p + q)"
    assert as_latex(second) == r"\frac{1 - p}{1 - p + q}"


def test_umbrellas():
    shares = typed("0 0 0 1; 0 0 1-p p; 0 1-p p 0; 1-p p 0 0").stationary()
    assert as_text(p * shares["0"]) == "p*(1 - p)/(4 - p)"


def test_ruin():
    ratio, wins = (1 - p) / p, RUIN.hitting_probabilities(5, N=5)
    times = RUIN.hitting_times([0, 5], N=5)
    for x in range(6):
        assert same(wins[str(x)], (1 - ratio**x) / (1 - ratio**5))
        assert same(times[str(x)], (x - 5 * wins[str(x)]) / (1 - 2 * p))
    assert RUIN.absorption_probabilities(N=5)["5"].tolist() == wins.tolist()
    assert RUIN.absorption_times(N=5).tolist() == times.tolist()
    assert RUIN.hitting_times(5, N=5)["2"] == sympy.oo
    assert RUIN.hitting_probabilities(5, N=5, p="1/2")["2"] == sympy.Rational(2, 5)
    assert RUIN.exceptions(N=5) == [sympy.Eq(p, 0), sympy.Eq(p, 1)]
    with pytest.raises(MarkovError, match="value for “N”"):
        RUIN.hitting_times(0)


def test_rates_and_return_times():
    queue = typed("0 λ 0; μ 0 λ; 0 μ 0", rates=True)
    up, down = sympy.symbols("λ μ")
    assert same(queue.stationary()["2"], up**2 / (up**2 + up * down + down**2))
    assert same(typed("1-p p; q rest").return_times()["0"], (p + q) / q)


@pytest.mark.parametrize("seed", range(4))
def test_random_families_agree_with_sympy(seed):
    draw, cells = (
        random.Random(seed),
        {"p/4": p / 4, "q/5": q / 5, "1/7": F(1, 7), "p q/4": p * q / 4},
    )
    rows = [["rest" if i == j else draw.choice(list(cells)) for j in range(4)] for i in range(4)]
    matrix = sympy.Matrix([[cells.get(cell, 0) for cell in row] for row in rows])
    generator = matrix - sympy.diag(*(matrix * sympy.ones(4, 1)))
    family, at = ChainFamily(rows), {p: F(2, 7), q: F(3, 11)}
    shares = sympy.Matrix([family.stationary().tolist()]).subs(at)
    assert (shares * generator.subs(at), sum(shares)) == (sympy.zeros(1, 4), 1)
    times = (-generator.subs(at)[1:, 1:]).solve(sympy.ones(3, 1))
    assert [time.subs(at) for time in family.hitting_times(0)[1:]] == list(times)


def test_powers_as_a_textbook_writes_them():
    four = typed("rest a a a; a rest a a; a a rest a; a a a rest")
    assert as_text(four.power().iloc[0, 0]) == "1/4 + 3*(1 - 4*a)^n/4"
    city = ChainFamily.from_chain(example("city and suburbs"))
    start = city.power({"city": "0.6", "suburbs": "0.4"})
    assert (
        start["city"] == sympy.Rational(3, 8) + sympy.Rational(9, 40) * sympy.Rational(23, 25) ** n
    )
    assert typed("-1 1; 4 -4", rates=True).power().iloc[0, 0] == (4 + sympy.exp(-5 * t)) / 5
    assert typed("1-n n; 0 1").power().iloc[0, 0] == (1 - n) ** sympy.Symbol("k")


@pytest.mark.parametrize(
    "text",
    [
        "1-p p; q 1-q",
        "0 1 0; 0 1/2 1/2; 1/2 0 1/2",  # complex eigenvalues
        "1-p p 0; 0 1-p p; p 0 1-p",
        "1/2 1/2 0; 1/3 1/3 1/3; 0 p 1-p",  # square roots
        "1-p p 0 0; 0 1-p p 0; 0 0 1-p p; 0 0 0 1",  # not diagonalisable
        "0 1 0; 0 0 1; 0 0 1",  # a repeated 0
        "0 1/2 1/2 0 0; 1/4 0 0 3/4 0; 0 0 0 1/2 1/2; 0 0 1/4 0 3/4; 0 0 0 0 1",  # repeated roots
    ],
)
def test_powers_agree_with_multiplying(text):
    for rates in (False, True):
        rows = [row.split() for row in text.split(";")]
        cells = [
            [0 if rates and i == j else c for j, c in enumerate(r)] for i, r in enumerate(rows)
        ]
        family = ChainFamily(cells, rates=rates)
        values = {name: {"p": F(3, 10), "q": F(1, 7)}[name] for name in family.letters}
        matrix, formulas = family.at(**values).matrix, sympy.Matrix(family.power().to_numpy())
        for time in (0, 1, 5):
            found = np.array(formulas.subs({n: time, t: time, **values}).evalf(), complex)
            right = expm(matrix * time) if rates else np.linalg.matrix_power(matrix, time)
            assert found == pytest.approx(right, abs=1e-12)


def test_what_has_no_formula_says_why():
    with pytest.raises(MarkovError, match="degree 3"):
        typed(".1 .9 0 0; 0 .2 .8 0; 0 0 .4 .6; 1 0 0 0").power()
    with pytest.raises(MarkovError, match="sums to p \\+ q"):
        typed("p q; q p").stationary()
    with pytest.raises(MarkovError, match="value for “r”"):
        typed("rest exp(-r); p rest").stationary()
    with pytest.raises(MarkovError, match="exact entries"):
        typed("rest exp(-r); p rest").stationary(r=1)
    rows = [
        ["rest" if i == j else f"p{(i * i + 3 * j) % 23}" for j in range(12)] for i in range(12)
    ]
    with pytest.raises(FormulaTooLarge):
        ChainFamily(rows).stationary()
    with pytest.raises(FormulaTooLarge):
        typed("rest ((p+q+1)^150)^150; p rest").stationary()
