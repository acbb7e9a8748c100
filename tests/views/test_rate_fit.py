"""Fit's views of rates, on the sample whose true rates are known."""

from dataclasses import replace

import plotly.graph_objects as go
import pytest

import markov_core as mc
from markov_core.document.chain_model import ChainModel
from markov_core.estimation.data.relabelling import renamed
from markov_core.examples.samples import SAMPLES
from markov_core.views.analyse import hitting, speed
from markov_core.views.analyse.other_chains import derived
from markov_core.views.analyse.other_chains.derivations import DerivedSettings
from markov_core.views.blocks import Figure, Table
from markov_core.views.fit.rates.answers import answer
from markov_core.views.fit.rates.settings import RateSettings, Timed, usual_period
from tests.views.reading_answers import blocks, words

VISITS = RateSettings(True, observed="visits", exact=("dead",))


@pytest.fixture(scope="module")
def clinic():
    return Timed(mc.read_sequences(SAMPLES["Clinic visits (simulated)"].source))


def settled(timed, settings):
    """The answer, once the first option of each question is taken, and those options."""
    try:
        return answer(timed, settings), []
    except mc.Undecided as asked:
        found, later = settled(timed, replace(settings, **asked.options[0]))
        return found, [asked.options[0], *later]


def test_what_the_data_cannot_settle_is_asked(clinic):
    assert settled(clinic, RateSettings())[1] == [{"observed": "changes"}, {"hold_last": True}]
    assert settled(clinic, RateSettings(observed="visits"))[1] == [{"exact": ("dead",)}]


def test_the_sample_gives_back_its_rates_and_its_groups(clinic):
    found = answer(clinic, VISITS)
    assert found.numbers["Rate from ill to dead"] == pytest.approx(0.25, abs=0.05)
    assert (found.model.chain.unit, found.model.start) == ("year", "well")
    assert "The rates differ by arm" in words(answer(clinic, replace(VISITS, view="groups")))
    assert usual_period(clinic.data) == "year"


@pytest.mark.parametrize("view", ["rates", "forecast", "observed", "groups"])
@pytest.mark.parametrize("observed", ["visits", "changes"])
def test_every_view_draws_and_its_python_runs(clinic, view, observed, capsys):
    found = answer(clinic, replace(VISITS, view=view, observed=observed, hold_last=False))
    figures = blocks(found, Figure)
    assert len(figures) == 1 + (view == "observed")
    for figure in figures:
        go.Figure(figure.figure.to_dict())
    assert all(table.csv() for table in blocks(found, Table))
    exec("\n".join(found.python), {"mc": mc, "data": clinic.data})
    assert capsys.readouterr().out


def test_choices_follow_a_renamed_state(clinic):
    names = {"dead": "gone"}
    settings = replace(VISITS, allowed=(("well", "ill"), ("ill", "well"), ("ill", "dead")))
    after = answer(Timed(renamed(clinic.data, names), renames=names), settings)
    assert after.numbers["Log-likelihood"] == answer(clinic, settings).numbers["Log-likelihood"]


def test_a_rate_that_is_not_pinned_down_gives_no_chain():
    data = mc.read_sequences(b"id,day,s\n1,0,a\n1,1.5,b\n2,0,a\n2,4,b", subject="id", time="day")
    found = answer(Timed(data), replace(VISITS, exact=()))
    assert "not every rate can be estimated" in words(found)
    assert found.model is None


def test_analyse_answers_in_the_unit_of_the_rates():
    model = ChainModel.of(mc.ContinuousChain([[0, 2], [0, 0]], unit="hour"))
    assert "half within 0.3466 hours" in words(hitting.answer(model, hitting.HittingSettings()))
    assert "mixing time is 0.6931 hours" in words(speed.answer(model, speed.SpeedSettings()))
    steps = derived.answer(model, DerivedSettings("every", steps="1")).model
    back = derived.answer(steps, DerivedSettings("rates"))
    assert str(back.sentence) == "Over one hour, these rates give exactly this matrix."
    assert back.model.chain.matrix == pytest.approx(model.chain.matrix)
