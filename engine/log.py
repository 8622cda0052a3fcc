"""One table with a log of all that happens at it: the compiled half of `Game`."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from .bits import count, lowest
from .cards import CALL_NONE, DRAW, END, PENALTY
from .features import observe
from .jit import kernel
from .names import MOVES
from .rules import play
from .spread import write_bits
from .table import NO_PENALTY, TableArray

NO_ACTION = -1
_SILENT = (END, CALL_NONE)


class LoggedTable:
    def __init__(self, tables: TableArray) -> None:
        self.tables = tables
        self.turn = int(tables["turn"][0])
        self.legal = int(tables["legal"][0])
        self.hands_played = 0
        self._events = np.empty((256, 3), np.int8)  # Seat, move, cards taken.
        self._length = 0
        self._hand_start = 0

    def advance(self, action: int, skip_forced: bool) -> None:
        """Play a legal action, if there is one, and then any forced moves that are to be skipped."""
        while True:
            self._length, self._hand_start, self.turn, self.legal, self.hands_played = _advance(
                self.tables, action, skip_forced, self._events, self._length, self._hand_start
            )
            if self._length + 2 <= len(self._events):
                return
            self._events = np.concatenate([self._events, self._events])
            action = NO_ACTION

    def moves(self) -> list[str]:
        """Every move of the game."""
        return [MOVES[move] for move in self._events[: self._length, 1].tolist() if move != PENALTY]

    def history(self) -> list[dict[str, Any]]:
        """What every seat saw of this hand."""
        return [
            {"seat": seat, "move": "draw" if move == DRAW else "penalty", "took": took}
            if move in (DRAW, PENALTY)
            else {"seat": seat, "move": MOVES[move]}
            for seat, move, took in self._events[self._hand_start : self._length].tolist()
            if move not in _SILENT
        ]


@kernel
def observe_one(tables: TableArray, seat: int, out: NDArray[Any]) -> None:
    observe(tables[0], seat, out[0])


@kernel
def write_mask(legal: int, out: NDArray[np.int8]) -> None:
    write_bits(out, legal)


@kernel
def _advance(
    tables: TableArray, action: int, skip_forced: bool, events: NDArray[np.int8], length: int, hand_start: int
) -> tuple[int, int, int, int, int]:
    table = tables[0]
    while length + 2 <= len(events):
        if action == NO_ACTION:
            if not skip_forced or count(table.legal) != 1:
                break
            action = lowest(table.legal)
        seat = table.turn
        play(table, action)
        events[length, 0], events[length, 1], events[length, 2] = seat, action, table.took
        length += 1
        if table.penalty != NO_PENALTY:
            events[length, 0], events[length, 1], events[length, 2] = seat, PENALTY, table.penalty
            length += 1
        if table.moves == 0:  # That move dealt the next hand of a match.
            hand_start = length
        action = NO_ACTION
    return length, hand_start, table.turn, table.legal, table.hands_played
