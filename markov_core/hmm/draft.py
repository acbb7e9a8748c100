"""A model's three tables as they are being typed, and the edits that touch more than one."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Literal, Self, cast

import numpy as np

from markov_core.amounts import parse_amount
from markov_core.caching import cached_property
from markov_core.chain.editing.draft import MAX_EDITED_STATES, Draft, unused_name
from markov_core.chain.markov_chain import MarkovChain
from markov_core.chain.validation import START, cell_place
from markov_core.errors import MarkovError, Undecided, counted
from markov_core.hmm.definition import NamedTable
from markov_core.hmm.emissions.kinds import KINDS
from markov_core.hmm.inference import HmmParameters
from markov_core.hmm.model import HiddenMarkovModel
from markov_core.labels import distinct_labels
from markov_core.numerics import Floats

MAX_EDITED_SYMBOLS = 200

Kind = Literal["categorical", "normal", "poisson"]

_TRUTHFUL = Fraction(4, 5)
_DIGITS = 6


@dataclass(frozen=True)
class ModelDraft:
    """The cells may be wrong, but the three tables always agree on the names."""

    initial: Draft
    transition: Draft
    emission: Draft
    emits: Kind = "categorical"

    def __post_init__(self) -> None:
        check_editable(len(self.states), len(self.emission.columns))
        for noun, names in (("state", self.states), ("symbol", self.emission.columns)):
            if not distinct_labels(names, noun):
                raise MarkovError(f"A model needs at least one {noun}. Add another first.")
        columns = self.symbols or KINDS[self.emits].columns
        shapes = ((START,), self.states), (self.states, self.states), (self.states, columns)
        if tuple((table.rows, table.columns) for table in self.tables) != shapes:
            raise MarkovError("The model's tables do not fit together. Get a fresh copy.")

    @classmethod
    def of(cls, model: HiddenMarkovModel) -> Self:
        check_editable(len(model.states), len(model.symbols))
        initial, transition, emission = (Draft.of(*table) for table in model.tables.values())
        return cls(initial, transition, emission, cast("Kind", model.emissions.kind))

    @classmethod
    def blank(cls) -> Self:
        """Two states that nothing tells apart."""
        even = [["0.5", "0.5"]] * 2
        return cls.of(HiddenMarkovModel(even, even, states=["A", "B"], symbols=["x", "y"]))

    @property
    def tables(self) -> tuple[Draft, Draft, Draft]:
        return self.initial, self.transition, self.emission

    @property
    def states(self) -> tuple[str, ...]:
        return self.transition.rows

    @property
    def symbols(self) -> tuple[str, ...]:
        return self.emission.columns if self.emits == "categorical" else ()

    @cached_property
    def model(self) -> HiddenMarkovModel | None:
        """None while any table has a fault."""
        initial, transition = self.initial.review().values, self.transition.review().values
        if self.symbols:
            emission: object = self.emission.review().values
        else:
            emission = None if self.number_fault() else self._numeric_emissions()
        if not (initial and transition and emission):
            return None
        return HiddenMarkovModel(
            transition, emission, initial[0], self.states, self.symbols or None
        )

    def number_fault(self) -> str:
        """What is wrong with the means and deviations, if anything."""
        try:
            self._numeric_emissions()
        except MarkovError as error:
            return f"{error.question} Retype it." if isinstance(error, Undecided) else str(error)
        return ""

    def _numeric_emissions(self) -> object:
        columns = self.emission.columns
        numbers = [
            [
                float(parse_amount(text, cell_place(state, name)))
                for name, text in zip(columns, row, strict=True)
            ]
            for state, row in zip(self.states, self.emission.cells, strict=True)
        ]
        return KINDS[self.emits].of(numbers, columns)

    def with_table(self, name: str, table: Draft) -> Self:
        """One table as it was edited. The others follow its states, however it has changed them."""
        states, draft = self.states if name == "initial" else table.rows, self
        while len(draft.states) != len(states):
            grows = len(draft.states) < len(states)
            draft = draft.with_state() if grows else draft.without_state(len(states))
        return replace(draft.with_states(states), **{name: table})  # type: ignore[arg-type]

    def with_state(self) -> Self:
        """One more state, which nothing reaches yet, so that a valid model remains valid."""
        check_editable(len(self.states) + 1, len(self.symbols))
        name, width = unused_name(self.states), len(self.emission.columns)
        return replace(
            self,
            initial=self.initial.with_column(name),
            transition=self.transition.with_state(name),
            emission=self.emission.with_row(name, [f"1/{width}" if self.symbols else "1"] * width),
        )

    def without_state(self, at: int) -> Self:
        if len(self.states) == 1:
            raise MarkovError("A model needs at least one state. Add another first.")
        return replace(
            self,
            initial=self.initial.without_column(at),
            transition=self.transition.without_state(at),
            emission=self.emission.without_row(at),
        )

    def with_states(self, names: Sequence[str]) -> Self:
        states = tuple(names)
        return replace(
            self,
            initial=replace(self.initial, columns=states),
            transition=self.transition.with_states(states),
            emission=replace(self.emission, rows=states),
        )

    def with_symbol(self) -> Self:
        return replace(self, emission=self.emission.with_column(unused_name(self.symbols)))

    def without_symbol(self, at: int) -> Self:
        if len(self.symbols) == 1:
            raise MarkovError("A model needs at least one symbol. Add another first.")
        return replace(self, emission=self.emission.without_column(at))

    def emitting(self, kind: Kind) -> Self:
        """The same chain, with a plain example of another kind of emission."""
        n = len(self.states)
        columns = ("x", "y") if kind == "categorical" else KINDS[kind].columns
        cells = [(str(1 + 4 * at), "1")[: len(columns)] for at in range(n)]
        if kind == "categorical":
            cells = [(f"{n - at}/{n + 1}", f"{at + 1}/{n + 1}") for at in range(n)]
        return replace(self, emission=Draft(self.states, columns, tuple(cells)), emits=kind)


def rounded(model: HiddenMarkovModel) -> HiddenMarkovModel:
    """A trained model with digits few enough to read and edit. No entry becomes 0."""
    emissions = model.emissions
    if model.symbols:
        table = _rounded_rows(model.tables["emission"])
    else:
        sizes = emissions.matrix[:, -1]  # A deviation, or a count's mean, sets the scale.
        places = [_DIGITS - math.ceil(math.log10(size or 1)) for size in sizes]
        rows = zip(emissions.matrix.tolist(), places, strict=True)
        table = np.array([[round(number, digits) for number in row] for row, digits in rows])
    initial, moves = (_rounded_rows(model.tables[name]) for name in ("initial", "transition"))
    emissions = emissions.of(table, emissions.columns)
    return model.with_parameters(HmmParameters(initial[0], moves, emissions))


def _rounded_rows(table: NamedTable) -> Floats:
    """Each row's largest entry makes up the rest. A table that is known exactly stays as it is."""
    if table.exact:
        return table.matrix
    rows = [
        [round(share, _DIGITS) or float(f"{share:.0e}") for share in row]
        for row in table.matrix.tolist()
    ]
    for row in rows:
        largest = row.index(max(row))
        row[largest] = round(1 - sum(row) + row[largest], 11)
    return np.array(rows)


def check_editable(states: int, symbols: int) -> None:
    if states > MAX_EDITED_STATES or symbols > MAX_EDITED_SYMBOLS:
        raise MarkovError(
            f"This page holds {MAX_EDITED_STATES} states and {MAX_EDITED_SYMBOLS} symbols, not "
            f"{counted(states, 'state')} and {counted(symbols, 'symbol')}. Merge some, read "
            "numbers as numbers, or use the Python library."
        )


def seen_through_noise(chain: MarkovChain, start: object) -> HiddenMarkovModel:
    """The chain as hidden states: each shows its own name four times in five, else any other."""
    n = len(chain)
    check_editable(n, n)
    right, wrong = (_TRUTHFUL, (1 - _TRUTHFUL) / (n - 1)) if n > 1 else (Fraction(1), Fraction(0))
    emission = [[right if i == j else wrong for j in range(n)] for i in range(n)]
    return HiddenMarkovModel(chain, emission, start, symbols=chain.states)
