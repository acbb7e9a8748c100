"""Which labels are one state spelled in different ways."""

import unicodedata
from collections import defaultdict
from collections.abc import Callable, Mapping
from typing import NamedTuple

from markov_core.errors import listing

_SHORT_WORDS = frozenset({"no", "up", "on", "off", "ok", "in", "go", "ill", "odd", "hi", "ja"})
_LOOKALIKES = {
    **dict.fromkeys(map(ord, "\0\u200b\u2060\ufeff")),
    **dict.fromkeys(map(ord, "\u00a0\u202f"), ord(" ")),
    **{wide: wide - 0xFEE0 for wide in range(0xFF01, 0xFF5F)},
}


class Spellings(NamedTuple):
    states: dict[str, str]
    """Each label's state: itself, or the commonest spelling of its word."""
    notes: list[str]
    merged_case: bool | None
    """None unless every clash of case went the same way."""


def spellings(counts: Mapping[str, int], merge_case: bool | None = None) -> Spellings:
    """Merge labels that look the same, and by default words, not codes, that differ in case."""
    seen = dict(counts)
    twins = {name: names[0] for names in _alike(seen, _appearance) for name in names[1:]}
    for twin, name in twins.items():
        seen[name] += seen.pop(twin)
    groups: dict[bool, list[list[str]]] = defaultdict(list)
    for names in _alike(seen, str.casefold):
        groups[_is_word(names) if merge_case is None else merge_case].append(names)
    notes = [
        f"{'Merged' if merged else 'Kept apart'} {listing(clashes[0])}, which differ only in case"
        + (f" (and {len(clashes) - 1:,} more such)." if len(clashes) > 1 else ".")
        for merged, clashes in sorted(groups.items(), reverse=True)
    ]
    states = {name: name for name in seen}
    states |= {name: names[0] for names in groups.get(True, []) for name in names}
    states |= {twin: states[name] for twin, name in twins.items()}
    return Spellings(states, notes, next(iter(groups)) if len(groups) == 1 else None)


def _appearance(name: str) -> str:
    """The same for labels that look the same, such as é in one character or in two."""
    return unicodedata.normalize("NFC", name).translate(_LOOKALIKES)


def _alike(seen: dict[str, int], key: Callable[[str], str]) -> list[list[str]]:
    """The labels that share a key with others, each group with its commonest first."""
    groups = defaultdict(list)
    for name in sorted(seen, key=lambda name: (-seen[name], name)):
        groups[key(name)].append(name)
    return [names for names in groups.values() if len(names) > 1]


def _is_word(spellings: list[str]) -> bool:
    """Unlike a code, such as the genotypes Aa and AaBb or the ratings BBB and Baa.

    >>> _is_word(["Sunny", "sunny"]), _is_word(["No", "no"]), _is_word(["AaBb", "aabb"])
    (True, True, False)
    """
    word = spellings[0].casefold()
    letters = set(filter(str.isalpha, word))
    if len(letters) > 3 or word in _SHORT_WORDS:
        return not all(a == b for a, b in zip(word[::2], word[1::2], strict=False))
    plain = all(name in (name.lower(), name.upper(), name.title()) for name in spellings)
    return plain and len(letters) == 3 and word[0] != word[1] and not letters <= set("abc")
