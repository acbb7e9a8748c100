"""Long-run flows as the labels of a diagram."""

from typing import Any

from markov_core.chain.transitions import Transitions
from markov_core.plots.diagram.digraph import EdgeLabels
from markov_core.probabilities import format_number


def flow_labels(chain: Transitions, stationary: Any) -> EdgeLabels:
    """For each arrow, π(i) P(i, j). States absent from the series `stationary` have no share."""
    arrows, names = chain.sparse.tocoo(), chain.states
    shares = stationary.reindex(names, fill_value=0).to_numpy()
    # Rounded in two stages, so that float error cannot make two equal flows print differently.
    return {
        (names[i], names[j]): format_number(float(f"{shares[i] * chance:.10g}"), 3)
        for i, j, chance in zip(arrows.row, arrows.col, arrows.data, strict=True)
    }
