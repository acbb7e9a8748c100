"""What if? The answers for a pinned chain beside those for the present one."""

from collections.abc import Callable
from typing import Any

import pandas as pd
import streamlit as st

from markov_core.chain.analysis import first_passage
from markov_core.chain.markov_chain import MarkovChain
from markov_core.errors import MarkovError
from markov_core.plots.analysis import paired_bars
from markov_core.views.host import remember
from markov_core.views.phrases import spoken
from pages.parts.analyse.answers import (
    MOST_INSTANT_STATES,
    chance,
    names,
    offer_calls,
    picture_height,
    show_table,
    start_words,
    tools,
)
from pages.parts.analyse.pattern_control import chosen_pattern
from pages.parts.analyse.reaching import target_control
from pages.parts.analyse.worth import typed_rewards
from pages.parts.build.matrix import show_matrix
from pages.parts.state.workspace import workspace
from pages.parts.widgets.display import answer, chart, note
from pages.parts.widgets.start import start_control

_NO_ANSWER = "–"
_UNCHANGED = 1e-12


def show(chain: MarkovChain) -> None:
    work = workspace()
    pinned = st.session_state.setdefault("pinned", chain)
    sentence = st.container()
    editing, figures = st.columns([6, 5], gap="medium")
    with editing:
        show_matrix("what if")
        picture = st.container()
    with figures:
        start_control()
        start = workspace().model.start
        with st.container(horizontal=True, vertical_alignment="bottom"):
            targets = target_control(chain)
            st.button(
                "Pin this chain",
                icon=":material/push_pin:",
                on_click=setattr,
                args=(work, "pinned", chain),
                disabled=pinned is chain,
            )
        asks = (start, targets, chosen_pattern("pattern"), typed_rewards(chain))
        before = remember("analyse before", (pinned, asks), lambda: _answers(pinned, *asks))
        after = (
            before
            if pinned is chain
            else remember("analyse after", (chain, asks), lambda: _answers(chain, *asks))
        )
        results = pd.DataFrame({"Pinned": before[1], "Now": after[1]})
        show_table(results, "The answers for the pinned chain and the present one", "Question")
        tools("what-if", results, has_working=False)
    offer_calls("limit(start)", f"hitting_times({targets!r})")
    states = list(dict.fromkeys([*chain.states, *pinned.states]))
    shares = pd.DataFrame({"Pinned": before[0], "Now": after[0]}, states).fillna(0.0)
    with sentence:
        _verdict(shares, pinned, chain)
    with picture:
        bars = paired_bars(shares, "Long-run share of steps", picture_height() - 110)
        chart(bars, "analyse_what_if", "Long-run shares of the pinned chain and the present one")
        note("The run and the rewards are those of the other questions. A dash means no answer.")


def _answers(
    chain: MarkovChain, start: Any, targets: list[str], pattern: list[str], rewards: dict[str, str]
) -> tuple[Any, dict[str, Any]]:
    known = set([start] if isinstance(start, str) else start) <= chain.positions.keys()
    shares, goal = chain.limit(start if known else chain.states[0]), names(targets, "or")
    trip = _or_none(
        lambda: first_passage.from_start(chain, first_passage.by_start(chain, targets), start)
    )
    small = len(chain) <= MOST_INSTANT_STATES
    questions: dict[str, Callable[[], Any]] = {
        f"Chance of reaching {goal}": lambda: trip and trip.chance,
        f"Mean steps to {goal}": lambda: trip and trip.mean,
        "Mixing time": lambda: chain.mixing_time() if small else None,
        "Spectral gap": lambda: chain.spectral_gap() if small else None,
        f"Share of windows: {' → '.join(pattern)}": lambda: chain.pattern_probability(
            pattern, start
        ),
        "Long-run reward a step": lambda: chain.long_run_reward(rewards, start),
        "Entropy rate, bits": lambda: chain.entropy_rate(start),
        "Closed classes": lambda: sum(found.recurrent for found in chain.classes()),
        "Period": chain.period,
        "Reversible": lambda: "yes" if chain.is_reversible() else "no",
    }
    found = {title: _or_none(question) for title, question in questions.items()}
    return shares, {title: _NO_ANSWER if value is None else value for title, value in found.items()}


def _or_none(question: Callable[[], Any]) -> Any:
    try:
        return question()
    except MarkovError:
        return None


def _verdict(shares: pd.DataFrame, pinned: MarkovChain, chain: MarkovChain) -> None:
    changes = (shares["Now"] - shares["Pinned"]).abs()
    if pinned is chain:
        answer("This chain is **pinned**. Edit the matrix to see the answers before and after.")
    elif not pinned.positions.keys() & chain.positions.keys():
        answer("The pinned chain has **other states**. Pin this one to compare your edits with it.")
    elif changes.max() < _UNCHANGED:
        answer("From {}, the long-run shares are **unchanged**.", start_words())
    else:
        state = str(changes.round(12).idxmax())
        answer(
            "From {}, the long-run share of {} changes most: from **{}** to **{}**.",
            start_words(),
            spoken(state),
            chance(shares["Pinned"][state]),
            chance(shares["Now"][state]),
        )
