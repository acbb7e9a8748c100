"""From counts to full rows: pseudocounts, absorbing states and falling back on a lower order."""

from fractions import Fraction
from typing import NamedTuple

import numpy as np
from scipy import sparse

from markov_core.errors import MarkovError
from markov_core.estimation.counting import THIN_ROW, Counts, row_keys
from markov_core.estimation.endings import Endings, classes_of
from markov_core.numerics import Bools, Floats, Ints

MAX_SMOOTHED_ENTRIES = 10_000_000
"""The most transitions that pseudocounts, or falling back on one lower order, may add."""

_LARGEST_EXACT_SCALE = 10**6


class Rows(NamedTuple):
    weights: sparse.csr_array
    """In proportion to the probabilities, and whole numbers where the counts are."""
    orders: Ints
    """The lowest order that each row draws on."""


def full_rows(counts: Counts, endings: Endings, pseudocount: Fraction) -> Rows:
    """A row where the data ran out gets one more step, drawn from the lower order.

    At order 1 that is how common each state is. Above it, a context is absorbing only if its
    newest state is. Any other without an exit forgets its oldest state, and then the next, until
    there is a way on; the step is shared among the contexts seen, by how common each is.
    """
    scale = pseudocount.denominator if pseudocount.denominator <= _LARGEST_EXACT_SCALE else 1
    added, absorbing = float(pseudocount * scale), endings.absorbing[counts.last]
    own = counts.steps
    if added:
        own = own * scale + _possible(counts, (counts.totals > 0) & ~absorbing) * added
    orders = np.full(len(counts), counts.order)
    if counts.order == 1 and not (endings.ran_out | endings.no_exit).any():
        return Rows(own, orders)
    borrowed = sparse.csr_array(own.shape)
    for order in reversed(range(counts.order)):
        short = _short_of_an_exit(counts, endings, own + borrowed, order)
        if short.any():
            borrowed = _scaled(borrowed, ~short) + _lower_rows(counts, short, order)
            orders[short] = order
    borrowed.data = borrowed.data * scale + added
    lent: Floats = borrowed.sum(axis=1)
    staying = sparse.diags_array(((counts.totals == 0) & (lent == 0)).astype(float))
    orders[absorbing] = counts.order
    return Rows(_scaled(own, np.where(lent, lent, 1)) + borrowed * scale + staying, orders)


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


def _successors(counts: Counts, rows: Bools, order: int) -> tuple[Ints, Ints, Ints]:
    """The contexts whose newest state came after the same `order` states that end each of `rows`.

    They are `ranked[first:first + number]` for each row.
    """
    contexts, n_symbols = counts.contexts, len(counts.data.states)
    newest = counts.order - order
    after = row_keys(contexts[:, newest - 1 : -1], n_symbols)
    before = row_keys(contexts[:, newest:], n_symbols)
    ranked = np.argsort(after, kind="stable")
    first, end = (np.searchsorted(after[ranked], before, side) for side in ("left", "right"))
    return ranked, first, (end - first) * rows


def _gathered(ranked: Ints, first: Ints, number: Ints, values: Floats) -> sparse.csr_array:
    starts = np.concatenate([[0], np.cumsum(number)])
    columns = ranked[np.arange(starts[-1]) + np.repeat(first - starts[:-1], number)]
    rows = sparse.csr_array((values[columns], columns, starts), (len(ranked), len(ranked)))
    rows.sort_indices()
    return rows


def _lower_rows(counts: Counts, rows: Bools, order: int) -> sparse.csr_array:
    """What follows the last `order` states of each row, as counts of contexts that were seen."""
    ranked, first, number = _successors(counts, rows, order)
    if number.sum() > MAX_SMOOTHED_ENTRIES:
        raise MarkovError(
            f"The data run out in {rows.sum():,} rows. Filling them from a lower order would add "
            f"{number.sum():,} transitions, and the limit is {MAX_SMOOTHED_ENTRIES:,}. If the "
            'sequences ended where they stop, say so under Options, or with stops="exit". '
            "Otherwise merge rare states or lower the order."
        )
    return _gathered(ranked, first, number, counts.visits)


def _possible(counts: Counts, rows: Bools) -> sparse.csr_array:
    """1 for each step that leads to a context that was seen, which keeps the chain closed."""
    ranked, first, number = _successors(counts, rows, counts.order - 1)
    if number.sum() > MAX_SMOOTHED_ENTRIES:
        raise MarkovError(
            f"A pseudocount would make {number.sum():,} transitions possible, and the limit is "
            f"{MAX_SMOOTHED_ENTRIES:,}. Set it to 0, or merge some states."
        )
    return _gathered(ranked, first, number, np.ones(len(counts)))
