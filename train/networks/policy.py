"""All that the trainer knows of a network: what goes in, what comes out, and how to export it."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn

from ...agents.networks.learned import Network
from ...engine import Batch
from ..settings import Settings

NEVER = -1000.0
"""The logit of a move that is legal but not to be played."""


class Decisions(NamedTuple):
    """Some tables' decisions. Each has about three legal moves, so only those are listed, in order."""

    inputs: tuple[Tensor, ...]  # Whatever the network reads. The first has a row for each decision.
    decision: Tensor  # For each legal move, the number of its decision
    action: Tensor  # and its action id.

    @property
    def size(self) -> int:
        return len(self.inputs[0])

    def log_softmax(self, logits: Tensor) -> Tensor:
        """Over each decision's own moves, which differ in number."""
        zeros = logits.new_zeros(self.size)
        with torch.no_grad():
            largest = zeros.scatter_reduce(0, self.decision, logits, "amax", include_self=False)
        shifted = logits - largest.gather(0, self.decision)
        totals = zeros.scatter_add(0, self.decision, shifted.exp())
        return shifted - totals.log().gather(0, self.decision)

    def sample(self, chances: Tensor, generator: torch.Generator) -> Tensor:
        """For each decision, the place of one of its moves."""
        counts = self.decision.new_zeros(self.size)
        counts.scatter_add_(0, self.decision, torch.ones_like(self.decision))
        last = counts.cumsum(0) - 1
        running = chances.cumsum(0, dtype=torch.float64)
        darts = running[last] - torch.rand(len(last), generator=generator, device=last.device)
        return torch.searchsorted(running, darts).clamp(last - counts + 1, last)


class Policy(ABC):
    """One network for every seat. `module` holds its weights."""

    def __init__(self, module: nn.Module, settings: Settings) -> None:
        self.module, self.settings = module, settings

    def weigh(self, decisions: Decisions, barred: Tensor | None = None) -> tuple[Tensor, Tensor]:
        """Each legal move's log-probability, with none for the `barred`, and each log-odds of winning."""
        logits, log_odds = self.score(decisions)
        if barred is not None:
            logits = logits.masked_fill(barred, NEVER)
        return decisions.log_softmax(logits), log_odds

    @abstractmethod
    def read(self, batch: Batch, rows: Tensor | None) -> Decisions:
        """The decisions at these tables, or at all, as copies on the batch's device."""

    @abstractmethod
    def score(self, decisions: Decisions) -> tuple[Tensor, Tensor]:
        """A logit for each legal move, and the log-odds of winning for each decision."""

    @abstractmethod
    def frozen(self) -> Network:
        """A copy as it is now, which plays on the CPU as the exported file would."""

    @abstractmethod
    def as_onnx(self, training: Mapping[str, Any]) -> bytes:
        """The opponent's file, with `training` in its metadata."""

    @abstractmethod
    def check(self) -> None:
        """Raise `ValueError` now if it could not be trained or exported."""
