"""Build, Converge and Walk for a chain of rates."""

import math
from dataclasses import replace
from fractions import Fraction

import numpy as np
import plotly.graph_objects as go
import pytest

import markov_core as mc
from markov_core.chain.simulation.standard_errors import running_times, time_share_errors
from markov_core.document import saved
from markov_core.document.chain_model import ChainModel
from markov_core.document.document import Document
from markov_core.examples.gallery import GALLERY, RATE_MODELS
from markov_core.files.export.code import latex_matrix, python_snippet
from markov_core.views.blocks import Figure, Table
from markov_core.views.catalogue import kind_of
from markov_core.views.converge import answers as converge
from markov_core.views.converge.settings import TimeSettings
from markov_core.views.walk import answers as walk
from markov_core.views.walk.simulated import StaySettings
from tests.views.reading_answers import CITY, blocks, film, latex, words

SWITCH = ChainModel.of(mc.ContinuousChain([[-1, 1], [4, -4]], ["on", "off"], "year"))


def typed(document, *rows):
    return document.edit(replace(document.model.draft, cells=tuple(tuple(r.split()) for r in rows)))


def test_the_switch_keeps_what_is_off_the_diagonal():
    rates = Document(CITY).switch_to(True).with_unit("years")
    assert rates.model.chain.matrix.tolist() == [[-0.05, 0.05], [0.03, -0.03]]
    assert rates.model.start == CITY.start
    assert rates.switch_to(False).model.draft == CITY.draft
    fast = typed(rates, "9 3", "1/2 ?")
    assert (fast.model.chain.exact, fast.model.chain.unit) == (({1: 3}, {0: 0.5}), "year")
    assert "sums to 3" in fast.switch_to(False).model.faults[0]
    assert "negative" in typed(rates, "0 -3", "1 0").model.faults[0]


def test_a_typed_generator_is_recognised():
    assert typed(Document(CITY), "-1 1", "4 -4").model.chain.stationary().tolist() == [0.8, 0.2]
    for mistake in (("-1 1", "4 0"), ("-1 2", "0.5 0.5")):
        assert not typed(Document(CITY), *mistake).model.has_rates


def test_states_come_and_go_without_moving_a_rate():
    document = Document(GALLERY["Illness and death"].build())
    fewer = document.edit(document.model.draft.without_state(0).with_state("new"))
    assert fewer.model.chain.exact == ({1: Fraction(1, 5)}, {}, {})


@pytest.mark.parametrize("entry", RATE_MODELS, ids=lambda entry: entry.name)
def test_rates_and_their_unit_are_saved(entry):
    for model in (entry.build(), ChainModel.of(entry.chain().with_notes(["Near."]))):
        again = saved.from_json(saved.to_json(Document(model).excerpt()), kind_of).model
        assert type(again.chain) is mc.ContinuousChain
        assert (again.chain.unit, again.chain.exact) == (entry.unit, entry.chain().exact)
        assert (again.draft, again.chain.notes) == (model.draft, model.chain.notes)


def test_the_gallery_has_the_textbook_laws():
    # Erlang's loss formula, and the finite-source queue.
    lost = mc.example("M/M/c/K queue", servers=3, capacity=3, arrival=4, service=2)
    assert lost.stationary(exact=True)["3"] == Fraction(4, 19)
    repair = mc.example("machine repair", machines=2, failure=1, repair=2)
    assert repair.stationary(exact=True).tolist() == [Fraction(n, 5) for n in (2, 2, 1)]
    colony = mc.example("birth and death", capacity=40, birth=0, death=1, arrival=2)
    assert colony.stationary()["0"] == pytest.approx(math.exp(-2))
    assert mc.example("illness and death", onset=0).absorption_times()["well"] == pytest.approx(50)


def test_exports_are_of_the_generator():
    assert r"\text{off} & 4 & -4" in latex_matrix(SWITCH)
    names = {}
    exec(python_snippet(SWITCH, []), names)
    assert (names["chain"].unit, names["chain"].matrix.tolist()) == ("year", [[-1, 1], [4, -4]])


def test_converge_at_a_typed_time_and_at_a_frame():
    settings = TimeSettings(time=0.5)
    answer = converge.answer(SWITCH, settings)
    assert str(answer.sentence).startswith("After 0.5 years the probability is 81.64% in on")
    assert r"4 \times 0.1836 - 1 \times 0.8164 = -0.08208" in latex(answer)
    played = film(answer)
    assert played["captions"][25] == "0.5 years"
    assert played["shares"][25][0] == pytest.approx(0.81642)
    paused = converge.answer(SWITCH, replace(settings, step=10))
    assert paused.numbers["Chance of on at this time"] == pytest.approx(0.8 + 0.2 / math.e)
    assert "spectral gap is 5" in words(converge.answer(SWITCH, replace(settings, view="distance")))
    assert "e^{- 5 t}" in latex(converge.answer(SWITCH, replace(settings, view="powers")))


def test_a_walk_explains_its_stay_and_counts_time():
    path = SWITCH.chain.walk(2_000, seed=1)
    answer = walk.answer(SWITCH, StaySettings(step=2))
    assert f"/ 4 = {SWITCH.chain.duration(path.time[2] - path.time[1])}" in words(answer)
    share = np.diff(path.time)[::2].sum() / path.time[2_000]
    assert answer.numbers["Simulated share of on"] == pytest.approx(share)
    assert answer.numbers["Exact share of on"] == pytest.approx(0.8)
    assert film(answer)["shares"][-1][0] == pytest.approx(share, abs=1e-5)


@pytest.mark.parametrize("transient", [0, 1])
def test_standard_errors_of_shares_of_time_match_their_spread(transient):
    rates = np.array([[0, 3, 0, 0], [4, 0, 3, 0], [0, 1, 0, 0], [1, 0, 0, 0]])
    chain, shares, errors = mc.ContinuousChain(rates[: 3 + transient, : 3 + transient]), [], []
    for seed in range(200):
        path = chain.walk(1_500, seed=seed)
        codes, times = path.state.cat.codes.to_numpy(), path.time.to_numpy()
        shares.append(running_times(codes, times, 4, np.array([1_500]), slice(3))[0] / times[-1])
        errors.append(time_share_errors(chain, codes, times)[:3])
    np.testing.assert_allclose(np.mean(errors, axis=0), np.std(shares, axis=0), 0.15)


AWKWARD = {
    "one state": [[0]],
    "no moves": [[0, 0], [0, 0]],
    "two ends": [[0, 1, 2], [0, 0, 0], [0, 0, 0]],
    "stiff": [[0, 1e6, 0], [1e6, 0, 1e-6], [1e-3, 0, 0]],
    "long": np.eye(250, k=1) + 2 * np.eye(250, k=-1),
}


@pytest.mark.parametrize("name", AWKWARD)
def test_every_view_draws(name):
    model = ChainModel.of(mc.ContinuousChain(AWKWARD[name]))
    views = ("flow", "history", "distance", "powers")
    answers = [converge.answer(model, TimeSettings(view)) for view in views]
    answers += [walk.answer(model, StaySettings(view)) for view in ("play", "path", "shares")]
    for answer in answers:
        assert "nan" not in words(answer)
        assert "step" not in words(answer).lower()
        for figure in blocks(answer, Figure):
            go.Figure(figure.figure.to_dict())
        assert all(len(table.printed) for table in blocks(answer, Table))
