"""Scenarios: chains and rewards that are kept, to be compared with the present ones."""

from dataclasses import dataclass, replace
from typing import Annotated, Literal, Self

from msgspec import Meta

from markov_core.chain.transitions import entries_of
from markov_core.document.chain_model import ChainModel
from markov_core.document.document import Document
from markov_core.document.letters import values_of
from markov_core.document.settings import Renaming, Settings
from markov_core.errors import MarkovError
from markov_core.views.analyse.rewards import MAX_COLUMNS, RewardColumn, WorthSettings

MAX_SCENARIOS = 6
"""Besides the baseline."""
LONGEST_NAME = 60

Compared = Literal[
    "kind", "settling", "speed", "hitting", "absorption", "passage", "probability", "runs", "worth"
]


@dataclass(frozen=True)
class Scenario:
    """Its chain and rewards keep the names that the states had when it was kept."""

    name: Annotated[str, Meta(max_length=LONGEST_NAME)]
    model: ChainModel
    columns: Annotated[tuple[RewardColumn, ...], Meta(max_length=MAX_COLUMNS)]
    present_names: dict[str, str]
    """What each of its states is called in the present chain. Empty once that is unrelated."""

    def names_in(self, present: ChainModel) -> dict[str, str]:
        """What each of its states is called beside those of the present chain."""
        return {
            state: self.present_names.get(state)
            or (f"{state} (earlier)" if state in present.chain.positions else state)
            for state in self.model.chain.states
        }

    def is_present(self, document: Document) -> bool:
        """Whether its chain and rewards are the present ones."""
        own, chain = self.model.chain, document.model.chain
        names = tuple(map(self.present_names.get, own.states))
        if type(own) is not type(chain) or names != chain.states:
            return False
        columns = WorthSettings(self.columns_in(document)).followed(self.present_names).columns
        return (
            columns == document[WorthSettings].columns_of(chain)
            and values_of(self.model.letters) == values_of(document.model.letters)
            and not (own.sparse - chain.sparse).count_nonzero()
        )

    @property
    def own_names(self) -> dict[str, str]:
        return {now: own for own, now in self.present_names.items()}

    def columns_in(self, document: Document) -> tuple[RewardColumn, ...]:
        """The present columns, with its own amounts in those that it has, on its own states."""
        present = WorthSettings(document[WorthSettings].columns_of(document.model.chain))
        own = {column.identity: column for column in self.columns}
        return tuple(
            replace(own.get(column.identity, column), name=column.name, discount=column.discount)
            for column in present.followed(self.own_names).columns
        )

    def aligned(self, document: Document, asked: Settings) -> Document:
        """The document with this chain and these rewards, at the present start and question.

        A matrix takes the present names. A rule chain keeps its own, since they are its values:
        a queue that is full at 5 does not hold 9 because the present one does.
        """
        model, present, back = self.model, document.model, self.own_names
        worth = replace(document[WorthSettings], columns=self.columns_in(document))
        if not model.rules:
            chain, names = model.chain, self.names_in(present)
            if any(old != new for old, new in names.items()):
                renamed = list(names.values())
                chain = type(chain).from_entries(entries_of(chain), renamed, unit=chain.unit)
            model = ChainModel(chain, self.name, present.start, letters=model.letters)
            return document.put(model, asked, worth.followed(names))
        lost = not isinstance(asked, WorthSettings) and not asked.is_within(back)
        if lost or not all(state in back for state in present.start_shares):
            raise MarkovError("It lacks the start, or a state that the question names.")
        start = replace(present, places={}).following(model.chain, back).start
        # Its size is fixed, so its blank cells are the zeros that they were shown as.
        columns = tuple(replace(one, otherwise=one.otherwise or "0") for one in worth.columns)
        worth = replace(worth, columns=columns)
        return document.put(replace(model, start=start), asked.followed(back), worth)


class CompareSettings(Settings, key="analyse.compare", viewing=("question", "number")):
    scenarios: Annotated[tuple[Scenario, ...], Meta(max_length=MAX_SCENARIOS + 1)] = ()
    """The first is the baseline."""
    question: Compared | None = None
    """By default the worth, once that has been set up, and else the long-run shares."""
    number: str | None = None
    """The named number in the sentence and the picture; by default one that differs."""

    def question_of(self, document: Document) -> Compared:
        return self.question or ("worth" if WorthSettings.key in document.settings else "settling")

    def followed(self, renaming: Renaming) -> Self:
        def follow(scenario: Scenario) -> Scenario:
            names = scenario.present_names
            followed = {own: renaming[now] for own, now in names.items() if now in renaming}
            return replace(scenario, present_names=followed)

        return replace(self, scenarios=tuple(map(follow, self.scenarios)))


def _with(document: Document, *scenarios: Scenario) -> Document:
    return document.change(CompareSettings, scenarios=scenarios)


def _present(document: Document, name: str) -> Scenario:
    chain = document.model.chain
    columns = document[WorthSettings].columns_of(chain)
    return Scenario(name, document.model, columns, {state: state for state in chain.states})


def kept(document: Document) -> Document:
    """With the present chain and rewards as one more scenario, or as the baseline."""
    scenarios = document[CompareSettings].scenarios
    if len(scenarios) > MAX_SCENARIOS:
        raise MarkovError(f"There is room for a baseline and {MAX_SCENARIOS} more. Remove one.")
    taken = {scenario.name for scenario in scenarios}
    names = ["Baseline"] * (not scenarios) + [f"Scenario {at}" for at in range(1, len(taken) + 2)]
    name = next(name for name in names if name not in taken)
    return _with(document, *scenarios, _present(document, name))


def changed(document: Document, at: int, scenario: Scenario | None = None) -> Document:
    """With the scenario in this place replaced, or removed."""
    scenarios = document[CompareSettings].scenarios
    return _with(document, *scenarios[:at], *filter(None, [scenario]), *scenarios[at + 1 :])


def renamed(document: Document, at: int, name: str) -> Document:
    scenarios, name = document[CompareSettings].scenarios, name.strip()[:LONGEST_NAME]
    if not name or any(other.name == name for other in scenarios[:at] + scenarios[at + 1 :]):
        raise MarkovError("Each scenario needs a name of its own.")
    return changed(document, at, replace(scenarios[at], name=name))


def updated(document: Document, at: int) -> Document:
    """With this scenario set to the present chain and rewards."""
    return changed(document, at, _present(document, document[CompareSettings].scenarios[at].name))


def as_baseline(document: Document, at: int) -> Document:
    scenarios = document[CompareSettings].scenarios
    return _with(document, scenarios[at], *scenarios[:at], *scenarios[at + 1 :])


def matched(document: Document, at: int) -> Document:
    """With this scenario's states taken to be the present ones of the same names."""
    scenario, known = document[CompareSettings].scenarios[at], document.model.chain.positions
    names = {state: state for state in scenario.model.chain.states if state in known}
    return changed(document, at, replace(scenario, present_names=names))


def restored(document: Document, at: int) -> Document:
    """With this scenario's chain and rewards as the present ones, to be edited."""
    scenarios = document[CompareSettings].scenarios
    scenario, worth = scenarios[at], document[WorthSettings]
    renaming, model, columns = scenario.own_names, scenario.model, scenario.columns
    model.chain.start_vector(model.start)
    if renaming:
        model = replace(model, start=document.model.following(model.chain, renaming).start)
        columns = scenario.columns_in(document)
    document = document.follow(model, renaming).put(replace(worth, columns=columns))
    for place, other in enumerate(scenarios):
        # Those that were set aside with it come back with it.
        if place == at or not (renaming or other.present_names):
            same = other.model.chain.states == model.chain.states
            document = matched(document, place) if same else document
    return document
