"""A chain as LaTeX and as Python."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np

from markov_core.chain.editing.draft import MAX_EDITED_STATES, draft_of
from markov_core.document.chain_model import ChainModel
from markov_core.errors import MarkovError
from markov_core.files.export.latex_names import latex_text as latex_text
from markov_core.probabilities import format_cell, parse_number


def latex_matrix(model: ChainModel) -> str:
    """A labelled array for maths mode, by columns if the visitor writes it so. Needs amsmath."""
    draft = draft_of(model.chain)
    if draft is None:
        raise MarkovError(
            f"LaTeX takes up to {MAX_EDITED_STATES} states. Download the CSV instead."
        )
    if draft.rates:
        totals = {(at, at): format_cell(-sum(draft.numbers(at))) for at in range(len(draft.rows))}
        draft = replace(draft, rates=False).with_cells(totals)
    if any("/" in cell for row in draft.cells for cell in row):  # Beside 1/3, a half is 1/2.
        cells = tuple(tuple(str(parse_number(cell)) for cell in row) for row in draft.cells)
        draft = replace(draft, cells=cells)
    draft = replace(draft, cells=tuple(tuple(map(latex_number, row)) for row in draft.cells))
    with suppress(MarkovError):  # It has no formulas, so the numbers stand.
        draft = draft.with_cells(_cells_in_letters(model))
    if model.by_columns:
        draft = draft.transposed()
    names = list(map(latex_text, draft.rows))
    rows = [" & ".join([name, *cells]) for name, cells in zip(names, draft.cells, strict=True)]
    opening = rf"\begin{{array}}{{r|{'c' * len(names)}}}"
    ways = ("to", "from") if model.by_columns else ("from", "to")
    header = " & ".join([r" \backslash ".join(map(latex_text, ways)), *names]) + r" \\ \hline"
    return "\n".join([opening, header, " \\\\\n".join(rows), r"\end{array}"])


def _cells_in_letters(model: ChainModel) -> dict[tuple[int, int], str]:
    if not (model.family and model.letters):
        return {}
    from markov_core.family.symbolic.typesetting import as_latex  # Only formulas wait for SymPy.

    table = model.family.formulas(lambda chain: chain.to_frame(exact=True), **model.held_values)
    cells = np.ndenumerate(table.to_numpy())
    return {(at[0], at[1]): as_latex(entry) for at, entry in cells if entry.free_symbols}


def latex_number(cell: str) -> str:
    cell = re.sub(r"(\d+)/(\d+)", r"\\tfrac{\1}{\2}", cell)
    return re.sub(r"e(-?)0*(\d+)", r" \\times 10^{\1\2}", cell)


def python_snippet(model: ChainModel | None, view: Sequence[str]) -> str:
    """A script that makes `chain`, `start`, `seed` and `places`, then runs the lines of `view`."""
    if model is None:
        return "\n".join(["import markov_core as mc", "", *view, ""])
    chain, draft = model.chain, draft_of(model.chain)
    if draft is None:
        making = ['chain = mc.read_matrix("chain.csv")  # Download this file from Share.']
    else:
        rows = map(list, draft.cells) if chain.is_exact else chain.matrix.tolist()
        lines = [f"    {row!r}," for row in rows]
        unit = f", unit={chain.unit!r}" if chain.named_unit else ""
        making = [
            "matrix = [",
            *lines,
            "]",
            f"chain = mc.{type(chain).__name__}(matrix, {list(chain.states)!r}{unit})",
        ]
    places = {
        name: (round(float(x), 3), round(float(y), 3)) for name, (x, y) in model.places.items()
    }
    settings = {"start": model.start, "seed": model.seed, "places": places or None}
    used = [f"{name} = {value!r}" for name, value in settings.items() if name in "\n".join(view)]
    return "\n".join(["import markov_core as mc", "", *making, *used, *view, ""])
