import re
from dataclasses import replace

import numpy as np
import pandas as pd
import plotly.graph_objects as go
import pytest

import markov_core as mc
from markov_core.document.chain_model import ChainModel
from markov_core.estimation.data.coercion import as_sequences
from markov_core.examples.samples import SAMPLES
from markov_core.views.blocks import Figure, Table
from markov_core.views.fit import checks
from markov_core.views.fit.answers import answer, offered
from markov_core.views.fit.journeys import ends_of
from markov_core.views.fit.parts import two_parts
from markov_core.views.fit.report import fit_report
from markov_core.views.fit.settings import FitChoices, FitSettings, FitView
from markov_core.views.fit.study import study_of
from tests.views.reading_answers import blocks, words

ODD_NAMES = ["**a**", "<img src=x>", "$x$", "=1+1", "_index", "01", "note", "{0}", "(exit)"]
JOURNEYS = (
    [["home", "shop", "buy"]] * 5 + [["home", "shop", "cancel"]] * 5 + [["home", "shop"]] * 90
)
PATHS = b"path;won;lost\ns > s > e;1;1\ne;1;3\ns;0;2\n"


def study(data, order=1, **choices):
    return study_of(
        as_sequences(data), "data", "data = given", FitSettings(order), FitChoices(**choices)
    )


def sample(title):
    chosen = SAMPLES[title]
    keywords = {name: value for name, value in vars(chosen.choices).items() if value is not None}
    return mc.read_sequences(chosen.source, **keywords)


def said(found, view, **settings):
    return str(answer(found, FitView(view, **settings)).sentence)


def every_view(found, monkeypatch):
    """Each view's figures follow Plotly's schema, its tables print and its Python runs."""
    monkeypatch.setattr(go.Figure, "show", lambda _: None)
    answered = []
    for view in offered(found):
        if offered(found)[view].section == "Goal" and not ends_of(found.fit):
            with pytest.raises(mc.Undecided, match="Which state is the goal"):
                answer(found, FitView(view))
            continue
        result = answer(found, FitView(view))
        for figure in blocks(result, Figure):
            assert len(go.Figure(figure.figure.to_dict()).to_json()) < 1_000_000
        assert all(table.csv() and table.printed.size for table in blocks(result, Table))
        assert all(file.make() for file in result.files)
        assert "nan" not in words(result).lower().split()
        exec("\n".join(result.python), {"mc": mc, "given": found.fit.given})
        answered.append(view)
    return answered


@pytest.mark.slow
@pytest.mark.parametrize("title", SAMPLES)
def test_every_view_of_every_sample_answers(title, monkeypatch):
    # Patients drop out of a clinic's sight at any time, which the data cannot tell from an end.
    found = study(sample(title), stops="unseen" if title.startswith("Clinic") else None)
    answered = every_view(found, monkeypatch)
    assert ("attribution" in answered) == title.startswith(
        ("Shop", "Marketing", "Credit", "Clinic")
    )
    assert "This is left out" not in fit_report(found)


@pytest.mark.parametrize("order", [1, 2])
@pytest.mark.parametrize(
    ("data", "choices"),
    [
        (["a"] * 9, {}),
        ("aababcabac", {}),
        ([ODD_NAMES * 3, ODD_NAMES[::-1] * 3], {"stops": "unseen"}),
        ([ODD_NAMES[:-1] * 3, ODD_NAMES[:3] * 3], {"goal": "note"}),
        (
            [[None, "a", "b", "a", "b", None, "b", "a", "a", None], list("babab"), [None]],
            {"stops": "exit"},
        ),
        pytest.param([f"s{n}" for n in [*range(300)] * 10], {}, marks=pytest.mark.slow),
    ],
    ids=["one state", "ran out", "odd names", "odd goal", "gaps", "300 states"],
)
def test_extreme_data(data, choices, order, monkeypatch):
    assert "checks" in every_view(study(data, order, **choices), monkeypatch)


def test_no_chance_and_no_chain_before_the_question_about_stops_is_answered():
    unsaid = study(JOURNEYS)
    for view in ("long_run", "forecast", "funnel", "attribution"):
        with pytest.raises(mc.Undecided, match="90 of 100 sequences stop short"):
            answer(unsaid, FitView(view))
    with pytest.raises(mc.Undecided):
        fit_report(unsaid)
    assert answer(unsaid, FitView()).model is None
    assert "“buy” with probability 5% (95% interval 2.1" in said(
        study(JOURNEYS, stops="exit"), "long_run"
    )
    assert "“buy” with probability 50%" in said(study(JOURNEYS, stops="unseen"), "long_run")


def test_the_chain_that_is_sent_on_starts_as_the_data_do():
    model = study([list("abz"), list("bz"), list("b"), list("by")], goal="z").model
    assert model.chain.limit(model.start)["z"] == pytest.approx(0.5)


@pytest.mark.parametrize("order", [1, 2, 3])
def test_a_journey_shorter_than_the_order_still_counts(order):
    visits = [["ad"]] * 70 + [["buy"]] * 5 + [["ad", "mail", "cart", "buy"]] * 10
    found = study([*visits, *[["ad", "mail", "cart"]] * 15], order, goal="buy")
    assert found.fit.endings()["probability"]["buy"] == pytest.approx(0.15)
    limit = found.model.chain.limit(found.model.start)
    assert limit[limit.index.str.endswith("buy")].sum() == pytest.approx(0.15)


def test_a_goal_in_a_panel_says_how_many_were_still_under_way():
    waves = b"id,2020,2021,2022\n1,a,b,won\n2,a,a,b\n3,b,a,a\n4,a,won,won\n"
    assert "includes 2 sequences still" in words(
        answer(study(mc.read_sequences(waves), goal="won"), FitView())
    )


def test_with_one_end_the_answer_is_the_time_to_it():
    # Two of the six steps out of "on" end it, so the mean is three.
    found = study([["on"] * 2 + ["off"], ["on"] * 4 + ["off"]])
    assert "after 3 steps on average" in said(found, "long_run")


def test_where_all_have_ended_the_forecast_follows_new_ones():
    numbers = answer(study(JOURNEYS, goal="buy"), FitView("forecast", horizon=1)).numbers
    assert numbers["Forecast share of shop"] == 1


def test_thin_data_and_chance_differences_are_no_findings():
    assert "too few to tell" in said(study([list("abc"), list("ac")]), "checks")
    rng = np.random.default_rng(1)
    noise = study(rng.integers(4, size=900))
    assert "no single difference" in said(noise, "periods")
    assert "arise by chance" in said(noise, "shares")
    changed = study([*rng.integers(2, size=400), *(rng.random(400) < 0.9).astype(int)])
    assert said(changed, "periods").startswith("The clearest difference")


def test_the_report_finds_the_attribute_that_matters():
    rng = np.random.default_rng(1)
    columns = {name: rng.integers(2, size=80) for name in ("a", "b", "c", "d", "e", "plan")}
    data = as_sequences((rng.random((80, 20)) < 0.3 + 0.4 * columns["plan"][:, None]).astype(int))
    found = study(replace(data, groups={by: pd.Categorical(of) for by, of in columns.items()}))
    assert said(found, "attributes") == "Of 6 attributes, the chain differs most clearly by plan."
    assert set(re.findall(r"<h2>Two groups by (\w+)", fit_report(found))) == {"plan"}


def test_attribution_of_paths():
    found = study(mc.read_sequences(PATHS, outcomes=["won", "lost"]))
    numbers = answer(found, FitView("attribution")).numbers
    effects = {"Removal effect of e": 1, "Removal effect of s": 1 / 3}
    assert numbers == pytest.approx({"Chance of converting": 1 / 4, **effects})


def test_a_file_with_no_losses_claims_no_rate():
    found = study([["ad", "buy"], ["mail", "buy"]])
    for view in ("funnel", "attribution"):
        assert said(found, view).startswith("All 2 sequences end in “buy”, so the data give no")


def test_no_exit_and_the_goal_follow_a_rename_and_pass_over_absent_states():
    choices = FitChoices(goal="gone", ends={"c": True, "x": True}).renamed({"c": "end"})
    data = mc.renamed("aababc", {"c": "end"})
    assert study_of(data, "", "", FitSettings(), choices).fit.absorbing == ("end",)


def test_a_group_or_a_span_is_fitted_alone_and_says_so():
    data = sample("Credit ratings (simulated)")
    part = study(data, by="sector", group="retail", start="2020")
    assert len(part.fit.data) <= (data.groups["sector"] == "retail").sum()
    assert part.fit.data.times.min() == 2020
    assert "only a part of the data: sector = retail, from 2020" in words(answer(part, FitView()))


@pytest.mark.parametrize("title", ["Daily weather (simulated)", "Credit ratings (simulated)"])
def test_the_two_periods_share_out_the_steps(title):
    found = study(sample(title))
    early, late = (part.fit.total for part in two_parts(found, FitView("periods")))
    assert early + late == found.fit.total
    assert 0.35 < early / found.fit.total < 0.65


def test_phones_give_up_at_the_basket():
    found = study(sample("Shop visits (simulated)"))
    assert "from “basket”" in said(found, "groups")
    assert answer(found, FitView("checks")).numbers["Groups differ"] == 1


def test_the_data_against_the_present_chain():
    fair = ChainModel.of(mc.MarkovChain([[0.5, 0.5], [0.5, 0.5]], ["a", "b"]))
    assert "do not follow the chain (G = 27.73, 2 df" in words(
        checks.against(study("aab" * 20 + "a"), fair)
    )


def test_names_stay_text_in_the_report():
    found = replace(
        study([ODD_NAMES[:-1] * 3, ODD_NAMES[:3] * 3], goal="note"), title="<img src=y>"
    )
    assert "<img src" not in fit_report(found)


def test_enso_has_no_memory(shared):
    found = study(mc.read_sequences(shared / "data" / "ENSO_to2025.csv", state="ENSO Phase"))
    assert said(found, "memory") == "No evidence of memory (G = 5.08, 4 df, p = 0.28)."


@pytest.mark.slow
def test_the_figures_of_the_shop(shared):
    data = mc.read_sequences(shared / "data" / "ecom.csv.gz", subject="session_id")
    with pytest.raises(mc.Undecided) as asked:
        answer(study(data), FitView("funnel"))
    assert {"goal": "purchase"} in asked.value.options
    found = study(data, goal="purchase")
    assert said(found, "funnel").startswith("470 of 3,605 sequences reach “purchase”: 13.04%.")
    (table,) = blocks(answer(found, FitView("conversion", by="platform")), Table)
    counts = table.frame.loc[["desktop", "mobile"], ["converted", "sequences"]]
    assert counts.to_numpy().tolist() == [[277, 1_890], [126, 1_295]]
    assert "16% for “tablet”" in said(found, "conversion", by="platform")
    assert "27,501 transitions" in fit_report(found)


def test_the_jobless_of_october_1993(shared):
    sentence = said(
        study(mc.read_sequences(shared / "data" / "mvad.csv")),
        "shares",
        states=("joblessness",),
        moment="October 1993",
    )
    assert sentence.startswith(
        "In October 1993, 2.11% are in “joblessness” where the chain says 20.9%"
    )
