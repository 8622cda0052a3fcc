"""A game that starts from a view: all that the seat to move knows is kept, and the rest is guessed."""

from dataclasses import replace

import numpy as np

from .compiling.lone import lone_kernel
from .knowledge.replay import events_of, table_of
from .knowledge.view import View
from .log import LoggedTable
from .rules.bags import Bag, size
from .rules.cards import CARDS
from .rules.house import RESHUFFLE
from .rules.table import CALL, TableArray
from .rules.turn import legal_moves


def guessed_from(view: View, seed: int, max_moves: int) -> LoggedTable:
    try:
        _check_in_play(view)
        return _guessed(view, seed, max_moves)
    except ValueError as error:
        raise ValueError(f"impossible view: {error}") from None


def _check_in_play(view: View) -> None:
    if not view.legal or view.turn not in (None, view.seat):
        raise ValueError("legal: the game is over, or this seat is not to move")
    if any(not held for seat, held in enumerate(view.hand_sizes) if seat != view.seat):
        raise ValueError("hand_sizes: a seat has no cards, so the hand is over")
    if view.target is not None and not view.options.variant.is_scored:
        raise ValueError(f"target: {view.game} is always one hand")
    if view.target is not None and max(view.scores or [0]) >= view.target:
        raise ValueError("scores: a seat has reached the target, so the match is over")


def _guessed(view: View, seed: int, max_moves: int) -> LoggedTable:
    tables = table_of(view)
    table = tables.array[0]
    legal = int(table["legal"])
    options = replace(view.whole_options, max_moves=max_moves)
    tables.kinds = (options,)
    _check_cards_add_up(view, table)

    table["manual_calls"], table["max_moves"], table["missing"] = options.calls == "manual", max_moves, 0
    if view.starter is None:
        table["starter"] = -1 if view.history else view.top
    if not tables.guess(np.array([seed], np.uint64))[0]:
        raise ValueError("history: no deal of the unseen cards fits its draws")
    allowed = _legal_moves(tables.array)
    if allowed != legal or (table["phase"] == CALL and options.calls != "manual"):
        names = " ".join(view.naming.names_in(allowed))
        raise ValueError(f"legal: the rules allow {names}, not {' '.join(view.legal)}")
    return LoggedTable(tables, events_of(view))


def _check_cards_add_up(view: View, table: np.void) -> None:
    pack, discards = size(view.options.in_force.deck), size(Bag(*table["discards"].item()))
    placed = sum(view.hand_sizes) + 1 + discards + int(table["stock_size"])
    if placed > pack or (placed < pack and view.discards is not None):
        raise ValueError(f"hand_sizes, discards and stock: they place {placed} cards of a pack of {pack}")
    if view.stock == 0 and view.discards and view.options.in_force.empty_stock == RESHUFFLE:
        raise ValueError("stock: under these rules the discards would have been reshuffled")


@lone_kernel
def _legal_moves(tables: TableArray) -> int:
    """Under `only_drawn`, the card just drawn matters only if it is legal, so the view names it there."""
    table = tables[0]
    offered = table.legal & CARDS
    table.last_taken = offered & -offered
    return legal_moves(table)
