"""What the trainer reads off each table, besides the network's inputs."""

from typing import Any, NamedTuple

import torch
from torch import Tensor

from ...engine import Batch
from ...engine.compiling.bits import count
from ...engine.compiling.jit import kernel, rule
from ...engine.rules.bags import size
from ...engine.rules.table import Table, TableArray
from ...engine.rules.turn import by_choice


class TableCounters(NamedTuple):
    moves: Tensor  # Of this hand.
    hands_ended: Tensor  # In the table's life,
    hands_capped: Tensor  # and those of them that reached `max_moves`.
    spare_cards: Tensor  # In the stock, or under the top card.
    by_choice: Tensor  # The set of legal moves that would be a draw or a pass by choice.
    drawn: Tensor  # One at a time, in this turn.
    legal_moves: Tensor  # How many there are.


def counters_of(batch: Batch) -> TableCounters:
    """On the batch's device."""
    counters = torch.empty(len(TableCounters._fields), batch.size, dtype=torch.int64, device=batch.device)
    if batch.device == "cuda":
        from ..gpu import read_tables_on_gpu

        read_tables_on_gpu(read_table, batch, counters)
    else:
        _read_tables(batch.arrays.tables, counters.numpy())
    return TableCounters(*counters)


@rule
def read_table(table: Table, counters: Any, row: int) -> None:
    counters[0, row] = table.moves
    counters[1, row] = table.hands_ended
    counters[2, row] = table.hands_capped
    counters[3, row] = table.stock_size + size(table.discards)
    counters[4, row] = by_choice(table.legal, table.phase)
    counters[5, row] = table.drawn
    counters[6, row] = count(table.legal)


@kernel
def _read_tables(tables: TableArray, counters: Any) -> None:
    for row in range(len(tables)):
        read_table(tables[row], counters, row)
