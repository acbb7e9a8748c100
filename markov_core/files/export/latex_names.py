"""States' names as LaTeX text, and back."""

import re

_LATEX_ESCAPES = {special: "\\" + special for special in "#$%&_{}"} | {
    "\\": r"\textbackslash{}",
    "^": r"\textasciicircum{}",
    "~": r"\textasciitilde{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
}
_LATEX_TEXT = str.maketrans(_LATEX_ESCAPES | {"\n": " ", "\r": " "})
_UNESCAPED = {escape: sign for sign, escape in _LATEX_ESCAPES.items()}
_LATEX_NAME = re.compile(
    r"\\(?:text(?:rm|bf|it)?|math(?:rm|bf|it)|mbox)\{((?:\\\w+\{\}|\\.|[^{}\\])*+)\}"
)


def latex_text(name: str) -> str:
    """Users' text for maths mode, where it stays text."""
    return rf"\text{{{name.translate(_LATEX_TEXT)}}}"


def names_set_aside(latex: str, mark: str) -> tuple[str, list[str]]:
    """The LaTeX with a numbered `mark` in the place of each name, and the names as plain text."""
    names: list[str] = []

    def set_aside(found: re.Match[str]) -> str:
        names.append(re.sub(r"\\\w+\{\}|\\.", lambda m: _UNESCAPED.get(m[0], m[0][1:]), found[1]))
        return mark.format(len(names) - 1)

    return _LATEX_NAME.sub(set_aside, latex), names
