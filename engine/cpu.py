"""A batch's arrays in main memory, stepped by every thread."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from .compiling.jit import hot_rule, kernel
from .compiling.prefetching import prefetch
from .compiling.threads import in_parallel, shares_of
from .knowledge.layout import OBSERVATION_SIZE
from .rules.table import KEPT_EVENTS, TABLE, TableArray
from .stepping import Arrays, decide, is_accepted, show
from .tables import Tables

Array = NDArray[Any]
_SMALLEST_SHARE = 1024  # Tables. Fewer take less time than waking a thread does.
_SEAT_BYTES = TABLE["seats"].base.itemsize
_HEAD_BYTES = TABLE.fields["seats"][1] + 2 * _SEAT_BYTES  # type: ignore[index]
_STRETCH = OBSERVATION_SIZE // 3  # Numbers that are asked for at once.
_STRETCH_BYTES = 4 * _STRETCH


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

        def step_share(rows: range) -> bool:
            arrays.rewards[rows.start : rows.stop] = 0
            return _step(actions, redeal, rows.start, rows.stop, *arrays)

        shares = shares_of(len(actions), _SMALLEST_SHARE if threads else len(actions))
        return all(in_parallel(step_share, shares))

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
    width = arrays.observation.shape[1]
    # Memory is asked for ahead of time, and in even parts, since a long list of requests stalls the CPU.
    part = max(width - OBSERVATION_SIZE, 0) // 2
    for row in range(first, stop):
        coming = min(row + 1, stop - 1)
        _fetch_observation(arrays, coming, 0, part)
        if not decide(arrays, row, actions[row], redeal):
            return False
        _fetch_observation(arrays, coming, part, width)
        show(arrays, row)
        _fetch_ahead(arrays, row, stop - 1)
    return True


@hot_rule
def _fetch_observation(arrays: Arrays, row: int, first: int, stop: int) -> None:
    while first < stop:
        prefetch(arrays.observation[row], first, _STRETCH_BYTES)
        first += _STRETCH


@hot_rule
def _fetch_ahead(arrays: Arrays, row: int, last: int) -> None:
    prefetch_table(arrays.tables, min(row + 3, last))
    coming = min(row + 2, last)
    table = arrays.tables[coming]
    for seat in range(2, table.players):
        prefetch(table.seats, seat, _SEAT_BYTES)
    prefetch(table.history, table.events & KEPT_EVENTS - 1, 1)
    prefetch(arrays.log[min(table.decisions, len(arrays.log) - 1)], coming, 1)


@hot_rule
def prefetch_table(tables: TableArray, row: int) -> None:
    """Up to the end of its second seat."""
    prefetch(tables, row, _HEAD_BYTES)
