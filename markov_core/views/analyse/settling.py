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
from markov_core.views.analyse.common import (
    MOST_EXACT_STATES,
    Solved,
    calls,
    matrix_table,
    side_by_side,
)
from markov_core.views.analyse.equations import tex, written_out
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
from markov_core.views.letters.formulas import by_state, formulas
from markov_core.views.phrases import number, numbers_by_state, shares_in, start_words
from markov_core.views.sentences import Heading, Note, Sentence, Text

_MOST_AVERAGED_STATES = 10_000


class SettlingSettings(Settings, key="analyse.settling", viewing=("power",)):
    power: Annotated[int, Meta(ge=0, le=10**15)] = 64
    """The one that the working shows."""


def answer(model: ChainModel, settings: SettlingSettings) -> Answer:
    chain, closed = model.chain, len(closed_names(model.chain))
    limit = Solved(chain, lambda exact: chain.limit(model.start, exact=exact))
    shares, remarks = limit.floats.to_numpy(), _why(model, closed)
    numbers = numbers_by_state("Long-run share of {}", chain.states, shares)
    if len(chain) <= _MOST_AVERAGED_STATES:
        with suppress(MarkovError):  # The states are not numbers.
            numbers["Long-run mean state"] = mean = moments(chain, shares)[0]
            exact = limit.beside(lambda law: moments(chain, law.to_numpy())[0])
            remarks.append(Text("The mean state is **{}**{}.", number(mean), exact))
    spends = shares_in(chain.states, shares, 3, lambda at: limit.beside(lambda law: law.iloc[at]))
    said = "From {1}, in the long run it can expect to spend its time {0}."
    figure = Figure(
        partial(state_bars, chain.states, shares, "Long-run share of time"),
        "Bars of the long-run share of each state",
    )
    return Answer(
        Sentence(
            said if closed > 1 else "In the long run it spends its time {0}.",
            spends,
            start_words(model.start),
        ),
        numbers,
        [Text(" ".join(["{}"] * len(remarks)), *remarks)],
        picture=[figure],
        beside=[
            *formulas(
                model,
                (settings.key, model.start),
                lambda general: by_state(r"\pi", general.limit(model.start, exact=True)),
            ),
            Table(lambda: _table(chain, limit, closed), "The long-run share of each state"),
        ],
        working=lambda: _working(model, settings.power),
        python=calls("stationary_distributions()", "limit(start)"),
    )


def _stationary(chain: FiniteChain) -> pd.DataFrame:
    rows: pd.DataFrame = Solved(chain, lambda e: chain.stationary_distributions(exact=e)).best
    return rows


def _table(chain: FiniteChain, limit: Solved, closed: int) -> pd.DataFrame:
    shares = limit.columns("Long-run share")
    if not 1 < closed < MAX_TABLE_COLUMNS:
        return shares
    return side_by_side(shares, _stationary(chain).T.add_prefix("Stationary: class of "))


def _why(model: ChainModel, closed: int) -> list[Text]:
    chain, said = model.chain, []
    if chain.converges():
        return [Text("This is the one stationary distribution, and the limit from every start.")]
    if closed > 1:
        several = (
            "There is **no single limit**: each of the {} closed classes has its own stationary "
            "distribution, and the start decides how they are mixed."
        )
        said.append(Text(several, f"{closed:,}"))
    if (period := period_from(chain, chain.start_vector(model.start))) > 1:
        cycles = (
            "From {} the distribution **does not settle**: it goes round a cycle of {} steps for "
            "ever. These shares are its average, and a step leaves them unchanged."
        )
        said.append(Text(cycles, start_words(model.start), f"{period:,}"))
    elif closed == 1:
        evenly = "The chain has period {}, but this start is so evenly spread that it settles."
        said.append(Text(evenly, f"{chain.period():,}"))
    return said


def _working(model: ChainModel, power: int) -> Blocks:
    chain: Any = model.chain  # Both kinds have powers.
    if len(chain) > MOST_EXACT_STATES:
        return [Note("The working is shown for chains of up to {} states.", MOST_EXACT_STATES)]
    tendency = "All tend to the same one." if chain.converges() else "Compare it with the next."
    powers: Blocks = [
        Heading(
            "After a long time: P({})" if chain.is_continuous else "As a high power: P to the {}",
            f"{power:,}",
        ),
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
    rows, blocks = _stationary(chain), list[Block | Text]()
    for first, shares in rows.iterrows():
        vector = eigenvector(shares.to_numpy())
        listed, divided = (r",\; ".join(map(tex, each)) for each in (vector, shares))
        whose = f" for the class of {first}" * (len(rows) > 1)
        blocks += [
            Text("One solution{} is v. Dividing it by its sum gives π.", whose),
            aligned([f"v &= ({listed})", rf"\pi &= v \,/\, {tex(vector.sum())} = ({divided})"]),
        ]
    return blocks
