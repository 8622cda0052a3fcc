"""Many tables as one Gymnasium vector environment."""

from typing import Any

import gymnasium
import numpy as np
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray

from ..engine.rules.options import DEFAULT_MAX_MOVES, Options
from .gym_env import EightsEnv
from .learner_tables import Endings, LearnerTables
from .opponents import Opponents
from .rendering import checked_render_mode, render
from .spaces import observation_space

Array = NDArray[Any]


class EightsVectorEnv(VectorEnv[Array, Array, Array]):
    """`num_envs` tables with `EightsEnv`'s options. A game that ends is dealt again in the same step."""

    metadata: dict[str, Any] = {**EightsEnv.metadata, "autoreset_mode": AutoresetMode.SAME_STEP}  # noqa: RUF012

    def __init__(
        self,
        game: str = "crazy_eights",
        num_envs: int = 1,
        *,
        opponent: Opponents = "greedy",
        players: int = 2,
        match: bool | None = None,
        calls: str | None = None,
        max_moves: int = DEFAULT_MAX_MOVES,
        reward: str = "win",
        skip_forced: bool = True,
        render_mode: str | None = None,
    ) -> None:
        options = Options(game, players, match, calls, max_moves, reward)
        self.render_mode = checked_render_mode(render_mode)
        self._tables = LearnerTables(options, num_envs, opponent, skip_forced, render_mode is not None)
        self.num_envs = self._tables.size
        self.single_observation_space = observation_space()
        self.single_action_space = gymnasium.spaces.Discrete(options.action_count)
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)
        self.action_space = batch_space(self.single_action_space, self.num_envs)

    def set_opponent(self, opponent: Opponents) -> None:
        """Play against this opponent, or one drawn from this list, from each table's next game on."""
        self._tables.set_opponent(opponent)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Array, dict[str, Any]]:
        if options and "reset_mask" in options:
            raise ValueError("reset_mask is not supported: a table is dealt again as soon as its game ends")
        super().reset(seed=seed)
        self._tables.reset(None if seed is None else self.np_random)
        return self._present()

    def step(self, actions: Array) -> tuple[Array, Array, Array, Array, dict[str, Any]]:
        rewards, endings = self._tables.step(actions)
        terminated = self._at(endings.rows, True)
        observations, info = self._present()
        if len(endings.rows):
            info |= self._final_info(endings, terminated)
        return observations, rewards, terminated, np.zeros(self.num_envs, np.bool_), info

    def action_masks(self) -> NDArray[np.bool_]:
        """True for each legal action, one row a table."""
        return self._tables.masks()

    def render(self) -> tuple[Any, ...] | None:
        """Each table as the learner sees it."""
        if self.render_mode is None:
            gymnasium.logger.warn("render() shows nothing, since the environment has no render_mode")
            return None
        return tuple(render(self._tables.view(row), self.render_mode) for row in range(self.num_envs))

    def _present(self) -> tuple[Array, dict[str, Any]]:
        if self.render_mode == "human":
            self.render()
        info = {"action_mask": self.action_masks().view(np.int8), "seat": self._tables.seats.copy()}
        return self._tables.observations(), _flagged(info, np.ones(self.num_envs, np.bool_))

    def _final_info(self, endings: Endings, ended: Array) -> dict[str, Any]:
        observations = np.full(self.num_envs, None, object)
        for row, observation in zip(endings.rows.tolist(), endings.observations, strict=True):
            observations[row] = observation
        outcome = {
            "is_success": self._at(endings.rows, endings.won),
            "illegal_action": self._at(endings.rows, endings.illegal),
        }
        return _flagged({"final_obs": observations, "final_info": _flagged(outcome, ended)}, ended)

    def _at(self, rows: Array, values: Array | bool) -> Array:
        flags = np.zeros(self.num_envs, np.bool_)
        flags[rows] = values
        return flags


def _flagged(info: dict[str, Any], present: Array) -> dict[str, Any]:
    """Gymnasium pairs each key of a vector info with a `_key` that says which tables have it."""
    return info | {f"_{key}": present.copy() for key in info}
