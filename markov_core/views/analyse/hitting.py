"""Will it get there, and when? Hitting probabilities and hitting times."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from operator import attrgetter, itemgetter
from typing import Any, Self

import numpy as np
import pandas as pd

from markov_core.chain.analysis import first_passage
from markov_core.chain.analysis.first_passage import FirstPassage
from markov_core.chain.units import plural
from markov_core.document.chain_model import ChainModel
from markov_core.document.settings import Settings, State
from markov_core.linalg.extended_float import TOO_LARGE
from markov_core.plots.chain.questions import hitting_chart
from markov_core.views.analyse.common import Solved, calls, duration, side_by_side, when_asked
from markov_core.views.analyse.equations import Equations, of, tex, written_out
from markov_core.views.answer import Answer
from markov_core.views.blocks import Blocks, Columns, Diagram, Figure, Table
from markov_core.views.letters.formulas import Lines, at_the_start, formulas
from markov_core.views.phrases import chance, names, number, start_words
from markov_core.views.sentences import Heading, Note, Sentence, Text

_LEVELS = (0.25, 0.5, 0.75, 0.9, 0.99)


class HittingSettings(Settings, key="analyse.hitting"):
    targets: tuple[State, ...] | None = None
    """By default the last state."""
    avoid: tuple[State, ...] = ()

    def targets_of(self, model: ChainModel) -> list[str]:
        states = model.chain.states
        usual = states[0] if model.start == states[-1] else states[-1]
        return [usual] if self.targets is None else list(self.targets)

    def explicit(self, model: ChainModel) -> Self:
        """With this chain's defaults written in, so that another is asked the same question."""
        return replace(self, targets=tuple(self.targets_of(model)))


def answer(model: ChainModel, settings: HittingSettings) -> Answer:
    chain, targets, avoid = model.chain, settings.targets_of(model), list(settings.avoid)
    diagram = [Diagram(chain)]
    if not targets:
        return Answer(Sentence("Choose **a state to reach**."), picture=diagram)
    table = Solved(chain, lambda exact: first_passage.by_start(chain, targets, avoid, exact))
    passage = Solved(
        chain,
        lambda exact: first_passage.from_start(
            chain, table.best if exact else table.floats, model.start
        ),
    )
    found: FirstPassage = passage.floats
    numbers = {"Chance of arriving first": float(found.first)} if avoid else {}
    numbers |= {
        "Chance of arriving": float(found.chance),
        "Mean time": found.mean,
        "Mean time if it arrives": found.mean_given_arrival,
        "Standard deviation if it arrives": found.deviation,
    }
    before = Sentence(
        "It gets to {} before {} with probability **{}**{}.",
        names(targets, "or"),
        names(avoid, "or"),
        chance(found.first),
        passage.beside(attrgetter("first")),
    )
    law = when_asked(chain, "the law of the time", lambda: _law(model, targets, found))
    return Answer(
        _verdict(model, passage, names(targets, "or")),
        numbers,
        [before] * bool(avoid),
        picture=[law] if found.mean_given_arrival < TOO_LARGE else diagram,
        beside=[
            *formulas(
                model,
                (settings, model.start),
                lambda general: _in_letters(general, model, targets, avoid),
            ),
            Table(lambda: _table(model, table, avoid), "The chance and time by start", "From"),
        ],
        working=lambda: _working(model, targets, avoid, table.best),
        python=calls(
            f"hitting_probabilities({targets!r}{f', avoid={avoid!r}' * bool(avoid)})",
            f"hitting_times({targets!r})",
            f"hitting_times({targets!r}, given_arrival=True)",
        ),
    )


def _in_letters(chain: Any, model: ChainModel, targets: list[str], avoid: list[str]) -> Lines:
    chances = chain.hitting_probabilities(targets, avoid, exact=True)
    times = chain.hitting_times(targets, exact=True)
    lines = {"chance": chances, "mean time": times}
    if np.inf in times.tolist():
        lines["mean time if it arrives"] = chain.hitting_times(
            targets, given_arrival=True, exact=True
        )
    return at_the_start(model, lines)


def _verdict(model: ChainModel, passage: Solved, targets: str) -> Sentence:
    found, route = passage.floats, (start_words(model.start), targets)
    if found.mean_given_arrival == np.inf:
        return Sentence("From {} it can **never** reach {}.", *route)
    time = duration(model.chain, found.mean_given_arrival)
    mean = Text("**{}**{}", time, passage.beside(attrgetter("mean_given_arrival")))
    if found.mean < np.inf:
        return Sentence("From {} it is **certain** to reach {}, in {} on average.", *route, mean)
    return Sentence(
        "From {} it reaches {} with probability **{}**{}. The mean time is therefore infinite, "
        "but given that it arrives, it takes {} on average.",
        *route,
        chance(found.chance) if found.chance else "under 1e-300",
        passage.beside(attrgetter("chance")),
        mean,
    )


def _table(model: ChainModel, table: Solved, avoid: list[str]) -> pd.DataFrame:
    given = " if it arrives" * bool((table.floats["mean"] == np.inf).any())
    titles = {"first": "Chance first"} if avoid else {}
    titles |= {"chance": "Chance"} if given else {}
    titles["mean given arrival"] = f"Mean {plural(model.chain.unit)}{given}"
    titles["variance"] = f"Variance{given}"
    frame = side_by_side(*(table.columns(title, itemgetter(n)) for n, title in titles.items()))
    return frame.mask(frame == np.inf) if given else frame  # It never arrives from there.


def _law(model: ChainModel, targets: list[str], found: FirstPassage) -> Blocks:
    chain, start = model.either, model.start
    levels = chain.hitting_quantiles(targets, start, _LEVELS, given_arrival=True)
    figure = Figure(
        partial(hitting_chart, chain, targets, start),
        "The law of the time of first arrival",
        360,
    )
    fewest = chain.fewest_steps(targets)[chain.start_vector(start) > 0].min()
    quantiles = Text(
        "{} are there within {}, half within **{}**, three quarters within {}, 90% within {} and "
        "99% within {}. The standard deviation is {}{}.",
        "A quarter of runs" if found.mean < np.inf else "Of the runs that arrive, a quarter",
        *map(chain.duration, levels.iloc[:2]),
        *map(number, levels.iloc[2:]),
        number(found.deviation),
        f", and the soonest is {chain.duration(fewest)}" * (not chain.is_continuous),
    )
    return [figure, quantiles]


def _working(model: ChainModel, targets: list[str], avoid: list[str], table: Any) -> Blocks:
    chain = model.chain

    def chances(equations: Equations) -> Iterator[str]:
        for at, (state, value) in enumerate(table["first"].items()):
            if state in targets or state in avoid:
                yield f"{of('h', state)} &= {tex(value)}"
            elif table["mean given arrival"][state] == np.inf:
                yield rf"{of('h', state)} &= 0 \text{{, having no path}}"
            else:
                yield f"{equations.first_step('h', at)} = {tex(value)}"

    def times(equations: Equations) -> Iterator[str]:
        for at, (state, value) in enumerate(table["mean"].items()):
            if state in targets:
                yield f"{of('t', state)} &= 0"
            elif value == np.inf:
                yield rf"{of('t', state)} &= \infty \text{{, since it may never arrive}}"
            else:
                yield f"{equations.first_step('t', at, timed=True)} = {tex(value)}"

    tilted = "Given arrival, the same equations hold with P(i, j) h(j) / h(i) in place of P(i, j)."
    first = [Heading("The chance h, by the first step"), written_out(chain, chances)]
    second = [Heading("The mean time t, by the first step"), written_out(chain, times)]
    return [Columns([first, [*second, *[Note(tilted)] * (np.inf in table["mean"].tolist())]])]
