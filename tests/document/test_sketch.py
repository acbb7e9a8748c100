from fractions import Fraction

import pytest

import markov_core as mc
from markov_core.document import saved
from markov_core.document.chain_model import ChainModel
from markov_core.document.document import Document
from markov_core.document.sketch import Sketch
from markov_core.views.catalogue import kind_of


def sketch(document):
    return Sketch(document, document.model.draft)


def drawn(*rows):
    """Of states a, b, c with these rows, typed over a valid chain."""
    size = range(len(rows))
    chain = mc.MarkovChain([[int(a == b) for b in size] for a in size], list("abc")[: len(rows)])
    document = Document(ChainModel.of(chain))
    cells = {(a, b): rows[a][b] for a in size for b in size}
    return sketch(document.edit(document.model.draft.with_cells(cells)))


STAYS = [["0", "1", "0"], ["0", "0", "1"]]


@pytest.mark.parametrize(
    ("row", "text", "after"),
    [
        (["1", "0", "0"], "", ("0", "0", "1")),
        (["1", "0", "0"], "0.3", ("0", "0", "0.3")),
        (["0", "1/3", "0"], "", ("0", "1/3", "2/3")),
        (["0.6", "0.4", "0"], "1/4", ("0.45", "0.3", "1/4")),
        (["0.6", "0.4", "0"], "", ("0.42", "0.28", "0.3")),
        (["rest", "p", "0"], "0.1", ("rest", "p", "0.1")),
        (["0.6", "0.4", "0"], "q", ("0.6", "0.4", "q")),
    ],
)
def test_a_new_arrow_takes_what_is_lacking_or_the_row_gives_way(row, text, after):
    assert drawn(row, *STAYS).with_arrow(0, 2, text).model.draft.cells[0] == after


def test_scrubbing_keeps_proportions_and_never_overwrites_a_letter():
    scrubbed = drawn(["0.2", "0.6", "0.2"], *STAYS).scrubbed(0, 2, Fraction(3, 5))
    assert scrubbed.model.draft.cells[0] == ("0.1", "0.3", "0.6")
    with pytest.raises(mc.MarkovError, match="formula"):
        drawn(["1-p", "p"], ["0", "1"]).scrubbed(0, 1, Fraction(1, 2))


def test_rates_are_not_capped_and_no_other_gives_way():
    rates = Document(ChainModel.of(mc.ContinuousChain([[0, 3, 0], [1, 0, 0], [0, 2, 0]])))
    document = sketch(sketch(rates).with_arrow(0, 2)).scrubbed(0, 1, Fraction(12))
    assert document.model.chain.matrix[0].tolist() == [-13, 12, 1]
    assert sketch(document).with_arrow(1, 1, "2").model.draft == document.model.draft


def test_an_unfinished_drawing_shows_what_was_typed():
    unfinished = drawn(["0.5", "25%"], ["1/0", "0"])
    assert unfinished.graph().labels == ("0.5", "25%", "1/0")
    assert unfinished.marks() == {0: "sum 0.75", 1: "?"}


def test_a_state_drawn_on_an_unfinished_chain_keeps_its_place():
    document = drawn(["0.5", "0"], ["0", "1"]).with_state((2.0, -1.5))
    document = sketch(document).renamed(2, "new")
    document = sketch(document).without_state(1)
    document = document.open(saved.from_json(saved.to_json(document.excerpt()), kind_of))
    assert sketch(document).places["new"] == (2.0, -1.5)
    finished = document.edit(document.model.draft.with_cells({(0, 1): "0.5"})).model
    assert finished.chain.states == ("a", "new")
    assert finished.places["new"] == (2.0, -1.5)


def test_repeated_names_can_be_drawn_but_not_given():
    document = drawn(["1", "0"], ["0", "1"]).document
    with pytest.raises(mc.MarkovError, match="already a state “b”"):
        sketch(document).renamed(0, " b ")
    twins = sketch(document.edit(document.model.draft.with_states(["b", "b"])))
    assert len(twins.places) == len(twins.graph().names) == 2
