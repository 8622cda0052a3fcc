"""From a view back to a table: the same knowledge that the engine keeps, with no hidden cards."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from .bits import count, set_of
from .black_jack import debt_after
from .cards import (
    CALL_CARDS,
    CALL_LAST_CARD,
    CALLS,
    CARDS,
    DRAW,
    EIGHT,
    END,
    FIRST_SUIT_MOVE,
    PASS,
    PENALTY,
    QUEEN,
    RANK,
    SUIT_MOVES,
    is_card,
)
from .features import OPTIONAL_KEYS
from .jit import kernel, rule
from .kernels import observations_of
from .knowledge import (
    forget,
    see_call,
    see_card,
    see_deal,
    see_restock,
    see_starter,
    see_stuck,
    see_suit,
    see_take,
)
from .options import Options
from .table import BLACK_JACK, CALLING, GOING_ON, MAX_CARDS, NAMING, NOBODY, OPENING, Table, TableArray
from .view import View, parse_view

_UNKNOWN = -1


def observe(view: Any) -> NDArray[np.float32]:
    """A view's observation: the same numbers that `Batch` and the environments give."""
    checked = parse_view(view)
    return observations_of(table_of(checked), np.zeros(1, np.int64), np.array([checked.seat]))[0]


def table_of(view: View) -> TableArray:
    """An array of one table, where `view.seat` has the turn. Other hands and the stock have sizes only."""
    tables = Options(view.game, view.players).blank_tables(1)
    events = [(e.seat, e.move, _UNKNOWN if e.took is None else e.took) for e in view.history or ()]
    starter = _UNKNOWN if view.starter is None else view.starter
    _replay(tables, np.array(view.hand_sizes), starter, np.array(events, np.int64).reshape(-1, 3))

    table, seats = tables[0], tables["seats"][0]
    seats["hand"][view.seat] = set_of(view.hand)
    seats["score"][: view.players] = view.scores or 0
    unplaced = count(table["deck"]) - 1 - sum(view.hand_sizes) - len(view.discards or ())
    legal = set_of(view.spellings)
    phase = _phase(view, legal, just_laid=table["laid_by"] == view.seat)
    skipping = view.game == "black_jack" and phase != OPENING and RANK[view.top] == EIGHT
    public = {
        "missing": set_of(bit for bit, key in enumerate(OPTIONAL_KEYS) if getattr(view, key) is None),
        "is_match": view.target is not None,
        "target": view.target or table["target"],
        "manual_calls": view.calls == "manual",
        "winner": NOBODY,
        "turn": view.seat,
        "top": view.top,
        "suit": view.suit,
        "discards": set_of(view.discards or ()),
        "stock_size": max(unplaced, 0) if view.stock is None else view.stock,
        "debt": view.debt or 0,
        "direction": view.direction or 1,
        "legal": legal,
        "phase": phase,
        "has_laid": phase != OPENING,
        "skips": min(max(table["run"], 1), view.players - 1) if skipping else 0,
    }
    for field, value in public.items():
        table[field] = value
    return tables


def _phase(view: View, legal: int, just_laid: bool) -> int:
    if view.game == "crazy_eights":
        return NAMING if legal & SUIT_MOVES and not legal & CARDS else OPENING
    if legal & CALLS:
        return CALLING
    on_own_queen = just_laid and RANK[view.top] == QUEEN
    return GOING_ON if on_own_queen or legal & (SUIT_MOVES | 1 << END) else OPENING


@kernel
def _replay(
    tables: TableArray, hand_sizes: NDArray[np.int64], starter: int, events: NDArray[np.int64]
) -> None:
    """Watch the hand again from its deal. Any history is safe, however impossible."""
    table = tables[0]
    in_hands = 0
    for seat in range(table.players):
        dealt = hand_sizes[seat]
        for mover, move, took in events:
            if mover == seat:
                dealt -= _cards_gained(move, took)
        dealt = min(max(dealt, 0), MAX_CARDS)
        see_deal(table.seats[seat], dealt)
        in_hands += dealt
    table.stock_size = max(count(table.deck) - 1 - in_hands, 0)
    see_starter(table, max(starter, 0))

    top_is_known = starter != _UNKNOWN
    for seat, move, took in events:
        if move != PENALTY and is_card(move):
            _replay_card(table, seat, move, top_is_known)
            top_is_known = True
        elif move in (DRAW, PASS, PENALTY):
            _replay_taking(table, seat, move, _cards_gained(move, took), top_is_known)
        elif move in (CALL_LAST_CARD, CALL_CARDS):
            see_call(table.seats[seat], move)
        elif move < DRAW:
            see_suit(table, seat, move - FIRST_SUIT_MOVE)

    for seat in range(table.players):
        if table.seats[seat].held != hand_sizes[seat]:
            table.seats[seat].held = hand_sizes[seat]
            forget(table.seats[seat])


@rule
def _cards_gained(move: int, took: int) -> int:
    if move in (DRAW, PENALTY):
        return 1 if took == _UNKNOWN else took
    return -1 if is_card(move) else 0


@rule
def _replay_card(table: Table, seat: int, card: int, top_is_known: bool) -> None:
    player = table.seats[seat]
    player.held = max(player.held, 1)
    see_card(table, seat, card)
    if not top_is_known:
        table.discards = 0
        player.left_suit = _UNKNOWN
    if table.game == BLACK_JACK:
        table.debt = debt_after(table.debt, card)
    _replay_restock(table)


@rule
def _replay_taking(table: Table, seat: int, move: int, cards: int, top_is_known: bool) -> None:
    if move == PENALTY:
        table.seats[seat].said_cards = False
    else:
        on_own_queen = table.game == BLACK_JACK and table.laid_by == seat and RANK[table.top] == QUEEN
        if top_is_known and not on_own_queen:
            see_stuck(table, seat)
        table.debt = 0
    for _ in range(min(cards, MAX_CARDS - table.seats[seat].held)):
        table.stock_size = max(table.stock_size, 1)
        see_take(table, seat)
        _replay_restock(table)


@rule
def _replay_restock(table: Table) -> None:
    if table.stock_size == 0 and table.discards:
        see_restock(table, count(table.discards))
