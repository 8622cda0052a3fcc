"""What a `Batch` does at one of its tables. The CPU and the GPU each wrap this in a loop of their own."""

from typing import Any, NamedTuple

import numpy as np

from .compiling.bits import has, substream
from .compiling.jit import hot_rule, rule, seldom
from .compiling.vectors import write_bits
from .knowledge.features import observe
from .knowledge.layout import OBSERVATION_SIZES
from .rules.dealer import earned, seat_players
from .rules.table import OVER, Table
from .rules.turn import NO_MOVE, play_on
from .tables import Tables

LOGGED_DECISIONS = 2000  # Of a hand. Memory is taken only for as many as some hand has had.
_PATIENCE = 1_000_000  # Forced moves in a row, over whole games, after which a table gives up dealing.


class Arrays(NamedTuple):
    """All that a batch holds, with a row for each table."""

    tables: Any
    observation: Any  # Its rows are empty if nobody will read them.
    action_mask: Any
    turn: Any
    rewards: Any
    done: Any
    legal: Any  # Packed together, so that checking actions is quick.
    log: Any  # Decisions × tables: the actions of the hands in play, from which a view is rebuilt.


def arrays_for(tables: Tables, observed: bool) -> Arrays:
    size, depth = len(tables), min(max(kind.max_moves for kind in tables.kinds), LOGGED_DECISIONS)
    return Arrays(
        tables=tables.array,
        observation=np.zeros((size, OBSERVATION_SIZES[tables.feature_version] * observed), np.float32),
        action_mask=np.zeros((size, tables.action_count), np.bool_),
        turn=np.zeros(size, np.int64),
        rewards=np.zeros((size, max(kind.players for kind in tables.kinds)), np.float32),
        done=np.zeros(size, np.bool_),
        legal=np.zeros(size, np.int64),
        log=np.zeros((depth, size | 64), np.int8),  # Or its rows would crowd one set of the CPU's cache.
    )


@rule
def is_accepted(legal: int, action: int) -> bool:
    """A finished table ignores its action."""
    return legal == 0 or (0 <= action < 64 and has(legal, action))


@hot_rule
def decide(arrays: Arrays, row: int, action: int, redeal: bool) -> bool:
    """Play the decision on show, if there is one yet, and pay for it. Then go on to the next.

    The table's rewards must be 0 beforehand. Return False if a redeal finds no decision, since nobody
    ever has a choice.
    """
    table, rewards = arrays.tables[row], arrays.rewards[row]
    decides = arrays.legal[row] != 0
    if decides:
        if table.decisions < len(arrays.log):
            arrays.log[table.decisions, row] = action
        table.decisions += 1

    counts_points = decides and table.rewards_points  # A win comes at the end, so none is earned before.
    if counts_points:
        _add_earnings(table, rewards, -1)
    hands_played = table.hands_played
    play_on(table, action if decides else NO_MOVE, not table.asks_forced)
    pays = decides and table.hands_played != hands_played
    if pays or counts_points:
        _add_earnings(table, rewards, 1)
    arrays.done[row] = pays and table.phase == OVER

    return not (table.phase == OVER and redeal) or _deal_again(table)


@hot_rule
def _add_earnings(table: Table, rewards: Any, sign: int) -> None:
    for seat in range(table.players):
        rewards[seat] += np.float32(sign) * earned(table, seat)


@hot_rule
def show(arrays: Arrays, row: int) -> None:
    """Write the table's next decision into the arrays that the caller reads."""
    table = arrays.tables[row]
    if arrays.observation.shape[1]:
        observe(table, table.turn, arrays.observation[row])
    write_bits(arrays.action_mask[row], table.legal)
    arrays.turn[row] = table.turn
    arrays.legal[row] = table.legal


@rule
def _deal_again(table: Table) -> bool:
    seldom()
    gives_up_at = table.total_moves + _PATIENCE
    while table.phase == OVER and table.total_moves < gives_up_at:
        seat_players(table, substream(table.seed ^ table.salt, -1))
        play_on(table, NO_MOVE, True)
    return table.phase != OVER
