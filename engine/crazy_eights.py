"""The rules of Crazy Eights."""

from .bits import has
from .cards import DRAW, EIGHTS, FIRST_SUIT_MOVE, PASS, SUIT_MOVES, is_card, points_in
from .dealer import deal, end_game, end_hand, lay, next_turn, opening_moves, take
from .jit import hot_rule, rule
from .knowledge import see_stuck, see_suit
from .table import NAMING, NOBODY, Table, seat_after


@rule
def deal_hand(table: Table) -> None:
    deal(table, 7 if table.players == 2 else 5)


@hot_rule
def legal_moves(table: Table) -> int:
    return SUIT_MOVES if table.phase == NAMING else opening_moves(table)


@hot_rule
def play(table: Table, move: int) -> None:
    seat = table.turn
    if is_card(move):
        lay(table, move)
        if has(EIGHTS, move):
            table.phase = NAMING
        else:
            next_turn(table)
    elif move == DRAW:
        see_stuck(table, seat)
        table.took = take(table, 1)
    elif move == PASS:
        see_stuck(table, seat)
        next_turn(table)
    else:
        see_suit(table, seat, move - FIRST_SUIT_MOVE)
        next_turn(table)

    if table.seats[seat].hand == 0 or table.moves >= table.max_moves:
        _score_hand(table)


@rule
def _score_hand(table: Table) -> None:
    """The lowest count wins the difference to every other hand. A player who is out counts nothing."""
    winner = _lowest_count(table)
    points = 0
    if winner != NOBODY:
        best = table.seats[winner]
        for seat in range(table.players):
            difference = points_in(table.seats[seat].hand) - points_in(best.hand)
            table.seats[seat].net_points -= difference
            points += difference
        best.net_points += points
        best.score += points
    end_hand(table, winner, points)

    if not table.is_match or (winner != NOBODY and table.seats[winner].score >= table.target):
        end_game(table, winner)
    else:
        table.lead = seat_after(table, table.lead, 1, 1)
        deal_hand(table)


@rule
def _lowest_count(table: Table) -> int:
    """The seat whose hand counts least, or nobody on a tie."""
    winner, least = 0, points_in(table.seats[0].hand)
    for seat in range(1, table.players):
        points = points_in(table.seats[seat].hand)
        if points <= least:
            winner = seat if points < least else NOBODY
            least = points
    return winner
