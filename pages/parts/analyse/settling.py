"""Where does it settle?"""

import pandas as pd
import streamlit as st

from markov_core.chain.analysis.classes import closed_names
from markov_core.chain.analysis.stationary import eigenvector
from markov_core.chain.markov_chain import MarkovChain
from markov_core.plots.analysis import state_bars
from markov_core.views.blocks import MAX_TABLE_COLUMNS
from markov_core.views.host import remember
from markov_core.views.phrases import spoken
from pages.parts.analyse.answers import (
    MOST_EXACT_STATES,
    beside,
    chance,
    equations,
    exactly,
    number,
    offer_calls,
    picture_height,
    show_matrix_table,
    show_table,
    start_words,
    tools,
    weighted_sum,
    with_fractions,
)
from pages.parts.state.workspace import workspace
from pages.parts.widgets.display import answer, chart, heading, note, say, working
from pages.parts.widgets.start import start_control

_POWERS = [1, 2, 3, 4, 8, 16, 32, 64, 65, 256, 1_024, 1_025, 10**6, 10**9]


def show(chain: MarkovChain) -> None:
    several = len(closed_names(chain)) > 1
    offer_calls("stationary_distributions()", "limit(start)")
    sentence = st.container(gap="xsmall")
    picture, figures = st.columns([6, 5], gap="medium")
    with figures:
        start_control()
        start = workspace().model.start if several else None
        results = remember("analyse long run", (chain, start), lambda: _results(chain, start))
        show_table(results, "The long-run share of each state")
        wanted = tools("long-run", results)
    with sentence:
        _verdict(results, several)
        _why(chain)
    with picture:
        shares = results["Long-run share"].to_numpy()
        bars = state_bars(chain.states, shares, "Long-run share of steps", picture_height())
        chart(bars, "analyse_shares", "Bars of the long-run share of each state")
    if wanted:
        _working(chain)


def _results(chain: MarkovChain, start: object) -> pd.DataFrame:
    exact = exactly(chain, lambda: chain.limit(start, exact=True))
    columns = with_fractions("Long-run share", chain.limit(start), exact, "Exactly")
    if 1 < len(closed_names(chain)) <= MAX_TABLE_COLUMNS:
        each = exactly(chain, lambda: chain.stationary_distributions(exact=True))
        for first, row in (chain.stationary_distributions() if each is None else each).iterrows():
            columns[f"Stationary: class of {first}"] = row
    return pd.DataFrame(columns)


def _verdict(results: pd.DataFrame, several: bool) -> None:
    shares, values = results["Long-run share"], []
    for state, share in shares[shares > 0].nlargest(3).items():
        exact = results.get("Exactly", shares)[str(state)]
        values += [chance(share), beside(exact), spoken(state)]
    *firsts, last = ["**{}**{} of its steps in {}", *["**{}**{} in {}"] * (len(values) // 3 - 1)]
    spends = f"{', '.join(firsts)} and {last}" if firsts else last
    if several:
        answer(
            f"From {{}}, in the long run it can expect to spend {spends}.", start_words(), *values
        )
    else:
        answer(f"In the long run it spends {spends}.", *values)


def _why(chain: MarkovChain) -> None:
    closed, period = len(closed_names(chain)), chain.period()
    if closed > 1:
        say(
            "There is **no single limit**: each of the {} closed classes has its own stationary "
            "distribution, and the start decides how they are mixed.",
            f"{closed:,}",
        )
    if period > 1:
        say(
            "The distribution **need not settle**: it can go round a cycle of {} steps for ever. "
            "These shares are its average, and a step leaves them unchanged.",
            f"{period:,}",
        )
    if chain.converges():
        say("This is the one stationary distribution, and the limit from every start.")


def _working(chain: MarkovChain) -> None:
    if len(chain) > MOST_EXACT_STATES:
        note("The working is shown for chains of up to {} states.", MOST_EXACT_STATES)
        return
    powers, vector = st.columns([6, 5], gap="medium")
    with powers:
        heading("As high powers of P")
        steps = st.select_slider(
            "Power", _POWERS, 64, "{:,}".format, key="analyse power", persist_state="session"
        )
        show_matrix_table(chain.power(steps), "A power of the matrix")
        note(
            "Each {} is the distribution after that many steps. {}",
            workspace().model.line,
            "All tend to the same one." if chain.converges() else "Compare 1,024 with 1,025.",
        )
    with vector:
        heading("As the eigenvector for 1")
        balances = (
            f"π({state}) = {weighted_sum(chain, 'π', at, into=True)}"
            for at, state in enumerate(chain.states)
        )
        equations(chain, balances)
        _normalised(chain)


def _normalised(chain: MarkovChain) -> None:
    each = exactly(chain, lambda: chain.stationary_distributions(exact=True))
    rows = chain.stationary_distributions() if each is None else each
    equation = "Pπ = π" if workspace().model.by_columns else "πP = π"
    for first, shares in rows.iterrows():
        vector = eigenvector(shares.to_numpy())
        working(
            "{} v = ({}), which sums to {}.\nDividing by the sum gives π = **({})**.",
            f"{equation} is solved by" if len(rows) == 1 else f"For the class of {first},",
            ", ".join(map(number, vector)),
            number(vector.sum()),
            ", ".join(map(number, shares)),
        )
