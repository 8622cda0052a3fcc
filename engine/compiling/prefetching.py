"""Asking the CPU for memory before it is needed. Only its kernels can, and it changes no result."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

_LINE = 64  # Bytes of the cache.


def _prefetch(_context: Any, array: Any, row: Any, size: Any) -> Any:
    def emit(context: Any, builder: Any, _signature: Any, arguments: Any) -> None:
        rows, number = context.make_array(array)(context, builder, arguments[0]), ir.IntType(32)
        offset = builder.mul(arguments[1], builder.extract_value(rows.strides, 0))
        start = cgutils.pointer_add(builder, rows.data, offset, cgutils.voidptr_t)
        signature = ir.FunctionType(ir.VoidType(), [start.type, number, number, number])
        function = cgutils.get_or_insert_function(builder.module, signature, "llvm.prefetch.p0")
        last = size.literal_value - 1  # A row need not begin a line, so its last byte may lie in one more.
        for byte in [*range(0, last, _LINE), last]:
            builder.call(function, [builder.gep(start, [number(byte)]), number(1), number(3), number(1)])

    return types.void(array, types.intp, size), emit


prefetch: Any = intrinsic(prefer_literal=True)(_prefetch)
"""`prefetch(array, row, size)` asks for `size` bytes, a constant, from the start of a row."""
