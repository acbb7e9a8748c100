"""From and To headings, which say whether a square runs by rows or by columns."""

import re
from collections import Counter
from collections.abc import Sequence

from markov_core.files.matrix.typed import Line

_NOUN = r"(?:states?|ratings?|grades?|status|class|node)"
_FROM = rf"(?:from(?:[ _]{_NOUN})?|(?:current|present|initial|previous)[ _]{_NOUN})"
_TO = rf"(?:to(?:[ _]{_NOUN})?|(?:next|final|new)[ _]{_NOUN})"
_HEADING = re.compile(rf"\W*(?:({_FROM})(\W+{_TO})?|{_TO}(\W+{_FROM})?)\W*", re.IGNORECASE)
_PREFIX = re.compile(r"(?:(from)|to)[ _:]+(.+)", re.IGNORECASE)


def without_headings(
    lines: list[Line], above: Sequence[Sequence[str]]
) -> tuple[list[Line], bool | None]:
    """The lines without From and To, and whether their rows are "from"; None if nothing says.

    `above` are the titles. A heading there is the columns', unless two stand side by side.
    """
    seen = Counter(cell for _, cells in lines for cell in cells)
    while len(lines) > 2 and all(
        _HEADING.fullmatch(c) and seen[c] == 1 for c in lines[0].cells if c
    ):
        above, lines = [*above, lines[0].cells], lines[1:]
    votes: list[bool] = []  # The later a heading stands, the surer that it is the rows'.
    for row in above:
        found = [each for cell in row if (each := _HEADING.fullmatch(cell))]
        if found and len(found) == sum(cell not in ("", "\\", "/") for cell in row):
            paired = len(found) > 1 or found[0][2] or found[0][3]
            votes.append(bool(found[0][1]) == bool(paired))
    kept, width = [], min((len(cells) for _, cells in lines[-2:] if cells[1:]), default=1)
    for number, cells in lines:
        found = [each for c in cells if seen[c] == 1 and (each := _HEADING.fullmatch(c))]
        if found:
            votes.append(bool(found[0][1]))
            gone = {each[0] for each in found} | {"\\", "/"}
            rest = [cell for cell in cells if cell not in gone]
            aligned = len(cells) <= width  # Otherwise spaces separate them, and mark no column.
            cells = ["" if cell in gone else cell for cell in cells] if aligned else rest
        kept += [Line(number, list(cells))] * any(cells)
    if len(kept) > 1:
        top = [(kept[0].cells, at) for at, cell in enumerate(kept[0].cells) if cell]
        side = [(cells, 0) for _, cells in kept[1:]]
        votes += [not said for said in _unprefixed(top, seen) or _unprefixed(top[1:], seen)]
        votes += _unprefixed(side, seen)
    return kept, votes[-1] if votes else None


def _unprefixed(names: list[tuple[list[str], int]], seen: Counter[str]) -> list[bool]:
    """If all are like "From A", or all like "To A", remove that word and say if it was From."""
    found = [each for cells, at in names if (each := _PREFIX.fullmatch(cells[at]))]
    said = {bool(each[1]) for each in found}
    if len(found) < max(len(names), 2) or len(said) > 1 or any(seen[each[0]] > 1 for each in found):
        return []
    for (cells, at), each in zip(names, found, strict=True):
        cells[at] = each[2]
    return list(said)
