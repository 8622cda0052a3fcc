"""Softmax and sampling over lists of legal moves, which differ in length from one decision to the next."""

import torch
from torch import Tensor

from .encoder import Encoded


def log_softmax(logits: Tensor, encoded: Encoded) -> Tensor:
    zeros = logits.new_zeros(len(encoded.positions))
    with torch.no_grad():
        largest = zeros.scatter_reduce(0, encoded.decision, logits, "amax", include_self=False)
    shifted = logits - largest.index_select(0, encoded.decision)
    totals = zeros.index_add(0, encoded.decision, shifted.exp())
    return shifted - totals.log().index_select(0, encoded.decision)


def sample(log_probs: Tensor, encoded: Encoded, generator: torch.Generator) -> Tensor:
    """For each decision, the row of one of its moves."""
    counts = torch.bincount(encoded.decision)
    last = counts.cumsum(0) - 1
    running = log_probs.exp().cumsum(0, dtype=torch.float64)
    darts = running[last] - torch.rand(len(last), generator=generator, device=last.device)
    return torch.searchsorted(running, darts).clamp(last - counts + 1, last)
