"""From a matrix to rates, and to another period."""

from fractions import Fraction as F

import numpy as np
import pytest

import markov_core as mc

RATINGS = mc.MarkovChain.from_counts(
    [
        [208, 22, 2, 0, 0, 0, 0, 0],
        [5, 777, 67, 4, 0, 0, 0, 0],
        [0, 55, 1428, 135, 6, 1, 6, 4],
        [1, 6, 65, 1514, 66, 9, 3, 6],
        [0, 4, 1, 40, 886, 75, 9, 3],
        [0, 5, 3, 6, 48, 793, 47, 53],
        [0, 0, 0, 0, 1, 13, 77, 19],
        [0, 0, 0, 0, 0, 0, 0, 1],
    ],
    ["AAA", "AA", "A", "BBB", "BB", "B", "C", "D"],
).with_unit("year")
"""One year's changes of credit rating: the `tm_abs` counts of the R package ctmcd."""


def test_ratings_have_near_rates_and_a_note_that_says_how_near():
    rates = RATINGS.generator()
    assert rates.matrix[0, 1] == pytest.approx(0.104890, abs=5e-7)
    assert rates.matrix[6, 7] == pytest.approx(0.201313, abs=5e-7)
    assert (rates.unit, rates.absorbing_states()) == ("year", ["D"])
    (note,) = rates.notes
    assert "15 negative rates" in note
    assert f"at most {np.abs(rates.every(1).matrix - RATINGS.matrix).max():.2g}" in note


def test_a_yearly_matrix_becomes_quarterly():
    quarterly = RATINGS.every(0.25)
    assert quarterly.distribution("B", 1)["D"] == pytest.approx(0.0137949, abs=5e-8)
    assert quarterly.duration(3) == "3 quarters"
    assert "15 negative rates" in quarterly.notes[-1]


def test_a_true_root_is_preferred_to_near_rates():
    half = np.array([[0.8, 0.2, 0], [0, 0.7, 0.3], [0.1, 0, 0.9]])
    whole = mc.MarkovChain(half @ half)
    assert whole.generator().notes
    np.testing.assert_allclose(whole.every("1/2").matrix, half, atol=1e-14)
    assert whole.every(0.5).notes == (
        "One step is 0.5 steps of the chain that this was made from.",
    )


def test_whole_periods_need_no_logarithm_and_stay_exact():
    swing = mc.MarkovChain([["1/3", "2/3"], [1, 0]])
    assert swing.every(2).exact == ({0: F(7, 9), 1: F(2, 9)}, {0: F(1, 3), 1: F(2, 3)})
    assert swing.every(10**6).matrix[0] == pytest.approx([0.6, 0.4])


@pytest.mark.parametrize(
    ("matrix", "cause"),
    [
        ([[0, 1], [1, 0]], "period 2"),
        ([[0.3, 0.7], [0.3, 0.7]], "eigenvalue 0"),
        ([[0.2, 0.8], [0.6, 0.4]], "negative eigenvalue -0.4"),
    ],
)
def test_a_matrix_without_rates_says_why(matrix, cause):
    for ask in (mc.MarkovChain.generator, lambda chain: chain.every(0.5)):
        with pytest.raises(mc.MarkovError, match=cause):
            ask(mc.MarkovChain(matrix))


def test_a_length_of_time_may_name_its_unit_and_the_new_step_keeps_it():
    yearly = mc.MarkovChain([[0.25, 0.75], [0, 1]], unit="year")
    half = yearly.every("6 months")
    assert half.matrix[0].tolist() == pytest.approx([0.5, 0.5])
    assert half.duration(half.hitting_times(1)["0"]) == "2 steps of 0.5 years"
    assert yearly.every("Quarter").unit == "quarter"
    assert yearly.generator().distribution(0, "24 months")["0"] == pytest.approx(1 / 16)
    with pytest.raises(mc.MarkovError, match="cannot be measured in steps"):
        yearly.with_unit(None).every("quarter")


def test_a_fit_keeps_a_step_that_has_no_name():
    log = b"firm,date,rating\na,2010-03-05,A\na,2012-02-01,B\na,2013-08-09,A"
    chain = mc.fit(mc.read_sequences(log, every="6 months")).chain
    assert chain.duration(chain.hitting_times("B")["A"]) == "4 steps of 2 quarters"
