"""Which mark separates the cells of a text, and splitting on it."""

import csv
import io
import re
from collections import Counter

from markov_core.errors import MarkovError, quoted

SEPARATORS = {"tab": "\t", "semicolon": ";", "bar": "|", "comma": ",", "space": " ", "none": ""}
ARROW = r"\s*(?:-{1,2}>|=>|>{1,2}|[→›»⇒])\s*"
UNUSED_MARK = "\x1f"
"""Stands in for no separator."""

_LINE_END = re.compile(r"\r\n|\r|\n")
_DECLARED = re.compile(r'"?sep=(.)"?[,;\t]*(?=[\r\n]|\Z)', re.IGNORECASE)
_QUOTED = re.compile(r'(?<![^\s,;|])"[^"]*(?:""[^"]*)*"')
_SPACED_CELL = re.compile(r'"((?:[^"]|"")*)"(?!\S)|(\S+)')
_SPACED_DECIMALS = re.compile(r"\d,\d+%? +[-+]?\d|\d +[-+]?\d+,\d")
_BETWEEN_WORDS = re.compile(rf"[^\s<>=-]{ARROW}[^\s=]|^\w[\w -]*+(?<= )([^\w\s?.*%]++) \w")
_LINES_JUDGED = 1_000
_LINE_JUDGED = 20_000  # In characters.
_LONGEST_LABEL = 5  # In words.

csv.field_size_limit(2**31 - 1)  # A genome can be one cell.


def named_separator(name: str) -> str:
    """The mark for a name in `SEPARATORS`, or a single character as itself."""
    mark = SEPARATORS.get(name, "\t" if name == r"\t" else name)
    if len(mark) > 1 or not mark.isascii() or mark in ('"', "\r", "\n", "\0"):
        raise MarkovError(
            f"{quoted(name)} is not a separator. Give one character, or {', '.join(SEPARATORS)}."
        )
    return mark


def find_separator(text: str) -> str:
    r"""The mark between cells; "" if each line is one cell.

    >>> [find_separator(t) for t in ("0,5;0,5", "0,5 0,5", "a, b", "El Nino\nNeutral\nEl Nino")]
    [';', ' ', ',', '']
    """
    if declared := _DECLARED.match(text):
        return named_separator(declared[1])
    unquoted = _QUOTED.sub("q", text) if '"' in text else text
    lines = [line[:_LINE_JUDGED] for line in _LINE_END.split(unquoted) if line.strip()]
    lines = [line for line in lines if not line.startswith(("#", "```"))] or lines
    lines = lines[:: len(lines) // _LINES_JUDGED + 1]
    marks = [mark for mark in "\t;|," if any(mark in line for line in lines)]
    mark = "".join(marks)
    if marks and (len(marks) > 1 or not all(mark in line for line in lines)):
        import clevercsv  # It is slow to import, and most files leave it nothing to decide.

        sample = "\n".join(line[:500] for line in lines[:: len(lines) // 50 + 1])
        dialect = clevercsv.Detector().detect(re.sub(r"[\"'~\\\0]", "q", sample), marks)
        mark = dialect.delimiter or "" if dialect else marks[0]
    spaced = [line for line in lines if _SPACED_DECIMALS.search(line) and ", " not in line]
    worded = any(":" in line or re.search(r"[^\W\d],\w", line) for line in spaced)
    if mark == "," and 2 * len(spaced) > len(lines) and not worded:
        return " "
    return mark or (" " if _spaces_separate(lines) else "")


def _spaces_separate(lines: list[str]) -> bool:
    """Spaces may instead be inside labels, such as "light rain", or around a path's arrows."""
    rows = [tuple(line.lower().split()) for line in lines]
    several = [row for row in rows if len(row) > 1]
    if not several or 2 * sum(bool(_BETWEEN_WORDS.search(line)) for line in lines) >= len(several):
        return False
    if len(rows) > 4 and len(several) <= 2 and len(rows[-2]) == 1:
        return False  # A title or header above one column.
    if _in_blocks_of_letters([word for row in rows for word in row]):
        return False
    seen = Counter(rows)
    repeated = [row for row in seen if seen[row] > 1]
    words = {word for row in repeated for word in row}
    extended = sum(row[:-1] in seen for row in repeated)
    return 2 * extended > len(repeated) or not (
        2 * sum(seen[row] for row in repeated) > len(rows)
        and len(repeated) <= len(words) + 1
        and all(len(set(row)) == len(row) <= _LONGEST_LABEL for row in repeated)
        and not all(len(word) == 1 for word in words)
    )


def _in_blocks_of_letters(words: list[str]) -> bool:
    """Such as HTTHT HHTTT THT."""
    even = len(words[0]) >= 5 and all(len(word) == len(words[0]) for word in words[:-1])
    return even and len(words) > 2 and len(set("".join(words))) <= 4 and len(set(words)) > 2


def split_rows(text: str, separator: str, first_line: int = 1) -> list[list[str]]:
    """A row for each line, its cells stripped. Lines that a quoted cell runs on to are empty."""
    if first_line == 1 and (declared := _DECLARED.match(text)):
        text = text[declared.end() :]
    lines = io.StringIO(text, newline=None)
    if separator == " ":
        return [_spaced_cells(line) for line in lines]
    rows: list[list[str]] = []
    # A last line of our own shows whether a quotation mark was left open.
    reader = csv.reader([*lines, "\n"], delimiter=separator or UNUSED_MARK, skipinitialspace=True)
    for row in reader:
        line = first_line + len(rows)
        rows.append(list(map(str.strip, row)))
        if reader.line_num > len(rows):
            rows += [[] for _ in range(reader.line_num - len(rows))]
    if row:
        raise MarkovError(
            f"Line {line:,} opens a quotation mark that is never closed. "
            "Close it, or check that the file was not cut short."
        )
    return rows[:-1]


def _spaced_cells(line: str) -> list[str]:
    if '"' not in line:
        return line.split()
    return [bare or inside.replace('""', '"') for inside, bare in _SPACED_CELL.findall(line)]
