"""What kind of chain is it?"""

import pandas as pd
import streamlit as st

from markov_core.chain.analysis.classes import CommunicatingClass
from markov_core.chain.markov_chain import MarkovChain
from markov_core.errors import counted
from markov_core.plots.style import state_colour
from markov_core.views.host import remember
from markov_core.views.phrases import spoken
from pages.parts.analyse.answers import (
    MOST_EXACT_STATES,
    asked,
    names,
    number,
    offer_calls,
    picture_height,
    show_matrix_table,
    show_table,
    start_words,
    tools,
)
from pages.parts.stage.diagram import show_diagram
from pages.parts.state.workspace import workspace
from pages.parts.widgets.display import answer, heading, note, reporting, say


def show(chain: MarkovChain) -> None:
    classes = remember("analyse classes", chain, chain.classes)
    _verdict(chain, classes)
    offer_calls("classes()", "is_reversible()", "entropy_rate(start)")
    picture, facts = st.columns([6, 5], gap="medium")
    with picture:
        number_of = {state: at for at, found in enumerate(classes) for state in found.states}
        colours = [state_colour(number_of[state]) for state in chain.states]
        show_diagram("analyse", height=picture_height(), controls=False, colours=colours)
        note("Here each colour is a communicating class: states that can all reach one another.")
    with facts:
        rows = remember("analyse class table", chain, lambda: _class_table(classes))
        show_table(rows, "The communicating classes", "Class")
        with reporting():
            _balance(chain, classes)
            _entropy(chain, classes)
        wanted = tools("classes", rows)
    if wanted and asked("the table of all pairs"):
        _working(chain)


def _verdict(chain: MarkovChain, classes: list[CommunicatingClass]) -> None:
    closed = [found for found in classes if found.recurrent]
    transient = counted(len(chain) - sum(len(found.states) for found in closed), "transient state")
    if chain.is_ergodic():
        answer("It is **ergodic**: every state can reach every other, and it has no fixed cycle.")
    elif len(classes) == 1:
        answer(
            "It is **irreducible with period {}**: every state can reach every other, but returns "
            "take a multiple of {} steps, so it is not ergodic.",
            *[chain.period()] * 2,
        )
    elif all(found.absorbing for found in closed):
        ends = names(chain.absorbing_states(), "or")
        answer("It is **absorbing**, and so reducible: it ends in {}, and has {}.", ends, transient)
    else:
        answer(
            "It is **reducible**: it has {} communicating classes, {} of them closed, and {}.",
            f"{len(classes):,}",
            f"{len(closed):,}",
            transient,
        )


def _class_table(classes: list[CommunicatingClass]) -> pd.DataFrame:
    rows = [
        (
            ", ".join(found.states),
            "absorbing" if found.absorbing else "recurrent" if found.recurrent else "transient",
            {None: "never returns", 1: "1 (aperiodic)"}.get(found.period, str(found.period)),
        )
        for found in classes
    ]
    numbers = pd.RangeIndex(1, len(rows) + 1, name="Class")
    return pd.DataFrame(rows, numbers, ["States", "Kind", "Period"])[["Kind", "Period", "States"]]


def _balance(chain: MarkovChain, classes: list[CommunicatingClass]) -> None:
    if broken := remember("analyse balance", chain, chain.imbalance):
        say(
            "It is **not reversible**: in the long run a share {} of steps go from {} to {}, "
            "but {} go back.",
            number(broken.forward),
            spoken(broken.source),
            spoken(broken.target),
            number(broken.backward),
        )
    elif all(found.recurrent for found in classes):
        say("It is **reversible**: in the long run each pair of states swaps equal flows.")
    else:
        say(
            "It is **reversible once settled**: detailed balance holds in each closed class, and "
            "nothing flows through the transient states in the long run."
        )


def _entropy(chain: MarkovChain, classes: list[CommunicatingClass]) -> None:
    start, several = workspace().model.start, sum(found.recurrent for found in classes) > 1
    rate = remember("analyse entropy", (chain, start), lambda: chain.entropy_rate(start))
    say(
        "Its entropy rate{} is **{} bits** a step: the long-run surprise of the next state.",
        f" from {start_words()}" if several else "",
        number(rate),
    )


def _working(chain: MarkovChain) -> None:
    exact = len(chain) <= MOST_EXACT_STATES and chain.is_exact
    reaches, canonical = st.columns(2, gap="medium")
    with reaches:
        heading("Which state reaches which")
        reached = remember("analyse reach", chain, chain.reachability)
        show_table(reached, "Whether the row's state reaches the column's", None)
        note("A tick: the row's state can reach the column's, in zero or more steps.")
    with canonical:
        heading("Canonical form")
        form = remember("analyse canonical", chain, lambda: chain.canonical_form(exact=exact))
        show_matrix_table(form, "The matrix in canonical form")
        note(
            "Transient states come first, then each closed class, whose {}s stay within it.",
            workspace().model.line,
        )
