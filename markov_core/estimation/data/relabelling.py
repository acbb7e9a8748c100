"""Renaming and merging states."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from markov_core.errors import MarkovError, quoted
from markov_core.estimation.data.coercion import as_sequences, recoded
from markov_core.estimation.data.sequences import Sequences
from markov_core.labels import label, position


def renamed(data: Any, mapping: Mapping[Any, object]) -> Sequences:
    """The sequences under new names. States keep their places; those that share a name merge.

    `data` is anything that `fit` takes, and `mapping` leads from old names to new.

    >>> merged = renamed(["drizzle", "sun", "rain"], {"drizzle": "wet", "rain": "wet"})
    >>> merged.states, merged.codes.tolist()
    (('wet', 'sun'), [0, 1, 0])
    """
    sequences = as_sequences(data)
    positions, names = sequences.positions, list(sequences.states)
    for old, new in mapping.items():
        if new is None or not label(new).strip():
            raise MarkovError(f"The new name of {quoted(old)} is empty. Give it one.")
        names[position(old, positions)] = label(new)
    states = tuple(dict.fromkeys(names))
    outcomes = dict.fromkeys(names[positions[outcome]] for outcome in sequences.outcomes)
    for old, new in zip(sequences.states, names, strict=True):
        if new in outcomes and old not in sequences.outcomes:
            raise MarkovError(
                f"{quoted(old)} cannot merge with {quoted(new)}, which ends a path. "
                "Give it another name."
            )
    codes = recoded(sequences.codes, names, states)
    return replace(sequences, states=states, codes=codes, outcomes=tuple(outcomes))
