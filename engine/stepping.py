"""What a `Batch` does at one of its tables. The CPU and the GPU each wrap these in a loop of their own."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from .bits import has, substream
from .features import Observation, observe
from .jit import hot_rule, rule
from .rules import earned, play_forced, play_on, start
from .spread import write_bits
from .table import OVER, Table


@rule
def is_legal(legal: int, action: int) -> bool:
    return 0 <= action < 64 and has(legal, action)


@hot_rule
def decide(table: Table, action: int, rewards: NDArray[np.float32]) -> bool:
    """Play one decision and pay for it. Return whether it ended the game."""
    for seat in range(table.players):
        rewards[seat] = earned(table, seat)
    play_on(table, action)
    for seat in range(table.players):
        rewards[seat] = earned(table, seat) - rewards[seat]
    return table.phase == OVER


@hot_rule
def present(table: Table, observation: Observation, mask: NDArray[Any]) -> None:
    """Show the next decision, dealing new games until there is one."""
    while table.phase == OVER:
        start(table, substream(table.seed, -1))
        play_forced(table)
    observe(table, table.turn, observation)
    write_bits(mask, table.legal)
