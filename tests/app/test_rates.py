"""Every page with a chain of rates, and the three readings of a file with uneven times."""

import pytest

import markov_core as mc
from markov_core.examples.gallery import GALLERY
from markov_core.views.analyse.questions import TITLES, AnalyseSettings
from markov_core.views.fit.rates.settings import RateSettings
from markov_core.views.metropolis.common import MetropolisSettings
from markov_core.views.reading.settings import Dataset, ReadingSettings
from tests.app.driver import checked, click, open_page, sentences, work
from tests.app.stage import parts, slide, type_in

QUEUE = GALLERY["M/M/c/K queue"].build()
SWITCH = mc.ContinuousChain([[-1, 1], [4, -4]], ["on", "off"], "year")
RATINGS = """firm,date,rating
a,2001-03-09,AAA
a,2005-07-01,AA
b,2002-01-15,AA
b,2004-02-20,AAA
b,2010-11-30,AA
"""


def test_build_switches_to_rates_and_fills_the_diagonal():
    app = open_page("build")
    checked(app.toggle(key="rates").set_value(True).run())
    type_in(app, "matrix", 0, 1, "3")
    checked(app.selectbox(key="unit").set_value("day").run())
    assert [row[0] for row in parts(app, "grid")["matrix"]["cells"]] == ["-3", "0.03"]
    assert work(app).chain.duration(work(app).chain.spell_lengths()["city"], 2) == "0.33 days"
    click(app, "Jump chain")
    assert "analyse" in str(app.session_state["switched_to"])
    assert work(app)[AnalyseSettings].question == "derived"


def test_a_rate_has_a_slider_whose_end_stays_put_while_it_is_dragged():
    app = open_page("build", SWITCH, menus=True)
    assert {key: one["most"] for key, one in parts(app, "slider").items()} == {"slider 1": 2}
    slide(app, "slider 1", 0.02)
    assert work(app).chain.matrix.tolist() == [[-0.02, 0.02], [4, -4]]
    assert parts(app, "slider")["slider 1"]["most"] == 2


def test_rules_begin_as_rates_for_a_chain_of_rates():
    app = open_page("build", SWITCH.with_unit("hour"))
    click(app, "Write rules instead")
    assert (work(app).model.rules.rates, work(app).chain.unit) == (True, "hour")


def test_converge_follows_a_typed_time_and_the_slider():
    app = open_page("converge", SWITCH)
    checked(app.number_input(key="converge.time.time").set_value(0.5).run())
    assert "After 0.5 years the probability is 81.64% in on" in sentences(app, "answer")
    checked(app.segmented_control(key="converge.time.view").set_value("history").run())
    slide(app, "time slider", 0.2)
    assert "After 0.2 years the probability is 87.36% in on" in sentences(app, "answer")


@pytest.mark.parametrize("question", TITLES)
def test_analyse_answers_or_says_that_there_is_no_meaning(question):
    app = open_page("analyse", QUEUE, AnalyseSettings(question))
    assert ("no meaning" in sentences(app, "problem")) == (question == "runs")
    assert bool(sentences(app, "answer")) == (question != "runs")


def test_walk_and_reversal_speak_of_time():
    assert "hours the walk spent" in sentences(open_page("walk", QUEUE), "answer")
    reversal = sentences(open_page("metropolis", QUEUE, MetropolisSettings("reversal")))
    assert "is reversible" in reversal
    assert "per hour" in reversal


def test_a_dated_history_is_read_by_rows_by_years_and_as_rates():
    app = open_page("fit", None, ReadingSettings(Dataset("Ratings", text=RATINGS)))
    assert "no length of time" in sentences(app, "note")
    checked(app.radio(key="fit step").set_value("period").run())
    assert work(app)[ReadingSettings].data.choices.every == "year"
    checked(app.radio(key="fit step").set_value("rates").run())
    for _ in range(2):  # The rows are changes, and the firms were watched to the end.
        checked(next(b for b in app.button if b.key and b.key.endswith("option 0")).click().run())
    assert work(app)[RateSettings] == RateSettings(True, observed="changes", hold_last=True)
    click(app, "Use these rates")
    # 1,575 and 2,475 days were spent in AAA, and both stays ended.
    assert work(app).chain.spell_lengths()["AAA"] == pytest.approx(4_050 / 365.25 / 2)
    assert work(app).chain.unit == "year"
