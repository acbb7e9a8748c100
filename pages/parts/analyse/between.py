"""How long between states?"""

from typing import Any

import pandas as pd
import streamlit as st

from markov_core.chain.markov_chain import MarkovChain
from markov_core.linalg.extended_float import TOO_LARGE
from markov_core.plots.heatmap import heatmap
from markov_core.views.host import remember
from markov_core.views.phrases import spoken
from pages.parts.analyse.answers import (
    asked,
    beside,
    exactly,
    offer_calls,
    picture_height,
    show_table,
    steps,
    tools,
    with_fractions,
)
from pages.parts.widgets.controls import pick_state
from pages.parts.widgets.display import answer, chart, heading, note, reporting, say, working


def show(chain: MarkovChain) -> None:
    offer_calls("return_times()", "spell_lengths()", "passage_times()")
    sentence = st.container(gap="xsmall")
    picture, figures = st.columns([6, 5], gap="medium")
    results = remember("analyse returns", chain, lambda: _results(chain))
    with figures:
        state = pick_state("State", "analyse state")
        show_table(results, "The mean return time and spell of each state")
        wanted = tools("returns-and-spells", results)
    with sentence:
        _verdict(spoken(state), results.loc[state])
    with picture, reporting():
        if not asked("finding the times between all pairs"):
            return
        times = remember("analyse passages", chain, chain.passage_times)
        cells = remember("analyse passage map", (chain, picture_height()), lambda: _map(times))
        chart(cells, "analyse_passages", "Mean steps from each state to each other")
        note(
            "Mean steps to first arrive, with return times on the diagonal. An unshaded cell is "
            "infinite, since arrival is not certain, or over 1e308."
        )
        if chain.is_irreducible():
            with sentence:
                _kemeny(chain)
    if wanted:
        _working(chain)


def _results(chain: MarkovChain) -> pd.DataFrame:
    returns = chain.return_times(), exactly(chain, lambda: chain.return_times(exact=True))
    spells = chain.spell_lengths(), exactly(chain, lambda: chain.spell_lengths(exact=True))
    return pd.DataFrame(
        with_fractions("Return time", *returns, "Return, exactly")
        | with_fractions("Spell length", *spells, "Spell, exactly")
    )


def _map(times: pd.DataFrame) -> Any:
    states, means = list(times.index), times.where(times != TOO_LARGE).to_numpy()
    return heatmap(means, states, states, height=picture_height(), digits=4)


def _verdict(state: str, row: Any) -> None:
    spell = steps(row["Spell length"]), beside(row.get("Spell, exactly"))
    if row["Spell length"] == float("inf"):
        answer("Once in {}, it **stays for ever**.", state)
    elif row["Return time"] == float("inf"):
        answer(
            "A spell in {} lasts **{}**{} on average, and it **may never return**.", state, *spell
        )
    else:
        answer(
            "It is in {} once every **{}**{} on average, and a spell there lasts **{}**{}.",
            state,
            steps(row["Return time"]),
            beside(row.get("Return, exactly")),
            *spell,
        )


def _kemeny(chain: MarkovChain) -> None:
    constant, exact = remember(
        "analyse kemeny",
        chain,
        lambda: (
            chain.kemeny_constant(),
            exactly(chain, lambda: chain.kemeny_constant(exact=True)),
        ),
    )
    say(
        "Kemeny's constant is **{}**{}: the mean time, from any start, to a state drawn from the "
        "stationary distribution, counting 0 if already there.",
        steps(constant),
        beside(exact),
    )


def _working(chain: MarkovChain) -> None:
    def times() -> pd.DataFrame:
        exact = exactly(chain, lambda: chain.passage_times(exact=True))
        return remember("analyse passages", chain, chain.passage_times) if exact is None else exact

    listed, solved = st.columns([6, 5], gap="medium")
    with listed, reporting():
        heading("Mean first passage times")
        show_table(
            remember("analyse passage table", chain, times), "Mean first passage times", None
        )
    with solved:
        working(
            "Passage: m(i, j) = 1 + Σ P(i, k) m(k, j), summed over k other than j.\n"
            "Return: m(i, i) = 1 / π(i).\nSpell: 1 / (1 − P(i, i)).\n"
            "Kemeny's constant: Σ π(j) m(i, j), summed over j other than i."
        )
