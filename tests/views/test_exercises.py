"""Exercises of a first course that need letters, sizes or formulas of the state."""

from fractions import Fraction

import pytest
import sympy

import markov_core as mc
from markov_core.document.chain_model import ChainModel
from markov_core.document.document import Document
from markov_core.document.lettered_draft import complement, substituted
from markov_core.document.letters import CHANCE, SIZE
from markov_core.document.rule_table import RuleTable
from markov_core.examples.entries import matrix
from markov_core.family.expressions import parse_expression
from markov_core.files.matrix.lettered import lettered
from markov_core.views.analyse import worth
from markov_core.views.analyse.hitting import HittingSettings
from markov_core.views.analyse.other_chains import compare, scenarios
from markov_core.views.analyse.other_chains.derivations import OPERATIONS
from markov_core.views.analyse.other_chains.scenarios import CompareSettings
from markov_core.views.analyse.rewards import RewardColumn, WorthSettings
from markov_core.views.blocks import Table
from tests.chain.oracle import typed
from tests.views.reading_answers import blocks, latex, words
from tests.views.test_analyse import ask
from tests.views.test_letters import swept, written

RUIN = "1 0 0 0; 1-p 0 p 0; 0 1-p 0 p; 0 0 0 1"
p = sympy.Symbol("p")


def queue(size):
    """A fair walk on 0 to N, whose long-run shares are equal."""
    rules = (("x < N", "x + 1", "p", ""), ("x > 0", "x - 1", "1 - p", ""))
    letters = {"N": SIZE.at(size), "p": CHANCE.at("1/2")}
    return ChainModel.written(RuleTable((("x", "0..N"),), rules), letters, "Queue")


def resized(document, size):
    model = document.model
    return document.follow(*model.with_letters(model.letters | {"N": SIZE.at(size)}))


def paying(**cells):
    return (RewardColumn("Cost", **cells),)


def test_a_ruin_opens_where_it_can_move_and_has_formulas_from_any_start():
    model = written(RUIN)
    assert model.start == model.chain.states[1]
    assert ChainModel.of(typed("1 0; 1/2 1/2")).start == "B"
    assert "p^{2}" in latex(ask("absorption", model.started(model.chain.states[0])))


def test_no_time_is_given_for_an_arrival_that_cannot_happen():
    table = blocks(ask("hitting", typed("1 0 0; 1/2 0 1/2; 0 0 1")), Table)[0].frame
    assert table["Mean steps if it arrives"].isna().tolist() == [True, False, False]


def test_equal_shares_are_told_as_such():
    assert "20% (1/5) in each of 5 states" in str(ask("settling", queue(4)).sentence)


@pytest.mark.parametrize(("before", "after"), [(4, 8), (8, 4)])
def test_a_scenario_of_another_size_keeps_its_own_numbers(before, after):
    costs = WorthSettings(paying(otherwise="3x"))
    document = resized(scenarios.kept(Document(queue(before)).put(costs)), after)

    def compared(question, name):
        asked = document.change(CompareSettings, question=question)
        numbers = compare.answer(asked).numbers
        return [numbers[f"{name}: {case}"] for case in ("Baseline", "Now")]

    assert compared("settling", "Long-run mean state") == pytest.approx([before / 2, after / 2])
    full = [1 / (before + 1), 1 / (after + 1)]
    assert compared("settling", f"Long-run share of {after}") == pytest.approx(full)
    assert compared("worth", "Long-run Cost a step") == pytest.approx([1.5 * before, 1.5 * after])
    assert compared("hitting", "Mean time") == pytest.approx([n * (n + 1) for n in (before, after)])


def test_the_opening_reward_can_be_compared_between_sizes():
    document = resized(scenarios.kept(Document(queue(4))), 9)
    found = compare.answer(document.change(CompareSettings, question="worth"))
    assert found.numbers["Long-run Reward a step: Baseline"] == pytest.approx(1 / 5)


def test_a_scenario_that_lacks_a_target_says_so():
    document = resized(scenarios.kept(Document(queue(4))), 8).put(HittingSettings(("6", "8")))
    found = compare.answer(document.change(CompareSettings, question="hitting"))
    assert "“Baseline” has no answer. It lacks" in words(found)


def test_states_that_a_size_adds_do_not_pay_nothing_unasked():
    settings = WorthSettings(paying(states={"0": "0", "1": "3", "2": "6"}))
    options = {"letter": "N", "numbers": ("Long-run Cost a step",)}
    found = swept(worth, queue(2), settings, **options)
    assert "say under “Blank cells” what the others pay" in words(found)
    assert blocks(found, Table)[0].frame.iloc[:, 0].dropna().to_dict() == {"2": pytest.approx(3)}


def test_a_typed_cell_wins_over_the_formula():
    settings = WorthSettings(paying(states={"0": "10"}, otherwise="x^2 + N"))
    found = worth.answer(queue(2), settings)
    assert found.numbers["Long-run Cost a step"] == pytest.approx((10 + 3 + 6) / 3)


@pytest.mark.parametrize(("text", "said"), [("1/x", "no value in “0”"), ("y", "cannot use “y”")])
def test_a_faulty_formula_of_the_state_is_named(text, said):
    with pytest.raises(mc.MarkovError, match=said):
        ask("worth", queue(2), columns=paying(otherwise=text))


def test_rewards_have_formulas():
    switch = written("1-p p; 1 0")
    on = switch.chain.states[1]
    found = ask("worth", switch, columns=paying(states={on: "2p"}))
    assert r"\frac{2 p^{2}}{1 + p}" in latex(found)
    wait = written("1-p p; 0 1")
    found = ask("worth", wait, columns=paying(states={wait.start: "5"}), endless=True)
    assert r"\frac{5}{p}" in latex(found)
    assert "long run it earns" not in words(found)


def test_rewards_are_not_discounted_unasked():
    assert "undiscounted" in str(ask("worth").sentence)


def test_bits_merge_by_a_formula():
    flips = RuleTable((("x", "0..15"),), (("", "xor(x, 2^k)", "1/4", "k in 0..3"),))
    ones = "x%2 + x//2%2 + x//4%2 + x//8"
    found = ask(
        "derived", ChainModel.written(flips, {}, "Bits"), operation="merged", group_formula=ones
    )
    assert found.model.chain.hitting_times("0", exact=True)["4"] == Fraction(64, 3)


def test_a_chain_runs_backwards():
    found = ask("derived", typed("0 1 0; 0 1/2 1/2; 1/2 0 1/2"), operation="reversed")
    assert found.model.chain.matrix.tolist() == [[0, 0, 1], [0.5, 0.5, 0], [0, 0.5, 0.5]]


@pytest.mark.parametrize("operation", sorted({*OPERATIONS} - {"rates"}))
def test_a_new_chain_keeps_the_letters(operation):
    rows = "1-p p/2 p/2; 1/2 1/4 1/4; 1/2 p/2 rest"
    states = written(rows).chain.states
    options = {"operation": operation, "groups": dict.fromkeys(states[1:], "on")}
    new = ask("derived", written(rows), **options).model
    moved = new.with_letters({"p": CHANCE.at("0.7")})[0].chain
    numeric = ask("derived", written(rows, value="0.7").chain, **options).model.chain
    assert moved.matrix == pytest.approx(numeric.matrix)


def test_a_ruin_given_a_win_is_the_same_for_either_player():
    new = ask("derived", written(RUIN), operation="conditioned").model
    time = new.family.absorption_times().iloc[0]
    assert sympy.simplify(time - time.subs(p, 1 - p)) == 0
    assert time.subs(p, sympy.Rational(1, 2)) == sympy.Rational(8, 3)


def test_rows_that_are_alike_only_at_present_values_are_not_averaged_in_letters():
    model = written("0 1/2 1/2; p 1-p 0; 1/5 0 4/5")
    groups = dict.fromkeys(model.chain.states[1:], "on")
    found = ask("derived", model, operation="merged", groups=groups)
    assert not found.model.letters
    assert "It is for p = 0.2 only" in words(found)


def test_a_letter_that_the_new_chain_cannot_keep_is_named():
    assert "It is for N = 4 only" in words(ask("derived", queue(4), operation="lazy"))


def test_q_can_be_written_as_one_minus_p():
    draft = matrix("q p 0; q^2 2pq p^2; 0 q p")
    assert complement(draft) == ("q", "1 - p")
    tied = substituted(draft, *complement(draft))
    assert tied.cells[1] == ("(1 - p)^2", "2 * p * (1 - p)", "p^2")
    assert complement(tied) is None


@pytest.mark.parametrize(
    ("text", "value"),
    [("4!", 24), ("2^k/k!", Fraction(4, 3)), ("(k+1)! 2k", None), ("2k!", 12), ("max(k,1)!", 6),
     ("k!=3", 0), ("(k-1)!k", 6), ("!", None), ("(-k)!", None), ("(10^9)!", None), ("0.5!", None)],
)  # fmt: skip
def test_factorials(text, value):
    if value is None:
        with pytest.raises(mc.MarkovError):
            parse_expression(text).value({"k": 3})
    else:
        assert parse_expression(text).value({"k": 3}) == value


def test_a_comparison_is_echoed_as_it_was_typed():
    found = ask("probability", queue(9), text="P(X0 >= 3)", steady=True)
    assert "P(X0 >= 3) = 0.7" in str(found.sentence)


def test_a_pasted_matrix_may_be_only_letters_and_rests():
    assert lettered("rest a a; a rest a; a a rest").draft.cells[0] == ("rest", "a", "a")


def test_a_step_between_two_numbers():
    chain = queue(4).chain
    assert chain.ask("P(1 < X3 <= 3)") == pytest.approx(2 / 5)
    assert chain.ask("P(1 ≤ X3)") == pytest.approx(4 / 5)


@pytest.mark.parametrize(
    ("text", "said"),
    [("P(T1 < T3)", "Will it get there"), ("P(X1 = 0 or X2 = 0)", "opposite"), ("Var(X3)", "mean")],
)
def test_a_question_for_another_place_is_sent_there(text, said):
    with pytest.raises(mc.MarkovError, match=said):
        queue(4).chain.ask(text)
