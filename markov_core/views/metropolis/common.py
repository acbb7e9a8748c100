"""What the views share: their settings, typed weights, and a run's accuracy."""

from fractions import Fraction
from typing import Annotated, Any, Literal

import numpy as np
from msgspec import Meta

from markov_core.amounts import parse_amounts
from markov_core.chain.markov_chain import MarkovChain
from markov_core.chain.simulation.standard_errors import count_visits
from markov_core.document.settings import Seed, Settings
from markov_core.errors import MarkovError, quoted
from markov_core.numerics import Ints
from markov_core.probabilities import format_number
from markov_core.views.sentences import Note

STEPS = 10_000
MAX_WEIGHTS = 50
MAX_CHARACTERS = 2_000

Weights = Annotated[str, Meta(max_length=MAX_CHARACTERS)]
Step = Annotated[int, Meta(ge=0, le=STEPS)]


class MetropolisSettings(Settings, key="metropolis"):
    view: Literal["metropolis", "gibbs", "reversal"] = "metropolis"
    seed: Seed = 1


def typed_weights(text: str) -> list[list[Fraction]]:
    rows = parse_amounts(text, "The weights")
    count = sum(map(len, rows))
    if not 0 < count <= MAX_WEIGHTS:
        raise MarkovError(
            f"Give from 1 to {MAX_WEIGHTS} weights, not {count}. Type them like 1 2 3."
        )
    return rows


def accuracy(chain: MarkovChain, codes: Ints, target: Any) -> Note:
    shares = np.asarray(target)
    visits = count_visits(chain, codes, shares)
    worst = int(np.argmax(np.abs(visits.shares - shares)))
    return Note(
        "Simulated: after all {} steps, {} is furthest from its target, "
        "with a share of {} ± {} (one standard error) against {}.",
        f"{len(codes) - 1:,}",
        quoted(chain.states[worst]),
        format_number(visits.shares[worst], 3),
        format_number(visits.errors[worst], 2),
        format_number(shares[worst], 3),
    )
