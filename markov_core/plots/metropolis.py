"""Long-run flows as the labels of a diagram."""

from typing import Any

from markov_core.chain.transitions import Transitions
from markov_core.plots.digraph import EdgeLabels
from markov_core.probabilities import format_number


def flow_labels(chain: Transitions, stationary: Any) -> EdgeLabels:
    """For each arrow, π(i) P(i, j). `stationary` maps states to shares; absent ones have none."""
    arrows, names = chain.sparse.tocoo(), chain.states
    return {
        (names[i], names[j]): format_number(stationary.get(names[i], 0) * chance, 3)
        for i, j, chance in zip(arrows.row, arrows.col, arrows.data, strict=True)
    }
