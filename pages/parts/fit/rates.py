"""A fit of rates: its views, and the moves that it allows."""

from contextlib import suppress
from dataclasses import replace
from functools import partial

import numpy as np
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from markov_core.errors import MarkovError
from markov_core.estimation.rates.fitting import MAX_STATES
from markov_core.estimation.rates.rate_fit import RateFit
from markov_core.plots.diagram.digraph import Digraph, digraph
from markov_core.plots.diagram.geometry import scene_of
from markov_core.plots.diagram.layout import lay_out
from markov_core.views.fit.rates.answers import answer, group_of, model_of, start_of, time_of
from markov_core.views.fit.rates.settings import VIEWS, RateSettings, Timed, fitted
from markov_core.views.reading.attempt import Loaded
from pages.parts.fit.steps import SEND_HELP
from pages.parts.stage.component import Edit
from pages.parts.stage.drawing import mount_drawing
from pages.parts.state.workspace import workspace
from pages.parts.widgets.display import horizontal
from pages.parts.widgets.download import download
from pages.parts.widgets.form import Form, button
from pages.parts.widgets.render import show

_HINT = "Drag a state onto another to allow that move. Click an arrow to forbid it."


def show_rates(loaded: Loaded, side: DeltaGenerator) -> None:
    timed = Timed(loaded.sequences, loaded.title, loaded.python, loaded.names)
    form, fit = Form(RateSettings), None
    settings = form.settings
    with suppress(MarkovError):  # The answer says why, or asks.
        fit = fitted(timed, settings)
    views = {name: title for name, title in VIEWS.items() if name != "groups" or timed.data.groups}
    if fit is None or settings.view not in views:
        settings = replace(settings, view="rates")
    with (
        horizontal()
    ):  # Always there, so that the diagram of moves stays mounted while the fit fails.
        if fit:
            form.views(views)
            with side:
                _controls(fit, timed, settings)
    picks = settings.view == "rates" and settings.observed == "visits"
    moves = (
        partial(_moves, timed) if picks and len(timed.data.states) <= MAX_STATES["visits"] else None
    )
    show(
        answer,
        timed,
        settings,
        beside=moves,
        choose=lambda option: form.change(**option),
        widths=(1, 1),
    )


def _controls(fit: RateFit, timed: Timed, settings: RateSettings) -> None:
    def send() -> None:
        workspace().load(model_of(fit, timed, settings), page="converge")

    def report() -> str:
        from markov_core.views.fit.rates.report import rate_report  # Jinja loads only for this.

        return rate_report(fit, timed, settings)

    form, unsure = Form(RateSettings), bool(fit.undetermined)
    button(
        "Use these rates", send, help=SEND_HELP, type="primary", width="stretch", disabled=unsure
    )
    download("Whole report", "report.html", report, width="stretch")
    if settings.view == "forecast":
        bound = form.bind("start", start_of(fit, timed, settings), timed.in_file)
        st.selectbox("Start", fit.states, **bound)
        form.number("time", "Time", time_of(fit, settings))
    elif settings.view == "groups":
        form.select("group", "Group by", list(timed.data.groups), group_of(timed, settings))


def _moves(timed: Timed) -> None:
    """The allowed moves, on the diagram and as a list, and the states whose entry is exact."""
    form, states = Form(RateSettings), timed.data.states
    try:
        allowed = timed.allowed(form.settings)
    except MarkovError:
        return
    _draw_moves(timed)
    with horizontal("bottom"):
        exact = timed.known(form.settings.exact)
        bound = form.bind("exact", exact, lambda names: tuple(map(timed.in_file, names)))
        st.multiselect("Entered at exactly the row's time", states, placeholder="None", **bound)
        with st.popover("List the moves"), st.container(width=420):
            pairs = [(a, b) for a in states for b in states if a != b]
            bound = form.bind("allowed", allowed, timed.moves_in_file)
            st.multiselect("Allowed moves", pairs, format_func=" → ".join, **bound)


def _draw_moves(timed: Timed) -> None:
    work, states = workspace(), timed.data.states

    def graph(settings: RateSettings) -> Digraph:
        moves = dict.fromkeys(timed.allowed(settings), "")
        weights = np.array([[0.4 * ((a, b) in moves) for b in states] for a in states])
        return digraph(states, weights, edge_labels=moves, heaviest=1, flow=1)

    def edited(edit: Edit) -> None:
        before = work.history.before(edit["gesture"])[RateSettings]
        if edit["kind"] == "lay out":
            after = replace(before, places=lay_out(graph(before)))
        elif edit["kind"] == "move":
            moved = {states[edit["node"]]: scene.place_at(*edit["spot"])}
            after = replace(before, places=scene.places | moved)
        else:
            moves, move = set(timed.allowed(before)), (states[edit["from"]], states[edit["to"]])
            moves = moves - {move} if edit["kind"] == "cut" else moves | {move}
            after = replace(before, allowed=timed.moves_in_file(moves))
        work.put(after, gesture=edit["gesture"])

    # Laid out by the moves that were seen, the states stay put as arrows come and go.
    places = lay_out(graph(RateSettings()), work[RateSettings].places)
    scene = scene_of(graph(work[RateSettings]), places)
    alt, data = "The direct moves that are allowed", {"can": ["arrow"], "hint": _HINT}
    mount_drawing("allowed moves", scene, 250, alt, data, edited)
