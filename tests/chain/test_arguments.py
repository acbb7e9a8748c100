"""The forms in which callers hold matrices and names: each is read rightly or refused."""

import copy
import pickle
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from markov_core import HiddenMarkovModel, MarkovChain, MarkovError

CITY = [[0.95, 0.05], [0.03, 0.97]]
COPIES = [copy.deepcopy, lambda value: pickle.loads(pickle.dumps(value))]


@pytest.mark.parametrize("form", [np.asarray, np.ndarray.tolist, sparse.csr_array])
def test_single_precision_is_float_error(form):
    chain = MarkovChain(form(np.array(CITY, np.float32)))
    assert chain.matrix.sum(axis=1) == pytest.approx([1, 1], abs=1e-15)
    assert chain.stationary().tolist() == pytest.approx([3 / 8, 5 / 8], rel=1e-6)


def test_a_double_that_is_as_far_off_is_refused():
    with pytest.raises(MarkovError, match=r"sums to 1\.0000001"):
        MarkovChain([[0.95, 0.0500001], [0.03, 0.97]])


def test_a_frame_s_own_names_reorder_it_and_others_rename_it():
    frame = pd.DataFrame(CITY, ["a", "b"], ["a", "b"])
    assert MarkovChain(frame, ["b", "a"]).matrix.tolist() == [[0.97, 0.03], [0.05, 0.95]]
    assert MarkovChain(frame[["b", "a"]], ["x", "y"]).matrix.tolist() == CITY


def test_repeated_sparse_entries_do_not_overflow_their_type():
    rows, columns = [0] * 300 + [0, 1], [0] * 300 + [1, 0]
    counts = sparse.coo_array((np.ones(302, np.uint8), (rows, columns)))
    assert MarkovChain.from_counts(counts).exact[0] == {0: Fraction(300, 301), 1: Fraction(1, 301)}


def test_a_tuple_that_names_a_state_is_one_state():
    chain = MarkovChain(CITY, [(0, 0), (0, 1)])
    assert chain.hitting_times((0, 1)).tolist() == pytest.approx([20, 0])
    assert chain.distribution((0, 0), 1).tolist() == CITY[0]


@pytest.mark.parametrize("copied", COPIES)
def test_copies_stay_exact_and_read_only(copied):
    chain = copied(MarkovChain([["1/3", "2/3"], [1, 0]]))
    assert chain.stationary(exact=True).tolist() == [Fraction(3, 5), Fraction(2, 5)]
    model = copied(HiddenMarkovModel(CITY, [[1, 0], [0.5, 0.5]], [0, 1], symbols=["x", "y"]))
    assert model.log_likelihood(["y"]) == pytest.approx(np.log(0.5))
    assert not chain.matrix.flags.writeable
    assert not model.emission.flags.writeable


def test_naming_one_answer_s_index_leaves_the_next_alone():
    chain = MarkovChain(CITY)
    chain.stationary().index.name = "mine"
    assert chain.hitting_times(1).index.name is None


@pytest.mark.parametrize(
    ("ask", "words"),
    [
        (lambda: MarkovChain({"a": {"a": 1}}), "dictionary"),
        (lambda: MarkovChain(CITY, {"a", "b"}), "no order"),
        (lambda: MarkovChain(CITY).pattern_probability({0, 1}), "no order"),
        (lambda: MarkovChain(CITY).distribution({1: 0.5, "1": 0.5}, 1), "“1”"),
        (lambda: MarkovChain(np.ma.masked_less(CITY, 0.04)), "Row “1”, column “0”"),
        (lambda: MarkovChain([[10**400, 0.5], [0, 1]]), "Row “0”, column “0”"),
        (lambda: MarkovChain(sparse.eye_array(2) * 1j), "real numbers"),
        (lambda: MarkovChain.from_counts([[1e308, 1e308], [1, 1]]), "1e308"),
    ],
)
def test_an_unclear_form_is_refused(ask, words):
    with pytest.raises(MarkovError, match=words):
        ask()
