"""A fit as CSV. `read_matrix` loads the probabilities and the counts back."""

from typing import Any

import pandas as pd
from scipy import sparse

from markov_core.chain.draft import MAX_EDITED_STATES
from markov_core.estimation.estimate import whole
from markov_core.estimation.fitting import Fit
from markov_core.files.export.spreadsheet import to_csv
from markov_core.files.matrix.layout import ROWS_ARE_FROM
from markov_core.files.matrix.reading import matrix_to_csv


def probabilities_csv(fit: Fit, exact: bool = False) -> bytes:
    """Decimals unless `exact`, since a spreadsheet takes a fraction such as 3/4 for a date."""
    return matrix_to_csv(fit.chain) if exact else _by_state(fit, fit.chain.sparse, "probability")


def counts_csv(fit: Fit) -> bytes:
    return _by_state(fit, whole(fit.counted.steps), "count")


def intervals_csv(fit: Fit) -> bytes:
    return to_csv(fit.transitions())


def _by_state(fit: Fit, values: "sparse.csr_array[Any]", name: str) -> bytes:
    """A labelled square, or a from,to list where that would be mostly zeros."""
    states = fit.chain.index
    if len(states) > MAX_EDITED_STATES and values.nnz < len(states) ** 2 / 4:
        cells = values.tocoo()
        columns = {"from": states[cells.row], "to": states[cells.col], name: cells.data}
        return to_csv(pd.DataFrame(columns))
    return to_csv(pd.DataFrame(values.toarray(), states.rename(ROWS_ARE_FROM), states), index=True)
