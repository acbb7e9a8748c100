"""How likely is this run?"""

from itertools import pairwise
from typing import Any

import pandas as pd
import streamlit as st

from markov_core.chain.analysis.patterns import chances_by_length
from markov_core.chain.markov_chain import MarkovChain
from markov_core.plots.analysis import step_curve
from markov_core.views.host import remember
from pages.parts.analyse.answers import (
    beside,
    chance,
    exactly,
    number,
    offer_calls,
    picture_height,
    show_table,
    start_words,
    steps,
    tools,
)
from pages.parts.analyse.pattern_control import pattern_control
from pages.parts.widgets.display import answer, chart, note, reporting, working
from pages.parts.widgets.start import start_control

MAX_RUN_LENGTH = 10**9

_SHARE, _WAIT = "Long-run share of windows", "Mean symbols until complete"


def show(chain: MarkovChain) -> None:
    sentence = st.container(gap="xsmall")
    picture, figures = st.columns([6, 5], gap="medium")
    with figures:
        pattern = pattern_control("The run, state by state", "pattern")
        rival = pattern_control("A rival run, to see which comes first", "analyse rival", ())
    with picture:
        curve = st.container()
        length, start = _run_controls(chain)
    first = "" if start is None else ", start"
    offer_calls(
        f"pattern_probability({pattern!r}{first})",
        f"pattern_waiting_time({pattern!r}{first})",
        f"pattern_within({pattern!r}, {length}{first})",
        *[f"pattern_race({pattern!r}, {rival!r}{first})"] * bool(rival),
    )
    with sentence:
        inputs = (chain, pattern, start)
        results = remember("analyse pattern", inputs, lambda: _readings(*inputs))
        _verdict(_spelled(pattern), results, start)
        if rival:
            _race(chain, pattern, rival, start)
    with curve, reporting():
        chances = remember(
            "analyse lengths",
            (inputs, length),
            lambda: chances_by_length(chain, pattern, length, start),
        )
        figure = step_curve(chances, "Chance of at least once", picture_height() - 50)
        chart(figure, "analyse_within", "The chance of seeing the run, by the number of symbols")
        once = pd.DataFrame({"Value": chances.iloc[-1]}, [f"At least once in {length:,} symbols"])
        results = pd.concat([results, once]).fillna("")
    with figures:
        show_table(results, "Each reading of the run's likelihood", "Reading")
        wanted = tools("pattern", results)
    if wanted:
        _working(chain, pattern, start)


def _run_controls(chain: MarkovChain) -> tuple[int, object]:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        length = st.number_input(
            "Symbols watched",
            1,
            MAX_RUN_LENGTH,
            30,
            key="analyse length",
            persist_state="session",
            width=160,
        )
        chosen = not chain.is_irreducible() or st.toggle(
            "Choose the first symbol",
            key="analyse first",
            persist_state="session",
            help="Otherwise it is drawn from the stationary distribution.",
        )
        return length, start_control() if chosen else None


def _spelled(pattern: list[str]) -> str:
    return " → ".join(pattern if len(pattern) <= 8 else [*pattern[:6], "…", pattern[-1]])


def _readings(chain: MarkovChain, pattern: list[str], start: object) -> pd.DataFrame:
    def values(exact: bool) -> dict[str, Any]:
        return {
            _SHARE: chain.pattern_probability(pattern, start, exact=exact),
            "Chance given its first state": chain.pattern_given_first(pattern, exact=exact),
            _WAIT: chain.pattern_waiting_time(pattern, start, exact=exact),
        }

    floats, exact = values(False), exactly(chain, lambda: values(True))
    return pd.DataFrame({"Value": floats} | ({"Exactly": exact} if exact else {}))


def _verdict(spelled: str, results: pd.DataFrame, start: object) -> None:
    values: Any = results["Value"]
    exact = results.get("Exactly", values)
    share = spelled, chance(values[_SHARE], 5), beside(exact[_SHARE])
    origin = "a stationary start" if start is None else start_words()
    opening = "In the long run {} fills **{}**{} of windows, overlaps included. From {} "
    if values[_WAIT] == float("inf"):
        answer(opening + "it may never come, so the mean wait is **infinite**.", *share, origin)
    else:
        wait = steps(values[_WAIT], "symbol"), beside(exact[_WAIT])
        answer(opening + "it is first complete after **{}**{} on average.", *share, origin, *wait)


def _race(chain: MarkovChain, pattern: list[str], rival: list[str], start: object) -> None:
    def compute() -> tuple[Any, Any]:
        exact = exactly(chain, lambda: chain.pattern_race(pattern, rival, start, exact=True))
        floats = chain.pattern_race(pattern, rival, start)
        return floats, floats if exact is None else exact

    odds, exact = remember("analyse race", (chain, pattern, rival, start), compute)
    others = (("together", "They end together"), ("neither", "Neither ever comes"))
    answer(
        "It comes before {} with probability **{}**{}, and after it with {}.{}",
        _spelled(rival),
        chance(odds["pattern"]),
        beside(exact["pattern"]),
        chance(odds["rival"]),
        "".join(f" {words} with {chance(odds[end])}." for end, words in others if odds[end]),
    )


def _working(chain: MarkovChain, pattern: list[str], start: object) -> None:
    terms = [f"π({pattern[0]})", *(f"P({one}, {other})" for one, other in pairwise(pattern))]
    factors = [
        chain.limit(start)[pattern[0]],
        *(chain.pattern_given_first(pair) for pair in pairwise(pattern)),
    ]
    working(
        "Share of windows = {}\n= {} = **{}**",
        " × ".join(terms),
        " × ".join(map(number, factors)),
        number(chain.pattern_probability(pattern, start)),
    )
    note(
        "Leaving out π gives the chance given the first state. The wait, the race and the chance "
        "of at least once are hitting questions, for a chain that also tracks how much of the run "
        "has just been seen. Walk counts the same run in a simulation."
    )
