"""From counts to full rows: pseudocounts, absorbing states and falling back on a lower order."""

from fractions import Fraction

import numpy as np
from scipy import sparse

from markov_core.errors import MarkovError
from markov_core.estimation.counting import THIN_ROW, Counts, row_keys
from markov_core.estimation.endings import Endings, classes_of
from markov_core.numerics import Bools, Floats, Ints

MAX_SMOOTHED_ENTRIES = 10_000_000
"""The most transitions that pseudocounts, or falling back on one lower order, may add."""

_LARGEST_EXACT_SCALE = 10**6
_TOO_MANY_POSSIBLE = (
    "A pseudocount would make {added:,} transitions possible, and the limit is {limit:,}. "
    "Set it to 0, or merge some states."
)
_TOO_MANY_BORROWED = (
    "The data run out in {rows:,} rows. Filling them from a lower order would add {added:,} "
    "transitions, and the limit is {limit:,}. If the sequences ended where they stop, say so under "
    'Options, or with stops="exit". Otherwise merge rare states or lower the order.'
)


def full_rows(
    counts: Counts, endings: Endings, pseudocount: Fraction
) -> tuple[sparse.csr_array, Ints]:
    """Weights in proportion to the probabilities, and the lowest order that each row draws on.

    The rules are those of `Fit.ran_out`. The weights are whole numbers where the counts are.
    """
    scale = pseudocount.denominator if pseudocount.denominator <= _LARGEST_EXACT_SCALE else 1
    added, absorbing = float(pseudocount * scale), endings.absorbing[counts.last]
    own = counts.steps
    if added:
        # Only steps to contexts that were seen are possible, which keeps the chain closed.
        rows, each = (counts.totals > 0) & ~absorbing, np.full(len(counts), added)
        own = own * scale + _successors(counts, rows, counts.order - 1, each, _TOO_MANY_POSSIBLE)
    orders = np.full(len(counts), counts.order)
    if counts.order == 1 and not (endings.ran_out | endings.no_exit).any():
        return own, orders
    borrowed = sparse.csr_array(own.shape)
    for order in reversed(range(counts.order)):
        short = _short_of_an_exit(counts, endings, own + borrowed, order)
        if short.any():
            lower = _successors(counts, short, order, counts.visits, _TOO_MANY_BORROWED)
            borrowed = _scaled(borrowed, ~short) + lower
            orders[short] = order
    borrowed.data = borrowed.data * scale + added
    lent: Floats = borrowed.sum(axis=1)
    staying = sparse.diags_array(((counts.totals == 0) & (lent == 0)).astype(float))
    orders[absorbing] = counts.order
    return _scaled(own, np.where(lent, lent, 1)) + borrowed * scale + staying, orders


def _short_of_an_exit(
    counts: Counts, endings: Endings, graph: sparse.csr_array, order: int
) -> Bools:
    """The contexts whose rows are to draw on this order, given the rows so far."""
    classes, last = classes_of(graph, counts.totals), counts.last
    trapped = np.zeros(len(counts), bool)
    if counts.order > 1:
        trapped = classes.traps(THIN_ROW)[classes.member] & ~endings.settled[last]
    if order == 0:
        # Pseudocounts may already have opened the way out.
        shut = classes.closed & (classes.sizes < len(counts))
        trapped |= endings.ran_out[last] & shut[classes.member]
    if trapped.any():
        trapped &= counts.runs_out
    empty = np.diff(graph.indptr) == 0
    # Above order 0, an absorbing state's contexts lead only to each other.
    short: Bools = (empty | trapped) & ~(endings.absorbing[last] & (order == 0))
    return short


def _scaled(rows: sparse.csr_array, factors: Floats | Bools) -> sparse.csr_array:
    scaled = rows.copy()
    scaled.data *= np.repeat(factors, np.diff(rows.indptr))
    return scaled


def _successors(
    counts: Counts, rows: Bools, order: int, weights: Floats, refusal: str
) -> sparse.csr_array:
    """In each of `rows`, the weights of the contexts that can follow its last `order` states."""
    contexts, n_symbols, size = counts.contexts, len(counts.data.states), len(counts)
    after = row_keys(contexts[:, -order - 1 : -1], n_symbols)
    before = row_keys(contexts[:, counts.order - order :], n_symbols)
    ranked = np.argsort(after, kind="stable")
    first, end = (np.searchsorted(after[ranked], before, side) for side in ("left", "right"))
    number = (end - first) * rows
    if (added := number.sum()) > MAX_SMOOTHED_ENTRIES:
        raise MarkovError(refusal.format(rows=rows.sum(), added=added, limit=MAX_SMOOTHED_ENTRIES))
    starts = np.concatenate([[0], np.cumsum(number)])
    columns = ranked[np.arange(added) + np.repeat(first - starts[:-1], number)]
    return sparse.csr_array((weights[columns], columns, starts), (size, size))
