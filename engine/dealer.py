"""The rules that both games share: the deal, the stock and the pile."""

from .bits import bit, count, has, lowest, substream
from .cards import DRAW, PASS
from .jit import hot_rule, rule
from .knowledge import openers, see_card, see_deal, see_restock, see_starter, see_take
from .table import OPENING, OVER, Table, roll, seat_after


@rule
def deal(table: Table, cards_each: int) -> None:
    # A stream for each hand: how one hand is played never changes the next deal.
    table.rng = substream(table.seed, table.hands_played)
    fill_stock(table, table.deck)
    for seat in range(table.players):
        hand = 0
        for _ in range(cards_each):
            hand |= bit(_pull(table))
            table.stock_size -= 1
        table.seats[seat].hand = hand
        see_deal(table.seats[seat], cards_each)

    starter = _pull(table)
    while has(table.wilds, starter):
        starter = _pull(table)
    table.stock_size -= 1
    see_starter(table, starter)
    table.direction = 1
    table.moves = 0
    begin_turn(table, table.lead)


@hot_rule
def begin_turn(table: Table, seat: int) -> None:
    table.turn = seat
    table.phase = OPENING
    table.has_laid = False
    table.skips = 0


@hot_rule
def next_turn(table: Table) -> None:
    begin_turn(table, seat_after(table, table.turn, 1 + table.skips, table.direction))


@hot_rule
def opening_moves(table: Table) -> int:
    """A player who can open with a card must."""
    playable = table.seats[table.turn].hand & openers(table)
    return playable if playable else draw_or_pass(table)


@hot_rule
def draw_or_pass(table: Table) -> int:
    return bit(DRAW) if table.stock_size else bit(PASS)


@hot_rule
def lay(table: Table, card: int) -> None:
    table.seats[table.turn].hand ^= bit(card)
    see_card(table, table.turn, card)
    restock(table)


@hot_rule
def take(table: Table, cards: int) -> int:
    """Give cards to the seat to move, and return how many the stock could supply."""
    taken = 0
    while taken < cards and table.stock_size:
        table.seats[table.turn].hand |= bit(_pull(table))
        see_take(table, table.turn)
        restock(table)
        taken += 1
    return taken


@hot_rule
def restock(table: Table) -> None:
    if table.stock_size == 0 and table.discards:
        _turn_over_discards(table)


@rule
def _turn_over_discards(table: Table) -> None:
    fill_stock(table, table.discards)
    see_restock(table, table.stock_size)


@rule
def fill_stock(table: Table, cards: int) -> None:
    """Make `cards` the stock. It needs no shuffle, since each card is pulled from a random place."""
    table.stock_size = count(cards)
    table.stacked = 0
    for place in range(table.stock_size):
        table.stock[place] = lowest(cards)
        cards &= cards - 1


@rule
def end_hand(table: Table, winner: int, points: int) -> None:
    table.hands_played += 1
    table.hand_winner = winner
    table.hand_points = points
    for seat in range(table.players):
        table.seats[seat].left_over = table.seats[seat].hand


@rule
def end_game(table: Table, winner: int) -> None:
    table.winner = winner
    table.phase = OVER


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
