"""The errors that bad input raises, and the phrases their messages share."""

import sys
from collections.abc import Callable, Collection, Iterable, Mapping
from itertools import islice
from typing import Any

_LONGEST_QUOTE = 40


class MarkovError(ValueError):
    """Bad input. The message is plain text that names the place and the remedy."""


class Undecided(MarkovError):
    """The answer depends on something that the data cannot settle, so the caller must choose.

    `options` lists the keywords that answer the question, likeliest first. `labels` says each
    option in a few words, and `question` is the message without the keywords.

    >>> error = Undecided("Which column holds the states?", [{"state": "sky"}, {"state": "wind"}])
    >>> print(error)
    Which column holds the states? Pass state='sky' or state='wind'.
    >>> error.options[0]
    {'state': 'sky'}
    """

    def __init__(
        self, question: str, options: Iterable[Mapping[str, Any]] = (), labels: Iterable[str] = ()
    ) -> None:
        super().__init__(question)
        self.options = [dict(option) for option in options]
        self.labels = list(labels) or [arguments(**option) for option in self.options]

    @property
    def question(self) -> str:
        return str(self.args[0])

    def __str__(self) -> str:
        calls = [f"({arguments(**o)})" if len(o) > 1 else arguments(**o) for o in self.options]
        return self.question + (f" Pass {listing(calls, 8, 'or', str)}." if calls else "")


def arguments(*code: str, **keywords: object) -> str:
    """The arguments of a call in Python: `code` as it stands, and keywords through `repr`.

    >>> arguments("data", order=2, stops="exit")
    "data, order=2, stops='exit'"
    """
    return ", ".join([*code, *(f"{name}={value!r}" for name, value in keywords.items())])


def truncated(text: str, longest: int) -> str:
    """Its first `longest` characters, and an ellipsis if there were more."""
    return text if len(text) <= longest else f"{text[:longest]}…"


def quoted(text: object) -> str:
    """A user's word inside a message, cut short if it would swamp the sentence."""
    try:
        word = str(text)
    except ValueError:  # Python refuses to print an integer of thousands of digits.
        return "a number of thousands of digits"
    return f"“{truncated(word, _LONGEST_QUOTE)}”"


def listing(
    names: Collection[object],
    most: int = 6,
    joiner: str = "and",
    spell: Callable[[object], str] = quoted,
) -> str:
    """Users' words as a phrase.

    >>> listing(["a", "b", "c"]), listing(range(9), most=2)
    ('“a”, “b” and “c”', '“0”, “1” and 7 more')
    """
    words = [spell(name) for name in islice(names, most)]
    if len(names) > most:
        words.append(f"{len(names) - most:,} more")
    return f"{', '.join(words[:-1])} {joiner} {words[-1]}" if len(words) > 1 else "".join(words)


def check_choice(value: object, choices: Collection[str], noun: str) -> None:
    if not isinstance(value, str) or value not in choices:
        known = listing(choices, joiner="or")
        raise MarkovError(f"There is no {noun} {quoted(value)}. Choose {known}.")


def counted(count: float, noun: str, plural: str | None = None) -> str:
    """A count with its noun.

    >>> counted(1, "state"), counted(1447, "class", "classes")
    ('1 state', '1,447 classes')
    """
    return f"{count:,.12g} {noun if count == 1 else plural or noun + 's'}"


def whole_number(value: object, name: str, least: int = 0, most: int | None = None) -> int:
    """`value` as an int, refused unless it is a whole number within the limits."""
    try:
        number = int(value)  # type: ignore[call-overload]
    except (TypeError, ValueError, OverflowError):
        number = None
    if number is None or number != value or number < least or (most is not None and number > most):
        span = f"of {least:,} or more" if most is None else f"from {least:,} to {most:,}"
        raise MarkovError(f"{name} must be a whole number {span}, not {quoted(value)}.")
    if number > sys.float_info.max:
        raise MarkovError(f"{name} is beyond 1e308. Use a smaller number.")
    return int(number)
