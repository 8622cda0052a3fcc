"""Spreading a set of bits over an array, which is most of the work in an observation.

The plain functions say what happens, and serve a GPU. LLVM would turn them into slow code for a CPU,
so there they are swapped for vector instructions. Without that, a step takes 1.7 to 1.9 times as long.
"""

from collections.abc import Iterator
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils

from .bits import has
from .jit import on_cpu, rule

Flags = Any  # A contiguous array with a place for each bit: a record's field, or 32 to 64 long.


@rule
def write_bits(out: Flags, word: int) -> None:
    """Put 1 at each member's place, and 0 at the others."""
    for place in range(len(out)):
        out[place] = has(word, place)


@rule
def raise_bits(out: Flags, word: int, value: Any) -> None:
    """Raise each member's place to `value`. No number here may be negative."""
    for place in range(len(out)):
        if has(word, place):
            out[place] = max(out[place], value)


@rule
def copy_into(out: Flags, source: Flags) -> None:
    """Both are fields of records, and of one length.

    It reads the very pieces that the other two write, so that a scratch `source` can stay in registers.
    """
    for place in range(len(out)):
        out[place] = source[place]


@on_cpu(write_bits)
def _write_vectors(_context: Any, out: Any, _word: Any) -> Any:
    def emit(context: Any, builder: Any, _signature: Any, arguments: Any) -> None:
        one = context.get_constant(out.dtype, 1)
        for address, values in _vectors(context, builder, out, arguments[0], arguments[1], one):
            builder.store(values, address, align=1)

    return types.void(out, types.int64), emit


@on_cpu(raise_bits)
def _raise_vectors(_context: Any, out: Any, _word: Any, _value: Any) -> Any:
    def emit(context: Any, builder: Any, _signature: Any, arguments: Any) -> None:
        for address, values in _vectors(context, builder, out, *arguments):
            vector = values.type  # A comparison here would become a masked store, which is slow.
            name, signature = f"llvm.maxnum.v{vector.count}f32", ir.FunctionType(vector, [vector, vector])
            larger = cgutils.get_or_insert_function(builder.module, signature, name)
            both = [builder.load(address, align=1), values]
            builder.store(builder.call(larger, both, fastmath=["nnan"]), address, align=1)

    return types.void(out, types.int64, out.dtype), emit


@on_cpu(copy_into)
def _copy_vectors(_context: Any, out: Any, source: Any) -> Any:
    def emit(context: Any, builder: Any, _signature: Any, arguments: Any) -> None:
        word, value = context.get_constant(types.int64, 0), context.get_constant(out.dtype, 0)
        ends = (_vectors(context, builder, out, array, word, value) for array in arguments)
        for (to, _), (whence, _) in zip(*ends, strict=True):
            builder.store(builder.load(whence, align=1), to, align=1)

    return types.void(out, source), emit


def _vectors(context: Any, builder: Any, out: Any, array: Any, word: Any, value: Any) -> Iterator[Any]:
    """The address of each piece of an array, with a vector of `value` for the members and 0 for the rest."""
    array = context.make_array(out)(context, builder, array)
    value = context.get_value_as_data(builder, out.dtype, value)
    for first, members in _pieces(builder, out, array.nitems, word):
        values = _splat(builder, value, members.type.count)
        address = builder.bitcast(builder.gep(array.data, [first]), values.type.as_pointer())
        yield address, builder.select(members, values, values.type(None))


def _pieces(builder: Any, out: Any, size: Any, word: Any) -> Iterator[tuple[Any, Any]]:
    """The start of each vector, and which of its lanes are members.

    Widths are powers of two, since LLVM crashes on others.
    """
    index, half = ir.IntType(64), ir.IntType(32)
    if not isinstance(out, types.NestedArray):  # The size is not known yet, so the two may overlap.
        for start in (index(0), builder.sub(size, index(32))):
            bits = builder.trunc(builder.lshr(word, start), half)
            yield start, builder.bitcast(bits, ir.VectorType(ir.IntType(1), 32))
        return
    first = 0
    for lanes in (16, 8, 4, 2, 1):
        while first + lanes <= out.nitems:
            # Several pieces share one half of the word, and each lane tests its own bit of that.
            bits = _splat(builder, builder.trunc(builder.lshr(word, index(first // 32 * 32)), half), lanes)
            own = bits.type([1 << (first + lane) % 32 for lane in range(lanes)])
            yield index(first), builder.icmp_unsigned("==", builder.and_(bits, own), own)
            first += lanes


def _splat(builder: Any, value: Any, lanes: int) -> Any:
    single = builder.insert_element(ir.VectorType(value.type, lanes)(None), value, ir.IntType(32)(0))
    return builder.shuffle_vector(single, single, ir.VectorType(ir.IntType(32), lanes)(None))
