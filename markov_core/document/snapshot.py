"""A chain with how it is being shown: what a saved file, a link and an undo step hold."""

import math
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any

from markov_core.chain.draft import MAX_EDITED_STATES, Draft
from markov_core.chain.entries import draft_of, entries_of
from markov_core.chain.markov_chain import MarkovChain
from markov_core.chain.validation import by_state, cell_place
from markov_core.document import saved
from markov_core.errors import whole_number
from markov_core.labels import distinct_labels, position
from markov_core.probabilities import format_cell, parse_probability

MAX_SEED = 2**32 - 1
_LONGEST_TITLE = 200

Start = str | dict[str, str]
"""A state, or the typed share of each state in a mixture."""
Places = dict[str, tuple[float, float]]


@dataclass
class Snapshot:
    chain: MarkovChain
    """The last valid chain."""
    title: str
    start: Start
    """Always valid for `chain`."""
    draft: Draft | None
    """The matrix as typed, faults and all; None for a chain too large to edit."""
    places: Places = field(default_factory=dict)
    """Where the diagram draws each state; empty until it is laid out."""
    seed: int = 1
    by_columns: bool = False
    """The visitor writes the matrix with a column for each "from" state."""


def snapshot_of(chain: MarkovChain, title: str = "Chain", start: Start | None = None) -> Snapshot:
    return Snapshot(chain, title, start or chain.states[0], draft_of(chain))


def snapshot_to_json(snapshot: Snapshot) -> str:
    """Exact entries are saved as text and floats as numbers; a large chain omits its zeros."""
    chain = snapshot.chain
    cell = format_cell if chain.is_exact else float
    rows = [{at: cell(value) for at, value in row.items()} for row in entries_of(chain)]
    if len(chain) > MAX_EDITED_STATES:
        matrix: list[Any] = [{chain.states[at]: row[at] for at in row} for row in rows]
    else:
        matrix = [[row.get(at, cell(0)) for at in range(len(chain))] for row in rows]
    body: dict[str, object] = {
        "title": snapshot.title,
        "states": chain.states,
        "matrix": matrix,
        "start": snapshot.start,
        "seed": snapshot.seed,
        "places": {name: [round(x, 4), round(y, 4)] for name, (x, y) in snapshot.places.items()},
        "by_columns": snapshot.by_columns,
    }
    if snapshot.draft and snapshot.draft != draft_of(chain):
        body["typed"] = {"states": snapshot.draft.rows, "cells": snapshot.draft.cells}
    return saved.dump("chain", body)


def snapshot_from_json(data: bytes | str) -> Snapshot:
    fields = saved.load(data, "chain")
    with saved.reading("chain"):
        chain = _chain(distinct_labels(fields["states"]), fields["matrix"])
        start = fields.get("start", chain.states[0])
        if not isinstance(start, str):
            start = {name: str(share) for name, share in start.items()}
        chain.start_vector(start)
        return Snapshot(
            chain,
            str(fields.get("title", "Saved chain"))[:_LONGEST_TITLE],
            start,
            _draft(fields["typed"]) if "typed" in fields else draft_of(chain),
            _places(fields.get("places", {}), chain),
            whole_number(fields.get("seed", 1), "The seed", most=MAX_SEED),
            fields.get("by_columns") is True,
        )


def _chain(states: tuple[str, ...], matrix: list[Any]) -> MarkovChain:
    positions = {state: at for at, state in enumerate(states)}
    entries: list[dict[int, Fraction | float]] = []
    for state, row in zip(states, matrix, strict=True):
        if isinstance(row, dict):
            cells = {position(name, positions): cell for name, cell in row.items()}
        else:
            cells = dict(enumerate(by_state(row, positions, "matrix row")))
        entries.append(
            {
                at: cell
                if isinstance(cell, float)
                else parse_probability(cell, cell_place(state, states[at]))
                for at, cell in cells.items()
            }
        )
    return MarkovChain.from_entries(entries, states)


def _draft(typed: dict[str, Any]) -> Draft:
    states = tuple(map(str, typed["states"]))
    cells = tuple(tuple(map(str, row)) for row in typed["cells"])
    if {len(cells), *map(len, cells)} != {len(states)} or not 0 < len(states) <= MAX_EDITED_STATES:
        raise ValueError("The typed matrix is not square.")
    return Draft(states, states, cells)


def _places(places: dict[str, Any], chain: MarkovChain) -> Places:
    points = {name: (float(x), float(y)) for name, (x, y) in places.items()}
    if not all(math.hypot(*point) < 1e9 for point in points.values()):
        raise ValueError("A place is off the page.")
    return {name: point for name, point in points.items() if name in chain.positions}
