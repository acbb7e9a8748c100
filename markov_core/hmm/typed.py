"""Observations as people type or paste them."""

import re
from collections.abc import Collection

from markov_core.errors import MarkovError

MAX_TYPED_CHARACTERS = 1_000_000
MISSING = ("?", "NA")


def read_symbols(text: str, symbols: Collection[str]) -> list[list[str | None]]:
    """A sequence a line, or a single one down a column. `?`, `NA` or an empty cell is missing.

    The known `symbols` may hold spaces or commas; if each is one character, they can run together.

    >>> read_symbols("light rain, ? dry\\ndry,,dry", ["dry", "light rain"])
    [['light rain', None, 'dry'], ['dry', None, 'dry']]
    >>> read_symbols("xy?x", ["x", "y"]), read_symbols("x\\ny", ["x", "y"])
    ([['x', 'y', None, 'x']], [['x', 'y']])
    """
    if len(text) > MAX_TYPED_CHARACTERS:
        raise MarkovError(
            f"The text has more than {MAX_TYPED_CHARACTERS:,} characters. Upload it as a file."
        )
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


def _letters(word: str, known: set[str], alone: bool) -> list[str]:
    """The word's characters if it is mostly symbols, or is all that was typed; else the word."""
    mostly = 2 * sum(letter in known or letter == "?" for letter in word) > len(word)
    return list(word) if word not in MISSING and word and (mostly or alone) else [word]
