"""Will it get there, and when?"""

from collections.abc import Iterator
from typing import Any

import pandas as pd
import streamlit as st

from markov_core.chain.analysis import first_passage
from markov_core.chain.markov_chain import MarkovChain
from markov_core.linalg.extended_float import TOO_LARGE
from markov_core.plots.analysis import step_bars
from markov_core.views.host import remember
from pages.parts.analyse.answers import (
    asked,
    beside,
    chance,
    equations,
    exactly,
    names,
    number,
    offer_calls,
    picture_height,
    show_table,
    start_words,
    steps,
    tools,
    weighted_sum,
    with_fractions,
)
from pages.parts.state.workspace import workspace
from pages.parts.widgets.controls import pick_states
from pages.parts.widgets.display import answer, chart, heading, note, reporting, say
from pages.parts.widgets.start import start_control

_LEVELS = (0.25, 0.5, 0.75, 0.9, 0.99)


def target_control(chain: MarkovChain) -> list[str]:
    default = chain.states[-1] if workspace().model.start != chain.states[-1] else chain.states[0]
    return pick_states("To any of", "analyse targets", [default], placeholder="Choose targets")


def show(chain: MarkovChain) -> None:
    sentence = st.container(gap="xsmall")
    picture, figures = st.columns([6, 5], gap="medium")
    with figures:
        start_control()
        start = workspace().model.start
        with st.container(horizontal=True):
            targets = target_control(chain)
            avoid = pick_states("Before any of", "analyse avoid", placeholder="Optional")
    offer_calls(
        f"hitting_probabilities({targets!r}{f', avoid={avoid!r}' * bool(avoid)})",
        f"hitting_times({targets!r})",
        f"hitting_times({targets!r}, given_arrival=True)",
    )
    with sentence:
        inputs = (chain, targets, avoid, start)
        results, trip, exact = remember("analyse trip", inputs, lambda: _results(*inputs))
        _verdict(trip, exact, names(targets, "or"), names(avoid, "or"))
    with figures:
        show_table(results, "The chance and time of arrival from each state")
        wanted = tools("arrival", results)
    with picture, reporting():
        if trip.mean_given_arrival < TOO_LARGE and asked("the distribution of the time"):
            _distribution(chain, targets, start, trip)
    if wanted:
        _working(chain, targets, avoid, results)


def _results(
    chain: MarkovChain, targets: list[str], avoid: list[str], start: object
) -> tuple[pd.DataFrame, first_passage.FirstPassage, first_passage.FirstPassage | None]:
    floats = first_passage.by_start(chain, targets, avoid)
    exact = exactly(chain, lambda: first_passage.by_start(chain, targets, avoid, exact=True))
    columns: dict[str, Any] = {}
    uncertain = (floats["mean"] != floats["mean given arrival"]).any()
    for name, title, shown in (
        ("first", "Chance first", avoid),
        ("chance", "Chance", True),
        ("mean", "Mean steps", True),
        ("mean given arrival", "Mean if it arrives", uncertain),
        ("variance", "Variance if it arrives" if uncertain else "Variance", True),
    ):
        if shown:
            columns |= with_fractions(title, floats[name], None if exact is None else exact[name])
    in_fractions = None if exact is None else first_passage.from_start(chain, exact, start)
    return pd.DataFrame(columns), first_passage.from_start(chain, floats, start), in_fractions


def _verdict(
    trip: first_passage.FirstPassage,
    exact: first_passage.FirstPassage | None,
    targets: str,
    avoided: str,
) -> None:
    start, exact = start_words(), exact or trip
    mean = steps(trip.mean_given_arrival), beside(exact.mean_given_arrival)
    if trip.mean_given_arrival == float("inf"):
        answer("From {} it can **never** reach {}.", start, targets)
    elif trip.mean < float("inf"):
        answer(
            "From {} it is **certain** to reach {}, in **{}**{} on average.", start, targets, *mean
        )
    else:
        answer(
            "From {} it reaches {} with probability **{}**{}. The mean time is therefore infinite, "
            "but given that it arrives, it takes **{}**{} on average.",
            start,
            targets,
            chance(trip.chance) if trip.chance else "under 1e-300",
            beside(exact.chance),
            *mean,
        )
    if avoided:
        odds = chance(trip.first), beside(exact.first)
        answer("It gets to {} before {} with probability **{}**{}.", targets, avoided, *odds)


def _distribution(
    chain: MarkovChain, targets: list[str], start: object, trip: first_passage.FirstPassage
) -> None:
    def compute() -> tuple[Any, Any, float]:
        levels = chain.hitting_quantiles(targets, start, _LEVELS, given_arrival=True)
        every = int(levels[0.99]) // 150 + 1
        last = max(int(levels[0.99]) + every, 5)
        fewest = chain.fewest_steps(targets)[chain.start_vector(start) > 0].min()
        return levels, chain.hitting_distribution(targets, start, last, every), fewest

    levels, chances, fewest = remember("analyse arrivals", (chain, targets, start), compute)
    marks = {"median": levels[0.5], "90%": levels[0.9]}
    figure = step_bars(chances, "Chance of first arriving", picture_height() - 30, marks)
    chart(figure, "analyse_arrivals", "The chance of first arriving at each step")
    say(
        "{} are there by step {}, half by **{}**, three quarters by {}, 90% by {} and 99% by {}. "
        "The soonest is step {}, and the standard deviation is {}.",
        "A quarter of runs" if trip.mean < float("inf") else "Of the runs that arrive, a quarter",
        *map(number, levels),
        number(fewest),
        number(trip.deviation),
    )


def _working(
    chain: MarkovChain, targets: list[str], avoid: list[str], results: pd.DataFrame
) -> None:
    chances, times = st.columns(2, gap="medium")
    with chances:
        heading("The chance h, by the first step")
        equations(chain, _chance_equations(chain, targets, avoid))
    with times:
        heading("The mean time t, by the first step")
        equations(chain, _time_equations(chain, targets, results["Mean steps"]))
        note("Given arrival, the same equations hold with P(i, j) h(j) / h(i) in place of P(i, j).")


def _chance_equations(chain: MarkovChain, targets: list[str], avoid: list[str]) -> Iterator[str]:
    for at, (state, odds) in enumerate(chain.hitting_probabilities(targets, avoid).items()):
        if state in targets or state in avoid:
            yield f"h({state}) = {number(odds)}"
        else:
            yield f"h({state}) = {weighted_sum(chain, 'h', at) if odds else '0, having no path'}"


def _time_equations(chain: MarkovChain, targets: list[str], means: Any) -> Iterator[str]:
    for at, (state, mean) in enumerate(means.items()):
        if state in targets:
            yield f"t({state}) = 0"
        elif mean == float("inf"):
            yield f"t({state}) = ∞, since it may never arrive"
        else:
            yield f"t({state}) = 1 + {weighted_sum(chain, 't', at)}"
