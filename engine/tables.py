"""Many tables in one array, and the few things that are done to them."""

from collections.abc import Sequence
from operator import attrgetter
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from .compiling.lone import lone_kernel
from .knowledge.features import observe
from .knowledge.guessing import guess_hidden_cards
from .knowledge.history import HISTORY_SHAPE, write_history
from .knowledge.layout import OBSERVATION_SIZES
from .rules.bags import MOST_COPIES
from .rules.cards import CARD_IN_SLOT
from .rules.dealer import earned, seat_players
from .rules.options import SEATS_SHOWN, Options, blank_table
from .rules.table import MAX_SEATS, TABLE, TableArray
from .rules.turn import NO_MOVE, by_choice, play_on, wins_at_once

Rows = NDArray[np.int64]
Actions = NDArray[np.int64]
Seeds = NDArray[np.uint64]
Observations = NDArray[np.float32]


class _Column:
    """One field of every row, as an array through which it can also be written."""

    def __init__(self, *path: str) -> None:
        self._path = path

    def __get__(self, tables: "Tables", _owner: type) -> NDArray[Any]:
        column = tables.array
        for field in self._path:
            column = column[field]
        return column

    def __set__(self, tables: "Tables", values: Any) -> None:
        self.__get__(tables, Tables)[...] = values


class Tables:
    """What `Game`, `Batch`, the environments, the arena, the trainer and search all stand on.

    `array` has a `Table` in each row. Nothing here checks its arguments: rows must exist and actions must be
    legal. Where `rows` may be left out, all are meant. `rules/table.py` says what each field holds.
    """

    # Options.
    players = _Column("players")
    is_match = _Column("is_match")
    manual_calls = _Column("manual_calls")
    draw_by_choice = _Column("rules", "draw_by_choice")
    rewards_points = _Column("rewards_points")
    asks_forced = _Column("asks_forced")
    missing = _Column("missing")

    # The game in play.
    seed = _Column("seed")
    legal = _Column("legal")  # As a set, which is empty once the game is over.
    turn = _Column("turn")
    phase = _Column("phase")
    moves = _Column("moves")  # Of this hand, as `max_moves` counts them.
    events = _Column("events")  # How many its history has had.
    winner = _Column("winner")

    # Tables × `MAX_SEATS`.
    hands = _Column("seats", "hand", "kinds")  # As sets, without their copies. They are hidden cards.
    hand_sizes = _Column("seats", "held")
    scores = _Column("seats", "score")

    # Totals over a table's life. A blocked or capped hand is still won, in a game with scores.
    hands_ended = _Column("hands_ended")
    hands_blocked = _Column("hands_blocked")  # By passes.
    hands_capped = _Column("hands_capped")  # At `max_moves`.
    total_moves = _Column("total_moves")  # Of the hands that ended.

    def __init__(self, array: TableArray, kinds: Sequence[Options]) -> None:
        self.array = array
        self.kinds = kinds
        """The options found among the rows. All are observed in the latest version that any needs."""
        widest = max(kinds, key=attrgetter("feature_version"))
        self.action_count, self.feature_version = widest.action_count, widest.feature_version

    @classmethod
    def blank(cls, kinds: Options | Sequence[Options], size: int) -> Self:
        """Tables with no cards yet, which take turns at `kinds`."""
        kinds = (kinds,) if isinstance(kinds, Options) else kinds
        one_each = np.frombuffer(b"".join(map(blank_table, kinds)), np.uint8)
        rows = np.tile(one_each, -(-size // len(kinds)))  # NumPy asks for huge pages, which are quicker.
        return cls(rows.view(TABLE)[:size], kinds)

    @classmethod
    def joined(cls, parts: Sequence["Tables"]) -> Self:
        array = np.frombuffer(bytearray().join(part.array.tobytes() for part in parts), TABLE)
        return cls(array, tuple(dict.fromkeys(kind for part in parts for kind in part.kinds)))

    def __len__(self) -> int:
        return len(self.array)

    @property
    def hands_went_out(self) -> NDArray[np.int32]:
        """Of `hands_ended`, the ones in which a seat laid its last card."""
        return self.hands_ended - self.hands_blocked - self.hands_capped

    def in_play(self) -> Rows:
        return np.flatnonzero(self.legal)

    def seat(self, rows: Rows, seeds: Seeds) -> None:
        """Begin new games, and leave them before their first hand."""
        _seat(self.array, rows, seeds)

    def deal(self, rows: Rows, seeds: Seeds, skip_forced: bool = True) -> None:
        """Deal the game that `Game` deals from each seed. With `skip_forced` it may be over at once."""
        self.seat(rows, seeds)
        self.play(rows, np.full(len(rows), NO_MOVE), skip_forced)

    def play(self, rows: Rows, actions: Actions, skip_forced: bool = True) -> None:
        """Play one action at each row. A match goes on to its next hand, and a finished game stays."""
        _play(self.array, rows, actions, skip_forced)

    def observe(self, rows: Rows | None = None, seats: Rows | None = None, version: int = 0) -> Observations:
        """What `seats` know, or the seats to move, in the tables' own feature version or another."""
        rows = self._or_all(rows)
        observations = np.empty((len(rows), OBSERVATION_SIZES[version or self.feature_version]), np.float32)
        _observe(self.array, rows, self._or_to_move(rows, seats), observations)
        return observations

    def history(self, rows: Rows | None = None, seats: Rows | None = None) -> NDArray[np.int8]:
        """Rows × 64 × 3: each hand's last events as `seats` saw them, or as the seats to move did."""
        rows = self._or_all(rows)
        histories = np.empty((len(rows), *HISTORY_SHAPE), np.int8)
        _history(self.array, rows, self._or_to_move(rows, seats), histories)
        return histories

    def by_choice(self, rows: Rows | None = None) -> NDArray[np.int64]:
        """The set of each table's legal moves that would be a draw or a pass by choice."""
        where = slice(None) if rows is None else rows
        return by_choice(self.legal[where], self.phase[where])

    def wins_at_once(self, rows: Rows, actions: Actions) -> NDArray[np.bool_]:
        """Whether each action wins a single hand: a last card that needs no cover and owes no call."""
        return _wins_at_once(self.array, rows, actions)

    def masks(self, rows: Rows | None = None) -> NDArray[np.bool_]:
        return masks_of(self.legal if rows is None else self.legal[rows], self.action_count)

    def state(self) -> Observations:
        """For critics: each seat's copies by card, which seat is to move, and then its observation."""
        seats = seats_in_state(self.feature_version)
        planes = np.ascontiguousarray(self.array["seats"]["hand"][:, :seats]).view(np.int64)
        hands = (planes.reshape(len(self), seats, MOST_COPIES, 1) >> CARD_IN_SLOT & 1).sum(axis=2)
        turn = self.turn[:, None] == np.arange(seats)
        return np.concatenate([hands.reshape(len(self), -1), turn, self.observe()], axis=1, dtype=np.float32)

    def earnings(self, rows: Rows, seats: Rows) -> NDArray[np.float32]:
        """The sum of each seat's rewards so far in its game."""
        return _earnings(self.array, rows, seats)

    def take(self, rows: Rows | None = None) -> Self:
        """Copies of these rows, which may repeat."""
        whole_rows = self.array.view(f"V{TABLE.itemsize}")  # Or NumPy copies field by field.
        return type(self)(whole_rows[self._or_all(rows)].view(TABLE), self.kinds)

    def guess(self, seeds: Seeds) -> NDArray[np.bool_]:
        """At every table, deal afresh all that the seat to move cannot see. Say where the guess fits."""
        return _guess(self.array, seeds)

    def _or_all(self, rows: Rows | None) -> Rows:
        return np.arange(len(self)) if rows is None else rows

    def _or_to_move(self, rows: Rows, seats: Rows | None) -> Rows:
        return self.turn[rows].astype(np.int64) if seats is None else seats


def seats_in_state(feature_version: int) -> int:
    return MAX_SEATS if feature_version >= 3 else SEATS_SHOWN


def masks_of(legal: NDArray[np.int64], action_count: int) -> NDArray[np.bool_]:
    """Sets of legal moves, as one row of flags each."""
    octets = np.ascontiguousarray(legal, "<i8").view(np.uint8).reshape(-1, 8)
    return np.unpackbits(octets, axis=1, count=action_count, bitorder="little").view(np.bool_)


@lone_kernel
def _seat(tables: TableArray, rows: Rows, seeds: Seeds) -> None:
    for index, row in enumerate(rows):
        seat_players(tables[row], seeds[index])


@lone_kernel
def _play(tables: TableArray, rows: Rows, actions: Actions, skip_forced: bool) -> None:
    for index, row in enumerate(rows):
        play_on(tables[row], actions[index], skip_forced)


@lone_kernel
def _observe(tables: TableArray, rows: Rows, seats: Rows, out: Observations) -> None:
    for index, row in enumerate(rows):
        observe(tables[row], seats[index], out[index])


@lone_kernel
def _history(tables: TableArray, rows: Rows, seats: Rows, out: NDArray[np.int8]) -> None:
    for index, row in enumerate(rows):
        write_history(tables[row], seats[index], out[index])


@lone_kernel
def _wins_at_once(tables: TableArray, rows: Rows, actions: Actions) -> NDArray[np.bool_]:
    wins = np.empty(len(rows), np.bool_)
    for index, row in enumerate(rows):
        wins[index] = wins_at_once(tables[row], actions[index])
    return wins


@lone_kernel
def _earnings(tables: TableArray, rows: Rows, seats: Rows) -> NDArray[np.float32]:
    earnings = np.empty(len(rows), np.float32)
    for index, row in enumerate(rows):
        earnings[index] = earned(tables[row], seats[index])
    return earnings


@lone_kernel
def _guess(tables: TableArray, seeds: Seeds) -> NDArray[np.bool_]:
    fits = np.empty(len(tables), np.bool_)
    for row in range(len(tables)):
        fits[row] = guess_hidden_cards(tables[row], seeds[row])
    return fits
