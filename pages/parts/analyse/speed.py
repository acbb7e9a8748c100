"""How fast does it settle?"""

import numpy as np
import pandas as pd
import streamlit as st

from markov_core.chain.analysis import mixing
from markov_core.chain.analysis.classes import closed_names
from markov_core.chain.markov_chain import MarkovChain
from markov_core.linalg.matrices import check_states
from markov_core.plots.analysis import eigenvalue_disc, step_curve
from markov_core.probabilities import format_number
from markov_core.views.host import remember
from pages.parts.analyse.answers import (
    asked,
    number,
    offer_calls,
    picture_height,
    show_table,
    steps,
    tools,
)
from pages.parts.widgets.display import answer, chart, note, reporting, say, working

_DISTANCES = (0.25, 0.1, 0.05, 0.01, 0.001, 1e-6)


def show(chain: MarkovChain) -> None:
    check_states(len(chain), mixing.MAX_SPECTRUM_STATES, "Finding the eigenvalues and mixing time")
    if not asked("finding the eigenvalues and mixing time"):
        return
    sentence = st.container(gap="xsmall")
    disc, curve = st.columns([2, 3], gap="medium")
    values, height = chain.eigenvalues(), picture_height()
    with disc:
        chart(eigenvalue_disc(values, height), "analyse_disc", "The eigenvalues in the unit disc")
        rows = remember("analyse eigenvalues", chain, lambda: _eigenvalue_table(chain))
        wanted = tools("eigenvalues", rows)
    with curve:
        picture = st.container()
        within = st.select_slider(
            "Close enough: a total variation of",
            _DISTANCES,
            format_func=format_number,
            key="analyse distance",
            persist_state="session",
            disabled=not chain.converges(),
        )
    offer_calls("eigenvalues()", "spectral_gap()", *[f"mixing_time({within})"] * chain.converges())
    time = None
    with sentence, reporting():
        if chain.converges():
            time = remember("analyse mixing", (chain, within), lambda: chain.mixing_time(within))
        _verdict(chain, time, within)
    with picture, reporting():
        if len(closed_names(chain)) > 1:
            note("There is no curve, since there is no one stationary distribution to approach.")
        else:
            distances = remember("analyse curve", (chain, time), lambda: mixing.curve(chain, time))
            title, marks = "Total variation, worst start", {"mixing time": time} if time else {}
            figure = step_curve(distances, title, height - 70, marks, within if time else None)
            chart(figure, "analyse_distance", "The worst start's distance from the limit, by step")
    if wanted:
        _working(chain, rows)


def _verdict(chain: MarkovChain, time: int | None, within: float) -> None:
    if time is not None:
        answer(
            "Its mixing time is **{}**: by then every start is within {} of the limit.",
            steps(time),
            format_number(within),
        )
        say(
            "The spectral gap is **{}**, so the distance shrinks by a factor e about every "
            "**{}**, the relaxation time.",
            number(chain.spectral_gap()),
            steps(chain.relaxation_time()),
        )
    elif (closed := len(closed_names(chain))) > 1:
        answer("It **never forgets its start**, because it has {} closed classes.", f"{closed:,}")
        say("Each gives an eigenvalue 1, so the spectral gap is 0 and there is no mixing time.")
    else:
        answer("It **never settles**, because it has period {}.", chain.period())
        say(
            "{} eigenvalues lie on the circle, so the gap is 0 and there is no mixing time.",
            chain.period(),
        )


def _eigenvalue_table(chain: MarkovChain) -> pd.DataFrame:
    values = chain.eigenvalues().round(14)
    columns = {"Real part": values.real, "Imaginary part": values.imag, "Modulus": np.abs(values)}
    return pd.DataFrame(columns, pd.RangeIndex(1, len(values) + 1, name="Eigenvalue"))


def _working(chain: MarkovChain, rows: pd.DataFrame) -> None:
    listed, steps_taken = st.columns([2, 3], gap="medium")
    with listed:
        show_table(rows, "All the eigenvalues", "Number")
    with steps_taken:
        working(
            "Spectral gap = 1 − |λ₂| = {}, where λ₂ has the second largest modulus.\n"
            "Relaxation time = 1 / gap = {}.\n"
            "Total variation from start i after t steps = ½ Σⱼ |Pᵗ(i, j) − π(j)|.\n"
            "The mixing time is the first t at which the largest of these is small enough.",
            number(chain.spectral_gap()),
            number(chain.relaxation_time()),
        )
