"""A batch's arrays on an NVIDIA GPU, one thread a table. Needs the extra `eights[cuda]`."""

from importlib import import_module
from importlib.util import find_spec
from typing import Any

import numpy as np

from .features import OBSERVATION, OBSERVATION_SIZE
from .stepping import decide, is_legal, present
from .table import OVER, TableArray

if find_spec("numba_cuda") is None:
    raise ValueError(
        "device cuda needs an NVIDIA GPU and the cuda extra: `pip install '.[cuda]'` in a checkout"
    )

cuda: Any = import_module("numba.cuda")  # Its own annotations do not describe code in a kernel.

THREADS_A_BLOCK = 32
DeviceArray = Any


class CudaTables:
    def __init__(self, tables: TableArray, seats: int, action_count: int) -> None:
        if not cuda.is_available():
            raise ValueError("device cuda needs an NVIDIA GPU and its driver, and found none")
        size = len(tables)
        self.tables = cuda.to_device(tables)
        self.observation = cuda.to_device(np.zeros((size, OBSERVATION_SIZE), np.float32))
        self.action_mask = cuda.to_device(np.zeros((size, action_count), np.bool_))
        self.turn = cuda.to_device(np.zeros(size, np.int64))
        self.rewards = cuda.to_device(np.zeros((size, seats), np.float32))
        self.done = cuda.to_device(np.zeros(size, np.bool_))
        self._records = self.observation.reshape(size * OBSERVATION_SIZE).view(OBSERVATION)
        self._first_illegal = cuda.to_device(np.array([size], np.int32))
        self._grid = (-(-size // THREADS_A_BLOCK), THREADS_A_BLOCK)

    @property
    def legal(self) -> Any:
        """A copy on the host, where agents choose."""
        return self.to_host(self.tables)["legal"]

    def actions_from(self, actions: Any) -> DeviceArray:
        """Actions that are on the GPU already, such as a torch tensor, stay there."""
        if hasattr(actions, "__cuda_array_interface__"):
            return cuda.as_cuda_array(actions)
        return np.asarray(actions)

    def first_illegal(self, actions: DeviceArray) -> int:
        _find_illegal[self._grid](self.tables, _on_device(actions), self._first_illegal)
        row = int(self._first_illegal.copy_to_host()[0])
        if row < self.tables.size:
            self._first_illegal.copy_to_device(np.array([self.tables.size], np.int32))
        return row

    def step(self, actions: DeviceArray) -> None:
        outputs = (self.rewards, self.done, self._records, self.action_mask, self.turn)
        _step[self._grid](self.tables, _on_device(actions), *outputs)

    def to_host(self, array: DeviceArray) -> Any:
        return array if isinstance(array, np.ndarray) else array.copy_to_host()


def _on_device(actions: DeviceArray) -> DeviceArray:
    return cuda.to_device(actions.astype(np.int64)) if isinstance(actions, np.ndarray) else actions


@cuda.jit
def _find_illegal(tables: DeviceArray, actions: DeviceArray, first: DeviceArray) -> None:
    row = cuda.grid(1)
    if row < len(tables) and not is_legal(tables[row].legal, actions[row]):
        cuda.atomic.min(first, 0, np.int32(row))


@cuda.jit
def _step(
    tables: DeviceArray,
    actions: DeviceArray,
    rewards: DeviceArray,
    done: DeviceArray,
    observations: DeviceArray,
    masks: DeviceArray,
    turn: DeviceArray,
) -> None:
    row = cuda.grid(1)
    if row < len(tables):
        table = tables[row]
        if table.phase != OVER:
            done[row] = decide(table, actions[row], rewards[row])
        present(table, observations[row], masks[row])
        turn[row] = table.turn
