"""The trainer's two kernels for a batch on a GPU. They run the same rules and encoder as the CPU does."""

import functools
from typing import Any

import torch
from torch import Tensor

from ..agents.networks.encoder import Encoded, Shape, encode
from ..engine import Batch
from ..engine.cuda import DeviceArray, cuda, launch
from .networks.actor_critic import Rows


def encoded_on_gpu(batch: Batch, rows: Rows, shape: Shape) -> Encoded:
    """The decisions at these tables."""
    rows = torch.arange(batch.size, device="cuda")[rows]
    counts = torch.as_tensor(batch.action_mask, device="cuda")[rows].sum(1)
    moves = int(counts.sum())
    out = Encoded(
        torch.empty(len(rows), sum(shape.position_blocks), device="cuda"),
        torch.empty(moves, sum(shape.move_blocks), device="cuda"),
        *counts.new_empty(2, moves),
    )
    if moves:
        tensors = map(_for_kernel, (rows, counts.cumsum(0) - counts, *out))
        launch(encoder_for(shape), len(rows), batch.arrays.tables, *tensors)
    return out


def read_tables_on_gpu(read_table: Any, batch: Batch, out: Tensor) -> None:
    """Run the rule `read_table(table, out, row)` at every table."""
    launch(reader_for(read_table), batch.size, batch.arrays.tables, _for_kernel(out))


def _for_kernel(tensor: Tensor) -> Any:
    return cuda.as_cuda_array(tensor, sync=False)  # The kernels run in torch's own stream.


@functools.cache
def encoder_for(shape: Shape) -> Any:
    position, move, house, further = shape.layouts

    @cuda.jit
    def encode_rows(
        tables: DeviceArray,
        rows: DeviceArray,
        firsts: DeviceArray,
        positions: DeviceArray,
        moves: DeviceArray,
        decision: DeviceArray,
        action: DeviceArray,
    ) -> None:
        index = cuda.grid(1)
        if index < len(rows):
            table, first = tables[rows[index]], firsts[index]
            encode(table, position, move, house, further, index, first, positions, moves, decision, action)

    return encode_rows


@functools.cache
def reader_for(read_table: Any) -> Any:
    @cuda.jit
    def read_tables(tables: DeviceArray, out: DeviceArray) -> None:
        row = cuda.grid(1)
        if row < len(tables):
            read_table(tables[row], out, row)

    return read_tables
