"""Where does it settle? The stationary distribution, or the long-run shares from the start."""

from contextlib import suppress
from functools import partial
from typing import Annotated, Any

import pandas as pd
from msgspec import Meta

from markov_core.chain.analysis.classes import closed_names
from markov_core.chain.analysis.probability.questions import moments
from markov_core.chain.analysis.stationary import eigenvector
from markov_core.chain.analysis.transient import period_from
from markov_core.chain.finite_chain import FiniteChain
from markov_core.document.chain_model import ChainModel
from markov_core.document.settings import Settings
from markov_core.errors import MarkovError
from markov_core.plots.chain.analysis import state_bars
from markov_core.views.analyse.equations import tex, written_out
from markov_core.views.analyse.solution import MOST_EXACT_STATES, Solution, calls, matrix_table
from markov_core.views.answer import Answer
from markov_core.views.blocks import (
    MAX_TABLE_COLUMNS,
    Block,
    Blocks,
    Columns,
    Figure,
    Later,
    Table,
    aligned,
)
from markov_core.views.letters.formulas import Lines, by_state, formulas
from markov_core.views.phrases import number, numbers_by_state, shares_in, start_words
from markov_core.views.sentences import Heading, Note, Sentence, Text, joined

_MOST_AVERAGED_STATES = 10_000


class SettlingSettings(Settings, key="analyse.settling", viewing=("power",)):
    power: Annotated[int, Meta(ge=0, le=10**15)] = 64
    """The one that the working shows."""


def answer(model: ChainModel, settings: SettlingSettings) -> Answer:
    chain, closed = model.chain, len(closed_names(model.chain))
    limit = Solution(chain, chain.limit, model.start)
    law, remarks = limit.map(pd.Series.to_numpy), _why(model, closed)
    numbers = numbers_by_state("Long-run share of {}", chain.states, law.floats)
    if len(chain) <= _MOST_AVERAGED_STATES:
        with suppress(MarkovError):  # The states are not numbers.
            mean = law.map(partial(moments, chain))[0]
            numbers["Long-run mean state"] = mean.floats
            remarks.append(Text("The mean state is {}.", mean.bold(number)))

    def table() -> pd.DataFrame:
        columns = [limit.columns("Long-run share")]
        if 1 < closed < MAX_TABLE_COLUMNS:
            each_class = Solution(chain, chain.stationary_distributions).best
            columns.append(each_class.T.add_prefix("Stationary: class of "))
        return pd.concat(columns, axis="columns")

    def in_letters(general: FiniteChain) -> Lines:
        return by_state(r"\pi", general.limit(model.start, exact=True))

    spends = shares_in(chain.states, law.floats, 3, law.__getitem__)
    sentence = Sentence("In the long run it spends its time {}.", spends)
    if closed > 1:
        said = "From {}, in the long run it can expect to spend its time {}."
        sentence = Sentence(said, start_words(model.start), spends)
    bars = partial(state_bars, chain.states, law.floats, "Long-run share of time")
    return Answer(
        sentence,
        numbers,
        [joined(remarks, " ")],
        picture=[Figure(bars, "Bars of the long-run share of each state")],
        beside=[
            *formulas(model, (settings.key, model.start), in_letters),
            Table(table, "The long-run share of each state"),
        ],
        working=lambda: _working(model, settings.power),
        python=calls("stationary_distributions()", "limit(start)"),
    )


def _why(model: ChainModel, closed: int) -> list[Text]:
    chain, said = model.chain, []
    if chain.converges():
        return [Text("This is the one stationary distribution, and the limit from every start.")]
    if closed > 1:
        several = (
            "There is **no single limit**: each of the {} closed classes has its own stationary "
            "distribution, and the start decides how they are mixed."
        )
        said.append(Text(several, closed))
    if (period := period_from(chain, chain.start_vector(model.start))) > 1:
        cycles = (
            "From {} the distribution **does not settle**: it goes round a cycle of {} steps for "
            "ever. These shares are its average, and a step leaves them unchanged."
        )
        said.append(Text(cycles, start_words(model.start), period))
    elif closed == 1:
        evenly = "The chain has period {}, but this start is so evenly spread that it settles."
        said.append(Text(evenly, chain.period()))
    return said


def _working(model: ChainModel, power: int) -> Blocks:
    chain: Any = model.chain  # Both kinds have powers.
    if len(chain) > MOST_EXACT_STATES:
        return [Note("The working is shown for chains of up to {} states.", MOST_EXACT_STATES)]
    tendency = "All tend to the same one." if chain.converges() else "Compare it with the next."
    title = "After a long time: P({})" if chain.is_continuous else "As a high power: P to the {}"
    powers: Blocks = [
        Heading(title, power),
        matrix_table(model, lambda: chain.power(power), "A power of the matrix"),
        Note("Each {} is the distribution after that long. {}", model.line, tendency),
    ]
    balance = [
        Heading("By the balance equations"),
        written_out(chain, lambda equations: map(equations.balance, range(len(chain)))),
        Later(lambda: _normalised(chain)),
    ]
    return [Columns([balance, powers])]


def _normalised(chain: FiniteChain) -> Blocks:
    rows, blocks = Solution(chain, chain.stationary_distributions).best, list[Block | Text]()
    for first, shares in rows.iterrows():
        vector = eigenvector(shares.to_numpy())
        listed, divided = (r",\; ".join(map(tex, each)) for each in (vector, shares))
        whose = f" for the class of {first}" * (len(rows) > 1)
        blocks += [
            Text("One solution{} is v. Dividing it by its sum gives π.", whose),
            aligned([f"v &= ({listed})", rf"\pi &= v \,/\, {tex(vector.sum())} = ({divided})"]),
        ]
    return blocks
