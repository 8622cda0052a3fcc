"""Our network's inputs, without the columns that hold only zeros.

Many inputs are about seats, powers or keys that a run's tables lack: a third of them under `mau_mau`.
Leaving those out of the first layers changes only the rounding, and those layers are most of the work.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from ...agents.networks.encoder import Floats
from ...engine.compiling.jit import kernel


@dataclass(frozen=True)
class Narrow:
    """It stands in for a matrix of `width` columns, in the few things that the trainer does with one."""

    values: Tensor
    columns: Tensor  # Where those of `values` belong.
    width: int

    @classmethod
    def of(cls, matrix: Floats) -> "Narrow":
        values, columns = map(torch.from_numpy, _without_zero_columns(matrix))
        return cls(values, columns, matrix.shape[1])

    def __len__(self) -> int:
        return len(self.values)

    def __getitem__(self, rows: Tensor) -> "Narrow":
        return replace(self, values=self.values[rows])

    @classmethod
    def __torch_function__(cls, function: Any, _types: Any, arguments: Any, keywords: Any = None) -> Any:
        match function.__name__, *arguments, *(keywords or ()):
            case "linear", inputs, weight, bias:
                return function(inputs.values, weight.index_select(1, inputs.columns), bias)
            case "cat", parts:
                return _joined(parts)
        return NotImplemented


def _joined(parts: Sequence[Narrow]) -> Tensor:
    """With all their columns, since each part may lack different ones."""
    sizes = [len(part) for part in parts]
    whole = torch.zeros(sum(sizes), parts[0].width)
    for part, rows in zip(parts, whole.split(sizes), strict=True):
        rows.index_copy_(1, part.columns, part.values)
    return whole


@kernel
def _without_zero_columns(matrix: Floats) -> tuple[Floats, NDArray[np.int64]]:
    bits, seen = matrix.view(np.uint32), np.zeros(matrix.shape[1], np.uint32)
    for row in range(len(matrix)):
        for column in range(len(seen)):
            seen[column] |= bits[row, column]
    columns = np.flatnonzero(seen)
    kept, sources = np.empty((len(matrix), len(columns)), np.float32), columns.astype(np.uint32)
    for row in range(len(matrix)):
        for place in range(len(columns)):
            kept[row, place] = matrix[row, sources[place]]
    return kept, columns
