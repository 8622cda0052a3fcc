"""Many tables in one array, and the few things that are done to them."""

from collections.abc import Sequence
from typing import Self

import numpy as np
from numpy.typing import NDArray

from .compiling.jit import kernel
from .knowledge.features import OBSERVATION_SIZES, observe
from .knowledge.guessing import guess_hidden_cards
from .rules.cards import CARD_IN_SLOT
from .rules.dealer import earned, seat_players
from .rules.options import Options, blank_table
from .rules.table import MAX_SEATS, TABLE, TableArray
from .rules.turn import NO_MOVE, play_on

Rows = NDArray[np.int64]
Actions = NDArray[np.int64]
Seeds = NDArray[np.uint64]
Observations = NDArray[np.float32]


class Tables:
    """What `Game`, `Batch`, the environments, the arena, the trainer and search all stand on.

    `array` has a `Table` in each row. Nothing here checks its arguments: rows must exist and actions must be
    legal. Where `rows` may be left out, all are meant.
    """

    def __init__(self, array: TableArray, kinds: Sequence[Options]) -> None:
        self.array = array
        self.kinds = kinds
        """The options found among the rows. They share one action count and feature version."""
        self.action_count, self.feature_version = kinds[0].action_count, kinds[0].feature_version

    @classmethod
    def blank(cls, kinds: Options | Sequence[Options], size: int) -> Self:
        """Tables with no cards yet, which take turns at `kinds`."""
        kinds = (kinds,) if isinstance(kinds, Options) else kinds
        one_each = bytearray().join(map(blank_table, kinds))
        return cls(np.frombuffer(one_each * -(-size // len(kinds)), TABLE, size), kinds)

    @classmethod
    def joined(cls, parts: Sequence["Tables"]) -> Self:
        array = np.frombuffer(bytearray().join(part.array.tobytes() for part in parts), TABLE)
        return cls(array, tuple(dict.fromkeys(kind for part in parts for kind in part.kinds)))

    def __len__(self) -> int:
        return len(self.array)

    @property
    def legal(self) -> NDArray[np.int64]:
        """Each table's legal moves as a set, which is empty once its game is over."""
        return self.array["legal"]

    @property
    def turn(self) -> NDArray[np.int8]:
        return self.array["turn"]

    @property
    def winner(self) -> NDArray[np.int8]:
        return self.array["winner"]

    @property
    def scores(self) -> NDArray[np.int32]:
        """Tables × `MAX_SEATS`."""
        return self.array["seats"]["score"]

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
        _observe(self.array, rows, self.turn[rows].astype(np.int64) if seats is None else seats, observations)
        return observations

    def masks(self, rows: Rows | None = None) -> NDArray[np.bool_]:
        return masks_of(self.legal if rows is None else self.legal[rows], self.action_count)

    def state(self) -> Observations:
        """For critics: six seats' hands, which of them is to move, and then that seat's observation."""
        hands = self.array["seats"]["hand"][:, :, None] >> CARD_IN_SLOT & 1
        turn = self.turn[:, None] == np.arange(MAX_SEATS)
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


def masks_of(legal: NDArray[np.int64], action_count: int) -> NDArray[np.bool_]:
    """Sets of legal moves, as one row of flags each."""
    octets = np.ascontiguousarray(legal, "<i8").view(np.uint8).reshape(-1, 8)
    return np.unpackbits(octets, axis=1, count=action_count, bitorder="little").view(np.bool_)


@kernel
def _seat(tables: TableArray, rows: Rows, seeds: Seeds) -> None:
    for index, row in enumerate(rows):
        seat_players(tables[row], seeds[index])


@kernel
def _play(tables: TableArray, rows: Rows, actions: Actions, skip_forced: bool) -> None:
    for index, row in enumerate(rows):
        play_on(tables[row], actions[index], skip_forced)


@kernel
def _observe(tables: TableArray, rows: Rows, seats: Rows, out: Observations) -> None:
    for index, row in enumerate(rows):
        observe(tables[row], seats[index], out[index], False)


@kernel
def _earnings(tables: TableArray, rows: Rows, seats: Rows) -> NDArray[np.float32]:
    earnings = np.empty(len(rows), np.float32)
    for index, row in enumerate(rows):
        earnings[index] = earned(tables[row], seats[index])
    return earnings


@kernel
def _guess(tables: TableArray, seeds: Seeds) -> NDArray[np.bool_]:
    fits = np.empty(len(tables), np.bool_)
    for row in range(len(tables)):
        fits[row] = guess_hidden_cards(tables[row], seeds[row])
    return fits
