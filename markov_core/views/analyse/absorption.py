"""Where does it end? The chance of each closed class, and the time until it is in one."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import pandas as pd

from markov_core.chain.analysis.classes import components, outcome_names
from markov_core.chain.analysis.hitting import average
from markov_core.chain.finite_chain import FiniteChain
from markov_core.chain.transitions import start_distribution
from markov_core.chain.units import plural
from markov_core.document.chain_model import ChainModel
from markov_core.document.settings import Settings
from markov_core.linalg.matrices import is_exact
from markov_core.numerics import top_k
from markov_core.plots.chain.questions import absorption_chart
from markov_core.views.analyse.equations import Equations, written_out
from markov_core.views.analyse.solution import Solution, calls, side_by_side, when_asked
from markov_core.views.answer import Answer
from markov_core.views.blocks import MAX_TABLE_COLUMNS, Blocks, Columns, Diagram, Figure, Table
from markov_core.views.letters.formulas import at_the_start, formulas
from markov_core.views.phrases import chance, numbers_by_state, spoken, start_words
from markov_core.views.sentences import Heading, Note, Sentence, Text, joined

_MOST_NAMED = 3


class AbsorptionSettings(Settings, key="analyse.absorption"):
    pass


def answer(model: ChainModel, settings: AbsorptionSettings) -> Answer:
    chain, transient = model.chain, ~components(model.chain).recurrent
    if not transient.any():
        return Answer(
            Sentence("It has **no transient state**, so it never leaves the class it starts in."),
            remarks=[Text("“Make a new chain” can make a state absorbing.")],
            picture=[Diagram(chain)],
            python=calls("classes()"),
        )
    ends = Solution(chain, chain.absorption_probabilities)
    times = Solution(chain, chain.absorption_times)

    def from_start(values: "pd.Series[Any]") -> Any:
        by_state = values.to_numpy()
        return average(by_state, start_distribution(chain, model.start, is_exact(by_state)))

    def table() -> pd.DataFrame:
        columns = {f"Mean {plural(chain.unit)}": times}
        shown = zip(outcomes[:MAX_TABLE_COLUMNS], ends.floats, strict=False)
        columns |= {f"Ends in {outcome}": ends[column] for outcome, column in shown}
        return side_by_side(columns)[transient]

    def in_letters(general: Any) -> Any:
        # At the present values an arrow may vanish, so the formulas have outcomes of their own.
        chances = general.absorption_probabilities(exact=True)
        columns = {f"ends in {first}": chances[first] for first in chances}
        return at_the_start(model, columns | {"mean time": general.absorption_times(exact=True)})

    def ending(at: int) -> Text:
        share = ends[ends.floats.columns[at]].map(from_start)
        return Text("in {} with probability {}", spoken(outcomes[at]), share.bold(chance))

    outcomes, mean = outcome_names(chain), times.map(from_start)
    odds = chain.start_vector(model.start) @ ends.floats.to_numpy()
    likeliest = joined(
        [ending(at) for at in top_k(odds, _MOST_NAMED, ranked=True) if odds[at]], ", or "
    )
    said = "From {} it ends {}. That takes {} on average."
    alt = "The chance of each outcome from each transient state"
    return Answer(
        Sentence(said, start_words(model.start), likeliest, mean.bold()),
        {"Mean time to the end": mean.floats}
        | numbers_by_state("Chance of ending in {}", outcomes, odds),
        picture=[Figure(partial(absorption_chart, chain), alt)],
        beside=[
            *formulas(model, (settings, model.start), in_letters),
            Table(table, "The mean time and each outcome's chance, by start", "From"),
        ],
        working=lambda: _working(chain),
        python=calls("absorption_probabilities()", "absorption_times()", "expected_visits()"),
    )


def _working(chain: FiniteChain) -> Blocks:
    visits = Table(
        lambda: Solution(chain, chain.expected_visits).best, "The fundamental matrix", ""
    )

    def lines(equations: Equations) -> Iterator[str]:
        transient = (~components(chain).recurrent).nonzero()[0].tolist()
        yield from (equations.first_step("b", at) for at in transient)
        yield from (equations.first_step("t", at, timed=True) for at in transient)

    by_matrix: Blocks = [
        Heading("The fundamental matrix N = {}⁻¹", "(−Q)" if chain.is_continuous else "(I − Q)"),
        when_asked(chain, "the fundamental matrix", lambda: [visits]),
        Note(
            "N is the mean time in each transient state, from each. Q holds the moves among them "
            "and R those out of them. The rows of N sum to the mean times, and N R gives the "
            "outcomes."
        ),
    ]
    by_steps = [
        Heading("By the first step"),
        written_out(chain, lines),
        Note("An outcome's chance b is 1 there and 0 at the others; the mean time t is 0 at all."),
    ]
    return [Columns([by_steps, by_matrix])]
