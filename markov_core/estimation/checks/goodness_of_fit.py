"""Do the data follow a given chain?"""

from dataclasses import replace

import numpy as np
import pandas as pd
from scipy import sparse

from markov_core.chain.transitions import Transitions
from markov_core.errors import MarkovError, listing, quoted
from markov_core.estimation.checks.g_test import goodness_of_fit
from markov_core.estimation.checks.verdicts import Check, most_telling, series_table, verdict
from markov_core.estimation.counting import Counts


def against_chain(counts: Counts, chain: Transitions) -> Check:
    """Could the counted steps have come from `chain`, which was not fitted to them?"""
    if chain.is_continuous:
        raise MarkovError("The data count steps, and the chain has rates. Give chain.every(t).")
    unknown = [name for name in counts.names if name not in chain.positions]
    if unknown:
        raise MarkovError(
            f"The chain has no {'state' if len(unknown) == 1 else 'states'} {listing(unknown)}, "
            "which the data show. Give the two the same names."
        )
    places, cells = np.array(chain.positions_of(counts.names)), counts.steps.tocoo()
    steps = sparse.csr_array(
        (cells.data, (places[cells.row], places[cells.col])), chain.sparse.shape
    )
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
    check = Check(test, said, pd.concat(tables, ignore_index=True))
    if shares.all():
        return check
    at = shares.argmin()
    step = f"{quoted(chain.states[either.row[at]])} to {quoted(chain.states[either.col[at]])}"
    return replace(check, verdict=f"{found}: it rules out {step}, which they show")
