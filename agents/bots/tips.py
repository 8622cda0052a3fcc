"""`tips`: the traditional advice, as a value for each legal move. Each piece applies where its rule does."""

import numpy as np

from ...engine.compiling.bits import bit, count, has, lowest
from ...engine.compiling.jit import rule
from ...engine.compiling.lone import lone_kernel
from ...engine.rules.bags import Bag, loaded, size, size_in, without_one
from ...engine.rules.cards import (
    CALL_CARDS,
    CALL_LAST_CARD,
    CARDS,
    DRAW_OR_PASS,
    FIRST_SUIT_MOVE,
    OF_RANK,
    OF_SUIT,
    RANK,
    SUIT,
    SUIT_MOVES,
    is_card,
)
from ...engine.rules.table import GO_ON, OPEN, Seat, Table, TableArray, seat_after
from ...engine.tables import Rows, Tables
from ..base import MoveSets
from .baselines import Bot

NEARLY_OUT = 2  # Cards in an opponent's hand.

# What each piece of advice is worth. Shedding a card in a game with scores is worth its points.
SAVE_WILD = 1000
OWN_SUIT = 8  # For each card in hand of the suit that is left in force,
SPENT_SUIT = 4  # and each one among the discards.
BLOCK = 200  # A suit that the next player drew on, when they are nearly out,
HINDER = 60  # and before that.
LAY_SET = 10  # In Black Jack, for each other card of the rank.
FINISH_SET = 60
KEEP_DEFENCE = 40
ATTACK = 80
COVER = 40
SKIP = 25
SHED_BARRED = 40  # A card that cannot finish.


class TipsAgent(Bot):
    name = "tips"

    def _favourites(self, tables: Tables, rows: Rows) -> MoveSets:
        return _tips_favourites(tables.array, rows)


@rule
def sensible_moves(table: Table) -> int:
    """The legal moves, less a forgotten "Last card", a promise, and a draw that the rules do not offer."""
    legal = naming_the_packs_suits(table, table.legal)
    if has(legal, CALL_LAST_CARD):
        return bit(CALL_LAST_CARD)
    if table.phase == OPEN and legal & CARDS and not table.rules.draw_by_choice:
        return legal & CARDS
    return legal if legal == bit(CALL_CARDS) else legal & ~bit(CALL_CARDS)


@rule
def naming_the_packs_suits(table: Table, moves: int) -> int:
    """It is legal to name a suit that the pack lacks, but nobody would."""
    kept = moves
    for suit in range(4):
        if not table.deck.kinds & OF_SUIT[suit]:
            kept &= ~bit(FIRST_SUIT_MOVE + suit)
    return kept if kept else moves


@rule
def keeping_a_finisher(table: Table, moves: int) -> int:
    """Under `cannot_finish`, keep back the hand's last card that may finish, if another card can be laid."""
    hand = table.seats[table.turn].hand
    finishers = hand.kinds & ~table.rules.cannot_finish
    return moves & ~finishers if moves & CARDS & ~finishers and size_in(hand, finishers) == 1 else moves


@rule
def tips_moves(table: Table) -> int:
    """The moves of most value. It reads the mover's hand and what is public, and nothing else."""
    moves = keeping_a_finisher(table, sensible_moves(table))
    if count(moves) == 1:
        return moves
    best, best_value = 0, 0
    while moves:
        move = lowest(moves)
        moves ^= bit(move)
        value = _value(table, move)
        if best == 0 or value > best_value:
            best, best_value = 0, value
        if value == best_value:
            best |= bit(move)
    return best


@rule
def _value(table: Table, move: int) -> int:
    hand = loaded(table.seats[table.turn].hand)
    if is_card(move):
        return _card_value(table, move, without_one(hand, bit(move)))
    if has(SUIT_MOVES, move):
        return _suit_value(table, move - FIRST_SUIT_MOVE, hand)
    return -2 * SAVE_WILD if has(DRAW_OR_PASS, move) else 0  # Even a wild card is worth spending instead.


@rule
def _card_value(table: Table, card: int, kept: Bag) -> int:
    rules = table.rules
    rest_of_set = size_in(kept, OF_RANK[RANK[card]]) if rules.sets else 0
    can_finish = kept.kinds == 0 or kept.kinds & ~rules.cannot_finish != 0
    if size(kept) == rest_of_set and can_finish and not has(rules.cover, card):
        return SAVE_WILD  # The set is the whole hand, so this turn wins.
    if has(rules.wild, card):
        # Save it until stuck, unless no other card stops a player who is about to go out.
        stops = has(rules.names_suit, card) and rules.draw_limit > 1 and _can_block(table)
        stops |= has(table.picks_up, card) and _next_player(table).held <= NEARLY_OUT
        return BLOCK - 1 if stops else -SAVE_WILD

    # A card that matches by rank changes the suit without a wild card, so weigh the suit too.
    value = _suit_value(table, SUIT[card], kept)
    if table.phase == GO_ON and RANK[card] == RANK[table.top]:
        # The last card of a set leaves its suit in force, so the worst suit goes first.
        value = FINISH_SET + (-value if rest_of_set else value) // 8
    value += rules.points[card] if table.is_scored else LAY_SET * rest_of_set
    return value + _power_value(table, card, kept)


@rule
def _power_value(table: Table, card: int, kept: Bag) -> int:
    value = 0
    if has(table.picks_up, card) and (table.debt or _next_player(table).held <= NEARLY_OUT):
        value += ATTACK
    if has(table.answers, card) and table.picks_up and kept.kinds & table.answers == 0:
        value -= KEEP_DEFENCE
    if has(table.rules.cover, card):
        value += COVER if kept.kinds & (OF_SUIT[SUIT[card]] | table.rules.wild) else -COVER
    if has(table.skipping, card):
        value += SKIP
    if has(table.rules.cannot_finish, card):
        value += SHED_BARRED
    return value


@rule
def _suit_value(table: Table, suit: int, kept: Bag) -> int:
    """Leave in force a suit that is long in hand, and that the next player will find hard to follow."""
    cards = OF_SUIT[suit] & ~table.rules.wild
    own, spent = OWN_SUIT * size_in(kept, cards), size_in(table.discards, cards)
    if table.is_scored and table.rules.draw_limit == 1:
        return own + spent  # Being stuck costs them one card, too little to leave one's own suit for.
    value, rival = own + SPENT_SUIT * spent, _next_player(table)
    if rival.held <= NEARLY_OUT:
        return value + (BLOCK if _cards_lacking(table, rival, suit) == rival.held else 0)
    if table.rules.draw_limit > 1:
        value += HINDER * _cards_lacking(table, rival, suit) // rival.held
    return value


@rule
def _can_block(table: Table) -> bool:
    rival = _next_player(table)
    if rival.held <= NEARLY_OUT:
        for suit in range(4):
            if _cards_lacking(table, rival, suit) == rival.held:
                return True
    return False


@rule
def _cards_lacking(table: Table, player: Seat, suit: int) -> int:
    """How many of this player's cards they already held when they drew on `suit`. It suspects no bluff."""
    rules = table.rules
    hand, cards = player.suspected if rules.draw_by_choice else player.known, 0
    # No draw rules out a card that may have been barred.
    may_be_barred = rules.cannot_finish | rules.last_resort | (0 if rules.wild_on_wild else rules.wild)
    for group in range(hand.groups):
        if OF_SUIT[suit] & ~may_be_barred & ~hand.lacks[group] == 0:
            cards += hand.sizes[group]
    return cards


@rule
def _next_player(table: Table) -> Seat:
    return table.seats[seat_after(table, table.turn, 1, table.direction)]


@lone_kernel
def _tips_favourites(tables: TableArray, rows: Rows) -> MoveSets:
    moves = np.empty(len(rows), np.int64)
    for index, row in enumerate(rows):
        moves[index] = tips_moves(tables[row])
    return moves
