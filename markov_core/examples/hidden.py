"""Sample hidden Markov models, each with observations to open on."""

from functools import cache
from typing import NamedTuple

import numpy as np

from markov_core.hmm.emissions.normal import NormalEmissions
from markov_core.hmm.emissions.poisson import PoissonEmissions
from markov_core.hmm.model import HiddenMarkovModel


class HiddenSample(NamedTuple):
    story: str
    model: HiddenMarkovModel
    observed: tuple[str, ...]
    """A short sequence, made up to show the model at work."""


@cache
def hidden_samples() -> dict[str, HiddenSample]:
    """By title."""
    random = np.random.default_rng(1)
    wild = np.repeat([0, 1, 0, 1, 0], [40, 18, 34, 12, 16])
    returns = random.normal(0.1 - 0.4 * wild, 0.5 + 1.5 * wild).round(1) + 0.0
    faults = random.poisson(np.repeat([2, 7, 2, 7, 2], [16, 9, 20, 7, 8]))
    return {
        "Umbrella": HiddenSample(
            "A guard underground never sees the weather, only whether the boss brings an umbrella.",
            HiddenMarkovModel(
                [["0.7", "0.3"], ["0.3", "0.7"]],
                [["0.9", "0.1"], ["0.2", "0.8"]],
                states=["rain", "dry"],
                symbols=["umbrella", "none"],
            ),
            ("umbrella", "umbrella", "none", "umbrella", "umbrella"),
        ),
        "Healthy and fever": HiddenSample(
            "A doctor cannot see a fever, and hears only how the patient feels each day.",
            HiddenMarkovModel(
                [["0.7", "0.3"], ["0.4", "0.6"]],
                [["0.5", "0.4", "0.1"], ["0.1", "0.3", "0.6"]],
                ["0.6", "0.4"],
                states=["healthy", "fever"],
                symbols=["normal", "cold", "dizzy"],
            ),
            ("normal", "cold", "dizzy"),
        ),
        "Dishonest casino": HiddenSample(
            "Now and then a casino swaps its fair die for one that shows six half the time.",
            HiddenMarkovModel(
                [["0.95", "0.05"], ["0.1", "0.9"]],
                [["1/6"] * 6, ["0.1"] * 5 + ["0.5"]],
                states=["fair", "loaded"],
                symbols=range(1, 7),
            ),
            tuple("315246241532146352166636626665661634215342513246152431"),
        ),
        "GC-rich DNA": HiddenSample(
            "Some stretches of a genome hold more G and C than the rest. The numbers are a toy's.",
            HiddenMarkovModel(
                [["0.95", "0.05"], ["0.08", "0.92"]],
                [["0.33", "0.17", "0.17", "0.33"], ["0.12", "0.38", "0.38", "0.12"]],
                states=["AT-rich", "GC-rich"],
                symbols=list("ACGT"),
            ),
            tuple("ATTATACATTAGATATTAGCGGCCGCGACGCCGGCGTATAATTGATACTTAA"),
        ),
        "Calm and wild markets": HiddenSample(
            "A share's daily return, in percent, swings far more in some weeks than in others.",
            HiddenMarkovModel(
                [["0.97", "0.03"], ["0.06", "0.94"]],
                NormalEmissions([0.1, -0.3], [0.5, 2]),
                states=["calm", "wild"],
            ),
            tuple(f"{value:g}" for value in returns),
        ),
        "A worn machine": HiddenSample(
            "Nobody sees a machine wear, but they count the faulty parts that it makes each day.",
            HiddenMarkovModel(
                [["0.95", "0.05"], ["0.1", "0.9"]],
                PoissonEmissions([2, 7]),
                states=["sound", "worn"],
            ),
            tuple(map(str, faults)),
        ),
    }
