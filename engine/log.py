"""One table with a log of all that happens at it: the compiled half of `Game`."""

import copy
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from .compiling.lone import lone_kernel
from .compiling.vectors import write_bits
from .knowledge.features import observe
from .knowledge.view import PHASES
from .rules.cards import DRAW, PENALTY, SILENT_MOVES
from .rules.options import Options
from .rules.table import NO_PENALTY, TableArray
from .rules.turn import NO_MOVE, advance
from .tables import Tables

_SPARE_EVENTS = 256


class LoggedTable:
    def __init__(self, table: Tables, earlier: NDArray[np.int64] | None = None) -> None:
        """`earlier` are events of this hand from before the log's own moves."""
        self.table = table
        self.turn: int
        self.legal: int
        self.hands_played: int
        self.turn, self.legal, self.hands_played = table.array[["turn", "legal", "hands_played"]].item()
        self._first_move = self._length = 0 if earlier is None else len(earlier)
        self._events = np.empty((self._length + _SPARE_EVENTS, 3), np.int8)  # Seat, move, cards taken.
        self._hand_start = 0
        if earlier is not None:
            self._events[: self._length] = earlier

    @property
    def options(self) -> Options:
        return self.table.kinds[0]

    def advance(self, action: int, skip_forced: bool, deals: bool = True) -> None:
        """Do what `play_on` does, but stop between hands unless it `deals`."""
        while True:
            self._length, self._hand_start, self.turn, self.legal, self.hands_played = _advance(
                self.table.array, action, skip_forced, deals, self._events, self._length, self._hand_start
            )
            if self._length + 2 <= len(self._events):
                return
            self._events = np.concatenate([self._events, self._events])
            action = NO_MOVE

    def copy(self) -> Self:
        other = copy.copy(self)
        other.table, other._events = self.table.take(), self._events.copy()
        return other

    def moves(self) -> list[str]:
        """Every move of the game."""
        moves = self._events[self._first_move : self._length, 1].tolist()
        return [self.options.naming.moves[move] for move in moves if move != PENALTY]

    def history(self) -> list[dict[str, Any]]:
        """What every seat saw of this hand."""
        names = self.options.naming.events
        return [
            {"seat": seat, "move": names[move], "took": took}
            if move in (DRAW, PENALTY)
            else {"seat": seat, "move": names[move]}
            for seat, move, took in self._events[self._hand_start : self._length].tolist()
            if move not in SILENT_MOVES
        ]

    def by_seat(self, field: str) -> list[int]:
        return self.table.array["seats"][field][0, : self.options.players].tolist()

    def view(self, seat: int) -> dict[str, Any]:
        table, options, naming = self.table.array[0], self.options, self.options.naming
        legal = self.legal if seat == self.turn else 0
        view = {
            "game": options.game,
            "seat": seat,
            "hand": naming.copies_in(table["seats"]["hand"][seat].item()),
            "hand_sizes": self.by_seat("held"),
            "top": naming.moves[table["top"]],
            "suit": naming.suits[table["suit"]],
            "legal": naming.names_in(legal),
            "turn": self.turn,
            "discards": naming.copies_in(table["discards"].item()),
            "stock": int(table["stock_size"]),
            "scores": self.by_seat("score"),
            "target": int(table["target"]) if options.match else None,
            "debt": int(table["debt"]),
            "direction": int(table["direction"]),
            "calls": options.calls or "auto",
            "starter": naming.moves[table["starter"]] if table["starter"] >= 0 else None,
            "history": self.history(),
        }
        if options.rules is not None:
            view["house_rules"] = options.in_force.changes()
        if legal and options.feature_version > 1:
            view["phase"] = PHASES[table["phase"]]
            view |= {key: int(table[key]) for key in ("drawn", "skips", "passes")}
        return view


@lone_kernel
def observe_one(tables: TableArray, seat: int, out: NDArray[np.float32]) -> None:
    observe(tables[0], seat, out)


@lone_kernel
def write_mask(legal: int, out: NDArray[np.int8]) -> None:
    write_bits(out, legal)


@lone_kernel
def _advance(
    tables: TableArray,
    action: int,
    skip_forced: bool,
    deals: bool,
    events: NDArray[np.int8],
    length: int,
    hand_start: int,
) -> tuple[int, int, int, int, int]:
    """`advance` as `play_on` does, and note each move. It stops early if `events` is full."""
    table = tables[0]
    while length + 2 <= len(events):
        seat = table.turn
        following = advance(table, action, skip_forced, deals)
        if action != NO_MOVE:
            events[length, 0], events[length, 1], events[length, 2] = seat, action, table.took
            length += 1
            if table.penalty != NO_PENALTY:
                events[length, 0], events[length, 1], events[length, 2] = seat, PENALTY, table.penalty
                length += 1
        if table.events == 0:
            hand_start = length
        if following == NO_MOVE:
            break
        action = following
    return length, hand_start, table.turn, table.legal, table.hands_played
