"""Short lessons, each with a live figure and a question. Their numbers come from the library."""

from collections.abc import Callable
from functools import cache

from markov_core.examples.lessons import chains, data, families, rates
from markov_core.examples.lessons.lesson import Lesson

LESSONS: dict[str, Callable[[], Lesson]] = {
    "One step": cache(chains.one_step),
    "Steady state": cache(chains.steady_state),
    "Never settling": cache(chains.never_settling),
    "Absorption": cache(chains.absorption),
    "Letters": cache(families.letters),
    "Rules": cache(families.rules),
    "Rates": cache(rates.continuous_time),
    "From data": cache(data.from_data),
    "N-grams": cache(data.ngrams),
    "Reversibility": cache(chains.reversibility),
    "Hidden states": cache(data.hidden_states),
}
