"""One document under every page: the chain, and the settings of every view."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple, Self, TypeVar, cast

from markov_core.chain.editing.draft import Draft
from markov_core.document.chain_model import ChainModel
from markov_core.document.letters import Letters
from markov_core.document.rate_draft import switched
from markov_core.document.rule_table import RuleTable
from markov_core.document.settings import Renaming, Settings

EVERY_PAGE = "display"
"""Settings whose key begins so go into the links of every page."""
THIS_SCREEN = "screen"
"""Settings whose key begins so stay in the visitor's tab."""

_Kind = TypeVar("_Kind", bound=Settings)


class Excerpt(NamedTuple):
    """What a file or a link holds: a whole document, or the part that one page shows."""

    model: ChainModel | None
    settings: Mapping[str, Settings] = {}
    page: str | None = None
    """None for a whole document."""

    def covers(self, key: str) -> bool:
        """Whether it decides these settings, if only by leaving them at their defaults."""
        owner = key.partition(".")[0]
        if self.page is None:
            return owner != THIS_SCREEN
        return owner in (self.page, EVERY_PAGE) or (owner == "chain" and self.model is not None)


@dataclass(frozen=True)
class Document:
    """Immutable: each change gives a new one, which shares the rest with the old."""

    model: ChainModel
    settings: Mapping[str, Settings] = field(default_factory=dict)
    """By key. Those still at their defaults are absent."""

    def __getitem__(self, kind: type[_Kind]) -> _Kind:
        return cast("_Kind", self.settings.get(kind.key)) or kind()

    def put(self, *parts: Settings | ChainModel) -> Self:
        """With these settings, or with a model whose states are unchanged."""
        model, settings = self.model, dict(self.settings)
        for part in parts:
            if isinstance(part, ChainModel):
                model = part
            elif part == type(part)():
                settings.pop(part.key, None)
            else:
                settings[part.key] = part
        return replace(self, model=model, settings=settings)

    def change(self, kind: type[Settings], /, **values: Any) -> Self:
        return self.put(replace(self[kind], **values))

    def follow(self, model: ChainModel, renaming: Renaming | None) -> Self:
        """With a changed chain. Every setting that names a state follows the renaming, if any."""
        if renaming is None:
            return self.put(model)
        return self.put(model, *(part.followed(renaming) for part in self.settings.values()))

    def edit(self, draft: Draft) -> Self:
        return self if draft == self.model.draft else self.follow(*self.model.edited(draft))

    def edit_rules(self, rules: RuleTable) -> Self:
        return self if rules == self.model.rules else self.follow(*self.model.with_rules(rules))

    def switch_to(self, rates: bool) -> Self:
        """With the numbers that are typed read as rates, or as probabilities."""
        model = self.model
        if model.rules:
            return self.edit_rules(replace(model.rules, rates=rates, weights=False))
        if model.draft and model.evaluated and rates != model.draft.rates:
            return self.edit(switched(model.draft, model.evaluated))
        return self

    def with_unit(self, unit: str) -> Self:
        return self.put(replace(self.model, chain=self.model.chain.with_unit(unit)))

    def set_letters(self, changed: Letters) -> Self:
        """With other values or ranges for some letters."""
        letters = {name: changed.get(name, old) for name, old in self.model.letters.items()}
        return self.follow(*self.model.with_letters(letters))

    def load(self, model: ChainModel) -> Self:
        """With an unrelated chain, which inherits only the seed and the way of writing."""
        return self.follow(
            replace(model, seed=self.model.seed, by_columns=self.model.by_columns), {}
        )

    def excerpt(self, page: str | None = None, with_chain: bool = True) -> Excerpt:
        """The whole document, or only what this page shows."""
        scope = Excerpt(self.model if with_chain else None, page=page)
        shown = (part for part in self.settings.values() if not page or part.is_on_show(self))
        return scope._replace(settings={part.key: part for part in shown if scope.covers(part.key)})

    def open(self, excerpt: Excerpt) -> Self:
        """With what the excerpt holds. Work on other pages stays."""
        opened = self.follow(excerpt.model, {}) if excerpt.model else self
        others = {key: part for key, part in opened.settings.items() if not excerpt.covers(key)}
        return replace(opened, settings=others).put(*excerpt.settings.values())

    def looking_as(self, other: Self) -> Self:
        """This work, seen through the views and steps at which the other stands."""
        kinds = {type(part) for part in (*self.settings.values(), *other.settings.values())}
        return self.put(*(self[kind].looking_as(other[kind]) for kind in kinds if kind.viewing))
