"""Every seat's hidden cards, for a critic or an extra loss."""

from typing import Any

import torch
from torch import Tensor

from ...engine import Batch
from ...engine.compiling.jit import kernel, rule
from ...engine.knowledge.features import place_shown, seat_at, write_copies
from ...engine.rules.bags import loaded
from ...engine.rules.cards import CARD_SLOTS
from ...engine.rules.options import SEATS_SHOWN
from ...engine.rules.table import Table, TableArray


def hands_of(batch: Batch) -> Tensor:
    """Tables × 6 × 54: the copies that each seat holds, by seat and by card as the observation has them."""
    hands = torch.zeros(batch.size, SEATS_SHOWN, CARD_SLOTS, device=batch.device)
    if batch.device == "cuda":
        from ..gpu import read_tables_on_gpu

        read_tables_on_gpu(read_hands, batch, hands)
    else:
        _read_tables(batch.arrays.tables, hands.numpy())
    return hands


@rule
def read_hands(table: Table, hands: Any, row: int) -> None:
    for slot in range(min(table.players, SEATS_SHOWN)):
        hand = table.seats[seat_at(table, table.turn, place_shown(table, slot))].hand
        write_copies(hands[row, slot], loaded(hand))


@kernel
def _read_tables(tables: TableArray, hands: Any) -> None:
    for row in range(len(tables)):
        read_hands(tables[row], hands, row)
