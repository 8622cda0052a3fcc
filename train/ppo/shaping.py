"""Reward shaping: penalties for drawing cards when one could be laid, and for making a hand drag on.

Unpenalised, the best policy draws dozens of cards, which wins but is no fun to play against. A penalty is in
units of a win, and comes off an action's advantage. Its weight adapts as a Lagrange multiplier does, for each
kind of table apart: it rises while the policy is over its budget, and falls while it is under.
`draw_budget` is in voluntary draws, for each seat in each hand. At "none", neither penalty applies.
"""

from collections.abc import Callable

import numpy as np
import torch
from torch import Tensor

from ..settings import Settings
from .self_play import Transitions

INITIAL_DRAW_PENALTY, MIN_DRAW_PENALTY, MAX_DRAW_PENALTY = 0.1, 0.02, 0.3
DRAW_RISE, DRAW_FALL = 0.25, 0.04  # The most in a rollout. Drawing is learned quickly, unlearned slowly.
DRAW_SURCHARGE = 0.3  # The share of its penalty that a draw costs more, for each before it in the turn.

LONG_HAND = 300  # Moves. At any standard table, about 4% of the hands between simple bots pass it.
USUAL_LONG_HANDS = 0.05  # While no more than this share do, stalling is free.
STALLING_STEP, MAX_STALLING_WEIGHT = 0.2, 3.0  # Of the weight of the next two penalties.
DELAY_PENALTY = 0.02  # For each forced move, in the second half of a long hand and after it.
CIRCLING_PENALTY = 0.2
FEWEST_SPARE_CARDS = 3  # With no more in the stock and under the top card, the wild cards alone go round.

DECAY = 0.95  # Of the counts behind `unfinished_hands`, in a rollout. A hand that stalls takes dozens.
FEW = 10  # Counts below this in a rollout are mostly luck, and move a weight less.


class Shaping:
    """`average` takes a mean over the processes, in place."""

    def __init__(self, settings: Settings, average: Callable[[Tensor], None] = lambda counts: None) -> None:
        numbers: dict[object, int] = {}
        kinds = [numbers.setdefault(kind, len(numbers)) for kind in settings.kinds()]
        self._kind = torch.tensor(np.resize(kinds, settings.tables), device=settings.device)
        self._draw_budget, self._average = settings.draw_budget, average
        self.stalling_weights = torch.zeros(len(numbers), device=settings.device)
        # A trained network would unlearn its good draws before a high penalty had fallen.
        initial = MIN_DRAW_PENALTY if settings.init else INITIAL_DRAW_PENALTY
        self.draw_penalties = self.stalling_weights + initial * (settings.draw_budget != "none")
        self._hands_capped = self._hands_ended = 0.0

    def state_dict(self) -> dict[str, Tensor]:
        return {"draw_prices": self.draw_penalties, "stalling_weights": self.stalling_weights}

    def rewards(self, played: Transitions) -> Tensor:
        """1 for a win, by seat. A hand that reaches `max_moves` is nobody's, so stalling wins nothing."""
        return (played.won & (played.hands_capped == 0)[..., None]).float()

    def penalties(self, played: Transitions) -> Tensor:
        draws = _voluntary_draws(played) * (1 + DRAW_SURCHARGE * played.drawn_before)
        stalling = stalling_penalty(played)
        return self.draw_penalties[self._kind] * draws + self.stalling_weights[self._kind] * stalling

    def adapt(self, played: Transitions) -> dict[str, float]:
        """Adapt the penalties after a rollout, and return the metrics of the shaping."""
        if self._draw_budget != "none":
            self._adapt_penalties(played, self._draw_budget)
        self._hands_capped = DECAY * self._hands_capped + int(played.hands_capped.sum())
        self._hands_ended = DECAY * self._hands_ended + int(played.hands_ended.sum())
        return {
            "draw_price": self.draw_penalties[self._kind].mean().item(),
            "stalling_weight": self.stalling_weights[self._kind].mean().item(),
            "unfinished_hands": self._hands_capped / max(self._hands_ended, 1),
        }

    def _adapt_penalties(self, played: Transitions, draw_budget: float) -> None:
        excess = self._excess(_voluntary_draws(played), draw_budget * played.learners * played.hands_ended)
        self.draw_penalties *= 1 + excess * torch.where(excess > 0, DRAW_RISE, DRAW_FALL)
        self.draw_penalties.clamp_(MIN_DRAW_PENALTY, MAX_DRAW_PENALTY)

        became_long = (played.moves_before <= LONG_HAND) & (played.moves_after > LONG_HAND)
        self.stalling_weights += STALLING_STEP * self._excess(
            became_long, USUAL_LONG_HANDS * played.hands_ended
        )
        self.stalling_weights.clamp_(0, MAX_STALLING_WEIGHT)

    def _excess(self, happened: Tensor, allowed: Tensor) -> Tensor:
        """For each kind of table, from -1 where nothing happened to 1 where nothing was allowed."""
        by_table = torch.stack([happened.sum(0).float(), allowed.sum(0).float()])
        counts = by_table.new_zeros(2, len(self.draw_penalties)).index_add_(1, self._kind, by_table)
        self._average(counts)
        return (counts[0] - counts[1]) / counts.amax(0).clamp(min=FEW)


def _voluntary_draws(played: Transitions) -> Tensor:
    """The draws and passes by choice that the policy made."""
    return played.drew_by_choice & played.is_learner & ~played.off_policy


def stalling_penalty(played: Transitions) -> Tensor:
    """A hand drags on when each move leaves the next seat with nothing to do but draw.

    It circles if that seat can only draw a wild card and lay it again. Each seat would rather that another
    broke the circle. Sampled moves soon do, but argmax would never, so it costs at once.
    """
    circles = (played.spare_cards <= FEWEST_SPARE_CARDS) & (played.forced_moves > 1)
    delays = played.forced_moves * (played.moves_before > LONG_HAND // 2)
    return CIRCLING_PENALTY * circles + DELAY_PENALTY * delays
