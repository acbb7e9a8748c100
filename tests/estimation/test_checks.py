import math
from collections import Counter
from dataclasses import replace
from itertools import permutations

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, reject
from hypothesis import strategies as st

import markov_core as mc
from markov_core.estimation.checks.null_moments import table_moments
from markov_core.estimation.data.coercion import as_sequences
from tests.estimation.simulated import DENSE, FUNNEL, RATINGS, RING, SEQUENCES, walks

OTHER = DENSE[::-1]


def g_of(pairs):
    """The textbook statistic for a two-way table."""
    rows, columns = (Counter(side) for side in zip(*pairs, strict=True))
    cells = Counter(pairs).items()
    return 2 * sum(n * math.log(n * len(pairs) / (rows[a] * columns[b])) for (a, b), n in cells)


def test_enso_shows_no_memory(problems):
    problem = problems["enso-homework"]
    check = mc.fit(problem["sequence"]).check_independence()
    expected = problem["questions"][-1]["answer"]
    assert [check.test.statistic, check.test.df, check.test.p] == pytest.approx(expected)
    assert str(check) == "No evidence of memory (G = 5.08, 4 df, p = 0.28)."


def test_the_small_count_mean_against_every_permutation():
    rows, columns = [0, 0, 1, 1, 2, 2, 2], [0, 1, 1, 2, 2, 2, 2]
    every = [g_of(list(zip(rows, order, strict=True))) for order in set(permutations(columns))]
    ends = np.array([0, 3])
    mean, _, _ = table_moments(ends, np.array([2.0, 2, 3]), ends, np.array([1.0, 2, 4]))
    assert mean == pytest.approx(np.mean(every))


def test_the_small_count_variance_against_shuffles():
    rng, sums = np.random.default_rng(1), np.array([1, 2, 2, 4, 6, 10, 15, 30])
    labels, ends = np.repeat(np.arange(8), sums), np.array([0, 8])
    some = [g_of(list(zip(labels, rng.permutation(labels), strict=True))) for _ in range(4_000)]
    _, variance, _ = table_moments(ends, sums * 1.0, ends, sums * 1.0)
    assert variance == pytest.approx(np.var(some), rel=0.1)


def test_orders_are_scored_on_the_same_observations():
    (series,) = walks(np.random.default_rng(2), DENSE, 1, 2_000)
    orders = mc.fit(series).check_order(2)
    for order, scores in orders.table.iterrows():
        windows = Counter(tuple(series[at - order : at + 1]) for at in range(2, len(series)))
        contexts = Counter(window[:-1] for window in windows.elements())
        fitness = sum(n * math.log(n / contexts[window[:-1]]) for window, n in windows.items())
        parameters = 2 * 3**order
        assert scores["AIC"] == pytest.approx(2 * parameters - 2 * fitness)
        assert scores["BIC"] == pytest.approx(math.log(1_998) * parameters - 2 * fitness)
    assert (orders.observations, orders.by_bic, orders.by_aic, orders.by_tests) == (1_998, 1, 1, 1)


def test_a_second_order_series_is_found_out():
    rng, series = np.random.default_rng(3), [0, 1]
    for _ in range(1_500):
        series.append(series[-2] if rng.random() < 0.8 else 1 - series[-2])
    assert mc.fit(series).check_order().by_bic == 2
    assert mc.fit(series).check_spells().test.rejects
    assert not mc.fit(series, order=2).check_spells().test.rejects


def test_a_change_in_time_goes_by_the_clock():
    rng = np.random.default_rng(4)
    sequences = walks(rng, DENSE, 50, 10) + walks(rng, OTHER, 50, 10)
    assert not mc.fit(sequences).check_time().test.rejects
    check = mc.fit(replace(as_sequences(sequences), times=np.arange(1_000.0))).check_time()
    assert check.verdict.startswith("The chain changes")
    shares = check.table.set_index(["series", "from", "to"])["probability"]
    assert shares["early", "0", "0"] == mc.fit(sequences[:50]).chain.matrix[0, 0]


def test_groups_all_together_or_one_against_another():
    rng = np.random.default_rng(5)
    sequences = walks(rng, DENSE, 100, 10) + walks(rng, OTHER, 50, 10)
    regions = pd.Categorical(np.repeat(["north", "south", "west"], 50))
    result = mc.fit(replace(as_sequences(sequences), groups={"region": regions}))
    assert result.check_groups("region").test.rejects
    test = result.check_groups("region", ["north", "south"]).test
    steps = [(run[at], n // 50, run[at + 1]) for n, run in enumerate(sequences) for at in range(9)]
    tables = [[step[1:] for step in steps[:900] if step[0] == state] for state in range(3)]
    assert (test.statistic, test.df) == (pytest.approx(sum(map(g_of, tables))), 6)
    assert not test.rejects
    for arguments, message in [(["age"], "region"), ([[1, 2]], "150"), (["region", "west"], "1 g")]:
        with pytest.raises(mc.MarkovError, match=message):
            result.check_groups(*arguments)


def test_spells_cut_short_count_only_as_far_as_they_were_seen():
    table = mc.fit([list("abaabaaab"), ["a", "a", None, "b"]]).check_spells("a").table
    assert table["spells"].tolist() == [1, 1, 1]
    assert table["observed"].tolist() == pytest.approx([1 / 4, 3 / 8, 3 / 8])
    assert table["predicted"].tolist() == pytest.approx([3 / 7, 12 / 49, 48 / 343])


def test_spells_of_a_fixed_length_are_found_out():
    assert mc.fit("aaabbb" * 30).check_spells().test.p < 1e-6


def test_against_a_given_chain():
    result = mc.fit("aab" * 20 + "a")
    test = result.check_against(mc.MarkovChain([[0.5, 0.5], [0.5, 0.5]], ["b", "a"])).test
    assert (test.statistic, test.df, test.rejects) == (pytest.approx(40 * math.log(2)), 2, True)
    check = result.check_against(mc.MarkovChain([[0, 1], [1, 0]], ["a", "b"]))
    assert "rules out “a” to “a”" in check.verdict
    with pytest.raises(mc.MarkovError, match="no state “b”"):
        result.check_against(mc.MarkovChain([[1]], ["a"]))


def test_checks_are_honest_about_thin_or_empty_counts():
    assert "too thin" in mc.fit("abcacbbac").check_independence().verdict
    assert "too thin" in mc.fit("abcacbbac").check_order().verdict
    alone = mc.fit("aaaa")
    for check in (alone.check_independence(), alone.check_time(), alone.check_spells()):
        assert check.verdict.startswith("There is nothing to test")
    with pytest.raises(mc.MarkovError, match="not whole counts"):
        mc.fit(replace(as_sequences("abab"), weights=np.array([0.5]))).check_independence()


@given(SEQUENCES, st.integers(1, 3))
def test_every_check_answers_for_any_data_that_can_be_fitted(sequences, order):
    try:
        result = mc.fit(sequences, order)
    except mc.MarkovError:
        reject()
    checks = [result.check_independence(), result.check_time(), result.check_against(result.chain)]
    checks += [result.check_spells(state) for state in result.next_states]
    assert all(0 <= check.test.p <= 1 and check.table.notna().all(axis=None) for check in checks)
    assert result.check_order().table["log-likelihood"].is_monotonic_increasing


def test_weights_are_the_same_as_repeats():
    runs = walks(np.random.default_rng(6), DENSE, 20, 12)
    weighted = mc.fit(replace(as_sequences(runs), weights=np.full(20, 3.0)))
    for check in ("check_independence", "check_time", "check_spells"):
        repeated = getattr(mc.fit(runs * 3), check)().test
        assert getattr(weighted, check)().test.p == pytest.approx(repeated.p)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("matrix", "shape"),
    [(DENSE, (2, 200)), (RING, (2, 150)), (RATINGS, (150, 6)), (FUNNEL, (150, 30, 3))],
    ids=["two series", "structural zeros", "short panel", "paths that end"],
)
def test_each_test_rejects_a_true_model_about_one_time_in_twenty(matrix, shape):
    rng, chain, rounds = np.random.default_rng(7), mc.MarkovChain(matrix), 300
    rejections = Counter()
    for _ in range(rounds):
        result = mc.fit(walks(rng, matrix, *shape), clustered=shape[0] > 2)
        draws = rng.choice(len(matrix), (shape[0], 400 // shape[0] + 1), p=matrix[:-1].mean(axis=0))
        found = {
            "independence": mc.fit(draws).check_independence().test.p,
            "order": result.check_order(2).table["p"][2],
            "time": result.check_time().test.p,
            "groups": result.check_groups(np.arange(shape[0]) % 2).test.p,
            "spells": result.check_spells().test.p,
            "chain": result.check_against(chain).test.p,
        }
        rejections.update({name: int(p < 0.05) for name, p in found.items()})
    # Three standard errors either side of 5%, for each test and for all six together.
    assert all(0.012 < count / rounds < 0.088 for count in rejections.values()), rejections
    assert 0.034 < rejections.total() / (6 * rounds) < 0.066


@pytest.mark.parametrize(("matrix", "order"), [(DENSE, 1), (DENSE, 2), (RING, 1)])
def test_intervals_cover_about_nineteen_times_in_twenty(matrix, order):
    rng, truth = np.random.default_rng(8), np.linalg.matrix_power(matrix, 500)[0]
    steps, shares = [], []
    for _ in range(150):
        result = mc.fit(walks(rng, matrix, 1, 100 * len(matrix)), order)
        low, high = result.interval([0] * order, 1)
        steps.append(low <= matrix[0, 1] <= high)
        long_run = result.stationary_intervals()
        shares.extend((long_run["low"] <= truth) & (truth <= long_run["high"]))
    assert 0.9 < np.mean(steps) < 0.995
    assert 0.92 < np.mean(shares) < 0.98


def test_the_long_run_interval_of_two_states_matches_its_formula():
    result = mc.fit(walks(np.random.default_rng(9), [[0.9, 0.1], [0.3, 0.7]], 1, 50_000))
    (_, a), (b, _) = result.chain.matrix
    error = math.sqrt(a * b * (2 - a - b) / (a + b) ** 3 / result.total)
    share, low, high = result.stationary_intervals().loc["0"]
    assert (share, high - low) == pytest.approx((b / (a + b), 2 * 1.96 * error), rel=2e-3)
