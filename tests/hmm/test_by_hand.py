"""What the page needs for typing a model and its observations, and for following the arithmetic."""

import math
from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose

from markov_core import MarkovChain, MarkovError
from markov_core.examples.hidden import hidden_samples
from markov_core.hmm.draft import ModelDraft, seen_through_noise
from markov_core.hmm.trellis import trellis
from markov_core.hmm.typed import read_symbols
from tests.hmm.oracles import H, every_path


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
    model = draft.with_states(["p", "q", "r"]).with_symbols(["u", "v", "w"]).model()
    assert model.log_likelihood(list("uvvv")) == pytest.approx(math.log(13389 / 256000))
    assert draft.without_state(2).without_symbol(2) == ModelDraft.of(H)


def test_a_faulty_draft_gives_no_model():
    draft = ModelDraft.of(H)
    faulty = replace(draft, emission=draft.emission.with_cells({(0, 0): "0.2"}))
    assert faulty.has_faults
    assert faulty.model() is None


def test_a_chain_seen_through_noise():
    model = seen_through_noise(MarkovChain(np.eye(3), ["a", "b", "c"]), "b")
    assert (model.emission[1].tolist(), model.initial.tolist()) == ([0.1, 0.8, 0.1], [0, 1, 0])
    with pytest.raises(MarkovError, match="holds 50 states"):
        seen_through_noise(MarkovChain(np.eye(51)), "0")
