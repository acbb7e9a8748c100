"""The form that chooses, uploads and reads sequences."""

import pytest
from streamlit.testing.v1 import AppTest

from markov_core.document.document import Excerpt
from markov_core.document.links import link_to
from markov_core.examples.samples import SAMPLES
from markov_core.views.reading.settings import ReadingSettings, chosen, with_text
from tests.app.driver import checked, open_page, sentences, work
from tests.files.reading_helpers import spelled

SKY = "date,sky,wind\n2020-01-01,a,N\n2020-01-02,b,N\n2020-01-03,a,S\n"
LOG = "user,day,page,team\n1,2,a,x\n2,1,b,y\n1,1,c,x\n2,2,a,y\n"


def script():
    import streamlit as st

    from markov_core.views.host import hosted_by
    from pages.parts.reading import reading_form
    from pages.parts.state.binder import host

    st.session_state["fit_file_open"] = True
    with hosted_by(host()):
        st.session_state["loaded"] = reading_form()


@pytest.fixture
def app():
    return checked(AppTest.from_function(script, default_timeout=60).run())


def upload(app, *files):
    app.file_uploader[0].set_value([(name, text.encode(), "text/csv") for name, text in files])
    checked(app.run())


def enter(app, kind, name, value, tab=None):
    if tab:
        work(app).change(ReadingSettings, tab=tab)
        checked(app.run())
    checked(getattr(app, kind)(key=f"fit.file.{name}").set_value(value).run())


def shown(app):
    return app.session_state["loaded"] and spelled(app.session_state["loaded"].sequences)


def test_opens_on_a_sample_and_reads_it_once(app):
    loaded = app.session_state["loaded"]
    assert "800 visitors, ordered by time, state = page" in sentences(app)
    assert checked(app.run()).session_state["loaded"] is loaded


@pytest.mark.slow
def test_every_control_of_every_sample(app):
    for title in SAMPLES:
        enter(app, "selectbox", "data", title)
        for tab in ("rows", "steps", "values", "states", "file"):
            work(app).change(ReadingSettings, tab=tab, roles=True)
            assert checked(app.run()).session_state["loaded"].title == title
            assert not sentences(app, "problem")


def test_each_option_shows_its_sequences_and_is_one_click(app):
    upload(app, ("days.csv", SKY))
    assert shown(app) is None
    assert "Which column holds the states?" in sentences(app, "notice")
    assert sentences(app, "reading-preview").split("\n") == ["a → b → a", "N → N → S"]
    checked(app.button(key="fit_file option 1").click().run())
    assert shown(app) == "N N S"
    assert app.session_state["loaded"].python == [
        "data = mc.read_sequences('days.csv', state='wind')"
    ]


def test_a_role_is_changed_over_its_column_and_other_choices_stay(app):
    upload(app, ("log.csv", LOG))
    assert [box.value for box in app.selectbox if ".role." in box.key] == [
        "subject",
        "time",
        "state",
        "",
    ]
    enter(app, "multiselect", "names", ["c"], "states")
    enter(app, "text_input", "names.0", "b")
    assert shown(app) == "b a | b a"
    enter(app, "selectbox", "role.1", "")
    enter(app, "selectbox", "role.3", "subject")
    assert shown(app) == "a b | b a"
    assert "Not used: “day”" in sentences(app, "note")
    checked(app.button(key="fit_file reset").click().run())
    assert shown(app) == "c a | b a"


def test_rows_are_kept_and_cells_recoded_and_binned(app):
    upload(app, ("rain.csv", "day,site,rain\n1,a,0\n2,a,T\n3,a,0.4\n1,b,1.2\n4,a,1.3\n5,a,0.1\n"))
    enter(app, "selectbox", "role.2", "state")
    enter(app, "multiselect", "where", ["site"], "rows")
    enter(app, "multiselect", "recode", ["T"], "values")
    enter(app, "text_input", "recode.0", "0")
    enter(app, "selectbox", "bins", "edges")
    enter(app, "text_input", "edges", "0, 1")
    assert app.session_state["loaded"].sequences.codes.tolist() == [0, 0, 1, 2, 1]


def test_bad_files_leave_the_good_one_on_the_list_with_its_choices(app):
    upload(app, ("**good**.csv", SKY))
    enter(app, "selectbox", "role.2", "state")
    for name in ("bad.csv", "worse.csv", "worst.csv"):
        upload(app, (name, ""))
        assert "empty" in sentences(app, "problem")
    enter(app, "selectbox", "data", "**good**.csv")
    assert shown(app) == "N N S"


def test_a_file_is_asked_for_again_after_a_restart_and_keeps_its_reading(app):
    upload(app, ("days.csv", SKY))
    enter(app, "selectbox", "role.2", "state")
    work(app).uploads.clear()
    assert "Upload “days.csv” again" in sentences(checked(app.run()), "notice")
    upload(app, ("days.csv", SKY))
    assert shown(app) == "N N S"


def test_names_stay_text(app):
    upload(app, ("a.csv", "<img src=x>,_index,<img src=x>"))
    assert "<img src=x> → _index" in sentences(app, "reading-cells")
    assert not any("<img" in element.proto.body for element in app.get("html"))


def test_a_link_carries_the_reading_and_no_other_data(app):
    upload(app, ("private.csv", SKY))
    document = with_text(work(app).document, ReadingSettings, LOG)
    keywords = {"where": {"team": ["x", "y"]}, "time": ["day"], "every": 1, "recode": {"": "a"}}
    document = document.put(chosen(document[ReadingSettings], keywords))
    settings = {key: part for key, part in document.settings.items() if key.startswith("fit.")}
    link = link_to(Excerpt(None, settings, "fit"), "http://localhost/fit")
    page = open_page("fit", link=link.partition("chain=")[2])
    assert work(page)[ReadingSettings] == document[ReadingSettings]
    assert "a step every day" in sentences(page)
    assert "private.csv" not in repr(settings)
