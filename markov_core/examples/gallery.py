"""The gallery: well-known chains, and a small one for each concept."""

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from typing import NamedTuple

from markov_core.chain.markov_chain import MarkovChain
from markov_core.errors import MarkovError, listing, quoted, whole_number
from markov_core.examples import gallery_models as models
from markov_core.examples.gallery_models import Example
from markov_core.probabilities import format_exact, parse_number

MAX_DENOMINATOR = 10**6
"""Of a probability given to an example: some raise it to a power, and stay exact."""


class Parameter(NamedTuple):
    """A whole number if its default is one, and otherwise a probability."""

    name: str
    label: str
    default: int | float
    least: int | float
    most: int | float

    def read(self, value: object) -> int | Fraction:
        place = f"The parameter {quoted(self.name)}"
        if isinstance(self.default, int):
            return whole_number(value, place, int(self.least), int(self.most))
        number = parse_number(value, place)
        if not parse_number(self.least) <= number <= parse_number(self.most):
            span = f"from {self.least:g} to {self.most:g}"
            raise MarkovError(f"{place} must be {span}, not {quoted(value)}.")
        # A float such as 1/3 or 0.1 + 0.2 stands for the simple fraction beside it.
        simple = number.limit_denominator(MAX_DENOMINATOR)
        if not abs(simple - number) <= number * 1e-12:
            raise MarkovError(f"{place} has too many digits. Round it to six decimal places.")
        return simple


@dataclass(frozen=True)
class Entry:
    name: str
    shows: str
    """What it shows, in words that hold for all its parameters."""
    make: Callable[..., Example]
    parameters: tuple[Parameter, ...] = ()

    def build(self, **given: object) -> Example:
        return self.make(**self._values(given))

    def title(self, **given: object) -> str:
        """The name, with the parameters that differ from the usual ones."""
        usual = self._values({})
        changed = ", ".join(
            f"{name} {format_exact(Fraction(value))}"
            for name, value in self._values(given).items()
            if value != usual[name]
        )
        return f"{self.name} ({changed})" if changed else self.name

    def _values(self, given: dict[str, object]) -> dict[str, int | Fraction]:
        names = [parameter.name for parameter in self.parameters]
        if unknown := [name for name in given if name not in names]:
            remedy = f"Choose from {listing(names, joiner='or')}." if names else "It takes none."
            raise MarkovError(f"{self.name} has no parameter {quoted(unknown[0])}. {remedy}")
        return {
            each.name: each.read(given.get(each.name, each.default)) for each in self.parameters
        }


MODELS = (
    Entry(
        "City and suburbs",
        "Each year a few people move each way. The split settles, whatever it was at first.",
        models.city_and_suburbs,
    ),
    Entry(
        "Weather",
        "The Land of Oz, which never has two nice days running. Today is soon forgotten.",
        models.weather,
    ),
    Entry(
        "Random chain",
        "A fresh exercise for each seed. Every state can reach every other.",
        models.random_chain,
        (
            Parameter("states", "States", 5, 2, 26),
            Parameter("arrows", "Most arrows from a state", 3, 1, 10),
            Parameter("seed", "Seed", 1, 0, 999),
        ),
    ),
    Entry(
        "Gambler's ruin",
        "Stake one coin a round until the purse is empty or reaches the goal. Play always ends.",
        models.gamblers_ruin,
        (
            Parameter("goal", "Goal", 4, 2, 100),
            Parameter("win", "Chance of winning a round", 0.5, 0.0, 1.0),
        ),
    ),
    Entry(
        "Ehrenfest's urn",
        "A random ball changes urn at each step. The count in one urn has a binomial "
        "stationary distribution, but alternates between odd and even for ever.",
        models.ehrenfest,
        (Parameter("balls", "Balls", 4, 1, 100),),
    ),
    Entry(
        "Walk on a cycle",
        "Step round a ring. All states share the long run equally, but the walk is reversible "
        "only if it favours neither direction.",
        models.cycle,
        (
            Parameter("states", "States", 6, 3, 60),
            Parameter("clockwise", "Clockwise share of moves", 0.75, 0.0, 1.0),
            Parameter("stay", "Chance of staying put", 0.2, 0.0, 0.95),
        ),
    ),
    Entry(
        "Queue",
        "In each step one customer may be served, then one may join if there is room. "
        "The queue tends to fill when arrivals are likelier than services.",
        models.queue,
        (
            Parameter("capacity", "Room for", 5, 1, 100),
            Parameter("arrival", "Chance of an arrival", 0.4, 0.01, 0.99),
            Parameter("service", "Chance of a service", 0.5, 0.01, 0.99),
        ),
    ),
    Entry(
        "PageRank",
        "A surfer follows a random link, or else jumps to any of the four pages. "
        "A page's rank is its long-run share of visits.",
        models.pagerank,
        (Parameter("damping", "Damping: chance of following a link", 0.85, 0.0, 1.0),),
    ),
    Entry(
        "Snakes and ladders",
        "The classic board of 100 squares, which must be finished by an exact throw. "
        "Every game ends, but how soon?",
        models.snakes_and_ladders,
        (Parameter("faces", "Faces of the die", 6, 2, 20),),
    ),
    Entry(
        "Wright-Fisher",
        "Each generation copies its genes at random from the last; the state counts one variant. "
        "Without mutation, that variant takes over with a chance equal to its present share.",
        models.wright_fisher,
        (
            Parameter("genes", "Genes in the population", 4, 2, 30),
            Parameter("mutation", "Chance of mutation", 0.0, 0.0, 0.5),
        ),
    ),
    Entry(
        "Customer funnel",
        "Visitors to an imaginary shop browse and turn back, until each has bought or left.",
        models.funnel,
        (Parameter("payment", "Chance of paying at the checkout", 0.7, 0.0, 1.0),),
    ),
)

CONCEPTS = (
    Entry(
        "Accessible",
        "C is accessible from A, though no arrow joins them. A is not accessible from C.",
        partial(models.written, "1/2 1/2 0; 0 1/2 1/2; 0 0 1"),
    ),
    Entry(
        "Communicating",
        "A and B communicate: each is accessible from the other. C communicates with neither.",
        partial(models.written, "0 1 0; 1/2 0 1/2; 0 0 1"),
    ),
    Entry(
        "Irreducible",
        "Every state is accessible from every other, so the whole chain is one class.",
        partial(models.written, "0 1 0; 1/2 0 1/2; 0 1 0"),
    ),
    Entry(
        "Transient",
        "A is transient: a walk from A may never return, and in the long run is never there.",
        partial(models.written, "3/4 1/4 0; 0 1/2 1/2; 0 1/2 1/2"),
    ),
    Entry(
        "Recurrent",
        "A is seldom visited, but a walk from A is certain to return. Both states are recurrent.",
        partial(models.written, "0 1; 0.1 0.9"),
    ),
    Entry(
        "Periodic",
        "A walk can return only at multiples of the period, so its distribution never settles.",
        models.periodic,
        (Parameter("period", "Period", 3, 2, 12),),
    ),
    Entry(
        "Absorbing",
        "B and C are absorbing: once entered, they are never left. Every walk ends in one of them.",
        partial(models.written, "1/4 1/2 1/4; 0 1 0; 0 0 1"),
    ),
    Entry(
        "Ergodic",
        "Irreducible and, with loops of lengths 2 and 3, aperiodic: "
        "every start settles to the same distribution.",
        partial(models.written, "0 1 0; 0 0 1; 1/2 1/2 0"),
    ),
    Entry(
        "Reversible",
        "In the long run each arrow carries as much flow as its opposite, "
        "so a film of the walk looks the same backwards.",
        partial(models.written, "0 1/4 3/4; 1/3 0 2/3; 3/5 2/5 0"),
    ),
)

GALLERY = {entry.name: entry for entry in (*MODELS, *CONCEPTS)}


def _letters_of(name: str) -> str:
    return "".join(filter(str.isalpha, name.casefold()))


def example(name: str, /, **parameters: object) -> MarkovChain:
    """A chain of the gallery. Case, spaces and punctuation in the name do not matter.

    >>> example("gambler's ruin", goal=10, win="18/37")
    <MarkovChain with 11 states>
    """
    for entry in GALLERY.values():
        if _letters_of(entry.name) == _letters_of(str(name)):
            return entry.build(**parameters).chain
    known = listing(GALLERY, most=len(GALLERY), joiner="or")
    raise MarkovError(f"The gallery has no {quoted(name)}. Choose from {known}.")
