"""The controls of the Hidden states page. Its answers are checked in `tests/views`."""

import numpy as np
import pytest

from markov_core import HiddenMarkovModel, MarkovChain, hmm_to_json
from markov_core.hmm.draft import ModelDraft
from markov_core.views.hidden.settings import (
    HiddenSettings,
    ObservationSettings,
    TrainSettings,
    TypedModel,
)
from tests.app.driver import checked, click, open_page, sentences, work
from tests.app.stage import figures, slide, type_in
from tests.hmm.oracles import H

VIEWS = ["decode", "trellis", "model", "train", "sizes"]
ODD_NAMES = ["**a**", "<img src=x>", "$x$", "=1+1", "_index", "01", "{}", "a, b"]


def typed(text, view="decode", *settings):
    model = TypedModel("Test", ModelDraft.of(H))
    seen = ObservationSettings(typed=text)
    return open_page("hidden", None, HiddenSettings(view), model, seen, *settings)


def changed(app, kind, **values):
    work(app).change(kind, **values)
    return checked(app.run())


def in_menu(app):
    app.session_state["hidden models"] = True
    checked(app.run())
    app.session_state["hidden models"] = True
    return app


def model_of(app):
    return work(app)[TypedModel].model


@pytest.mark.parametrize("view", VIEWS)
def test_every_view_opens_on_an_answer_and_a_picture(view):
    app = open_page("hidden", None, HiddenSettings(view))
    assert sentences(app, "answer")
    assert figures(app)
    assert not sentences(app, "problem")


def test_a_sample_opens_on_its_own_observations():
    app = open_page("hidden", None, ObservationSettings(source="simulated"))
    assert "3 symbols is 0.03628" in sentences(click(in_menu(app), "Healthy and fever"), "answer")
    app = changed(app, HiddenSettings, view="trellis")
    assert "After 2 symbols" in sentences(click(app, "Back"), "answer")
    assert "After 1 symbol," in sentences(slide(app, "hidden.trellis.position", 1), "answer")


def test_a_trained_model_is_used_for_simulation_too_and_can_be_undone():
    app = click(typed("a b " * 10, "train"), "Use this model")
    assert "The probability of 20 symbols is 1 " in sentences(app, "answer")
    app = changed(app, ObservationSettings, source="simulated")
    assert "The probability of 1,000 simulated symbols is 1 " in sentences(app, "answer")
    assert model_of(click(click(app, "Undo"), "Undo")).symbols == H.symbols


def test_a_long_job_waits_to_be_asked_and_its_result_is_kept():
    app = open_page(
        "hidden", None, HiddenSettings("train"), ObservationSettings("simulated", length=30_000)
    )
    assert not sentences(app, "answer")
    assert "30,000 simulated symbols" in sentences(click(app, "Train"), "answer")
    assert "in 3 of its" in sentences(slide(app, "hidden.train.iteration", 3), "answer")


def test_constraints_reach_the_training():
    app = typed("x y y x y", "train", TrainSettings("present", fixed=("emission",)))
    model = model_of(click(app, "Use this model"))
    assert model.tables["emission"].exact == H.tables["emission"].exact
    assert (model.transition != H.transition).all()


def test_typed_numbers_lead_to_training():
    app = typed("1 2 1 2 9 8 9 8")
    assert "open Train" in sentences(app, "problem")
    checked(app.selectbox(key="hidden.observations.kind").set_value("poisson").run())
    assert "Training on 8 counts" in sentences(app, "answer")
    assert "probability of 8 counts" in sentences(click(app, "Use this model"), "answer")


@pytest.mark.slow
@pytest.mark.parametrize("states", [["only"], ODD_NAMES[:3], ODD_NAMES])
def test_the_present_chain_works_in_every_view(states):
    chain = MarkovChain.from_counts(np.eye(len(states)) + 1, states)
    app = click(in_menu(open_page("hidden", chain)), "The present chain")
    assert model_of(app).symbols == tuple(states)
    for view in VIEWS[:4]:
        assert sentences(changed(app, HiddenSettings, view=view), "answer")
        assert not any("<img" in element.proto.body for element in app.get("html"))


def test_a_chain_too_large_is_refused_and_nothing_is_lost():
    app = click(in_menu(open_page("hidden", MarkovChain(np.eye(60)))), "The present chain")
    assert "holds 50 states" in sentences(app, "problem")
    assert "54 symbols" in sentences(app, "answer")


def test_a_saved_model_opens_and_another_file_changes_nothing():
    app = open_page("hidden")
    for content in (hmm_to_json(H), "day,weather\n1,sun"):
        uploader = in_menu(app).file_uploader[0]
        assert uploader.proto.max_upload_size_mb == 5
        checked(uploader.set_value([("h.json", content.encode(), "application/json")]).run())
        assert model_of(app).states == ("A", "B")
    assert "not a saved hidden Markov model" in sentences(app, "problem")


def test_a_second_rename_or_a_removal_takes_the_state_that_was_meant():
    app = click(click(in_menu(open_page("hidden")), "A blank model"), "Add state")
    for name in ("secnd", "second"):
        checked(type_in(app, "hidden_transition", 1, -1, name))
    assert model_of(app).states == ("A", "second", "C")
    checked(app.selectbox(key="hidden remove state").set_value("second").run())
    assert work(app)[TypedModel].draft.states == ("A", "C")
    assert app.selectbox(key="hidden remove state").value is None
    assert "last valid model" in sentences(app, "answer")


def test_a_model_can_be_made_to_emit_numbers():
    app = typed("x y", "model")
    checked(app.selectbox(key="hidden.model.emits").set_value("normal").run())
    assert model_of(checked(type_in(app, "hidden_parameters", 1, 1, "2,5"))).deviations["B"] == 2.5
    assert "1,000 simulated values" in sentences(
        changed(app, HiddenSettings, view="decode"), "answer"
    )


@pytest.mark.parametrize("view", ["decode", "trellis"])
@pytest.mark.parametrize(("text", "tied"), [("x y", True), ("x x", False)])
def test_a_tie_between_paths_is_told(view, text, tied):
    """For x y, the paths a b and a a both have probability 1/2 × 3/4 × 3/16."""
    moves, emits = [["3/4", "1/4"], ["1/2", "1/2"]], [["3/4", "1/4"], ["1/4", "3/4"]]
    model = TypedModel("Tie", ModelDraft.of(HiddenMarkovModel(moves, emits, symbols=["x", "y"])))
    app = open_page("hidden", None, HiddenSettings(view), model, ObservationSettings(typed=text))
    assert ("just as likely" in sentences(app, "note")) == tied


def test_a_long_training_comes_back_with_its_options(monkeypatch):
    monkeypatch.setattr("markov_core.views.hidden.jobs.MOST_UNASKED_STEPS", 0)
    app = open_page("hidden", None, HiddenSettings("train"))
    trained = sentences(checked(app.button("hidden_Train").click().run()), "answer")
    assert "Training on" in trained
    assert not sentences(changed(app, TrainSettings, n_states=3), "answer")
    assert sentences(changed(app, TrainSettings, n_states=2), "answer") == trained


def test_a_late_pick_of_a_symbol_leaves_a_model_of_counts_alone():
    app = typed("", "model")
    counts = ModelDraft.of(H).emitting("poisson")
    work(app).change(TypedModel, draft=counts)
    checked(app.selectbox(key="hidden remove symbol").set_value(H.symbols[0]).run())
    assert work(app)[TypedModel].draft == counts
