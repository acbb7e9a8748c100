"""Matrices pasted from code: Python, MATLAB, R and LaTeX. They are scanned, never evaluated."""

import math
import re
from html.entities import name2codepoint
from itertools import accumulate

from markov_core.errors import MarkovError
from markov_core.files.export.latex_names import names_set_aside
from markov_core.files.matrix.typed import Grid
from markov_core.files.table.cells import is_value
from markov_core.files.table.formats.text_forms import ASSIGNMENT

# Names in quotes are matched first, so that nothing inside them is taken for code.
_STRING = r""""[^"\n]*"|'[^'\n]*'"""
_COMMENT = r"#.*|(?<!\d)%.*|\.\.\. *(?:%.*)?\n|^(?:import|from|In|Out)\b ?[\w\[].*"
_PROMPT = r"^(?:>+|\+|\.\.\.) (?:[\w.]+$)?"
_FRACTION = r"(?:\b\w{1,20}\.)?\b(?:Fraction|Rational|F)\(\s*(\d+)\s*,\s*(\d+)\s*\)"
_CALLS = re.compile(ASSIGNMENT + r"(?:[\d./() ]+\* ?)?((?:[\w.]{1,40}\(\s*)*[\[{(])")
_R_CALL = re.compile(
    r"\b(?:t\(\s*)?(matrix|structure|rbind|cbind)\s*\((?=\s*(?:\w+\s*=\s*)?(?:c\s*\(|[\d.]))"
)
_VECTOR = re.compile(r"(?:\b(\w{1,40})\s*=\s*c?)?[\[{(]([^\[\]{}()]*)[\]})]")
_MOVES = re.compile(rf"({_STRING}|\b\d+)\s*:\s*\{{([^{{}}]*)\}}")
_LINK = re.compile(r"\s*([^>→]+?)\s*(?:-{1,2}>|→)\s*([^>→]+?)(?:[\s:,=]+([\d.][\d.,/%]*))?;?\s*")
_AROUND_LINK = re.compile(r'^\s*P\((.*)\)(?=\s*=)|\[\w+ ?= ?"?([\d./]+)"?\]')
_LATEX = (
    r"\\begin\{(?:\w*[mM]atrix\*?|\w*array|tabular)\}(?:\[.*?\]|\{[lcr|@{} ]*\})?|\\k?bordermatrix"
)
_FACTORS = (
    r"(?m)^ *1\.0e[-+]\d+ \*",  # As MATLAB prints it.
    r"\d\)? ?\* ?[\w.]*[(\[]|[\])] ?[/*] ?\(?[\d.]",
    r"(=|\\.?frac|\A(?=\d))[^=$&]{,60}?(?<!left)(?<=[\w}]) ?(\\left. ?)?\\begin\{(.?matrix|array)",
)
_TURNED = r"[\])](\.?'|\.T\b|\.transpose)|\A\w*\.?(transpose\(|DataFrame\(\s*\{)"
_GROUP = r"\s*(\{[^{}]*\}|\w)"


def literal_grid(text: str) -> Grid | None:
    """The cells of a literal, or None if the text is not code.

    >>> literal_grid("P = [.9 .1; 1/2 1/2]")
    [['.9', '.1'], ['1/2', '1/2']]
    """
    if latex := re.search(_LATEX, text):
        body = re.sub(r"\\begin\{block\}\{.*?\}", "", text[latex.end() :])
        body, *after = re.split(r"\\end\{\w+\*?\}|\\\]|\$\$", body)
        turned = re.match(r"(?:\\right.)?\^\{?(?:\\math..\{)?(?:T|\\top)\b", "".join(after))
        return _turned(_latex_grid(body), bool(turned))
    lines = [line for line in text.splitlines() if line.strip() and line[0] != "#"]
    lines = [_AROUND_LINK.sub(r"\1 \2", line[:200]) for line in lines]
    if lines and all(len(line) < 190 and _LINK.fullmatch(line) for line in lines):
        links = [found.groups() for found in map(_LINK.fullmatch, lines) if found]
        header = ("from", "to", "value" if any(link[2] for link in links) else None)
        return [[cell for cell in link if cell] for link in (header, *links)]
    code = re.sub(rf"(?m)({_STRING})|{_COMMENT}|{_PROMPT}", lambda found: found[1] or " ", text)
    code = re.sub(_FRACTION, r"\1/\2", re.sub(r"(?<=\d)//(?=\d)", "/", code)).strip()
    if re.match(ASSIGNMENT + r"\{\s*" + _MOVES.pattern, code) and ":" not in _MOVES.sub("", code):
        moves = [
            (name, *p.rsplit(":", 1)) for name, row in _MOVES.findall(code) for p in row.split(",")
        ]
        return [["from", "to", "value"], *(_cells(" ".join(m)) for m in moves if m[2:])]
    if re.search(r"(?m)^\s*\[1,\]|\[,1\]", text):  # As R prints it.
        return [*map(_cells, re.sub(r"(?m)^>.*|\[,?(\d+),?\]", r"\1", text).splitlines())]
    if call := _R_CALL.search(code):
        by_rows = call[1] == "rbind" or bool(
            re.search(r"(\bby[rR]ow\s*(=|<-)|\d\s*,)\s*T(RUE)?\b", code)
        )
        return _bracketed(code, call.start(), by_rows == call[0].startswith("t("), call[1])
    if call := re.search(r"=\s*((?:[\w.]{1,40}\(\s*)?\[\s*\[)", code) or _CALLS.match(code):
        return _bracketed(code, call.start(1))
    one_line = ";" in code and re.fullmatch(r"[-+\d.eE/%,; \t]+", code)
    return [*map(_cells, code.split(";"))] if one_line else None


def refuse_factor(code: str) -> None:
    """Dividing each row by its total undoes a common factor, but not for rates or letters."""
    if any(re.search(way, code) for way in _FACTORS):
        raise MarkovError("The matrix has a common factor. Multiply each cell by it.")


def _cells(row: str) -> list[str]:
    cells = re.findall(rf"{_STRING}|[^\s,]+", " ".join(row.split()).replace(" / ", "/"))
    return [cell[1:-1] if re.fullmatch(_STRING, cell) else cell for cell in cells]


def _bracketed(code: str, start: int, turned: bool = False, function: str = "") -> Grid | None:
    """The matrix is the statement at `start`. Its innermost brackets hold the rows or the names."""
    brackets = list(re.compile(r"[\[\]{}()]").finditer(code, start))
    depths = accumulate(1 if bracket[0] in "[{(" else -1 for bracket in brackets)
    ends = (bracket.end() for bracket, depth in zip(brackets, depths, strict=True) if not depth)
    next_row = re.compile(r",?\s*\n\s*\[")  # Rows in brackets may have none around them all.
    if not (end := next((end for end in ends if not next_row.match(code, end)), 0)):
        raise MarkovError("A bracket is never closed. Paste the whole matrix.")
    if re.match(r"[\s,;]*+(\.?\d|[(\[])", code[end:]):
        return None  # A table whose first name has brackets, such as (0, 1].
    worded = [pair for pair in _VECTOR.findall(code, 0, end) if _are_names(*pair)]
    vectors = [pair for pair in _VECTOR.findall(code, start, end) if not _are_names(*pair)]
    lines = re.split(r"[;\n]", vectors[0][1]) if len(vectors) == 1 else [v[1] for v in vectors]
    if not (rows := [row for row in map(_cells, lines) if row]):
        raise MarkovError("The matrix is empty. Put its numbers between the brackets.")
    rows = cut_into_rows(_cells(vectors[0][1])) if function in ("matrix", "structure") else rows
    rows = _turned(rows, turned or bool(re.search(_TURNED, code[start : end + 11])))
    names = _cells(worded[0][1]) if worded else [key for key, _ in vectors if key]
    keyed = {key: _cells(cells) for key, cells in worded}
    named = [[name, *row] for name, row in zip(keyed.get("index", names), rows, strict=False)]
    fits = len(names) == len(rows) == len(named)
    return [["", *keyed.get("columns", names)], *named] if fits else rows


def _are_names(key: str, cells: str) -> bool:
    quoted = cells.lstrip()[:1] in ("'", '"') and not all(map(is_value, _cells(cells)))
    return quoted or key in ("states", "index", "columns")


def cut_into_rows(cells: list[str]) -> Grid:
    size = math.isqrt(len(cells))
    return [cells[at : at + size] for at in range(0, len(cells), size)]


def _turned(rows: Grid, turned: bool) -> Grid:
    """Ragged rows stay as they are, for the caller to report."""
    even = len(set(map(len, rows))) == 1
    return [list(row) for row in zip(*rows, strict=True)] if turned and even else rows


def latex_arithmetic(latex: str) -> str:
    r"""LaTeX as it would be typed in a cell.

    >>> latex_arithmetic(r"\frac{\lambda}{\lambda + 1}"), latex_arithmetic(r"\tfrac12")
    ('λ/(λ + 1)', '1/2')
    """

    def greek(found: re.Match[str]) -> str:
        letter = chr(name2codepoint.get(found[1], 0))
        return letter if "Α" <= letter <= "ω" else found[0]

    for old, new in (
        (r"(?<=\d)\s?\\(?:times|cdot) ?10\^\{?(-?\d+)\}?", r"e\1"),
        (r"\\multi(?:column|row)\{\d+\}\{.*?\}|\\c(?:line|midrule)[(lr)]*\{.*?\}", ""),
        (r"\s*\\over\b\s*", "/"),
        (r"_\{(\w+)\}", r"_\1"),
        (r"\^\{([^{}]*)\}", r"^(\1)"),
        (rf"\\[a-z]*frac{_GROUP}{_GROUP}(?=\s*[\w(])", r"((\1)/(\2))"),
        (rf"\\[a-z]*frac{_GROUP}{_GROUP}", r"(\1)/(\2)"),
        (r"\\(?:times|cdot)\b", "*"),
        (r"\\(?:hline|\w+rule|left|right|[,;!])|[{}$~]|\\(?=%)", ""),
        (r"(?<!\w)\(([\d.]+|\w)\)", r"\1"),
    ):
        latex = re.sub(old, new, re.sub(r"\\(?:var)?([A-Za-z]+)", greek, latex))
    return latex


def _latex_grid(body: str) -> Grid:
    body, names = names_set_aside(body.replace("\0", ""), "\0{}\0")
    body = re.sub(r"(?<![\\\d])(?<!\d )%.*|(?<=\d) % ?[A-Za-z].*", "", body)  # Comments.
    rows = re.split(r"\\\\(?:\[[\d. ]+\w\w\])?|\\cr\b", body.replace(r"\backslash", "\\"))
    cells = (row.split("&") for row in map(latex_arithmetic, rows) if row.strip())
    return [[re.sub("\0(\\d+)\0", lambda m: names[int(m[1])], c.strip()) for c in r] for r in cells]
