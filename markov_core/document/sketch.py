"""The matrix as a drawing, finished or not, and what each gesture on the drawing does to it."""

from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import count
from typing import Any

import numpy as np
from scipy import sparse

from markov_core.caching import cached_property
from markov_core.chain.editing.draft import Draft
from markov_core.document.document import Document
from markov_core.document.lettered_draft import expressions_in
from markov_core.errors import MarkovError, quoted, truncated
from markov_core.plots.diagram.digraph import Digraph, digraph
from markov_core.plots.diagram.layout import lay_out
from markov_core.plots.diagram.thinning import READABLE_EDGES, departures
from markov_core.probabilities import format_cell, format_number, parse_probability

Place = tuple[float, float]

_LONGEST_NUMBER, _LONGEST_EXPRESSION = 6, 14
_FAINT = Fraction(1, 10**9)
"""The weight of an arrow that is drawn although its cell gives no number above 0."""


@dataclass(frozen=True, eq=False)
class Sketch:
    """Of a document that has a draft. States go by position, and each edit gives a new document."""

    document: Document
    draft: Draft

    @cached_property
    def names(self) -> tuple[str, ...]:
        """Distinct, even while the typed ones are blank or repeated."""
        rows = self.draft.rows
        return tuple(name + " " * rows[:at].count(name) for at, name in enumerate(rows))

    @cached_property
    def arrows(self) -> dict[tuple[int, int], Fraction]:
        """The weight of each arrow, at the letters' present values."""
        worked = self.document.model.evaluated
        numbers = worked.numbers if worked else self.draft
        expressions = expressions_in(self.draft)
        return {
            (row, column): weight or _FAINT
            for row, texts in enumerate(numbers.cells)
            for column, text in enumerate(texts)
            if text != "0" and not (row == column and self.draft.rates)
            if (weight := _weight(text)) or (row, column) in expressions
        }

    def graph(self, values: bool = False, **options: Any) -> Digraph:
        """Arrows are labelled as they were typed, or with `values` by their numbers.

        The options are those of `digraph`.
        """
        weights = np.zeros((len(self.names),) * 2)
        for cell, weight in self.arrows.items():
            weights[cell] = weight
        table = sparse.csr_array(weights)
        traffic = departures(table) if table.nnz > READABLE_EDGES else None
        labels = {(self.names[a], self.names[b]): self._label(a, b, values) for a, b in self.arrows}
        heaviest = None if self.draft.rates else 1
        return digraph(
            self.names, table, edge_labels=labels, traffic=traffic, heaviest=heaviest, **options
        )

    @cached_property
    def places(self) -> dict[str, Place]:
        placed = self.document.model.places
        origins = zip(self.names, self.draft.origins or self.draft.rows, strict=True)
        known = {name: placed[origin] for name, origin in origins if origin in placed}
        return known if len(known) == len(self.names) else lay_out(self.graph(), known)

    def marks(self) -> dict[int, str]:
        """A few words for each unfinished row."""
        worked = self.document.model.evaluated
        if not worked:
            return {}
        off = {fault.row for fault in worked.review.faults}
        return {
            row: "?" if total is None else f"sum {format_number(total, 3)}"
            for row, total in enumerate(worked.review.sums)
            if worked.review.faults and (total is None or row in off)
        }

    def with_state(self, place: Place, name: str = "") -> Document:
        name = name.strip() and self._free(name)
        return self._edited(self.draft.with_state(name), [*self.places.values(), place])

    def without_state(self, at: int) -> Document:
        places = list(self.places.values())
        return self._edited(self.draft.without_state(at), places[:at] + places[at + 1 :])

    def renamed(self, at: int, name: str) -> Document:
        rows = self.draft.rows
        if name.strip() in ("", rows[at]):
            return self.document
        return self._edited(self.draft.with_states([*rows[:at], self._free(name), *rows[at + 1 :]]))

    def moved(self, at: int, place: Place) -> Document:
        return self._edited(self.draft, list((self.places | {self.names[at]: place}).values()))

    def laid_out(self) -> Document:
        return self._edited(self.draft, list(lay_out(self.graph()).values()))

    def labelled(self, row: int, column: int, text: str) -> Document:
        """With one cell retyped. The rest of its row stays as it is."""
        return self._edited(self.draft.with_cells({(row, column): text.strip() or "0"}))

    def with_arrow(self, row: int, column: int, text: str = "") -> Document:
        """With a new arrow, which takes what its row lacks unless `text` gives its chance.

        The loop of a state that stays put makes way for it, and so do the arrows of a full row.
        """
        if (row, column) in self.arrows:
            return self.labelled(row, column, text) if text.strip() else self.document
        if self.draft.rates:
            return (
                self.labelled(row, column, text.strip() or "1") if row != column else self.document
            )
        others = {to: weight for (at, to), weight in self.arrows.items() if at == row}
        lacking, plain = 1 - sum(others.values(), Fraction(0)), self._is_plain(row)
        if plain and others == {row: 1}:
            cells = {(row, row): "0", (row, column): text.strip() or "1"}
            return self._edited(self.draft.with_cells(cells))
        usual = (
            lacking if lacking > 0 else max(round(Fraction(1, len(others) + 1), 1), Fraction(1, 10))
        )
        text = text.strip() or format_cell(usual)
        if lacking or not plain or not _FAINT < _weight(text) <= 1:
            return self.labelled(row, column, text)
        shared = self.draft.with_share(row, column, _weight(text))
        return self._edited(shared.with_cells({(row, column): text}))

    def scrubbed(self, row: int, column: int, value: Fraction) -> Document:
        """With one chance changed, and the rest of its row giving way in proportion."""
        if (row, column) in expressions_in(self.draft):
            raise MarkovError("This arrow is a formula. Click it to retype it, or drag a letter.")
        if self.draft.rates or not self._is_plain(row):
            return self.labelled(row, column, format_cell(value))
        return self._edited(self.draft.with_share(row, column, min(value, Fraction(1))))

    @cached_property
    def _longest_fraction(self) -> int:
        """Beside 11/659, which is shown as a decimal, 5/22 is shown as one too."""
        sizes = (len(text) for row in self.draft.cells for text in row if "/" in text)
        return 5 if max(sizes, default=0) <= 5 else 3

    def _is_plain(self, row: int) -> bool:
        lettered = any(at == row for at, _ in expressions_in(self.draft))
        return not lettered and _FAINT not in map(_weight, self.draft.cells[row])

    def _label(self, row: int, column: int, values: bool) -> str:
        text = self.draft.cells[row][column].strip()
        if values and (row, column) in expressions_in(self.draft):
            return format_number(round(self.arrows[row, column], 8), 2)
        if (row, column) in expressions_in(self.draft) or self.arrows[row, column] == _FAINT:
            return truncated(text, _LONGEST_EXPRESSION)
        longest = self._longest_fraction if "/" in text else _LONGEST_NUMBER
        return text if len(text) <= longest else format_number(self.arrows[row, column], 2)

    def _free(self, name: str) -> str:
        if name.strip() in self.draft.rows:
            raise MarkovError(f"There is already a state {quoted(name.strip())}.")
        return name.strip()

    def _edited(self, draft: Draft, places: list[Place] | None = None) -> Document:
        """Places are kept by each state's origin, so a new state is given one that is no name."""
        model = self.document.model
        spare = (f" {number}" for number in count() if f" {number}" not in draft.origins)
        draft = replace(draft, origins=tuple(origin or next(spare) for origin in draft.origins))
        origins = map(str, draft.origins or draft.rows)
        placed = model.places | dict(zip(origins, places or self.places.values(), strict=True))
        if draft == self.draft:
            return self.document.put(replace(model, places=placed, draft=draft))
        return self.document.put(replace(model, places=placed)).edit(draft)


def _weight(text: str) -> Fraction:
    try:
        return parse_probability(text)
    except MarkovError:
        return _FAINT
