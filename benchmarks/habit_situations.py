"""The traditional tips as situations, for habits.py.

Each function marks, for many positions at once, the legal moves that follow its tip. It marks none where the
tip does not apply. A row is a position and a column is a move; a card's column is that of laying it.
"""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from eights.engine import MOVES
from eights.engine.rules.cards import OF_SUIT
from eights.engine.rules.table import TableArray
from eights.engine.tables import masks_of

Flags = NDArray[np.bool_]

NEARLY_OUT = 2  # Cards in the rival's hand, at most.
EARLY = 4  # Cards in one's own hand, at least.


def of_rank(ranks: str) -> Flags:
    return np.array([move[0] in ranks for move in MOVES])


def named(*moves: str) -> Flags:
    return np.isin(MOVES, moves)


EIGHTS, QUEENS, JOKERS, DEFENCES = of_rank("8"), of_rank("Q"), of_rank("X"), of_rank("2J")
PACK, POWERLESS = of_rank("A23456789TJQK"), of_rank("345679T")
IN_SUIT = np.array([[move.endswith(suit) for move in MOVES] for suit in "CDHS"])  # Its cards, and naming it.
POINTS = sum(points * of_rank(ranks) for points, ranks in enumerate([*"A23456789", "TJQK"], 1))


class Positions:
    """What the seat to move knows at each table. Its rival is the next seat."""

    def __init__(self, tables: TableArray) -> None:
        rows, seats = np.arange(len(tables)), tables["seats"]
        rival = seats[rows, (tables["turn"] + tables["direction"]) % tables["players"]]
        self.legal = masks_of(tables["legal"], len(MOVES))
        self.hand = masks_of(seats["hand"]["kinds"][rows, tables["turn"]], len(MOVES))
        self.playable = self.legal & self.hand
        self.is_opening = ~some(self.legal & ~self.hand)  # Later in a turn, a move that closes it is legal.
        self.in_force = IN_SUIT[tables["suit"]]
        self.rival_cards = rival["held"][:, None]
        # A draw shows that the cards then held lack the suit. The newest group of cards lacks the least.
        lacks = rival["known"]["lacks"][rows, rival["known"]["groups"] - 1]
        self.drawn_on = (OF_SUIT & ~lacks[:, None] == 0) @ IN_SUIT


def count(moves: Flags) -> NDArray[np.int64]:
    return moves.sum(axis=1, keepdims=True)


def some(moves: Flags) -> Flags:
    return np.any(moves, axis=1, keepdims=True)


def saves_eights(at: Positions) -> Flags:
    """It could lay an eight or another card."""
    return at.playable & ~EIGHTS & some(at.playable & EIGHTS)


def sheds_high_cards(at: Positions) -> Flags:
    """Every legal move is a card of the suit in force, and no eight, so the choice is one of rank alone."""
    applies = (count(at.hand) >= EARLY) & ~some(at.legal & ~(at.playable & at.in_force & ~EIGHTS))
    points = at.playable * POINTS
    return at.playable & (points == points.max(axis=1, keepdims=True)) & applies


def blocks(at: Positions) -> Flags:
    """The rival is nearly out, and it can turn to a suit that they drew on, by naming it or by rank."""
    is_change = ~at.is_opening | ~some(at.in_force & at.drawn_on)
    could_spend_an_eight = some(at.playable & EIGHTS)  # Which might be the start of a block too.
    return at.legal & at.drawn_on & (at.rival_cards <= NEARLY_OUT) & is_change & ~could_spend_an_eight


def changes_suit_by_rank(at: Positions) -> Flags:
    """It could follow suit, or match the rank and so turn to a suit in which it holds more cards."""
    plain = at.hand & ~EIGHTS
    in_force = count(plain & at.in_force)
    longer = np.hstack([count(plain & suit) > in_force for suit in IN_SUIT]) @ IN_SUIT
    return at.playable & plain & longer & (in_force > 0)


def keeps_a_defence(at: Positions) -> Flags:
    """It could open with its only Two or Jack, or with another card of the pack. No threat is near."""
    applies = at.is_opening & (count(at.hand & DEFENCES) == 1) & some(at.playable & DEFENCES)
    others = at.playable & ~DEFENCES
    return others & applies & some(others & PACK) & (at.rival_cards > NEARLY_OUT)


def lays_sets(at: Positions) -> Flags:
    """It has laid a card with no power, and may add another of the rank or stop. The set would not win."""
    return at.playable & POWERLESS & some(at.legal & named("end")) & some(at.hand & ~at.playable)


def covers_queens(at: Positions) -> Flags:
    """It has laid a Queen, and may draw or cover her with a card of her suit that is not its last."""
    applies = some(at.legal & named("draw")) & some(at.playable & PACK & ~QUEENS) & (count(at.hand) > 1)
    return at.playable & applies


def holds_back_bare_queens(at: Positions) -> Flags:
    """It could open with its only Queen, which nothing in its hand covers, or with another card."""
    applies = at.is_opening & (count(at.hand & QUEENS) == 1) & some(at.playable & QUEENS)
    her_suit = (at.hand & QUEENS) @ IN_SUIT.T @ IN_SUIT
    return at.playable & ~QUEENS & applies & ~some(at.hand & ~QUEENS & (her_suit | JOKERS))


Habit = Callable[[Positions], Flags]

CRAZY_EIGHTS: dict[str, Habit] = {
    "Saves eights": saves_eights,
    "Sheds high cards": sheds_high_cards,
    "Blocks a rival nearly out": blocks,
    "Changes suit by rank": changes_suit_by_rank,
}
BLACK_JACK: dict[str, Habit] = {
    "Keeps a defence": keeps_a_defence,
    "Lays sets": lays_sets,
    "Covers a Queen": covers_queens,
    "Holds back a bare Queen": holds_back_bare_queens,
}


def spends_an_eight(fewest: int, most: int) -> Habit:
    """The opposite of `saves_eights`, against a rival who holds so many cards."""
    return lambda at: (
        at.playable & EIGHTS & some(saves_eights(at)) & (fewest <= at.rival_cards) & (at.rival_cards <= most)
    )


EIGHTS_BY_RIVAL = {
    "1–2": spends_an_eight(1, 2),
    **{str(cards): spends_an_eight(cards, cards) for cards in range(3, 7)},
    "7+": spends_an_eight(7, 52),
}

CALLS: dict[str, Habit] = {
    'Says "Last card"': lambda at: at.legal & named("call:last_card"),
    # A last Queen cannot go out, so she needs no call.
    "The same, Queens apart": lambda at: at.legal & named("call:last_card") & ~some(at.hand & QUEENS),
}


def following(habit: Habit, at: Positions) -> Flags:
    """The moves that follow a tip, in the positions that test it: some legal move must also break it."""
    moves = habit(at)
    return moves & some(at.legal & ~moves)
