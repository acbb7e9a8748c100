"""From mathematics as people type it, such as `2p(1 − p)` or `25%`, to a list of tokens."""

import re
import unicodedata
from collections.abc import Collection, Iterator
from typing import NamedTuple

from markov_core.errors import MarkovError, listing, quoted
from markov_core.family import arithmetic
from markov_core.probabilities import decimal_marks

FUNCTIONS = (*arithmetic.FUNCTIONS, "jump")

_TYPOGRAPHY = str.maketrans("−–×·⋅÷⁄[];", "--***//{},")
_RAISED = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻", "0123456789-")
_SIGNS = {
    "^": "**", "=": "==", "≠": "!=", "<>": "!=", "≤": "<=", "≥": ">=", "∈": "in", "mod": "%",
    "&": "and", "&&": "and", "||": "or", "..": "|", "...": "|", "…": "|",
}  # fmt: skip
"""Python's spelling of each. A range borrows `|`, which binds between sums and comparisons."""
_WORDS = {"and", "or", "not", "in", "if", "else", "mod"}
_TRUTHS = {"true": "1", "always": "1", "false": "0"}
_TOKEN = (
    r"\s*(?:(?P<number>[¼-¾⅐-⅞]|(?:[0-9]+(?:[{marks}][0-9]+)?|\.[0-9]+)(?:[eE][-+]?[0-9]+)?"
    r"(?:\s*%(?!\s*[\w(.]))?)"
    r"|(?P<name>[^\W\d_]\w*)"
    r"|(?P<sign>\.\.\.?|\*\*|//|[<>=!]=|<>|&&|\|\||[-+*/^%(){{}},:<>=≠≤≥∈&…!])"
    r"|(?P<other>\S))"
)
_IN_A_LIST = re.compile(_TOKEN.format(marks="."))
_ALONE = re.compile(_TOKEN.format(marks=".,"))


class Token(NamedTuple):
    kind: str
    """"number", "name", "function" or "sign"."""
    text: str


_OPEN, _CLOSE = Token("sign", "("), Token("sign", ")")


def tokens(text: str, several: bool = False, letters: Collection[str] = ()) -> list[Token]:
    """The tokens, with every product spelled out.

    >>> " ".join(token.text for token in tokens("0,5p(1 − p)² + 25%"))
    '0,5 * p * ( 1 - p ) ** ( 2 ) + 25%'
    """
    text = re.sub("[⁰¹²³⁴-⁹⁻]+", lambda raised: f"^({raised[0].translate(_RAISED)})", text)
    if re.search(r"[0-9]%\s*[^\W\d]", text):
        raise MarkovError("Write 25% * p for a percentage, or 25 % p for a remainder.")
    found: list[Token] = []
    for token in _scanned(text.translate(_TYPOGRAPHY).strip(), several, letters):
        if token.text == "!":
            _take_factorial(found)
            continue
        if found and _ends_value(found[-1]) and (token.kind != "sign" or token.text == "("):
            _check_product(found, token)
            found.append(Token("sign", "*"))
        found.append(token)
    return found


def _scanned(text: str, several: bool, letters: Collection[str]) -> Iterator[Token]:
    """A comma between digits is a decimal mark, except where it could separate two values."""
    listed, at, last = [several], 0, Token("sign", "")
    while found := (_IN_A_LIST if listed[-1] else _ALONE).match(text, at):
        at, kind = found.end(), str(found.lastgroup)
        word = found[kind]
        if kind == "other":
            raise MarkovError(f"It cannot hold {quoted(word)}.")
        if kind == "number" and "," in word and decimal_marks(word) == ".,":
            raise MarkovError(f"Write {word.replace(',', '')} or {word.replace(',', '.')}.")
        if word in ("(", "{"):
            listed.append(word == "{" or listed[-1] or last.kind == "function" or last.text == "in")
        elif word in (")", "}") and len(listed) > 1:
            listed.pop()
        read = _named(word, letters) if kind == "name" else [Token(kind, _SIGNS.get(word, word))]
        yield from read
        last = read[-1]


def _named(word: str, letters: Collection[str]) -> list[Token]:
    word = unicodedata.normalize("NFKC", word)  # The micro sign and mu look alike.
    if (small := word.lower()) in _WORDS:
        return [Token("sign", _SIGNS.get(small, small))]
    if small in _TRUTHS:
        return [Token("number", _TRUTHS[small])]
    if small in FUNCTIONS:
        return [Token("function", small)]
    if not word.isidentifier():
        raise MarkovError(f"{quoted(word)} cannot be a letter.")
    if word not in letters and all(letter in letters for letter in word):
        return [Token("name", letter) for letter in word]
    return [Token("name", word)]


def _take_factorial(found: list[Token]) -> None:
    """Put the last number, letter, bracket or call inside `factorial`."""
    depth = 0
    for at in reversed(range(len(found)) if found and _ends_value(found[-1]) else ()):
        depth += (found[at].text == ")") - (found[at].text == "(")
        if not depth and not (at and found[at - 1].kind == "function"):
            found[at:] = Token("function", "factorial"), _OPEN, *found[at:], _CLOSE
            return
    raise MarkovError("“!” must follow a value, as in k!. For “is not”, write ≠ or !=.")


def _ends_value(token: Token) -> bool:
    return token.kind in ("number", "name") or token.text == ")"


def _check_product(before: list[Token], token: Token) -> None:
    """Refuse two values side by side unless they can only be a product."""
    last = before[-1]
    if token.kind == "number":
        raise MarkovError(f"A sign is missing before {quoted(token.text)}.")
    if last.kind == "name" and len(last.text) > 1 and last.text.isalpha() and token.text == "(":
        known = listing(FUNCTIONS, len(FUNCTIONS), spell=str)
        raise MarkovError(
            f"Put * after {quoted(last.text)} to multiply. The functions are {known}."
        )
    if _sign_before(before) in ("/", "//", "%"):
        raise MarkovError("Add brackets to show what is below the bar, as in (1/2)p or 1/(2p).")


def _sign_before(found: list[Token]) -> str:
    """The sign that precedes the last factor."""
    depth = 0
    for kind, text in reversed(found):
        depth += (text == ")") - (text == "(")
        if depth < 0 or (not depth and kind == "sign" and text not in ("(", "**")):
            return text
    return ""
