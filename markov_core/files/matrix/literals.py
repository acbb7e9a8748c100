"""Matrices pasted from code: Python, MATLAB, R and LaTeX. They are scanned, never evaluated."""

import math
import re
from html.entities import name2codepoint

from markov_core.errors import MarkovError, counted
from markov_core.files.export.latex_names import names_set_aside
from markov_core.files.table.printed import ASSIGNMENT

Grid = list[list[str]]


# Names in quotes are matched first, so that nothing inside them is taken for code.
_STRING = r""""[^"\n]*"|'[^'\n]*'"""
_COMMENT = re.compile(rf"({_STRING})|#.*|(?<![0-9])%.*|\.\.\.[ \t]*\n")
_FRACTION = re.compile(r"(?:\b\w{1,20}\.)?\b(?:Fraction|Rational|F)\(\s*(\d+)\s*,\s*(\d+)\s*\)")
_BRACKETED = re.compile(
    rf"(?:(?:from [\w.]+ )?import .*\n|\s)*+{ASSIGNMENT}(?:[\w.]{{1,40}}\(\s*)*[\[{{(]"
)
_R_CALL = re.compile(r"\b(matrix|rbind|cbind)\s*\(\s*(?:\w{1,40}\s*=\s*){0,1}(?:c\s*\(|[\d.])")
_R_VECTOR = re.compile(r"(?:(\w{1,40})\s*=\s*)?\bc\s*\(([^()]*)\)")
_R_PLACE = re.compile(r"\[,?(\d+),?\]")
_LATEX = re.compile(
    r"\\begin\{(?:\w{0,6}[mM]atrix\*?|(?:block)?array|tabular)\}(?:\[[\w, -]*\]|\{[lcr|@{} ]*\})?"
    r"|\\k?bordermatrix"
)
_LATEX_TURNED = re.compile(r"\\end\{\w+\}(?:\\right.)?\^\{?(?:\\mathsf|\\mathrm)?\{?(?:T|\\top)\b")
_GROUP = r"(\{[^{}]*\}|\w)"
_DICTIONARY = re.compile(rf"({_STRING}|\b\d+)\s*:\s*\{{([^{{}}]*)\}}")
_PAIR = re.compile(rf"({_STRING}|\b\d+)\s*:\s*([\d.][-+\d.e/ ]*+)\s*+(?:,|$)")
_LINK = re.compile(r"\s*(.+?)\s*(?:-{1,2}>|→)\s*(.+?)(?:[\s:,=]+([\d.][\d.,/%]*))?;?\s*")
_CELL = re.compile(rf"{_STRING}|[^\s,]+")


def literal_grid(text: str) -> Grid | None:
    """The cells of a literal, or None if the text is not code.

    >>> literal_grid("P = [.9 .1; 1/2 1/2]")
    [['.9', '.1'], ['1/2', '1/2']]
    """
    if latex := _LATEX.search(text):
        body = re.sub(r"\\(?:begin\{block\}\{[^{}]*\}|end\{block\})", "", text[latex.end() :])
        rows = _latex_grid(re.split(r"\\end\{|\\\]|\$\$", body)[0])
        return _turned(rows) if _LATEX_TURNED.search(text) else rows
    lines = [line for line in text.splitlines() if line.strip() and line[0] != "#"]
    if lines and all(len(line) < 200 and _LINK.fullmatch(line) for line in lines):
        links = [[c for c in found.groups() if c] for found in map(_LINK.fullmatch, lines) if found]
        if not any(re.search("->|→", cell) for link in links for cell in link):
            return [["from", "to", "value"][: max(map(len, links))], *links]
    code = _FRACTION.sub(r"\1/\2", _COMMENT.sub(lambda found: found[1] or " ", text)).strip()
    if call := _R_CALL.search(code):
        return _r_grid(call[1], code, call.start())
    if moves := dictionary_grid(code):
        return moves
    if re.match(r"\[,1\]|(.*\n)?\s*\[1,\]", code):
        return _rows(_R_PLACE.sub(r"\1", code).splitlines())
    if _BRACKETED.match(code):
        return _bracketed_grid(code)
    if ";" in code and "\n" not in code and re.fullmatch(r"[-+\d.eE/%,;\s]+", code):
        return _rows(code.split(";"))
    return None


def _cells(row: str) -> list[str]:
    cells = _CELL.findall(" ".join(row.split()).replace(" / ", "/"))
    return [cell[1:-1] if re.fullmatch(_STRING, cell) else cell for cell in cells]


def _rows(lines: list[str]) -> Grid:
    return [cells for line in lines if (cells := _cells(line))]


def _bracketed_grid(code: str) -> Grid | None:
    opening = re.search(r"[\[{]", code) or re.search(r"\((?=\s*\()", code)
    if not opening:
        return None
    depth, end = 0, None
    for bracket in re.compile(r"[\[\]{}()]").finditer(code, opening.start()):
        depth += 1 if bracket[0] in "[{(" else -1
        if not depth:
            end = bracket.start()
            break
    if end is None:
        raise MarkovError("A bracket is never closed. Paste the whole matrix.")
    inside, after = code[opening.end() : end], code[end + 1 :]
    if re.match(r",?\s*\n\s*\[", after):
        inside, after = code[opening.start() :], ""  # A bracket for each row and none around them.
    elif re.match(r"[\s,;]*+(\.?\d|[(\[])", after):
        return None  # A table whose first name has brackets, such as (0, 1].
    rows = _rows(re.findall(r"[\[{(]([^\[\]{}()]*)[\]})]", inside) or re.split(r"[;\n]", inside))
    if not rows:
        raise MarkovError("The matrix is empty. Put its numbers between the brackets.")
    if re.match(r"\s*\)?(\.?'|\.T\b)", after):
        rows = _turned(rows)
    names = re.search(r"\b(?:states|index|columns)\s*=\s*\[([^\]]*)\]", after)
    return [_cells(names[1]), *rows] if names else rows


def dictionary_grid(code: str) -> Grid | None:
    """A row for each state, as in {"sun": {"sun": 0.9, "rain": 0.1}}."""
    if not re.match(ASSIGNMENT + r"\{\s*" + _DICTIONARY.pattern, code):
        return None
    rows, rest = _DICTIONARY.findall(code), _DICTIONARY.sub("", code)
    if ":" in rest or any(_PAIR.sub("", pairs).strip() for _, pairs in rows):
        return None
    moves = [[name, *pair] for name, pairs in rows for pair in _PAIR.findall(pairs)]
    return [["from", "to", "value"], *(_cells(" ".join(move)) for move in moves)]


def _turned(rows: Grid) -> Grid:
    """Ragged rows stay as they are, for the caller to report."""
    return [list(row) for row in zip(*rows, strict=True)] if len(set(map(len, rows))) == 1 else rows


def _r_grid(function: str, code: str, start: int) -> Grid:
    vectors = [(name, _cells(cells)) for name, cells in _R_VECTOR.findall(code, start)]
    quoted_names = re.search(r"""\bc\s*\((\s*["'][^()]*)\)""", code)
    names = _cells(quoted_names[1]) if quoted_names else []
    vectors = [(name, cells) for name, cells in vectors if cells != names]
    if not vectors:
        raise MarkovError("The R matrix has no numbers in c(...). Paste the whole matrix.")
    if function == "matrix":
        numbers = vectors[0][1]
        size = math.isqrt(len(numbers))
        if size * size != len(numbers) or not numbers:
            raise MarkovError(
                f"The R matrix has {counted(len(numbers), 'value')}, which make no square. "
                "Give one value for each pair of states."
            )
        rows = [numbers[first : first + size] for first in range(0, len(numbers), size)]
        by_rows = re.search(r"\bbyrow\s*=\s*T", code) is not None
    else:
        rows, by_rows = [cells for _, cells in vectors], function == "rbind"
        names = names or [name for name, _ in vectors if name]
    if by_rows == bool(re.search(r"\bt\(\s*$", code[:start])):
        rows = _turned(rows)
    return [names, *rows] if names else rows


def latex_arithmetic(latex: str) -> str:
    r"""LaTeX as it would be typed in a cell.

    >>> latex_arithmetic(r"\frac{\lambda}{\lambda + 1}"), latex_arithmetic(r"\tfrac12")
    ('λ/(λ + 1)', '1/2')
    """

    def greek(found: re.Match[str]) -> str:
        letter = chr(name2codepoint.get(found[1], 0))
        return letter if "Α" <= letter <= "ω" else found[0]

    def bracketed(group: str) -> str:
        inside = group.strip("{} ")
        return inside if re.fullmatch(r"[\d.]+|\w", inside) else f"({inside})"

    def fraction(found: re.Match[str]) -> str:
        ratio = f"{bracketed(found[1])}/{bracketed(found[2])}"
        return f"({ratio}){found[3]}" if found[3] else ratio

    text = re.sub(r"\\(?:var)?([A-Za-z]+)", greek, latex)
    text = re.sub(r"(?<=\d)\s?\\(?:times|cdot) ?10\^\{?(-?\d+)\}?", r"e\1", text)
    text = re.sub(r"_\{(\w+)\}", r"_\1", text)
    text = re.sub(r"\^(\{[^{}]*\})", lambda found: "^" + bracketed(found[1]), text)
    text = re.sub(rf"\\[td]?frac\s*{_GROUP}\s*{_GROUP}(\s*[\w(])?", fraction, text)
    text = re.sub(r"\\(?:times|cdot)\b(?!s)", "*", text)
    return re.sub(r"\\(?:hline|\w+rule|left|right|[,;!])|[{}$~]|\\(?=%)", "", text)


def _latex_grid(body: str) -> Grid:
    body, names = names_set_aside(body.replace("\0", ""), "\0{}\0")
    rows = re.split(r"\\\\(?:\[[\d. ]+\w\w\])?|\\cr\b", body.replace(r"\backslash", "\\"))
    rows = [latex_arithmetic(row) for row in rows]
    return [
        [re.sub("\0(\\d+)\0", lambda m: names[int(m[1])], cell.strip()) for cell in row.split("&")]
        for row in rows
        if row.strip()
    ]
