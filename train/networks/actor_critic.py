"""All that PPO knows of a network: what goes in, and what comes out."""

import itertools
from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn

from ...engine import Batch
from ...engine.rules.cards import CALL_CARDS

MASKED_LOGIT = -1000.0
"""Of a move that is legal but not to be played."""

Rows = Tensor | slice
"""Some tables of a batch by their numbers, or `slice(None)` for all."""


class Inputs(NamedTuple):
    """Some decisions. Each has about three legal moves of the 64 actions, so only those are listed.

    Our own network's features may be `Narrow`, which stands in for a tensor here.
    """

    features: dict[str, Tensor]  # What the network reads, with a row for each decision
    move_features: dict[str, Tensor]  # or for each legal move.
    decision_index: Tensor  # For each legal move, in order, the row of its decision
    legal_action: Tensor  # and its action id.

    @property
    def size(self) -> int:
        return len(next(iter(self.features.values())))

    def index_of(self, action: Tensor) -> Tensor:
        """The index of each decision's action, among all the legal moves."""
        return (self.legal_action == action[self.decision_index]).nonzero().squeeze(1)

    def take(self, rows: Tensor) -> "Inputs":
        first, stop = (torch.searchsorted(self.decision_index, rows, right=right) for right in (False, True))
        counts = stop - first
        decision = torch.repeat_interleave(counts)
        moves = torch.arange(len(decision), device=rows.device) + (stop - counts.cumsum(0))[decision]
        return Inputs(
            {name: tensor[rows] for name, tensor in self.features.items()},
            {name: tensor[moves] for name, tensor in self.move_features.items()},
            decision,
            self.legal_action[moves],
        )

    @staticmethod
    def joined(parts: Sequence["Inputs"]) -> "Inputs":
        firsts = itertools.accumulate((part.size for part in parts), initial=0)
        return Inputs(
            {name: torch.cat([part.features[name] for part in parts]) for name in parts[0].features},
            {
                name: torch.cat([part.move_features[name] for part in parts])
                for name in parts[0].move_features
            },
            torch.cat([part.decision_index + first for part, first in zip(parts, firsts, strict=False)]),
            torch.cat([part.legal_action for part in parts]),
        )


class Outputs(NamedTuple):
    """A value is the logit of the mover's chance of winning."""

    logits: Tensor  # For each legal move.
    value_logit: Tensor  # The value that the exported file gives.
    privileged_value_logit: Tensor  # For the advantages. It is the same, unless a `critic` sees all hands.
    raw: tuple[Any, ...] = ()  # All that a user's module returned.


class Categorical:
    """For each decision, a softmax over its legal moves. It knows each by its index in their list."""

    def __init__(self, logits: Tensor, inputs: Inputs) -> None:
        decision, zeros = inputs.decision_index, logits.new_zeros(inputs.size)
        largest = zeros.scatter_reduce(0, decision, logits.detach(), "amax", include_self=False)
        shifted = logits - largest.index_select(0, decision)
        totals = zeros.index_add(0, decision, shifted.exp())
        self.inputs, self.log_probs = inputs, shifted - totals.log().index_select(0, decision)

    def sample(self, uniform: Tensor) -> Tensor:
        """A move's index for each decision, given a random number from 0 to 1 for each."""
        decision = self.inputs.decision_index
        counts = decision.new_zeros(len(uniform)).scatter_add_(0, decision, torch.ones_like(decision))
        last = counts.cumsum(0) - 1
        cumulative = self.log_probs.exp().cumsum(0, dtype=torch.float64)
        moves = torch.searchsorted(cumulative, cumulative.index_select(0, last) - uniform)
        return moves.clamp(last - counts + 1, last)

    def log_prob(self, move_index: Tensor) -> Tensor:
        return self.log_probs.index_select(0, move_index)

    def total_entropy(self) -> Tensor:
        return -(self.log_probs.exp() @ self.log_probs)


class ActorCritic(ABC):
    """One network for every seat. `module` holds its weights.

    With `masks_promises` it never calls "Cards" in Black Jack, whose penalty is a way to hoard.
    """

    has_privileged_critic = has_extra_loss = False

    def __init__(self, module: nn.Module, masks_promises: bool) -> None:
        self.module, self.masks_promises = module, masks_promises

    def evaluate(self, inputs: Inputs) -> tuple[Categorical, Outputs]:
        """The policy, and the rest."""
        outputs = self.forward(inputs)
        logits = outputs.logits
        if self.masks_promises:
            logits = logits.masked_fill(inputs.legal_action == CALL_CARDS, MASKED_LOGIT)
        return Categorical(logits, inputs), outputs._replace(logits=logits)

    def extra_losses(
        self, inputs: Inputs, outputs: Outputs, move_index: Tensor, old_log_prob: Tensor, advantages: Tensor
    ) -> dict[str, Tensor]:
        """Losses of the network's own for a whole minibatch, by name."""
        return {}

    @abstractmethod
    def observe(self, batch: Batch, rows: Rows = slice(None)) -> Inputs:
        """The decisions at these tables, as copies on the batch's device."""

    @abstractmethod
    def forward(self, inputs: Inputs) -> Outputs:
        """What the module makes of them."""
