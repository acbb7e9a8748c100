"""Statistics over subjects, and the figures of the data, on 10,000 subjects of 100 steps."""

from dataclasses import replace

import numpy as np
import pandas as pd

import markov_core as mc
from benchmarks.cases import Trial, case
from benchmarks.suites.fitting import series
from markov_core.estimation.data.coercion import as_sequences
from markov_core.plots import fit as figures

SUBJECTS, STEPS = 10_000, 100
SIZE = "1 million observations of 10,000 subjects"


def panel():
    return replace(
        as_sequences(series(SUBJECTS * STEPS).reshape(SUBJECTS, STEPS)),
        times=np.tile(np.arange(STEPS) * 86_400.0, SUBJECTS),
        dated=True,
        subjects=pd.Index(np.arange(SUBJECTS).astype(str)),
        groups={"region": pd.Categorical(np.arange(SUBJECTS) % 4)},
    )


@case(f"library: clustered intervals and the group test, {SIZE}")
def clustered():
    data = panel()

    def job():
        result = mc.fit(data)  # Afresh, since a fit keeps what it has worked out.
        return result.transitions(), result.stationary_intervals(), result.check_groups("region")

    def right(found):
        """Each of the ten states has a tenth of the long run."""
        return found[2].test.subjects == SUBJECTS and np.allclose(found[1], 0.1, atol=0.003)

    return Trial(job, agree=right, max_seconds=1)


def drawing(name, draw):
    @case(f"library: {name} as a figure, {SIZE}")
    def _():
        data = panel()
        return Trial(
            lambda: draw(mc.fit(data)).to_json(),
            agree=lambda sent: 1_000 < len(sent) < 500_000,
            max_seconds=0.3,
        )


drawing("shares over time", figures.shares_over_time)
drawing("sequence strips", figures.strips)
drawing("commonest paths", figures.commonest_paths)
drawing("first steps", figures.sankey)
