"""What a console or a journal prints around a matrix: prompts, a common factor, standard errors."""

import re
from fractions import Fraction

from markov_core.errors import MarkovError, quoted
from markov_core.family.expressions import parse_expression
from markov_core.files.matrix.literals import latex_arithmetic
from markov_core.files.matrix.typed import is_value
from markov_core.files.table.body import TOP_LINES

_OUTPUT = re.compile(r"(?m)^(?:##|#>)(?: |$)")
_PROMPT = r"(?:>{1,3}|julia>|In ?\[\d+\]:)"
_COMMANDS = re.compile(rf"\s*(?:{_PROMPT} .*\n(?:(?:\+|\.\.\.) .*\n)*+)++")
_ECHO = re.compile(
    rf"(?m)^```.*|^Out ?\[\d+\]:|^{_PROMPT} *\r?$|^\d+ ?[×x] ?\d+ .{{0,40}}(?:Matrix|Array).*"
)
_TYPOGRAPHY = re.compile(
    r"(\\text\{[^{}]*\})"  # A name in LaTeX stays as it is.
    r"|(?<![^\s,;|&\[(])–(?=\.?\d)|(?<=\d)·(?=\d)|[⎛-⎦\uf8eb-\uf8fb]"
)
_PLAIN_SIGNS = {"–": "-", "·": "."}
_NUMBER = r"\(?[\d.]{1,20}(?:e[-+]?\d+)?(?: ?/ ?[\d.]{1,20})?\)?"
_BEFORE_LATEX = r"(?:\\cdot|\\times|\s){0,9}(?=(?:\\left.\s?)?\\begin\{(?:.?matrix|array))"
_FACTORS = (
    r"(?m)^ *(1\.0e[-+]\d+) \* *\r?$",
    rf"(?:\A|(?<==)|(?<=<-)) *({_NUMBER}) ?\* ?(?=[\w.]{{0,40}}[(\[])",
    rf"(?<=[\])]) ?([/*] ?{_NUMBER})(?=;?\s*\Z)",
    rf"(?<==)\s{{0,9}}+((?!\\left.\s?\\begin|\\begin|\{{)[^=$&]{{1,60}}?){_BEFORE_LATEX}",
    rf"(\\[td]?frac[^=$&]{{2,60}}?){_BEFORE_LATEX}",
)
_BRACKETED = r"\([-−.\d][-−–\d.,;% ]{0,40}\)"
_REMARK = re.compile(
    rf"(?m)(?<![^\s,;|])([-−]?[\d.]{{1,20}}%?)(?:[*†‡]{{1,3}}(?: ?{_BRACKETED})?| ?{_BRACKETED})"
    r"(?![^\s,;|])|^(?:[ \t,;]*+\([\d.]+\))++[ \t\r]*$"
)


def without_console(text: str) -> str:
    r"""The output alone or, if there is none, the command.

    >>> without_console("> P\n1 0\n0 1\n> ").split()
    ['1', '0', '0', '1']
    """
    if 1 < len(_OUTPUT.findall(text)) >= text.strip().count("\n"):  # One line may be the command.
        text = "\n".join(_OUTPUT.sub("", at) for at in text.splitlines() if _OUTPUT.match(at))
    if commands := _COMMANDS.match(text + "\n"):
        output = text[commands.end() :]
        typed = re.sub(rf"(?m)^(?:{_PROMPT}|\+|\.\.\.) ", "", text)
        text = output if re.search(r"\d", output) else typed
    return _ECHO.sub("", text)


def in_plain_type(text: str) -> str:
    """Without a printer's minus signs, raised points and tall brackets."""
    return _TYPOGRAPHY.sub(lambda found: _PLAIN_SIGNS.get(found[0], found[1] or ""), text)


def without_factor(text: str) -> tuple[str, Fraction]:
    """The matrix, and the number by which all of it is multiplied.

    >>> without_factor("Q = [-1 1; 2 -2] / 4")
    ('Q = [-1 1; 2 -2]', Fraction(1, 4))
    """
    for way in _FACTORS:
        if (found := re.search(way, text)) and (written := latex_arithmetic(found[1]).strip()):
            factor = parse_expression("1" * written.startswith(("/", "*")) + written)
            if factor.letters:
                raise MarkovError(
                    f"The matrix has the factor {quoted(written)}. Put it in each cell."
                )
            return text[: found.start()] + text[found.end() :], Fraction(factor.value())
    return text, Fraction(1)


def without_annotations(text: str) -> tuple[str, tuple[str, ...]]:
    """A paper's table without the stars, errors and intervals beside its numbers, and a note."""
    text, count = _REMARK.subn(lambda found: found[1] or "", text)
    return text, ("Left out the stars and brackets beside the numbers.",) * bool(count)


def with_spaced_names(rows: list[list[str]]) -> list[list[str]]:
    """Rows that were split at spaces, with names of several words joined again."""
    if sum(map(bool, rows)) > max(map(len, rows), default=0) + TOP_LINES:
        return rows  # It is no square.
    body = [at for at, row in enumerate(rows) if row[2:] and all(map(is_value, row[-2:]))]
    size = len(body)
    names = [" ".join(rows[at][:-size]) for at in body]
    if size < 2 or not all(names) or " " not in "".join(names):
        return rows
    if not all(is_value(c) for at in body for c in rows[at][-size:]):
        return rows
    top = max((at for at in range(body[0]) if rows[at]), default=None)
    spelled = " ".join(names).split()
    if any(map(is_value, spelled)) if top is None else rows[top][-len(spelled) :] != spelled:
        return rows
    joined = {at: [name, *rows[at][-size:]] for at, name in zip(body, names, strict=True)}
    if top is not None:
        joined[top] = [*rows[top][: -len(spelled)], *names]
    return [joined.get(at, row) for at, row in enumerate(rows)]


def unwrapped(rows: list[list[str]]) -> list[list[str]]:
    """A wide matrix is printed in blocks of columns. MATLAB's have no names."""
    lines = [row[:-1] if row[-1] == "\\" else row for row in rows if row and row[-1] != "="]
    heads = [at for at, row in enumerate(lines) if row[:1] in (["Column"], ["Columns"])]
    firsts = [row[:1] for row in lines]
    if named := not heads[1:] and lines[3:] and firsts[1] in firsts[3:]:
        heads = list(range(0, len(lines), firsts.index(firsts[1], 3) - 1))
    blocks = [lines[a:b] for a, b in zip(heads, [*heads[1:], len(lines)], strict=False)]
    if len(blocks) < 2 or len(set(map(len, blocks))) > 1:
        return rows
    header, *body = zip(*blocks, strict=True)
    if not named:
        return [[cell for part in parts for cell in part] for parts in body]
    names = [cell for part in header for cell in part]
    if len(names) != len(body) or any(len({part[0] for part in parts}) > 1 for parts in body):
        return rows
    return [names, *([parts[0][0], *(c for part in parts for c in part[1:])] for parts in body)]
