"""A typed matrix whose cells may be expressions, worked out into one of plain numbers."""

from collections.abc import Mapping
from dataclasses import replace
from fractions import Fraction
from typing import NamedTuple

from markov_core.caching import cached
from markov_core.chain.editing.draft import Draft
from markov_core.chain.editing.review import Fault, Review
from markov_core.chain.validation import cell_place
from markov_core.document.letters import Letters, values_in_words, values_of
from markov_core.errors import MarkovError, quoted
from markov_core.family.cells import is_rest, read_cell
from markov_core.family.chain_family import ChainFamily
from markov_core.family.expressions import Expression, single_letters
from markov_core.family.tokens import tokens
from markov_core.probabilities import format_cell, format_number, read_typed

Cell = tuple[int, int]

_UNREADABLE = "?"


class Evaluated(NamedTuple):
    numbers: Draft
    review: Review


@cached
def expressions_in(draft: Draft) -> dict[Cell, Expression | MarkovError | None]:
    """The cells that are not plain numbers. None is the rest of the row."""
    texts = {text for row in draft.cells for text in row if not _is_number(text)}
    letters = single_letters(texts)
    read: dict[str, Expression | MarkovError | None] = {}
    for text in texts:
        try:
            read[text] = None if is_rest(text) else read_cell(text, "", letters)
        except MarkovError as error:
            read[text] = error
    rows = enumerate(draft.cells if read else ())
    return {(at, to): read[text] for at, row in rows for to, text in enumerate(row) if text in read}


def _is_number(text: str) -> bool:
    try:
        read_typed(text)
    except MarkovError:
        return False
    return "(" not in text


def letters_in(draft: Draft) -> list[str]:
    cells = expressions_in(draft).values()
    return list(dict.fromkeys(n for e in cells if isinstance(e, Expression) for n in e.letters))


def complement(draft: Draft) -> tuple[str, str] | None:
    """A letter and what it must be, where a row is only letters: books write q for 1 - p."""
    letters = set() if draft.rates else set(letters_in(draft))
    for row in draft.cells if letters else ():
        cells = sorted(cell.strip() for cell in row if cell.strip() not in ("", "0"))
        if len(set(cells)) == len(cells) > 1 and letters.issuperset(cells):
            return cells[-1], " - ".join(["1", *cells[:-1]])
    return None


def substituted(draft: Draft, letter: str, formula: str) -> Draft:
    """With the formula in place of the letter."""
    texts, letters = {}, letters_in(draft)
    for (row, column), cell in expressions_in(draft).items():
        if isinstance(cell, Expression) and letter in cell.letters:
            words = [token.text for token in tokens(cell.text, letters=letters)]
            spelled = " ".join(f"({formula})" if word == letter else word for word in words)
            spelled = spelled.replace(" ** ", "^").replace("( ", "(").replace(" )", ")")
            texts[row, column] = spelled if words[1:] else formula
    return draft.with_cells(texts)


def evaluated(draft: Draft, letters: Letters, by_columns: bool) -> Evaluated:
    cells = expressions_in(draft)
    if not cells:
        return Evaluated(draft, draft.review(by_columns))
    values, faults = values_of(letters), []
    texts: dict[Cell, str] = {}
    for row in sorted({row for row, _ in cells}):
        numbers, bad = _row(draft, row, values)
        for column, message in bad.items():
            names = draft.rows[row], draft.columns[column]
            place = cell_place(*names[:: -1 if by_columns else 1])
            faults.append(Fault(f"{_at(draft, row, letters)}{place}: {message}"))
        # As fractions, since a decimal would be forgiven the rounding of its last digit.
        texts |= {(row, column): _as_fraction(number) for column, number in numbers.items()}
        texts |= {(row, column): _UNREADABLE for column in bad}
    plain = draft.with_cells(texts)
    review = plain.review(by_columns)
    for fault in review.faults:
        if fault.row is not None:
            faults.append(fault._replace(message=_at(draft, fault.row, letters) + fault.message))
        elif quoted(_UNREADABLE) not in fault.message:
            faults.append(fault)
    return Evaluated(plain, replace(review, faults=tuple(faults)))


def _row(
    draft: Draft, row: int, values: Mapping[str, Fraction]
) -> tuple[dict[int, Fraction], dict[int, str]]:
    """The row's numbers, and what is wrong with the cells that have none, by column."""
    cells, numbers, bad, rests = expressions_in(draft), {}, {}, []
    for column, text in enumerate(draft.cells[row]):
        cell = cells.get((row, column), text)
        try:
            if isinstance(cell, MarkovError):
                bad[column] = str(cell)
            elif cell is None:
                rests.append(column)
            elif isinstance(cell, Expression):
                numbers[column] = Fraction(cell.value(values))
            elif text != "0":
                numbers[column] = read_typed(text).value
        except MarkovError as error:
            bad[column] = str(error)
    bad |= dict.fromkeys(rests[1:], "the rest of the row can stand only once in a row.")
    if draft.rates:
        bad |= dict.fromkeys(rests, "rates have no total, so a row has no rest. Give a rate.")
    if rests:
        numbers[rests[0]] = Fraction(0) if bad else 1 - sum(numbers.values(), Fraction(0))
    for column, number in numbers.items():
        if number < 0:
            text = quoted(draft.cells[row][column].strip())
            bad[column] = f"{text} is {format_number(number)}, which is negative."
    return numbers, bad


def _as_fraction(number: Fraction) -> str:
    text = format_cell(number)
    return f"{number.numerator}/{number.denominator}" if len(str(number)) < 900 else text


def _at(draft: Draft, row: int, letters: Letters) -> str:
    cells = (cell for (at, _), cell in expressions_in(draft).items() if at == row)
    names = [name for cell in cells if isinstance(cell, Expression) for name in cell.letters]
    known = [name for name in dict.fromkeys(names) if name in letters]
    return f"At {values_in_words(letters, known)}: " if known else ""


def family_of(draft: Draft, review: Review) -> ChainFamily:
    """Of a valid draft. Rows of plain numbers go in as reviewed, with their rounding rescaled."""
    lettered = {row for row, _ in expressions_in(draft)}
    rows = zip(draft.cells, review.values or (), strict=True)
    matrix = [cells if at in lettered else numbers for at, (cells, numbers) in enumerate(rows)]
    return ChainFamily(matrix, draft.rows, rates=draft.rates)
