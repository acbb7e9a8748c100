"""The long-run flow π(i) P(i, j) along each arrow. A chain is reversible if every pair balances."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from markov_core.chain.analysis.reversibility import BALANCE_TOLERANCE
from markov_core.chain.editing.entries import entries_of
from markov_core.chain.finite_chain import FiniteChain
from markov_core.chain.transitions import Transitions


def within(chain: FiniteChain, closed_class: Sequence[str]) -> FiniteChain:
    """A closed class as a chain of its own: the only place where there is long-run flow."""
    if len(closed_class) == len(chain):
        return chain
    new = {old: at for at, old in enumerate(chain.positions_of(closed_class))}
    entries = entries_of(chain)
    rows = [{new[old]: entry for old, entry in entries[row].items()} for row in new]
    return type(chain).from_entries(rows, closed_class, unit=chain.unit)


def flow_pairs(chain: Transitions, stationary: Any, most: int | None = None) -> pd.DataFrame:
    """A row for each linked pair, named the way its flow is greater; the least balanced first."""
    flows = sparse.csr_array(sparse.diags_array(np.asarray(stationary)) @ chain.sparse)
    first, second = sparse.triu(flows + flows.T, 1).coords
    # SciPy answers an empty look-up with a matrix.
    one, other = (flows[first, second], flows[second, first]) if len(first) else np.empty((2, 0))
    forth, back = np.maximum(one, other), np.minimum(one, other)
    net = np.where(forth - back > BALANCE_TOLERANCE * forth, forth - back, 0)
    turned = (other > one) & (net > 0)
    order = np.lexsort([-forth.astype(np.float32), -net.astype(np.float32)])[:most]
    return pd.DataFrame(
        {
            "from": chain.index[np.where(turned, second, first)[order]],
            "to": chain.index[np.where(turned, first, second)[order]],
            "flow": forth[order],
            "flow back": back[order],
            "net flow": net[order],
        }
    )
