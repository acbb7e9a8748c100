"""Make a new chain: a preview of the result, and taking it as the present chain."""

import re
from collections import defaultdict
from dataclasses import replace
from fractions import Fraction

from markov_core.document.chain_model import ChainModel, Start
from markov_core.document.document import Document
from markov_core.errors import counted
from markov_core.probabilities import format_cell, parse_number
from markov_core.views.analyse.common import MOST_INSTANT_STATES, Solved, matrix_table
from markov_core.views.analyse.derivations import OPERATIONS, DerivedSettings, Made
from markov_core.views.answer import Answer
from markov_core.views.blocks import Blocks, Diagram, Formula, Later
from markov_core.views.sentences import Note


def answer(model: ChainModel, settings: DerivedSettings) -> Answer:
    made = OPERATIONS[settings.operation](model, settings)
    if made.chain is None:
        diagram = Diagram(model.chain, height=400, controls=False)
        return Answer(made.sentence, remarks=made.remarks, picture=[diagram])
    chain, groups = made.chain, settings.merged(model) if settings.operation == "merged" else {}
    becomes = {state: name for name, states in groups.items() for state in states}
    places = {becomes.get(state, state): place for state, place in model.places.items()}
    title = f"{model.title}, {made.suffix}"
    new = ChainModel.of(chain, title, _start(model, made, becomes), None if groups else places)

    notes = [*chain.notes, *["It takes the letters at their present values."] * bool(model.letters)]

    formula = made.formula
    if model.chain.is_continuous and chain.is_continuous:
        formula = re.sub(r"P('?\([iA], )", r"Q\1", formula)

    def matrix() -> Blocks:
        if len(chain) > MOST_INSTANT_STATES:
            return [Note("The new chain has {}.", counted(len(chain), "state"))]
        entries = Solved(chain, lambda exact: chain.to_frame(exact=exact))
        return [replace(matrix_table(model, lambda: entries.best, "The new matrix"), digits=6)]

    return Answer(
        made.sentence,
        remarks=[*made.remarks, *(Note("{}", note) for note in notes)],
        picture=[Diagram(chain, new.places, 400, controls=False)],
        beside=[Later(matrix)],
        working=lambda: [Formula(formula)],
        python=[f"# The chain above is what {made.call} gave.", "print(chain.to_frame())"],
        model=replace(new, seed=model.seed, by_columns=model.by_columns),
    )


def adopted(document: Document, new: ChainModel) -> Document:
    """With the new chain as the present one. A state that is not merged keeps its settings."""
    settings = document[DerivedSettings]
    groups = settings.merged(document.model) if settings.operation == "merged" else {}
    merged = {state for states in groups.values() if len(states) > 1 for state in states}
    renaming = {state: state for state in document.model.chain.states if state not in merged}
    renaming |= {states[0]: name for name, states in groups.items() if len(states) == 1}
    kept = {old: name for old, name in renaming.items() if name in new.chain.positions}
    followed = document.follow(new, kept)
    return followed.put(replace(followed[DerivedSettings], groups={})) if groups else followed


def _start(model: ChainModel, made: Made, becomes: dict[str, str]) -> Start | None:
    """The old start on the new states."""
    given = {model.start: "1"} if isinstance(model.start, str) else model.start
    shares: defaultdict[str, Fraction] = defaultdict(Fraction)
    for state, share in given.items():
        weight = 1 if made.start_weights is None else Fraction(made.start_weights[state])
        if kept := weight * parse_number(share):
            shares[becomes.get(state, state)] += kept
    if len(shares) <= 1:
        return next(iter(shares), None)
    total = sum(shares.values())
    return {state: format_cell(share / total) for state, share in shares.items()}
