"""A hidden Markov model as JSON."""

from typing import Any

from markov_core.document import envelope
from markov_core.files.source import Source
from markov_core.hmm.definition import NamedTable
from markov_core.hmm.emissions.kinds import emission_kind
from markov_core.hmm.model import HiddenMarkovModel
from markov_core.probabilities import format_cell

_KIND = "hidden Markov model"


def hmm_to_json(model: HiddenMarkovModel) -> str:
    """The model as versioned JSON. Exact entries are saved as text, and floats as numbers.

    A row of `emission` has a state's chance of each symbol, or its mean (and deviation).
    """
    initial, transition, emission = map(_cells, model.tables.values())
    names = {"emits": model.emissions.kind, "states": model.states, "symbols": model.symbols}
    tables = {"initial": initial[0], "transition": transition, "emission": emission}
    return envelope.dump(_KIND, names | tables)


def read_hmm(file: object) -> HiddenMarkovModel:
    """The model in a file from `hmm_to_json`: a path, bytes or an open file."""
    fields = envelope.load(Source.of(file).read(), _KIND)
    with envelope.reading(_KIND):
        if not all(isinstance(name, str) for name in fields["states"] + fields["symbols"]):
            raise TypeError("A name is not text.")
        parts = ("transition", "emission", "initial", "states", "symbols")
        transition, emission, initial, states, symbols = (list(fields[part]) for part in parts)
        kind = emission_kind(fields.get("emits", "categorical"))  # Version 1 knew only symbols.
        if kind.kind == "categorical":
            return HiddenMarkovModel(transition, emission, initial, states, symbols)
        return HiddenMarkovModel(transition, kind.of(emission, ()), initial, states)


def _cells(table: NamedTable) -> list[list[Any]]:
    cells = table.cells()
    return [list(map(format_cell, row)) for row in cells] if table.exact else cells
