"""Which moves a model allows, and the observations that they cannot explain."""

from collections.abc import Iterable, Mapping, Sequence

import numpy as np
from scipy.sparse import csgraph

from markov_core.errors import MarkovError, counted, listing, quoted
from markov_core.estimation.data.sequences import Sequences
from markov_core.estimation.rates.spans import Spans, place
from markov_core.labels import is_list, labels, position
from markov_core.numerics import Bools


def allowed_table(positions: Mapping[str, int], allowed: Iterable[object]) -> Bools:
    """A caller's pairs of states, as a table."""
    table = np.zeros((len(positions), len(positions)), dtype=bool)
    for pair in allowed if is_list(allowed) else [allowed]:
        if len(names := labels(pair)) != 2:
            raise MarkovError(
                f'{quoted(pair)} is not a move. Give pairs of states, such as [("well", "ill")].'
            )
        table[position(names[0], positions), position(names[1], positions)] = True
    np.fill_diagonal(table, False)  # Staying is always allowed.
    return table


def moves_in(states: Sequence[str], table: Bools) -> list[tuple[str, str]]:
    return [(states[source], states[target]) for source, target in np.argwhere(table)]


def named_moves(states: Sequence[str], table: Bools) -> str:
    """As a phrase: “a” to “b” and “b” to “c”."""
    names = [f"{quoted(source)} to {quoted(target)}" for source, target in moves_in(states, table)]
    return listing(names, spell=str)


def check_explained(data: Sequences, spans: Spans, allowed: Bools, exact: Bools) -> None:
    """Refuse a span that no path of allowed moves leads along. No path enters `exact` unseen."""
    unseen = np.isfinite(csgraph.shortest_path(1.0 * (allowed & ~exact), unweighted=True))
    possible = unseen | (exact & (1.0 * unseen @ allowed > 0))
    if (faults := np.flatnonzero(~possible[spans.sources, spans.targets])).size:
        source, target = _ends(data, spans, faults[0])
        raise MarkovError(
            f"{place(data, spans, faults[0])}: {target} follows {source}, which the allowed moves "
            f"cannot explain{_more(len(faults))}. Allow a way from {source} to {target}, or "
            "correct the row."
        )


def check_untied(data: Sequences, spans: Spans) -> None:
    """Refuse two visits that find one subject in two states at once."""
    if (faults := np.flatnonzero((spans.lengths == 0) & (spans.sources != spans.targets))).size:
        source, target = _ends(data, spans, faults[0])
        raise MarkovError(
            f"{place(data, spans, faults[0])}: the visit finds {target}, but another at the same "
            f"time finds {source}{_more(len(faults))}. Tied visits cannot differ, so correct the "
            "time or remove one of the rows."
        )


def _ends(data: Sequences, spans: Spans, at: int) -> tuple[str, str]:
    return quoted(data.states[spans.sources[at]]), quoted(data.states[spans.targets[at]])


def _more(faults: int) -> str:
    return f" (and so for {counted(faults - 1, 'more row')})" if faults > 1 else ""
