"""`master`: the champion, with search on top."""

import numpy as np

from ...engine.tables import Actions, Rows, Tables
from ...engine.validation import whole_number
from ..base import BuiltInAgent
from ..networks.champion import Champion
from .playouts import side_by_side
from .racing import searches_at

DEFAULT_DEALS = 1024
MAX_DEALS = 100_000
LONG_HAND = 100
"""In events. Where seats may draw by choice, search drags such a hand out, and the champion alone ends it."""


class Master(BuiltInAgent):
    """Tries the champion's best few moves in up to `deals` guesses at the hidden cards."""

    name = "master"

    def __init__(self, seed: int | None = None, deals: int = DEFAULT_DEALS) -> None:
        super().__init__(seed)
        self.deals = whole_number("deals", deals, 1, MAX_DEALS)
        self.model = Champion()

    def choose(self, tables: Tables, rows: Rows) -> Actions:
        if not len(rows):
            return np.empty(0, np.int64)
        rngs = [np.random.default_rng(self._salt()) for _ in rows]
        searches = searches_at(tables, rows, self.model, rngs)
        drags_on = tables.draw_by_choice[rows] & (tables.events[rows] > LONG_HAND)
        budgets = np.where(drags_on, 0, self.deals).tolist()
        searching = (
            each.best_of(each.close_moves, deals) for each, deals in zip(searches, budgets, strict=True)
        )
        found = side_by_side(searching, self.model)
        return np.array([best.move for best in found], np.int64)
