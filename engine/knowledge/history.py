"""The last events of a hand, as the numbers that a network reads."""

from typing import Any

from ..compiling.bits import has
from ..compiling.jit import rule
from ..rules.table import KEPT_EVENTS, Table
from .layout import NO_HISTORY

HISTORY_SHAPE = (KEPT_EVENTS, 3)
"""Events × their seat, move and cards taken."""
NO_EVENT = -1


@rule
def write_history(table: Table, seat: int, out: Any) -> None:
    """Fill `out`, of `HISTORY_SHAPE` and any signed type: newest last, with seats counted up from `seat`."""
    events = 0 if has(table.missing, NO_HISTORY) else table.events
    for place in range(KEPT_EVENTS):
        number = events - KEPT_EVENTS + place
        if number < 0:
            out[place, 0] = out[place, 1] = out[place, 2] = NO_EVENT
        else:
            event = table.history[number % KEPT_EVENTS]
            out[place, 0] = event.seat - seat + (table.players if event.seat < seat else 0)
            out[place, 1] = event.move
            out[place, 2] = event.took
