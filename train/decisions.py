"""A batch's decisions as tensors on its own device, ready for the network."""

from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from ..agents.encoder import Encoded, Shape, encoded
from ..engine import Batch


class Clocks(NamedTuple):
    """By table."""

    moves: Tensor  # In the hand in play.
    hands_ended: Tensor
    hands_unfinished: Tensor
    spare_cards: Tensor  # In the stock and the pile.


class CpuDecisions:
    def __init__(self, batch: Batch, shape: Shape) -> None:
        self._batch, self._shape = batch, shape
        self._tables, self._rows = batch.tables().array, np.arange(batch.size)

    def encoded(self, rows: Tensor | None) -> Encoded:
        """At these tables, or at all."""
        chosen = self._rows if rows is None else rows.numpy()
        observations = self._batch.observation if rows is None else self._batch.observation[chosen]
        return Encoded(*map(torch.from_numpy, encoded(self._tables, chosen, observations, self._shape)))

    def clocks(self) -> Clocks:
        tables = self._tables
        counted = (tables[field].copy() for field in ("moves", "hands_ended", "hands_unfinished"))
        spare_cards = tables["stock_size"] + np.bitwise_count(tables["discards"])
        return Clocks(*map(torch.from_numpy, (*counted, spare_cards)))
