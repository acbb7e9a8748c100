"""A chain as LaTeX and as Python."""

import re
from collections.abc import Sequence

from markov_core.chain.draft import MAX_EDITED_STATES
from markov_core.chain.entries import draft_of
from markov_core.document.snapshot import Snapshot
from markov_core.errors import MarkovError

_LATEX_TEXT = str.maketrans(
    {special: "\\" + special for special in "#$%&_{}"}
    | {
        "\\": r"\textbackslash{}",
        "^": r"\textasciicircum{}",
        "~": r"\textasciitilde{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        "\n": " ",
        "\r": " ",
    }
)


def latex_matrix(snapshot: Snapshot) -> str:
    """A labelled array for maths mode, by columns if the visitor writes it so. Needs amsmath."""
    draft = draft_of(snapshot.chain)
    if draft is None:
        raise MarkovError(
            f"LaTeX takes up to {MAX_EDITED_STATES} states. Download the CSV instead."
        )
    if snapshot.by_columns:
        draft = draft.transposed()
    names = [rf"\text{{{state.translate(_LATEX_TEXT)}}}" for state in draft.rows]
    rows = [
        " & ".join([name, *map(_latex_number, cells)])
        for name, cells in zip(names, draft.cells, strict=True)
    ]
    opening = rf"\begin{{array}}{{r|{'c' * len(names)}}}"
    header = " & ".join(["", *names]) + r" \\ \hline"
    return "\n".join([opening, header, " \\\\\n".join(rows), r"\end{array}"])


def _latex_number(cell: str) -> str:
    cell = re.sub(r"(\d+)/(\d+)", r"\\tfrac{\1}{\2}", cell)
    return re.sub(r"e(-?)0*(\d+)", r" \\times 10^{\1\2}", cell)


def python_snippet(snapshot: Snapshot, view: Sequence[str]) -> str:
    """A script that makes `chain`, `start`, `seed` and `places`, then runs the lines of `view`."""
    chain, draft = snapshot.chain, draft_of(snapshot.chain)
    if draft is None:
        making = ['chain = mc.read_matrix("chain.json")  # Download this file from Share.']
    else:
        rows = map(list, draft.cells) if chain.is_exact else chain.matrix.tolist()
        lines = [f"    {row!r}," for row in rows]
        making = [
            "matrix = [",
            *lines,
            "]",
            f"chain = mc.MarkovChain(matrix, {list(chain.states)!r})",
        ]
    places = {
        name: (round(float(x), 3), round(float(y), 3)) for name, (x, y) in snapshot.places.items()
    }
    settings = {"start": snapshot.start, "seed": snapshot.seed, "places": places if draft else None}
    used = [f"{name} = {value!r}" for name, value in settings.items() if name in "\n".join(view)]
    return "\n".join(["import markov_core as mc", "", *making, *used, *view, ""])
