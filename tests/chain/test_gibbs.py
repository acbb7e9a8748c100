from fractions import Fraction
from itertools import product

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from markov_core import MarkovError
from markov_core.mcmc.gibbs import gibbs

tables = st.integers(1, 3).flatmap(
    lambda width: st.lists(
        st.lists(st.integers(1, 5), min_size=width, max_size=width), min_size=1, max_size=3
    )
)


def flows(table, scan):
    weights = [weight for row in table for weight in row if weight]
    rows = gibbs(table, scan).chain.exact
    flow = [
        [w * row.get(j, 0) for j in range(len(rows))] for w, row in zip(weights, rows, strict=True)
    ]
    return weights, np.array(flow)


@pytest.mark.parametrize(
    ("scan", "first_row"),
    [("random", ["7/24", "1/3", "3/8", "0"]), ("sweep", ["1/12", "1/6", "9/28", "3/7"])],
)
def test_a_row_worked_out_from_the_conditionals(scan, first_row):
    row = gibbs([[1, 2], [3, 4]], scan).chain.exact[0]
    assert [row.get(j, 0) for j in range(4)] == list(map(Fraction, first_row))


@given(tables)
def test_both_scans_keep_the_table_but_a_sweep_balances_only_if_independent(table):
    independent = np.linalg.matrix_rank(table) == 1
    for scan, reversible in (("random", True), ("sweep", independent)):
        weights, flow = flows(table, scan)
        assert flow.sum(axis=0).tolist() == weights
        assert (flow == flow.T).all() == reversible
        floats = gibbs(np.array(table, float), scan).chain.matrix
        assert floats * np.c_[weights] == pytest.approx(flow.astype(float))


@pytest.mark.parametrize("scan", ["random", "sweep"])
def test_cells_without_weight_are_left_out(scan):
    table = [[1, 0, 2], [0, 0, 0], [0, 0, 3]]
    weights, flow = flows(table, scan)
    assert flow.sum(axis=0).tolist() == weights
    sampler = gibbs(pd.DataFrame(table, list("abc"), list("xyz")), scan)
    assert sampler.cells == {"a, x": (0, 0), "a, z": (0, 2), "c, z": (2, 2)}
    assert sampler.target.tolist() == pytest.approx([1 / 6, 2 / 6, 3 / 6])


def test_every_pattern_of_zeros_is_sampled_whole_or_refused():
    for cells, scan in product(product([0, 1], repeat=4), ["random", "sweep"]):
        table = [cells[:2], cells[2:]]
        if cells in [(0, 0, 0, 0), (1, 0, 0, 1), (0, 1, 1, 0)]:
            with pytest.raises(MarkovError, match=r"cannot reach|Every weight is 0"):
                gibbs(table, scan)
        else:
            assert np.linalg.matrix_power(gibbs(table, scan).chain.matrix, 2).all()


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (([[1, 2], [3, -4]],), "Row “1”, column “1”.*negative"),
        (([[1, 2]], "both"), "no scan “both”"),
        (([[1, 2]], "sweep", ["a", "b"]), "2 names for 1 row"),
        ((np.ones((51, 50)),), "2,550 cells"),
    ],
)
def test_bad_input_names_its_cause(arguments, words):
    with pytest.raises(MarkovError, match=words):
        gibbs(*arguments)
