"""Observations as people type or paste them."""

import re
from collections.abc import Collection

from markov_core.amounts import parse_amounts
from markov_core.errors import MarkovError, Undecided
from markov_core.probabilities import decimal_marks

MAX_TYPED_CHARACTERS = 1_000_000
MISSING = ("?", "NA")

_GAPS = re.compile(r"(?<![^\s,;])(\?|NA)(?![^\s,;])")


def read_symbols(text: str, symbols: Collection[str]) -> list[list[str | None]]:
    """A sequence a line, or a single one down a column. `?`, `NA` or an empty cell is missing.

    The known `symbols` may hold spaces or commas; if each is one character, they can run together.

    >>> read_symbols("light rain, ? dry\\ndry,,dry", ["dry", "light rain"])
    [['light rain', None, 'dry'], ['dry', None, 'dry']]
    >>> read_symbols("xy?x", ["x", "y"]), read_symbols("x\\ny", ["x", "y"])
    ([['x', 'y', None, 'x']], [['x', 'y']])
    """
    _check_length(text)
    known = set(symbols)
    phrases = sorted((name for name in known if re.search(r"[\s,;]", name)), key=len, reverse=True)
    ways = [*(rf"{re.escape(phrase)}(?![^\s,;])" for phrase in phrases), r"[^\s,;]+"]
    token = re.compile("|".join([*ways, r"(?<=[,;\t])(?= *[,;\t])"]))
    lines = [token.findall(line.strip()) for line in text.strip().splitlines()]
    if all(len(name) == 1 for name in known):
        alone = len(lines) == len(lines[0] if lines else ()) == 1
        lines = [[part for word in line for part in _letters(word, known, alone)] for line in lines]
    if all(len(line) <= 1 for line in lines):
        lines = [[line[0] if line else "" for line in lines]]
    gaps = {"", *MISSING} - known
    sequences = [[None if word in gaps else word for word in line] for line in lines if line]
    if not sequences:
        raise MarkovError("There are no observations. Type some symbols, with spaces between.")
    return sequences


def read_numbers(text: str) -> list[list[float | None]]:
    """The same for numbers, which may have decimal commas.

    >>> read_numbers("0.5, ?, -2\\n1e3 4"), read_numbers("0,5\\n\\n2")
    ([[0.5, None, -2.0], [1000.0, 4.0]], [[0.5, None, 2.0]])
    """
    _check_length(text)
    lines = [line.strip() for line in text.strip().splitlines()]
    if not lines:
        raise MarkovError("There are no observations. Type some numbers, with spaces between.")
    if len(lines) > 1 and all(line in ("", *MISSING) or decimal_marks(line) for line in lines):
        lines = [" ".join(line or "?" for line in lines)]
    return [_numbers(line) for line in lines if line]


def renamed(text: str, before: Collection[str], after: Collection[str]) -> str:
    """Typed names, after some have changed.

    >>> renamed("xy?x", ["x", "y"], ["x", "wet day"])
    'x, wet day, ?, x'
    """
    names = {old: new for old, new in zip(before, after, strict=True) if old != new}
    lines = read_symbols(text, before) if text.strip() else []
    if not any(word in names for line in lines for word in line):
        return text
    return written([[word and names.get(word, word) for word in line] for line in lines])


def written(lines: list[list[str | None]]) -> str:
    """Text that reads back as these sequences."""
    spaced = any(" " in word for line in lines for word in line if word)
    return "\n".join((", " if spaced else " ").join(word or "?" for word in line) for line in lines)


def _check_length(text: str) -> None:
    if len(text) > MAX_TYPED_CHARACTERS:
        raise MarkovError(
            f"The text has more than {MAX_TYPED_CHARACTERS:,} characters. Upload it as a file."
        )


def _numbers(line: str) -> list[float | None]:
    """The line is read with 0 and with 1 for each missing value, which is where they differ."""
    line = re.sub(r"(?<=[,;\t])(?= *[,;\t])", "?", line)
    try:
        zeros, ones = (parse_amounts(_GAPS.sub(digit, line)) for digit in "01")
    except Undecided:
        raise MarkovError(
            "A comma or point here may group thousands or begin the decimals. "
            "Write the numbers like 1200 or 1.2."
        ) from None
    pairs = (pair for rows in zip(zeros, ones, strict=True) for pair in zip(*rows, strict=True))
    return [float(zero) if zero == one else None for zero, one in pairs]


def _letters(word: str, known: set[str], alone: bool) -> list[str]:
    """The word's characters if it is mostly symbols, or is all that was typed; else the word."""
    mostly = 2 * sum(letter in known or letter == "?" for letter in word) > len(word)
    return list(word) if word not in MISSING and word and (mostly or alone) else [word]
