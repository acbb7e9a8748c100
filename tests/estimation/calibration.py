"""How often tests raise false alarms and intervals cover the truth, on simulated data.

`python -m tests.estimation.calibration ROUNDS [STUDY...]` prints the figures of docs/fitting.md.
"""

import sys
from collections import defaultdict
from dataclasses import replace

import numpy as np
import pandas as pd

import markov_core as mc
from markov_core.estimation.data.coercion import as_sequences
from tests.estimation.simulated import DENSE, RING

STICKY = np.array([[0.95, 0.05], [0.05, 0.95]])
STICKY_THREE = np.full((3, 3), 0.05) + 0.85 * np.eye(3)
SHOP = np.array(
    [
        [0.2, 0.4, 0.1, 0.02, 0.28],
        [0.2, 0.2, 0.3, 0.05, 0.25],
        [0.1, 0.1, 0.2, 0.4, 0.2],
        *np.eye(5)[3:],
    ]
)
UNLIKE = 12
"""The Dirichlet concentration at which a share of one half varies by 0.14 between subjects."""


def matrices(rng, matrix, subjects, concentration):
    each = np.broadcast_to(matrix, (subjects, *matrix.shape))
    drawn = rng.gamma(each * concentration) if concentration else each
    return drawn / drawn.sum(axis=2, keepdims=True)


def panel(rng, each, length, starts=None):
    """A row of states for each matrix."""
    edges, who = each.cumsum(axis=2)[..., :-1], np.arange(len(each))
    rows = [rng.integers(starts or each.shape[1], size=len(each))]
    for uniform in rng.random((length - 1, len(each), 1)):
        rows.append((uniform > edges[who, rows[-1]]).sum(axis=1))
    return np.transpose(rows)


def pooled(each, length, starts):
    """The matrix of expected counts, divided by its row totals: what a fit to many would give."""
    shares, visits = np.zeros((2, *each.shape[:2]))
    shares[:, :starts] = 1 / starts
    for _ in range(length - 1):
        visits, shares = visits + shares, np.einsum("si,sij->sj", shares, each)
    counts = np.einsum("si,sij->ij", visits, each)
    return counts / counts.sum(axis=1, keepdims=True)


def covers(table, truth):
    return ((table["low"] <= truth) & (truth <= table["high"])).to_numpy()


def alarm(check):
    """None where the verdict is that there are too few to tell."""
    return None if check.test.thin and not check.test.rejects else check.test.rejects


def panels(matrix, subjects, length, concentration=None):
    def study(rng, rounds):
        truth = pooled(matrices(rng, matrix, 20_000, concentration), length, len(matrix))
        for _ in range(rounds):
            result = mc.fit(panel(rng, matrices(rng, matrix, subjects, concentration), length))
            if len(result.states) < len(matrix) or result.closed_classes > 1:
                continue
            yield "transitions", covers(result.transitions(), truth.ravel())[truth.ravel() > 0]
            yield (
                "long run",
                covers(result.stationary_intervals(), np.linalg.matrix_power(truth, 999)[0]),
            )
            if not concentration:
                yield "time", alarm(result.check_time())
            if subjects > 1:
                tosses = np.append(rng.integers(2, size=subjects - 2), [0, 1])
                yield "groups", result.check_groups(tosses).test.rejects
            if subjects > 1 and not concentration:
                yield "subjects", alarm(result.check_subjects())

    return study


def forecasts(matrix, subjects, length, concentration=None):
    """The band five steps on from the first state."""

    def study(rng, rounds):
        truth = pooled(matrices(rng, matrix, 20_000, concentration), length, len(matrix))
        for _ in range(rounds):
            result = mc.fit(panel(rng, matrices(rng, matrix, subjects, concentration), length))
            if len(result.states) == len(matrix) and result.closed_classes == 1:
                ahead = result.forecast(5, result.states[0]).loc[5]
                yield "forecast", covers(ahead, np.linalg.matrix_power(truth, 5)[0])

    return study


def journeys(subjects, each, concentration=None):
    """Each subject makes `each` journeys, at a time of its own, until it buys (3) or leaves (4)."""

    def study(rng, rounds):
        truth = pooled(matrices(rng, SHOP, 20_000, concentration), 200, 3)

        def chance(removed=None):
            kept = truth * (np.arange(5) != removed)[:, None]
            return np.linalg.matrix_power(kept, 999)[:3, 3].mean()

        effects = 1 - np.array([chance(state) for state in range(3)]) / chance()
        for _ in range(rounds):
            own = matrices(rng, SHOP, subjects, concentration).repeat(each, axis=0)
            rows = panel(rng, own, 60, 3)
            lengths = np.minimum((rows < 3).sum(axis=1) + 1, 60)
            data = as_sequences([row[:n] for row, n in zip(rows, lengths, strict=True)])
            ids = np.arange(subjects).repeat(each)
            result = mc.fit(
                replace(data, subjects=pd.Index(ids), times=ids.repeat(lengths) * 1.0), stops="exit"
            )
            credit = result.attribution(3)
            yield "conversion", credit.interval[0] <= chance() <= credit.interval[1]
            yield "removal", covers(credit.intervals, effects)
            yield "time", result.check_time().test.rejects
            yield "groups", result.check_groups(rng.integers(3, size=subjects)[ids]).test.rejects
            if not concentration:
                yield "subjects", alarm(result.check_subjects())

    return study


STUDIES = {
    "20 like subjects of 200 steps": panels(DENSE, 20, 200),
    "20 unlike subjects of 200 steps": panels(DENSE, 20, 200, UNLIKE),
    "6 like subjects of 200 steps": panels(DENSE, 6, 200),
    "6 unlike subjects of 200 steps": panels(DENSE, 6, 200, UNLIKE),
    "300 like subjects of 8 steps": panels(DENSE, 300, 8),
    "300 unlike subjects of 8 steps": panels(DENSE, 300, 8, UNLIKE),
    "20 unlike subjects, 8 states": panels(RING, 20, 200, UNLIKE),
    "30 like sticky subjects of 100 steps": panels(STICKY, 30, 100),
    "30 unlike sticky subjects of 100 steps": panels(STICKY, 30, 100, 40),
    "one sticky series of 100 steps": panels(STICKY, 1, 100),
    "one sticky series of 300 steps": panels(STICKY, 1, 300),
    "one sticky series of 3 states, 300 steps": panels(STICKY_THREE, 1, 300),
    "one sticky series of 1,000 steps": panels(STICKY, 1, 1_000),
    "400 single journeys": journeys(400, 1),
    "400 unlike single journeys": journeys(400, 1, UNLIKE),
    "30 unlike subjects of 20 journeys": journeys(30, 20, UNLIKE),
    "forecast from 20 like subjects": forecasts(DENSE, 20, 200),
    "forecast from 20 unlike subjects": forecasts(DENSE, 20, 200, UNLIKE),
    "forecast from one sticky series of 300 steps": forecasts(STICKY, 1, 300),
}
INTERVALS = ("transitions", "long run", "forecast", "conversion", "removal")


def rates(name, rounds, seed=1):
    """By method: the share of rounds that cover or reject, and that say there are too few."""
    found = defaultdict(list)
    for method, outcome in STUDIES[name](np.random.default_rng(seed), rounds):
        found[method].append(outcome)
    return {
        method: (
            np.mean([0 if one is None else one for one in each]),
            np.mean([one is None for one in each]),
        )
        for method, each in found.items()
    }


if __name__ == "__main__":
    for name in STUDIES:
        if any(word in name for word in sys.argv[2:] or [""]):
            figures = [
                f"{method} {rate:.1%}" + f" (too few: {unsure:.0%})" * bool(unsure)
                for method, (rate, unsure) in rates(name, int(sys.argv[1])).items()
            ]
            print(f"{name}: {', '.join(figures)}", flush=True)
