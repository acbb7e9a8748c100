"""The gallery: well-known chains, and a small one for each concept."""

from dataclasses import replace
from typing import Any

from markov_core.document.rule_table import RuleTable
from markov_core.errors import MarkovError, listing, quoted
from markov_core.examples.entries import Entry, Parameter, matrix, random_matrix, ring_matrix

# The Milton Bradley board: where each ladder's foot and each snake's head leads.
_JUMPS = {
    1: 38, 4: 14, 9: 31, 21: 42, 28: 84, 36: 44, 51: 67, 71: 91, 80: 100,
    16: 6, 47: 26, 49: 11, 56: 53, 62: 19, 64: 60, 87: 24, 93: 73, 95: 75, 98: 78,
}  # fmt: skip


def _on_a_line(top: str, *rules: tuple[str, str, str], rates: bool = False) -> RuleTable:
    return RuleTable((("x", f"0..{top}"),), tuple((*rule, "") for rule in rules), rates=rates)


MODELS = (
    Entry(
        "City and suburbs",
        "Each year a few people move each way. The split settles, whatever it was at first.",
        matrix("0.95 0.05; 0.03 0.97", ("city", "suburbs")),
        start={"city": "0.6", "suburbs": "0.4"},
    ),
    Entry(
        "Weather",
        "The Land of Oz, which never has two nice days running. Today is soon forgotten.",
        matrix("1/2 1/4 1/4; 1/2 0 1/2; 1/4 1/4 1/2", ("rain", "nice", "snow")),
    ),
    Entry(
        "Coin",
        "Each toss forgets the last. Which takes longer to come, HH or HT?",
        matrix("p 1-p; p 1-p", ("H", "T")),
        (Parameter("heads", "Chance of heads", 0.5, 0.0, 1.0, "p"),),
    ),
    Entry(
        "Umbrellas",
        "Three umbrellas are carried between home and work, but only in the rain. "
        "The state counts those at hand.",
        matrix("0 0 0 1; 0 0 1-p p; 0 1-p p 0; 1-p p 0 0", ("0", "1", "2", "3")),
        (Parameter("rain", "Chance of rain", 0.3, 0.0, 1.0, "p"),),
    ),
    Entry(
        "Random chain",
        "A fresh exercise for each seed. Every state can reach every other.",
        random_matrix,
        (
            Parameter("states", "States", 5, 2, 26),
            Parameter("arrows", "Most arrows from a state", 3, 1, 10),
            Parameter("seed", "Seed", 1, 0, 999),
        ),
    ),
    Entry(
        "Gambler's ruin",
        "Stake one coin a round until the purse is empty or reaches the goal. Play always ends.",
        _on_a_line("N", ("0 < x < N", "x + 1", "p"), ("0 < x < N", "x - 1", "1 - p")),
        (
            Parameter("goal", "Goal", 4, 2, 100, "N"),
            Parameter("win", "Chance of winning a round", 0.5, 0.0, 1.0, "p"),
        ),
        start="N // 2",
    ),
    Entry(
        "Ehrenfest's urn",
        "A random ball changes urn at each step. The count in one urn has a binomial "
        "stationary distribution, but alternates between odd and even for ever.",
        _on_a_line("N", ("", "x + 1", "1 - x/N"), ("", "x - 1", "x/N")),
        (Parameter("balls", "Balls", 4, 1, 100, "N"),),
    ),
    Entry(
        "Walk with walls",
        "Step up or down between two walls. As the upper wall recedes, the shares settle only if "
        "a step down is the likelier.",
        _on_a_line("N", ("x < N", "x + 1", "p"), ("x > 0", "x - 1", "1 - p")),
        (
            Parameter("top", "Upper wall", 5, 1, 100, "N"),
            Parameter("up", "Chance of a step up", 0.4, 0.0, 1.0, "p"),
        ),
    ),
    Entry(
        "Knight",
        "A knight makes any legal move with equal chance. It is on each square in proportion to "
        "the moves that it has from there.",
        RuleTable(
            (("x", "1..N"), ("y", "1..N")),
            (("abs(a*b) = 2", "x + a, y + b", "1", "a in -2..2, b in -2..2"),),
            weights=True,
        ),
        (Parameter("side", "Squares a side", 8, 4, 12, "N"),),
    ),
    Entry(
        "Walk on a cycle",
        "Step round a ring. All states share the long run equally, but the walk is reversible "
        "only if it favours neither direction.",
        RuleTable(
            (("x", "0..N-1"),),
            (("", "(x + 1) % N", "p(1 - s)", ""), ("", "(x - 1) % N", "(1 - p)(1 - s)", "")),
            shape="ring",
        ),
        (
            Parameter("states", "States", 6, 3, 60, "N"),
            Parameter("clockwise", "Clockwise share of moves", 0.75, 0.0, 1.0, "p"),
            Parameter("stay", "Chance of staying put", 0.2, 0.0, 0.95, "s"),
        ),
    ),
    Entry(
        "Queue",
        "In each step one customer may be served, then one may join if there is room. "
        "The queue tends to fill when arrivals are likelier than services.",
        _on_a_line(
            "N",
            ("x = 0", "1", "a"),
            ("0 < x < N", "x + 1", "a(1 - s)"),
            ("x > 0", "x - 1", "s(1 - a)"),
        ),
        (
            Parameter("capacity", "Room for", 5, 1, 100, "N"),
            Parameter("arrival", "Chance of an arrival", 0.4, 0.01, 0.99, "a"),
            Parameter("service", "Chance of a service", 0.5, 0.01, 0.99, "s"),
        ),
    ),
    Entry(
        "PageRank",
        "A surfer follows a random link, or else jumps to any of the four pages. "
        "A page's rank is its long-run share of visits.",
        # Bryan and Leise's web of four pages.
        matrix(
            "(1-d)/4 (1-d)/4+d/3 (1-d)/4+d/3 (1-d)/4+d/3; (1-d)/4 (1-d)/4 (1-d)/4+d/2 (1-d)/4+d/2;"
            "(1-d)/4+d (1-d)/4 (1-d)/4 (1-d)/4; (1-d)/4+d/2 (1-d)/4 (1-d)/4+d/2 (1-d)/4",
            ("page 1", "page 2", "page 3", "page 4"),
        ),
        (Parameter("damping", "Damping: chance of following a link", 0.85, 0.0, 1.0, "d"),),
    ),
    Entry(
        "Snakes and ladders",
        "The classic board of 100 squares, which must be finished by an exact throw. "
        "Every game ends, but how soon?",
        RuleTable(
            (("x", "0..100"),),
            (("x + d <= 100", f"jump(x + d, {_JUMPS})", "1/F", "d in 1..F"),),
            where=f"x not in {sorted(_JUMPS)}",
        ),
        (Parameter("faces", "Faces of the die", 6, 2, 20, "F"),),
    ),
    Entry(
        "Wright-Fisher",
        "Each generation copies its genes at random from the last; the state counts one variant. "
        "Without mutation, that variant takes over with a chance equal to its present share.",
        RuleTable(
            (("x", "0..N"),),
            (
                (
                    "",
                    "k",
                    "comb(N, k) (u + (1 - 2u)x/N)^k (1 - u - (1 - 2u)x/N)^(N - k)",
                    "k in 0..N",
                ),
            ),
        ),
        (
            Parameter("genes", "Genes in the population", 4, 2, 30, "N"),
            Parameter("mutation", "Chance of mutation", 0.0, 0.0, 0.5, "u"),
        ),
        start="N // 2",
    ),
    Entry(
        "Customer funnel",
        "Visitors to an imaginary shop browse and turn back, until each has bought or left.",
        matrix(
            "0 0.6 0 0 0 0.4; 0.2 0.2 0.3 0 0 0.3; 0 0.2 0 0.6 0 0.2; 0 0 0 0 p 1-p;"
            "0 0 0 0 1 0; 0 0 0 0 0 1",
            ("home", "product", "basket", "checkout", "bought", "left"),
        ),
        (Parameter("payment", "Chance of paying at the checkout", 0.7, 0.0, 1.0, "p"),),
        places=((0, 1), (1, 1), (2, 1), (3, 1), (4, 1), (1.5, -0.6)),
    ),
)

RATE_MODELS = (
    Entry(
        "Birth and death",
        "Each member of a colony may give birth or die, and newcomers arrive while there is room. "
        "The colony stays small when deaths are quicker than births.",
        _on_a_line("N", ("x < N", "x + 1", "b x + a"), ("x > 0", "x - 1", "d x"), rates=True),
        (
            Parameter("capacity", "Room for", 6, 1, 100, "N"),
            Parameter("birth", "Births per member", 0.8, 0.0, 10.0, "b"),
            Parameter("death", "Deaths per member", 1.0, 0.0, 10.0, "d"),
            Parameter("arrival", "Newcomers", 0.5, 0.0, 10.0, "a"),
        ),
        start="1",
        unit="year",
    ),
    Entry(
        "M/M/c/K queue",
        "Customers arrive at random and wait for one of c servers. Whoever finds K already there "
        "is turned away, so the share of time at K is the share that is lost.",
        _on_a_line("K", ("x < K", "x + 1", "λ"), ("x > 0", "x - 1", "min(x, c) μ"), rates=True),
        (
            Parameter("servers", "Servers", 2, 1, 20, "c"),
            Parameter("capacity", "Room for", 5, 1, 100, "K"),
            Parameter("arrival", "Arrivals", 3.0, 0.0, 20.0, "λ"),
            Parameter("service", "Services per server", 2.0, 0.0, 20.0, "μ"),
        ),
        unit="hour",
    ),
    Entry(
        "Machine repair",
        "Working machines break down, and each mechanic mends one at a time. "
        "The state counts the machines that are down.",
        _on_a_line(
            "N", ("x < N", "x + 1", "(N - x) f"), ("x > 0", "x - 1", "min(x, c) r"), rates=True
        ),
        (
            Parameter("machines", "Machines", 4, 1, 100, "N"),
            Parameter("mechanics", "Mechanics", 1, 1, 20, "c"),
            Parameter("failure", "Failures per machine", 0.1, 0.0, 1.0, "f"),
            Parameter("repair", "Repairs per mechanic", 0.5, 0.0, 5.0, "r"),
        ),
        unit="day",
    ),
    Entry(
        "Illness and death",
        "People fall ill, may recover, and may die whether well or ill. Death absorbs, so the "
        "question is how long they live, and how much of that time they are well.",
        replace(matrix("0 i m; r 0 d; 0 0 0", ("well", "ill", "dead")), rates=True),
        (
            Parameter("onset", "Falling ill", 0.1, 0.0, 1.0, "i"),
            Parameter("recovery", "Recovery", 0.3, 0.0, 1.0, "r"),
            Parameter("death_well", "Death when well", 0.02, 0.0, 1.0, "m"),
            Parameter("death_ill", "Death when ill", 0.2, 0.0, 1.0, "d"),
        ),
        places=((0, 1), (1.4, 1), (0.7, 0)),
        unit="year",
    ),
)

CONCEPTS = (
    Entry(
        "Accessible",
        "C is accessible from A, though no arrow joins them. A is not accessible from C.",
        matrix("1/2 1/2 0; 0 1/2 1/2; 0 0 1"),
    ),
    Entry(
        "Communicating",
        "A and B communicate: each is accessible from the other. C communicates with neither.",
        matrix("0 1 0; 1/2 0 1/2; 0 0 1"),
    ),
    Entry(
        "Irreducible",
        "Every state is accessible from every other, so the whole chain is one class.",
        matrix("0 1 0; 1/2 0 1/2; 0 1 0"),
    ),
    Entry(
        "Transient",
        "A is transient: a walk from A may never return, and in the long run is never there.",
        matrix("3/4 1/4 0; 0 1/2 1/2; 0 1/2 1/2"),
    ),
    Entry(
        "Recurrent",
        "A is seldom visited, but a walk from A is certain to return. Both states are recurrent.",
        matrix("0 1; 0.1 0.9"),
    ),
    Entry(
        "Periodic",
        "A walk can return only at multiples of the period, so its distribution never settles.",
        ring_matrix,
        (Parameter("period", "Period", 3, 2, 12),),
    ),
    Entry(
        "Absorbing",
        "B and C are absorbing: once entered, they are never left. Every walk ends in one of them.",
        matrix("1/4 1/2 1/4; 0 1 0; 0 0 1"),
    ),
    Entry(
        "Ergodic",
        "Irreducible and, with loops of lengths 2 and 3, aperiodic: "
        "every start settles to the same distribution.",
        matrix("0 1 0; 0 0 1; 1/2 1/2 0"),
    ),
    Entry(
        "Reversible",
        "In the long run each arrow carries as much flow as its opposite, "
        "so a film of the walk looks the same backwards.",
        matrix("0 1/4 3/4; 1/3 0 2/3; 3/5 2/5 0"),
    ),
)

GALLERY = {entry.name: entry for entry in (*MODELS, *RATE_MODELS, *CONCEPTS)}


def _letters_of(name: str) -> str:
    return "".join(filter(str.isalpha, name.casefold()))


def example(name: str, /, **parameters: object) -> Any:
    """A chain of the gallery. Case, spaces and punctuation in the name do not matter.

    The gallery page of the manual lists the names, and the `parameters` that each takes as
    keywords. Every chain is exact.

    >>> example("gambler's ruin", goal=10, win="18/37")
    <MarkovChain with 11 states>
    """
    for entry in GALLERY.values():
        if _letters_of(entry.name) == _letters_of(str(name)):
            return entry.chain(**parameters)
    known = listing(GALLERY, most=len(GALLERY), joiner="or")
    raise MarkovError(f"The gallery has no {quoted(name)}. Choose from {known}.")
