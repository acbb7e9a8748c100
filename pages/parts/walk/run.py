"""The walk on show, with the exact values that it is compared with."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import streamlit as st

from markov_core.caching import cached_property
from markov_core.chain.analysis import classes
from markov_core.chain.markov_chain import MarkovChain
from markov_core.chain.simulation.standard_errors import VisitCounts, count_visits, mean_visits
from markov_core.errors import counted
from markov_core.files.export.walk_file import check_walk_size, walk_csv
from markov_core.numerics import Floats, Ints
from markov_core.probabilities import format_number, format_percent
from pages.parts.share import offer_code
from pages.parts.state.workspace import remember
from pages.parts.widgets.display import answer, download, note, reporting, spoken

MAX_PAGE_STEPS = 10_000_000


@dataclass(frozen=True, eq=False)
class Run:
    """Each comparison is worked out when a view first wants it."""

    chain: MarkovChain
    start: object
    seed: int
    path: pd.Categorical
    absorbed: bool
    """The walk was stopped by absorption, so it has no long run."""

    @property
    def codes(self) -> Ints:
        return self.path.codes

    @property
    def steps(self) -> int:
        return len(self.path) - 1

    @property
    def last(self) -> str:
        return self.chain.states[int(self.codes[-1])]

    @cached_property
    def long_run(self) -> Floats | None:
        """The shares that this walk tends to, given where it has got to."""
        return None if self.absorbed else self.chain.limit(self.last).to_numpy()

    @cached_property
    def stationary(self) -> Floats | None:
        """`long_run`, once the walk is in a closed class."""
        recurrent = classes.components(self.chain).recurrent
        return self.long_run if recurrent[self.codes[-1]] else None

    @cached_property
    def tally(self) -> VisitCounts:
        return count_visits(self.chain, self.codes, self.stationary)

    @cached_property
    def mean_visits(self) -> Floats:
        return mean_visits(self.chain, self.start)

    @cached_property
    def chance_of_ending(self) -> float:
        return float(self.chain.limit(self.start)[self.last])


def simulate(chain: MarkovChain, steps: int, start: object, seed: int, stop: bool) -> Run:
    def make() -> Run:
        path = chain.walk(steps, start, seed, stop)
        return Run(chain, start, seed, path, stop and path[-1] in chain.absorbing_states())

    offer_code(
        "walk",
        f"path = chain.walk({steps}, start, seed{', stop_on_absorption=True' * stop})",
        "print(path.value_counts() / len(path))",
    )
    return remember("walk", (chain, steps, start, seed, stop), make)


def download_button(run: Run) -> None:
    with reporting():
        remember("walk size", run, lambda: check_walk_size(run.path))
        download("CSV", "walk.csv", lambda: walk_csv(run.path))


def with_error(share: float, error: float) -> str:
    """A simulated share, given to the decimal place of its error's second digit."""
    if error < 1e-12:
        return f"{format_percent(share, 4)} ± 0%"
    places = max(1 - int(np.floor(np.log10(100 * error))), 0)
    return f"{100 * share:.{places}f}% ± {100 * error:.{places}f}%"


def say_how_it_went(run: Run) -> None:
    with st.container(gap="xxsmall"):
        if run.long_run is None:
            answer(
                "This simulated walk was absorbed in **{}** after **{}**. Exactly, walks end there "
                "with probability {}, and take {} steps on average to end.",
                spoken(run.last),
                counted(run.steps - 1, "step"),
                format_number(run.chance_of_ending),
                format_number(run.mean_visits.sum()),
            )
            return
        state = int(np.argmax(run.long_run.round(12)))
        answer(
            "In {} the walk spent **{}** of its time in {}; the exact long-run share is **{}**.",
            counted(run.steps, "simulated step"),
            with_error(run.tally.shares[state], run.tally.errors[state]),
            spoken(run.chain.states[state]),
            format_percent(run.long_run[state], 4),
        )
        note_on_comparison(run)


def note_on_comparison(run: Run) -> None:
    caveat = ""
    if run.stationary is None:
        caveat = " The walk is still among transient states, so its long run has not begun."
    elif classes.components(run.chain).closed.sum() > 1:
        caveat = " Exact values are those of the closed class that this walk ended in."
    note("± is one standard error, allowing for each step's dependence on the last.{}", caveat)
