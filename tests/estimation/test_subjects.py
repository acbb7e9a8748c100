"""The subject as the unit of intervals and tests."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import markov_core as mc
from markov_core.estimation.data.coercion import as_sequences
from tests.estimation.calibration import INTERVALS, UNLIKE, matrices, panel, rates
from tests.estimation.simulated import DENSE


def unlike(seed=1, subjects=20, length=200, concentration=UNLIKE):
    rng = np.random.default_rng(seed)
    return panel(rng, matrices(rng, DENSE, subjects, concentration), length)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("study", "rounds"),
    [
        ("20 like subjects of 200 steps", 150),
        ("20 unlike subjects of 200 steps", 200),
        ("one sticky series of 300 steps", 250),
        ("30 unlike subjects of 20 journeys", 100),
        ("forecast from 20 unlike subjects", 60),
    ],
)
def test_false_alarms_and_coverage(study, rounds):
    # A band of 3% to 7%, widened by the simulation's own error.
    slack = 0.02 + 1.5 * (0.05 * 0.95 / rounds) ** 0.5
    for method, (rate, _) in rates(study, rounds).items():
        assert rate == pytest.approx(0.95 if method in INTERVALS else 0.05, abs=slack), method


def test_with_equal_sizes_the_interval_is_students_over_the_subjects():
    shares = np.random.default_rng(1).integers(40, 61, size=30) / 100
    pairs = [
        ["a", "b" if step < 100 * share - 0.5 else "c"] for share in shares for step in range(100)
    ]
    data = replace(as_sequences(pairs), subjects=pd.Index(np.arange(30).repeat(100)))
    expected = stats.ttest_1samp(shares, 0).confidence_interval()
    assert mc.fit(data).interval("a", "b") == pytest.approx(expected, abs=1e-4)


def test_subjects_of_one_step_get_wilsons_interval():
    pairs = [list("ab")] * 3 + [list("aa")] * 3
    assert mc.fit(pairs).interval("a", "b") == pytest.approx((0.187616, 0.812384), abs=1e-6)


def test_steps_can_be_taken_as_independent():
    clustered, plain = mc.fit(unlike()), mc.fit(unlike(), clustered=False)
    wilson = stats.binomtest(plain.count(0, 1), plain.totals["0"]).proportion_ci(method="wilson")
    assert plain.interval(0, 1) == pytest.approx(wilson)
    assert np.ptp(clustered.interval(0, 1)) > 2 * np.ptp(wilson)
    assert (
        plain.check_groups(np.arange(20) % 2).test.p
        < 0.01
        < clustered.check_groups(np.arange(20) % 2).test.p
    )


def test_weights_are_so_many_subjects():
    rows, groups = unlike(subjects=12, length=30), np.arange(12) % 2
    weighted = mc.fit(replace(as_sequences(rows), weights=np.full(12, 3.0)))
    repeated = mc.fit(rows.repeat(3, axis=0))
    pd.testing.assert_frame_equal(weighted.transitions(), repeated.transitions())
    pd.testing.assert_frame_equal(weighted.stationary_intervals(), repeated.stationary_intervals())
    assert weighted.check_subjects().test.p == pytest.approx(repeated.check_subjects().test.p)
    p = repeated.check_groups(groups.repeat(3)).test.p
    assert weighted.check_groups(groups).test.p == pytest.approx(p)


def test_a_real_difference_between_unlike_groups_is_found():
    rng = np.random.default_rng(2)
    rows = [panel(rng, matrices(rng, matrix, 10, UNLIKE), 200) for matrix in (DENSE, DENSE[::-1])]
    assert mc.fit(np.vstack(rows)).check_groups(np.arange(20) // 10).test.p < 0.01


def test_two_subjects_are_too_few_to_tell_groups_but_not_each_other():
    result = mc.fit(unlike(subjects=2, length=2_000))
    assert "too few to tell" in result.check_groups(["x", "y"]).verdict
    assert result.check_subjects().verdict == "The subjects do not share one chain"
    assert mc.fit("abab").check_subjects().verdict.startswith("There is nothing to test")


def test_order_and_spells_name_unlike_subjects_as_a_cause():
    result = mc.fit(unlike(subjects=100, concentration=4))
    for check in (result.check_order(), result.check_spells()):
        assert "the subjects differ from each other, which may be the cause" in check.verdict
    assert "subjects" not in mc.fit("aaabbb" * 30).check_spells().verdict


def test_a_change_in_one_sticky_series_is_still_found():
    rng, chains = np.random.default_rng(3), [[[0.95, 0.05], [0.05, 0.95]], [[0.7, 0.3], [0.3, 0.7]]]
    assert mc.fit(panel(rng, np.array(chains), 200).ravel()).check_time().test.p < 0.001


def test_the_forecast_band_of_one_step_is_that_of_the_transition():
    for result in (mc.fit(unlike()), mc.fit(unlike(subjects=1, length=3_000))):
        share, low, high = result.forecast(1, start=0).loc[(1, "1")]
        assert share == result.chain.matrix[0, 1]
        assert high - low == pytest.approx(np.ptp(result.interval(0, 1)), rel=0.15)
