"""The chain on show, with how it was typed, where it starts and where its states are drawn."""

from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import Annotated, Self

from msgspec import Meta

from markov_core.caching import cached_property
from markov_core.chain.continuous_chain import ContinuousChain
from markov_core.chain.editing.draft import Draft, draft_of
from markov_core.chain.finite_chain import FiniteChain
from markov_core.chain.markov_chain import MarkovChain
from markov_core.document.lettered_draft import Evaluated, evaluated, family_of, letters_in
from markov_core.document.letters import (
    CHANCE,
    MAX_LETTERS,
    RATE,
    Letter,
    Letters,
    values_of,
    with_new_letters,
)
from markov_core.document.rate_draft import is_generator
from markov_core.document.rule_table import RuleTable, nearest_state, same_states
from markov_core.document.settings import Renaming, Seed
from markov_core.errors import MarkovError
from markov_core.family.chain_family import ChainFamily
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
    chain: FiniteChain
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
    letters: Annotated[dict[str, Letter], Meta(max_length=MAX_LETTERS)] = field(
        default_factory=dict
    )
    """Those of the draft or of the rules."""
    rules: RuleTable | None = None
    """In place of a draft."""
    fault: str = ""
    """Why the rules, or so many letters, give no chain."""

    @classmethod
    def of(
        cls,
        chain: FiniteChain,
        title: str = "Chain",
        start: Start | None = None,
        places: Places | None = None,
    ) -> Self:
        start = start or _first_to_move(chain)
        return cls(chain, title[:LONGEST_TITLE], start, draft_of(chain)).laid_out(places)

    @classmethod
    def written(
        cls, typed: Draft | RuleTable, letters: Letters, title: str, unit: str | None = None
    ) -> Self:
        """From a matrix or rules that are valid at these letters."""
        draft, rules = (typed, None) if isinstance(typed, Draft) else (None, typed)
        blank = cls(MarkovChain([[1]], unit=unit), title, "0", draft, rules=rules)
        model, _ = blank.with_letters(letters)
        if model.faults:
            raise MarkovError(model.faults[0])
        return replace(model, start=_first_to_move(model.chain)).laid_out()

    @property
    def discrete(self) -> MarkovChain:
        """The chain, for a question that has a meaning only in steps."""
        if not isinstance(self.chain, MarkovChain):
            raise MarkovError(
                "This question counts steps, so it has no meaning for a chain of rates. Ask it of "
                "the jump chain, or of the chain seen at even times: “Make a new chain” on Analyse "
                "gives both."
            )
        return self.chain

    @property
    def continuous(self) -> ContinuousChain:
        """The chain, for a question that has a meaning only for rates."""
        if not isinstance(self.chain, ContinuousChain):
            raise MarkovError("This question is for a chain of rates. Turn on Rates on Build.")
        return self.chain

    @property
    def either(self) -> MarkovChain | ContinuousChain:
        """The chain, for a question that each kind answers in its own way."""
        return self.continuous if self.chain.is_continuous else self.discrete

    @property
    def start_shares(self) -> dict[str, str]:
        return {self.start: "1"} if isinstance(self.start, str) else self.start

    @property
    def has_rates(self) -> bool:
        """Whether what is typed is rates. The last valid chain may be of the other kind."""
        typed = self.draft or self.rules
        return typed.rates if typed else self.chain.is_continuous

    @property
    def packed_entries(self) -> int:
        """How many entries a link or a file must hold. Valid rules give the chain again."""
        return 0 if self.rules and not self.fault else self.chain.sparse.nnz

    @property
    def line(self) -> str:
        """What each starting state has in a matrix, as the visitor writes it."""
        return "column" if self.by_columns else "row"

    @property
    def is_unfinished(self) -> bool:
        return bool(self.faults)

    @property
    def faults(self) -> list[str]:
        """Why what is typed, at the letters' values, is not the chain on show."""
        if self.fault:
            return [self.fault]
        return [fault.message for fault in self.evaluated.review.faults] if self.evaluated else []

    @cached_property
    def evaluated(self) -> Evaluated | None:
        """The draft with its expressions worked out, and its review."""
        return evaluated(self.draft, self.letters, self.by_columns) if self.draft else None

    @cached_property
    def family(self) -> ChainFamily | None:
        """What the chain is a member of, if it has letters or rules and is finished."""
        if self.is_unfinished:
            return None
        if self.draft and self.evaluated and self.letters:
            return family_of(self.draft, self.evaluated.review)
        return self.rules.family if self.rules else None

    @property
    def held_values(self) -> dict[str, Fraction]:
        """Those of the letters that a formula cannot keep, such as sizes."""
        names = self.family.structural_letters if self.family else ()
        return {name: self.letters[name].number for name in names}

    def laid_out(self, known: Places | None = None) -> Self:
        """With a place for every state. Those `known` keep theirs."""
        states = self.chain.states if len(self.chain) <= MAX_DRAWN_STATES else ()
        places = {name: known[name] for name in states if name in known} if known else {}
        if len(places) < len(states) and self.rules:
            places = self.rules.places(self.chain) | places
        elif len(places) < len(states):
            places = lay_out(chain_digraph(self.chain), places)
        return replace(self, places=places)

    def edited(self, draft: Draft) -> tuple[Self, Renaming | None]:
        """Keep what was typed. The chain follows once it is valid, with this renaming."""
        draft = replace(draft, rates=True) if is_generator(draft) else draft
        usual = dict.fromkeys(letters_in(draft), RATE if draft.rates else CHANCE)
        typed = replace(self._touched(), draft=draft, rules=None, fault="")

        def faults(letters: Letters) -> int:
            return len(evaluated(draft, letters, False).review.faults)

        try:
            letters = with_new_letters(self.letters, usual, self._replaced_numbers(draft), faults)
        except MarkovError as error:
            return replace(typed, fault=str(error)), None
        return typed.with_letters(letters)

    def _touched(self) -> Self:
        title = self.title if self.titled else self.title.removesuffix(_EDITED) + _EDITED
        return replace(self, title=title)

    def _replaced_numbers(self, draft: Draft) -> dict[str, str]:
        """A letter typed over a number starts at that number."""
        if not self.evaluated or self.evaluated.numbers.rows != draft.rows or self.is_unfinished:
            return {}
        cells = zip(sum(draft.cells, ()), sum(self.evaluated.numbers.cells, ()), strict=True)
        return {text.strip(): number for text, number in cells}

    def with_rules(self, rules: RuleTable) -> tuple[Self, Renaming | None]:
        """Keep the rules as typed. The chain follows once they are valid."""
        typed = replace(self._touched(), draft=None, rules=rules)

        def faults(letters: Letters) -> int:
            return len(typed.with_letters(letters)[0].faults)

        try:
            letters = with_new_letters(self.letters, rules.usual_letters(), {}, faults)
        except MarkovError as error:
            return replace(typed, fault=str(error)), None
        model, renaming = typed.with_letters(letters)
        if renaming is not None and self.rules and self.rules.shape != rules.shape:
            model = model.laid_out()
        return model, renaming

    def with_letters(self, letters: Letters) -> tuple[Self, Renaming | None]:
        """At these values. Where they give no chain, the last valid one stays."""
        typed = replace(self, letters=dict(letters))
        if self.rules:
            return typed._following_rules(self.rules)
        if not (self.draft and typed.evaluated and (entries := typed.evaluated.review.entries)):
            return typed, None
        kind = ContinuousChain if self.draft.rates else MarkovChain
        chain = kind.from_entries(entries, self.draft.rows, unit=self.chain.named_unit)
        renaming = self.draft.renaming()
        return replace(typed, draft=self.draft.settled()).following(chain, renaming), renaming

    def _following_rules(self, rules: RuleTable) -> tuple[Self, Renaming | None]:
        try:
            chain = rules.family.at(**values_of(self.letters))
        except MarkovError as error:
            return replace(self, fault=str(error)), None
        chain = chain.with_unit(self.chain.named_unit)
        renaming, model = same_states(self.chain, chain), replace(self, fault="")
        if chain.states != self.chain.states:
            model = replace(model, places={})
        model = model.following(chain, renaming)
        if isinstance(self.start, str) and self.start not in renaming:
            model = replace(model, start=nearest_state(self.start, chain))
        return model, renaming

    def following(self, chain: FiniteChain, renaming: Renaming) -> Self:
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
        return _share_row(
            self.start_shares if self.typed_start is None else self.typed_start, states
        )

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


def _first_to_move(chain: FiniteChain) -> str:
    """From an absorbing state, such as a gambler's 0, every answer would be trivial."""
    stuck = set(chain.absorbing_states())
    return next((state for state in chain.states if state not in stuck), chain.states[0])


def _share_row(shares: dict[str, str], states: tuple[str, ...]) -> Draft:
    return Draft(("start",), states, (tuple(shares.get(state, "0") for state in states),))


def _renamed(shares: dict[str, str], renaming: Renaming) -> dict[str, str]:
    return {renaming[name]: share for name, share in shares.items() if name in renaming}


def _rescaled(shares: dict[str, str]) -> dict[str, str]:
    numbers = {name: parse_probability(share) for name, share in shares.items()}
    total = sum(numbers.values())
    return {name: format_cell(number / total) for name, number in numbers.items() if number}
