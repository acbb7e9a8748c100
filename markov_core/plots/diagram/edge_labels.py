"""What the arrows of a chain say, in place of rounded probabilities."""

from collections.abc import Mapping
from fractions import Fraction
from typing import Any

from markov_core.chain.transitions import Transitions
from markov_core.plots.diagram.thinning import MAX_DRAWN_EDGES
from markov_core.probabilities import format_exact, format_number

EdgeLabels = Mapping[tuple[str, str], str]

_SHORT_DENOMINATOR = 20


def exact_labels(chain: Transitions) -> EdgeLabels:
    """Rows whose entries are short as they stand. Beside 1/3, a half is 1/2 and not 0.5."""
    if chain.sparse.nnz > MAX_DRAWN_EDGES or chain.exact is None:
        return {}
    entries = {
        (source, chain.states[column]): entry
        for source, row in zip(chain.states, chain.exact, strict=True)
        if all(_is_short_fraction(entry) or _is_short_decimal(entry) for entry in row.values())
        for column, entry in row.items()
    }
    recurring = not all(map(_is_short_decimal, entries.values()))
    all_short = sum(map(_is_short_fraction, entries.values())) == chain.sparse.nnz
    show = str if recurring and all_short else format_exact
    return {pair: show(entry) for pair, entry in entries.items()}


def _is_short_fraction(entry: Fraction) -> bool:
    return entry.denominator <= _SHORT_DENOMINATOR


def _is_short_decimal(entry: Fraction) -> bool:
    return 1000 % entry.denominator == 0


def flow_labels(chain: Transitions, stationary: Any) -> EdgeLabels:
    """For each arrow, π(i) P(i, j). States absent from the series `stationary` have no share."""
    arrows, names = chain.sparse.tocoo(), chain.states
    shares = stationary.reindex(names, fill_value=0).to_numpy()
    # Rounded in two stages, so that float error cannot make two equal flows print differently.
    return {
        (names[i], names[j]): format_number(float(f"{shares[i] * chance:.10g}"), 3)
        for i, j, chance in zip(arrows.row, arrows.col, arrows.data, strict=True)
    }
