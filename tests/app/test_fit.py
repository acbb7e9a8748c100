"""The Fit page's controls. What its views say is tested in tests/views."""

from dataclasses import replace

import pytest

import markov_core as mc
from markov_core.views.fit.settings import FitChoices, FitView
from markov_core.views.reading.settings import ReadingSettings
from tests.app.driver import checked, click, open_page, sentences, work

JOURNEYS = "path,count\nhome > shop > buy,5\nhome > shop > cancel,5\nhome > shop,90\n"


def upload(app, text, name="data.csv"):
    app.file_uploader[0].set_value([(name, text.encode(), "text/csv")])
    return checked(app.run())


def series(states):
    return "step,state\n" + "".join(f"{step},{state}\n" for step, state in enumerate(states, 1))


def section(app, name):
    return checked(app.segmented_control("fit.section").set_value(name).run())


def option(app, word, key):
    return checked(next(b for b in app.button if word in b.label and key in b.key).click().run())


def test_each_section_opens_on_an_answer():
    app = open_page("fit")
    for name in app.segmented_control("fit.section").options:
        assert sentences(section(app, name), "answer"), name


def test_one_click_sends_the_chain_with_its_options():
    app = upload(open_page("fit", menus=True), series("aababab"))
    checked(app.number_input("fit.estimate.order").set_value(2).run())
    checked(app.text_input("fit.estimate.pseudocount").set_value("1").run())
    model = work(click(app, "Use this chain")).model
    assert (model.chain.states, model.start) == (("a > a", "a > b", "b > a"), "a > a")
    assert model.chain.matrix[0].tolist() == pytest.approx([1 / 3, 2 / 3, 0])


def test_too_high_an_order_is_explained_and_can_be_lowered():
    app = upload(open_page("fit", menus=True), series("aabab"))
    checked(app.number_input("fit.estimate.order").set_value(9).run())
    assert "Lower the order" in sentences(app, "problem")
    checked(app.number_input("fit.estimate.order").set_value(1).run())
    assert "4 transitions" in sentences(app, "answer")


def test_no_exit_outlasts_renames_but_not_the_file():
    app = upload(open_page("fit", menus=True), series("aababc"))
    assert "ran out at “c”" in sentences(app, "notice")

    def rename(names):
        reading = work(app)[ReadingSettings]
        work(app).change(ReadingSettings, data=replace(reading.data, names=names))
        return sentences(checked(app.run()))

    rename({"c": "end"})
    checked(app.multiselect("fit.choices.ends").set_value(["end"]).run())
    assert "Absorbing, with no exit in the data: “last”" in rename({"c": "last", "a": "first"})
    assert "ran out at “c”" in sentences(upload(app, series("abbabc"), "other.csv"), "notice")


def test_the_page_asks_about_stops_before_it_gives_a_chance():
    app = section(upload(open_page("fit"), JOURNEYS), "Outlook")
    assert "90 of 100 sequences stop short" in sentences(app, "notice")
    assert not sentences(app, "answer")
    assert "“buy” with probability 5%" in sentences(option(app, "They ended", "answers"), "answer")
    assert work(upload(app, JOURNEYS.replace("90", "80"), "other.csv"))[FitChoices].stops is None


def test_the_page_asks_about_stops_before_it_sends_the_chain_on():
    app = upload(open_page("fit"), JOURNEYS)
    assert "Use this chain" not in [button.label for button in app.button]
    model = work(option(app, "They ended", "fit_send")).model
    assert model.chain.limit(model.start)["buy"] == pytest.approx(0.05)


def test_a_check_that_rejects_leads_to_a_chain_for_each_group():
    app = click(open_page("fit", None, FitView("group_test")), "Fit each group")
    assert "from “basket”" in sentences(app, "answer")
    assert work(click(app, "Use the second chain")).model.title.endswith("device = computer")


def test_the_data_against_the_chain_on_build():
    fair = mc.MarkovChain([[0.5, 0.5], [0.5, 0.5]], ["a", "b"])
    app = upload(open_page("fit", fair, FitView("against")), series("aab" * 20 + "a"))
    assert "do not follow the chain (G = 27.73, 2 df" in sentences(app, "answer")
