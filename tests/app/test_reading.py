"""The form that chooses, uploads and reads sequences."""

import pytest
from streamlit.testing.v1 import AppTest

from markov_core.examples.samples import SAMPLES
from tests.app.driver import checked, sentences
from tests.files.reading_helpers import spelled


def script():
    import streamlit as st

    from pages.parts.reading import sequence_form

    if not st.session_state.get("away"):
        st.session_state["data"] = sequence_form("form")


@pytest.fixture
def app():
    return checked(AppTest.from_function(script, default_timeout=60).run())


def upload(app, *files):
    app.file_uploader[0].set_value([(name, text.encode(), "text/csv") for name, text in files])
    checked(app.run())


def run_open(app, view="Columns"):
    app.session_state["form_open"], app.session_state["form_reading_view"] = True, view
    checked(app.run())


def shown(app):
    return app.session_state["data"] and spelled(app.session_state["data"])


def test_opens_on_a_sample_and_reads_it_once(app):
    data = app.session_state["data"]
    assert "800 visitors, ordered by time, state = page" in sentences(app)
    assert checked(app.run()).session_state["data"] is data


@pytest.mark.parametrize("title", SAMPLES)
def test_every_view_of_every_sample(app, title):
    app.selectbox(key="form_data").set_value(title)
    for view in ("Columns", "Values", "File", "Rename and merge"):
        run_open(app, view)
        assert app.session_state["data"].description in sentences(app, "plain")


def test_asks_and_takes_the_answer(app):
    upload(app, ("days.csv", "date,sky,wind\n2020-01-01,a,N\n2020-01-02,b,N\n2020-01-03,a,S\n"))
    assert shown(app) is None
    assert "Which column holds the states?" in sentences(app, "problem")
    checked(app.selectbox(key="form_answer_state").set_value("wind").run())
    assert shown(app) == "N N S"


def test_prices_get_bins(app):
    upload(app, ("prices.csv", "close\n1.5\n2.5\n0.5\n"))
    checked(app.selectbox(key="form_answer_bins").set_value("change").run())
    assert shown(app) == "up down"
    run_open(app, "Values")
    app.selectbox(key="form_choice_bins").set_value("edges")
    run_open(app, "Values")
    app.text_input(key="form_choice_edges").set_value("1,2")
    run_open(app, "Values")
    assert app.session_state["data"].states == ("x ≤ 1", "1 < x ≤ 2", "x > 2")


def test_a_choice_can_be_changed_and_survives_a_page_switch(app):
    upload(app, ("a.csv", "user,page\n1,a\n2,b\n1,c\n"), ("b.csv", "user,page\n1,b\n1,a\n"))
    assert shown(app) == "a c | b | b a"
    run_open(app)
    app.multiselect(key="form_choice_subject_columns").set_value([])
    run_open(app)
    for away in (True, False):
        app.session_state["away"] = away
        checked(app.run())
    assert shown(app) == "a b c | b a"
    run_open(app)
    checked(app.button(key="form_reading_reset").click().run())
    assert shown(app) == "a c | b | b a"


def test_a_bad_file_leaves_the_last_one_on_the_list(app):
    upload(app, ("**good**.csv", "<img src=x>,_index,<img src=x>"))
    upload(app, ("bad.csv", ""))
    assert "empty" in sentences(app, "problem")
    run_open(app, "File")
    app.selectbox(key="form_data").set_value("**good**.csv")
    run_open(app)
    assert "<img src=x> → _index" in sentences(app, "working")
