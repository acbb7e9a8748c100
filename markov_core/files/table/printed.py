"""Sequences as Python, NumPy and R write or print them."""

import re

from markov_core.errors import MarkovError

ASSIGNMENT = r"\s*(?:[\w.]{1,40}\s*(?:=|<-)\s*)?"
"""The `name =` or `name <-` that may open pasted code."""

_ARRAY = re.compile(ASSIGNMENT + r"(?:\w+\.)?array\((\[.*\])(?:,\s*\w+=[^\[\]]*)?\)\s*", re.DOTALL)
_LIST = re.compile(ASSIGNMENT + r"(?:\[|c\()(.*)[\])]\s*", re.DOTALL)
_SPACED = re.compile(r"\s*\[([^\[\],]+|(?:\s*\[[^\[\],]+\])+)\]\s*")
_NUMBERED_LINE = re.compile(r"\s*\[(\d{1,9})\] (.*)")
_ITEM = re.compile(r""""[^"]*"|'[^']*'|\S+""")


def printed_lines(text: str) -> str | None:
    """A line of comma-separated states for each sequence; None if the text is not such a list.

    >>> printed_lines("[[1 2]\\n [2 2]]").split()
    ['1,2', '2,2']
    """
    text = found[1] if (found := _ARRAY.fullmatch(text)) else text
    if (found := _LIST.fullmatch(text)) and "," in text and not re.search(r"\][^\s,\]]", text):
        lines = [" ".join(line.split()) for line in _inner_lists(found[1])]
    elif found := _SPACED.fullmatch(text):
        lines = [",".join(_ITEM.findall(line)) for line in _inner_lists(found[1])]
    elif items := _r_vector(text):
        lines = [",".join(items)]
    else:
        return None
    if any(re.search(r"(?:^|,) ?\.\.\.(?:,|$)", line) for line in lines):
        raise MarkovError("The list was printed with “...” for its middle. Save all of it as CSV.")
    return "\n".join(lines).replace("'", '"')


def _inner_lists(items: str) -> list[str]:
    return re.split(r"\]\s*,?\s*\[", items.strip("[] \r\n"))


def _r_vector(text: str) -> list[str]:
    """R opens each line with the place of its first item, and ends a factor with its levels."""
    items: list[str] = []
    for line in re.split(r"\n(?:\d+ )?Levels:", text.strip())[0].splitlines():
        found = _NUMBERED_LINE.fullmatch(line)
        if not found or int(found[1]) != len(items) + 1:
            return []
        items += ["NA" if item == "<NA>" else item for item in _ITEM.findall(found[2])]
    return items if len(items) > text.strip().count("\n") + 1 else []
