"""Cutting text into words and signs, or into characters, in any script.

A character is what a reader sees as one: a letter with its combining marks, or a whole emoji.
A regular expression is a little shorter than this kernel, but makes training nearly twice as slow.
"""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from markov_core.numerics import Ints, Progress, kernel

LONGEST_WORD = 100
"""A longer run of letters is cut into several tokens."""
BETWEEN_TEXTS = "\0"

# What stands before a token. The last four are also the kinds of blank character.
NO_GAP, SPACE, LINE, PARAGRAPH, TEXT = range(5)
_SMALL, _CAPITAL, _DIGIT, _MARK, _JOINER, _ALONE, _SIGN, _FLAG, _LINK, _DOT, _COMMA = range(5, 16)

_NAMED_KINDS = {
    **dict.fromkeys("\n\r\v\x85\u2028", LINE),
    **dict.fromkeys("\f\u2029", PARAGRAPH),
    **dict.fromkeys("'’-‐‑_·", _LINK),
    **dict.fromkeys(",:", _COMMA),
    BETWEEN_TEXTS: TEXT,
    "\u200b": SPACE,
    "\u200d": _JOINER,
    ".": _DOT,
}
# Thai, Lao, Myanmar, Khmer, kana and Han: no space shows where their words end.
_UNSPACED = re.compile(
    "[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3005-\u30ff\u3400-\u9fff\uf900-\ufaff"
    "\uff66-\uff9f\U00020000-\U0003ffff]"
)
_REPEATABLE = tuple(map(ord, ".-*_=!?…—"))
_RETURN, _FEED = b"\r\n"
_BLOCK = 2**20
_BEFORE_BLANK = re.compile(r"(?<=[^\s\0])[\s\0]")
_LOOKAHEAD = "   "
_WIDE = "utf-32-le"


class Scanned(NamedTuple):
    """A text as tokens, exactly as they were written."""

    spellings: list[str]
    """The distinct ones, in order of appearance."""
    forms: Ints
    """For each token, its place in `spellings`."""
    gaps: Ints
    """For each token, what stands before it."""


def scan(
    text: str,
    by_character: bool = False,
    letters_only: bool = False,
    progress: Progress | None = None,
) -> Scanned:
    """The tokens of a text.

    >>> scan("It’s 3.14, not 1,000--well-known.").spellings
    ['It’s', '3.14', ',', 'not', '1,000', '--', 'well-known', '.']
    """
    known: dict[bytes, int] = {}
    forms: list[Ints] = [np.empty(0, np.int32)]
    gaps: list[Ints] = [np.empty(0, np.uint8)]
    for block in _blocks(text, progress):
        points = np.frombuffer((block + _LOOKAHEAD).encode(_WIDE, "replace"), np.uint32)
        kept, bounds, block_gaps = _cut(points, _kinds(points, letters_only), by_character)
        buffers = [None, pa.py_buffer(bounds), pa.py_buffer(kept)]
        tokens = pa.Array.from_buffers(pa.binary(), len(block_gaps), buffers).dictionary_encode()
        distinct = tokens.dictionary.to_numpy(zero_copy_only=False)
        places = np.array([known.setdefault(form, len(known)) for form in distinct], np.int32)
        forms.append(places.take(tokens.indices.to_numpy()))
        gaps.append(block_gaps)
    spellings = " ".encode(_WIDE).join(known).decode(_WIDE).split(" ") if known else []
    scanned = Scanned(spellings, np.concatenate(forms), np.concatenate(gaps))
    scanned.gaps[:1] = TEXT
    return scanned


def is_unspaced(spelling: str) -> bool:
    """Whether it is in a script that puts no spaces between words."""
    return _UNSPACED.match(spelling) is not None


def is_blank(text: str) -> bool:
    """Whether it has no token."""
    return all(_kind(sign) <= TEXT or sign in "\ufeff\xad" for sign in text)


def _blocks(text: str, progress: Progress | None) -> Iterator[str]:
    """Tidied pieces that end between words, each quick enough not to hold up other threads."""
    first = 0
    while first < len(text):
        if progress and first:
            progress(first / len(text))
        blank = _BEFORE_BLANK.search(text, first + _BLOCK, first + 2 * _BLOCK)
        end = blank.start() if blank else first + 2 * _BLOCK
        block = text[first:end].replace("\ufeff", "").replace("\xad", "")
        yield unicodedata.normalize("NFC", block)
        first = end


def _kinds(points: Ints, letters_only: bool) -> Ints:
    table = np.zeros(int(points.max()) + 1, np.uint8)
    table[points] = 1
    present = np.flatnonzero(table)
    kind_of = _letter_kind if letters_only else _kind
    table[present] = [kind_of(chr(point)) for point in present.tolist()]
    return table.take(points)


@lru_cache(maxsize=2**14)
def _kind(character: str) -> int:
    category = unicodedata.category(character)
    if character in _NAMED_KINDS:
        return _NAMED_KINDS[character]
    if category in ("Zs", "Cc"):
        return SPACE
    if category[0] == "M" or category == "Cf" or "\U0001f3fb" <= character <= "\U0001f3ff":
        return _MARK
    if category[0] == "L":
        return _ALONE if is_unspaced(character) else _CAPITAL if character.isupper() else _SMALL
    if category[0] == "N":
        return _DIGIT
    return _FLAG if "\U0001f1e6" <= character <= "\U0001f1ff" else _SIGN


def _letter_kind(character: str) -> int:
    """As `_kind`, but all that is no part of a letter is blank."""
    accent = unicodedata.category(character) in ("Mn", "Mc") and character not in "\ufe0e\ufe0f"
    return _kind(character) if character.isalpha() or accent or _kind(character) == TEXT else SPACE


@kernel()
def _cut(points: Ints, kinds: Ints, by_character: bool) -> tuple[Ints, Ints, Ints]:
    """The tokens' characters end to end, where each token starts in bytes, and their gaps."""
    size = len(points) - len(_LOOKAHEAD)
    kept = np.empty(size, np.uint32)
    bounds, gaps = np.zeros(size + 1, np.int32), np.empty(size, np.uint8)
    at = held = count = gap = 0
    while at < size:
        kind = kinds[at]
        if kind <= TEXT:
            gap = PARAGRAPH if kind == LINE and gap == LINE else max(gap, kind)
            at += 2 if points[at] == _RETURN and points[at + 1] == _FEED else 1
            continue
        end = at + 1
        in_word = kind <= _DIGIT and not by_character
        while end - at < LONGEST_WORD and kinds[end] > TEXT:
            letter = in_word and kinds[end] <= _DIGIT
            if not letter and not _goes_on(points, kinds, at, end, by_character):
                break
            end += 1
        while at < end:
            kept[held] = points[at]
            at, held = at + 1, held + 1
        gaps[count], bounds[count + 1] = gap, held * kept.itemsize
        count, gap = count + 1, NO_GAP
    return kept, bounds, gaps[:count].copy()


@kernel(forceinline=True)
def _goes_on(points: Ints, kinds: Ints, first: int, at: int, by_character: bool) -> bool:
    """Whether the sign or mark at `at` belongs to the token that began at `first`."""
    kind, before, after = kinds[at], kinds[at - 1], kinds[at + 1]
    if kind in (_MARK, _JOINER):
        return True
    if by_character or kinds[first] > _DIGIT:
        flag = kind == _FLAG and before == _FLAG and at == first + 1
        run = not by_character and points[at] == points[at - 1] and points[at] in _REPEATABLE
        return bool(flag or run or (kind == _SIGN and before == _JOINER))
    if kind == _LINK:
        return bool(_SMALL <= after <= _DIGIT)
    in_number = before == _DIGIT and after == _DIGIT
    if kind == _DOT:  # As in 3.14, example.org and U.S.A
        initial = after == _CAPITAL and at - first < 8 and kinds[at + 2] != _SMALL
        return bool(in_number or after == _SMALL or (initial and before != _DIGIT))
    return bool(kind == _COMMA and in_number)
