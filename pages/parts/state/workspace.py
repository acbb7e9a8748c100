"""The visitor's work, which every page shares. It lives in the session, so no one else sees it."""

from collections.abc import Callable
from dataclasses import dataclass, field, fields
from typing import TypeVar, cast

import streamlit as st

from markov_core.chain.draft import Draft
from markov_core.chain.markov_chain import MarkovChain
from markov_core.document.snapshot import Places, Snapshot, Start, snapshot_of
from pages.parts.state.history import History

MAX_UNDO_CELLS = 10_000_000
"""Older steps are forgotten once the chains in the history hold this many matrix cells."""

_Result = TypeVar("_Result")


@dataclass
class Workspace(Snapshot):
    pinned: MarkovChain | None = None
    presenting: bool = False
    history: History[Snapshot] = field(default_factory=History)

    @property
    def line(self) -> str:
        """What each starting state has in a matrix, as the visitor writes it."""
        return "column" if self.by_columns else "row"

    def load(
        self,
        chain: MarkovChain,
        title: str,
        start: Start | None = None,
        places: Places | None = None,
    ) -> None:
        """Make this the chain on every page. The visitor can undo it."""
        snapshot = snapshot_of(chain, title, start)
        snapshot.places, snapshot.seed, snapshot.by_columns = (
            dict(places or {}),
            self.seed,
            self.by_columns,
        )
        self.open(snapshot)

    def open(self, snapshot: Snapshot) -> None:
        self._record()
        self.show(snapshot)

    def edit(self, draft: Draft) -> None:
        """Keep what was typed. The chain follows it whenever it is valid."""
        if draft == self.draft:
            return
        self._record()
        self.draft = draft
        self.title = self.title.removesuffix(", edited") + ", edited"
        if entries := draft.review(self.by_columns).entries:
            self._follow(MarkovChain.from_entries(entries, draft.rows))

    def travel(self, back: bool) -> None:
        self.show(self.history.travel(self.snapshot(), back))

    def snapshot(self) -> Snapshot:
        """A copy of what is on show."""
        parts = {part.name: getattr(self, part.name) for part in fields(Snapshot)}
        parts["places"] = dict(self.places)
        return Snapshot(**parts)

    def show(self, snapshot: Snapshot) -> None:
        vars(self).update(vars(snapshot))

    def _record(self) -> None:
        self.history.record(self.snapshot())
        past = self.history.past
        while len(past) > 1 and sum(old.chain.matrix.size for old in past) > MAX_UNDO_CELLS:
            del past[0]

    def _follow(self, chain: MarkovChain) -> None:
        """Carry the places and the start over to the edited chain, through any renaming."""
        old = self.chain.states
        new = chain.states if len(chain) == len(old) else old
        names = {was: now for was, now in zip(old, new, strict=True) if now in chain.positions}
        self.chain = chain
        self.places = {names[name]: place for name, place in self.places.items() if name in names}
        if isinstance(self.start, str):
            self.start = names.get(self.start, chain.states[0])
        elif self.start.keys() <= names.keys():
            self.start = {names[name]: share for name, share in self.start.items()}
        else:
            self.start = chain.states[0]


def workspace() -> Workspace:
    if "workspace" not in st.session_state:
        chain = MarkovChain([["0.95", "0.05"], ["0.03", "0.97"]], ["city", "suburbs"])
        snapshot = snapshot_of(chain, "City and suburbs", {"city": "0.6", "suburbs": "0.4"})
        st.session_state["workspace"] = Workspace(**vars(snapshot))
    return cast("Workspace", st.session_state["workspace"])


def remember(name: str, inputs: object, compute: Callable[[], _Result]) -> _Result:
    """The visitor's latest result of this name, computed again when `inputs` compare unequal.

    One result a name keeps memory bounded. Chains and models compare by identity.
    """
    results = st.session_state.setdefault("remembered", {})
    kept = results.get(name)
    if kept is None or kept[0] != inputs:
        kept = results[name] = None  # Free the old result before making the new one.
        kept = results[name] = (inputs, compute())
    return cast("_Result", kept[1])
