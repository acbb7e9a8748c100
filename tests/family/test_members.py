"""Chains from cells and from rules, and sweeps over them."""

import random
from fractions import Fraction as F
from itertools import product
from math import comb, sqrt

import numpy as np
import pytest

from markov_core import ChainFamily, ContinuousChain, MarkovError
from markov_core.family import rule_moves, sweeps

rules = ChainFamily.from_rules
RUIN = rules({"x": "0..N"}, [("0 < x < N", "x + 1", "p"), ("0 < x < N", "x - 1", "1 - p")])
SWITCH = ChainFamily([["1-p", "p"], ["q", "rest"]], states=["off", "on"])


def test_cells_are_exact_if_the_values_are():
    chain = ChainFamily([["p²", "2pq", "q^2"], ["0,25", "*", "25%"], ["0.202*0.509", "", "Rest"]])
    assert chain.letters == ("p", "q")
    assert chain.at(p="1/3", q=F(2, 3)).exact == (
        {0: F(1, 9), 1: F(4, 9), 2: F(4, 9)},
        {0: F(1, 4), 1: F(1, 2), 2: F(1, 4)},
        {0: F("0.102818"), 2: F("0.897182")},
    )
    assert not SWITCH.at(p=0.3, q="0.5").is_exact


def test_rounding_makes_no_arrow():
    family = ChainFamily([["p", "q", "rest"], [1, 0, 0], [0, 0, 1]])
    assert family.at(p=1 / 3, q=2 / 3).matrix[0, 2] == 0


@pytest.mark.parametrize(
    ("make", "words"),
    [
        (lambda: SWITCH.at(p="1.2", q=0), "At p = 1.2, q = 0: Row “off”, column “off” is -0.2"),
        (lambda: SWITCH.at(p=0, q=2), "Row “on” sums to 2"),
        (lambda: SWITCH.at(p=0), "value for “q”"),
        (lambda: SWITCH.at(p=0, q=0, r=0), "no letter “r”"),
        (lambda: ChainFamily([["p", "p"], [0, 1]]).at(p="0.3"), "sums to 0.6, not 1"),
        (lambda: ChainFamily([["1/p", "rest"], [0, 1]]).at(p=0), "divides by zero"),
        (lambda: ChainFamily([["rest", "rest"], [0, 1]]), "once in a row"),
        (lambda: ChainFamily([["-2a", "a"], [0, 0]], rates=True).at(a=1), "diagonal"),
        (lambda: RUIN.at(N=2.5, p=0), "whole numbers"),
        (lambda: RUIN.at(N=10**8, p=0), "limit is 4,000,000"),
        (lambda: RUIN.at(N=-1, p=0), "no states"),
        (lambda: RUIN.at(N=5, p=2), "state “1”, rule 2 has a chance that is -1"),
        (lambda: RUIN.at(N=5_000, p=2), "state “1”, rule 2 has a chance that is -1"),
        (lambda: rules({"x": "0..3"}, [("", "x+1", "1/2")]).at(), "“3”, rule 1 goes to “4”"),
        (lambda: rules({"x": "0..3"}, [("", "x/2", 1)]).at(), "“1”, rule 1 goes to “0.5”"),
        (lambda: rules({"x": "0..3"}, [("", 0, "1/x")]).at(), "“0”, rule 1.*divides by zero"),
        (lambda: rules({"x": "0..3"}, [("", 0, 0.5), ("x>1", 1, 0.6)]).at(), "“2”.*rule 2.*1.1"),
        (lambda: rules({"x": "0..3"}, [("", 0, 0, "d in 1..10^9")]).at(), "moves, and the limit"),
        (lambda: rules({"x": "0..3"}, [("", "x, x", 1)]), "Give 1 value"),
        (lambda: rules({"x": "0..3"}, [("", 0, 1, "x in 1..2")]), "in use"),
        (lambda: rules({"x": "0-3"}, []), "like 0..10"),
        (lambda: rules({"x": "0..3", "y": "0..x"}, []), "condition"),
        (lambda: rules(dict.fromkeys("wxyz", "0..1"), []), "one to three"),
    ],
)
def test_faults_name_their_place(make, words):
    with pytest.raises(MarkovError, match=words):
        make()


def test_ruin():
    assert (RUIN.letters, RUIN.sizes) == (("N", "p"), ("N",))
    assert RUIN.at(N=10, p="2/5").hitting_probabilities(10, exact=True)["5"] == F(32, 275)
    large = RUIN.at(N=5_000, p=0.25)
    assert large.matrix[[100]].toarray()[0, 98:103].tolist() == [0, 0.75, 0, 0.25, 0]
    assert large.absorbing_states() == ["0", "5000"]


def test_a_die_modulo_13():
    chain = rules({"x": "0..12"}, [("", "(x + d) % 13", "1/6", "d in 1..6")]).at()
    assert chain.distribution(0, 5, exact=True)["0"] == F(245, 3888)
    assert set(chain.stationary(exact=True)) == {F(1, 13)}


@pytest.mark.parametrize(
    "rule",
    [
        ("abs(a b) = 2", "x + a, y + b", 1, "a in -2..2, b in -2..2"),
        ("", "x + s dx, y + t dy", 1, "(dx, dy) in {(1,2), (2,1)}, s in {-1,1}, t in {-1,1}"),
    ],
)
def test_a_knight_returns_to_its_corner(rule):
    board = rules({"x": "1..8", "y": "1..8"}, [rule], weights=True).at()
    assert board.return_times()["1,1"] == pytest.approx(168)
    assert board.is_exact


def test_a_list_may_depend_on_the_state_and_states_may_be_left_out():
    thinning = rules({"x": "0..4"}, [("", "k", "comb(x, k) / 2^x", "k in 0..x")]).at()
    assert thinning.exact[3] == {k: F(comb(3, k), 8) for k in range(4)}
    epidemic = [("", "s - 1, i + 1", "b s i"), ("", "s, i - 1", "i")]
    chain = rules({"s": "0..2", "i": "0..2"}, epidemic, where="s + i <= 2", rates=True).at(b=3)
    assert isinstance(chain, ContinuousChain)
    assert chain.states == ("0,0", "0,1", "0,2", "1,0", "1,1", "2,0")
    assert chain.hitting_probabilities("0,0", exact=True)["1,1"] == F(3, 4)


def test_shares_settle_as_the_size_grows():
    moves = [("n < N", "n + 1", "n + 1 if n <= 2 else n"), ("", "n - 1", "2n")]
    family = rules({"n": "0..N"}, moves, rates=True)
    shares = family.sweep("N", [40, 3_000], lambda chain: chain.stationary().iloc[3:].sum())
    assert shares.tolist() == pytest.approx([0.1046036] * 2, abs=5e-8)


@pytest.mark.parametrize("most_work", [0, 10**6])
def test_random_rules_agree_with_a_plain_loop(most_work, monkeypatch):
    """In floats and in fractions."""
    monkeypatch.setattr(rule_moves, "MAX_EXACT_WORK", most_work)
    whens = {
        "": lambda x, y: True,
        "x*0.1 = 0.3 or y > x": lambda x, y: x == 3 or y > x,
        "y != 0 and x/y < 1": lambda x, y: y != 0 and x / y < 1,
    }
    ends = {
        "x + 1, y": lambda x, y: (x + 1, y),
        "x*y % 3, -y": lambda x, y: (x * y % 3, -y),
        "max(x - 1, 0), 0": lambda x, y: (max(x - 1, 0), 0),
    }
    sizes = {"2": lambda x, y: 2, "x^2/3": lambda x, y: x * x / 3, "abs(y)": lambda x, y: abs(y)}
    draw, states = random.Random(3), list(product(range(5), range(-1, 3)))
    for _ in range(20):
        table = [[draw.choice(list(part)) for part in (whens, ends, sizes)] for _ in range(3)]
        right = np.zeros((20, 20))
        for (when, end, size), (at, state) in product(table, enumerate(states)):
            if whens[when](*state) and ends[end](*state) in states:
                right[at, states.index(ends[end](*state))] += sizes[size](*state)
        right += np.diag(right.sum(axis=1) == 0)
        chain = rules({"x": "0..4", "y": "-1..2"}, table, weights=True).at()
        assert chain.states == tuple(f"{x},{y}" for x, y in states)
        assert chain.matrix == pytest.approx(right / right.sum(axis=1, keepdims=True))
        assert chain.is_exact == bool(most_work)


def test_any_rules_give_a_chain_or_a_markov_error():
    draw = random.Random(4)
    parts = [
        "",
        "x",
        "d",
        "N",
        "p",
        "1/x",
        "x-1",
        "-1",
        "9^9^9",
        "exp(x)",
        "x>1",
        "1e300*1e300",
        "0",
    ]
    lists = ["", "d in 1..0", "d in {p, 1/0}", "d in x..N", "d in {x}", "d in 1..d", "d in 0..1/x"]
    made = 0
    for _ in range(1_500):
        table = [(*draw.choices(parts, k=3), draw.choice(lists))]
        options = {"weights": draw.random() < 0.6, "rates": draw.random() < 0.3}
        try:
            top = draw.choice(["3", "3", "2100", *parts[2:5]])
            family = rules({"x": f"0..{top}"}, table, where=draw.choice(parts), **options)
            chain = family.at(**dict.fromkeys(family.letters, 2))
        except MarkovError:
            continue
        made += 1
        assert chain.matrix.sum(axis=1) == pytest.approx(0 if options["rates"] else 1, abs=1e-6)
    assert made > 100


def test_a_sweep_is_the_answer_at_each_value():
    ps = np.linspace(0, 1, 21)
    found = SWITCH.sweep("p", ps, lambda chain: chain.stationary()["on"], q=0.5)
    assert found.to_numpy() == pytest.approx(ps / (ps + 0.5), rel=1e-13)
    assert SWITCH.sweep("p", ps, lambda c: c.is_irreducible(), q=0.5).tolist() == list(ps > 0)
    exact = SWITCH.sweep("p", ["1/2"], lambda chain: chain.stationary(exact=True), q=1)
    assert exact.loc["1/2", "on"] == F(1, 3)
    table = SWITCH.sweep(("p", "q"), ([0.1, 0.2], [0.3]), lambda chain: chain.stationary()["on"])
    assert table[0.3].tolist() == pytest.approx([0.25, 0.4])
    with pytest.raises(MarkovError, match=r"At .*p = 1\.5"):
        SWITCH.sweep("p", [0.5, 1.5], len, q=0.5)


def test_the_value_that_gives_and_the_peak():
    found = SWITCH.solve("q", (0, 1), lambda chain: chain.stationary()["off"], F(2, 5), p="1/2")
    assert found == pytest.approx([1 / 3], rel=1e-12)
    rows = "0 0 0 1; 0 0 1-p p; 0 1-p p 0; 1-p p 0 0"
    umbrellas = ChainFamily([row.split() for row in rows.split(";")])
    wet = umbrellas.peak("p", (0, 1), lambda chain: chain.matrix[1, 3] * chain.stationary()["0"])
    assert wet == pytest.approx((4 - 2 * sqrt(3), 7 - 4 * sqrt(3)), abs=1e-7)
    assert RUIN.solve("N", (2, 30), lambda chain: chain.absorption_times()["1"], 9.5, p=0.5) == [11]


def test_a_jump_is_no_crossing():
    assert sweeps.crossings(lambda x: float(x > 0.3), [0, 1], [0, 1], 0.5) == []


def test_flipping_bits_and_bold_play():
    bits = rules({"x": "0..15"}, [("", "xor(x, 2^k)", "1/4", "k in 0..3")]).at()
    assert bits.hitting_times(0, exact=True)["15"] == F(64, 3)
    stakes = [("", "x + s min(x, 10 - x)", "1/2", "s in {-1, 1}")]
    bold = rules({"x": "0..10"}, stakes, where="x % 2 = 0").at()
    assert bold.hitting_probabilities(10, exact=True).tolist() == [F(n, 5) for n in range(6)]


def test_numbers_too_long_to_add_or_to_hold_are_not_worked_exactly():
    chain = rules({"x": "0..1"}, [("", "0", "1/(k + 2)^99", "k in 0..300")]).at()
    assert not chain.is_exact
    assert chain.matrix[1, 0] == pytest.approx(2.0**-99)
    with pytest.raises(MarkovError, match="too large"):
        rules({"x": "0..2"}, [("", "0", "1e300 * 1e300 x")], weights=True).at()
