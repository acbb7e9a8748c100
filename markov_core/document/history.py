"""Undo and redo."""

from collections.abc import Hashable
from dataclasses import dataclass, field

from markov_core.document.document import Document

MAX_UNDO_STEPS = 100
MAX_UNDO_CELLS = 10_000_000
"""Older steps are forgotten once their chains hold this many matrix cells."""


@dataclass
class History:
    present: Document
    past: tuple[Document, ...] = ()
    future: tuple[Document, ...] = ()
    _gesture: Hashable = field(default=None, repr=False)

    def commit(self, document: Document, gesture: Hashable = None) -> None:
        """Changes with the same `gesture`, such as one drag, make one step. Looking makes none."""
        if document.looking_as(self.present) != self.present:
            if gesture is None or gesture != self._gesture:
                self.past = _affordable((*self.past[1 - MAX_UNDO_STEPS :], self.present))
            self.future, self._gesture = (), gesture
        self.present = document

    def before(self, gesture: Hashable) -> Document:
        """The document before this gesture, so that a drag is worked out afresh each time."""
        began = self.past[-1] if self.past and gesture == self._gesture else self.present
        return began.looking_as(self.present)

    def undo(self) -> None:
        if self.past:
            self.future += (self._leave_for(self.past[-1]),)
            self.past = self.past[:-1]

    def redo(self) -> None:
        if self.future:
            self.past += (self._leave_for(self.future[-1]),)
            self.future = self.future[:-1]

    def _leave_for(self, document: Document) -> Document:
        left = self.present
        self.present, self._gesture = document.looking_as(left), None
        return left


def _affordable(past: tuple[Document, ...]) -> tuple[Document, ...]:
    while len(past) > 1:
        chains = {document.model.chain for document in past}
        if sum(chain.matrix.size for chain in chains) <= MAX_UNDO_CELLS:
            break
        past = past[1:]
    return past
