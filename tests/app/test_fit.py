import pytest

import markov_core as mc
from markov_core.examples.samples import SAMPLES
from pages.parts.reading import form
from tests.app.driver import checked, open_page, sentences

ODD_NAMES = ["**a**", "<img src=x>", "$x$", "=1+1", "_index", "01", "note", "{0}"]


def upload(app, text):
    app.file_uploader[0].set_value([("data.csv", text.encode(), "text/csv")])
    return checked(app.run())


def series(states):
    return "step,state\n" + "".join(f"{step},{state}\n" for step, state in enumerate(states, 1))


def view(app, name):
    return checked(app.segmented_control("fit_view").set_value(name).run())


def ask(app, question):
    return checked(view(app, "Model checks").radio("fit_question").set_value(question).run())


def every_view(app):
    """What each view and each check says."""
    said = {}
    for name in app.segmented_control("fit_view").options:
        said[name] = sentences(view(app, name), "answer") + sentences(app, "plain")
        assert not sentences(app, "problem"), name
    for question in view(app, "Model checks").radio("fit_question").options:
        said[question] = sentences(ask(app, question), "answer") + sentences(app, "plain")
        assert not sentences(app, "problem"), question
    assert all(said.values())
    return said


@pytest.mark.parametrize("title", SAMPLES)
def test_every_view_of_every_sample_answers(title):
    app = open_page("fit")
    assert "transitions" in sentences(app, "answer")
    said = every_view(checked(app.selectbox("fit_data").set_value(title).run()))
    assert ("Attribution" in said) == title.startswith(("Shop", "Marketing"))


@pytest.mark.parametrize("order", [1, 2])
@pytest.mark.parametrize(
    "states",
    [["a"] * 5, "aababc", ODD_NAMES * 3, [f"s{n}" for n in [*range(2_000)] * 10]],
    ids=["one state", "ran out", "odd names", "2,000 states"],
)
def test_extreme_data(states, order):
    app = upload(open_page("fit"), series(states))
    every_view(checked(app.selectbox("fit_order").set_value(order).run()))
    charts = view(app, "Chain").get("plotly_chart")
    assert all(len(chart.proto.spec) < 1_000_000 for chart in charts)
    assert not any("<img" in element.proto.body for element in app.get("html"))


def test_enso_has_no_memory(shared):
    app = upload(open_page("fit"), (shared / "data" / "ENSO_to2025.csv").read_text("utf-8"))
    assert "125 transitions" in sentences(app, "answer")
    assert view(app, "Counts").dataframe[0].value.iloc[0].tolist() == [11, 12, 18, 41]
    said = sentences(ask(app, "Is there memory?"), "answer")
    assert said == "No evidence of memory (G = 5.08, 4 df, p = 0.28)."


def test_one_click_sends_the_chain_and_options_do_not_read_again(monkeypatch):
    app = upload(open_page("fit"), series("aababab"))
    monkeypatch.setattr(form, "attempt", None)
    app.selectbox("fit_order").set_value(2)
    checked(app.selectbox("fit_pseudocount").set_value("1").run())
    checked(app.button("fit_send").click().run())
    work = app.session_state["workspace"]
    assert (work.chain.states, work.start) == (("a > a", "a > b", "b > a"), "a > a")
    assert work.chain.matrix[0].tolist() == pytest.approx([1 / 3, 2 / 3, 0])
    assert work.history.past


def test_too_high_an_order_is_explained_and_can_be_lowered():
    app = upload(open_page("fit"), series("aabab"))
    checked(app.selectbox("fit_order").set_value(9).run())
    assert "Lower the order" in sentences(app, "problem")
    assert "4 transitions" in sentences(app.selectbox("fit_order").set_value(1).run(), "answer")


def test_a_state_with_no_exit_is_marked_and_can_be_switched():
    app = upload(open_page("fit"), series("aababc"))
    assert "ran out at “c”" in sentences(app, "notice")
    app.session_state["fit_no_exit"] = True
    app.run().multiselect("fit_absorbing").set_value(["c"])
    app.session_state["fit_no_exit"] = True
    assert "Absorbing, with no exit in the data: “c”" in sentences(checked(app.run()))
    assert "ran out at “c”" in sentences(upload(app, series("abbabc")), "notice")


def test_the_data_against_the_chain_on_build():
    fair = mc.MarkovChain([[0.5, 0.5], [0.5, 0.5]], ["a", "b"])
    app = ask(upload(open_page("fit", fair), series("aab" * 20 + "a")), "Is it the chain on Build?")
    assert "do not follow the chain (G = 27.73, 2 df" in sentences(app, "answer")


def test_attribution_of_paths():
    app = upload(open_page("fit"), "path;won;lost\ns > s > e;1;1\ne;1;3\ns;0;2\n")
    assert "“won” with probability 25%" in sentences(view(app, "Attribution"), "answer")
    assert app.dataframe[0].value["c0"].to_dict() == pytest.approx({"e": 1, "s": 1 / 3})
