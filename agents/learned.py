"""Opponents that were trained: any exported file, and the shipped champions."""

import functools
import math
import os
from abc import abstractmethod
from dataclasses import dataclass
from importlib.resources import files
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..engine.cards import CARDS, DRAW, PASS
from ..engine.kernels import Rows, masks_of, observations_of
from ..engine.options import ACTION_COUNTS, GAMES
from ..engine.rebuild import table_of
from ..engine.table import OPENING, TableArray
from .base import ONLY_ROW, Actions, BuiltInAgent
from .opponent_file import OpponentFile

MAX_TEMPERATURE = 100.0
_TIE = 1e-4  # Runtimes round differently, so logits this close are equal, and the first move is played.
_ROWS_AT_ONCE = 1024  # Bounds the memory, and keeps the network's layers in the processor's cache.


@dataclass(frozen=True)
class Advice:
    """A learned opponent's move, and what it thinks of the position."""

    move: str
    probabilities: dict[str, float]
    """By legal move: the policy at the agent's temperature or, when that is 0, at temperature 1."""
    win_chance: float | None
    """None if the file has no `value` output."""


class LearnedAgent(BuiltInAgent):
    """Plays its best move at temperature 0, and ever more loosely above it."""

    def __init__(self, seed: int | None, temperature: float) -> None:
        super().__init__(seed)
        self.temperature = checked_temperature(temperature)

    def advise(self, view: dict[str, Any]) -> Advice:
        """What `act` would play, with each legal move's probability and the chance of winning."""
        checked = self._decision_in(view)
        logits, values = self._evaluate(table_of(checked), ONLY_ROW)
        weights = np.exp((logits[0] - logits[0].max()) / (self.temperature or 1))
        return Advice(
            move=checked.spellings[int(self._sample(logits)[0])],
            probabilities={
                name: float(weights[move] / weights.sum()) for move, name in checked.spellings.items()
            },
            win_chance=None if values is None else float(values[0]),
        )

    @abstractmethod
    def _file_for(self, game: str) -> OpponentFile:
        """The network that plays `game`, or a `ValueError`."""

    def _check_game(self, game: str) -> None:
        self._file_for(game)

    def _choose(self, tables: TableArray, rows: Rows) -> Actions:
        actions = np.empty(len(rows), np.int64)
        for first in range(0, len(rows), _ROWS_AT_ONCE):
            part = slice(first, first + _ROWS_AT_ONCE)
            actions[part] = self._sample(self._evaluate(tables, rows[part])[0])
        return actions

    def _evaluate(
        self, tables: TableArray, rows: Rows
    ) -> tuple[NDArray[np.float64], NDArray[np.float32] | None]:
        game = GAMES[tables["game"][rows[0]]]
        _drop_draws_by_choice(tables, rows)
        observations = observations_of(tables, rows, tables["turn"][rows].astype(np.int64))
        masks = masks_of(tables["legal"][rows], ACTION_COUNTS[game])
        logits, values = self._file_for(game).run(observations, masks)
        if not np.isfinite(logits[masks]).all():
            raise ValueError(f"{self.name} gave a logit that is not a finite number")
        return np.where(masks, logits.astype(np.float64), -np.inf), values

    def _sample(self, logits: NDArray[np.float64]) -> Actions:
        if self.temperature:
            legal = np.isfinite(logits)
            logits = logits.copy()
            logits[legal] += self.temperature * self._rng.gumbel(size=np.count_nonzero(legal))
        return (logits >= logits.max(axis=1, keepdims=True) - _TIE).argmax(axis=1)


class ExportedAgent(LearnedAgent):
    def __init__(self, path: str | os.PathLike[str], seed: int | None, temperature: float) -> None:
        super().__init__(seed, temperature)
        self.name = os.fspath(path)
        self._file = OpponentFile(path)

    def _file_for(self, game: str) -> OpponentFile:
        if game != self._file.game:
            raise ValueError(f"game: this opponent plays {self._file.game}, not {game}")
        return self._file


class Champion(LearnedAgent):
    name = "champion"

    def _file_for(self, game: str) -> OpponentFile:
        return _shipped(game)


def checked_temperature(temperature: object) -> float:
    if (
        isinstance(temperature, Real)
        and math.isfinite(temperature)
        and 0 <= float(temperature) <= MAX_TEMPERATURE
    ):
        return float(temperature)
    raise ValueError(f"temperature must be a number from 0 to {MAX_TEMPERATURE:g}, not {temperature!r}")


@functools.cache
def _shipped(game: str) -> OpponentFile:
    return OpponentFile(str(files("eights.models") / f"{game}.onnx"))


def _drop_draws_by_choice(tables: TableArray, rows: Rows) -> None:
    """House rules may offer `draw` or `pass` beside an opening card. No network has met that: lay one."""
    legal = tables["legal"][rows]
    draws = 1 << DRAW | 1 << PASS
    by_choice = (tables["phase"][rows] == OPENING) & (legal & CARDS != 0) & (legal & draws != 0)
    tables["legal"][rows[by_choice]] &= ~draws
