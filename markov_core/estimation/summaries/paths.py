"""Sequences as wholes: each as a strip, the commonest, and the flow through their first steps."""

from typing import Literal

import numpy as np
import pandas as pd

from markov_core.errors import MarkovError, listing, whole_number
from markov_core.estimation.counting import plain_count
from markov_core.estimation.data.selection import extents, group_values, weights_of
from markov_core.estimation.data.sequences import GAP, Sequences
from markov_core.estimation.estimate import Estimate
from markov_core.estimation.summaries.shares import placed_in_time
from markov_core.numerics import Ints, top_k

Sorting = Literal["start", "end", "length", "file"]
SORTINGS: dict[Sorting, str] = {
    "start": "How they start",
    "end": "How they end",
    "length": "Length",
    "file": "As in the file",
}
MOST_STRIPS = 300
MOST_FLOW_STEPS = 12
OTHERS = "(others)"

_MOST_STRIP_CELLS = 40_000
_MOST_STRIP_COLUMNS = 1_000
_SORTED_STEPS = 24
_LONGEST_PATH = 12


def strips(data: Sequences, sort: Sorting = "start", by: object = None) -> pd.DataFrame:
    """A row a sequence and a column a time or step, holding places in `data.states`, or `GAP`.

    Rows are sorted within the groups `by`. Of many sequences, or long ones, an even sample is
    taken. This is Scherer's sequence index plot (2001).
    """
    if sort not in SORTINGS:
        raise MarkovError(f"Sort by {listing(SORTINGS, joiner='or')}.")
    kept, firsts, lasts = extents(data)
    lengths, keys = lasts - firsts + 1, [kept]
    if sort == "length":
        keys = [-lengths]
    elif sort != "file":
        steps = np.arange(min(lengths.max(), _SORTED_STEPS))[::-1, None]
        places = firsts + steps if sort == "start" else lasts - steps
        keys = list(np.where(steps < lengths, data.codes.take(places, mode="clip"), GAP))
    groups = None if by is None else group_values(data, by)[kept]
    order = np.lexsort(keys if groups is None else [*keys, groups.codes])
    if len(order) > MOST_STRIPS or data.weights is not None:
        reach = weights_of(data)[kept[order]].cumsum()
        rows = int(np.clip(reach[-1], min(len(order), MOST_STRIPS), MOST_STRIPS))
        order = order[reach.searchsorted((np.arange(rows) + 0.5) * reach[-1] / rows)]
    kept, firsts, lasts = kept[order], firsts[order], lasts[order]
    longest = np.quantile(lasts - firsts + 1, 0.98, method="higher")
    by_step = 0 * firsts, pd.RangeIndex(longest, name="step")
    ticks, axis = placed_in_time(data, firsts, lasts) or by_step
    stride = -(-len(axis) // min(_MOST_STRIP_CELLS // len(kept), _MOST_STRIP_COLUMNS))
    places = (firsts - ticks)[:, None] + np.arange(0, len(axis), stride)
    inside = (places >= firsts[:, None]) & (places <= lasts[:, None])
    names = pd.Index(kept + 1) if data.subjects is None else data.subjects[kept]
    index = names.rename("sequence")
    if groups is not None:
        index = pd.MultiIndex.from_arrays([groups[order], names], names=["group", "sequence"])
    cells = np.where(inside, data.codes.take(places, mode="clip"), GAP)
    return pd.DataFrame(cells, index, axis[::stride])


def commonest_paths(fit: Estimate, most: int = 10, repeats: bool = True) -> pd.DataFrame:
    """The commonest whole sequences. Without `repeats`, a stay counts once however long.

    >>> from markov_core import fit
    >>> fit([list("aab"), list("ab"), list("ba")]).commonest_paths(1, False).index[0]
    'a → b'
    """
    data, (kept, firsts, lasts) = fit.data, extents(fit.data)
    inside = np.zeros(len(data.codes) + 1, np.int8)
    inside[firsts] = 1
    inside[lasts + 1] -= 1
    used = inside.cumsum()[:-1] > 0
    if not repeats:
        used[1:] &= data.codes[1:] != data.codes[:-1]
        used[firsts] = True
    places = np.flatnonzero(used)
    codes, starts = data.codes[places], places.searchsorted(firsts)
    lengths = np.diff(starts, append=len(codes))
    # Paths are told apart by a 64-bit hash, with a random factor for each place.
    factors = np.random.default_rng(0).integers(2**64, size=lengths.max(), dtype=np.uint64)
    terms = factors[np.arange(len(codes)) - np.repeat(starts, lengths)]
    hashes = np.add.reduceat(terms * (codes.astype(np.int64) + 2).astype(np.uint64), starts)
    kinds = pd.factorize(hashes)[0]
    counts, examples = np.bincount(kinds, weights_of(data)[kept]), np.unique(kinds, True)[1]
    top = top_k(counts, whole_number(most, "The number of paths", 1), ranked=True)
    paths = [_spelt(data, codes[starts[at] : starts[at] + lengths[at]]) for at in examples[top]]
    columns = {"sequences": plain_count(counts[top]), "share": counts[top] / counts.sum()}
    return pd.DataFrame(columns, pd.Index(paths, name="path"))


def _spelt(data: Sequences, codes: Ints) -> str:
    """Such as "home → search ×3 → buy"."""
    firsts = np.flatnonzero(np.diff(codes, prepend=GAP - 1))
    runs = zip(codes[firsts[:_LONGEST_PATH]], np.diff(firsts, append=len(codes)), strict=False)
    parts = [
        (data.states[code] if code >= 0 else "?") + f" ×{n:,}" * int(n > 1) for code, n in runs
    ]
    return " → ".join(parts) + " → …" * (len(firsts) > _LONGEST_PATH)


def first_flows(data: Sequences, steps: int = 4, most: int = 7) -> pd.DataFrame:
    """How many sequences go from each state to each other at each of their first `steps`.

    All but the `most` commonest states of each step are pooled as "(others)".
    """
    steps = whole_number(steps, "The number of steps", 1, MOST_FLOW_STEPS)
    (kept, firsts, lasts), size = extents(data), len(data.states)
    places, weights = firsts + np.arange(steps + 1)[:, None], weights_of(data)[kept]
    codes = np.where(places <= lasts, data.codes.take(places, mode="clip"), GAP).astype(np.int64)
    for row in codes:
        counts = np.bincount(row[row >= 0], weights[row >= 0], size)
        if np.count_nonzero(counts) > most + 1:
            row[(row >= 0) & ~np.isin(row, top_k(counts, most))] = size
    step, sequence = np.nonzero((codes[:-1] >= 0) & (codes[1:] >= 0))
    moves = {"step": step + 1, "from": codes[step, sequence], "to": codes[step + 1, sequence]}
    flows = pd.DataFrame(moves | {"sequences": plain_count(weights[sequence])})
    flows = flows.groupby(list(moves), as_index=False).sum()
    names = np.array([*data.states, OTHERS], object)
    return flows.assign(**{end: names[flows[end]] for end in ("from", "to")})
