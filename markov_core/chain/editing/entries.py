"""A chain as its non-zero entries, row by row, or as editable text."""

from dataclasses import replace
from itertools import pairwise

from markov_core.chain.editing.draft import MAX_EDITED_STATES, Draft
from markov_core.chain.transitions import Entries, Transitions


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
    draft = Draft.of(chain.matrix, chain.states, chain.states, chain.exact)
    return replace(draft, rates=chain.is_continuous)
