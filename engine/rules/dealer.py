"""What happens around the turns: the deal, the stock, and the scoring of a hand."""

import numpy as np

from ..compiling.bits import bit, has, lowest, substream
from ..compiling.jit import hot_rule, rule, seldom
from .bags import Bag, add, loaded, minus, one_each, remove, store, with_one
from .public import (
    begin_turn,
    is_time_to_reshuffle,
    see_deal,
    see_reshuffle,
    see_starter,
    see_starter_act,
    see_take,
)
from .table import BETWEEN_HANDS, NOBODY, OVER, Table, roll, seat_after

MOST_HANDS = 100_000  # Of a match. Under some rules nobody ever scores.


@rule
def seat_players(table: Table, seed: np.uint64) -> None:
    """Make a table whose options are set ready for the first hand of a new game."""
    table.seed = table.rng = seed
    table.lead = roll(table, table.players)
    table.hands_played = 0
    table.winner = NOBODY
    table.phase = BETWEEN_HANDS
    for seat in range(table.players):
        table.seats[seat].score = table.seats[seat].net_points = 0


@rule
def deal(table: Table) -> None:
    seldom()
    # A stream for each hand: how one hand is played never changes the next deal.
    table.rng = substream(table.seed, table.hands_played)
    rest = one_each(0)
    while rest.kinds & ~table.rules.wild == 0:  # Some card must be left that can start the pile.
        rest = loaded(table.deck)
        fill_stock(table, rest)
        for seat in range(table.players):
            hand = one_each(0)
            for _ in range(table.cards_each):
                hand = with_one(hand, bit(_pull(table)))
                table.stock_size -= 1
            rest = minus(rest, hand)
            store(table.seats[seat].hand, hand)
            see_deal(table.seats[seat], table.cards_each)

    starter = _pull(table)
    while has(table.rules.wild, starter):
        starter = _pull(table)
    table.stock_size -= 1
    start_play(table, starter)


@rule
def start_play(table: Table, starter: int) -> None:
    """The hands and the stock are dealt. Turn up the starter, and begin the first turn."""
    see_starter(table, starter)
    table.moves = table.decisions = 0
    begin_turn(table, table.lead)
    if table.rules.starter_acts:
        see_starter_act(table)


@hot_rule
def take(table: Table, cards: int) -> int:
    """Give cards to the seat to move, and return how many the stock could supply."""
    taken = 0
    while taken < cards and table.stock_size:
        card = _pull(table)
        add(table.seats[table.turn].hand, card)
        table.last_taken = bit(card)
        see_take(table)
        restock(table)
        taken += 1
    return taken


@hot_rule
def restock(table: Table) -> None:
    if is_time_to_reshuffle(table):
        _reshuffle(table)


@rule
def _reshuffle(table: Table) -> None:
    seldom()
    fill_stock(table, loaded(table.discards))
    if table.awaited.kinds:
        stack(table, loaded(table.awaited))
    see_reshuffle(table, table.stock_size)


@rule
def fill_stock(table: Table, cards: Bag) -> None:
    """Make `cards` the stock. It needs no shuffle, since each card is pulled from a random place."""
    place = 0
    for rest in cards:
        while rest:
            table.stock[place] = lowest(rest)
            place, rest = place + 1, rest & rest - 1
    table.stock_size, table.stacked = place, 0


@rule
def stack(table: Table, cards: Bag) -> None:
    """Make `cards` the next to be taken. Any that the stock lacks wait for the reshuffle."""
    table.stacked = 0
    store(table.awaited, cards)
    for place in range(table.stock_size - 1, -1, -1):
        card = table.stock[place]
        if has(table.awaited.kinds, card):
            remove(table.awaited, card)
            table.stacked += 1
            end = table.stock_size - table.stacked
            table.stock[place], table.stock[end] = table.stock[end], card


@hot_rule
def _pull(table: Table) -> int:
    """Bring the stock's next card to its end, and return it."""
    last = table.stock_size - 1
    if table.stacked:
        table.stacked -= 1
    else:
        place = roll(table, table.stock_size)
        table.stock[place], table.stock[last] = table.stock[last], table.stock[place]
    return table.stock[last]


@rule
def end_hand(table: Table, out: int) -> None:
    """End the hand, with the seat that is `out`, or `NOBODY` if it is blocked."""
    seldom()
    winner, points = out, 0
    if table.is_scored:
        winner = _lowest_count(table) if out == NOBODY else out
        points = 0 if winner == NOBODY else _pay(table, winner)
    table.hands_played += 1
    _add_to_totals(table, out)
    table.hand_winner, table.hand_points = winner, points
    for seat in range(table.players):
        store(table.left_over[seat], table.seats[seat].hand)

    if not table.is_match or (winner != NOBODY and table.seats[winner].score >= table.target):
        table.winner = winner
        table.phase = OVER
    elif table.hands_played == MOST_HANDS:
        table.phase = OVER
    else:
        table.lead = seat_after(table, table.lead, 1, 1)
        table.phase = BETWEEN_HANDS


@rule
def _add_to_totals(table: Table, out: int) -> None:
    table.hands_ended += 1
    table.hands_capped += out == NOBODY and table.moves >= table.max_moves
    table.hands_blocked += out == NOBODY and table.moves < table.max_moves
    table.total_moves += table.moves


@rule
def points_in(table: Table, cards: Bag) -> int:
    total = 0
    for rest in loaded(cards):
        while rest:
            total, rest = total + int(table.rules.points[lowest(rest)]), rest & rest - 1
    return total


@rule
def _lowest_count(table: Table) -> int:
    """The seat whose hand counts least, or nobody on a tie."""
    winner, least = 0, points_in(table, table.seats[0].hand)
    for seat in range(1, table.players):
        points = points_in(table, table.seats[seat].hand)
        if points <= least:
            winner = seat if points < least else NOBODY
            least = points
    return winner


@rule
def _pay(table: Table, winner: int) -> int:
    """The winner scores the difference to every other hand."""
    best, points = table.seats[winner], 0
    for seat in range(table.players):
        difference = points_in(table, table.seats[seat].hand) - points_in(table, best.hand)
        table.seats[seat].net_points -= difference
        points += difference
    best.net_points += points
    best.score += points
    return points


@hot_rule
def earned(table: Table, seat: int) -> np.float32:
    """The sum of a seat's rewards in this game so far."""
    if table.rewards_points:
        return np.float32(table.seats[seat].net_points / table.target)
    if table.winner == NOBODY:
        return np.float32(0)
    return np.float32(1 if seat == table.winner else -1 / (table.players - 1))
