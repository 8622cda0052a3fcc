"""`CpuDecisions` for a batch on a GPU, with the same encoder compiled for it."""

from typing import Any

import numba
import torch
from torch import Tensor

from ..agents.encoder import SCRATCH_SIZE, Encoded, Shape, encode
from ..engine import Batch
from ..engine.compiling.bits import count
from ..engine.cuda import DeviceArray, cuda, launch
from .decisions import Clocks


class GpuDecisions:
    def __init__(self, batch: Batch, shape: Shape) -> None:
        self._batch, self._shape = batch, shape
        self._mask = torch.as_tensor(batch.action_mask, device="cuda")
        self._rows = torch.arange(batch.size, device="cuda")

    def encoded(self, rows: Tensor | None) -> Encoded:
        counts = self._mask.sum(1) if rows is None else self._mask[rows].sum(1)
        firsts = counts.cumsum(0) - counts
        moves = int(counts.sum())
        out = Encoded(
            torch.empty(len(counts), sum(self._shape.position_blocks), device="cuda"),
            torch.empty(moves, sum(self._shape.move_blocks), device="cuda"),
            *counts.new_empty(2, moves),
        )
        if moves:
            tensors = map(_for_kernel, (self._rows if rows is None else rows, firsts, *out))
            launch(
                _encode,
                len(counts),
                self._batch.arrays.tables,
                self._batch.observation,
                self._shape.kinds,
                *tensors,
            )
        return out

    def clocks(self) -> Clocks:
        clocks = torch.empty(len(Clocks._fields), self._batch.size, dtype=torch.int32, device="cuda")
        launch(_read_clocks, self._batch.size, self._batch.arrays.tables, _for_kernel(clocks))
        return Clocks(*clocks)


def _for_kernel(tensor: Tensor) -> Any:
    return cuda.as_cuda_array(tensor, sync=False)  # The kernels run in torch's own stream.


@cuda.jit
def _encode(
    tables: DeviceArray,
    observations: DeviceArray,
    kinds: int,
    rows: DeviceArray,
    firsts: DeviceArray,
    positions: DeviceArray,
    moves: DeviceArray,
    decision: DeviceArray,
    action: DeviceArray,
) -> None:
    index = cuda.grid(1)
    scratch = cuda.local.array(SCRATCH_SIZE, numba.float32)
    if index < len(rows):
        row = rows[index]
        encode(
            tables[row],
            observations[row],
            kinds,
            index,
            firsts[index],
            scratch,
            positions,
            moves,
            decision,
            action,
        )


@cuda.jit
def _read_clocks(tables: DeviceArray, clocks: DeviceArray) -> None:
    row = cuda.grid(1)
    if row < len(tables):
        table = tables[row]
        clocks[0, row] = table.moves
        clocks[1, row] = table.hands_ended
        clocks[2, row] = table.hands_unfinished
        clocks[3, row] = table.stock_size + count(table.discards)
