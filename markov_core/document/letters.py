"""A letter's value and the range of its slider, and the first value that a new letter takes."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Annotated, Self

from msgspec import Meta

from markov_core.errors import MarkovError, listing
from markov_core.family.expressions import letter_value
from markov_core.probabilities import format_cell, parse_number

MAX_LETTERS = 26

_Number = Annotated[str, Meta(max_length=1_000)]
_LIKELY_VALUES = ("0.5", "0.25", "0.1", "0.01", "1")


@dataclass(frozen=True)
class Letter:
    """Its numbers are text, so that they stay exact."""

    value: _Number = "0.5"
    least: _Number = "0"
    most: _Number = "1"
    step: _Number = "0.01"
    meaning: Annotated[str, Meta(max_length=100)] = ""
    is_new: bool = False
    """The last edit brought it in, which may have been a slip of the keyboard."""

    def __post_init__(self) -> None:
        value, least, most, step = map(parse_number, (self.value, self.least, self.most, self.step))
        if not (least <= value <= most and least < most and step > 0):
            raise MarkovError("A range must run upwards, in steps above 0.")

    @property
    def number(self) -> Fraction:
        return parse_number(self.value)

    @property
    def span(self) -> tuple[float, float, float]:
        """The least, the most and the step: `int`s if the letter takes whole numbers only."""
        numbers = [parse_number(text) for text in (self.least, self.most, self.step, self.value)]
        kind = int if all(number.denominator == 1 for number in numbers) else float
        return kind(numbers[0]), kind(numbers[1]), kind(numbers[2])

    def at(self, value: object) -> Self:
        """With this value, and a range widened to hold it."""
        number = letter_value(value)
        least, most = min(parse_number(self.least), number), max(parse_number(self.most), number)
        texts = [format_cell(each) for each in (number, least, most)]
        return replace(self, value=texts[0], least=texts[1], most=texts[2], is_new=False)

    def ranged(self, least: str, most: str, step: str) -> Self:
        """With this range, and the nearest value within it."""
        low, high, stride = map(letter_value, (least, most, step))
        value = format_cell(min(max(self.number, low), high))
        least, most, step = map(format_cell, (low, high, stride))
        return replace(self, value=value, least=least, most=most, step=step, is_new=False)


Letters = Mapping[str, Letter]

CHANCE, RATE, SIZE = Letter(), Letter("1", "0", "10", "0.1"), Letter("5", "1", "30", "1")


def values_of(letters: Letters) -> dict[str, Fraction]:
    return {name: letter.number for name, letter in letters.items()}


def with_new_letters(
    known: Letters, usual: Letters, hints: Mapping[str, str], faults: Callable[[Letters], int]
) -> dict[str, Letter]:
    """The letters named in `usual`: those `known`, and new ones at the values that fit best.

    `hints` are values to try first, and `faults` counts what is wrong at some values.
    """
    if len(usual) > MAX_LETTERS:
        raise MarkovError(f"A chain can have {MAX_LETTERS} letters, not {listing(list(usual))}.")
    kept = {name: replace(known[name], is_new=False) for name in usual if name in known}
    new = [name for name in usual if name not in known]

    def trials() -> Iterator[dict[str, Letter]]:
        yield {name: usual[name].at(hints.get(name, usual[name].value)) for name in new}
        for value in _LIKELY_VALUES:
            yield {n: usual[n].at(value) if usual[n] == CHANCE else usual[n] for n in new}

    scored = []
    for trial in trials() if new else ():
        scored.append((faults(kept | trial), trial))
        if not scored[-1][0]:
            break
    best = min(scored, key=lambda pair: pair[0])[1] if new else {}
    return {name: kept.get(name) or replace(best[name], is_new=True) for name in usual}


def values_in_words(letters: Letters, names: Sequence[str] | None = None) -> str:
    """Such as "N = 5, p = 0.4"."""
    return ", ".join(f"{n} = {letters[n].value}" for n in (letters if names is None else names))
