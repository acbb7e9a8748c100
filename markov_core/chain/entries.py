"""A chain to and from its non-zero entries, row by row."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from itertools import accumulate, pairwise

from scipy import sparse

from markov_core.chain.draft import MAX_EDITED_STATES, Draft
from markov_core.chain.markov_chain import MarkovChain
from markov_core.chain.transitions import Transitions
from markov_core.probabilities import exact_sum

Entries = Sequence[Mapping[int, Fraction | float]]


def chain_of(entries: Entries, states: Sequence[str], notes: Sequence[str] = ()) -> MarkovChain:
    """The chain is exact if every row is fractions that sum to exactly 1."""
    rows = tuple({at: row[at] for at in sorted(row) if row[at]} for row in entries)
    values = [float(value) for row in rows for value in row.values()]
    columns = [at for row in rows for at in row]
    offsets = list(accumulate(map(len, rows), initial=0))
    chain = MarkovChain(sparse.csr_array((values, columns, offsets), (len(rows),) * 2), states)
    if all(_is_exact(row) for row in rows):
        vars(chain)["_exact"] = rows
    vars(chain)["notes"] = tuple(notes)
    return chain


def _is_exact(row: Mapping[int, Fraction | float]) -> bool:
    fractions = [value for value in row.values() if isinstance(value, Fraction)]
    return len(fractions) == len(row) and exact_sum(fractions) == 1


def entries_of(chain: Transitions) -> Entries:
    if chain.exact:
        return chain.exact
    columns, values = chain.sparse.indices.tolist(), chain.sparse.data.tolist()
    spans = pairwise(chain.sparse.indptr.tolist())
    return [dict(zip(columns[first:end], values[first:end], strict=True)) for first, end in spans]


def draft_of(chain: Transitions) -> Draft | None:
    """The chain as editable text, unless it is too large to edit."""
    if len(chain) > MAX_EDITED_STATES:
        return None
    return Draft.of(chain.matrix, chain.states, chain.states, chain.exact)
