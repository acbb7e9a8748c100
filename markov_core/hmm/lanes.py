"""Eight floats at a time, inside Numba kernels.

LLVM vectorises only long loops, and a model has few states. These operations name the vectors
outright, and LLVM maps them to whatever registers the processor has. `load` and `store` check no
bounds, so they need rows that are `padded`; `load_clipped` takes any row.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from numba import types
from numba.core.cgutils import get_or_insert_function, ir
from numba.extending import intrinsic, models, register_model

from markov_core.numerics import Floats

WIDTH = 8

_VECTOR = ir.VectorType(ir.DoubleType(), WIDTH)
_ALIGNMENT = ir.IntType(32)(8)
_ROW = types.Array(types.float64, 1, "C")


class LanesType(types.Type):  # type: ignore[misc]
    """What Numba calls a vector."""


_LANES = LanesType("Lanes")
register_model(LanesType)(lambda manager, kind: models.PrimitiveModel(manager, kind, _VECTOR))


def padded(rows: int, columns: int) -> Floats:
    """Zeros, with the columns rounded up to whole vectors, none of which straddles a cache line."""
    size = rows * (columns + -columns % WIDTH)
    room = np.zeros(size + WIDTH)
    first = -room.ctypes.data // room.itemsize % WIDTH
    return room[first : first + size].reshape(rows, -1)


def _operation(result: Any, *arguments: Any) -> Callable[[Callable[..., Any]], Any]:
    """Make a function that emits LLVM instructions callable from kernels."""

    def define(emit: Callable[..., Any]) -> Any:
        def generate(context: Any, builder: Any, _: Any, given: Any) -> Any:
            values = [
                context.make_array(kind)(context, builder, value) if kind is _ROW else value
                for kind, value in zip(arguments, given, strict=True)
            ]
            return emit(builder, *values)

        typed = result(*arguments), generate
        # Numba counts the parameters of the function that gives the types.
        typers = (
            lambda _, a: typed,
            lambda _, a, b: typed,
            lambda _, a, b, c: typed,
            lambda _, a, b, c, d: typed,
        )
        return intrinsic(typers[len(arguments) - 1])

    return define


def _address(builder: Any, row: Any, first: Any) -> Any:
    return builder.bitcast(builder.gep(row.data, [first]), _VECTOR.as_pointer())


def _repeated(builder: Any, value: Any) -> Any:
    blank = ir.VectorType(value.type, WIDTH)(ir.Undefined)
    first = builder.insert_element(blank, value, ir.IntType(32)(0))
    return builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), WIDTH)(None))


def _inside(builder: Any, row: Any, first: Any) -> Any:
    room = _repeated(builder, builder.sub(row.nitems, first))
    return builder.icmp_signed("<", room.type(list(range(WIDTH))), room)


@_operation(_LANES, _ROW, types.intp)
def load(builder: Any, row: Any, first: Any) -> Any:
    """`row[first : first + WIDTH]`."""
    return builder.load(_address(builder, row, first), align=8)


@_operation(types.none, _ROW, types.intp, _LANES)
def store(builder: Any, row: Any, first: Any, lanes: Any) -> None:
    """`row[first : first + WIDTH] = lanes`."""
    builder.store(lanes, _address(builder, row, first), align=8)


@_operation(_LANES, _ROW, types.intp)
def load_clipped(builder: Any, row: Any, first: Any) -> Any:
    """`load`, with zeros past the end of the row."""
    given = _address(builder, row, first), _ALIGNMENT, _inside(builder, row, first), _VECTOR(None)
    kind = ir.FunctionType(_VECTOR, [argument.type for argument in given])
    masked = get_or_insert_function(builder.module, kind, f"llvm.masked.load.v{WIDTH}f64.p0")
    return builder.call(masked, given)


@_operation(_LANES, types.float64)
def repeat(builder: Any, number: Any) -> Any:
    """The same number in every lane."""
    return _repeated(builder, number)


@_operation(_LANES, _LANES, _LANES)
def add(builder: Any, a: Any, b: Any) -> Any:
    return builder.fadd(a, b, flags=["contract"])


@_operation(_LANES, _LANES, _LANES)
def times(builder: Any, a: Any, b: Any) -> Any:
    return builder.fmul(a, b, flags=["contract"])


@_operation(_LANES, _LANES, _LANES)
def divide(builder: Any, a: Any, b: Any) -> Any:
    return builder.fdiv(a, b)


@_operation(_LANES, _LANES, _LANES, _LANES, _LANES)
def if_greater(builder: Any, a: Any, b: Any, then: Any, otherwise: Any) -> Any:
    """`numpy.where(a > b, then, otherwise)`."""
    return builder.select(builder.fcmp_ordered(">", a, b), then, otherwise)


@_operation(types.boolean, _LANES, _LANES)
def any_greater(builder: Any, a: Any, b: Any) -> Any:
    """`(a > b).any()`."""
    bits = builder.bitcast(builder.fcmp_ordered(">", a, b), ir.IntType(WIDTH))
    return builder.icmp_unsigned("!=", bits, bits.type(0))
