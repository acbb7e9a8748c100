"""The rules of the gallery's chains, in exact arithmetic. `gallery` names and bounds them."""

import math
from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from string import ascii_uppercase
from typing import NamedTuple

import numpy as np

from markov_core.chain.markov_chain import MarkovChain

Places = dict[str, tuple[float, float]]

# The Milton Bradley board: where each ladder's foot and each snake's head leads.
_JUMPS = {
    1: 38, 4: 14, 9: 31, 21: 42, 28: 84, 36: 44, 51: 67, 71: 91, 80: 100,
    16: 6, 47: 26, 49: 11, 56: 53, 62: 19, 64: 60, 87: 24, 93: 73, 95: 75, 98: 78,
}  # fmt: skip
# Bryan and Leise's web of four pages.
_LINKS = {1: (2, 3, 4), 2: (3, 4), 3: (1,), 4: (1, 3)}


class Example(NamedTuple):
    """A chain, with its natural start and, where it has one, its natural layout."""

    chain: MarkovChain
    start: str | dict[str, str]
    places: Places | None = None


def _from_rule(
    numbers: Sequence[int],
    moves: Callable[[int], Iterable[tuple[int, Fraction | int]]],
    names: Sequence[str] | None = None,
) -> MarkovChain:
    """The chain in which state `n` makes `moves(n)`, and otherwise stays put."""
    columns = {number: at for at, number in enumerate(numbers)}
    rows = [[Fraction(0)] * len(numbers) for _ in numbers]
    for number, row in zip(numbers, rows, strict=True):
        row[columns[number]] = Fraction(1)
        for target, probability in moves(number):
            row[columns[target]] += probability
            row[columns[number]] -= probability
    return MarkovChain(rows, names or numbers)


def _letters(count: int) -> list[str]:
    return list(ascii_uppercase[:count])


def _on_board(square: int) -> tuple[float, float]:
    """Rows of ten from the bottom, read left to right and then back."""
    row, column = divmod(square - 1, 10)
    return 1.3 * (9 - column if row % 2 else column), 0.85 * row


def written(rows: str, states: Sequence[str] = ()) -> Example:
    """A chain typed with `;` between rows. It starts in its first state."""
    cells = [row.split() for row in rows.split(";")]
    chain = MarkovChain(cells, states or _letters(len(cells)))
    return Example(chain, chain.states[0])


def city_and_suburbs() -> Example:
    chain = written("0.95 0.05; 0.03 0.97", ["city", "suburbs"]).chain
    return Example(chain, {"city": "0.6", "suburbs": "0.4"})


def weather() -> Example:
    return written("1/2 1/4 1/4; 1/2 0 1/2; 1/4 1/4 1/2", ["rain", "nice", "snow"])


def random_chain(states: int, arrows: int, seed: int) -> Example:
    """Whole percentages. Each state leads to the next, so the chain is irreducible."""
    random = np.random.default_rng(seed)
    count = min(arrows, states)

    def moves(state: int) -> Iterable[tuple[int, Fraction]]:
        hops = [1, *(2 + random.permutation(states - 1)[: count - 1]).tolist()]
        cuts = sorted((1 + random.permutation(99)[: count - 1]).tolist())
        for hop, low, high in zip(hops, [0, *cuts], [*cuts, 100], strict=True):
            yield (state + hop) % states, Fraction(high - low, 100)

    return Example(_from_rule(range(states), moves, _letters(states)), "A")


def gamblers_ruin(goal: int, win: Fraction) -> Example:
    chain = _from_rule(
        range(goal + 1),
        lambda purse: [(purse + 1, win), (purse - 1, 1 - win)] if 0 < purse < goal else [],
    )
    return Example(chain, str(goal // 2))


def _birth_and_death(top: int, rates: Callable[[int], tuple[Fraction, Fraction]]) -> Example:
    """States 0 to `top`; `rates` gives the chances of a step up and of a step down."""
    chain = _from_rule(
        range(top + 1), lambda n: zip((min(n + 1, top), max(n - 1, 0)), rates(n), strict=True)
    )
    return Example(chain, "0")


def ehrenfest(balls: int) -> Example:
    return _birth_and_death(balls, lambda n: (1 - Fraction(n, balls), Fraction(n, balls)))


def queue(capacity: int, arrival: Fraction, service: Fraction) -> Example:
    """In each step a customer may be served, and then one may join if there is room."""
    return _birth_and_death(
        capacity, lambda n: (arrival * (1 - service) if n else arrival, service * (1 - arrival))
    )


def cycle(states: int, clockwise: Fraction, stay: Fraction) -> Example:
    on, back = (1 - stay) * clockwise, (1 - stay) * (1 - clockwise)
    chain = _from_rule(range(states), lambda n: [((n + 1) % states, on), ((n - 1) % states, back)])
    return Example(chain, "0")


def periodic(period: int) -> Example:
    chain = _from_rule(range(period), lambda n: [((n + 1) % period, 1)], _letters(period))
    return Example(chain, "A")


def pagerank(damping: Fraction) -> Example:
    def moves(page: int) -> Iterable[tuple[int, Fraction]]:
        yield from ((target, damping / len(_LINKS[page])) for target in _LINKS[page])
        yield from ((target, (1 - damping) / len(_LINKS)) for target in _LINKS)

    return Example(_from_rule(list(_LINKS), moves, [f"page {n}" for n in _LINKS]), "page 1")


def snakes_and_ladders(faces: int) -> Example:
    """Play starts off the board, on 0. A throw that would pass 100 is lost."""
    squares = [square for square in range(101) if square not in _JUMPS]

    def moves(square: int) -> Iterable[tuple[int, Fraction]]:
        landings = range(square + 1, min(square + faces, 100) + 1)
        return ((_JUMPS.get(landing, landing), Fraction(1, faces)) for landing in landings)

    # Nobody rests on square 1, a ladder's foot, so the start is drawn there.
    places = {str(square): _on_board(max(square, 1)) for square in squares}
    return Example(_from_rule(squares, moves), "0", places)


def wright_fisher(genes: int, mutation: Fraction) -> Example:
    def moves(carriers: int) -> Iterable[tuple[int, Fraction]]:
        share = mutation + (1 - 2 * mutation) * Fraction(carriers, genes)
        for count in range(genes + 1):
            yield count, math.comb(genes, count) * share**count * (1 - share) ** (genes - count)

    chain = _from_rule(range(genes + 1), moves)
    return Example(chain, str(genes // 2))


def funnel(payment: Fraction) -> Example:
    places: Places = {
        "home": (0, 1), "product": (1, 1), "basket": (2, 1), "checkout": (3, 1),
        "bought": (4, 1), "left": (1.5, -0.6),
    }  # fmt: skip
    rows: list[list[object]] = [
        [0, "0.6", 0, 0, 0, "0.4"],
        ["0.2", "0.2", "0.3", 0, 0, "0.3"],
        [0, "0.2", 0, "0.6", 0, "0.2"],
        [0, 0, 0, 0, payment, 1 - payment],
        [0, 0, 0, 0, 1, 0],
        [0, 0, 0, 0, 0, 1],
    ]
    return Example(MarkovChain(rows, places), "home", places)
