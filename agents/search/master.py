"""`master`: the champion, with search on top."""

import numpy as np

from ...engine.tables import Actions, Rows, Tables
from ...engine.validation import whole_number
from ..base import BuiltInAgent
from ..networks.champion import Champion
from .playouts import run_batched
from .racing import searches_at

DEFAULT_DEALS = 1024
MAX_DEALS = 100_000


class Master(BuiltInAgent):
    """Tries the champion's best few moves in up to `deals` guesses at the hidden cards."""

    name = "master"

    def __init__(self, seed: int | None = None, deals: int = DEFAULT_DEALS) -> None:
        super().__init__(seed)
        self.deals = whole_number("deals", deals, 1, MAX_DEALS)

    def _choose(self, tables: Tables, rows: Rows) -> Actions:
        champion, rngs = Champion(), [np.random.default_rng(self._salt()) for _ in rows]
        searches = searches_at(tables, rows, champion, rngs)
        found = run_batched((each.best_of(each.close_moves, self.deals) for each in searches), champion)
        return np.array([best.move for best in found], np.int64)
