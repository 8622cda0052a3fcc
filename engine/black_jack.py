"""The rules of Black Jack, the British shedding game."""

from .bits import bit, has
from .cards import (
    ACE,
    BLACK_JACKS,
    CALL_CARDS,
    CALL_LAST_CARD,
    CALL_NONE,
    DRAW,
    EIGHT,
    END,
    FIRST_SUIT_MOVE,
    JOKER,
    JOKERS,
    KING,
    OF_RANK,
    OF_SUIT,
    PASS,
    QUEEN,
    RANK,
    RED_JACKS,
    SUIT_MOVES,
    TWOS,
    is_card,
)
from .dealer import deal, draw_or_pass, end_game, end_hand, lay, next_turn, opening_moves, take
from .jit import rule
from .knowledge import see_call, see_stuck, see_suit
from .table import CALLING, GOING_ON, NOBODY, OPENING, OVER, Table

PENALTY_CARDS = 2


@rule
def deal_hand(table: Table) -> None:
    deal(table, 7)


@rule
def legal_moves(table: Table) -> int:
    if table.phase == OPENING:
        return opening_moves(table)
    if table.phase == GOING_ON:
        return _followers(table) | _closing_moves(table)
    call = CALL_LAST_CARD if table.seats[table.turn].held == 1 else CALL_CARDS
    return bit(call) | bit(CALL_NONE)


@rule
def play(table: Table, move: int) -> None:
    if table.phase == CALLING:
        see_call(table.seats[table.turn], move)
        next_turn(table)
    elif is_card(move):
        _lay(table, move)
    else:
        if move in (DRAW, PASS):
            _draw(table)
        elif move != END:
            see_suit(table, table.turn, move - FIRST_SUIT_MOVE)
        _close_turn(table)

    if table.phase != OVER and table.moves >= table.max_moves:
        _finish(table, NOBODY)


@rule
def debt_after(debt: int, card: int) -> int:
    if has(TWOS, card):
        return debt + 2
    if has(BLACK_JACKS, card):
        return debt + 7
    return 0 if has(RED_JACKS, card) else debt


@rule
def _followers(table: Table) -> int:
    """The cards in hand that may follow the one just laid."""
    cards = OF_RANK[RANK[table.top]]
    if RANK[table.top] == QUEEN:
        cards |= OF_SUIT[table.suit] | JOKERS
    return cards & table.seats[table.turn].hand


@rule
def _closing_moves(table: Table) -> int:
    rank = RANK[table.top]
    if rank in (ACE, JOKER):
        return SUIT_MOVES
    return draw_or_pass(table) if rank == QUEEN else bit(END)


@rule
def _lay(table: Table, card: int) -> None:
    player = table.seats[table.turn]
    forgot_last_card = table.manual_calls and table.phase == OPENING and not player.said_last_card
    lay(table, card)
    table.phase = GOING_ON
    table.has_laid = True

    table.debt = debt_after(table.debt, card)
    if RANK[card] == EIGHT:
        table.skips = min(table.skips + 1, table.players - 1)
    elif RANK[card] == KING:
        table.direction = -table.direction

    if player.hand == 0 and RANK[card] != QUEEN:
        if not forgot_last_card:
            _finish(table, table.turn)
            return
        table.penalty = take(table, PENALTY_CARDS)
    if legal_moves(table) == bit(END):
        _close_turn(table)


@rule
def _draw(table: Table) -> None:
    if table.phase == OPENING:  # A Queen's draw reveals nothing.
        see_stuck(table, table.turn)
    table.took = take(table, max(table.debt, 1))
    table.debt = 0


@rule
def _close_turn(table: Table) -> None:
    player = table.seats[table.turn]
    if player.said_cards:
        player.said_cards = False
        table.penalty = take(table, PENALTY_CARDS)
    if table.manual_calls and table.has_laid:
        table.phase = CALLING
    else:
        next_turn(table)


@rule
def _finish(table: Table, winner: int) -> None:
    end_hand(table, winner, 0)
    end_game(table, winner)
