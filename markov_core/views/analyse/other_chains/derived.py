"""Make a new chain: a preview of the result, and taking it as the present chain."""

import re
from collections import defaultdict
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction

import numpy as np
import pandas as pd

from markov_core.chain.editing.draft import Draft
from markov_core.document.chain_model import ChainModel, Start
from markov_core.document.document import Document
from markov_core.document.lettered_draft import letters_in
from markov_core.document.letters import values_in_words, values_of
from markov_core.errors import MarkovError, counted
from markov_core.linalg.matrices import dense
from markov_core.probabilities import format_cell, parse_number
from markov_core.views.analyse.other_chains.derivations import (
    OPERATIONS,
    Derivation,
    DerivedSettings,
)
from markov_core.views.analyse.solution import MOST_INSTANT_STATES, Solution, matrix_table
from markov_core.views.answer import Answer
from markov_core.views.blocks import Blocks, Diagram, Formula, Later
from markov_core.views.host import remember
from markov_core.views.letters.formulas import MAX_FORMULA_STATES
from markov_core.views.sentences import Note


def answer(model: ChainModel, settings: DerivedSettings) -> Answer:
    made = OPERATIONS[settings.operation](model, settings)
    if made.chain is None:
        diagram = Diagram(model.chain)
        return Answer(made.sentence, remarks=made.remarks, picture=[diagram])
    chain, groups = made.chain, settings.merged(model) if settings.operation == "merged" else {}
    becomes = {state: name for name, states in groups.items() for state in states}
    places = {becomes.get(state, state): place for state, place in model.places.items()}
    title = f"{model.title}, {made.suffix}"
    new = ChainModel.of(chain, title, _start(model, made, becomes), None if groups else places)

    general = _with_letters(model, settings, new, made.suffix)
    new = general or new
    notes = list(chain.notes)
    if held := list(model.held_values if general else model.letters):
        notes.append(f"It is for {values_in_words(model.letters, held)} only.")

    formula = made.formula
    if model.chain.is_continuous and chain.is_continuous:
        formula = re.sub(r"P('?\([iA], )", r"Q\1", formula)

    def matrix() -> Blocks:
        if len(chain) > MOST_INSTANT_STATES:
            return [Note("The new chain has {}.", counted(len(chain), "state"))]
        if general and general.draft:
            cells = pd.DataFrame(general.draft.cells, chain.index, chain.index)
            return [matrix_table(model, lambda: cells, "The new matrix")]
        entries = Solution(chain, chain.to_frame)
        return [replace(matrix_table(model, lambda: entries.best, "The new matrix"), digits=6)]

    return Answer(
        made.sentence,
        remarks=[*made.remarks, *(Note("{}", note) for note in notes)],
        picture=[Diagram(chain, new.places)],
        beside=[Later(matrix)],
        working=lambda: [Formula(formula)],
        python=[f"# The chain above is what {made.call} gave.", "print(chain.to_frame())"],
        model=replace(new, seed=model.seed, by_columns=model.by_columns),
    )


def _with_letters(
    model: ChainModel, settings: DerivedSettings, new: ChainModel, suffix: str
) -> ChainModel | None:
    """The new chain in the old letters, if they give it at their present values."""
    family, given = model.family, model.held_values
    small = new.chain.is_exact and len(model.chain) <= MAX_FORMULA_STATES
    if not family or len(given) == len(family.letters) or not small:
        return None

    def draft() -> Draft | None:
        from markov_core.family.symbolic.members import formula_chain
        from markov_core.family.symbolic.typesetting import as_text, to_sympy

        with suppress(MarkovError):
            general = replace(model, chain=formula_chain(family, given)[0])
            made = OPERATIONS[settings.operation](general, settings)
            # Rows that are alike only at these values would be averaged, which was not asked.
            if (chain := made.chain) and chain.exact and made.suffix == suffix:
                cells = to_sympy(chain.to_frame(exact=True)).map(as_text).to_numpy()
                names = tuple(chain.states)
                return Draft(names, names, tuple(map(tuple, cells)), rates=chain.is_continuous)
        return None

    values = values_of(model.letters) if settings.group_formula else given
    typed = remember("new chain", (model.draft, model.rules, values, settings, suffix), draft)
    if not typed or not (letters := {name: model.letters[name] for name in letters_in(typed)}):
        return None
    lettered, _ = replace(new, draft=typed).with_letters(letters)
    # Where arrows vanish, the formulas may have no value, or be of another chain.
    same = not lettered.faults and lettered.chain.states == new.chain.states
    same = same and np.allclose(dense(lettered.chain.entries()), dense(new.chain.entries()))
    return lettered if same else None


def adopted(document: Document, new: ChainModel) -> Document:
    """With the new chain as the present one. A state that is not merged keeps its settings."""
    settings = document[DerivedSettings]
    groups = settings.merged(document.model) if settings.operation == "merged" else {}
    merged = {state for states in groups.values() if len(states) > 1 for state in states}
    renaming = {state: state for state in document.model.chain.states if state not in merged}
    renaming |= {states[0]: name for name, states in groups.items() if len(states) == 1}
    kept = {old: name for old, name in renaming.items() if name in new.chain.positions}
    followed = document.follow(new, kept)
    return followed.change(DerivedSettings, groups={}, group_formula="") if groups else followed


def _start(model: ChainModel, made: Derivation, becomes: dict[str, str]) -> Start | None:
    """The old start on the new states."""
    shares: defaultdict[str, Fraction] = defaultdict(Fraction)
    for state, share in model.start_shares.items():
        weight = 1 if made.start_weights is None else Fraction(made.start_weights[state])
        if kept := weight * parse_number(share):
            shares[becomes.get(state, state)] += kept
    if len(shares) <= 1:
        return next(iter(shares), None)
    total = sum(shares.values())
    return {state: format_cell(share / total) for state, share in shares.items()}
