"""How likely is a run? A pattern's frequency, the wait for it, and a race against another."""

from dataclasses import replace
from functools import partial
from itertools import pairwise
from typing import Annotated, Any, Self

import numpy as np
import pandas as pd
from msgspec import Meta

from markov_core.chain.analysis.patterns import likeliest_run
from markov_core.chain.markov_chain import MarkovChain
from markov_core.document.chain_model import ChainModel, Start
from markov_core.document.settings import Settings, State
from markov_core.plots.chain.questions import pattern_chart
from markov_core.views.analyse.equations import of, tex
from markov_core.views.analyse.solution import Solution, calls
from markov_core.views.answer import Answer
from markov_core.views.blocks import Blocks, Diagram, Figure, Table, aligned
from markov_core.views.letters.formulas import formulas
from markov_core.views.phrases import chance, duration, start_words
from markov_core.views.sentences import Note, Sentence, Text

_SHARE, _WAIT = "Long-run share of windows", "Mean symbols until complete"
_MOST_SPELLED = 8


class RunSettings(Settings, key="analyse.runs"):
    pattern: tuple[State, ...] | None = None
    """By default a likely run."""
    rival: tuple[State, ...] = ()
    length: Annotated[int, Meta(ge=1, le=10**9)] = 30
    """The number of symbols watched."""
    from_start: bool = False
    """The first symbol is the chain's start, and not drawn from the stationary distribution."""

    def pattern_of(self, model: ChainModel) -> list[str]:
        return likeliest_run(model.chain, 3) if self.pattern is None else list(self.pattern)

    def start_of(self, model: ChainModel) -> Start | None:
        return model.start if self.from_start or not model.chain.is_irreducible() else None

    def explicit(self, model: ChainModel) -> Self:
        return replace(
            self, pattern=tuple(self.pattern_of(model)), from_start=bool(self.start_of(model))
        )


def answer(model: ChainModel, settings: RunSettings) -> Answer:
    chain, pattern, start = model.discrete, settings.pattern_of(model), settings.start_of(model)
    if not pattern:
        said = "Choose the states of **a run**, or type them."
        return Answer(Sentence(said), picture=[Diagram(chain)])

    def readings(exact: bool, chain: MarkovChain = chain) -> "pd.Series[Any]":
        values = {
            _SHARE: chain.pattern_probability(pattern, start, exact=exact),
            "Chance given its first state": chain.pattern_given_first(pattern, exact=exact),
            _WAIT: chain.pattern_waiting_time(pattern, start, exact=exact),
        }
        return pd.Series(values)

    def in_letters(general: MarkovChain) -> dict[str, Any]:
        share, _, wait = readings(True, general)
        lines = {r"\text{share}": share, r"\text{mean wait}": wait}
        if rival:
            odds = general.pattern_race(pattern, rival, start, exact=True)
            lines[r"\text{comes first}"] = odds["pattern"]
        return lines

    def table() -> pd.DataFrame:
        last = pd.DataFrame({"Value": once}, [f"At least once in {settings.length:,} symbols"])
        return pd.concat([solved.columns("Value"), last])

    solved, rival, first = Solution(chain, readings), list(settings.rival), ", start" * bool(start)
    once = chain.pattern_within(pattern, settings.length, start)
    odds, race = _race(chain, pattern, rival, start) if rival else ({}, [])
    curve = partial(pattern_chart, chain, pattern, settings.length, start)
    return Answer(
        _verdict(chain, _spelled(pattern), solved, start),
        odds | solved.floats.to_dict() | {"Chance of at least once": once},
        race,
        picture=[Figure(curve, "The chance of seeing the run, by the number of symbols")],
        beside=[
            *formulas(model, (settings, pattern, start), in_letters),
            Table(table, "Each reading of the run's likelihood", "Reading"),
        ],
        working=lambda: _working(chain, pattern, start),
        python=calls(
            f"pattern_probability({pattern!r}{first})",
            f"pattern_waiting_time({pattern!r}{first})",
            f"pattern_within({pattern!r}, {settings.length}{first})",
            *[f"pattern_race({pattern!r}, {rival!r}{first})"] * bool(rival),
        ),
    )


def _spelled(pattern: list[str]) -> str:
    long = len(pattern) > _MOST_SPELLED
    return " → ".join([*pattern[: _MOST_SPELLED - 2], "…", pattern[-1]] if long else pattern)


def _verdict(chain: MarkovChain, spelled: str, solved: Solution, start: Start | None) -> Sentence:
    wait = Text("it may never come, so the mean wait is **infinite**")
    if solved.floats[_WAIT] < np.inf:
        symbols = solved[_WAIT].bold(partial(duration, chain.with_unit("symbol")))
        wait = Text("it is first complete after {} on average", symbols)
    share = solved[_SHARE].bold(partial(chance, digits=5))
    origin = "a stationary start" if start is None else start_words(start)
    said = "In the long run {} fills {} of windows, overlaps included. From {} {}."
    return Sentence(said, spelled, share, origin, wait)


def _race(
    chain: MarkovChain, pattern: list[str], rival: list[str], start: Start | None
) -> tuple[dict[str, float], Blocks]:
    race = Solution(chain, chain.pattern_race, pattern, rival, start)
    odds = race.floats
    others = (("together", "They end together"), ("neither", "Neither ever comes"))
    said = Sentence(
        "It comes before {} with probability {}, and after it with {}.{}",
        _spelled(rival),
        race["pattern"].bold(chance),
        chance(odds["rival"]),
        "".join(f" {words} with {chance(odds[end])}." for end, words in others if odds[end]),
    )
    return {"Chance of coming before the rival": float(odds["pattern"])}, [said]


def _working(chain: MarkovChain, pattern: list[str], start: Start | None) -> Blocks:
    def factors(exact: bool) -> list[Any]:
        moves = (chain.pattern_given_first(pair, exact=exact) for pair in pairwise(pattern))
        return [chain.limit(start, exact=exact)[pattern[0]], *moves]

    values = Solution(chain, factors).best
    terms = [of(r"\pi", pattern[0]), *(of("P", *pair) for pair in pairwise(pattern))]
    lines = [
        r"\text{share of windows} &= " + r"\, ".join(terms),
        "&= " + r" \times ".join(map(tex, values)) + f" = {tex(np.prod(values))}",
    ]
    note = Note(
        "Leaving out π gives the chance given the first state. The wait, the race and the chance "
        "of at least once are hitting questions, for a chain that also tracks how much of the run "
        "has just been seen. Walk counts a run in a simulation."
    )
    return [aligned(lines), note]
