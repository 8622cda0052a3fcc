"""The ids of cards and moves, and the sets of them that the rules speak of."""

import numpy as np

from .bits import bit, has, lowest, set_of
from .jit import rule

SUITS = "CDHS"
RANKS = "A23456789TJQK"
ACE, TWO, EIGHT, JACK, QUEEN, KING, JOKER = 0, 1, 7, 10, 11, 12, 13
NO_SUIT = -1

# A card's id is the id of the move that lays it: 13 × suit + rank, or a Joker's.
FIRST_SUIT_MOVE = 52
DRAW, PASS, JOKER_1, JOKER_2, END, CALL_LAST_CARD, CALL_CARDS, CALL_NONE = range(56, 64)
PENALTY = 64  # An event in a history, never a move.

PACK = set_of(range(52))
JOKERS = set_of([JOKER_1, JOKER_2])
CARDS = PACK | JOKERS
SUIT_MOVES = set_of(range(FIRST_SUIT_MOVE, DRAW))
CALLS = set_of([CALL_LAST_CARD, CALL_CARDS, CALL_NONE])

# Lookups by suit, by rank and by card.
OF_SUIT = np.array([set_of(range(13 * suit, 13 * suit + 13)) for suit in range(4)])
OF_RANK = np.array([*(set_of(range(rank, 52, 13)) for rank in range(13)), JOKERS])
SUIT = np.array([card // 13 if card < 52 else NO_SUIT for card in range(JOKER_2 + 1)])
RANK = np.array([card % 13 if card < 52 else JOKER for card in range(JOKER_2 + 1)])
POINTS = np.where(RANK == EIGHT, 50, np.minimum(RANK + 1, 10))

TWOS, EIGHTS, JACKS = (int(OF_RANK[rank]) for rank in (TWO, EIGHT, JACK))
BLACK_JACKS = JACKS & int(OF_SUIT[SUITS.index("C")] | OF_SUIT[SUITS.index("S")])
RED_JACKS = JACKS & ~BLACK_JACKS


@rule
def is_card(move: int) -> bool:
    return has(CARDS, move)


@rule
def points_in(cards: int) -> int:
    """What a hand counts in Crazy Eights."""
    total = 0
    while cards:
        card = lowest(cards)
        cards ^= bit(card)
        total += POINTS[card]
    return total
