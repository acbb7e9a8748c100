"""Settings: the plain values behind a view, which links, files and Undo all carry."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, fields, is_dataclass, replace
from functools import cache
from types import NoneType, UnionType
from typing import (
    Annotated,
    Any,
    ClassVar,
    Self,
    Union,
    dataclass_transform,
    get_args,
    get_origin,
    get_type_hints,
)

from msgspec import Meta

State = Annotated[str, Meta(title="state")]
"""The name of a state of the present chain. It follows a rename, and goes when the state does."""
Seed = Annotated[int, Meta(ge=0, le=2**32 - 1)]
Renaming = Mapping[str, str]
"""The new name of each state that remains."""

KINDS: dict[str, type["Settings"]] = {}
"""The settings of every view imported so far, by key."""

_GONE = object()


@dataclass_transform(frozen_default=True)
class Settings:
    """A subclass is a frozen dataclass whose fields all have defaults and can be written as JSON.

    Its `key` names it in saved files, and begins with the page whose links carry it. The fields
    in `viewing` only say where the visitor is looking, so Undo passes over them.

    >>> class Example(Settings, key="example.hitting"):
    ...     targets: tuple[State, ...] = ()
    >>> Example(("sun", "fog")).followed({"sun": "dry"})
    Example(targets=('dry',))
    """

    key: ClassVar[str]
    viewing: ClassVar[tuple[str, ...]]
    __dataclass_fields__: ClassVar[dict[str, Any]]

    def __init_subclass__(cls, key: str, viewing: tuple[str, ...] = ("view",)) -> None:
        dataclass(frozen=True)(cls)
        cls.key = key
        cls.viewing = tuple(name for name in viewing if name in cls.__dataclass_fields__)
        if cls.__module__.startswith("markov_core.views"):
            KINDS[key] = cls

    def followed(self, renaming: Renaming) -> Self:
        """After the chain's states are renamed, removed or replaced."""
        usual, changes = type(self)(), _followed_fields(self, renaming)
        for name, value in changes.items():
            gone = value is _GONE or (getattr(self, name) and not value)
            changes[name] = getattr(usual, name) if gone else value
        return replace(self, **changes) if changes else self

    def explicit(self, model: Any) -> Self:
        """With this chain's defaults written in, so that another is asked the same question."""
        return self

    def is_within(self, states: Iterable[str]) -> bool:
        """Whether every state that they name is one of these."""
        return self.followed({state: state for state in states}) == self

    def is_on_show(self, document: Any) -> bool:
        """Whether its page's link carries it. Work that is set aside stays with its owner."""
        return True

    def looking_as(self, other: Self) -> Self:
        """These settings, with the `viewing` fields of the other."""
        return replace(self, **{name: getattr(other, name) for name in self.viewing})


@cache
def hints(kind: type) -> dict[str, Any]:
    """The type of each field of a dataclass, with its limits."""
    found = get_type_hints(kind, include_extras=True)
    return {field.name: found[field.name] for field in fields(kind)}


def _followed_fields(value: Any, renaming: Renaming) -> dict[str, Any]:
    return {
        name: _followed(getattr(value, name), hint, renaming)
        for name, hint in hints(value.__class__).items()
        if _names_states(hint)
    }


@cache
def _names_states(hint: Any) -> bool:
    parts = (
        hints(hint).values() if isinstance(hint, type) and is_dataclass(hint) else get_args(hint)
    )
    return hint == State or any(map(_names_states, parts))


def _followed(value: Any, hint: Any, renaming: Renaming) -> Any:
    """A list or mapping loses the entries whose state is gone; a record goes with its state."""
    if value is None or not _names_states(hint):
        return value
    if hint == State:
        return renaming.get(value, _GONE)
    if is_dataclass(hint):
        changes = _followed_fields(value, renaming)
        return _GONE if _GONE in changes.values() else replace(value, **changes)
    parts = get_args(hint)
    if get_origin(hint) in (Union, UnionType, Annotated):
        followed = _followed(value, parts[0], renaming)
        return None if followed is _GONE and NoneType in parts else followed
    if isinstance(value, Mapping):
        pairs = (_followed(pair, tuple[*parts], renaming) for pair in value.items())  # type: ignore[valid-type]
        return dict(pair for pair in pairs if pair is not _GONE)
    if parts[-1] is Ellipsis:
        entries = (_followed(entry, parts[0], renaming) for entry in value)
        return tuple(entry for entry in entries if entry is not _GONE)
    record = tuple(_followed(*each, renaming) for each in zip(value, parts, strict=True))
    return _GONE if _GONE in record else record
