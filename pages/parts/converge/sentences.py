"""What the distribution does, in words and in arithmetic."""

import numpy as np
import streamlit as st

from markov_core.chain.analysis import classes
from markov_core.chain.analysis.convergence import Trajectory, inflows, total_variation
from markov_core.chain.markov_chain import MarkovChain
from markov_core.errors import counted
from markov_core.numerics import Floats
from markov_core.probabilities import format_number, format_percent
from pages.parts.widgets.controls import pick_state
from pages.parts.widgets.display import answer, heading, note, spoken, working

DIGITS = 8

_MOST_NAMED = 3
_MOST_TERMS = 8
_MOST_LINES = 4


def say_what_happens(chain: MarkovChain, course: Trajectory, shares: Floats, step: int) -> None:
    now, values = _largest(chain, shares)
    later, limits = _largest(chain, course.limit)
    opening = f"After {{}} the probability is {now}."
    values = [counted(step, "step"), *values]
    with st.container(gap="xxsmall"):
        if course.period > 1:
            cycles = "It **never settles**: it ends up repeating every **{} steps**."
            answer(f"{opening} {cycles}", *values, f"{course.period:,}")
            note(f"The chain is periodic. Only its average over time settles, at {later}.", *limits)
        elif total_variation(course.history[0], course.limit) < 1e-13:
            answer(f"{opening} This start is **stationary**, so it never changes.", *values)
        else:
            answer(f"{opening} It settles at {later}.", *values, *limits)
        _say_why(chain, course)


def _largest(chain: MarkovChain, shares: Floats) -> tuple[str, list[str]]:
    """A phrase such as "**60%** in city and **40%** in suburbs", and the values that fill it."""
    held = int(np.count_nonzero(shares))
    most = _MOST_NAMED if held <= _MOST_NAMED else _MOST_NAMED - 1
    named = sorted(np.argsort(-shares, kind="stable")[: min(held, most)])
    values = [
        word for at in named for word in (format_percent(shares[at], 4), spoken(chain.states[at]))
    ]
    *first, last = ["**{}** in {}"] * len(named) + ["the rest elsewhere"] * (held > len(named))
    return f"{', '.join(first)} and {last}" if first else last, values


def _say_why(chain: MarkovChain, course: Trajectory) -> None:
    found = classes.components(chain)
    closed, transient = int(found.closed.sum()), int((~found.recurrent).sum())
    if course.period == 1 and chain.period() > 1:
        note("The chain is periodic: this start settles, but others cycle for ever.")
    if closed > 1:
        note(
            "The chain has {} closed classes, which it never leaves, so where it ends up depends "
            "on the start.",
            f"{closed:,}",
        )
    elif transient:
        note("Probability drains for good out of {}.", counted(transient, "transient state"))


def write_out_step(chain: MarkovChain, shares: Floats, step: int) -> None:
    """The sums that take the distribution `shares` from this step to the next."""
    with st.container(horizontal=True, vertical_alignment="center"):
        targets = list(range(len(chain)))
        if len(chain) > _MOST_LINES:
            likeliest = chain.states[int(np.argmax(shares @ chain.matrix))]
            state = pick_state("Into", "converge_into", likeliest, width=170)
            targets = [chain.positions.get(state, 0)]
        with st.container(gap="xxsmall"):
            heading("From step {} to step {}", f"{step:,}", f"{step + 1:,}")
            lines = [(chain.states[at], *_sum(chain, shares, at)) for at in targets]
            working("\n".join(["{}:  {} = **{}**"] * len(lines)), *np.ravel(lines))


def _sum(chain: MarkovChain, shares: Floats, state: int) -> tuple[str, str]:
    """Transition probability times share, over the states that lead here; and the total."""
    chances, held = inflows(chain, shares, state)
    flows = chances * held
    shown = np.sort(np.argsort(-flows, kind="stable")[:_MOST_TERMS])
    terms = [f"{format_number(chances[at], 6)} × {format_number(held[at], DIGITS)}" for at in shown]
    if len(flows) > len(shown):
        terms.append(counted(len(flows) - len(shown), "smaller term"))
    return " + ".join(terms) or "nothing leads here", format_number(flows.sum(), DIGITS)
