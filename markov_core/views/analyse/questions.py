"""The questions of Analyse, in groups, each with the textbook's term for it."""

from typing import Literal

from markov_core.document.settings import Settings
from markov_core.views.analyse import (
    absorption,
    hitting,
    kind,
    passage,
    probability,
    runs,
    settling,
    speed,
    worth,
)
from markov_core.views.analyse.other_chains import derived
from markov_core.views.analyse.other_chains.derivations import DerivedSettings
from markov_core.views.analyse.rewards import WorthSettings
from markov_core.views.answer import View

Name = Literal[
    "kind", "settling", "speed", "hitting", "absorption", "passage", "probability", "runs", "worth",
    "compare", "derived",
]  # fmt: skip


class AnalyseSettings(Settings, key="analyse", viewing=("question",)):
    question: Name = "kind"


QUESTIONS = {
    "kind": View("What kind of chain?", kind.KindSettings, kind.answer),
    "settling": View("Where does it settle?", settling.SettlingSettings, settling.answer),
    "speed": View("How fast?", speed.SpeedSettings, speed.answer),
    "hitting": View("Will it get there?", hitting.HittingSettings, hitting.answer),
    "absorption": View("Where does it end?", absorption.AbsorptionSettings, absorption.answer),
    "passage": View("How long between?", passage.PassageSettings, passage.answer),
    "probability": View("Any probability", probability.ProbabilitySettings, probability.answer),
    "runs": View("How likely is a run?", runs.RunSettings, runs.answer),
    "worth": View("What is it worth?", WorthSettings, worth.answer),
    "derived": View("Make a new chain", DerivedSettings, derived.answer),
}
"""All but "compare", which asks one of these about several chains."""

TITLES = {name: view.title for name, view in QUESTIONS.items()} | {"compare": "What if?"}

GROUPS = {
    "The long run": {
        "kind": "classes, period, reversibility",
        "settling": "stationary distribution",
        "speed": "mixing time, eigenvalues",
    },
    "Getting there": {
        "hitting": "hitting probability and time",
        "absorption": "absorption, fundamental matrix",
        "passage": "passage and return times",
    },
    "Chances and value": {
        "probability": "joint, conditional, E[X]",
        "runs": "patterns, waiting times",
        "worth": "rewards, discounting",
    },
    "Other chains": {
        "compare": "compare scenarios",
        "derived": "lumping, time step, PageRank",
    },
}
"""Under each heading, its questions and their terms."""
