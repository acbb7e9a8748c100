"""Array types, the kernel decorator, and small helpers that every layer uses."""

import os
import stat
import tempfile
from collections.abc import Callable
from contextlib import suppress
from functools import cache, partial, wraps
from pathlib import Path
from typing import Any, TypeVar, cast

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.integer[Any]]
Bools = NDArray[np.bool_]
Points = NDArray[np.complex128]
"""Points of the plane as x + iy."""
Progress = Callable[[float], None]
"""Told the share done, from 0 to 1. It may raise to abandon the job."""
Seed = int | np.random.Generator | None
"""A whole number, a generator to draw from, or None for fresh randomness."""

_Function = TypeVar("_Function", bound=Callable[..., Any])


def kernel(lazy: bool = False, **options: Any) -> Callable[[_Function], _Function]:
    """Compile with Numba: cached on disk, and without the GIL so that other visitors run on.

    A `lazy` kernel imports Numba only when it is first called, and no other kernel may call it.
    """

    def deferred(function: _Function) -> _Function:
        compiled = cache(lambda: kernel(**options)(function))
        return cast("_Function", wraps(function)(lambda *arguments: compiled()(*arguments)))

    if lazy:
        return deferred
    import numba

    def decorate(function: _Function) -> _Function:
        jit = partial(numba.njit, function, nogil=True, error_model="numpy", **options)
        try:
            return cast("_Function", jit(cache=True))
        except RuntimeError:  # Neither the package's folder nor a home can be written to.
            numba.config.CACHE_DIR = os.environ["NUMBA_CACHE_DIR"] = _private_folder()
            return cast("_Function", jit(cache=bool(numba.config.CACHE_DIR)))

    return decorate


def _private_folder() -> str:
    """A temporary folder that only this user can write, since cached code is run; else blank."""
    with suppress(OSError, AttributeError):
        folder = Path(tempfile.gettempdir(), f"markov-lab-{os.getuid()}")
        folder.mkdir(mode=0o700, exist_ok=True)
        found = folder.lstat()
        if found.st_uid == os.getuid() and found.st_mode == stat.S_IFDIR | 0o700:
            return str(folder)
    return ""


def frozen(array: NDArray[Any]) -> NDArray[Any]:
    """The same array, made read-only."""
    array.setflags(write=False)
    return array


def top_k(values: ArrayLike, most: int | None, *, ranked: bool = False) -> Ints:
    """The positions of the `most` largest values (None: all); of equal ones, the earliest.

    They come in their own order or, if `ranked`, largest first.

    >>> top_k([3, 9, 3, 5], 3).tolist(), top_k([3, 9, 3, 5], 3, ranked=True).tolist()
    ([0, 1, 3], [1, 3, 0])
    """
    sizes = np.asarray(values)
    chosen = np.full(len(sizes), most != 0)
    if most and most < len(sizes):
        least = np.partition(sizes, -most)[-most]
        chosen = sizes > least
        chosen[np.flatnonzero(sizes == least)[: most - np.count_nonzero(chosen)]] = True
    places = np.flatnonzero(chosen)
    # Sorted backwards and not negated, which unsigned counts would not survive.
    return places[::-1][np.argsort(sizes[places[::-1]], kind="stable")[::-1]] if ranked else places


def progress_between(progress: Progress | None, start: float, end: float) -> Progress:
    """The progress of one part of a job, which fills the whole's bar from `start` to `end`."""
    return lambda share: progress(start + share * (end - start)) if progress else None
