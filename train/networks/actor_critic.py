"""All that PPO knows of a network: what goes in, and what comes out."""

from abc import ABC, abstractmethod
from typing import NamedTuple

import torch
from torch import Tensor, nn

from ...engine import Batch
from ...engine.rules.cards import CALL_CARDS

MASKED_LOGIT = -1000.0
"""Of a move that is legal but not to be played."""

Rows = Tensor | slice
"""Some tables of a batch by their numbers, or `slice(None)` for all."""


class Inputs(NamedTuple):
    """Some decisions. Each has about three legal moves of the 64 actions, so only those are listed."""

    features: tuple[Tensor, ...]  # Whatever the network reads. The first has a row for each decision.
    decision: Tensor  # For each legal move, in order, the number of its decision
    action: Tensor  # and its action id.

    @property
    def size(self) -> int:
        return len(self.features[0])


class Categorical:
    """For each decision, a softmax over its legal moves. A *choice* is a move's place in `inputs.action`."""

    def __init__(self, logits: Tensor, inputs: Inputs) -> None:
        decision, zeros = inputs.decision, logits.new_zeros(inputs.size)
        with torch.no_grad():
            largest = zeros.scatter_reduce(0, decision, logits, "amax", include_self=False)
        shifted = logits - largest.gather(0, decision)
        totals = zeros.scatter_add(0, decision, shifted.exp())
        self.inputs, self.log_probs = inputs, shifted - totals.log().gather(0, decision)

    def sample(self, uniform: Tensor) -> Tensor:
        """A choice for each decision, given a random number from 0 to 1 for each."""
        decision = self.inputs.decision
        counts = decision.new_zeros(self.inputs.size).scatter_add_(0, decision, torch.ones_like(decision))
        last = counts.cumsum(0) - 1
        cumulative = self.log_probs.exp().cumsum(0, dtype=torch.float64)
        return torch.searchsorted(cumulative, cumulative[last] - uniform).clamp(last - counts + 1, last)

    def log_prob(self, choice: Tensor) -> Tensor:
        return self.log_probs.gather(0, choice)

    def total_entropy(self) -> Tensor:
        return -(self.log_probs.exp() @ self.log_probs)


class ActorCritic(ABC):
    """One network for every seat. `module` holds its weights.

    With `masks_promises` it never calls "Cards" in Black Jack, whose penalty is a way to hoard.
    """

    def __init__(self, module: nn.Module, masks_promises: bool) -> None:
        self.module, self.masks_promises = module, masks_promises

    def evaluate(self, inputs: Inputs) -> tuple[Categorical, Tensor]:
        """The policy, and the value as the logit of the mover's chance of winning."""
        logits, value_logit = self.forward(inputs)
        if self.masks_promises:
            logits = logits.masked_fill(inputs.action == CALL_CARDS, MASKED_LOGIT)
        return Categorical(logits, inputs), value_logit

    @abstractmethod
    def observe(self, batch: Batch, rows: Rows = slice(None)) -> Inputs:
        """The decisions at these tables, as copies on the batch's device."""

    @abstractmethod
    def forward(self, inputs: Inputs) -> tuple[Tensor, Tensor]:
        """A logit for each legal move, and the value's logit for each decision."""
