"""SIMD vectors for Numba.

Numba keeps a running sum in registers only if its loop bounds are constants, which would mean
compiling again for every number of samples and bins. With explicit vectors one compilation serves
them all. LLVM maps them to whatever the CPU has: AVX-512, AVX2, SSE or NEON.

Arithmetic is lane by lane. A number to the right of an operator is repeated in every lane.
"""

import operator
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import lower_builtin, models, register_model, type_callable

from entronet.core.arrays import LANES, Tables
from entronet.information.kernels.compile import inline, intrinsic, kernel


class Vector(types.Type):  # type: ignore[misc]
    """`size` numbers of one type."""

    def __init__(self, item: Any, size: int) -> None:
        self.item, self.size = item, size
        self.is_float = isinstance(item, types.Float)
        super().__init__(f"Vector({item}, {size})")


@register_model(Vector)
class _Model(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, vector: Vector) -> None:
        item = manager.lookup(vector.item).get_value_type()
        super().__init__(manager, vector, ir.VectorType(item, vector.size))


@inline
def aligned(size: int) -> Any:
    """Zero bytes that start a cache line. A vector that straddles two takes twice as long."""
    space = np.zeros(size + 64, np.uint8)
    skip = -np.intp(space.ctypes.data) % 64
    return space[skip : skip + size]


@kernel
def empty_tables(batches: int, strata: int, rows: int, columns: int) -> Tables:
    """Room for tables, which starts a cache line."""
    size = batches * strata * rows * columns * LANES
    space = np.empty(size + 32, np.uint16)
    skip = -np.intp(space.ctypes.data) % 64 // 2
    return space[skip : skip + size].reshape(batches, strata, rows, columns, LANES)


def _pointer(context: Any, builder: Any, signature: Any, args: Any, vector: Vector) -> Any:
    """The address of `array[index]`, which are a call's first two arguments."""
    array_type, index_type = signature.args[:2]
    index = [
        context.cast(builder, value, kind, types.intp)
        for value, kind in zip(cgutils.unpack_tuple(builder, args[1]), index_type, strict=True)
    ]
    array = context.make_array(array_type)(context, builder, args[0])
    item = cgutils.get_item_pointer(context, builder, array_type, array, index)
    return builder.bitcast(item, context.get_value_type(vector).as_pointer())


def _repeat(builder: Any, value: Any, size: int) -> Any:
    index = ir.IntType(32)
    first = builder.insert_element(ir.VectorType(value.type, size)(None), value, index(0))
    return builder.shuffle_vector(first, first, ir.VectorType(index, size)(None))


@intrinsic
def load(_: Any, array: Any, index: Any, size: Any) -> Any:
    """`size` consecutive items from `array[index]` on."""
    vector = Vector(array.dtype, size.literal_value)

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.load(_pointer(context, builder, signature, args, vector), align=1)

    return vector(array, index, size), emit


@intrinsic
def store(_: Any, array: Any, index: Any, vector: Vector) -> Any:
    """Write a vector from `array[index]` on."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        builder.store(args[2], _pointer(context, builder, signature, args, vector), align=1)

    return (types.void(array, index, vector), emit) if array.dtype == vector.item else None


@intrinsic
def repeat(_: Any, value: Any, size: Any) -> Any:
    """One number in every lane."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return _repeat(builder, args[0], size.literal_value)

    return Vector(value, size.literal_value)(value, size), emit


@intrinsic
def popcount(_: Any, vector: Vector) -> Any:
    """The number of set bits in each lane."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        kind = ir.FunctionType(args[0].type, [args[0].type])
        name = f"llvm.ctpop.v{vector.size}i{vector.item.bitwidth}"
        return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), args)

    return vector(vector), emit


@intrinsic
def rotated(_: Any, vector: Vector, turns: Vector) -> Any:
    """Each lane's bits, rotated to the left by that lane of `turns`, which is narrower."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        bits, kind = args[0], ir.FunctionType(args[0].type, [args[0].type] * 3)
        name = f"llvm.fshl.v{vector.size}i{vector.item.bitwidth}"
        function = cgutils.get_or_insert_function(builder.module, kind, name)
        return builder.call(function, [bits, bits, builder.zext(args[1], bits.type)])

    return vector(vector, turns), emit


@intrinsic
def lane_sum(_: Any, vector: Vector) -> Any:
    """The sum of the lanes, which are integers."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        kind = ir.FunctionType(args[0].type.element, [args[0].type])
        name = f"llvm.vector.reduce.add.v{vector.size}i{vector.item.bitwidth}"
        return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), args)

    return vector.item(vector), emit


@intrinsic
def at_least(_: Any, vector: Vector, bound: Any) -> Any:
    """A bit for each of 64 floats or unsigned integers, set where it reaches the bound."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        compare = builder.fcmp_ordered if vector.is_float else builder.icmp_unsigned
        reached = compare(">=", args[0], _repeat(builder, args[1], vector.size))
        return builder.bitcast(reached, ir.IntType(vector.size))

    return types.uint64(vector, vector.item), emit


@intrinsic
def lowest_bit(_: Any, bits: Any) -> Any:
    """The place of the lowest of 64 bits that is set. One must be."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.cttz(args[0], cgutils.true_bit)

    return types.intp(types.uint64), emit


@intrinsic
def convert(_: Any, vector: Vector, dtype: Any) -> Any:
    """Integers as floats, or floats or unsigned integers at another width."""
    result = Vector(dtype.instance_type, vector.size)

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        widens = vector.item.bitwidth < result.item.bitwidth
        if vector.is_float:
            cast = builder.fpext if widens else builder.fptrunc
        elif result.is_float:
            cast = builder.sitofp if vector.item.signed else builder.uitofp
        else:
            cast = builder.zext if widens else builder.trunc
        return cast(args[0], context.get_value_type(result))

    return result(vector, dtype), emit


@intrinsic
def view(_: Any, vector: Vector, dtype: Any) -> Any:
    """The same bits as another type of the same width."""
    result = Vector(dtype.instance_type, vector.size)

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.bitcast(args[0], context.get_value_type(result))

    return result(vector, dtype), emit


def _define(operation: Any, instruction: str) -> None:
    def result(left: Any, right: Any) -> Vector | None:
        fits = isinstance(left, Vector) and (left == right or isinstance(right, types.Number))
        return left if fits else None

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        (vector, other), (left, right) = signature.args, args
        if other != vector:
            right = _repeat(builder, context.cast(builder, right, other, vector.item), vector.size)
        if vector.is_float:
            return getattr(builder, f"f{instruction}")(left, right)
        signed_shift = instruction == "lshr" and vector.item.signed
        return getattr(builder, "ashr" if signed_shift else instruction)(left, right)

    type_callable(operation)(lambda _: result)
    lower_builtin(operation, Vector, Vector)(emit)
    lower_builtin(operation, Vector, types.Number)(emit)


for _name in ("add", "sub", "mul"):
    _define(getattr(operator, _name), _name)
    _define(getattr(operator, f"i{_name}"), _name)
_define(operator.and_, "and_")
_define(operator.or_, "or_")
_define(operator.lshift, "shl")
_define(operator.rshift, "lshr")
