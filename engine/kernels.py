"""Compiled loops over chosen rows of an array of tables, for callers that run their own games.

Nothing here checks its arguments: rows must exist and actions must be legal.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from .features import OBSERVATION_SIZE, as_records, observe
from .jit import kernel
from .rules import earned, play, play_forced, play_on, start
from .table import TableArray

Rows = NDArray[np.int64]


@kernel
def start_games(tables: TableArray, rows: Rows, seeds: NDArray[np.uint64], skip_forced: bool) -> None:
    """Deal the game that `Game` deals from each seed. With `skip_forced` it may be over at once."""
    for index, row in enumerate(rows):
        start(tables[row], seeds[index])
        if skip_forced:
            play_forced(tables[row])


@kernel
def play_actions(tables: TableArray, rows: Rows, actions: NDArray[np.int64], skip_forced: bool) -> None:
    """Play one action at each row. A finished game stays as it ended."""
    for index, row in enumerate(rows):
        if skip_forced:
            play_on(tables[row], actions[index])
        else:
            play(tables[row], actions[index])


@kernel
def earnings_of(tables: TableArray, rows: Rows, seats: Rows) -> NDArray[np.float32]:
    """The sum of each seat's rewards so far in its game."""
    earnings = np.empty(len(rows), np.float32)
    for index, row in enumerate(rows):
        earnings[index] = earned(tables[row], seats[index])
    return earnings


def observations_of(tables: TableArray, rows: Rows, seats: Rows) -> NDArray[np.float32]:
    observations = np.empty((len(rows), OBSERVATION_SIZE), np.float32)
    _observe_rows(tables, rows, seats, as_records(observations))
    return observations


def masks_of(legal: NDArray[np.int64], action_count: int) -> NDArray[np.bool_]:
    """Sets of legal moves, as one row of flags each."""
    octets = np.ascontiguousarray(legal, "<i8").view(np.uint8).reshape(-1, 8)
    return np.unpackbits(octets, axis=1, count=action_count, bitorder="little").view(np.bool_)


@kernel
def _observe_rows(tables: TableArray, rows: Rows, seats: Rows, out: NDArray[Any]) -> None:
    for index, row in enumerate(rows):
        observe(tables[row], seats[index], out[index])
