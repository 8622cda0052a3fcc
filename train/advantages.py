"""Generalised advantage estimation for games where the seats take turns."""

import torch
from torch import Tensor


def seat_advantages(
    turn: Tensor, values: Tensor, outcomes: Tensor, done: Tensor, lam: float, discount: Tensor, astray: Tensor
) -> tuple[Tensor, Tensor]:
    """Each decision's advantage, and whether it has one.

    All are steps × tables; `outcomes` is also by seat, and counts where `done`. An advantage runs along the
    mover's own decisions, never across another seat's view. A seat's last decision in an unfinished game has
    nothing to be compared with. Nor has one that is followed by a move that went `astray` from the policy.
    """
    advantages = torch.empty_like(values)
    ahead = torch.full_like(outcomes[0], torch.nan)  # By table and seat: the λ-return of what comes next.
    for step in reversed(range(len(turn))):
        ahead = torch.where(done[step, :, None], outcomes[step], ahead).masked_fill_(
            astray[step, :, None], torch.nan
        )
        seat = turn[step, :, None]
        advantages[step] = ahead.gather(1, seat).squeeze(1) * discount[step] - values[step]
        ahead.scatter_(1, seat, (values[step] + lam * advantages[step].nan_to_num())[:, None])
    return advantages.nan_to_num(), ~advantages.isnan()
