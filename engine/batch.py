"""Many games at once, one decision a step."""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from .cpu import CpuTables
from .illegal import IllegalMove, refusal
from .options import DEFAULT_MAX_MOVES, Options, one_of, seed_or_fresh, whole_number
from .table import OVER, TABLE, TableArray

MAX_TABLES = 1_000_000


class Batch:
    """`size` tables with `Game`'s options, stepped together on the "cpu" or on "cuda".

    `observation`, `action_mask` and `turn` have one row a table, for the seat to move. They, and the arrays
    that `step` returns, are reused by every step. `reward` is "win" or, in Crazy Eights, "points".
    """

    def __init__(
        self,
        game: str = "crazy_eights",
        size: int = 1024,
        players: int = 2,
        seed: int | None = None,
        *,
        match: bool | None = None,
        calls: str | None = None,
        max_moves: int = DEFAULT_MAX_MOVES,
        reward: str = "win",
        device: str = "cpu",
    ) -> None:
        self._open([Options(game, players, match, calls, max_moves, reward)], size, seed, device, missing=0)

    @classmethod
    def _mixed(cls, kinds: Sequence[Options], size: int, seed: int, device: str, missing: Any) -> Self:
        """For training: tables of one game take turns at `kinds`, each doing without its `missing` keys."""
        self = cls.__new__(cls)
        self._open(kinds, size, seed, device, missing)
        return self

    def _open(self, kinds: Sequence[Options], size: int, seed: int | None, device: str, missing: Any) -> None:
        self.game = kinds[0].game
        self.size = whole_number("size", size, 1, MAX_TABLES)
        self.players = max(kind.players for kind in kinds)
        self.device = one_of("device", device, ("cpu", "cuda"))
        seeds = np.random.SeedSequence(seed_or_fresh(seed))

        tables = np.zeros(self.size, TABLE)
        for first, kind in enumerate(kinds):
            kind.apply_to(tables[first :: len(kinds)])
        tables["seed"] = seeds.generate_state(self.size, np.uint64)
        tables["missing"] = missing
        tables["phase"] = OVER  # So the first step only deals.
        self._arrays = _backend(device)(tables, self.players, kinds[0].action_count)
        self._arrays.step(self._arrays.turn)

    @property
    def observation(self) -> Any:
        return self._arrays.observation

    @property
    def action_mask(self) -> Any:
        return self._arrays.action_mask

    @property
    def turn(self) -> Any:
        return self._arrays.turn

    def step(self, actions: Any) -> tuple[Any, Any]:
        """Play one action at every table, and return `rewards` (size × players) and `done` (size).

        Forced moves are played, and a finished game is dealt again. An illegal action raises
        `IllegalMove` and changes no table.
        """
        actions = self._arrays.actions_from(actions)
        if actions.shape != (self.size,) or actions.dtype.kind not in "iu":
            found = f"{actions.dtype} of shape {actions.shape}"
            raise IllegalMove(f"actions must be {self.size} whole numbers, one a table, not {found}")
        row = self._arrays.first_illegal(actions)
        if row < self.size:
            action = int(self._arrays.to_host(actions)[row])
            known = 0 <= action < self.action_mask.shape[1]
            cause = refusal(self._tables(), row, action) if known else f"{self.game} has no action {action}"
            raise IllegalMove(f"table {row}: {cause}")
        self._arrays.step(actions)
        return self._arrays.rewards, self._arrays.done

    def _tables(self) -> TableArray:
        return self._arrays.to_host(self._arrays.tables)

    def _legal(self) -> NDArray[np.int64]:
        """Each table's legal moves, as a set."""
        return self._arrays.legal


def _backend(device: str) -> Any:
    if device == "cpu":
        return CpuTables
    from .cuda import CudaTables

    return CudaTables
