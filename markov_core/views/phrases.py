"""Numbers and names as sentences and tables print them."""

from collections.abc import Callable, Collection, Sequence
from fractions import Fraction
from typing import Any

import numpy as np

from markov_core.chain.transitions import Transitions
from markov_core.chain.units import plural
from markov_core.document.chain_model import Start
from markov_core.errors import listing
from markov_core.linalg.extended_float import TOO_LARGE
from markov_core.numerics import Floats, top_k
from markov_core.probabilities import format_number, format_percent
from markov_core.views.sentences import Text, joined

_SHORT_FRACTION = 10**20
_MOST_SHARES_NAMED = 3
_MOST_NAMED_NUMBERS = 200


def spoken(state: object) -> str:
    """A name for use beside numbers: "30% in 2" reads badly."""
    return f"state {state}" if str(state)[0].isdigit() else str(state)


def names(states: Collection[object], joiner: str = "and") -> str:
    return listing(states, 4, joiner, spoken)


def start_words(start: Start) -> str:
    return spoken(start) if isinstance(start, str) else "the starting mixture"


def is_short_fraction(value: object) -> bool:
    return (
        isinstance(value, Fraction) and abs(value.numerator) * value.denominator < _SHORT_FRACTION
    )


def number(value: Any, digits: int = 4) -> str:
    """A fraction that is short enough to read, and otherwise a decimal.

    >>> number(Fraction(3, 8)), number(Fraction(3**50, 2**80)), number(float("inf"))
    ('3/8', '0.5938', '∞')
    """
    if is_short_fraction(value):
        return str(value)
    if TOO_LARGE <= abs(value) < float("inf"):
        return "finite, over 1e308" if value > 0 else "finite, under -1e308"
    return format_number(value, digits)


def chance(value: float | Fraction, digits: int = 3) -> str:
    """A percentage, unless that would need an exponent."""
    return format_number(value) if 0 < value < 1e-6 else format_percent(value, digits)


def beside(value: Any) -> str:
    """An exact value in brackets, if it is short and adds something."""
    return f" ({value})" if is_short_fraction(value) and value.denominator > 1 else ""


def duration(chain: Transitions, length: float) -> str:
    if length == TOO_LARGE:
        return f"a finite number of {plural(chain.unit)}, too large to compute (over 1e308)"
    return chain.duration(length)


def amount(value: float) -> str:
    """A number with the digits that a comparison needs: cents, or five decimals.

    >>> amount(48762.0912), amount(17.256937), amount(0.00123456789), amount(1200)
    ('48,762.09', '17.25694', '0.00123457', '1,200')
    """
    if 1 <= abs(value) < 1e12:
        whole, _, decimals = f"{value:,.{2 if abs(value) >= 1000 else 5}f}".partition(".")
        decimals = decimals if abs(value) >= 1000 and int(decimals) else decimals.rstrip("0")
        return f"{whole}.{decimals}".rstrip(".")
    return format_number(value, 6) if abs(value) < TOO_LARGE else number(value)


def with_error(share: float, error: float) -> str:
    """A simulated share, given to the decimal place of its error's second digit."""
    if error < 1e-12:
        return f"{format_percent(share, 4)} ± 0%"
    places = max(1 - int(np.floor(np.log10(100 * error))), 0)
    return f"{100 * share:.{places}f}% ± {100 * error:.{places}f}%"


def numbers_by_state(name: str, states: Sequence[str], values: Any) -> dict[str, float]:
    """Named numbers for an answer, one for each of the first states. `{}` stands for the state."""
    pairs = zip(states[:_MOST_NAMED_NUMBERS], values, strict=False)
    return {name.format(state): float(value) for state, value in pairs}


def shares_in(
    states: Sequence[str],
    shares: Floats,
    digits: int = 3,
    after: Callable[[int], object] = lambda _: "",
) -> Text:
    """The largest shares of a distribution, in the order of their states.

    `after` gives what follows the share at a position, such as its fraction.

    >>> str(shares_in(["city", "suburbs"], np.array([0.375, 0.625])))
    '37.5% in city and 62.5% in suburbs'
    """
    held = int(np.count_nonzero(shares))
    if held > _MOST_SHARES_NAMED and np.allclose(shares[shares > 0], 1 / held, 1e-12, 0):
        exact = after(int(shares.argmax()))
        return Text("**{}**{} in each of {} states", chance(1 / held, digits), exact, held)
    most = held if held <= _MOST_SHARES_NAMED else _MOST_SHARES_NAMED - 1
    parts = [
        Text("**{}**{} in {}", chance(shares[at], digits), after(at), spoken(states[at]))
        for at in top_k(shares, most)
    ]
    return joined(parts + [Text("the rest elsewhere")] * (held > most), last=" and ")
