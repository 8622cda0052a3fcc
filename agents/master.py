"""`master`: the champion, with search on top."""

from typing import Any

import numpy as np

from ..engine.tables import Actions, Rows, Tables
from ..engine.validation import whole_number
from .base import BuiltInAgent
from .search import Search

DEFAULT_DEALS = 1024
MAX_DEALS = 100_000


class Master(BuiltInAgent):
    name = "master"
    reads_history = True

    def __init__(self, seed: int | None = None, deals: int = DEFAULT_DEALS) -> None:
        super().__init__(seed)
        self.deals = whole_number("deals", deals, 1, MAX_DEALS)

    def act(self, view: dict[str, Any]) -> str:
        checked = self._decision_in(view)
        return checked.spellings[Search.of(checked, self._chance()).best_move(self.deals)]

    def choose(self, tables: Tables, rows: Rows) -> Actions:
        """A bare table keeps no history, so the belief has only what the rules prove."""
        searches = (Search(tables.take(np.array([row])), self._chance()) for row in rows)
        return np.array([search.best_move(self.deals) for search in searches], np.int64)

    def _chance(self) -> np.random.Generator:
        return np.random.default_rng(self._salt())
