"""Fitting and checking a chain. Reading files has a suite of its own."""

import io
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

import markov_core as mc
from benchmarks.cases import Trial, case
from markov_core.estimation.attribution import removal_effects

PANDAS_FIT = """
import sys, pandas as pd
log = pd.read_csv(sys.argv[1], engine="pyarrow", dtype={"page": "category"})
log = log.sort_values(["user", "when"], kind="stable")
steps = pd.DataFrame({"from": log.page, "to": log.page.shift(-1)})[log.user == log.user.shift(-1)]
counts = steps.groupby(["from", "to"], observed=True).size().unstack(fill_value=0)
counts.div(counts.sum(axis=1), axis=0).to_csv(sys.stdout)
"""


def series(size, n_states=10):
    """A walk round a ring, in steps of 0 to 4."""
    return np.random.default_rng(1).integers(5, size=size).cumsum() % n_states


def deeptime_counts(sequences, **options):
    from deeptime.markov import TransitionCountEstimator

    return TransitionCountEstimator(1, "sliding", **options).fit_fetch(sequences).count_matrix


def same_counts(ours, theirs):
    return not abs(ours.next_counts - theirs).max()


def counting(name, make, peer, target=None, grows=True):
    """`make(scale)` gives the data as `fit` takes them, and `peer(data)` counts them."""

    def job(data):
        return lambda: mc.fit(data)

    @case(f"library: fit, {name}")
    def _():
        data = make(1)
        tenfold = (lambda: job(make(10))) if grows else None
        return Trial(
            job(data), lambda: peer(data), "deeptime", same_counts, target, tenfold=tenfold
        )


def named(codes):
    return pd.Categorical.from_codes(codes, [f"page {code}" for code in range(codes.max() + 1)])


def deeptime_on_labels(labels):
    return deeptime_counts(pd.factorize(np.array(labels, object), sort=True)[0])


def deeptime_fit(data):
    """On small data the counting is nothing, so the peer too makes a chain of its counts."""
    from deeptime.markov.msm import MaximumLikelihoodMSM

    return (
        MaximumLikelihoodMSM(reversible=False, lagtime=1).fit_fetch(data).count_model.count_matrix
    )


counting("500 integers", lambda scale: series(500 * scale, 4), deeptime_fit)
counting("10 million integers", lambda _: series(10**7), deeptime_counts, 5, grows=False)
counting(
    "Categorical of 10 million",
    lambda _: named(series(10**7)),
    lambda data: deeptime_counts(data.codes.astype(np.int32)),
    target=5,
    grows=False,
)
counting(
    "list of 1 million strings", lambda n: named(series(n * 10**6)).tolist(), deeptime_on_labels
)
counting(
    "20,000 arrays of 10",
    lambda scale: list(series(200_000 * scale).reshape(-1, 10)),
    deeptime_counts,
)
counting(
    "1 million integers, 5,000 states",
    lambda scale: series(scale * 10**6, 5_000),
    lambda data: deeptime_counts(data, sparse=True),
)


@case("library: fit at order 5, 1 million integers")
def higher_order():
    data, more = series(10**6), series(10**7)

    def grouped():
        lags = pd.DataFrame(np.lib.stride_tricks.sliding_window_view(data, 6))
        return lags.groupby(list(lags)).size()

    return Trial(
        lambda: mc.fit(data, order=5),
        grouped,
        "pandas",
        lambda ours, theirs: np.array_equal(ours.next_counts.data, theirs),
        tenfold=lambda: lambda: mc.fit(more, order=5),
    )


def every_check(result):
    groups = np.arange(len(result.data)) % 2
    checks = [result.check_independence(), result.check_time(), result.check_spells()]
    checks.append(result.check_subjects())
    return [*checks, result.check_groups(groups), result.check_against(result.chain)]


def checking(name, size):
    def job(size):
        data = series(size).reshape(-1, 50)

        def run():
            result = mc.fit(data)  # Afresh, since a fit keeps its checks.
            return every_check(result), result.check_order()

        return run

    @case(f"library: fit and all seven model checks, {name}")
    def _():
        def right(found):
            return found[0][0].test.rejects and found[1].by_bic == 1

        return Trial(job(size), agree=right, tenfold=lambda: job(10 * size))


checking("1,000 states seen", 1_000)
checking("1 million states seen", 10**6)


def long_run(n_states, size):
    @case(f"library: fit and long-run intervals, {n_states} states")
    def _():
        from deeptime.markov.msm import BayesianMSM

        data = series(size, n_states)

        def sampled():
            posterior = BayesianMSM(100, reversible=False).fit_fetch(deeptime_counts(data))
            shares = [sample.stationary_distribution for sample in posterior.samples]
            return 2 * 1.96 * np.std(shares, axis=0)

        def as_wide(ours, widths):
            return 0.7 < np.mean((ours["high"] - ours["low"]) / widths) < 1.4

        return Trial(lambda: mc.fit(data).stationary_intervals(), sampled, "deeptime", as_wide)


long_run(5, 1_000)
long_run(100, 10**6)


def attributing(n_channels):
    @case(f"library: removal effects, {n_channels} channels")
    def _():
        rng = np.random.default_rng(1)
        paths = rng.integers(n_channels + 1, size=(100 * n_channels, 5)) % n_channels
        paths[:, -1] = n_channels + (rng.random(len(paths)) < 0.1)
        result = mc.fit(paths)

        def a_solve_each():
            moves, wins = result.chain.matrix[:-2, :-2], result.chain.matrix[:-2, -1]
            starts, eye = np.bincount(paths[:, 0], minlength=n_channels), np.eye(n_channels)
            chances = [
                starts @ np.linalg.solve(eye - kept[:, None] * moves, kept * wins)
                for kept in (np.ones(n_channels), *(1 - eye))
            ]
            return 1 - np.array(chances[1:]) / chances[0]

        return Trial(
            lambda: removal_effects(result, result.absorbing[-1], exact=False),
            a_solve_each,
            "NumPy, a solve a channel",
            lambda ours, effects: np.allclose(ours.table["removal effect"], effects),
        )


attributing(10)
attributing(300)


def commanding(name, rows, target=None):
    @case(f"command: fit, event log of {name} rows")
    def _():
        rng = np.random.default_rng(1)
        log = {
            "user": rng.integers(rows // 20, size=rows),
            "when": np.datetime64("2024-01-01") + rng.permutation(rows) * np.timedelta64(7, "s"),
            "page": named(rng.integers(8, size=rows)),
        }
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "log.csv")
            pd.DataFrame(log).to_csv(path, index=False)
            yield Trial(
                lambda: printed("-m", "markov_core.cli", "fit", path),
                lambda: printed("-c", PANDAS_FIT, path),
                "pandas",
                np.allclose,
                target,
            )


def printed(*arguments):
    run = subprocess.run([sys.executable, *arguments], capture_output=True, check=True)
    return pd.read_csv(io.BytesIO(run.stdout), index_col=0)


commanding("1,000", 1_000, target=1 / 1.5)
commanding("5 million", 5_000_000)
