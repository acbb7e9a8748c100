"""The answers of Analyse, without a page."""

import contextlib
import io
import math
import re
from fractions import Fraction

import numpy as np
import plotly.graph_objects as go
import pytest

import markov_core as mc
from markov_core.chain.transitions import Transitions
from markov_core.document.chain_model import ChainModel
from markov_core.document.document import Document
from markov_core.files.export.code import python_snippet
from markov_core.linalg import fundamental_matrix
from markov_core.views.analyse.hitting import HittingSettings
from markov_core.views.analyse.other_chains.derivations import DerivedSettings
from markov_core.views.analyse.other_chains.derived import adopted
from markov_core.views.analyse.probability import ProbabilitySettings
from markov_core.views.analyse.questions import GROUPS, QUESTIONS, TITLES
from markov_core.views.analyse.rewards import RewardColumn, WorthSettings
from markov_core.views.blocks import Columns, Figure, Formula, Later, Table
from markov_core.views.sentences import Text
from tests.chain.oracle import drifting_line, random_links, typed
from tests.chains import AWKWARD_NAMES

CITY = ChainModel.of(mc.example("City and suburbs"), start={"city": "0.6", "suburbs": "0.4"})
TWO_ENDS = typed("0 1/2 1/2 0; 1/2 0 0 1/2; 0 0 1 0; 0 0 0 1")
TENTHS = ChainModel.of(
    mc.MarkovChain([[".2", ".2", ".6"], [".7", ".3", 0], [0, ".4", ".6"]], [1, 2, 3]),
    start={"1": ".5", "2": ".3", "3": ".2"},
)
THIRDS = ChainModel.of(
    mc.MarkovChain([["1/2", "1/3", "1/6"], [0, "1/3", "2/3"], ["1/2", 0, "1/2"]]),
    start={"0": "1/4", "1": "1/4", "2": "1/2"},
)
CHAINS = {
    "one state": lambda: mc.MarkovChain([[1]]),
    "two ends": lambda: TWO_ENDS,
    "periodic": lambda: typed("0 1 0; 1/3 0 2/3; 0 1 0"),
    "awkward names": lambda: mc.MarkovChain([["1/8"] * 8] * 8, AWKWARD_NAMES),
    "floats": lambda: mc.MarkovChain(np.array([[0.5, 0.5, 0], [0, 0.9, 0.1], [0, 0.3, 0.7]])),
    "long fractions": lambda: mc.MarkovChain.from_counts(
        np.random.default_rng(0).integers(999, size=(9, 9))
    ),
    "huge times": lambda: mc.MarkovChain(drifting_line(30, 0.1)),
    "large": lambda: mc.MarkovChain(random_links(510)),
}


def ask(question, model=CITY, **settings):
    view = QUESTIONS[question]
    model = ChainModel.of(model) if isinstance(model, Transitions) else model
    return view.answer(model, view.settings(**settings))


def shown(answer, asked=True):
    """All its words, cells and formulas, with the working. Its figures must be valid."""

    def pieces(blocks):
        for block in blocks:
            if isinstance(block, Later) and (asked or not block.waits):
                yield from pieces(block.blocks)
            elif isinstance(block, Columns):
                yield from pieces([each for part in block.parts for each in part])
            elif isinstance(block, Figure):
                go.Figure(block.figure.to_dict())
            elif isinstance(block, Table):
                yield from (" | ".join(row) for row in block.printed.to_numpy()[:30])
            elif isinstance(block, Formula | Text):
                yield block.latex if isinstance(block, Formula) else str(block)

    working = answer.working() if answer.working else ()
    parts = [answer.sentence, *answer.remarks, *answer.picture, *answer.beside, *working]
    return "\n".join(pieces(parts))


def test_every_question_is_in_one_group():
    assert sorted(name for group in GROUPS.values() for name in group) == sorted(TITLES)


@pytest.mark.parametrize("name", CHAINS)
def test_every_question_is_answered_in_readable_numbers(name):
    model = ChainModel.of(CHAINS[name]())
    for question in QUESTIONS:
        answer = ask(question, model)
        assert not re.search(
            r"\b(nan|inf|Infinity)\b|\d{21}|\.\d{14}", shown(answer, name != "large")
        ), question
        assert not any(map(math.isnan, answer.numbers.values())), question


@pytest.mark.parametrize("question", QUESTIONS)
def test_its_python_runs(question):
    answer, printed = ask(question, TWO_ENDS), io.StringIO()
    with contextlib.redirect_stdout(printed):
        exec(python_snippet(answer.model or ChainModel.of(TWO_ENDS), answer.python), {})
    assert printed.getvalue()


@pytest.mark.parametrize("question", [name for name in QUESTIONS if name != "derived"])
def test_the_numbers_alone_cost_no_fractions(question, monkeypatch):
    model = ChainModel.of(
        typed("1/2 1/3 1/6; 0 1/3 2/3; 1/2 0 1/2") if question != "absorption" else TWO_ENDS
    )
    monkeypatch.setattr(Transitions, "_fractions", property(lambda _: pytest.fail("fractions")))
    assert ask(question, model).numbers


@pytest.mark.parametrize(
    ("question", "words"),
    [
        ("kind", "It is ergodic"),
        ("settling", "37.5% (3/8) in city and 62.5% (5/8) in suburbs"),
        ("settling", r"\pi(\text{city}) &= \tfrac{19}{20}\,\pi(\text{city}) + \tfrac{3}{100}\,"),
        ("speed", "mixing time is 11 steps"),
        ("hitting", "certain to reach suburbs, in 12 steps"),
        ("passage", "once every 2.667 steps (8/3) on average, and a spell there lasts 20"),
        ("runs", "city → city → city fills 33.844% (1083/3200) of windows"),
        ("worth", "earns 0.375 (3/8) per step"),
    ],
)
def test_the_opening_example(question, words):
    assert words in shown(ask(question))


def test_uncertain_arrival_gives_both_means_and_the_equations():
    text = shown(ask("hitting", TWO_ENDS))
    assert "probability 33.3% (1/3). The mean time is therefore infinite" in text
    assert "2.667 steps (8/3)" in text
    assert (
        r"h(\text{A}) &= \tfrac{1}{2}\,h(\text{B}) + \tfrac{1}{2}\,h(\text{C}) = \tfrac{1}{3}"
        in text
    )
    assert "∞" in shown(ask("passage", TWO_ENDS))


def test_beside_a_third_a_half_is_a_fraction():
    assert r"\tfrac{1}{2}\,\pi(\text{0}) + \tfrac{1}{2}\," in shown(ask("settling", THIRDS))


def test_absorption_by_outcome():
    answer = ask("absorption", TWO_ENDS)
    assert "in C with probability 66.7% (2/3), or in D with probability 33.3% (1/3)" in shown(
        answer
    )
    assert answer.numbers["Mean time to the end"] == pytest.approx(2)


def test_a_time_beyond_floats_is_called_finite():
    answer = ask("hitting", mc.MarkovChain(drifting_line(400, 0.1)))
    assert "certain to reach state 399, in a finite number of steps, too large" in shown(answer)


def test_a_cycle_is_spoken_of_only_from_a_start_that_cycles():
    chain = typed("0 1 0 0; 1 0 0 0; 0 0 1/2 1/2; 0 0 1 0")
    cycling, steady = (shown(ask("settling", ChainModel.of(chain, start=at))) for at in "AC")
    assert "cycle of 2 steps" in cycling
    assert "no single limit" in steady
    assert "cycle" not in steady


def test_a_pair_that_breaks_detailed_balance_is_named():
    assert "flow from “A” to “B” is 0.333, and back 0" in shown(
        ask("kind", typed("0 1 0; 0 0 1; 1 0 0"))
    )


def test_nothing_chosen_is_a_prompt_and_no_error():
    assert "Choose" in str(ask("runs", pattern=()).sentence)
    assert "Choose" in str(ask("hitting", targets=()).sentence)


def test_another_chain_gets_the_usual_target_back():
    assert HittingSettings(("city",)).followed({}) == HittingSettings()


def test_a_large_fit_is_answered_by_iteration_alone(monkeypatch):
    monkeypatch.setattr(fundamental_matrix, "MAX_FILL", 0)
    chain = mc.fit(list(np.random.default_rng(0).choice(list("ACGT"), 50_000)), order=7).chain
    assert "half within" in shown(ask("hitting", chain))
    with pytest.raises(mc.MarkovError, match="the limit is"):
        ask("speed", chain)


def test_a_costly_question_waits_to_be_asked():
    answer = ask("speed", mc.MarkovChain(random_links(501)))
    assert "mixing time is" not in shown(answer, asked=False)
    assert "mixing time is" in shown(answer)


@pytest.mark.parametrize(
    ("model", "text", "words"),
    [
        (THIRDS, "P(X3)", ["(59/144)", "(43/216)", "(169/432)"]),
        (THIRDS, "E[X3]", ["(53/54)", r"= \tfrac{53}{54}"]),
        (TENTHS, "P(X0 = 1, X2 = 2)", ["= 0.17 (17/100)", r"P^{2}(\text{1}, \text{2})"]),
        (TENTHS, "P(X1 = 1, X3 = 2, X4 = 2, X6 = 1 | X0 = 2)", ["(2499/100000)"]),
        (TENTHS, "P(X3 | X1 = 1, X5 = 3)", ["(72/335)", "(119/335)", "(144/335)", "Bayes"]),
        (
            ChainModel.of(TWO_ENDS),
            "P(T <= 4)",
            ["P(T{C, D} ≤ 4) = 0.9375 (15/16)", r"\tfrac{1}{8} + \tfrac{1}{16} ="],
        ),
        (ChainModel.of(TWO_ENDS), "P(T = 1 | X0 = B)", ["= 0.5 (1/2)"]),
    ],
)
def test_any_probability(model, text, words):
    page = shown(ask("probability", model, text=text))
    assert [word for word in words if word not in page] == []


def test_the_steady_state_and_an_impossible_condition():
    assert "(5/8)" in str(ask("probability", steady=True).sentence)
    with pytest.raises(mc.MarkovError, match="probability 0: the chain cannot be in “D” at step 1"):
        ask("probability", TWO_ENDS, text="P(X2 = D | X1 = D)")


def test_the_names_in_a_question_follow_a_rename():
    settings = ProbabilitySettings("P(X2 = a | X1 in {a, b})")
    assert settings.followed({"a": "sunny day", "b": "a"}).text == (
        'P(X2 = "sunny day" | X1 in {"sunny day", a})'
    )
    assert settings.followed({}).text == ""


def test_moves_that_pay():
    fares = RewardColumn(moves={"A": {"A": "6", "B": "12"}, "B": {"A": "12", "B": "8"}})
    answer = ask("worth", typed("3/5 2/5; 3/10 7/10"), columns=(fares,))
    assert "earns 8.85714 (62/7) per step" in shown(answer)


def test_an_amount_that_reads_two_ways_is_asked_about_once():
    settings = WorthSettings((RewardColumn(states={"city": "1,200", "suburbs": "$2,000 "}),))
    with pytest.raises(mc.Undecided, match=r"1200 or 1\.2") as raised:
        QUESTIONS["worth"].answer(CITY, settings)
    rates = [
        QUESTIONS["worth"].answer(CITY, settings.with_reading(**option)).numbers
        for option in raised.value.options
    ]
    assert [rate["Long-run Reward a step"] for rate in rates] == pytest.approx([1700, 1.7])


@pytest.mark.parametrize(
    ("cell", "discount", "cause"),
    [("lots", "1", "Reward for “city”: “lots” is not a number"), ("1", "6", "a rate such as 6%")],
)
def test_a_faulty_reward_is_named(cell, discount, cause):
    with pytest.raises(mc.MarkovError, match=cause):
        ask("worth", columns=(RewardColumn(states={"city": cell}, discount=discount),))


def test_a_total_with_no_end_leaves_the_rate():
    answer = ask("worth", columns=(RewardColumn(states={"city": "8"}),), endless=True)
    assert "earns 3 per step" in str(answer.sentence)
    assert "can pay for ever" in shown(answer)


@pytest.mark.parametrize(
    ("settings", "first_row"),
    [
        ({"operation": "absorbing", "states": ("A",)}, "1 0 0 0"),
        ({"operation": "merged", "groups": {"C": "end", "D": "end"}}, "0 1/2 1/2"),
        ({"operation": "merged", "groups": {"D": "C"}}, "0 1/2 1/2"),
        ({"operation": "conditioned", "states": ("C",)}, "0 1/4 3/4"),
        ({"operation": "jump"}, "0 1/2 1/2 0"),
        ({"operation": "every"}, "1/4 0 1/2 1/4"),
        ({"operation": "lazy"}, "1/2 1/4 1/4 0"),
        ({"operation": "damped", "damping": "4/5"}, "1/20 9/20 9/20 1/20"),
    ],
)
def test_a_new_chain(settings, first_row):
    answer = ask("derived", TWO_ENDS, **settings)
    row = answer.model.chain.to_frame(exact=True).iloc[0]
    assert row.tolist() == list(map(Fraction, first_row.split()))
    assert "P'" in shown(answer)


def test_a_merge_that_is_not_markov_names_two_rows():
    answer = ask("derived", THIRDS, operation="merged", groups={"0": "low", "1": "low"})
    assert "not Markov: row “0” goes to “low” with probability 5/6, but row “1” with 1/3" in shown(
        answer
    )
    assert answer.model.start == {"low": "0.5", "2": "0.5"}


def test_a_start_is_conditioned_with_its_chain():
    model = ChainModel.of(TWO_ENDS, start={"A": "1/2", "B": "1/4", "C": "1/4"})
    assert ask("derived", model, operation="conditioned").model.start == {"A": "0.5", "B": "0.5"}


def test_only_the_states_that_are_not_merged_keep_their_settings():
    merging = DerivedSettings("merged", groups={"D": "C"})
    document = Document(ChainModel.of(TWO_ENDS)).put(merging, HittingSettings(("B", "C")))
    after = adopted(document, QUESTIONS["derived"].answer(document.model, merging).model)
    assert (after.model.chain.states, after[HittingSettings].targets) == (("A", "B", "C"), ("B",))


def test_rewards_may_use_the_letters_of_the_chain():
    document = Document(CITY)
    model = document.edit(CITY.draft.with_cells({(0, 0): "1 - p", (0, 1): "p"})).model
    moving = model.chain.matrix[0, 1]
    answer = ask("worth", model, columns=(RewardColumn(states={"city": "10p"}),), horizon=1)
    assert answer.numbers["Total Reward"] == pytest.approx(0.6 * 10 * moving)


def test_rates_have_their_own_equations_and_units():
    rates = mc.ContinuousChain([[0, 3, 0], [4, 0, 3], [0, 4, 0]], unit="hour")
    text = shown(ask("settling", rates))
    assert r"7\,\pi(\text{1}) &= 3\,\pi(\text{0}) + 4\,\pi(\text{2})" in text
    assert "The mean state is 0.8108 (30/37)" in text
    assert "(9/37)" in shown(ask("probability", rates, text="P(X0 >= 2)", steady=True))
    alive = RewardColumn(states=dict.fromkeys("012", "2"))
    assert "in 0.5 hours it can expect to collect 1," in shown(
        ask("worth", rates, columns=(alive,), horizon=0.5)
    )
