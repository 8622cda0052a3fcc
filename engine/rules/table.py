"""One table's whole state: a fixed-size record that compiled code reads and writes in place."""

from typing import Annotated, Any

import numpy as np
from numpy.typing import NDArray

from ..compiling.bits import GOLDEN_STEP, below, scramble
from ..compiling.jit import hot_rule
from ..compiling.structs import Flag, Number, Seed, Set, Small, Total, dtype_of
from .bags import BAG, Bag, StoredBag
from .evidence import EVIDENCE, Evidence
from .house import RULES, Rules

OPEN, GO_ON, CALL, BETWEEN_HANDS, OVER = range(5)
NOBODY = -1
NO_PENALTY = -1
MAX_SEATS = 10
MAX_CARDS = 108  # Counting every copy.
KEPT_EVENTS = 64  # A power of two, so that a mask finds a place in the ring.


class Seat:
    hand: StoredBag  # Hidden from the other seats. All that follows is public.
    held: Small
    named_suit: Small  # The suit it last named.
    left_suit: Small  # The suit it last changed away from.
    said_last_card: Flag
    said_cards: Flag
    score: Number
    net_points: Number  # Points won less points paid.
    known: Annotated[Evidence, EVIDENCE]  # What the rules prove of its hand,
    suspected: Annotated[Evidence, EVIDENCE]  # and, under `draw_by_choice`, what holds if no draw was one.


class Event:
    seat: Small
    move: Small  # Or `PENALTY`.
    took: Small


class Table:
    # Options, fixed for the table's life.
    deck: StoredBag
    picks_up: Set
    answers: Set  # The cards that may answer some debt.
    skipping: Set  # Those of `skip` and, under `reverse_skips` with two players, of `reverse`.
    players: Small
    cards_each: Small
    is_scored: Flag
    is_match: Flag
    has_calls: Flag
    manual_calls: Flag
    rewards_points: Flag
    asks_forced: Flag  # A `Batch` stops at its forced moves too, so that a trainer's value meets them.
    missing: Small  # The view's optional keys that its observations do without, as bits.
    target: Number
    max_moves: Number

    # Chance, hidden from everyone.
    seed: Seed
    rng: Seed
    salt: Seed  # Parts the later games of tables that began as copies of one.
    last_taken: Set  # The card that last left the stock for a hand.
    awaited: StoredBag  # Cards to be stacked when a reshuffle brings them into the stock.
    stacked: Small  # So many cards at the stock's end are taken in order; the rest at random.
    stock: Annotated[list[int], (np.int8, MAX_CARDS)]

    # The hand in play.
    stock_size: Small
    starter: Small
    top: Small
    discards: StoredBag
    legal: Set
    suit: Small
    turn: Small
    phase: Small
    direction: Small
    run: Small  # How many cards of the top rank `laid_by` laid in a row.
    took: Small  # Cards received by the last move,
    penalty: Small  # and by its penalty.
    debt: Number
    # A byte would hold each of these four, but then a read of one waits for a write to the next.
    skips: Number
    drawn: Number  # One at a time, in this turn.
    passes: Number  # Idle ones, in a row.
    laid_by: Number  # Who laid the top card, until a card is taken.
    moves: Number
    decisions: Number  # Of those moves, the ones that a `Batch` was asked for.
    events: Number  # How many its history has.

    # The game so far.
    hands_played: Number
    hand_points: Number
    hand_winner: Small
    winner: Small
    lead: Small

    rules: Annotated[Rules, RULES]
    seats: Annotated[list[Seat], (dtype_of(Seat), MAX_SEATS)]
    history: Annotated[list[Event], (dtype_of(Event), KEPT_EVENTS)]  # A ring of the hand's last events.

    # Seldom read, and so kept apart from the rest.
    left_over: Annotated[list[Bag], (BAG, MAX_SEATS)]  # What each seat held when the last hand ended.

    # Over all its games.
    hands_ended: Number
    hands_capped: Number  # Of those, the ones stopped at `max_moves`,
    hands_blocked: Number  # and the ones stopped by passes.
    total_moves: Total  # Of the hands that ended.


TABLE = dtype_of(Table)
TableArray = NDArray[Any]


@hot_rule
def noise(table: Table) -> np.uint64:
    table.rng += GOLDEN_STEP
    return scramble(table.rng)


@hot_rule
def roll(table: Table, sides: int) -> int:
    return below(noise(table), sides)


@hot_rule
def seat_after(table: Table, seat: int, steps: int, direction: int) -> int:
    """The seat `steps` places on, for up to one full round."""
    seat += steps * direction
    if seat < 0:
        return seat + table.players
    return seat - table.players if seat >= table.players else seat
