"""Sharing work that needs no GIL among a few threads."""

import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

import numpy as np

THREADS = min(os.cpu_count() or 1, 4)

_Result = TypeVar("_Result")
_ROWS_FOR_A_THREAD = 100_000


def in_shares(job: Callable[[int, int], _Result], size: int, rows: int) -> list[_Result]:
    """Call `job(start, stop)` on even shares of `range(size)`; `rows` is the work in all."""
    threads = min(THREADS, size, rows // _ROWS_FOR_A_THREAD)
    if threads < 2:
        return [job(0, size)]
    bounds = np.linspace(0, size, threads + 1).astype(int).tolist()
    with ThreadPoolExecutor(threads) as pool:
        return list(pool.map(job, bounds[:-1], bounds[1:]))
