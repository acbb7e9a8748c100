"""What the views share: typed weights, a run's accuracy, and sending a chain to the other pages."""

from typing import Any

import numpy as np
import streamlit as st

from markov_core.chain.markov_chain import MarkovChain
from markov_core.chain.simulation.standard_errors import count_visits
from markov_core.errors import MarkovError, quoted
from markov_core.files.source import Source
from markov_core.files.table.grid import read_grid
from markov_core.numerics import Ints
from markov_core.probabilities import format_number
from pages.parts.state.workspace import remember, workspace
from pages.parts.widgets.display import answer, note

STEPS = 10_000
MAX_WEIGHTS = 50
MAX_CHARACTERS = 2_000


def typed_weights(text: str) -> list[list[str]]:
    """The rows of cells in a field, with any separator."""
    rows = [row for row in read_grid(Source.pasted(text)) if any(row)]
    for row in rows:
        if len(row) == 1:  # A repeated line is taken for one label, but weights have no spaces.
            row[:] = row[0].split()
        while not row[-1]:  # A separator at the end of a line starts no cell.
            row.pop()
    count = sum(map(len, rows))
    if not 0 < count <= MAX_WEIGHTS:
        raise MarkovError(
            f"Give from 1 to {MAX_WEIGHTS} weights, not {count}. Type them like 1 2 3."
        )
    return rows


def balance_answer(chain: MarkovChain, opening: str = "") -> None:
    pair = remember("metropolis balance", chain, chain.imbalance)
    if pair is None:
        answer(opening + "The chain **is reversible**: each flow equals the flow back.")
        return
    close = format_number(pair.forward, 3) == format_number(pair.backward, 3)
    answer(
        opening + "The chain is **not reversible**: the flow from {} to {} is {}, and back {}.",
        *map(quoted, (pair.source, pair.target)),
        *(format_number(flow, 12 if close else 3) for flow in (pair.forward, pair.backward)),
    )


def accuracy_note(chain: MarkovChain, codes: Ints, target: Any) -> None:
    shares = np.asarray(target)
    inputs = (chain, hash(codes.tobytes()))
    visits = remember("metropolis visits", inputs, lambda: count_visits(chain, codes, shares))
    worst = int(np.argmax(np.abs(visits.shares - shares)))
    note(
        "Simulated: after all {} steps, {} is furthest from its target, "
        "with a share of {} ± {} (one standard error) against {}.",
        f"{len(codes) - 1:,}",
        quoted(chain.states[worst]),
        format_number(visits.shares[worst], 3),
        format_number(visits.errors[worst], 2),
        format_number(shares[worst], 3),
    )


def send_button(chain: MarkovChain, title: str, what: str = "this chain", **options: Any) -> None:
    if st.button(f"Use {what} on the other pages", icon=":material/arrow_forward:"):
        workspace().load(chain, title, **options)
        st.switch_page("pages/build.py")
