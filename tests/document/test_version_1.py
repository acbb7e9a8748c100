"""The files in `version_1` were written by the first release. They must never be changed."""

import math
from fractions import Fraction as F
from pathlib import Path

import pytest

import markov_core as mc
from markov_core.document import saved
from markov_core.document.links import excerpt_of_link
from markov_core.views.catalogue import kind_of

STORED = Path(__file__).with_name("version_1")
STATES = ("sun", "Régen <b>", "=fog")


def from_file():
    return saved.from_json((STORED / "chain.json").read_bytes(), kind_of)


def from_link():
    return excerpt_of_link((STORED / "link.txt").read_text().strip().split("?chain=")[1], kind_of)


def saved_again():
    return saved.from_json(saved.to_json(from_file()), kind_of)


@pytest.mark.parametrize("opened", [from_file, from_link, saved_again])
def test_a_chain_opens_whole(opened):
    model = opened().model
    assert model.chain.states == STATES
    assert model.chain.exact == (
        {0: F(1, 3), 1: F(2, 3)},
        {0: F(1, 4), 1: F(1, 4), 2: F(1, 2)},
        {0: F(1, 10), 2: F(9, 10)},
    )
    assert (model.title, model.seed, model.by_columns) == ("Harbour weather", 77, True)
    assert model.start == {"sun": "1/4", "=fog": "0.75"}
    assert model.places == dict(zip(STATES, [(0, 0), (1.5, 0.25), (-0.5, 1)], strict=True))
    assert model.draft.cells == (
        ("1/3", "2/3", "0"),
        ("25%", "0,25", "0.5"),
        ("0.1", "half", "0.9"),
    )


def test_a_large_chain_of_floats_opens_in_the_library():
    chain = mc.read_matrix(STORED / "large_chain.json")
    assert (len(chain), chain.sparse.nnz, chain.is_exact) == (51, 102, False)
    assert (chain.matrix[50, 0], chain.matrix[7, 7]) == (0.75, 0.25)


def test_a_hidden_model_opens_whole():
    model = mc.read_hmm(STORED / "hidden_model.json")
    assert (model.states, model.symbols) == (("calm", "stormy"), ("dry", "damp", "wet"))
    # By hand, from the start (1/3, 2/3): the chance of "dry" and then "wet".
    chance = 0.7 / 3 * (0.9 * 0.1 + 0.1 * 0.5) + 0.5 / 3 * (0.2 * 0.1 + 0.8 * 0.5)
    assert math.exp(model.log_likelihood(["dry", "wet"])) == pytest.approx(chance)
