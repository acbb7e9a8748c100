"""Work that may be long: a small job runs at once, and a large one when the visitor asks."""

from collections.abc import Callable
from typing import TypeVar, cast

import streamlit as st

from markov_core.numerics import Progress
from markov_core.views.host import progress
from pages.parts.widgets.display import note, notice

MOST_UNASKED_STEPS = 16_000_000
"""About half a second of work, as `steps_of` counts it."""

_Result = TypeVar("_Result")


def job_result(
    verb: str, inputs: object, steps: float, compute: Callable[[Progress | None], _Result]
) -> _Result | None:
    """The latest result of this job. A long one stays on show until another replaces it."""
    key = f"hidden {verb} result"
    kept = st.session_state.get(key)
    if kept is not None and kept[0] == inputs:
        return cast("_Result", kept[1])
    slot = st.empty()
    if steps <= MOST_UNASKED_STEPS:
        kept = st.session_state[key] = inputs, compute(None)
    elif slot.button(verb, key=f"hidden_{verb}", type="primary"):
        slot.button("Stop", icon=":material/stop:")  # Any click ends the run that is going.
        with progress("Training") as report:
            kept = st.session_state[key] = inputs, compute(report)
        slot.empty()
    elif kept is None:
        note("This will take a little while. You can stop it, or leave the page, at any time.")
        return None
    else:
        notice("This result is for earlier data or options. Press **{}** to replace it.", verb)
    return cast("_Result", kept[1])


def steps_of(observations: int, states: int, iterations: int) -> float:
    """A job's size. An iteration has a fixed cost of several thousand observations."""
    return (observations * (1 + states**2 / 64) + 3_000) * iterations
