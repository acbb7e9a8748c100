"""Course exercises with letters and rules, asked as the pages ask them."""

from dataclasses import replace

import plotly.graph_objects as go
import pytest

from markov_core import MarkovError, read_matrix
from markov_core.document.chain_model import ChainModel
from markov_core.document.document import Document
from markov_core.document.letters import CHANCE, SIZE
from markov_core.document.rule_table import RuleTable
from markov_core.examples.entries import matrix
from markov_core.examples.gallery import GALLERY
from markov_core.files.export.code import latex_matrix
from markov_core.files.matrix.lettered import lettered
from markov_core.files.source import Source
from markov_core.views.analyse import (
    absorption,
    hitting,
    passage,
    probability,
    runs,
    settling,
    worth,
)
from markov_core.views.analyse.rewards import RewardColumn, WorthSettings
from markov_core.views.blocks import Figure, Table
from markov_core.views.budget import server_budget
from markov_core.views.build.importing import imported
from markov_core.views.converge import answers as converge
from markov_core.views.converge.settings import ConvergeSettings
from markov_core.views.host import Host, hosted_by
from markov_core.views.letters import sweep, swept_view
from tests.views.reading_answers import CITY, blocks, latex, words

RUIN, SETTLING = GALLERY["Gambler's ruin"].build(), settling.SettlingSettings()


@pytest.fixture(autouse=True)
def _patient(monkeypatch):
    monkeypatch.setattr(swept_view, "PATIENCE", 1e9)


def written(rows, letters="p", value="0.2"):
    return ChainModel.written(matrix(rows), dict.fromkeys(letters, CHANCE.at(value)), "Test")


def swept(view, model, settings, **options):
    present = view.answer(model, settings)
    chosen = sweep.SweepSettings(**options)
    answer = sweep.answer(view.answer, (model, settings), present, model, chosen)
    go.Figure(blocks(answer, Figure)[0].figure.to_dict())
    return answer


def points(answer):
    return blocks(answer, Table)[0].frame


def test_the_stationary_law_in_letters_and_where_it_fails():
    answer = settling.answer(written("p 1-p; q 1-q", "pq"), SETTLING)
    assert r"\pi(\text{A}) &= \frac{q}{1 - p + q}" in latex(answer)
    assert r"\pi(\text{B}) &= \frac{1 - p}{1 - p + q}" in latex(answer)
    assert "At p = 1 or q = 0 the classes change" in words(answer)


def test_chances_and_times_in_letters():
    # From 2 of 4, two rounds end the game or bring it back to 2.
    ends = latex(absorption.answer(RUIN, absorption.AbsorptionSettings()))
    assert r"\text{from 2, ends in 4} &= \frac{p^{2}}{1 - 2 p + 2 p^{2}}" in ends
    assert r"\text{from 2, mean time} &= \frac{2}{1 - 2 p + 2 p^{2}}" in ends
    reaches = hitting.answer(RUIN, hitting.HittingSettings())
    assert r"chance} &= \frac{p^{2}}{1 - 2 p + 2 p^{2}}" in latex(reaches)
    assert r"if it arrives} &= \frac{2}{1 - 2 p + 2 p^{2}}" in latex(reaches)
    assert "For N = 4." in words(reaches)


def test_returns_runs_and_probabilities_in_letters():
    coin = GALLERY["Coin"].build()
    assert r"time} &= \frac{1}{p}" in latex(passage.answer(coin, passage.PassageSettings()))
    race = latex(runs.answer(coin, runs.RunSettings(("H", "H"), ("T", "H"))))
    assert r"wait} &= \frac{1 + p}{p^{2}}" in race
    assert r"first} &= p^{2}" in race
    for text, formula in (
        ("P(X2 = 4)", "p^{2}"),
        ("P(T{0} <= 2)", r"\left(1 - p\right)^{2}"),
        ("E[X1]", "1 + 2 p"),
        ("P(X1 | X2 = 2)", r"\frac{1}{2}"),
    ):
        answer = probability.answer(RUIN, probability.ProbabilitySettings(text))
        assert f"}} &= {formula}" in latex(answer).replace(") &=", " &=")


def test_powers_in_n():
    powers = ConvergeSettings("powers")
    four = written("rest a a a; a rest a a; a a rest a; a a a rest", "a")
    assert r"\frac{1}{4} + \frac{3}{4} \left(1 - 4 a\right)^{n}" in latex(
        converge.answer(four, powers)
    )
    assert r"\frac{5}{8} - \frac{5}{8} \left(\frac{23}{25}\right)^{n}" in latex(
        converge.answer(CITY, powers)
    )


def test_a_large_formula_gives_way_to_numbers():
    answer = settling.answer(GALLERY["Queue"].build(capacity=60), SETTLING)
    assert "No formula, only numbers" in words(answer)
    assert len(answer.numbers) > 60


def test_the_value_that_gives():
    answer = swept(settling, written("1/2 1/2; q 1-q", "q"), SETTLING, level="2/5")
    assert str(answer.sentence) == "Long-run share of A is 0.4 at q = 0.333333 (1/3)."
    assert "never 0.9" in words(swept(settling, written("1/2 1/2; p rest"), SETTLING, level="90%"))


def test_the_peak_of_a_formula():
    answer = swept(settling, GALLERY["Umbrellas"].build(), SETTLING, formula="p y")
    assert str(answer.sentence) == "p y is highest, 0.0717968, at p = 0.535898."
    with pytest.raises(MarkovError, match="cannot use “w”"):
        swept(settling, GALLERY["Coin"].build(), SETTLING, formula="w")


def test_values_with_no_chain_leave_a_gap():
    answer = swept(settling, written("1-2p 2p; 1 0"), SETTLING)
    shares = points(answer).iloc[:, 0]
    assert shares["0.25"] == pytest.approx(2 / 3)
    assert shares["0.515625":].isna().all()


def test_two_letters_give_a_table():
    table = points(swept(settling, written("1-p p; q 1-q", "pq"), SETTLING, second="q"))
    assert table.loc["0.25", "0.75"] == pytest.approx(0.75)


def test_a_sweep_of_a_size_follows_the_goal():
    ends = {"letter": "N", "numbers": ("Chance of ending in 4",)}
    answer = swept(absorption, RUIN, absorption.AbsorptionSettings(), level="0.0401", **ends)
    assert "at N = 50" in str(answer.sentence)
    for size, chance in points(answer).iloc[1:, 0].items():
        assert chance == pytest.approx(2 / int(size))


def test_a_default_does_not_change_along_a_sweep():
    coin = GALLERY["Coin"].build(heads=0.9)
    shares = points(swept(runs, coin, runs.RunSettings())).iloc[:, 0]
    assert shares["0.25"] == pytest.approx(0.25**3)


def test_shares_settle_as_the_size_grows():
    moves = (("n < N", "n + 1", "n + 1 if n <= 2 else n", ""), ("", "n - 1", "2n", ""))
    rules = RuleTable((("n", "0..N"),), moves, rates=True)
    model = ChainModel.written(rules, {"N": replace(SIZE, most="40")}, "Test")
    asked = probability.ProbabilitySettings("P(X0 >= 3)", steady=True)
    assert "levels off at 0.1046036." in str(swept(probability, model, asked).sentence)
    grown = Document(model).put(asked).set_letters({"N": SIZE.at(9)})
    assert grown[probability.ProbabilitySettings] == asked


def test_dragging_the_swept_letter_asks_nothing_again():
    asked = []

    def view(model):
        asked.append(model)
        return settling.answer(model, SETTLING)

    with hosted_by(Host({}, lambda *_: None, server_budget())):
        for value in ("0.2", "0.3"):
            asked.clear()
            model = written("1-p p; 1 0", value=value)
            swept_view.swept_view(view, (model,), model, ["p"])
            assert bool(asked) == (value == "0.2")


def test_rule_exercises():
    throws = RuleTable((("x", "0..12"),), (("", "(x + d) % 13", "1/6", "d in 1..6"),))
    dice = ChainModel.written(throws, {}, "Dice")
    assert "(245/3888)" in words(
        probability.answer(dice, probability.ProbabilitySettings("P(X5 = 0)"))
    )
    assert "(1/13)" in words(settling.answer(dice, SETTLING))
    knight = passage.answer(GALLERY["Knight"].build(), passage.PassageSettings("1,1"))
    assert "168 steps" in str(knight.sentence)


def test_a_reward_may_use_the_letters():
    pays = WorthSettings((RewardColumn(states={"H": "10(1 - p)"}),))
    name = next(
        name for name in worth.answer(GALLERY["Coin"].build(), pays).numbers if "ong" in name
    )
    assert "highest, 2.5, at p = 0.5" in words(
        swept(worth, GALLERY["Coin"].build(), pays, numbers=(name,))
    )


def test_a_long_denominator_is_written_once():
    written_out = latex(settling.answer(GALLERY["Queue"].build(), SETTLING))
    assert written_out.count("}{Z}") == 6
    assert written_out.count("Z &= ") == 1


def test_the_swept_number_follows_its_state():
    chosen = sweep.SweepSettings(numbers=("Chance of ending in 4",))
    grown = Document(RUIN).put(chosen).set_letters({"N": SIZE.at(6)})
    assert grown[sweep.SweepSettings].numbers == ("Chance of ending in 6",)
    assert grown.load(CITY)[sweep.SweepSettings] == sweep.SweepSettings()


def test_the_matrix_is_exported_in_its_letters():
    assert r"\text{1} & 1 - p & 0 & p & 0 & 0" in latex_matrix(RUIN)
    queue = GALLERY["M/M/c/K queue"].build(capacity=1)
    assert r"\text{0} & - \lambda & \lambda" in latex_matrix(queue)


@pytest.mark.parametrize(
    "text",
    [
        "p 1-p; q 1-q",
        "p 1-p\nq rest\n",
        "p, 1 - p\nq, 1 - q",
        "[[p, 1-p], [q, 1-q]]",
        "\ton\toff\non\tp\t1 - p\noff\tq\t1 - q",
        r"\begin{pmatrix} p & 1-p \\ q & 1-q \end{pmatrix}",
    ],
)
def test_an_imported_matrix_keeps_its_letters(text):
    model = imported(Document(CITY), Source.pasted(text, "Pasted")).model
    assert model.family.at(p=0.25, q=0.5).matrix.tolist() == [[0.25, 0.75], [0.5, 0.5]]
    with pytest.raises(MarkovError, match="ChainFamily"):
        read_matrix(text.encode())


def test_imported_rates_keep_their_letters_and_links_stay_links():
    model = imported(Document(CITY), Source.pasted("-λ λ; μ -μ", "Pasted")).model
    assert (model.chain.is_continuous, list(model.letters)) == (True, ["λ", "μ"])
    assert lettered("work rest\nrest work") is None
