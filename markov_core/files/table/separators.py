"""Which mark separates the cells of a text, and splitting on it."""

import csv
import io
import re
from collections import Counter

from markov_core.errors import MarkovError, quoted
from markov_core.files.table.cells import is_number

SEPARATORS = {"tab": "\t", "semicolon": ";", "bar": "|", "comma": ",", "space": " ", "none": ""}
ARROWS = r"-{1,2}>|=>|>{1,2}|[→›»⇒]"
ARROW = rf"\s*(?:{ARROWS})\s*"
UNUSED_MARK = "\x1f"
"""Stands in for no separator."""

_DECLARED = re.compile(r'\A"?sep=(.)"?[,;\t]*(?=[\r\n]|\Z)', re.IGNORECASE)
_QUOTED = re.compile(r'"(?<![^\s,;|]")[^"]*(?:""[^"]*)*"')
_DECIMAL_COMMAS = re.compile(r"(?!.*(?::|, |[^\W\d],\w)).*(?:\d,\d+%? +[-+]?\d|\d +[-+]?\d+,\d)")
_PATH = re.compile(rf"[^\s<>=-]{ARROW}[^\s=]|^\w[\w -]*+(?<= )([^\w\s?.*%]++) \w")

csv.field_size_limit(2**31 - 1)  # A genome can be one cell.


def named_separator(name: str) -> str:
    """The mark for a name in `SEPARATORS`, or a single character as itself."""
    mark = SEPARATORS.get(name, "\t" if name == r"\t" else name)
    if len(mark) > 1 or not mark.isascii() or mark in ('"', "\r", "\n", "\0"):
        known = ", ".join(SEPARATORS)
        raise MarkovError(f"{quoted(name)} is not a separator. Give one character, or {known}.")
    return mark


def find_separator(text: str) -> str:
    r"""The mark between cells; "" if each line is one cell.

    CleverCSV chooses among the marks that occur. It cannot know that a comma is a decimal mark,
    or that a space is inside a name, so those two cases are taken from it.

    >>> [find_separator(t) for t in ("0,5;0,5", "0,5 0,5", "a, b", "El Nino\nNeutral\nEl Nino")]
    [';', ' ', ',', '']
    """
    if declared := _DECLARED.match(text):
        return named_separator(declared[1])
    lines = [line[:20_000] for line in _QUOTED.sub("q", text).splitlines() if line.strip()]
    lines = [line for line in lines if not line.startswith(("#", "```"))] or lines
    lines = lines[:: len(lines) // 1_000 + 1]
    mark = "".join(marks := [mark for mark in "\t;|," if any(mark in line for line in lines)])
    if marks[1:] or not all(mark in line for line in lines):
        import clevercsv  # It is slow to import, and most files leave it nothing to decide.

        sample = "\n".join(line[:500] for line in lines[:: len(lines) // 50 + 1])
        dialect = clevercsv.Detector().detect(re.sub(r"[\"'~\\\0]", "q", sample), marks)
        mark = dialect.delimiter or "" if dialect else marks[0]
    decimal = [bool(_DECIMAL_COMMAS.match(line[:200])) for line in lines if "," in line]
    if mark == "," and 2 * sum(decimal) > len(decimal):
        return " "
    headed = mark == "," and lines[2:] and "," not in lines[0]
    if headed and all(is_number(line) or line == "NA" for line in lines[1:]):
        return ""  # Under a single heading, 1,5 is a number and not two cells.
    return mark or " " * _spaces_separate(lines)


def _spaces_separate(lines: list[str]) -> bool:
    """They do not in names that recur whole, around a path's arrows, or in HTTHT HHTTT THT."""
    rows = [tuple(line.lower().split()) for line in lines]
    several, words = sum(len(row) > 1 for row in rows), [word for row in rows for word in row]
    titled = len(rows) > 4 and several <= 2 and len(rows[-2]) == 1
    if titled or 2 * sum(bool(_PATH.search(line)) for line in lines) >= several:
        return False
    sizes = {len(word) for word in words[:-1]}
    if len(sizes) == 1 and min(sizes) >= 5 and len(set("".join(words))) <= 4 and len({*words}) > 2:
        return False
    seen = Counter(rows)
    repeated = [row for row in seen if seen[row] > 1]
    used = {word for row in repeated for word in row}
    names = all(len(set(row)) == len(row) <= 5 for row in repeated) and max(map(len, words)) > 1
    common = 2 * sum(map(seen.__getitem__, repeated)) > len(rows) and len(repeated) <= len(used) + 1
    return not (names and common) or 2 * sum(row[:-1] in seen for row in repeated) > len(repeated)


def split_rows(text: str, separator: str, first_line: int = 1) -> list[list[str]]:
    """A row for each line, its cells stripped. Lines that a quoted cell runs on to have none."""
    lines = [*io.StringIO(_DECLARED.sub("", text, 1), newline=None)]
    if separator == " ":
        gaps = "\t" if " " in text else "[\t\xa0]"  # Beside spaces, no-break ones are within cells.
        lines = [re.sub(gaps, " ", line.strip()) for line in lines]
    rows: list[list[str]] = []
    # A last line of our own shows whether a quotation mark was left open.
    reader = csv.reader([*lines, "\n"], delimiter=separator or UNUSED_MARK, skipinitialspace=True)
    for row in reader:
        line = first_line + len(rows)
        rows += [list(map(str.strip, row or [""]))] + [[]] * (reader.line_num - len(rows) - 1)
    if row:
        raise MarkovError(
            f"Line {line:,} opens a quotation mark that is never closed. "
            "Close it, or check that the file was not cut short."
        )
    return rows[:-1]
