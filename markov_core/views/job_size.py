"""How large a job is, told before it starts from the data that it was given."""

from collections.abc import Collection
from functools import partial
from itertools import islice
from types import CellType, FunctionType, MethodType

import numpy as np
import pandas as pd

from markov_core.chain.transitions import Transitions

_MOST_LOOKED_AT = 16
_MOST_DENSE_STATES = 5_000
_PACKED = (b"\x1f\x8b", b"PK\x03\x04", b"PAR1")  # gzip, zip (and so workbooks), Parquet
_MOST_UNPACKING, _MOST_UNPACKED = 1_000, 400_000_000


def job_size(job: object) -> int:
    """Roughly, the bytes that a function can reach through its closure and Markov Lab's objects.

    A chain counts as the dense matrix that a solver may make of it, and a packed file as the most
    that it could unpack to.

    >>> (lambda steps: job_size(lambda: steps.sum()))(np.zeros(1000))
    8000
    """
    seen: set[int] = set()
    total, pending = 0, [job]
    while pending:
        part = pending.pop()
        if id(part) not in seen:
            seen.add(id(part))
            size, inner = _parts(part)
            total += size
            pending.extend(inner)
    return total


def _parts(value: object) -> tuple[int, Collection[object]]:
    """Its own bytes, and what it refers to."""
    match value:
        case bytes() if value.startswith(_PACKED):
            return min(len(value) * _MOST_UNPACKING, _MOST_UNPACKED), ()
        case str() | bytes():
            return len(value), ()
        case tuple() | list() | dict():
            items = value.values() if isinstance(value, dict) else value
            return 8 * len(value) * (len(value) > _MOST_LOOKED_AT), [
                *islice(items, _MOST_LOOKED_AT)
            ]
        case np.ndarray():
            return value.nbytes, ()
        case pd.DataFrame() | pd.Series():
            return 8 * value.size, ()
        case Transitions():
            return 8 * min(len(value), _MOST_DENSE_STATES) ** 2, ()
        case FunctionType():
            return 0, [found for cell in value.__closure__ or () for found in _contents(cell)]
        case MethodType():
            return 0, (value.__self__,)
        case partial():
            return 0, (value.func, value.args, value.keywords)
    ours = type(value).__module__.startswith("markov_core.")
    return 0, [*getattr(value, "__dict__", {}).values()] if ours else ()


def _contents(cell: CellType) -> list[object]:
    try:
        return [cell.cell_contents]
    except ValueError:  # A variable that has not been set yet.
        return []
