"""The ids of cards and moves, and the sets of them that the rules speak of."""

import numpy as np

from ..compiling.bits import has, set_of
from ..compiling.jit import hot_rule

JOKER = 13  # The rank of the two wild cards that have no suit.
NO_SUIT = -1

# A card's id is the id of the move that lays it: 13 × suit + rank, or a Joker's.
FIRST_SUIT_MOVE = 52
DRAW, PASS, JOKER_1, JOKER_2, END, CALL_LAST_CARD, CALL_CARDS, CALL_NONE = range(56, 64)
PENALTY = 64  # An event in a history, never a move.

PACK = set_of(range(52))
PACKS = {  # The smaller ones have the Aces, and the ranks from 6 or from 7 up.
    size: set_of(card for card in range(52) if not 0 < card % 13 <= ranks_left_out)
    for size, ranks_left_out in ((52, 0), (36, 4), (32, 5))
}
JOKERS = set_of([JOKER_1, JOKER_2])
CARDS = PACK | JOKERS
SUIT_MOVES = set_of(range(FIRST_SUIT_MOVE, DRAW))
DRAW_OR_PASS = set_of([DRAW, PASS])
CALLS = set_of([CALL_LAST_CARD, CALL_CARDS, CALL_NONE])
SILENT_MOVES = (END, CALL_NONE)  # No history shows them.

CARD_IDS = JOKER_2 + 1
CARD_SLOTS = 54  # An observation has one for each kind of card.
CARD_IN_SLOT = np.array([*range(52), JOKER_1, JOKER_2])

# Lookups by suit, by rank and by card.
OF_SUIT = np.array([set_of(range(13 * suit, 13 * suit + 13)) for suit in range(4)])
OF_RANK = np.array([*(set_of(range(rank, 52, 13)) for rank in range(13)), JOKERS])
SUIT = np.array([card // 13 if card < 52 else NO_SUIT for card in range(CARD_IDS)])
RANK = np.array([card % 13 if card < 52 else JOKER for card in range(CARD_IDS)])


@hot_rule
def is_card(move: int) -> bool:
    """It takes any event. Compiled code cannot shift by as much as `PENALTY`."""
    return move < PENALTY and has(CARDS, move)


@hot_rule
def in_slots(cards: int) -> int:
    """The same cards as an observation has them, with the Jokers straight after the pack."""
    return cards & PACK | (cards & JOKERS) >> (JOKER_1 - 52)
