"""What is it worth? The expected total of each column of rewards, and its long-run rate."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from typing import Any

import pandas as pd

from markov_core.chain.analysis.classes import components
from markov_core.chain.analysis.rewards import step_rewards
from markov_core.chain.transitions import start_distribution
from markov_core.document.chain_model import ChainModel
from markov_core.document.letters import values_of
from markov_core.errors import MarkovError, quoted
from markov_core.files.export.latex_names import latex_text
from markov_core.labels import distinct_labels, label
from markov_core.linalg.matrices import is_exact
from markov_core.plots.chain.analysis import state_bars
from markov_core.probabilities import format_cell
from markov_core.views.analyse.equations import Equations, of, tex, written_out
from markov_core.views.analyse.rewards import ELSEWHERE, RewardColumn, WorthSettings
from markov_core.views.analyse.solution import Solution, calls
from markov_core.views.answer import Answer
from markov_core.views.blocks import Blocks, Columns, Figure, Formula, Table
from markov_core.views.letters.formulas import Lines, formulas
from markov_core.views.phrases import amount, start_words
from markov_core.views.sentences import Heading, Note, Notice, Sentence, Text, joined

TOTAL = "Total {}"
"""The name of a column's first number."""


class _ExpectedRewards:
    """One column's total from each start, or why it has none, and its long-run rate."""

    def __init__(self, model: ChainModel, settings: WorthSettings, column: RewardColumn) -> None:
        chain, start = model.chain, model.start
        self.column, self.amounts = column, column.amounts(model, values_of(model.letters))
        states, moves, discount = self.amounts
        self.horizon = None if settings.endless else settings.horizon
        self.rate = Solution(chain, partial(chain.long_run_reward, moves=moves), states, start)
        self.values, self.fault = None, ""
        try:
            self.values = chain.expected_rewards(
                states, self.horizon, discount, moves=moves, half_cycle=settings.half_cycle
            )
            self.total = float(chain.start_vector(start) @ self.values.to_numpy())
        except MarkovError as error:
            self.fault = str(error)

    def discounting(self, unit: str) -> str:
        typed = self.column.discount.strip()
        if self.amounts.discount == 1:
            return "undiscounted"
        return f"discounted {'at' if '%' in typed else 'by a factor of'} {typed} per {unit}"

    def python(self, half_cycle: bool) -> list[str]:
        states = {state: format_cell(paid) for state, paid in self.amounts.states.items()}
        moves = {move: format_cell(paid) for move, paid in self.amounts.moves.items()}
        more = f", moves={moves!r}" * bool(moves)
        terms = f"{label(self.horizon)}, {format_cell(self.amounts.discount)!r}{more}"
        total = f"expected_rewards({states!r}, {terms}{', half_cycle=True' * half_cycle})"
        return calls(*[total] * (not self.fault), f"long_run_reward({states!r}, start{more})")


def answer(model: ChainModel, settings: WorthSettings) -> Answer:
    chain, columns = model.chain, settings.columns_of(model.chain)
    distinct_labels([column.name for column in columns], "reward column")
    _check_covered(model, settings)
    every = [_ExpectedRewards(model, settings, column) for column in columns]
    summed = [one for one in every if not one.fault]

    def named(one: _ExpectedRewards) -> str:
        return f" in {one.column.name}" * (len(every) > 1)

    rates = joined([Text("{}{}", one.rate.bold(amount), named(one)) for one in every], last=" and ")
    totals = [
        Text("**{}**{}, {}", amount(one.total), named(one), one.discounting(chain.unit))
        for one in summed
    ]
    per_step = Sentence("In the long run it earns {} per {}.", rates, chain.unit)
    in_all = Sentence(
        "From {}, {} it can expect to collect {}.",
        start_words(model.start),
        "in all" if settings.endless else f"in {chain.duration(settings.horizon, 10)}",
        joined(totals, ", and "),
    )
    faults = [Notice("{}: {}", one.column.name, one.fault) for one in every if one.fault]
    frame = pd.DataFrame({TOTAL.format(one.column.name): one.values for one in summed})
    table = Table(lambda: frame, "The expected total from each state", "From", 7)
    # A chain that ends earns nothing in the long run, which is not worth saying.
    lasting = not summed or components(chain).recurrent.all() or any(e.rate.floats for e in every)
    long_run = {f"Long-run {one.column.name} a {chain.unit}": one.rate.floats for one in every}
    return Answer(
        in_all if summed else per_step,
        {TOTAL.format(one.column.name): one.total for one in summed} | long_run,
        [per_step] * bool(summed and lasting),
        picture=[*faults, *_bars(model, frame), *[table] * bool(summed)],
        beside=formulas(
            model, (settings, model.start), lambda general: _in_letters(general, model, settings)
        ),
        working=lambda: _working(model, settings, every),
        python=[line for one in every for line in one.python(settings.half_cycle)],
    )


def _check_covered(model: ChainModel, settings: WorthSettings) -> None:
    """A larger size adds states, which must not pay 0 merely because nobody was asked."""
    for column in settings.columns if model.family and model.family.sizes else ():
        typed = sum(bool(text.strip()) for text in column.states.values())
        if 0 < typed < len(model.chain) and not column.otherwise.strip():
            raise MarkovError(
                f"The states change with the size, so say under “{ELSEWHERE}” what the others pay "
                f"in {quoted(column.name)}: 0, another amount, or a formula of the state."
            )


def _in_letters(chain: Any, model: ChainModel, settings: WorthSettings) -> Lines:
    from markov_core.family.symbolic.members import letters_of

    letters, columns = model.held_values | letters_of(chain), settings.columns_of(chain)
    lines, shares = {}, start_distribution(chain, model.start, True)
    for column in columns:
        states, moves, discount = column.amounts(model, letters)
        name = f" {column.name}" * (len(columns) > 1)
        if rate := chain.long_run_reward(states, model.start, moves=moves, exact=True):
            lines[latex_text(f"long run{name}")] = rate
        if settings.endless:
            with suppress(MarkovError):  # The answer says why there is no total.
                totals = chain.expected_rewards(
                    states, None, discount, moves=moves, half_cycle=settings.half_cycle, exact=True
                )
                lines[latex_text(f"total{name}")] = shares @ totals.to_numpy()
    return lines


def _bars(model: ChainModel, frame: pd.DataFrame) -> Blocks:
    def figure(name: str) -> Figure:
        values, title = frame[name].to_numpy(), f"{name}, by start"
        alt = "Bars of the expected total from each state"
        return Figure(partial(state_bars, model.chain.states, values, title), alt, 290)

    figures = [[figure(name)] for name in frame.columns]
    return [Columns(figures[at : at + 2]) for at in range(0, len(figures), 2)]


def _working(model: ChainModel, settings: WorthSettings, every: list[_ExpectedRewards]) -> Blocks:
    chain, later = model.chain, "v" if settings.endless else "v'"
    if chain.is_continuous:
        return [
            Formula(r"v(i) = \int_0^T \beta^t \sum_j P_t(i, j)\, r(j)\, dt"),
            Note(
                "T is the horizon and β the discount factor. A state's r is what it pays for each "
                "unit of time, plus each move's reward times its rate. "
                "The long-run rate is Σ π(j) r(j)."
            ),
        ]

    def written(one: _ExpectedRewards) -> Blocks:
        def lines(equations: Equations) -> Iterator[str]:
            states, moves, discount = one.amounts
            exact = is_exact(equations.entries)
            paid = step_rewards(chain, states, moves, settings.half_cycle, exact)
            factor = rf"{equations.number(discount)} \times " * (discount != 1)
            for at, state in enumerate(chain.states):
                following = equations.weighted(equations.moves[at], later)
                yield rf"{of('v', state)} &= {equations.number(paid[at])} + {factor}[{following}]"
            shares = chain.limit(model.start, exact=exact)
            means = step_rewards(chain, states, moves, False, exact)
            terms = [
                rf"{tex(a)} \times {tex(b)}" for a, b in zip(shares, means, strict=True) if a * b
            ]
            yield rf"\text{{long run}} &= {' + '.join(terms) or 0} = {tex(one.rate.best)}"

        return [Heading("{}, by the first step", one.column.name), written_out(chain, lines)]

    note = Note(
        "The first term is the mean of what a step pays{}. {}The first step is not discounted.",
        ": half its opening state's reward, half its closing state's, and its move's"
        if settings.half_cycle
        else ": its state's reward, and its move's",
        "" if settings.endless else "v′ is the value with one step fewer to go, and 0 with none. ",
    )
    return [*(block for one in every for block in written(one)), note]
