"""A chain as JSON values: exact entries as text, and floats as numbers."""

from fractions import Fraction
from typing import Any

from markov_core.chain.continuous_chain import ContinuousChain
from markov_core.chain.editing.draft import MAX_EDITED_STATES
from markov_core.chain.finite_chain import FiniteChain
from markov_core.chain.markov_chain import MarkovChain
from markov_core.chain.transitions import entries_of
from markov_core.chain.validation import by_state, cell_place
from markov_core.labels import distinct_labels, labels, position
from markov_core.probabilities import format_cell, parse_probability


def chain_fields(chain: FiniteChain) -> dict[str, Any]:
    """A large chain omits its zeros."""
    cell = format_cell if chain.is_exact else float
    rows = [{at: cell(value) for at, value in row.items()} for row in entries_of(chain)]
    if len(chain) > MAX_EDITED_STATES:
        matrix: list[Any] = [{chain.states[at]: row[at] for at in row} for row in rows]
    else:
        matrix = [[row.get(at, cell(0)) for at in range(len(chain))] for row in rows]
    more = {"rates": chain.is_continuous, "unit": chain.named_unit, "notes": chain.notes}
    return {"states": chain.states, "matrix": matrix} | {
        key: more[key] for key in more if more[key]
    }


def chain_of_fields(fields: dict[str, Any]) -> FiniteChain:
    states = distinct_labels(fields["states"])
    positions = {state: at for at, state in enumerate(states)}
    entries: list[dict[int, Fraction | float]] = []
    for state, row in zip(states, fields["matrix"], strict=True):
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
    kind = ContinuousChain if fields.get("rates") else MarkovChain
    return kind.from_entries(entries, states, labels(fields.get("notes", ())), fields.get("unit"))
