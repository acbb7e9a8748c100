"""Chains to and from pandas and NetworkX."""

from typing import TYPE_CHECKING, Any, Literal

import numpy as np
import pandas as pd
from scipy import sparse

from markov_core.chain.continuous.rate_matrix import with_diagonal
from markov_core.chain.transitions import Transitions
from markov_core.errors import MarkovError, Undecided, listing, quoted
from markov_core.labels import distinct_labels
from markov_core.linalg.matrices import check_table, dense, edges
from markov_core.probabilities import parse_probability

if TYPE_CHECKING:
    import networkx as nx

DeadEnds = Literal["stay", "anywhere"]


def to_frame(chain: Transitions, *, exact: bool = False) -> pd.DataFrame:
    """The matrix as a DataFrame, rows "from" and columns "to", which the constructor takes back.

    >>> from markov_core import example
    >>> example("Weather").to_frame(exact=True).loc["nice", "snow"]
    Fraction(1, 2)
    """
    check_table(len(chain), len(chain), "Use the sparse `matrix`, or `to_graph()`.")
    table = dense(chain.entries(exact))
    table = with_diagonal(table) if chain.is_continuous else table
    return pd.DataFrame(table, chain.index, chain.index, copy=True)


def to_graph(chain: Transitions) -> "nx.DiGraph[str]":
    """A NetworkX digraph: a node a state, and an edge whose "weight" is each positive entry.

    >>> from markov_core import example
    >>> example("Weather").to_graph()["nice"]["snow"]
    {'weight': 0.5}
    """
    import networkx as nx

    graph: nx.DiGraph[str] = nx.DiGraph()
    (tails, heads, weights), names = edges(chain.sparse), np.array(chain.states, dtype=object)
    graph.add_nodes_from(chain.states)
    graph.add_weighted_edges_from(zip(names[tails], names[heads], weights.tolist(), strict=True))
    return graph


def graph_weights(
    graph: Any, weight: str | None, dead_ends: DeadEnds | None
) -> tuple[Any, tuple[str, ...]]:
    """A table of the weights from each node to each other, with no empty row, and its names."""
    import networkx as nx

    if not isinstance(graph, nx.Graph) or not len(graph):
        raise MarkovError("Give a NetworkX graph with a node, such as networkx.DiGraph(links).")
    names, places = distinct_labels(list(graph)), {node: at for at, node in enumerate(graph)}
    cells = [
        (places[tail], places[head], _weight(link.get(weight, 1), tail, head))
        for tail, neighbours in graph.adjacency()
        for head, links in neighbours.items()
        for link in (links.values() if graph.is_multigraph() else [links])
    ]
    tails, heads, weights = np.array(cells, dtype=float).reshape(-1, 3).T
    table = sparse.csr_array((weights, (tails.astype(int), heads.astype(int))), (len(names),) * 2)
    return table + _ways_out(table.sum(axis=1) == 0, names, dead_ends), names


def _weight(value: Any, tail: object, head: object) -> Any:
    if isinstance(value, float | int) and 0 <= value < 1e300:
        return value
    return parse_probability(value, f"The edge from {quoted(tail)} to {quoted(head)}")


def _ways_out(stuck: Any, names: tuple[str, ...], dead_ends: DeadEnds | None) -> Any:
    if dead_ends == "anywhere":
        check_table(stuck.sum(), len(names), 'Pass dead_ends="stay".')
        return sparse.kron(
            sparse.csr_array(stuck[:, None], dtype=float), np.ones((1, len(names))), "csr"
        )
    if dead_ends != "stay" and stuck.any():
        raise Undecided(
            f"No edge leaves {listing([names[at] for at in np.flatnonzero(stuck)])}. Does the "
            "chain stay there, or jump to any state as in PageRank?",
            [{"dead_ends": "stay"}, {"dead_ends": "anywhere"}],
            ["It stays there", "It jumps to any state"],
        )
    return sparse.diags_array(stuck.astype(float))
