"""A fit as CSV. `read_matrix` loads the probabilities and the counts back."""

from markov_core.estimation.estimate import whole
from markov_core.estimation.fitting import Fit
from markov_core.files.export.matrix_file import by_state_csv, matrix_to_csv
from markov_core.files.export.spreadsheet import to_csv


def probabilities_csv(fit: Fit, exact: bool = False) -> bytes:
    """Decimals unless `exact`, since a spreadsheet takes a fraction such as 3/4 for a date."""
    return matrix_to_csv(fit.chain, exact)


def counts_csv(fit: Fit) -> bytes:
    return by_state_csv(fit.chain.states, whole(fit.counted.steps), "count")


def intervals_csv(fit: Fit) -> bytes:
    return to_csv(fit.transitions())
