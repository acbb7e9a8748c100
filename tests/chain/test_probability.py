"""Probabilities of events at several steps, against course answers and sums over all paths."""

import math
from fractions import Fraction as F
from itertools import pairwise, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.linalg import expm

import markov_core as mc
from markov_core.chain.analysis.probability.notation import (
    At,
    Question,
    Time,
    parse_question,
    spell_question,
)
from tests.chain.oracle import drifting_line, random_rows, typed
from tests.chains import AWKWARD_NAMES, cycle

THIRDS = mc.MarkovChain([["1/2", "1/3", "1/6"], [0, "1/3", "2/3"], ["1/2", 0, "1/2"]])
TENTHS = mc.MarkovChain([[".2", ".2", ".6"], [".7", ".3", 0], [0, ".4", ".6"]], [1, 2, 3])
MIXED = [".5", ".3", ".2"]


def test_the_law_and_the_mean_of_a_step():
    start, law = ["1/4", "1/4", "1/2"], [F(59, 144), F(43, 216), F(169, 432)]
    assert THIRDS.distribution(start, 3, exact=True).tolist() == law
    assert THIRDS.ask("P(X3)", start, exact=True).tolist() == law
    assert THIRDS.ask("E[X3]", start, exact=True) == F(53, 54)


def test_joint_and_conditional_probabilities():
    assert TENTHS.probability({0: 1, 2: 2}, start=MIXED, exact=True) == F(17, 100)
    path = {1: 1, 3: 2, 4: 2, 6: 1}
    assert TENTHS.probability(path, given={0: 2}, exact=True) == F(2499, 100_000)
    assert TENTHS.probability(path, {0: 2}, MIXED) == pytest.approx(0.02499, rel=1e-14)


@pytest.mark.parametrize("start", [MIXED, None])
def test_the_law_of_a_step_between_two_that_are_known(start):
    law = TENTHS.distribution(start, 3, given={1: 1, 5: 3}, exact=True)
    assert law.tolist() == [F(72, 335), F(119, 335), F(144, 335)]


def test_no_start_is_the_steady_state_unless_the_condition_gives_one():
    assert typed("1/2 1/2; 1/4 3/4").probability({7: "A"}, exact=True) == F(1, 3)
    ends = typed("1 0 0; 1/4 1/2 1/4; 0 0 1")
    assert ends.probability({5: "A"}, given={3: "B"}, exact=True) == F(3, 8)
    with pytest.raises(mc.MarkovError, match="Give a start"):
        ends.probability({5: "A"})


@pytest.mark.parametrize("exact", [False, True])
def test_an_impossible_condition_is_named(exact):
    with pytest.raises(mc.MarkovError, match="probability 0: the chain cannot be in “3” at step 2"):
        TENTHS.probability({0: 1}, given={1: 2, 2: 3}, start=MIXED, exact=exact)
    assert TENTHS.probability({1: 2}, given={1: 3}, exact=exact) == 0


def test_a_condition_too_unlikely_for_a_float():
    seen = dict.fromkeys(range(3_000), "A")
    assert typed("1/2 1/2; 1/4 3/4").probability({3_000: "B"}, given=seen) == pytest.approx(0.5)


def test_a_large_sparse_chain():
    line = mc.MarkovChain(drifting_line(50_000, 0.5))
    bridge = line.distribution(100, 2, given={4: 100})
    assert bridge[["98", "100", "102"]].tolist() == pytest.approx([1 / 6, 2 / 3, 1 / 6])
    assert line.ask("P(T{102} <= 4)", 100) == pytest.approx(3 / 8)


def test_times_in_place_of_steps():
    rates = np.array([[-3.0, 3, 0], [4, -7, 3], [0, 4, -4]])
    queue, half = mc.ContinuousChain(rates), expm(rates / 2)
    between = half[0, 1] * half[1, 2] / expm(rates)[0, 2]
    assert queue.probability({0.5: 1}, given={0: 0, 1: 2}) == pytest.approx(between)
    assert queue.ask("P(X(0.5) | X0 = 0, X1 = 2)")["1"] == pytest.approx(between)
    assert queue.ask("P(T1 < 0.5)", 0) == pytest.approx(1 - math.exp(-1.5))
    assert queue.ask("P(T1 = 0.5)", 0) == 0


def random_term(random, states):
    chosen = tuple(sorted(set(random.choice(states, 2).tolist())))
    step = int(random.integers(5))
    if random.random() < 0.4:
        return Time(chosen[:1], str(random.choice(list("<≤=≥>"))), step)
    return At(step, chosen, bool(random.random() < 0.7))


def holds(term, path):
    if isinstance(term, At):
        return (path[term.step] in term.states) == term.inside
    time = next((at for at, state in enumerate(path) if state in term.states), math.inf)
    return ("<" if time < term.step else ">" if time > term.step else "=") in {
        "≤": "<=",
        "≥": ">=",
    }.get(term.relation, term.relation)


@pytest.mark.parametrize("seed", range(60))
def test_against_the_sum_over_all_paths(seed):
    random = np.random.default_rng(seed)
    rows = next(r for at in range(99) if 1 < len(r := random_rows(99 * seed + at, 1)) < 5)
    chain, start = mc.MarkovChain(rows), [F(1, len(rows))] * len(rows)
    event, known = ([random_term(random, chain.states) for _ in range(2)] for _ in range(2))
    weights = {
        path: math.prod(rows[int(one)][int(other)] for one, other in pairwise(path))
        for path in product(chain.states, repeat=5)
        if all(holds(term, path) for term in known)
    }
    text, total = spell_question(Question("probability", event, known)), sum(weights.values())
    if not total:
        with pytest.raises(mc.MarkovError, match="probability 0"):
            chain.ask(text, start)
        return
    chance = sum(w for path, w in weights.items() if all(holds(t, path) for t in event)) / total
    assert chain.ask(text, start, exact=True) == chance
    assert chain.ask(text, start) == pytest.approx(float(chance), rel=1e-12)
    law = [sum(w for path, w in weights.items() if path[2] == s) / total for s in chain.states]
    assert (
        chain.ask(spell_question(Question("law", (), known, 2)), start, exact=True).tolist() == law
    )


@pytest.mark.parametrize(
    "text",
    [
        "P(X3 = a, X5 in {b, c} | X1 = b)",
        "p(x3=a,x5 in{b,c}|x1=b)",
        "Pr[X_3 == A and X_{5} ∈ {b; c} given X(1) = 'b']",
        'X₃ = "a" & X₅ = b or c | X₁ = b',
        "P{X3 = a, X5 in (b, c) | X1 = b}?",
    ],
)
def test_spellings_of_one_question(text):
    expected = Question("probability", (At(3, ("a",)), At(5, ("b", "c"))), (At(1, ("b",)),))
    assert parse_question(cycle(3, list("abc")), text) == expected


def test_comparisons_chained_steps_and_a_bare_time():
    terms = parse_question(TENTHS, "P(X1 >= 2, X2 = X3 = 1, T <= 4, T_2 > 1)", ["3"]).terms
    steps = At(1, ("2", "3")), At(2, ("1",)), At(3, ("1",))
    assert terms == (*steps, Time(("3",), "≤", 4), Time(("2",), ">", 1))


@pytest.mark.parametrize("name", [*AWKWARD_NAMES, "2,5", "(exit)", "a and b", "X2", "T", "a | b"])
def test_any_name_can_be_asked_about(name):
    chain = cycle(2, [name, "other"])
    asked = Question("probability", (At(1, (name,)), Time((name,), "≤", 2)), (At(0, chain.states),))
    assert parse_question(chain, spell_question(asked)) == asked
    assert chain.ask(f"P(X1 = {name} | X0 = other)", exact=True) == F(2, 3)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("P(X3 = d)", "no state “d”"),
        ("P(X3 = a", "closing bracket at the end"),
        ("P(Y3 = a)", "a step such as X3"),
        ("E[X3]", "“a” is not"),
        ("P(X1 = X2)", "cannot be compared"),
        ("P(X1.5 = a)", "whole number"),
        ("P(T <= 3)", "which states"),
    ],
)
def test_a_faulty_question_says_why(text, cause):
    with pytest.raises(mc.MarkovError, match=cause):
        cycle(3, list("abc")).ask(text)


@given(
    st.lists(st.sampled_from([*"PEXT()[]{}|,=<>≠ 0123._\"'e/", "in", "X1=2", "P("])).map("".join)
)
def test_any_text_gives_a_value_or_a_markov_error(text):
    try:
        value = TENTHS.ask(text)
    except mc.MarkovError:
        return
    assert np.all(np.isfinite(value))
