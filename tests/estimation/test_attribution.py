from dataclasses import replace
from fractions import Fraction

import numpy as np
import pytest

import markov_core as mc
from markov_core.estimation.data.coercion import as_sequences
from tests.estimation.simulated import walks


@pytest.mark.parametrize("order", [1, 2])
def test_removal_effects_are_exact(order):
    paths = ["s s e won", "s s e lost", "e won", "e lost", "s won", "s lost"]
    data = replace(
        as_sequences([path.split() for path in paths]),
        weights=np.array([1.0, 1, 1, 3, 0, 2]),
        outcomes=("won", "lost"),
    )
    credit = mc.fit(data, order).attribution(exact=True)
    assert (credit.conversion, credit.probability) == ("won", Fraction(1, 4))
    assert credit.table.loc["s"].tolist() == [Fraction(1, 3), Fraction(1, 4), Fraction(1, 2)]
    assert credit.table.loc["e"].tolist() == [1, Fraction(3, 4), Fraction(3, 2)]


def test_each_effect_is_what_removing_the_state_costs():
    rng = np.random.default_rng(1)
    runs = walks(rng, rng.dirichlet(np.ones(6), 6), 200, 50, stop_at=5)
    paths = [[*run[:-1], "won" if rng.random() < run[-2] / 6 else "lost"] for run in runs]
    result = mc.fit(paths)
    credit, matrix = result.attribution(), result.chain.matrix
    starts = np.bincount([path[0] for path in paths], minlength=7) / len(paths)
    assert credit.conversion == "won"
    assert credit.probability == pytest.approx(np.mean([path[-1] == "won" for path in paths]))
    for state in range(5):
        without = matrix * (np.arange(7) != state)[:, None]
        left = (starts @ np.linalg.matrix_power(without, 1_000))[-1]
        effect = credit.table.loc[str(state), "removal effect"]
        assert effect == pytest.approx(1 - left / credit.probability)


@pytest.mark.parametrize("order", [1, 2])
def test_the_limit_is_from_where_most_sequences_begin(order):
    result = mc.fit([list("sbw")] * 2 + [list("sbl")] * 6, order)
    assert result.limit().to_dict() == pytest.approx({"b": 0, "l": 3 / 4, "s": 0, "w": 1 / 4})


def test_attribution_needs_an_end():
    with pytest.raises(mc.MarkovError, match="absorbing"):
        mc.fit("abab").attribution()
    with pytest.raises(mc.MarkovError, match="Choose from “z”"):
        mc.fit([list("az"), list("baz")]).attribution("a")
