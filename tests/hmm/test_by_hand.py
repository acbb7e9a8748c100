"""What the page needs for typing a model and its observations, and for following the arithmetic."""

import math
from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose

from markov_core import MarkovChain, MarkovError
from markov_core.examples.hidden import hidden_samples
from markov_core.hmm.draft import ModelDraft, rounded, seen_through_noise
from markov_core.hmm.trellis import trellis
from markov_core.hmm.typed import read_numbers, read_symbols
from tests.hmm.oracles import H, every_path, random_model, random_numeric


@pytest.mark.parametrize(
    ("text", "symbols", "expected"),
    [
        (" x, y;x\ty \r\n", "xy", [list("xyxy")]),
        ("xzy", "xy", [list("xzy")]),
        ("xyx yx\n\nyy", "xy", [list("xyxyx"), list("yy")]),
        ("x six y", "xy", [["x", "six", "y"]]),
        ("x\n\nNA\ny", "xy", [["x", None, None, "y"]]),
        ("x\t\ty", "xy", [["x", None, "y"]]),
        ("NA ? EU", ["NA", "EU"], [["NA", None, "EU"]]),
        ("(0, 1] (1, 2],(0, 1]", ["(0, 1]", "(1, 2]"], [["(0, 1]", "(1, 2]", "(0, 1]"]]),
        ("10 1", ["1", "0", "10"], [["10", "1"]]),
    ],
)
def test_typed_observations(text, symbols, expected):
    assert read_symbols(text, list(symbols)) == expected


@pytest.mark.parametrize("text", [" \n", "x" * 1_000_001], ids=["blank", "huge"])
def test_blank_and_huge_text_are_refused(text):
    with pytest.raises(MarkovError):
        read_symbols(text, ["x"])


def test_the_trellis_shows_the_textbook_arithmetic():
    _, model, observed = hidden_samples()["Healthy and fever"]
    grid = trellis(model, observed, best=True)
    assert_allclose(np.exp(grid.logs), [[0.3, 0.04], [0.084, 0.027], [0.00588, 0.01512]])
    assert grid.arithmetic(0, 0) == "0.6 × 0.5 = 0.3"
    assert grid.arithmetic(2, 1) == "max(0.084 × 0.3, 0.027 × 0.6) × 0.6 = 0.01512"
    assert grid.paths[2].tolist() == [0, 0, 1]


def test_a_forward_cell_sums_the_paths_that_end_in_it():
    grid, joint = trellis(H, ["x", None, "y"], best=False), every_path(H, [0, None, 1])
    ending_in_b = sum(chance for path, chance in joint.items() if path[-1] == 1)
    assert math.exp(grid.logs[2, 1]) == pytest.approx(float(ending_in_b))
    assert grid.arithmetic(1, 0) == "(0.375 × 0.9 + 0.125 × 0.2) × 1 = 0.3625"


def test_adding_and_renaming_leave_the_answers_alone():
    draft = ModelDraft.of(H).with_state().with_symbol()
    named = replace(draft.emission, rows=("p", "q", "r"), columns=("u", "v", "w"))
    model = draft.with_table("emission", named).model
    assert model.states == ("p", "q", "r")
    assert model.log_likelihood(list("uvvv")) == pytest.approx(math.log(13389 / 256000))
    assert draft.without_state(2).without_symbol(2) == ModelDraft.of(H)


def test_a_faulty_draft_gives_no_model():
    draft = ModelDraft.of(H)
    faulty = replace(draft, emission=draft.emission.with_cells({(0, 0): "0.2"}))
    assert faulty.model is None
    numbers = draft.emitting("normal")
    assert numbers.model.means.tolist() == [1, 5]
    for text, message in (
        ("0", "deviation of state 2"),
        ("x", "Row “B”"),
        ("1,200", "1200 or 1.2"),
    ):
        faulty = replace(numbers, emission=numbers.emission.with_cells({(1, 1): text}))
        assert faulty.model is None
        assert message in faulty.number_fault()


def test_a_pasted_table_takes_the_others_with_it():
    draft = ModelDraft.of(H)
    grown = draft.with_table("transition", draft.transition.with_state("new"))
    assert grown.model.states == ("A", "B", "new")
    assert grown.with_table("transition", draft.transition) == draft
    with pytest.raises(MarkovError, match="Two states are named “A”"):
        draft.with_table("transition", draft.transition.with_states(["A", "A"]))
    with pytest.raises(MarkovError, match="do not fit"):
        replace(draft, emission=grown.emission)


@pytest.mark.parametrize("seed", range(10))
def test_a_rounded_model_is_short_and_close_and_keeps_its_zeros(seed):
    random = np.random.default_rng(seed)
    for model in (random_model(random, 4, 5, rough=True), random_numeric(random, 3, "normal")):
        draft = ModelDraft.of(rounded(model))
        assert max(len(text) for table in draft.tables for row in table.cells for text in row) < 14
        assert not draft.transition.review().notes
        for old, new in zip(
            model.parameters.matrices, draft.model.parameters.matrices, strict=True
        ):
            assert_allclose(new, old, atol=1e-5)
            assert ((new == 0) == (old == 0)).all()


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("1,2,,4", [[1, 2, None, 4]]),
        ("0,5; NA; -1,25", [[0.5, None, -1.25]]),
        ("1\t0\t\t2\n3 4", [[1, 0, None, 2], [3, 4]]),
        ("1.5\r\n\r\n?\r\n2", [[1.5, None, None, 2]]),
    ],
)
def test_typed_numbers(text, expected):
    assert read_numbers(text) == expected


@pytest.mark.parametrize("text", ["", "1 x", "1,200 3,400"])
def test_typed_numbers_that_are_unclear_are_refused(text):
    with pytest.raises(MarkovError):
        read_numbers(text)


def test_a_chain_seen_through_noise():
    model = seen_through_noise(MarkovChain(np.eye(3), ["a", "b", "c"]), "b")
    assert (model.emission[1].tolist(), model.initial.tolist()) == ([0.1, 0.8, 0.1], [0, 1, 0])
    with pytest.raises(MarkovError, match="holds 50 states"):
        seen_through_noise(MarkovChain(np.eye(51)), "0")
