"""What if? Scenarios beside a baseline."""

import re
from dataclasses import replace

import pytest

import markov_core as mc
from markov_core.document import saved
from markov_core.document.chain_model import ChainModel
from markov_core.document.document import Document
from markov_core.files.export.code import python_snippet
from markov_core.views.analyse.other_chains import scenarios
from markov_core.views.analyse.other_chains.compare import answer
from markov_core.views.analyse.other_chains.scenarios import CompareSettings
from markov_core.views.analyse.rewards import RewardColumn, WorthSettings
from markov_core.views.catalogue import kind_of
from tests.chain.oracle import typed
from tests.views.test_analyse import CITY, shown


def edited(document, cells):
    return document.edit(document.model.draft.with_cells(cells))


def churn():
    """A customer pays 50 a step, and stays with probability 0.9, then 0.95."""
    worth = WorthSettings((RewardColumn("Value", {"A": "50"}, discount="0.95"),), endless=True)
    baseline = scenarios.kept(Document(ChainModel.of(typed("0.9 0.1; 0 1"))).put(worth))
    return edited(baseline, {(0, 0): "0.95", (0, 1): "0.05"})


def test_nothing_is_kept_unasked():
    assert "Keep this as the baseline" in str(answer(Document(CITY)).sentence)


def test_the_discount_and_the_horizon_count():
    found = answer(churn())
    assert found.numbers["Total Value: Baseline"] == pytest.approx(50 / (1 - 0.95 * 0.9))
    assert "344.82759 for “Baseline”, 512.82051 (+167.99293) for “Now”" in str(found.sentence)
    short = churn().put(replace(churn()[WorthSettings], endless=False, horizon=2))
    assert "92.75 for “Baseline”, 95.125 (+2.375)" in str(answer(short).sentence)


def test_two_therapies_for_hiv():
    chain = typed(".721 .202 .067 .01; 0 .581 .407 .012; 0 0 .75 .25; 0 0 0 1")

    def worth(drug):
        care = {"A": f"2756 + {drug}", "B": f"3052 + {drug}", "C": f"9007 + {drug}"}
        years = RewardColumn("Life years", dict.fromkeys("ABC", "1"), identity=1)
        return WorthSettings((RewardColumn("Cost", care, discount="6%"), years), 50, False, True)

    document = scenarios.kept(Document(ChainModel.of(chain)).put(worth(2278)))
    cells = {
        (row, column): "rest" if row == column else f"{text}*0.509"
        for row, texts in enumerate(document.model.draft.cells[:3])
        for column, text in enumerate(texts)
    }
    text = shown(answer(edited(document, cells).put(worth(4364))))
    for figure in ("48,762.09 | 92,984.85", "| 17.25694", "5,100.02 for each unit of Life years"):
        assert figure in text


def test_a_rename_changes_nothing():
    document = scenarios.kept(Document(CITY))
    renamed = document.edit(document.model.draft.with_states(["suburbs", "town"]))
    assert list(answer(renamed).numbers.items()) == [
        ("Long-run share of suburbs: Baseline", pytest.approx(3 / 8)),
        ("Long-run share of town: Baseline", pytest.approx(5 / 8)),
    ]


def test_another_chain_is_compared_only_when_asked_and_nothing_is_lost():
    other = churn().load(ChainModel.of(typed("1/2 1/2; 0 1")))
    assert "“Baseline” is set aside" in shown(answer(other))
    assert not any("Baseline" in name for name in answer(other).numbers)
    assert any("Baseline" in name for name in answer(scenarios.matched(other, 0)).numbers)
    back = scenarios.restored(other, 0)
    assert back.model.chain.matrix[0, 0] == 0.9
    assert back[WorthSettings].columns == churn()[WorthSettings].columns


def test_any_question_can_be_compared():
    document = churn().put(replace(churn()[CompareSettings], question="hitting"))
    assert "Mean time is 10 for “Baseline”, 20 (+10)" in str(answer(document).sentence)


def test_a_scenario_without_an_answer_leaves_the_others():
    document = scenarios.kept(Document(CITY))
    grown = document.edit(document.model.draft.with_state("farm"))
    text = shown(answer(grown.change(CompareSettings, question="hitting")))
    assert "“Baseline” has no answer. There is no state “farm”" in text


def test_a_baseline_and_six_more_travel_in_a_file():
    document = churn()
    for stay in range(1, 7):
        document = scenarios.kept(edited(document, {(0, 0): f"{stay}/7", (0, 1): f"{7 - stay}/7"}))
    with pytest.raises(mc.MarkovError, match="Remove one"):
        scenarios.kept(document)
    with pytest.raises(mc.MarkovError, match="name of its own"):
        scenarios.renamed(document, 2, "Baseline")
    opened = Document(CITY).open(saved.from_json(saved.to_json(document.excerpt()), kind_of))
    assert len(answer(opened).numbers) == 14
    assert answer(opened).numbers == answer(document).numbers


def test_its_python_answers_for_each_scenario(capsys):
    exec(python_snippet(churn().model, answer(churn()).python), {})
    assert re.search(r"(?s)Baseline.*344\.82.*Now.*512\.82", capsys.readouterr().out)


def test_a_scenario_keeps_its_own_value_of_a_letter():
    document = edited(Document(CITY), {(0, 0): "1 - p", (0, 1): "p"})
    letter, worth = (
        document.model.letters["p"],
        WorthSettings((RewardColumn(states={"city": "10p"}),), 1),
    )

    def at(document, value):
        return document.set_letters({"p": replace(letter, value=value)})

    numbers = answer(at(scenarios.kept(at(document.put(worth), "0.1")), "0.3")).numbers
    totals = numbers["Total Reward: Baseline"], numbers["Total Reward: Now"]
    assert totals == pytest.approx((0.6, 1.8))
