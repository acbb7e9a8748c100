"""The answers of the Hidden states page, and the edits to its model, without Streamlit."""

import io
import math
from dataclasses import replace

import numpy as np
import pandas as pd
import plotly.graph_objects as go
import pytest

import markov_core as mc
from markov_core.document import saved
from markov_core.document.chain_model import ChainModel
from markov_core.document.document import Document
from markov_core.examples.hidden import hidden_samples
from markov_core.files.export.code import python_snippet
from markov_core.hmm.draft import ModelDraft
from markov_core.views.blocks import Columns, Figure, Table
from markov_core.views.catalogue import kind_of
from markov_core.views.hidden import decode, editing, evidence, model, sizes, train, trellis
from markov_core.views.hidden.settings import (
    DecodeSettings,
    ObservationSettings,
    TrainSettings,
    TrellisSettings,
    TypedModel,
)
from tests.hmm.oracles import H

EMPTY = Document(ChainModel.of(mc.MarkovChain([[1]])))
QUICK = TrainSettings(restarts=3, iterations=30)


def sample(title):
    document = editing.with_sample(EMPTY, title)
    hmm = document[TypedModel].model
    return hmm, evidence.typed(hmm, document[ObservationSettings])


def typed(text, hmm=H, **settings):
    return evidence.typed(hmm, ObservationSettings(typed=text, **settings))


def answers(hmm, seen):
    """Each view's answer, or its message."""
    for ask in (
        *(
            lambda table=table: decode.answer(hmm, seen, 0, DecodeSettings(table=table))
            for table in ("summary", "numbers", "forecast")
        ),
        lambda: trellis.answer(hmm, seen, 0, TrellisSettings()),
        lambda: model.answer(TypedModel("Test", ModelDraft.of(hmm))),
        lambda: train.answer(hmm, seen, 0, 1, QUICK),
        lambda: train.answer(hmm, seen, 0, 1, replace(QUICK, method="present")),
        lambda: sizes.scores_answer(hmm, seen, 1, 2),
        lambda: sizes.memorising_answer(seen),
    ):
        try:
            yield ask()
        except mc.MarkovError as error:
            yield str(error)


def drawn(blocks):
    """How many figures and tables there are, once each has been made and found well formed."""
    count = 0
    for block in blocks:
        if isinstance(block, Columns):
            count += sum(map(drawn, block.parts))
        elif isinstance(block, Figure):
            count += bool(go.Figure(block.figure.to_dict()).data)
        elif isinstance(block, Table):
            count += not block.printed.empty
    return count


@pytest.mark.slow
@pytest.mark.parametrize("title", ["Dishonest casino", "Calm and wild markets", "A worn machine"])
def test_every_view_answers_for_every_kind_and_its_python_runs(title):
    hmm, seen = sample(title)
    *pictured, _ = found = list(answers(hmm, seen))
    assert all(drawn([*answer.picture, *answer.below]) for answer in pictured)
    printed = []
    for answer in (
        *found,
        train.answer(hmm, evidence.simulated(hmm, 50, 1), 0, 1, TrainSettings("counting")),
    ):
        printed.append([])
        exec(python_snippet(None, answer.python), {"print": lambda *x: printed[-1].extend(x)})
        if "Log-likelihood" in answer.numbers:
            assert printed[-1][0] == pytest.approx(answer.numbers["Log-likelihood"])


@pytest.mark.parametrize("kind", ["categorical", "normal", "poisson"])
@pytest.mark.parametrize("text", ["? ?", "1", "1 1", "0 0 0", "1 2\n2 ? 2\n1 1"])
def test_scant_observations_give_an_answer_or_a_message(kind, text):
    hmm = ModelDraft.of(mc.HiddenMarkovModel(H.transition, H.emission, symbols=[1, 2]))
    hmm = hmm.model if kind == "categorical" else hmm.emitting(kind).model
    for answer in answers(hmm, typed(text, hmm)):
        if not isinstance(answer, str):
            drawn([*answer.picture, *answer.below])
        assert "nan" not in str(getattr(answer, "sentence", answer))


def test_decode_gives_the_textbook_figures():
    sentence = str(decode.answer(*sample("Healthy and fever"), 0, DecodeSettings()).sentence)
    assert "3 symbols is 0.03628" in sentence
    assert "healthy, healthy, fever, has joint probability 0.01512" in sentence


def test_the_trellis_shows_each_column():
    hmm, seen = sample("Healthy and fever")
    second = trellis.answer(hmm, seen, 0, TrellisSettings(position=2))
    assert "max(0.3 × 0.7, 0.04 × 0.4) × 0.4 = 0.084" in str(second.below[0])
    assert "sum, 0.1246" in str(
        trellis.answer(hmm, seen, 0, TrellisSettings("forward", 2)).sentence
    )
    assert mc.trellis_chart(H, list("xy" * 5)).layout.meta["least_width"] > 800


def test_an_impossible_symbol_is_placed():
    hmm = mc.HiddenMarkovModel(np.eye(2), np.eye(2), symbols=["x", "y"])
    decoded, *_, stepped = list(answers(hmm, typed("x x y")))[:4]
    assert "“y” at position 3 is impossible" in decoded
    assert "past position 3" in str(stepped.sentence)


def test_missing_symbols_are_not_counted_as_symbols():
    answer = train.answer(H, typed("x ? y NA\nx y"), 0, 1, QUICK)
    assert "Training on 4 symbols (and 2 missing) in 2 sequences" in str(answer.sentence)


def test_what_is_saved_from_train_is_the_iteration_on_show():
    seen = evidence.simulated(H, 200, 1)
    answer = train.answer(H, seen, 0, 1, replace(QUICK, iteration=2))
    results, saved_model = (file.make() for file in answer.files)
    hmm = mc.read_hmm(saved_model.encode())
    assert hmm.log_likelihood(seen.observed) == pytest.approx(answer.numbers["Log-likelihood"])
    assert "in 2 of its 30 iterations" in str(answer.sentence)
    assert list(pd.read_csv(io.BytesIO(results))["true state"]) == list(H.simulate(200, 1).hidden)


def test_counting_follows_typed_states_through_changes():
    hmm = sample("Calm and wild markets")[0]
    seen = typed("0 1 3 13 33", hmm, measure="changes", typed_states="b a a b b")
    answer = train.answer(hmm, seen, 0, 1, TrainSettings("counting"))
    assert (answer.numbers["Mean in a"], answer.numbers["Mean in b"]) == pytest.approx((1.5, 15))


def test_a_rename_takes_the_typed_observations_and_the_state_on_show_along():
    document = editing.with_sample(EMPTY, "Umbrella").put(DecodeSettings(state="rain"))
    draft = document[TypedModel].draft
    named = replace(draft.emission, rows=("wet", "dry"), columns=("a brolly", "none"))
    renamed = editing.edited(document, draft.with_table("emission", named))
    assert renamed[DecodeSettings].state == "wet"
    assert renamed[ObservationSettings].typed.startswith("a brolly, a brolly, none")
    assert editing.edited(document, draft.without_state(0))[DecodeSettings].state is None


@pytest.mark.parametrize("title", hidden_samples())
def test_an_unfinished_model_is_saved_with_the_last_valid_one(title):
    document = editing.with_sample(EMPTY, title)
    draft = document[TypedModel].draft
    document = editing.edited(
        document, replace(draft, emission=draft.emission.with_cells({(0, 0): "1/"}))
    )
    opened = EMPTY.open(saved.from_json(saved.to_json(document.excerpt("hidden", False)), kind_of))
    assert opened.settings == document.settings
    assert (opened[TypedModel].model.emission == hidden_samples()[title].model.emission).all()
    assert model.answer(opened[TypedModel]).files[0].label == "Save the last valid model"


def test_a_damaged_model_in_a_link_is_refused():
    text = saved.to_json(editing.with_sample(EMPTY, "Umbrella").excerpt("hidden", False))
    for old, new in (('"0.9"', '"9"'), ('["0.9","0.1"]', '["1"]'), ('"categorical"', '"normal"')):
        with pytest.raises(mc.MarkovError):
            saved.from_json(text.replace(old, new), kind_of)


def test_the_shading_follows_the_path_over_the_dates():
    hmm = mc.HiddenMarkovModel(H.transition, mc.NormalEmissions([0, 9], [1, 1]))
    series = pd.Series([0, 0, 9, 9, 9, 0], pd.date_range("1970-01-02", periods=6))
    figure = mc.regime_chart(hmm, series)
    assert figure.layout.xaxis.type == "date"
    assert (figure.data[1].x / 86_400_000).tolist() == [0.5, 2.5, 5.5, 6.5]
    assert figure.data[1].y.tolist() == [0, 1, 0, 0]
    bars, low, high, _ = mc.emission_chart(hmm, series).data
    assert bars.y.sum() * np.diff(bars.x)[0] == pytest.approx(1)
    assert low.y.max() == high.y.max() == pytest.approx(0.5 / math.sqrt(2 * math.pi), rel=1e-6)


@pytest.mark.parametrize("title", ["Dishonest casino", "Calm and wild markets"])
def test_a_long_sequence_sends_a_small_picture(title):
    hmm = hidden_samples()[title].model
    seen = evidence.simulated(hmm, 200_000, 1)
    figure = decode.answer(hmm, seen, 0, DecodeSettings(window=(1, 10**9))).picture[0].figure
    assert len(figure.to_json()) < 250_000
    assert list(figure.layout.xaxis.range) == [0.5, 200_000.5]
