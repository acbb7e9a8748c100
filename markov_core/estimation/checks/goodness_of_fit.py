"""Do the data follow a given chain?"""

import numpy as np
import pandas as pd
from scipy import sparse

from markov_core.chain.transitions import Transitions
from markov_core.errors import MarkovError, listing, quoted
from markov_core.estimation.checks.g_test import goodness_of_fit
from markov_core.estimation.checks.verdicts import Check, most_telling, series_table, verdict
from markov_core.estimation.estimate import Estimate


def check_against(fit: Estimate, chain: Transitions) -> Check:
    """Could the data have come from this chain, over the same states or contexts?

    The chain must not have been fitted to these data. A step that it rules out gives p = 0.
    """
    counts = fit.counted if fit.states[0] in chain.positions else fit.first_order
    if chain.is_continuous:
        raise MarkovError("The data count steps, and the chain has rates. Give chain.every(t).")
    unknown = [name for name in counts.names if name not in chain.positions]
    if unknown:
        raise MarkovError(
            f"The chain has no {'state' if len(unknown) == 1 else 'states'} {listing(unknown)}, "
            "which the data show. Give the two the same names."
        )
    places, cells = np.array(chain.positions_of(counts.names)), counts.steps.tocoo()
    moves = places[cells.row], places[cells.col]
    steps = sparse.csr_array((cells.data, moves), chain.sparse.shape)
    test, totals = goodness_of_fit(steps, chain.sparse), steps.sum(axis=1)
    either = (steps + sparse.diags_array(totals) @ chain.sparse).sorted_indices().tocoo()
    observed, shares = steps[either.row, either.col], chain.sparse[either.row, either.col]
    shown = most_telling(observed[:, None], (totals[either.row] * shares)[:, None])
    rows, columns = either.row[shown], either.col[shown]
    ends = [chain.states[at] for at in rows], [chain.states[at] for at in columns]
    tables = [
        series_table("observed", *ends, observed[shown] / totals[rows], totals[rows]),
        series_table("the chain", *ends, shares[shown], None),
    ]
    found = "The data do not follow the chain"
    said = verdict(test, found, "a departure from the chain", "the chain leaves nothing to chance")
    if not shares.all():
        step = (quoted(chain.states[ends[shares.argmin()]]) for ends in either.coords)
        said = f"{found}: it rules out {' to '.join(step)}, which they show"
    return Check(test, said, pd.concat(tables, ignore_index=True))
