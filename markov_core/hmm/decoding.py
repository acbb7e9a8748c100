"""Setting a decoded path beside the observations and the true states."""

from collections.abc import Iterable
from itertools import groupby

import numpy as np
import pandas as pd

from markov_core.errors import MarkovError
from markov_core.estimation.coercion import recoded
from markov_core.estimation.sequences import Sequences


def sequence_at(data: Sequences, number: int) -> Sequences:
    """One of the sequences, counted from 0."""
    codes = data.codes[data.offsets[number] : data.offsets[number + 1]]
    if not len(codes):
        raise MarkovError(f"Sequence {number + 1:,} is empty. Choose another.")
    return Sequences(data.states, codes, np.array([0, len(codes)]))


def agreement(path: pd.Categorical, known: Sequences) -> float | None:
    """The share of the known states that the path has right; None if their names are not its."""
    if not known.states or not set(known.states) <= set(path.categories):
        return None
    true = recoded(known.codes, known.states, list(path.categories))
    return float((path.codes == true).sum() / (true >= 0).sum())


def in_runs(path: Iterable[object]) -> str:
    """A path in words.

    >>> in_runs("aabccc")
    'a, a, b, c (3 times)'
    """
    runs = ((str(state), len(list(run))) for state, run in groupby(path))
    return ", ".join(f"{name} ({n} times)" if n > 2 else ", ".join([name] * n) for name, n in runs)
