"""Typed amounts, such as rewards and weights, in which 1,200 may be 1200 or 1.2."""

import re
from fractions import Fraction

from markov_core.errors import MarkovError, Undecided, quoted
from markov_core.probabilities import decimal_marks, format_exact, parse_number, read_typed


def parse_amount(text: object, place: str = "") -> Fraction:
    """Like `parse_number`, but `Undecided` if a mark may group thousands or start the decimals.

    Each option's `text` spells one reading beyond doubt. `place` opens the message.

    >>> parse_amount("$1,200.50")
    Fraction(2401, 2)
    >>> parse_amount("1,200")
    Traceback (most recent call last):
    markov_core.errors.Undecided: Does “1,200” mean 1200 or 1.2? Pass text='1200' or text='1.2'.
    """
    if not isinstance(text, str):
        return parse_number(text, place)
    return _settled([[text.strip()]], text, place)[0][0]


def parse_amounts(text: str, place: str = "") -> list[list[Fraction]]:
    r"""A row of amounts for each line that has any. It asks as `parse_amount` does.

    Spaces, semicolons or commas separate them, and one amount's decimal mark settles the others'.

    >>> [[str(amount) for amount in row] for row in parse_amounts("1,500 0,5\n1, 2")]
    [['3/2', '1/2'], ['1', '2']]
    """
    rows = [row for line in text.splitlines() if (row := _split(line))]
    if stray := next((c for row in rows for c in row if re.fullmatch("0[0-9]{2}", c)), None):
        raise MarkovError(
            f"{quoted(stray)} looks like the end of a larger number. "
            "Write the amounts without thousands separators."
        )
    return _settled(rows, text, place)


def _split(line: str) -> list[str]:
    line = re.sub(r" ?/ ?| (?=%)", lambda found: found[0].strip(), " ".join(line.split()))
    cells = [cell for cell in re.split(r"[ ;|]|,(?= |$)", line.strip("[] ")) if cell]
    # A comma inside a cell separates too, unless the cell is a number among others.
    worded = len(cells) > 1 and (", " not in line or re.search(r",\d{3}\b|; ", line))
    return [
        part
        for cell in cells
        for part in ([cell] if worded and decimal_marks(cell) else cell.split(","))
        if part
    ]


def _settled(rows: list[list[str]], text: str, place: str) -> list[list[Fraction]]:
    cells = {cell for row in rows for cell in row}
    for cell in sorted(cells):
        parse_number(cell, place)
    # Markov Lab prints decimals with a dot, so 1.125 is one. A trailing zero casts doubt on 1.200.
    plain = (cell for cell in cells if re.search(r"^[^,]*\.\d*[1-9]\D*$", cell))
    shown = {marks for marks in map(decimal_marks, cells) if len(marks) == 1}
    marks = shown if len(shown) == 1 else "." if any(plain) else ".,"
    readings = [[[read_typed(cell, mark).value for cell in row] for row in rows] for mark in marks]
    if readings[0] == readings[-1]:
        return readings[0]
    spelled = ["\n".join(" ".join(map(format_exact, row)) for row in each) for each in readings]
    labels = [each.replace("\n", "; ") for each in spelled]
    question = f"Does {quoted(text.strip())} mean {' or '.join(labels)}?"
    options = [{"text": each} for each in spelled]
    raise Undecided(f"{place}: {question}" if place else question, options, labels)
