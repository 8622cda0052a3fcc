"""From a view back to a table, by watching its history again. The table has no hidden cards."""

from itertools import takewhile
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..compiling.bits import bit, has, set_of
from ..compiling.jit import rule
from ..compiling.lone import lone_kernel
from ..rules.bags import Bag, bag_of, common, loaded, minus, one_each, size, store
from ..rules.cards import (
    CALL_CARDS,
    CALL_LAST_CARD,
    CALLS,
    CARD_SLOTS,
    CARDS,
    DRAW,
    DRAW_OR_PASS,
    END,
    FIRST_SUIT_MOVE,
    NO_SUIT,
    PENALTY,
    SILENT_MOVES,
    SUIT_MOVES,
    is_card,
)
from ..rules.evidence import forget
from ..rules.public import (
    begin_turn,
    followers,
    is_time_to_reshuffle,
    learn_from_card,
    learn_from_draw,
    see_call,
    see_card,
    see_deal,
    see_draw_or_pass,
    see_event,
    see_reshuffle,
    see_starter,
    see_starter_act,
    see_suit,
    see_take,
)
from ..rules.table import CALL, GO_ON, KEPT_EVENTS, NOBODY, OPEN, Table, TableArray
from ..tables import Tables
from ..validation import whole_number
from .history import NO_EVENT
from .layout import OBSERVATION_SIZES, OPTIONAL_KEYS
from .view import PHASES, View, parse_view

_UNKNOWN = -1
_CLOSED = CALL  # Nothing but a call can still belong to the turn.


def observe(view: Any, version: int | None = None) -> NDArray[np.float32]:
    """Return a view's observation: the same numbers that `Batch` and the environments give.

    `view` is a dict or JSON text. A `ValueError` names the field at fault in a bad one. `version` asks for a
    later version of the observation than its table's own.
    """
    checked = parse_view(view)
    own = checked.options.feature_version
    wanted = own if version is None else whole_number("version", version, own, max(OBSERVATION_SIZES))
    return table_of(checked, infer=False).observe(version=wanted)[0]


def history_of(view: Any) -> NDArray[np.int8]:
    """The last 64 events of a view's `history`, as the 64 × 3 array that `Game.history` gives.

    A view with no `history` gives an array of -1.
    """
    return table_of(parse_view(view), infer=False).history()[0]


def events_of(view: View) -> NDArray[np.int64]:
    """Its history as rows of seat, move and cards taken."""
    events = [
        (event.seat, event.move, 1 if event.took is None else event.took) for event in view.history or ()
    ]
    return np.array(events, np.int64).reshape(-1, 3)


def replayed(view: View) -> Tables:
    """One table as the view's history leaves it, whatever else the view says."""
    tables = Tables.blank(view.options, 1)
    starter = _UNKNOWN if view.starter is None else view.starter
    _replay(tables.array, np.array(view.hand_sizes), starter, events_of(view))
    return tables


def past_of(table: Tables) -> tuple[NDArray[np.int64], Tables]:
    """The events that one table keeps, oldest first, and what all could see of the table as each found it."""
    row, events = table.array[0], table.history(seats=np.zeros(1, np.int64))[0]
    events = events[events[:, 0] != NO_EVENT].astype(np.int64)
    tables = table.take(np.zeros(1 + len(events), np.int64))
    starter = int(row["starter"]) if row["events"] <= KEPT_EVENTS else _UNKNOWN
    _replay(tables.array, table.hand_sizes[0].astype(np.int64), starter, events)
    return events, Tables(tables.array[1:], tables.kinds)


def table_of(view: View, infer: bool = True) -> Tables:
    """One table, where `view.seat` has the turn. Other hands and the stock have sizes only.

    With `infer`, a whole history stands in for the keys that follow from it.
    """
    tables = replayed(view)
    table, seats = tables.array[0], tables.array["seats"][0]
    seats["hand"][view.seat] = bag_of(view.hand)
    seats["score"][: view.players] = view.scores or 0

    deck, given = view.options.in_force.deck, {key: getattr(view, key) for key in OPTIONAL_KEYS}
    given["discards"] = None if view.discards is None else bag_of(view.discards)
    is_whole = infer and view.history is not None and view.starter is not None and table["top"] == view.top
    if is_whole:
        inferred = {"discards": pile_of(view, table), "debt": table["debt"], "direction": table["direction"]}
        given |= {key: value for key, value in inferred.items() if given[key] is None}
    discards = given["discards"] or Bag(0)
    if view.stock is None:
        stock = max(size(deck) - 1 - sum(view.hand_sizes) - size(discards), 0)
        given["stock"] = stock if is_whole else None

    public = {
        "missing": set_of(place for place, key in enumerate(OPTIONAL_KEYS) if given[key] is None),
        "is_match": view.target is not None,
        "target": view.target or table["target"],
        "manual_calls": view.calls == "manual",
        "winner": NOBODY,
        "lead": _leader(view),
        "turn": view.seat,
        "top": view.top,
        "suit": view.suit,
        "discards": discards,
        "stock_size": stock if view.stock is None else view.stock,
        "debt": given["debt"] or 0,
        "direction": given["direction"] or 1,
        "legal": set_of(view.spellings),
        **turn_in_progress(view, table),
    }
    for field, value in public.items():
        table[field] = value
    staying = [seat for seat, held in enumerate(view.hand_sizes) if held or seat == view.seat]
    if view.legal and 2 <= len(staying) < view.players:
        _seat_only(staying, tables)
    return tables


def pile_of(view: View, replay: Any) -> Bag:
    """The discards of a replayed table, but for any copies that the view shows elsewhere."""
    elsewhere = bag_of([*view.hand, view.top])
    return common(Bag(*replay["discards"].item()), minus(view.options.in_force.deck, elsewhere))


def _seat_only(staying: list[int], tables: Tables) -> None:
    """The others have gone out or left, and the hand goes on. The history begins after their last move."""
    table, number_of = tables.array[0], {seat: number for number, seat in enumerate(staying)}
    events = tables.history(seats=np.zeros(1, np.int64))[0].tolist()
    kept = list(takewhile(lambda event: event[0] in number_of, reversed(events)))[::-1]
    table["history"][: len(kept)] = [(number_of[seat], move, took) for seat, move, took in kept]
    table["events"], table["starter"] = len(kept), _UNKNOWN

    table["seats"][: len(staying)] = table["seats"][staying]
    table["seats"][len(staying) :] = 0
    table["players"], table["skipping"] = len(staying), tables.kinds[0].in_force.skipping(len(staying))
    for field, otherwise in (("turn", 0), ("lead", 0), ("laid_by", NOBODY)):
        table[field] = number_of.get(table[field], otherwise)
    for field in ("skips", "passes"):
        table[field] = min(table[field], len(staying) - 1)


def _leader(view: View) -> int:
    """The seat that moved first or, had the starter not acted, would have."""
    rules, first = view.options.in_force, view.history[0].seat if view.history else view.seat
    starter = view.top if view.starter is None and not view.history else view.starter
    if not rules.starter_acts or starter is None:
        return first
    steps = (2 if has(rules.skipping(view.players), starter) else 1) * (
        -1 if has(rules.reverse, starter) else 1
    )
    return (first - steps + 1) % view.players


def turn_in_progress(view: View, replay: Any) -> dict[str, int]:
    """As the view states it, or else as its legal moves and its history tell it."""
    rules, legal = view.options.in_force, set_of(view.spellings)
    is_mine = replay["turn"] == view.seat
    may_choose_to_draw = rules.draw_by_choice or view.house_rules is None  # An app may allow it unannounced.
    shows_a_cover = bool(legal & CARDS and legal & DRAW_OR_PASS) and not may_choose_to_draw
    owes_a_cover = has(rules.cover, view.top) and (shows_a_cover or (is_mine and replay["phase"] == GO_ON))
    phase = CALL if legal & CALLS else GO_ON if owes_a_cover or legal & (SUIT_MOVES | 1 << END) else OPEN
    if view.phase is not None:
        phase = PHASES.index(view.phase)

    goes_on = is_mine and (phase != OPEN or replay["phase"] == OPEN)
    top_skips = phase != OPEN and has(rules.skipping(view.players), view.top)
    told = {
        "drawn": replay["drawn"] if goes_on else 0,
        "skips": max(replay["skips"] if goes_on else 0, int(top_skips)),
        "passes": min(replay["passes"], view.players - 1),
    }
    return {"phase": phase} | {
        key: value if getattr(view, key) is None else getattr(view, key) for key, value in told.items()
    }


@lone_kernel
def _replay(
    tables: TableArray, hand_sizes: NDArray[np.int64], starter: int, events: NDArray[np.int64]
) -> None:
    """Watch the hand again from its deal. Any history is safe, however impossible.

    The first table ends as the history leaves it. Any others show it as each of the last events found it.
    """
    table = tables[0]
    in_hands = 0
    for seat in range(table.players):
        dealt = hand_sizes[seat]
        for mover, move, took in events:
            if mover == seat:
                dealt -= _cards_gained(move, took)
        dealt = min(max(dealt, 0), _most_held(table))
        see_deal(table.seats[seat], dealt)
        in_hands += dealt
    table.stock_size = max(size(table.deck) - 1 - in_hands, 0)
    see_starter(table, max(starter, 0))
    table.starter = starter
    top_is_known = starter != _UNKNOWN
    if top_is_known and table.rules.starter_acts:
        see_starter_act(table)
        if len(events) and not _meets_debt(table, events[0, 1], events[0, 2]):
            table.debt = 0  # The hand began from a position, whose top card does not act.
    table.phase = _CLOSED

    for row, (seat, move, took) in enumerate(events, len(tables) - len(events)):
        if not _belongs_to_turn(table, seat, move):
            begin_turn(table, seat)
        if row > 0:
            tables[row] = table
        _replay_move(table, move, top_is_known)
        _replay_taking(table, _cards_gained(move, took))
        see_event(table, seat, move, max(_cards_gained(move, took), 0))
        top_is_known |= _cards_gained(move, took) < 0

    _resize_hands(table, hand_sizes)


@lone_kernel
def watch_event(tables: TableArray, seat: int, move: int, took: int, is_first: bool) -> None:
    """Take a replayed table, whose starter is known, one event further."""
    table = tables[0]
    if is_first and not _meets_debt(table, move, took):
        table.debt = 0
    if not _belongs_to_turn(table, seat, move):
        begin_turn(table, seat)
    _replay_move(table, move, True)
    _replay_taking(table, took)


@lone_kernel
def watch_correction(tables: TableArray, hand_sizes: NDArray[np.int64], debt: int) -> None:
    """Give a replayed table these figures. Cards that are in no hand and not in the pile are stock."""
    table = tables[0]
    _resize_hands(table, hand_sizes)
    table.debt = debt
    free = size(table.deck) - 1
    for held in hand_sizes:
        free -= held
    table.stock_size = max(free - size(table.discards), 0)
    if is_time_to_reshuffle(table):
        see_reshuffle(table, free)


@rule
def _resize_hands(table: Table, hand_sizes: NDArray[np.int64]) -> None:
    for seat in range(table.players):
        player = table.seats[seat]
        if player.held != hand_sizes[seat]:
            player.held = hand_sizes[seat]
            forget(player.known, player.held)
            forget(player.suspected, player.held)


@rule
def _most_held(table: Table) -> int:
    """Even in a history that is impossible."""
    return max(size(table.deck), CARD_SLOTS)


@rule
def _meets_debt(table: Table, move: int, took: int) -> bool:
    if move == DRAW:
        return took == min(table.debt, table.stock_size)
    return is_card(move) and has(table.answers, move)


@rule
def _cards_gained(move: int, took: int) -> int:
    if move in (DRAW, PENALTY):
        return took
    return -1 if is_card(move) else 0


@rule
def _belongs_to_turn(table: Table, seat: int, move: int) -> bool:
    """A turn can close in silence, and after a skip the same seat may open the next."""
    if seat != table.turn:
        return False
    if move == PENALTY or not has(CARDS | DRAW_OR_PASS, move) or table.phase == OPEN:
        return True
    allowed = followers(table) | (DRAW_OR_PASS if has(table.rules.cover, table.top) else 0)
    return table.phase == GO_ON and allowed & bit(move) != 0


@rule
def _replay_move(table: Table, move: int, top_is_known: bool) -> None:
    player, deck = table.seats[table.turn], table.deck
    if move == PENALTY:
        player.said_cards = False
    elif is_card(move):
        player.held = max(player.held, 1)
        if top_is_known:
            learn_from_card(table, move)
        see_card(table, move)
        # An app that reshuffles at another moment may seem to lay more copies than there are.
        store(
            table.discards,
            common(loaded(table.discards), Bag(CARDS, deck.seconds, deck.thirds, deck.fourths)),
        )
        if not top_is_known:
            store(table.discards, one_each(0))
            player.left_suit = NO_SUIT
        _replay_reshuffle(table)
    elif has(DRAW_OR_PASS, move):
        if top_is_known:
            learn_from_draw(table)
        if see_draw_or_pass(table, move):
            table.phase = _CLOSED
    elif has(SUIT_MOVES, move):
        see_suit(table, move - FIRST_SUIT_MOVE)
        table.phase = _CLOSED
    elif move in (CALL_LAST_CARD, CALL_CARDS):
        see_call(player, move)
        table.phase = _CLOSED
    elif move in SILENT_MOVES:
        table.phase = _CLOSED


@rule
def _replay_taking(table: Table, cards: int) -> None:
    for _ in range(min(cards, _most_held(table) - table.seats[table.turn].held)):
        table.stock_size = max(table.stock_size, 1)
        see_take(table)
        _replay_reshuffle(table)


@rule
def _replay_reshuffle(table: Table) -> None:
    if is_time_to_reshuffle(table):
        see_reshuffle(table, size(table.discards))
