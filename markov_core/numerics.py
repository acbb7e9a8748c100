"""Array types and the kernel decorator."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.integer[Any]]
Bools = NDArray[np.bool_]
Progress = Callable[[float], None]
"""Told the share done, from 0 to 1. It may raise to abandon the job."""

_Function = TypeVar("_Function", bound=Callable[..., Any])


def kernel(**options: Any) -> Callable[[_Function], _Function]:
    """Compile with Numba: cached on disk, and without the GIL so that other visitors run on."""
    import numba

    decorate = numba.njit(cache=True, nogil=True, error_model="numpy", **options)
    return cast("Callable[[_Function], _Function]", decorate)


def frozen(array: NDArray[Any]) -> NDArray[Any]:
    """The same array, made read-only."""
    array.setflags(write=False)
    return array
