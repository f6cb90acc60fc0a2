"""SIMD vectors for numba, so that the kernel keeps its sums in registers and needs no BLAS threads.

A vector is some lanes of float32. It takes `+ - * /` with another vector or with a number.
"""

import operator
from collections.abc import Callable
from typing import Any

try:  # transformers lets a checkpoint's code import an optional package only inside a `try`
    from llvmlite import ir
    from numba import types
    from numba.core import cgutils, registry
    from numba.extending import intrinsic, models, overload, register_model
except ImportError as error:
    raise ImportError("The fused Match-LSTM kernel needs numba.") from error

_AVX512 = "+avx512f" in registry.cpu_target.target_context.codegen().magic_tuple()[2]
LANES = 16 if _AVX512 else 8  # one register
TILE = 64 if _AVX512 else 16  # as many lanes as leave room in the registers for four rows of sums
_FLAGS = ("contract", "reassoc", "nsz")  # NaN still spreads, so a diverged run shows as one


class Vector(types.Type):
    def __init__(self, lanes: int) -> None:
        self.lanes = lanes
        super().__init__(name=f"float32x{lanes}")


@register_model(Vector)
class _VectorModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: Vector) -> None:
        super().__init__(manager, kind, ir.VectorType(ir.FloatType(), kind.lanes))


def _repeat(builder: Any, value: Any, lanes: int) -> Any:
    first = builder.insert_element(ir.VectorType(value.type, lanes)(ir.Undefined), value, ir.IntType(32)(0))
    return builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), lanes)(None))


def _call(builder: Any, name: str, result: Any, *arguments: Any, fastmath: tuple[str, ...] = ()) -> Any:
    kind = ir.FunctionType(result, [argument.type for argument in arguments])
    return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), arguments, fastmath=fastmath)


def _locate(context: Any, builder: Any, signature: Any, arguments: Any, lanes: int) -> tuple[Any, Any, Any]:
    """A vector's address, whether all of it lies inside the array's last axis, and the mask of the lanes that do."""
    kind, index_kinds = signature.args[:2]
    array = context.make_array(kind)(context, builder, arguments[0])
    given = zip(cgutils.unpack_tuple(builder, arguments[1]), index_kinds, strict=True)
    index = [context.cast(builder, value, index_kind, types.intp) for value, index_kind in given]
    address = cgutils.get_item_pointer(context, builder, kind, array, index)
    left = builder.sub(cgutils.unpack_tuple(builder, array.shape)[-1], index[-1])
    steps = ir.VectorType(ir.IntType(32), lanes)(list(range(lanes)))
    mask = builder.icmp_signed("<", steps, _repeat(builder, builder.trunc(left, ir.IntType(32)), lanes))
    pointer = builder.bitcast(address, ir.VectorType(ir.FloatType(), lanes).as_pointer())
    return pointer, builder.icmp_signed(">=", left, left.type(lanes)), mask


def _loader(lanes: int, checked: bool) -> Any:
    def load(_: Any, array: Any, index: Any) -> Any:
        """The vector that starts at `array[index]`. If `checked`, lanes past the end of the last axis are 0."""

        def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            pointer, whole, mask = _locate(context, builder, signature, arguments, lanes)
            kind = ir.VectorType(ir.FloatType(), lanes)
            if not checked:
                return builder.load(pointer, align=4, typ=kind)
            result = cgutils.alloca_once(builder, kind)
            with builder.if_else(whole, likely=True) as (inside, at_edge):
                with inside:
                    builder.store(builder.load(pointer, align=4, typ=kind), result)
                with at_edge:
                    name = f"llvm.masked.load.v{lanes}f32.p0"
                    builder.store(_call(builder, name, kind, pointer, ir.IntType(32)(4), mask, kind(None)), result)
            return builder.load(result)

        return Vector(lanes)(array, index), generate

    return intrinsic(load)


def _zeros(lanes: int) -> Any:
    return intrinsic(lambda _: (Vector(lanes)(), lambda *_: ir.VectorType(ir.FloatType(), lanes)(None)))


load, load_tile = _loader(LANES, checked=True), _loader(TILE, checked=False)
zeros, zero_tile = _zeros(LANES), _zeros(TILE)


@intrinsic
def store(_: Any, array: Any, index: Any, vector: Any) -> Any:
    """Write from `array[index]` on, as far as the last axis reaches."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        pointer, whole, mask = _locate(context, builder, signature, arguments, vector.lanes)
        with builder.if_else(whole, likely=True) as (inside, at_edge):
            with inside:
                builder.store(arguments[2], pointer, align=4)
            with at_edge:
                name = f"llvm.masked.store.v{vector.lanes}f32.p0"
                _call(builder, name, ir.VoidType(), arguments[2], pointer, ir.IntType(32)(4), mask)

    return types.void(array, index, vector), generate


@intrinsic
def total(_: Any, vector: Any) -> Any:
    """The sum of the lanes."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        name = f"llvm.vector.reduce.fadd.v{vector.lanes}f32"
        return _call(builder, name, ir.FloatType(), ir.FloatType()(0), arguments[0], fastmath=_FLAGS)

    return types.float32(vector), generate


def _lanewise(emit: Callable[[Any, Any, Any], Any]) -> Any:
    def apply(_: Any, left: Any, right: Any) -> Any:
        vector = left if isinstance(left, Vector) else right

        def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            def widen(value: Any, kind: Any) -> Any:
                if kind == vector:
                    return value
                return _repeat(builder, context.cast(builder, value, kind, types.float32), vector.lanes)

            return emit(builder, *map(widen, arguments, signature.args))

        return vector(left, right), generate

    return intrinsic(apply)


at_most = _lanewise(lambda builder, x, bound: builder.select(builder.fcmp_ordered(">", x, bound), bound, x))
at_least = _lanewise(lambda builder, x, bound: builder.select(builder.fcmp_ordered("<", x, bound), bound, x))


def _define(operation: Any, instruction: str) -> None:
    apply = _lanewise(lambda builder, left, right: getattr(builder, instruction)(left, right, flags=("contract",)))

    @overload(operation)
    def choose(left, right):  # type: ignore[no-untyped-def]  # numba compares this signature with the lambda's
        if isinstance(left, Vector) or isinstance(right, Vector):
            return lambda left, right: apply(left, right)


for _name, _instruction in {"add": "fadd", "sub": "fsub", "mul": "fmul", "truediv": "fdiv"}.items():
    _define(getattr(operator, _name), _instruction)
    _define(getattr(operator, f"i{_name}"), _instruction)
