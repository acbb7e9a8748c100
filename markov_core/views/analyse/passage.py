"""How long between states? Mean passage times, returns, spells and Kemeny's constant."""

from dataclasses import replace
from functools import partial
from operator import itemgetter
from typing import Self

import numpy as np

from markov_core.chain.finite_chain import FiniteChain
from markov_core.document.chain_model import ChainModel
from markov_core.document.settings import Settings, State
from markov_core.linalg.extended_float import TOO_LARGE
from markov_core.plots.chain.questions import passage_chart
from markov_core.views.analyse.common import (
    MOST_INSTANT_STATES,
    Solved,
    calls,
    duration,
    side_by_side,
    when_asked,
)
from markov_core.views.analyse.equations import of
from markov_core.views.answer import Answer
from markov_core.views.blocks import Blocks, Columns, Figure, Table, aligned
from markov_core.views.host import remember
from markov_core.views.letters.formulas import Lines, formulas
from markov_core.views.phrases import spoken
from markov_core.views.sentences import Heading, Note, Sentence, Text

_ALL_PAIRS = "finding the times between all pairs"
_IN_STEPS = (
    r"m(i, j) &= 1 + \textstyle\sum_{k \ne j} P(i, k)\, m(k, j)",
    r"m(i, i) &= 1 / \pi(i)",
    r"\text{spell}(i) &= 1 / (1 - P(i, i))",
)
_IN_TIME = (
    r"m(i, j) &= \big(1 + \textstyle\sum_{k \ne i, j} Q(i, k)\, m(k, j)\big) / |Q(i, i)|",
    r"m(i, i) &= 1 / (\pi(i)\, |Q(i, i)|)",
    r"\text{spell}(i) &= 1 / |Q(i, i)|",
)
_KEMENY = r"\text{Kemeny's constant} &= \textstyle\sum_{j \ne i} \pi(j)\, m(i, j)"


class PassageSettings(Settings, key="analyse.passage"):
    state: State | None = None
    """The one that the sentence is about; by default the first."""

    def explicit(self, model: ChainModel) -> Self:
        """With this chain's defaults written in, so that another is asked the same question."""
        return replace(self, state=self.state or model.chain.states[0])


def answer(model: ChainModel, settings: PassageSettings) -> Answer:
    chain, state = model.chain, settings.state or model.chain.states[0]
    chain.position(state)
    returns = Solved(chain, lambda exact: chain.return_times(exact=exact))
    spells = Solved(chain, lambda exact: chain.spell_lengths(exact=exact))
    numbers = {"Return time": returns.floats[state], "Spell length": spells.floats[state]}
    remarks: Blocks = ()
    if chain.is_irreducible() and len(chain) <= MOST_INSTANT_STATES:
        numbers["Kemeny's constant"], remarks = _kemeny(chain)
    table = Table(
        lambda: side_by_side(returns.columns("Return time"), spells.columns("Spell length")),
        "The mean return time and spell of each state",
    )
    return Answer(
        _verdict(chain, state, returns, spells),
        numbers,
        remarks,
        picture=[when_asked(chain, _ALL_PAIRS, lambda: _map(chain))],
        beside=[*formulas(model, settings, lambda general: _in_letters(general, state)), table],
        working=lambda: _working(chain),
        python=calls("return_times()", "spell_lengths()", "passage_times()"),
    )


def _in_letters(chain: FiniteChain, state: str) -> Lines:
    passages = chain.passage_times(exact=True).loc[state]
    return {
        r"\text{return time}": passages[state],
        r"\text{spell}": chain.spell_lengths(exact=True)[state],
        **{of("m", state, to): passages[to] for to in chain.states if to != state},
    }


def _verdict(chain: FiniteChain, state: str, returns: Solved, spells: Solved) -> Sentence:
    back, stay = (
        Text("**{}**{}", duration(chain, times.floats[state]), times.beside(itemgetter(state)))
        for times in (returns, spells)
    )
    if spells.floats[state] == np.inf:
        return Sentence("Once in {}, it **stays for ever**.", spoken(state))
    if returns.floats[state] == np.inf:
        said = "A spell in {} lasts {} on average, and it **may never return**."
        return Sentence(said, spoken(state), stay)
    said = "It {} {} once every {} on average, and a spell there lasts {}."
    return Sentence(said, "enters" if chain.is_continuous else "is in", spoken(state), back, stay)


def _kemeny(chain: FiniteChain) -> tuple[float, Blocks]:
    constant = Solved(chain, lambda exact: chain.kemeny_constant(exact=exact))
    said = (
        "Kemeny's constant is **{}**{}: the mean time, from any start, to a state drawn from the "
        "stationary distribution, counting 0 if already there."
    )
    return constant.floats, [Text(said, duration(chain, constant.floats), constant.beside())]


def _passage_times(chain: FiniteChain) -> Solved:
    return remember(
        "passage times", chain, lambda: Solved(chain, lambda e: chain.passage_times(exact=e))
    )


def _map(chain: FiniteChain) -> Blocks:
    times = _passage_times(chain).floats
    figure = Figure(
        partial(passage_chart, times),
        "The mean time from each state to each other",
    )
    note = Note(
        "The mean time to first arrive, with return times on the diagonal.{}",
        " An unshaded cell is infinite, or over 1e308." * bool((times >= TOO_LARGE).any(axis=None)),
    )
    large = chain.is_irreducible() and len(chain) > MOST_INSTANT_STATES
    return [figure, note, *(_kemeny(chain)[1] if large else ())]


def _working(chain: FiniteChain) -> Blocks:
    table = Table(lambda: _passage_times(chain).best, "Mean first passage times", "")
    lines = [*(_IN_TIME if chain.is_continuous else _IN_STEPS), _KEMENY]
    listed: Blocks = [
        Heading("Mean first passage times m"),
        when_asked(chain, _ALL_PAIRS, lambda: [table]),
    ]
    return [Columns([[Heading("By the first step"), aligned(lines)], listed])]
