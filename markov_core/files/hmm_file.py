"""A hidden Markov model as JSON, and decoded observations as a table."""

from typing import Any

import numpy as np
import pandas as pd

from markov_core.document import envelope
from markov_core.estimation.sequences import Sequences
from markov_core.files.source import Source
from markov_core.hmm.model import HiddenMarkovModel
from markov_core.hmm.observations import observe
from markov_core.hmm.parameters import NamedTable
from markov_core.probabilities import format_cell

_KIND = "hidden Markov model"


def hmm_to_json(model: HiddenMarkovModel) -> str:
    """Exact entries are saved as text, and floats as numbers."""
    initial, transition, emission = map(_cells, model.tables.values())
    names = {"states": model.states, "symbols": model.symbols}
    tables = {"initial": initial[0], "transition": transition, "emission": emission}
    return envelope.dump(_KIND, names | tables)


def read_hmm(file: object) -> HiddenMarkovModel:
    """The model in a saved file: a path, bytes or an open file."""
    fields = envelope.load(Source.of(file).read(), _KIND)
    with envelope.reading(_KIND):
        if not all(isinstance(name, str) for name in fields["states"] + fields["symbols"]):
            raise TypeError("A name is not text.")
        parts = ("transition", "emission", "initial", "states", "symbols")
        return HiddenMarkovModel(*(list(fields[part]) for part in parts))


def decoded_table(
    model: HiddenMarkovModel, observed: Any, hidden: Sequences | None = None
) -> pd.DataFrame:
    """A row an observation, with every answer about it. Sequences and positions count from 1."""
    data = observe(observed, model.symbols)
    places = data.index().to_frame(index=False) + 1
    columns: dict[Any, Any] = dict(places.items())
    columns["symbol"] = pd.Categorical.from_codes(data.lookup[data.values], pd.Index(model.symbols))
    if hidden is not None:
        columns["true state"] = pd.Categorical.from_codes(hidden.codes, pd.Index(hidden.states))
    columns["most likely path"] = model.viterbi(observed).path
    for given, table in (("the past", model.filter(observed)), ("all", model.smooth(observed))):
        for state, shares in zip(model.states, np.asarray(table).T, strict=True):
            columns[f"P({state} given {given})"] = shares
    return pd.DataFrame(columns, copy=False)


def _cells(table: NamedTable) -> list[list[Any]]:
    cells = table.cells()
    return [list(map(format_cell, row)) for row in cells] if table.exact else cells
