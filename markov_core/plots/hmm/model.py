"""A hidden Markov model as a picture."""

import numpy as np
import plotly.graph_objects as go

from markov_core.hmm.definition import HmmDefinition
from markov_core.plots.diagram.digraph import digraph
from markov_core.plots.diagram.figure import diagram, scene_figure
from markov_core.plots.diagram.geometry import scene_of
from markov_core.plots.diagram.layout import Places
from markov_core.plots.heatmap import heatmap
from markov_core.plots.style import state_colour
from markov_core.probabilities import format_cell

MAX_DRAWN_EMISSIONS = 18
"""The most states times symbols in one diagram."""
SYMBOL_COLOUR = "#d9dce1"

_LONGEST_LABEL = 5


def fits_one_diagram(model: HmmDefinition) -> bool:
    return bool(model.symbols) and model.emission.size <= MAX_DRAWN_EMISSIONS


def hmm_diagram(model: HmmDefinition, height: int = 400) -> go.Figure:
    """The states in colour, with arrows to the symbols in grey.

    A model that emits numbers, or more symbols than one picture can hold, shows its states alone.
    """
    if not fits_one_diagram(model):
        return diagram(model.chain, height=height)
    n, m = model.emission.shape
    mark = "\N{ZERO WIDTH SPACE}"  # A symbol may share a state's name, and nodes may not.
    while any(state.endswith(mark) for state in model.states):
        mark += mark
    names = [*model.states, *(symbol + mark for symbol in model.symbols)]
    weights = np.block([[model.transition, model.emission], [np.zeros((m, n + m))]])
    moves, emits = model.tables["transition"].cells(), model.tables["emission"].cells()
    labels = {
        (source, target): text
        for source, to_states, to_symbols in zip(model.states, moves, emits, strict=True)
        for target, text in zip(names, map(format_cell, to_states + to_symbols), strict=True)
        if len(text) <= _LONGEST_LABEL
    }
    colours = [*map(state_colour, range(n)), *[SYMBOL_COLOUR] * m]
    graph = digraph(names, weights, colours=colours, edge_labels=labels, heaviest=1)
    return scene_figure(scene_of(graph, _places(names, n, m)), height)


def _places(names: list[str], n: int, m: int) -> Places:
    """A row of states. Two have their symbols above and below the gap, so few arrows cross."""
    across = (np.arange(n) - (n - 1) / 2) * (2.3 if n == 2 and m > 3 else 1.7)
    rows = [(m // 2, 1.2), (m - m // 2, -1.2)] if m > 3 else [(m, -1.4)]
    points = [(float(x), 0.0) for x in across]
    points += [((at - (count - 1) / 2) * 1.25, y) for count, y in rows for at in range(count)]
    return dict(zip(names, points, strict=True))


def table_heatmap(model: HmmDefinition, table: str, height: int) -> go.Figure:
    matrix, rows, columns, _ = model.tables[table]
    down, across = ("State", "Emits") if table == "emission" else ("From", "To")
    # Training leaves entries like 1e-99, which would crowd out those that matter.
    titles = down, f"{across} (to 4 decimals)"
    return heatmap(matrix.round(4), rows, columns, height=height, titles=titles)
