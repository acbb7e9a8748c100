"""How long between states? Mean passage times, returns, spells and Kemeny's constant."""

from dataclasses import replace
from functools import partial
from typing import Self

import numpy as np

from markov_core.chain.finite_chain import FiniteChain
from markov_core.document.chain_model import ChainModel
from markov_core.document.settings import Settings, State
from markov_core.linalg.extended_float import TOO_LARGE
from markov_core.plots.chain.questions import passage_chart
from markov_core.views.analyse.equations import of
from markov_core.views.analyse.solution import (
    MOST_INSTANT_STATES,
    Solution,
    calls,
    side_by_side,
    when_asked,
)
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
        return replace(self, state=self.state or model.chain.states[0])


def answer(model: ChainModel, settings: PassageSettings) -> Answer:
    chain, state = model.chain, settings.state or model.chain.states[0]
    chain.position(state)
    returns, spells = Solution(chain, chain.return_times), Solution(chain, chain.spell_lengths)
    numbers = {"Return time": returns.floats[state], "Spell length": spells.floats[state]}
    remarks: Blocks = ()
    if chain.is_irreducible() and len(chain) <= MOST_INSTANT_STATES:
        numbers["Kemeny's constant"], remarks = _kemeny(chain)
    times = partial(side_by_side, {"Return time": returns, "Spell length": spells})
    return Answer(
        _verdict(chain, spoken(state), returns[state], spells[state]),
        numbers,
        remarks,
        picture=[when_asked(chain, _ALL_PAIRS, lambda: _map(chain))],
        beside=[
            *formulas(model, settings, lambda general: _in_letters(general, state)),
            Table(times, "The mean return time and spell of each state"),
        ],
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


def _verdict(chain: FiniteChain, state: str, back: Solution, spell: Solution) -> Sentence:
    if spell.floats == np.inf:
        return Sentence("Once in {}, it **stays for ever**.", state)
    if back.floats == np.inf:
        said = "A spell in {} lasts {} on average, and it **may never return**."
        return Sentence(said, state, spell.bold())
    said = "It {} {} once every {} on average, and a spell there lasts {}."
    return Sentence(
        said, "enters" if chain.is_continuous else "is in", state, back.bold(), spell.bold()
    )


def _kemeny(chain: FiniteChain) -> tuple[float, Blocks]:
    constant = Solution(chain, chain.kemeny_constant)
    said = (
        "Kemeny's constant is {}: the mean time, from any start, to a state drawn from the "
        "stationary distribution, counting 0 if already there."
    )
    return constant.floats, [Text(said, constant.bold())]


def _passage_times(chain: FiniteChain) -> Solution:
    return remember("passage times", chain, lambda: Solution(chain, chain.passage_times))


def _map(chain: FiniteChain) -> Blocks:
    times = _passage_times(chain).floats
    figure = Figure(partial(passage_chart, times), "The mean time from each state to each other")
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
