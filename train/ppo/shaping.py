"""Reward shaping: all that keeps a hand short, and the network from hoarding cards.

A price is a share of a win.
"""

import numpy as np
import torch
from torch import Tensor

from ..settings import Settings
from .self_play import Transitions

FIRST_DRAW_PRICE, CHEAPEST_DRAW, DEAREST_DRAW = 0.1, 0.02, 0.3
RISE, FALL = 0.25, 0.04  # The most in one rollout. Hoarding is learned quickly, and unlearned slowly.
FEW_DRAWS = 10  # Fewer than these in a rollout are mostly luck, and move the price less.
CIRCLING_PRICE = 0.2
FEWEST_SPARE_CARDS = 3  # With no more in the stock and under the top card, the wild cards alone go round.
DELAY_PRICE = 0.02
LONG_HAND = 150  # Moves.


class Shaping:
    """Keeps a price on drawing by choice for each kind of table. With no `draw_budget`, nothing has one."""

    def __init__(self, settings: Settings) -> None:
        numbers: dict[object, int] = {}
        kinds = [numbers.setdefault((k.game, k.rules, k.players), len(numbers)) for k in settings.kinds()]
        self._kind = torch.tensor(np.resize(kinds, settings.tables), device=settings.device)
        self._draw_budget = settings.draw_budget
        self.draw_prices = torch.full((len(numbers),), FIRST_DRAW_PRICE, device=settings.device)

    def rewards(self, played: Transitions) -> Tensor:
        """1 for a win, by seat. A hand that reaches `max_moves` is nobody's, so stalling wins nothing."""
        return (played.won & (played.hands_capped == 0)[..., None]).float()

    def penalties(self, played: Transitions) -> Tensor | float:
        if self._draw_budget == "none":
            return 0.0
        return _priced_draws(played) * self.draw_prices[self._kind] + stalling_price(played)

    def adapt_prices(self, played: Transitions) -> None:
        """No fixed price serves: a low one drifts back to hoarding, and a high one loses games."""
        if self._draw_budget == "none":
            return
        made, allowed = (
            torch.zeros_like(self.draw_prices).index_add_(0, self._kind, draws.sum(0).float())
            for draws in (_priced_draws(played), self._draw_budget * played.learners * played.hands_ended)
        )
        excess = (made - allowed) / torch.maximum(made, allowed).clamp(min=FEW_DRAWS)
        self.draw_prices *= 1 + excess * torch.where(excess > 0, RISE, FALL)
        self.draw_prices.clamp_(CHEAPEST_DRAW, DEAREST_DRAW)


def _priced_draws(played: Transitions) -> Tensor:
    return played.drew_by_choice & played.is_learner & ~played.off_policy


def stalling_price(played: Transitions) -> Tensor:
    """A hand drags on when each move leaves the next seat with nothing to do but draw.

    It circles if that seat can only draw a wild card and lay it again. Each seat would rather that another
    broke the circle. Sampled moves soon do, but best moves never would, so it costs at once.
    """
    circles = (played.spare_cards <= FEWEST_SPARE_CARDS) & (played.forced_moves > 1)
    return CIRCLING_PRICE * circles + DELAY_PRICE * played.forced_moves * (played.moves_before > LONG_HAND)
