"""A model's three tables as they are being typed, and the edits that touch more than one."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Self

from markov_core.chain.draft import MAX_EDITED_STATES, Draft, unused_name
from markov_core.chain.markov_chain import MarkovChain
from markov_core.errors import MarkovError, counted
from markov_core.hmm.model import HiddenMarkovModel
from markov_core.labels import distinct_labels

MAX_EDITED_SYMBOLS = 200

_TRUTHFUL = Fraction(4, 5)


@dataclass(frozen=True)
class ModelDraft:
    initial: Draft
    transition: Draft
    emission: Draft

    @classmethod
    def of(cls, model: HiddenMarkovModel) -> Self:
        check_editable(len(model.states), len(model.symbols))
        return cls(*(Draft.of(*table) for table in model.tables.values()))

    @property
    def states(self) -> tuple[str, ...]:
        return self.transition.rows

    @property
    def symbols(self) -> tuple[str, ...]:
        return self.emission.columns

    @property
    def has_faults(self) -> bool:
        return any(table.review().faults for table in vars(self).values())

    def model(self) -> HiddenMarkovModel | None:
        """None while any table has a fault."""
        initial, transition, emission = (
            table.review().values for table in (self.initial, self.transition, self.emission)
        )
        if not (initial and transition and emission):
            return None
        return HiddenMarkovModel(transition, emission, initial[0], self.states, self.symbols)

    def with_state(self) -> Self:
        """One more state, which nothing reaches yet, so that a valid model remains valid."""
        check_editable(len(self.states) + 1, len(self.symbols))
        name, even = unused_name(self.states), [f"1/{len(self.symbols)}"] * len(self.symbols)
        return type(self)(
            self.initial.with_column(name),
            self.transition.with_state(name),
            self.emission.with_row(name, even),
        )

    def without_state(self, at: int) -> Self:
        return type(self)(
            self.initial.without_column(at),
            self.transition.without_state(at),
            self.emission.without_row(at),
        )

    def with_states(self, names: Sequence[str]) -> Self:
        states = distinct_labels(names)
        return type(self)(
            replace(self.initial, columns=states),
            self.transition.with_states(states),
            replace(self.emission, rows=states),
        )

    def with_symbol(self) -> Self:
        check_editable(len(self.states), len(self.symbols) + 1)
        return replace(self, emission=self.emission.with_column(unused_name(self.symbols)))

    def without_symbol(self, at: int) -> Self:
        if len(self.symbols) == 1:
            raise MarkovError("A model needs at least one symbol. Add another before removing it.")
        return replace(self, emission=self.emission.without_column(at))

    def with_symbols(self, names: Sequence[str]) -> Self:
        symbols = distinct_labels(names, "symbol")
        return replace(self, emission=replace(self.emission, columns=symbols))


def check_editable(states: int, symbols: int) -> None:
    if states > MAX_EDITED_STATES or symbols > MAX_EDITED_SYMBOLS:
        raise MarkovError(
            f"This page holds {MAX_EDITED_STATES} states and {MAX_EDITED_SYMBOLS} symbols, not "
            f"{counted(states, 'state')} and {counted(symbols, 'symbol')}. Merge some, put numbers "
            "in bins, or use the Python library."
        )


def seen_through_noise(chain: MarkovChain, start: object) -> HiddenMarkovModel:
    """The chain as hidden states: each shows its own name four times in five, else any other."""
    n = len(chain)
    check_editable(n, n)
    right, wrong = (_TRUTHFUL, (1 - _TRUTHFUL) / (n - 1)) if n > 1 else (Fraction(1), Fraction(0))
    emission = [[right if i == j else wrong for j in range(n)] for i in range(n)]
    return HiddenMarkovModel(chain, emission, start, symbols=chain.states)
