"""Generalised advantage estimation for games where the seats take turns."""

import torch
from torch import Tensor


def seat_advantages(
    turn: Tensor, values: Tensor, outcomes: Tensor, done: Tensor, lam: float
) -> tuple[Tensor, Tensor]:
    """Each decision's advantage, and whether it has one. There is no discount.

    `turn`, `values` and `done` are steps × tables; `outcomes` is also by seat, and counts where `done`.
    An advantage runs along the mover's own decisions, never across another seat's view. A seat's last
    decision in an unfinished game has nothing to be compared with.
    """
    advantages, known = torch.zeros_like(values), torch.zeros_like(done)
    ahead = torch.full_like(outcomes[0], torch.nan)  # By table and seat: the λ-return of what comes next.
    for step in reversed(range(len(turn))):
        ahead = torch.where(done[step, :, None], outcomes[step], ahead)
        seat = turn[step, :, None]
        advantage = ahead.gather(1, seat).squeeze(1) - values[step]
        known[step] = ~advantage.isnan()
        advantages[step] = advantage.nan_to_num()
        ahead.scatter_(1, seat, (values[step] + lam * advantages[step])[:, None])
    return advantages, known
