"""The chain on show, with how it was typed, where it starts and where its states are drawn."""

from dataclasses import dataclass, field, replace
from typing import Annotated, Self

from msgspec import Meta

from markov_core.chain.draft import Draft
from markov_core.chain.entries import draft_of
from markov_core.chain.markov_chain import MarkovChain
from markov_core.document.settings import Renaming, Seed
from markov_core.plots.diagram.digraph import MAX_DRAWN_STATES, chain_digraph
from markov_core.plots.diagram.layout import lay_out
from markov_core.probabilities import format_cell, parse_probability

LONGEST_TITLE = 200

Start = str | dict[str, str]
"""A state, or the typed share of each state in a mixture."""
_Coordinate = Annotated[float, Meta(gt=-1e9, lt=1e9)]
Places = dict[str, tuple[_Coordinate, _Coordinate]]

_EDITED = ", edited"


@dataclass(frozen=True)
class ChainModel:
    chain: MarkovChain
    """The last valid chain."""
    title: Annotated[str, Meta(max_length=2 * LONGEST_TITLE)]
    start: Start
    """Always valid for `chain`."""
    draft: Draft | None = None
    """The matrix as typed, faults and all; None for a chain too large to edit."""
    places: Places = field(default_factory=dict)
    """Empty for a chain too large to draw whole."""
    seed: Seed = 1
    by_columns: bool = False
    """The visitor writes the matrix with a column for each "from" state."""
    typed_start: dict[str, str] | None = None
    """Start shares that do not yet sum to 1."""
    titled: bool = False
    """The visitor chose the title, so an edit leaves it alone."""

    @classmethod
    def of(
        cls,
        chain: MarkovChain,
        title: str = "Chain",
        start: Start | None = None,
        places: Places | None = None,
    ) -> Self:
        start = start or chain.states[0]
        return cls(chain, title[:LONGEST_TITLE], start, draft_of(chain)).laid_out(places)

    @property
    def line(self) -> str:
        """What each starting state has in a matrix, as the visitor writes it."""
        return "column" if self.by_columns else "row"

    @property
    def is_unfinished(self) -> bool:
        return bool(self.draft and self.draft.review(self.by_columns).faults)

    def laid_out(self, known: Places | None = None) -> Self:
        """With a place for every state. Those `known` keep theirs."""
        states = self.chain.states if len(self.chain) <= MAX_DRAWN_STATES else ()
        places = {name: known[name] for name in states if name in known} if known else {}
        if len(places) < len(states):
            places = lay_out(chain_digraph(self.chain), places)
        return replace(self, places=places)

    def edited(self, draft: Draft) -> tuple[Self, Renaming | None]:
        """Keep what was typed. The chain follows once it is valid, with this renaming."""
        title = self.title if self.titled else self.title.removesuffix(_EDITED) + _EDITED
        typed = replace(self, draft=draft, title=title)
        entries = draft.review(self.by_columns).entries
        if not entries:
            return typed, None
        chain, renaming = MarkovChain.from_entries(entries, draft.rows), draft.renaming()
        return replace(typed, draft=draft.settled()).following(chain, renaming), renaming

    def following(self, chain: MarkovChain, renaming: Renaming) -> Self:
        """With a changed chain, whose states take their start shares and places along."""
        places = {renaming[name]: at for name, at in self.places.items() if name in renaming}
        model = replace(self, chain=chain, start=chain.states[0], typed_start=None)
        if isinstance(self.start, str):
            model = replace(model, start=renaming.get(self.start, model.start))
        else:
            shares = _renamed(self.start, renaming)
            model = model.started(_rescaled(shares)).started(shares)
        if self.typed_start is not None:
            model = model.started(_renamed(self.typed_start, renaming))
        return model.laid_out(places)

    def start_draft(self, states: tuple[str, ...]) -> Draft:
        """The mixture as typed, as a row of cells."""
        mixture = {self.start: "1"} if isinstance(self.start, str) else self.start
        return _share_row(mixture if self.typed_start is None else self.typed_start, states)

    def started(self, start: Start) -> Self:
        """With another start. Shares that do not sum to 1 are kept beside the last valid one."""
        if isinstance(start, str):
            self.chain.position(start)
            return replace(self, start=start, typed_start=None)
        states = tuple(start)
        entries = _share_row(start, states).review().entries if states else None
        if not entries:
            return replace(self, typed_start=start)
        shares = {states[at]: format_cell(share) for at, share in entries[0].items()}
        return replace(self, start=shares, typed_start=None)


def _share_row(shares: dict[str, str], states: tuple[str, ...]) -> Draft:
    return Draft(("start",), states, (tuple(shares.get(state, "0") for state in states),))


def _renamed(shares: dict[str, str], renaming: Renaming) -> dict[str, str]:
    return {renaming[name]: share for name, share in shares.items() if name in renaming}


def _rescaled(shares: dict[str, str]) -> dict[str, str]:
    numbers = {name: parse_probability(share) for name, share in shares.items()}
    total = sum(numbers.values())
    return {name: format_cell(number / total) for name, number in numbers.items() if number}
