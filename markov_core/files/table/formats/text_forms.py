"""Text that is not a table: lists as Python, NumPy and R print them, FASTA, and prose."""

import re
from typing import Any

from markov_core.errors import MarkovError

ASSIGNMENT = r"\s*(?:[\w.]{1,40}\s*(?:=|<-)\s*)?"
"""The `name =` or `name <-` that may open pasted code."""
FASTA = re.compile(r"(?:\s*;.*\n)*\s*>.*\s+[A-Za-z*-]{2,}[A-Za-z*\- \t]*(?:[\r\n]|\Z)")

_ARRAY = re.compile(ASSIGNMENT + r"(?:\w+\.)?array\((\[.*\])(?:,\s*\w+=[^\[\]]*)?\)\s*", re.DOTALL)
_LIST = re.compile(ASSIGNMENT + r"(?:\[|c\()(?!.*\][^\s,\]])(?=.*,)(.*)[\])]\s*", re.DOTALL)
_SPACED = re.compile(r"\s*\[([^\[\],]+|(?:\s*\[[^\[\],]+\])+)\]\s*")
_R_VECTOR = re.compile(r"\s*(\[1\] .*(?:\n *\[(?!2\])\d+\] .*)*+)(?s:\n[\d ]*Levels:.*)?\s*")
_WORD_OF_PROSE = re.compile(r"""[("“‘'_]*[^\W\d_]+(?:[-'’—]+[^\W\d_]+)*[.,;:!?)"”’'_]*""")


def printed_lines(text: str) -> str | None:
    """A line of comma-separated states for each sequence; None if the text is not such a list.

    >>> printed_lines("[[1 2]\\n [2 2]]").split()
    ['1,2', '2,2']
    """
    if found := _R_VECTOR.fullmatch(text):  # Each line opens with the place of its first item.
        text = "[" + re.sub(r"(?m)^ *\[\d+\]", "", found[1]).replace("<NA>", "NA") + "]"
    text = found[1] if (found := _ARRAY.fullmatch(text)) else text
    if not (found := _LIST.fullmatch(text) or _SPACED.fullmatch(text)):
        return None
    if re.search(r"[\s,]\.\.\.[\s,]", text):
        raise MarkovError("The list was printed with “...” for its middle. Save all of it as CSV.")
    rows = re.split(r"\]\s*,?\s*\[", found[1].strip("[] \r\n").replace("'", '"'))
    mark = " " if "," in text else ","
    return "\n".join(mark.join(re.findall(r'"[^"]*",?|\S+', row)) for row in rows)


def fasta_rows(text: str, upper: bool) -> tuple[list[list[str]], dict[str, Any]]:
    """A row for each record, and the choices that read them. Lower case only marks repeats."""
    rows = [["record", "sequence"]]
    for record in re.split(r"[\r\n]>", "\n" + text.lstrip())[1:]:
        name, *lines = record.splitlines() or [""]
        letters = "".join("".join(line for line in lines if line[:1] != ";").split()).rstrip("*")
        rows.append([name.strip().lstrip("# ") or "?", letters.upper() if upper else letters])
    found = dict[str, Any](header=1, layout="letters", state="sequence", merge_case=True)
    bases = re.fullmatch("[ACGTUN-]*", "".join(row[1][:1000] for row in rows[1:100]).upper())
    return rows, found | {"missing": ("N", "n", "-")} if bases else found


def is_prose(text: str) -> bool:
    """Running sentences of many different words, with no header or separators of a table."""
    lines = [line for line in text[:20_000].splitlines() if line.strip()]
    celled = [bool(re.search(r'\S\t|\w"?[,;|]"?[^\W\d]|>', line)) for line in lines]
    plain = list(filter(_WORD_OF_PROSE.fullmatch, tokens := text[:20_000].split()))
    stops = sum(bool(re.search(r"[.!?]\W*$", word)) for word in plain)
    worded = len(set(plain)) > 50 and 0.85 * len(tokens) < len(plain) < 80 * stops
    return worded and not celled[0] and 10 * sum(celled) <= len(lines)
