"""Will it get there, and when? Hitting probabilities and hitting times."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from operator import attrgetter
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
from markov_core.views.analyse.equations import Equations, of, tex, written_out
from markov_core.views.analyse.solution import Solution, calls, side_by_side, when_asked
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
        return replace(self, targets=tuple(self.targets_of(model)))


def answer(model: ChainModel, settings: HittingSettings) -> Answer:
    chain, targets, avoid = model.chain, settings.targets_of(model), list(settings.avoid)
    if not targets:
        return Answer(Sentence("Choose **a state to reach**."), picture=[Diagram(chain)])
    table = Solution(chain, first_passage.by_start, chain, targets, avoid)
    passage = table.map(lambda by_start: first_passage.from_start(chain, by_start, model.start))
    found: FirstPassage = passage.floats
    numbers = {"Chance of arriving first": float(found.first)} if avoid else {}
    numbers |= {
        "Chance of arriving": float(found.chance),
        "Mean time": found.mean,
        "Mean time if it arrives": found.mean_given_arrival,
        "Standard deviation if it arrives": found.deviation,
    }

    def in_letters(general: Any) -> Lines:
        times = partial(general.hitting_times, targets, exact=True)
        lines = {"chance": general.hitting_probabilities(targets, avoid, exact=True)}
        lines["mean time"] = times()
        if np.inf in lines["mean time"].tolist():
            lines["mean time if it arrives"] = times(given_arrival=True)
        return at_the_start(model, lines)

    race = names(targets, "or"), names(avoid, "or"), passage.map(attrgetter("first")).bold(chance)
    law = when_asked(chain, "the law of the time", lambda: _law(model, targets, found))
    return Answer(
        _verdict(model, passage, names(targets, "or")),
        numbers,
        [Sentence("It gets to {} before {} with probability {}.", *race)] * bool(avoid),
        picture=[law if found.mean_given_arrival < TOO_LARGE else Diagram(chain)],
        beside=[
            *formulas(model, (settings, model.start), in_letters),
            Table(lambda: _table(model, table, avoid), "The chance and time by start", "From"),
        ],
        working=lambda: _working(model, targets, avoid, table.best),
        python=calls(
            f"hitting_probabilities({targets!r}{f', avoid={avoid!r}' * bool(avoid)})",
            f"hitting_times({targets!r})",
            f"hitting_times({targets!r}, given_arrival=True)",
        ),
    )


def _verdict(model: ChainModel, passage: Solution, targets: str) -> Sentence:
    found, route = passage.floats, (start_words(model.start), targets)
    if found.mean_given_arrival == np.inf:
        return Sentence("From {} it can **never** reach {}.", *route)
    mean = passage.map(attrgetter("mean_given_arrival")).bold()
    if found.mean < np.inf:
        return Sentence("From {} it is **certain** to reach {}, in {} on average.", *route, mean)
    odds = passage.map(attrgetter("chance")).bold(lambda p: chance(p) if p else "under 1e-300")
    said = (
        "From {} it reaches {} with probability {}. The mean time is therefore infinite, "
        "but given that it arrives, it takes {} on average."
    )
    return Sentence(said, *route, odds, mean)


def _table(model: ChainModel, table: Solution, avoid: list[str]) -> pd.DataFrame:
    given = " if it arrives" * bool((table.floats["mean"] == np.inf).any())
    columns = {"Chance first": table["first"]} if avoid else {}
    columns |= {"Chance": table["chance"]} if given else {}
    columns[f"Mean {plural(model.chain.unit)}{given}"] = table["mean given arrival"]
    frame = side_by_side(columns | {f"Variance{given}": table["variance"]})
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
