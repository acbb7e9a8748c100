"""Where does it end up?"""

from typing import Any

import pandas as pd
import streamlit as st

from markov_core.chain.analysis.classes import closed_names, components
from markov_core.chain.analysis.hitting import average
from markov_core.chain.by_state import start_distribution
from markov_core.chain.markov_chain import MarkovChain
from markov_core.plots.analysis import outcome_bars
from markov_core.plots.style import state_colour
from markov_core.views.blocks import MAX_TABLE_COLUMNS
from markov_core.views.host import remember
from markov_core.views.phrases import spoken
from pages.parts.analyse.answers import (
    asked,
    beside,
    chance,
    equations,
    exactly,
    offer_calls,
    picture_height,
    show_table,
    start_words,
    steps,
    tools,
    weighted_sum,
    with_fractions,
)
from pages.parts.stage.diagram import show_diagram
from pages.parts.state.workspace import workspace
from pages.parts.widgets.display import answer, chart, heading, note, say
from pages.parts.widgets.start import start_control


def show(chain: MarkovChain) -> None:
    transient = ~components(chain).recurrent
    if not transient.any():
        offer_calls("classes()")
        answer("It has **no transient state**, so it never leaves the class in which it starts.")
        say("Make a state absorbing on Build, or open Gambler's ruin from the gallery.")
        show_diagram("analyse", height=picture_height(), controls=False)
        return
    offer_calls("absorption_probabilities()", "absorption_times()", "expected_visits()")
    sentence = st.container()
    picture, figures = st.columns([6, 5], gap="medium")
    floats, exact = remember(
        "analyse endings", chain, lambda: (_ends(chain), exactly(chain, lambda: _ends(chain, True)))
    )
    with figures:
        start_control()
        start = workspace().model.start
        results = remember("analyse end table", chain, lambda: _table(floats, exact)[transient])
        show_table(results, "From each transient state, the mean steps and each outcome's chance")
        wanted = tools("absorption", results)
    with sentence:
        _verdict(chain, start, floats, exact)
    with picture:
        outcomes = floats[1][transient]
        colours = [state_colour(chain.positions[first]) for first in closed_names(chain)]
        bars = outcome_bars(outcomes, colours, picture_height())
        chart(bars, "analyse_outcomes", "The chance of each outcome from each transient state")
    if wanted:
        _working(chain)


def _ends(chain: MarkovChain, exact: bool = False) -> tuple[Any, pd.DataFrame]:
    absorbing, outcomes = set(chain.absorbing_states()), chain.absorption_probabilities(exact=exact)
    titles = [first if first in absorbing else f"the class of {first}" for first in outcomes]
    return chain.absorption_times(exact=exact), outcomes.set_axis(titles, axis="columns")


def _table(floats: Any, exact: Any) -> pd.DataFrame:
    columns = with_fractions("Mean steps", floats[0], exact and exact[0])
    for at, outcome in enumerate(floats[1].columns[:MAX_TABLE_COLUMNS]):
        chances = floats[1].iloc[:, at], exact and exact[1].iloc[:, at]
        columns |= with_fractions(f"Ends in {outcome}", *chances, f"Exactly, {outcome}")
    return pd.DataFrame(columns)


def _verdict(chain: MarkovChain, start: object, floats: Any, exact: Any) -> None:
    def from_start(answers: Any, in_fractions: bool) -> tuple[Any, Any]:
        shares = start_distribution(chain, start, in_fractions)
        return average(answers[0].to_numpy(), shares), shares @ answers[1].to_numpy()

    mean, odds = from_start(floats, False)
    exact_mean, exact_odds = from_start(exact, True) if exact else (mean, odds)
    likeliest = [at for at in (-odds).argsort(kind="stable")[:3] if odds[at]]
    values = [
        word
        for at in likeliest
        for word in (spoken(floats[1].columns[at]), chance(odds[at]), beside(exact_odds[at]))
    ]
    ends = ", or ".join(["in {} with probability **{}**{}"] * len(likeliest))
    answer(
        f"From {{}} it ends {ends}. That takes **{{}}**{{}} on average.",
        start_words(),
        *values,
        steps(mean),
        beside(exact_mean),
    )


def _working(chain: MarkovChain) -> None:
    def fundamental() -> pd.DataFrame:
        exact = exactly(chain, lambda: chain.expected_visits(exact=True))
        return chain.expected_visits() if exact is None else exact

    visits, solved = st.columns([6, 5], gap="medium")
    with visits:
        heading("Expected visits: the fundamental matrix N = (I − Q)⁻¹")
        if asked("the fundamental matrix"):
            show_table(
                remember("analyse visits", chain, fundamental), "The fundamental matrix", None
            )
        note(
            "Q holds the moves among transient states and R those out of them. The start counts "
            "as a visit. The rows of N sum to the mean steps, and N R gives the outcomes."
        )
    with solved:
        heading("By the first step")
        lines = (
            f"{symbol}({chain.states[at]}) = {constant}{weighted_sum(chain, symbol, at)}"
            for symbol, constant in (("b", ""), ("t", "1 + "))
            for at in (~components(chain).recurrent).nonzero()[0].tolist()
        )
        equations(chain, lines)
        note("An outcome's chance b is 1 there and 0 at the others; the mean time t is 0 at all.")
