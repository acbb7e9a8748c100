"""Every view, with every setting changed, is the same after a link, a restart and a saved file."""

import json

import pytest

import markov_core as mc
from markov_core.document import saved
from markov_core.document.document import Excerpt
from markov_core.document.links import link_to
from markov_core.views.analyse.questions import TITLES, AnalyseSettings
from markov_core.views.display import Clipping, Collected
from markov_core.views.fit.rates.settings import RateSettings
from markov_core.views.reading.settings import Dataset, ReadingSettings
from markov_core.views.report import unpacked
from pages.parts.shell import PAGES
from tests.app import stage
from tests.app.driver import checked, click, open_page, work
from tests.app.touring import change_every_setting, on_show, views

RATES = mc.ContinuousChain([[-1, 1], [4, -4]], ["on", "off"], "year")
VISITS = "patient,years,state\n" + "".join(
    f"{who},{at * at / 10 + who},{state}\n"
    for who, states in enumerate(["aabbbaab", "abbbaaaa", "bbaaabbb"])
    for at, state in enumerate(states)
)
# A page, and the chain and settings that lead to views which no row of buttons reaches.
STARTS = {
    **dict.fromkeys(PAGES, ()),
    **{f"analyse: {question}": (None, AnalyseSettings(question)) for question in TITLES},
    **{f"{page}: rates": (RATES,) for page in ("build", "converge", "walk")},
    "fit: rates": (
        None,
        ReadingSettings(Dataset("Visits", text=VISITS)),
        RateSettings(True, observed="visits", exact=()),
    ),
}
WAYS_OUT = ("analyse.question", "rates", "fit step", "fit.file.")
WITHOUT_SETTINGS = ["analyse: kind", "analyse: settling"]


def by_link(page, app):
    excerpt = work(app).document.excerpt(page, work(app).shown.with_chain)
    return open_page(page, link=link_to(excerpt, "").removeprefix("?chain="), menus=True)


def after_a_restart(page, app):
    """The tab hands back what it was given, and the server has forgotten the workspace."""
    stored = stage.parts(app, "keeper")
    parts = stored["keeper_large"]["parts"] | stored["keeper_small"]["parts"]
    fresh = open_page(page, menus=True)
    session = stage.parts(fresh, "keeper")["keeper_small"]["session"]
    kept = {"session": session, "secret": "forgotten", "parts": parts}
    return checked(stage.set_state(fresh, "keeper_small", json.dumps({"kept": kept})))


def from_a_file(page, app):
    content = saved.to_json(work(app).document.excerpt()).encode()
    fresh = open_page(page, menus=True)
    fresh.session_state["save"] = True
    uploader = next(each for each in fresh.run().file_uploader if each.key.startswith("document"))
    return checked(uploader.set_value([("markov-lab.json", content, "application/json")]).run())


@pytest.mark.slow
@pytest.mark.parametrize("start", STARTS)
def test_every_view_comes_back_the_same(start):
    page, changes, done, seen = start.split(":")[0], 0, set(), []
    spared = () if start == page else WAYS_OUT
    for app in views(open_page(page, *STARTS[start], menus=True), spared):
        before, view = work(app).document, work(app).shown.views
        controls = len(done)
        changes += change_every_setting(app, done, spared)
        if view in seen and len(done) == controls:
            continue
        seen.append(view)
        for again in (by_link, after_a_restart, from_a_file):
            assert on_show(again(page, app)) == on_show(app), (view, again.__name__)
        work(app).commit(before)
        app.run()
    assert changes or start in WITHOUT_SETTINGS


def test_the_tab_keeps_no_answer_that_was_made_from_an_upload():
    app = open_page("fit")
    app.file_uploader[0].set_value([("days.csv", b"state\na\nb\na\nb\nb\na", "text/csv")])
    app = click(checked(app.run()), "Add to report")
    (added,), (kept,) = (work(a)[Collected].sections for a in (app, after_a_restart("fit", app)))
    assert added.content
    assert (kept.heading, kept.content) == (added.heading, b"")


def test_a_report_survives_a_restart_but_no_link_brings_one():
    app = click(open_page("converge"), "Add to report")
    ((heading, content, _),) = work(after_a_restart("converge", app))[Collected].sections
    assert heading == "Converge: Flow"
    assert "58.2%" in unpacked(content).body
    planted = Excerpt(None, {Collected.key: Collected((Clipping(heading, b"HTML"),))}, "converge")
    opened = open_page("converge", link=link_to(planted, "").removeprefix("?chain="))
    assert not work(opened)[Collected].sections
