"""The chain's entries in its letters: as a diagram's labels, and rules written out as a matrix."""

from contextlib import suppress
from typing import Any

from markov_core.chain.editing.draft import Draft, draft_of
from markov_core.chain.transitions import Transitions
from markov_core.document.chain_model import ChainModel
from markov_core.document.lettered_draft import expressions_in
from markov_core.errors import MarkovError
from markov_core.family.expressions import Expression
from markov_core.plots.diagram.digraph import Digraph, chain_digraph
from markov_core.plots.diagram.thinning import READABLE_EDGES
from markov_core.views.host import remember

LONGEST_LABEL = 16
_LONGEST_FRACTION = 5

Arrows = dict[tuple[str, str], str]


def labelled_graph(
    chain: Transitions, model: ChainModel | None, values: bool = False, **options: Any
) -> Digraph:
    """If the chain is the model's, its arrows read as they were typed: 1/2, or p unless `values`.

    The options are those of `mc.diagram`.
    """
    labels = options.pop("edge_labels", {})
    if model and chain is model.chain:
        labels = _fractions(model) | ({} if values else arrow_labels(model)) | labels
    return chain_digraph(chain, edge_labels=labels, **options)


def _fractions(model: ChainModel) -> Arrows:
    """Those that were typed, if all of them are short."""
    if not (draft := model.draft) or draft.review().faults:
        return {}
    typed = {
        (source, target): cell.strip()
        for source, row in zip(draft.rows, draft.cells, strict=True)
        for target, cell in zip(draft.columns, row, strict=True)
        if "/" in cell
    }
    return typed if all(len(text) <= _LONGEST_FRACTION for text in typed.values()) else {}


def arrow_labels(model: ChainModel) -> Arrows:
    """The expression of each arrow that has a letter, if all of them are short."""
    if not model.letters or not model.family or model.chain.sparse.nnz > READABLE_EDGES:
        return {}
    if draft := model.draft:
        labels = {
            (draft.rows[row], draft.columns[column]): draft.cells[row][column].strip()
            for (row, column), cell in expressions_in(draft).items()
            if cell is None or (isinstance(cell, Expression) and cell.letters)
        }
    else:
        inputs = model.rules, model.held_values
        texts = remember("arrow labels", inputs, lambda: _formula_texts(model))
        times = "" if all(len(name) == 1 for name in model.letters) else "·"
        labels = {arrow: text.replace("*", times) for arrow, text in texts.items()}
    return labels if all(len(text) <= LONGEST_LABEL for text in labels.values()) else {}


def _formula_texts(model: ChainModel) -> Arrows:
    """Of the entries that depend on a letter; none if they have no formulas."""
    from markov_core.family.symbolic.members import formula_chain

    with suppress(MarkovError):
        if model.family and set(model.letters) - set(model.family.structural_letters):
            chain, field = formula_chain(model.family, model.held_values)
            return {
                (source, chain.states[at]): str(entry).replace(" ", "")
                for source, row in zip(chain.states, chain.exact or (), strict=True)
                for at, entry in row.items()
                if field.of(entry).constant is None
            }
    return {}


def written_out(model: ChainModel) -> Draft | None:
    """The matrix of a rule chain, in the letters that are not sizes. None if it is too large."""
    if not (draft := draft_of(model.chain)):
        return None
    at, texts = model.chain.positions, _formula_texts(model).items()
    return draft.with_cells({(at[source], at[target]): text for (source, target), text in texts})
