"""A number as a function of one letter: its peak, and the values at which it takes a level."""

import math
from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import scipy

from markov_core.errors import MarkovError

Curve = Callable[[float], float]
"""NaN where it has no value."""

MOST_CROSSINGS = 6


class Peak(NamedTuple):
    at: float
    value: float


def peak(curve: Curve | None, xs: Sequence[float], ys: Sequence[float]) -> Peak:
    """The highest of the points, refined by Brent's method if the curve between them is given."""
    if not np.isfinite(ys).any():
        raise MarkovError("The number has no finite value in this range.")
    at = int(np.argmax(np.where(np.isfinite(ys), ys, -np.inf)))
    best = Peak(float(xs[at]), float(ys[at]))
    if curve is None or len(xs) < 2:
        return best

    def depth(x: float) -> float:
        return -height if math.isfinite(height := curve(x)) else 1 + abs(best.value)

    ends = xs[max(at - 1, 0)], xs[min(at + 1, len(xs) - 1)]
    close = {"xatol": 1e-8 * (ends[1] - ends[0])}
    found = scipy.optimize.minimize_scalar(depth, bounds=ends, method="bounded", options=close)  # type: ignore
    higher = -found.fun > best.value + 1e-13 * abs(best.value)
    return Peak(float(found.x), float(-found.fun)) if higher else best


def crossings(
    curve: Curve | None, xs: Sequence[float], ys: Sequence[float], level: float
) -> list[float]:
    """The first few values at which it takes the level, by Brent's method between the points.

    Without a curve, as for a size, each is the first point at or past the level.
    """
    scale = abs(level) or float(np.abs(ys).max(initial=0, where=np.isfinite(ys)))
    gaps = [0.0 if abs(y - level) <= 1e-13 * scale else y - level for y in ys]
    found = [float(xs[0])] if gaps[0] == 0 else []
    for (left, before), (right, after) in pairwise(zip(xs, gaps, strict=True)):
        if len(found) == MOST_CROSSINGS:
            break
        if after == 0 or (curve is None and before * after < 0):
            found.append(float(right))
        elif curve and before * after < 0:
            # A stretch with no value counts as a crossing here, and is dropped with the jumps.
            root = scipy.optimize.brentq(
                lambda x: np.nan_to_num(curve(x) - level), left, right, xtol=1e-300, disp=False
            )
            if abs(curve(root) - level) <= 1e-7 * scale:
                found.append(float(root))
    return found
