from fractions import Fraction
from itertools import product

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from markov_core import MarkovChain, MarkovError
from markov_core.mcmc.metropolis import metropolis
from markov_core.mcmc.proposals import line_proposal, uniform_proposal

ABC = ["A", "B", "C"]


def entries(chain):
    return [[row.get(j, 0) for j in range(len(chain))] for row in chain.exact]


def textbook(weights, proposal):
    """The definition, cell by cell."""
    size = len(weights)
    matrix = [[Fraction(0)] * size for _ in range(size)]
    for i, j in product(range(size), repeat=2):
        forth = weights[i] * proposal[i][j]
        accept = min(1, weights[j] * proposal[j][i] / forth) if forth else 1
        matrix[i][j] += proposal[i][j] * accept
        matrix[i][i] += proposal[i][j] * (1 - accept)
    return matrix


@st.composite
def problems_of(draw):
    size = draw(st.integers(1, 5))
    counts = st.lists(st.integers(0, 4), min_size=size, max_size=size).filter(any)
    rows = [draw(counts) for _ in range(size)]
    return draw(counts), [[Fraction(count, sum(row)) for count in row] for row in rows]


def test_the_islands(problems):
    problem = problems["metropolis-islands"]
    sampler = metropolis(problem["target"], states=problem["states"])
    assert entries(sampler.chain) == [list(map(Fraction, row)) for row in problem["matrix"]]
    assert sampler.target.tolist() == pytest.approx(problem["questions"][0]["answer"])
    assert sampler.acceptance_rate == pytest.approx(problem["questions"][-1]["answer"])
    assert sampler.idle_rate == pytest.approx((1 + 7) / 28 / 2)


@given(problems_of())
def test_it_balances_exactly_or_is_refused_for_missing_the_target(problem):
    weights, proposal = problem
    expected, size = textbook(weights, proposal), len(weights)
    paths = np.linalg.matrix_power(np.eye(size) + np.array(expected, float), size)
    if not paths[:, np.flatnonzero(weights)].all():
        with pytest.raises(MarkovError, match="target"):
            metropolis(weights, proposal)
        return
    matrix = entries(metropolis(weights, proposal).chain)
    assert matrix == expected
    for i, j in product(range(size), repeat=2):
        assert weights[i] * matrix[i][j] == weights[j] * matrix[j][i]
    floats = metropolis(np.array(weights, float), np.array(proposal, float)).chain
    assert floats.matrix == pytest.approx(np.array(expected, float))


def test_an_asymmetric_proposal_is_corrected():
    sampler = metropolis([1, 1, 1], line_proposal(ABC, right="3/4", ring=True))
    assert entries(sampler.chain)[0] == [Fraction(1, 2), Fraction(1, 4), Fraction(1, 4)]
    assert sampler.acceptance_rate == pytest.approx(0.5)
    assert [sampler.acceptance("A", to) for to in "BC"] == pytest.approx([1 / 3, 1])
    with pytest.raises(MarkovError, match="No move from “A” to “A”"):
        sampler.acceptance("A", "A")


def test_a_one_way_move_is_always_rejected():
    sampler = metropolis([1, 2, 3], [[0, "1/2", "1/2"], ["1/2", 0, "1/2"], [0, 1, 0]], ABC)
    assert sampler.one_way() == [("A", "C")]
    assert sampler.chain.matrix[0].tolist() == [0.5, 0.5, 0]


@pytest.mark.parametrize(
    ("target", "proposal", "words"),
    [
        ([2, 1, 1], [[0, 1, 0], [1, 0, 0], [0, 0, 1]], "reach “C” from “A”.*never leads there"),
        ([2, 1, 1], [[0, 1, 0], [0, 0, 1], [1, 0, 0]], "“B” and “C”.*move back"),
        ([2, 0, 1], None, "reach “C” from “A”.*bar the way"),
        ([2, 1, 0], [[0, 1, 0], [1, 0, 0], [0, 0, 1]], "From “C”, of weight 0"),
        ([0, 0, 0], None, "Every weight is 0"),
        ([1, -1, 1], None, "weight of “B”.*negative"),
        ([1.0, np.nan, 1.0], None, "weight of “B”"),
        ([1.0, 1.0, np.inf], None, "weight of “C”"),
        ([1, "many", 1], None, "weight of “B”.*not a number"),
        ([1, 2], None, "2 values for 3 states"),
        ([1, 2, 3], MarkovChain(np.eye(3)), "other names"),
    ],
)
def test_bad_input_names_its_cause(target, proposal, words):
    with pytest.raises(MarkovError, match=words):
        metropolis(target, proposal, ABC)


def test_weights_by_name_follow_the_proposals_order():
    proposal = uniform_proposal(ABC)
    for target in ({"C": 3, "A": 1}, pd.Series({"C": 3.0, "A": 1.0})):
        assert metropolis(target, proposal).target.to_dict() == {"A": 0.25, "B": 0, "C": 0.75}


def test_extreme_weights_keep_their_small_moves():
    matrix = metropolis([1e308, 1e308, 1e108]).chain.matrix
    assert matrix[1, 2] == pytest.approx(0.5e-200, rel=1e-12, abs=0)


def test_a_large_line_stays_sparse():
    weights = np.arange(1.0, 50_001)
    sampler = metropolis(weights)
    assert sampler.chain.is_sparse
    assert weights @ sampler.chain.matrix == pytest.approx(weights)


def test_a_run_proposes_and_accepts_at_the_right_rates():
    proposal = np.array([[0.2, 0.5, 0.3], [0.1, 0.0, 0.9], [0.6, 0.4, 0.0]])
    sampler = metropolis([5, 1, 2], proposal, ABC)
    run = sampler.run(200_000, start="B", seed=1)
    here, there, proposed = run.visited.codes[:-1], run.visited.codes[1:], run.proposed.codes
    assert run.visited[0] == "B"
    assert (there == np.where(run.accepted, proposed, here)).all()
    seen = pd.crosstab(here, proposed, normalize="index").to_numpy()
    assert seen == pytest.approx(proposal, abs=0.01)
    assert run.accepted.mean() == pytest.approx(sampler.acceptance_rate, abs=0.01)
    assert np.bincount(there) / len(there) == pytest.approx([5 / 8, 1 / 8, 2 / 8], abs=0.01)
    assert sampler.run(50, "B", seed=1).proposed.equals(run.proposed[:50])


def test_one_state_and_no_steps():
    sampler = metropolis({"only": 2}, uniform_proposal(["only"]))
    assert sampler.acceptance_rate == 0
    assert list(sampler.run(2, seed=1).proposed) == ["only", "only"]
    assert list(sampler.run(0).visited) == ["only"]
