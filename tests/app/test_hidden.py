import json

import numpy as np
import pytest

from markov_core import HiddenMarkovModel, MarkovChain
from markov_core.files.hmm_file import hmm_to_json
from tests.app.driver import checked, open_page, sentences
from tests.hmm.oracles import H

VIEWS = ["Decode", "Trellis", "Model", "Train", "How many states?"]
ODD_NAMES = ["**a**", "<img src=x>", "$x$", "=1+1", "_index", "01", "{}", "a, b"]


def run(app, **state):
    for name, value in state.items():
        app.session_state[f"hidden_{name}"] = value
    return checked(app.run())


def click(app, label, **state):
    next(button for button in app.button if button.label == label).click()
    return run(app, **state)


def from_menu(app, label):
    return click(run(app, models=True), label, models=True)


def typed(text, model=H):
    app = run(open_page("hidden"), source="Typed")
    app.session_state["hidden bench"].load(model, "Test")
    run(app).text_area(key="hidden_typed").set_value(text)
    return run(app)


@pytest.mark.parametrize("view", VIEWS)
def test_every_view_opens_on_an_answer_and_a_picture(view):
    app = run(open_page("hidden"), view=view)
    assert sentences(app, "answer")
    assert app.get("plotly_chart")
    assert not sentences(app, "problem")


def test_a_lesson_opens_a_sample_and_the_trellis_steps_through_it():
    app = run(open_page("hidden"), sample="Healthy and fever")
    assert "0.03628" in sentences(app, "answer")
    assert "healthy, healthy, fever" in sentences(app, "answer")
    assert "max(0.084 × 0.3, 0.027 × 0.6) × 0.6 = 0.01512" in sentences(run(app, view="Trellis"))
    assert "max(0.3 × 0.7, 0.04 × 0.4) × 0.4 = 0.084" in sentences(click(app, "Back"))
    assert "sum, 0.1246" in sentences(run(app, recursion="All paths (forward)"), "answer")


def test_typed_observations_are_decoded_and_survive_other_views():
    app = typed("x ? y")
    assert "0.1981" in sentences(app, "answer")
    smoothed = run(app, numbers=True).dataframe[0].value["c5"]
    assert smoothed.tolist() == pytest.approx([201 / 317, 174 / 317, 283 / 634])
    run(run(run(app, view="Model"), source="Simulated", view="Decode"), source="Typed")
    assert app.text_area(key="hidden_typed").value == "x ? y"


def test_an_unknown_symbol_and_an_impossible_one_are_named():
    assert "“z” at position 2 is not a symbol" in sentences(typed("x z y"), "problem")
    app = typed("x x y", HiddenMarkovModel(np.eye(2), np.eye(2), symbols=["x", "y"]))
    assert "“y” at position 3 is impossible" in sentences(app, "problem")
    assert "position 3" in sentences(run(app, view="Trellis"), "problem")


@pytest.mark.parametrize("text", ["", "? ?", "x", "x y\ny ? y\nx x"])
def test_scant_observations_give_an_answer_or_a_message(text):
    app = typed(text)
    for view in VIEWS:
        run(app, view=view)
        assert sentences(app, "answer") or sentences(app, "problem")


def test_a_trained_model_can_be_adopted_and_undone():
    app = run(typed("a b " * 10), view="Train")
    assert app.select_slider(key="hidden_iteration").value > 0
    assert "The probability of 20 symbols is 1 " in sentences(click(app, "Use this model"))
    assert click(app, "Undo").session_state["hidden bench"].work.model is H


def test_adopting_keeps_the_simulated_data():
    app = run(open_page("hidden"), view="Train")
    reached = sentences(app, "answer").split(" to ")[1].split()[0]
    assert f"log-likelihood {reached}" in sentences(click(app, "Use this model"), "answer")


def test_a_long_job_waits_to_be_asked_and_its_result_is_kept():
    app = run(open_page("hidden"), view="Train", length=30_000)
    assert not sentences(app, "answer")
    assert "30,000 simulated symbols" in sentences(click(app, "Train"), "answer")
    assert "earlier data" in sentences(run(app, length=40_000), "notice")
    assert "30,000 simulated symbols" in sentences(app, "answer")


def test_constraints_reach_the_training():
    app = run(typed("x y y x y"), view="Train", method="From this model", rules=True)
    app.multiselect(key="hidden_fixed").set_value(["emission"])
    run(app, rules=True)
    model = click(app, "Use this model", rules=True).session_state["hidden bench"].work.model
    assert (model.emission == H.emission).all()
    assert (model.transition != H.transition).all()


def test_counting_typed_states_says_where_there_is_no_evidence():
    app = run(typed("x x y"), view="Train", method="Count the known states", known=True)
    assert "needs the hidden states" in sentences(app, "problem")
    app.text_area(key="hidden_typed_states").set_value("A A B")
    assert "no evidence for “B” in the transition table" in sentences(run(app, known=True))


def test_a_pasted_file_with_other_symbols_leads_to_training():
    app = run(open_page("hidden"), source="From a file", symbols_paste=True)
    app.text_area(key="hidden_symbols_pasted").set_value("sun sun rain sun\nrain rain sun")
    assert "open Train" in sentences(run(app, symbols_paste=True), "notice")
    assert "7 symbols in 2 sequences" in sentences(run(app, view="Train"), "answer")


@pytest.mark.parametrize("states", [["only"], ODD_NAMES[:3], ODD_NAMES])
def test_the_present_chain_works_in_every_view(states):
    chain = MarkovChain.from_counts(np.eye(len(states)) + 1, states)
    app = from_menu(open_page("hidden", chain), "The present chain")
    assert app.session_state["hidden bench"].work.model.symbols == tuple(states)
    for source in ("Typed", "Simulated"):
        for view in VIEWS[:4]:
            run(app, view=view, source=source)
            assert sentences(app, "answer")
            assert not any("<img" in element.proto.body for element in app.get("html"))


def test_a_chain_too_large_is_refused_and_nothing_is_lost():
    app = from_menu(open_page("hidden", MarkovChain(np.eye(2_000))), "The present chain")
    assert "holds 50 states" in sentences(app, "problem")
    assert "1,000 simulated symbols" in sentences(app, "answer")


def test_a_saved_model_opens_and_a_damaged_one_changes_nothing():
    app = run(open_page("hidden"), models=True)
    for content in (hmm_to_json(H), "{"):
        app.file_uploader[0].set_value([("h.json", content.encode(), "application/json")])
        run(app, models=True)
        assert app.session_state["hidden bench"].work.model.states == ("A", "B")
        message = sentences(app, "problem")
        run(app, models=True)
    assert "damaged" in message


def test_states_and_symbols_can_be_added_renamed_and_removed():
    app = click(click(run(typed("x y"), view="Model"), "Add state"), "Add symbol")
    assert "3 hidden states and 3 symbols" in sentences(app, "answer")
    run(app, names=True).text_input(key="hidden_state_name").set_value("B")
    assert "Two states are named “B”" in sentences(run(app, names=True), "problem")
    assert "last valid model" in sentences(click(app, "Remove symbol", names=True), "notice")


def test_a_million_symbols_send_a_small_picture():
    app = run(open_page("hidden"), length=1_000_000)
    app.slider(key="hidden_window").set_value((1, 1_000_000))
    assert "pools 1,250 positions" in sentences(run(app), "note")
    spec = app.get("plotly_chart")[0].proto.spec
    assert len(spec) < 250_000
    assert json.loads(spec)["layout"]["xaxis"]["range"] == [0.5, 1_000_000.5]
