"""A batch's arrays in main memory, stepped by every thread."""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic
from numpy.typing import NDArray

from .compiling.jit import hot_rule, kernel
from .compiling.threads import in_parallel, shares_of
from .rules.table import KEPT_EVENTS, TABLE
from .stepping import Arrays, decide, is_accepted, show
from .tables import Tables

Array = NDArray[Any]
_SMALLEST_SHARE = 1024  # Tables. Fewer take less time than waking a thread does.
_SEAT_BYTES = TABLE["seats"].base.itemsize
_HEAD_BYTES = TABLE.fields["seats"][1] + 2 * _SEAT_BYTES  # type: ignore[index]
_STRETCH = 110  # Numbers of an observation: a third of the shortest.
_STRETCH_BYTES = 4 * _STRETCH
_LINE = 64  # Bytes of the CPU's cache.


class Cpu:
    """Where a batch's arrays lie, and what steps them."""

    def to_device(self, array: Array) -> Array:
        return array

    def to_host(self, array: Array) -> Array:
        return array

    def actions_from(self, actions: Any) -> Array:
        return np.asarray(actions)

    def first_illegal(self, arrays: Arrays, actions: Array) -> int:
        return _first_illegal(arrays.legal, np.ascontiguousarray(actions, np.int64))

    def step(self, arrays: Arrays, actions: Array, redeal: bool, threads: bool = True) -> bool:
        """Return False if some table can find no decision."""
        actions = np.ascontiguousarray(actions, np.int64)
        shares = shares_of(len(actions), _SMALLEST_SHARE if threads else len(actions))
        return all(in_parallel(lambda rows: _step(actions, redeal, rows.start, rows.stop, *arrays), shares))

    def history(self, tables: Tables) -> Array:
        return tables.history()


@kernel
def _first_illegal(legal: Array, actions: Array) -> int:
    for row in range(len(legal)):
        if not is_accepted(legal[row], actions[row]):
            return row
    return len(legal)


@kernel
def _step(actions: Array, redeal: bool, first: int, stop: int, *parts: Any) -> bool:
    arrays = Arrays(*parts)  # Numba is slow to take a named tuple from Python.
    for row in range(first, stop):
        # The CPU does not foresee these places, and each half of a step gives it time to fetch some.
        for place in range(0, arrays.observation.shape[1], _STRETCH):
            _prefetch(arrays.observation[row], place, _STRETCH_BYTES)  # type: ignore[call-arg]
        if not decide(arrays, row, actions[row], redeal):
            return False
        _fetch_ahead(arrays, row, stop - 1)
        show(arrays, row)
    return True


@hot_rule
def _fetch_ahead(arrays: Arrays, row: int, last: int) -> None:
    _prefetch(arrays.tables, min(row + 3, last), _HEAD_BYTES)  # type: ignore[call-arg]
    coming = min(row + 2, last)
    table = arrays.tables[coming]
    for seat in range(2, table.players):
        _prefetch(table.seats, seat, _SEAT_BYTES)
    _prefetch(table.history, table.events & KEPT_EVENTS - 1, 1)
    _prefetch(arrays.log[min(table.decisions, len(arrays.log) - 1)], coming, 1)


@intrinsic(prefer_literal=True)
def _prefetch(_context: Any, array: Any, row: Any, size: Any) -> Any:
    """Ask for `size` bytes from the start of a row, before they are needed. That saves a sixth of a step."""

    def emit(context: Any, builder: Any, _signature: Any, arguments: Any) -> None:
        rows, number = context.make_array(array)(context, builder, arguments[0]), ir.IntType(32)
        offset = builder.mul(arguments[1], builder.extract_value(rows.strides, 0))
        start = cgutils.pointer_add(builder, rows.data, offset, cgutils.voidptr_t)
        signature = ir.FunctionType(ir.VoidType(), [start.type, number, number, number])
        prefetch = cgutils.get_or_insert_function(builder.module, signature, "llvm.prefetch.p0")
        last = size.literal_value - 1  # A row need not begin a line, so its last byte may have one more.
        for byte in [*range(0, last, _LINE), last]:
            address = builder.gep(start, [number(byte)])
            builder.call(prefetch, [address, number(1), number(3), number(1)])

    return types.void(array, types.intp, size), emit
