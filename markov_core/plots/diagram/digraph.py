"""What a diagram shows of a chain or of any weighted digraph, and what it leaves out."""

import heapq
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse

from markov_core.chain.transitions import Transitions
from markov_core.errors import MarkovError, counted, quoted, whole_number
from markov_core.labels import position
from markov_core.linalg.uniformisation import Uniformised
from markov_core.numerics import Floats, Ints, top_k
from markov_core.plots.diagram.edge_labels import EdgeLabels, exact_labels
from markov_core.plots.diagram.thinning import (
    MAX_DRAWN_EDGES,
    READABLE_EDGES,
    busiest,
    departures,
    readable_count,
)
from markov_core.plots.style import state_colour
from markov_core.probabilities import format_number

MAX_DRAWN_STATES = 120
"""A larger graph is drawn a neighbourhood at a time."""
NEIGHBOURHOOD_STATES = 20

_LABELLED_WHEN_THINNED = 24


@dataclass(frozen=True, eq=False)
class Digraph:
    """The nodes and edges to draw. Edge `k` runs from node `sources[k]` to node `targets[k]`."""

    names: tuple[str, ...]
    colours: tuple[str, ...]
    positions: Ints
    """Where each node stands in the whole graph."""
    sources: Ints
    targets: Ints
    weights: Floats
    strengths: Floats
    """From 0 to 1: the edge's width."""
    labels: tuple[str, ...]
    """One an edge; none where there are too many edges to read them."""
    hidden: str
    """A sentence on what is left out, or nothing."""
    carried: float
    """The share of the flow that these edges carry."""


def digraph(
    names: Sequence[str],
    weights: Any,
    *,
    colours: Sequence[str] | None = None,
    edge_labels: EdgeLabels | None = None,
    focus: str | None = None,
    among: Ints | None = None,
    most_edges: int | None = None,
    flow: float | None = None,
    traffic: Floats | None = None,
    heaviest: float | None = None,
) -> Digraph:
    """The drawable part of a square table of weights, dense or sparse, whose names are distinct.

    `edge_labels` replaces the labels of some (from, to) pairs. `focus` keeps the edges of one node,
    or in a large graph the nodes near it; `among` keeps the nodes at these positions. An edge of
    weight `heaviest`, by default the largest, gets the full width.

    The flow on an edge is its weight, times the `traffic` of its source if that is given. The
    busiest edges are kept: up to `most_edges`, or enough to carry the share `flow` of all the flow.
    With neither, a crowded graph keeps a readable number.
    """
    if flow is not None and not 0 <= flow <= 1:
        raise MarkovError(f"The share of the flow is {quoted(flow)}. Give a number from 0 to 1.")
    table = weights if isinstance(weights, sparse.csr_array) else sparse.csr_array(weights)
    centre = 0 if focus is None else position(focus, {name: at for at, name in enumerate(names)})
    nearby = among is None and len(names) > MAX_DRAWN_STATES
    among = _neighbourhood(table, centre) if nearby else among
    kept = np.arange(len(names)) if among is None else among
    part = table if among is None else table[kept][:, kept]
    sources, targets = np.repeat(np.arange(len(kept)), np.diff(part.indptr)), part.indices
    wanted = part.data > 0
    if focus is not None and among is None:
        wanted &= (sources == centre) | (targets == centre)
    edges = np.flatnonzero(wanted)
    if most_edges is None:
        most_edges = readable_count(len(kept), len(edges)) if flow is None else MAX_DRAWN_EDGES
    else:
        most_edges = whole_number(most_edges, "The number of arrows", 1, MAX_DRAWN_EDGES)
    flows = part.data * (1.0 if traffic is None else np.asarray(traffic)[kept][sources])
    chosen = busiest(sources[edges], targets[edges], flows[edges], most_edges, flow)
    thinned, edges = len(chosen) < len(edges), edges[chosen]
    carried = float(flows[edges].sum() / flows.sum()) if flows.any() else 1.0
    sources, targets, values = sources[edges], targets[edges], part.data[edges].astype(np.float64)
    shown = tuple(names[at] for at in kept.tolist())
    given = edge_labels or {}
    labels = tuple(
        given.get((shown[source], shown[target]), format_number(value, 2))
        for source, target, value in zip(sources, targets, values, strict=True)
        if len(edges) <= (_LABELLED_WHEN_THINNED if thinned else READABLE_EDGES)
    )
    about = quoted(names[centre]) if nearby or focus is not None else None
    all_edges = int(np.count_nonzero(table.data))
    return Digraph(
        shown,
        tuple(state_colour(at) if colours is None else colours[at] for at in kept.tolist()),
        kept,
        sources,
        targets,
        values,
        values / (heaviest or values.max(initial=0) or 1),
        labels,
        _hidden(len(shown), len(names), len(edges), all_edges, about, carried),
        carried,
    )


def chain_digraph(
    chain: Transitions, *, edge_labels: EdgeLabels | None = None, **options: Any
) -> Digraph:
    """`digraph` for a chain: widths follow its entries, and short exact ones are kept."""
    labels = {**exact_labels(chain), **(edge_labels or {})}
    if chain.sparse.nnz > READABLE_EDGES and options.get("traffic") is None:
        steps = Uniformised(chain.sparse).moves if chain.is_continuous else chain.sparse
        options["traffic"] = departures(steps)
    heaviest = None if chain.is_continuous else 1
    return digraph(chain.states, chain.sparse, edge_labels=labels, heaviest=heaviest, **options)


def _neighbourhood(table: sparse.csr_array, centre: int) -> Ints:
    """The nodes fewest edges from `centre`, in either direction; of those, the best connected."""
    into = table[:, [centre]].tocoo()
    queue = [(0, 0.0, centre)]
    queue += [(1, -weight, int(node)) for node, weight in zip(into.row, into.data, strict=True)]
    heapq.heapify(queue)
    found: set[int] = set()
    while queue and len(found) < NEIGHBOURHOOD_STATES:
        depth, _, node = heapq.heappop(queue)
        if node in found:
            continue
        found.add(node)
        row = slice(table.indptr[node], table.indptr[node + 1])
        weights, targets = table.data[row], table.indices[row]
        for at in top_k(weights, NEIGHBOURHOOD_STATES):
            heapq.heappush(queue, (depth + 1, -weights[at], int(targets[at])))
    return np.array(sorted(found))


def _hidden(
    nodes: int, all_nodes: int, edges: int, all_edges: int, about: str | None, carried: float
) -> str:
    if nodes == all_nodes and edges == all_edges:
        return ""
    arrows = f"{edges:,} of the {counted(all_edges, 'arrow')}"
    if nodes < all_nodes:
        where = f", around {about}," if about else ""
        return f"Showing {nodes:,} of the {all_nodes:,} states{where} and {arrows}."
    if about:
        return f"Showing {arrows}: those to and from {about}."
    return f"Showing {arrows}: the busiest, which carry {min(carried, 0.99):.0%} of the flow."
