"""A batch's arrays in main memory, stepped by every thread."""

from typing import Any

import numpy as np
from numba import prange
from numpy.typing import NDArray

from .features import OBSERVATION_SIZE, as_records
from .jit import kernel, parallel_kernel
from .stepping import decide, is_legal, present
from .table import OVER, TableArray

Array = NDArray[Any]


class CpuTables:
    def __init__(self, tables: TableArray, seats: int, action_count: int) -> None:
        size = len(tables)
        self.tables = tables
        self.observation = np.zeros((size, OBSERVATION_SIZE), np.float32)
        self.action_mask = np.zeros((size, action_count), np.bool_)
        self.turn = np.zeros(size, np.int64)
        self.rewards = np.zeros((size, seats), np.float32)
        self.done = np.zeros(size, np.bool_)
        self.legal = np.zeros(size, np.int64)  # Packed together, so that checking actions is quick.

    def actions_from(self, actions: Any) -> Array:
        return np.asarray(actions)

    def first_illegal(self, actions: Array) -> int:
        return _first_illegal(self.legal, np.ascontiguousarray(actions, np.int64))

    def step(self, actions: Array) -> None:
        outputs = (as_records(self.observation), self.action_mask, self.turn, self.legal)
        _step(self.tables, np.ascontiguousarray(actions, np.int64), self.rewards, self.done, *outputs)

    def to_host(self, array: Array) -> Array:
        return array


@kernel
def _first_illegal(legal: Array, actions: Array) -> int:
    for row in range(len(legal)):
        if not is_legal(legal[row], actions[row]):
            return row
    return len(legal)


@parallel_kernel
def _step(
    tables: TableArray,
    actions: Array,
    rewards: Array,
    done: Array,
    observations: Array,
    masks: Array,
    turn: Array,
    legal: Array,
) -> None:
    for row in prange(len(tables)):
        table = tables[row]
        if table.phase != OVER:
            done[row] = decide(table, actions[row], rewards[row])
        present(table, observations[row], masks[row])
        turn[row] = table.turn
        legal[row] = table.legal
