"""Fits to a part of the data: a group of sequences, or a span of time."""

from typing import Any, TypeVar

from markov_core.errors import MarkovError, counted, quoted
from markov_core.estimation.counting import has_step
from markov_core.estimation.data import selection
from markov_core.estimation.estimate import Estimate
from markov_core.labels import natural_key, position

MAX_GROUPS = 1_000

_Fit = TypeVar("_Fit", bound=Estimate)


def by_group(fit: _Fit, by: Any) -> dict[str, _Fit]:
    """A fit for each group that takes a step. `by` is an attribute, or a value a sequence.

    >>> from markov_core import fit
    >>> groups = fit([list("aab"), list("abb"), list("bba")]).by_group(["x", "x", "y"])
    >>> groups["x"].total, groups["y"].total
    (4, 2)
    """
    values = selection.group_values(fit.data, by)
    codes = selection.group_codes(values)
    if len(codes) > MAX_GROUPS:
        raise MarkovError(
            f"That makes {counted(len(codes), 'group')}, and the limit is {MAX_GROUPS:,}."
        )
    names = codes if values.ordered else sorted(codes, key=natural_key)
    parts = {name: selection.only(fit.data, values.codes == codes[name]) for name in names}
    return {name: fit.refit(part) for name, part in parts.items() if has_step(part, fit.order)}


def of_group(fit: _Fit, by: Any, group: object) -> _Fit:
    """One of `by_group`, without fitting the others."""
    values = selection.group_values(fit.data, by)
    code = position(group, selection.group_codes(values), "group")
    if not has_step(part := selection.only(fit.data, values.codes == code), fit.order):
        raise MarkovError(f"The group {quoted(group)} takes no step. Choose another.")
    return fit.refit(part)


def between(fit: _Fit, start: object = None, end: object = None) -> _Fit:
    """A fit to the observations from `start` to `end`, both included.

    They are dates such as "2024-03", or numbers; without times, places in the sequence from 0.

    >>> from markov_core import fit
    >>> fit("aaaaabab").between(4).total
    3
    """
    part = fit.refit(selection.between(fit.data, start, end))
    part.stops = part.stops or (None if fit.question else "unseen")
    return part
