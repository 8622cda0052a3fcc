"""A turn, under any rules: open, draw or pass, go on, close."""

from typing import Any

from ..compiling.bits import bit, count, has, lowest
from ..compiling.jit import hot_rule, rule, seldom
from .bags import remove
from .cards import (
    CALL_CARDS,
    CALL_LAST_CARD,
    CALL_NONE,
    CARDS,
    DRAW,
    DRAW_OR_PASS,
    END,
    FIRST_SUIT_MOVE,
    PASS,
    PENALTY,
    SUIT_MOVES,
    is_card,
)
from .dealer import deal, end_hand, restock, take
from .house import END_HAND
from .public import (
    before_last_resort,
    followers,
    hand_over,
    learn_from_card,
    learn_from_draw,
    openers,
    see_call,
    see_card,
    see_draw_or_pass,
    see_event,
    see_suit,
)
from .table import BETWEEN_HANDS, CALL, GO_ON, NO_PENALTY, NOBODY, OPEN, Table

PENALTY_CARDS = 2
NO_MOVE = -1


@hot_rule
def legal_moves(table: Table) -> int:
    player = table.seats[table.turn]
    if table.phase == OPEN:
        cards = player.hand.kinds & openers(table)
        if (
            cards & table.rules.last_resort
            and not table.debt
            and player.hand.kinds & before_last_resort(table)
        ):
            cards &= ~table.rules.last_resort
        if table.rules.only_drawn and table.drawn:
            cards &= table.last_taken
        if cards and not table.rules.draw_by_choice:
            return cards
        return cards | bit(DRAW if table.stock_size and table.drawn < table.rules.draw_limit else PASS)
    if table.phase == GO_ON:
        return player.hand.kinds & followers(table) | _closing_moves(table)
    if table.phase == CALL:
        return bit(CALL_LAST_CARD if player.held == 1 else CALL_CARDS) | bit(CALL_NONE)
    return 0


@hot_rule
def _closing_moves(table: Table) -> int:
    if has(table.rules.cover, table.top):
        return bit(DRAW if table.stock_size else PASS)
    return SUIT_MOVES if has(table.rules.names_suit, table.top) else bit(END)


@rule
def by_choice(legal: Any, phase: Any) -> Any:
    """The draw or pass among `legal`, if a card could open the turn instead. Takes numbers or arrays."""
    return (legal & DRAW_OR_PASS) * ((phase == OPEN) & (legal & CARDS != 0))


@rule
def wins_at_once(table: Table, move: int) -> bool:
    """Whether a legal move wins a single hand: a last card that needs no cover and owes no call."""
    player = table.seats[table.turn]
    is_last_card = player.held == 1 and player.hand.kinds == bit(move)
    return is_last_card and not (table.is_match or has(table.rules.cover, move) or _owes_a_call(table))


@hot_rule
def _owes_a_call(table: Table) -> bool:
    """Whether going out with the next card would cost a penalty."""
    return table.manual_calls and table.phase == OPEN and not table.seats[table.turn].said_last_card


@hot_rule
def play(table: Table, move: int) -> None:
    """Play a move from `table.legal`. One that ends a hand of a match leaves the table between hands."""
    seat = table.turn
    table.moves += 1
    table.took, table.penalty = 0, NO_PENALTY
    closes = True
    if is_card(move):
        closes = _lay(table, move)
    elif has(DRAW_OR_PASS, move):
        closes = _draw_or_pass(table, move)
    elif has(SUIT_MOVES, move):
        see_suit(table, move - FIRST_SUIT_MOVE)
    elif table.phase == CALL:
        see_call(table.seats[seat], move)

    is_out = table.seats[seat].held == 0 and (closes or not has(table.rules.cover, table.top))
    # A player who is out owes no call or penalty, so in a game with calls that turn is never closed.
    if closes and not (is_out and table.has_calls):
        _close(table)
    see_event(table, seat, move, table.took)
    if table.penalty != NO_PENALTY:
        see_event(table, seat, PENALTY, table.penalty)
    if is_out or table.moves >= table.max_moves or _is_blocked(table):
        end_hand(table, seat if is_out else NOBODY)
    table.legal = legal_moves(table)


@hot_rule
def _lay(table: Table, card: int) -> bool:
    """Return whether the turn closes by itself."""
    player = table.seats[table.turn]
    owes_a_call = _owes_a_call(table)
    remove(player.hand, card)
    learn_from_card(table, card)
    see_card(table, card)
    restock(table)
    if owes_a_call and player.held == 0 and not has(table.rules.cover, card):
        _penalise(table)
    return player.hand.kinds & followers(table) | _closing_moves(table) == bit(END)


@hot_rule
def _draw_or_pass(table: Table, move: int) -> bool:
    """Return whether the turn closes."""
    cards = max(table.debt, 1) if move == DRAW else 0
    learn_from_draw(table)
    closes = see_draw_or_pass(table, move)
    table.took = take(table, cards)
    return closes


@hot_rule
def _close(table: Table) -> None:
    player = table.seats[table.turn]
    if player.said_cards and table.phase != CALL:
        player.said_cards = False
        _penalise(table)
    if table.manual_calls and table.phase == GO_ON:
        table.phase = CALL
    else:
        hand_over(table)


@rule
def _penalise(table: Table) -> None:
    seldom()
    table.penalty = take(table, PENALTY_CARDS)


@hot_rule
def _is_blocked(table: Table) -> bool:
    return table.passes >= (1 if table.rules.empty_stock == END_HAND else table.players)


@rule
def deal_hand(table: Table) -> None:
    """Leave the phase between hands."""
    deal(table)
    table.legal = legal_moves(table)


@hot_rule
def advance(table: Table, move: int, skip_forced: bool, deals: bool) -> int:
    """Play `move`, unless it is `NO_MOVE`, and if it `deals`, deal a hand that is due.

    Return the move to play next: with `skip_forced` one that is now forced, and otherwise `NO_MOVE`.
    """
    if move != NO_MOVE:
        play(table, move)
    if table.phase == BETWEEN_HANDS and deals:
        deal_hand(table)
    return lowest(table.legal) if skip_forced and count(table.legal) == 1 else NO_MOVE


@rule
def play_on(table: Table, move: int, skip_forced: bool) -> None:
    """`advance` once or, with `skip_forced`, until someone has a choice or the game is over."""
    while True:
        move = advance(table, move, skip_forced, True)
        if move == NO_MOVE:
            return
