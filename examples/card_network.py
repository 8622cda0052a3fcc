"""A network that reads the cards, with no designed encoder.

    eights train --network examples/card_network.py:CardNetwork --single-hand --decisions 6000000

The pack is a grid of 4 suits by 13 ranks, as UNO's coloured cards are too. Every card shares the same layers,
and hears from its suit, its rank and the table, so that what is learned about one card serves them all.
"""

import torch
from torch import nn

from eights.engine import FEATURES, HOUSE_FEATURES

PLACES = FEATURES | HOUSE_FEATURES
BY_CARD = ["hand", "pile"]
CHANCES = ["next_holds", "previous_holds"]  # Most are under 1/4, so they are scaled up to be heard.
POWERS = ["wild", "pick_up", "cancels", "skip", "reverse", "cover"]  # Shown only under house rules.
BY_SUIT = ["suit", "named_suits", "left_suits"]
SEATS = slice(FEATURES["seated"].start, FEATURES["scores"].stop)
TURN = slice(FEATURES["stock"].start, FEATURES["missing"].stop)
JOKERS_HELD = slice(52, 54)  # They are not in the grid. In UNO they are the wild cards, and matter far more.
VERSION_2_SIZE = HOUSE_FEATURES["passes"].stop


def lately_laid(history):
    """By action id: 1 for the latest event if it was a rival's move, and less for each earlier one."""
    seat, action, _ = history.unbind(2)
    lately = (seat > 0) * 0.8 ** torch.arange(63.0, -1, -1, device=history.device)
    return torch.zeros_like(lately).scatter_add(1, action.clamp(0, 63), lately)


class Round(nn.Module):
    """The table hears from all the cards. Then each card hears from its suit, its rank and the table."""

    def __init__(self, width, table_width):
        super().__init__()
        self.own, self.suit, self.rank = (nn.Linear(width, width) for _ in range(3))
        self.to_table = nn.Linear(table_width + width, table_width)
        self.from_table = nn.Linear(table_width, width)

    def forward(self, cards, table):
        suits, ranks = cards.sum(2, keepdim=True) / 4, cards.sum(1, keepdim=True) / 2
        table = self.to_table(torch.cat([table, suits.mean((1, 2))], 1)).relu()
        heard = self.own(cards) + (self.suit(suits) + self.from_table(table)[:, None, None])
        return heard.add_(self.rank(ranks)).relu_(), table


class CardNetwork(nn.Module):
    def __init__(self, observation_size, action_count, width=24, table_width=64, more_planes=0):
        super().__init__()
        self.by_card = [name for name in BY_CARD + POWERS if PLACES[name].stop <= observation_size]
        self.card = nn.Linear(len(self.by_card + CHANCES + BY_SUIT) + 3 + more_planes, width, bias=False)
        self.powers = nn.Parameter(torch.zeros(4, 13, width))  # What a standard table leaves to be learned.
        self.by_table = [SEATS, TURN, *([JOKERS_HELD] if observation_size > VERSION_2_SIZE else [])]
        self.table = nn.Linear(sum(part.stop - part.start for part in self.by_table), table_width)
        self.rounds = nn.ModuleList(Round(width, table_width) for _ in range(2))
        self.lay, self.name_suit = nn.Linear(width, 1), nn.Linear(width, 1)
        self.other_moves, self.value = nn.Linear(table_width, action_count - 56), nn.Linear(table_width, 1)

    def forward(self, observation, action_mask, history):
        return self.answer(*self.read(observation, action_mask, history))

    def read(self, observation, action_mask, history, *more_planes):
        """What it makes of each card, and of the table. A plane has a number for each suit and rank."""

        def grid(name, suits, ranks):
            numbers = observation[:, PLACES[name]][:, : suits * ranks]
            return numbers.reshape(-1, suits, ranks).expand(-1, 4, 13)

        planes = [grid(name, 4, 13) for name in self.by_card] + [grid(name, 4, 1) for name in BY_SUIT]
        planes += [4 * grid(name, 4, 13) for name in CHANCES] + [grid("top_rank", 1, 13)]
        planes += [each[:, :52].reshape(-1, 4, 13) for each in (action_mask.float(), lately_laid(history))]
        cards = self.card(torch.stack([*planes, *more_planes], 3)).add_(self.powers).relu_()
        table = self.table(torch.cat([observation[:, part] for part in self.by_table], 1)).relu()
        for each_round in self.rounds:
            cards, table = each_round(cards, table)
        return cards, table

    def answer(self, cards, table):
        # Actions 0 to 51 lay a card, and 52 to 55 name a suit.
        logits = [self.lay(cards).flatten(1), self.name_suit(cards.sum(2) / 4).flatten(1)]
        return torch.cat([*logits, self.other_moves(table)], 1), self.value(table).sigmoid()
