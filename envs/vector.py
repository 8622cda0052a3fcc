"""Many tables as one Gymnasium vector environment."""

from collections.abc import Sequence
from typing import Any

import gymnasium
import numpy as np
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray

from ..engine.rules.options import Options
from ..engine.validation import checked_flag, whole_number
from .gym_env import EightsEnv
from .learner import Opponents
from .learner_tables import ENDLESS, Endings, LearnerTables
from .rendering import checked_render_mode, render
from .spaces import observation_space_at
from .starts import refuse_position

Array = NDArray[Any]


class EightsVectorEnv(VectorEnv[Array, Array, Array]):
    """`num_envs` tables with `EightsEnv`'s options. A game that ends is dealt again in the same step."""

    autoreset_mode = AutoresetMode.SAME_STEP
    metadata: dict[str, Any] = {**EightsEnv.metadata, "autoreset_mode": autoreset_mode}  # noqa: RUF012

    def __init__(
        self,
        game: str = "crazy_eights",
        num_envs: int = 1,
        *,
        opponent: Opponents = "greedy",
        skip_forced: bool = True,
        history: bool = False,
        render_mode: str | None = None,
        max_episode_steps: int | None = None,
        **table: Any,
    ) -> None:
        options = Options(game, **table)
        self.render_mode = checked_render_mode(render_mode)
        self._tables = LearnerTables(options, num_envs, opponent, skip_forced, render_mode is not None)
        self._tables.shows_history = checked_flag("history", history)
        if max_episode_steps not in (None, -1):  # Gymnasium's two ways to say that there is no limit.
            self._tables.most_steps = whole_number("max_episode_steps", max_episode_steps, 1, ENDLESS)
        self.num_envs = self._tables.size
        self.single_observation_space = observation_space_at(options)
        self.single_action_space = gymnasium.spaces.Discrete(options.action_count)
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)
        self.action_space = batch_space(self.single_action_space, self.num_envs)

    def set_opponent(self, opponent: Opponents) -> None:
        """Play against this opponent, or one drawn from this list, from each table's next game on."""
        self._tables.set_opponent(opponent)

    def reset(
        self, *, seed: int | Sequence[int | None] | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Array, dict[str, Any]]:
        """Deal every table again, and return the observations and the info. `seed` may be one a table."""
        if options and "reset_mask" in options:
            raise ValueError("reset_mask is not supported: a table is dealt again as soon as its game ends")
        refuse_position(options)
        if isinstance(seed, Sequence | np.ndarray):
            self._tables.reset_each(seed)
        else:
            super().reset(seed=seed)
            self._tables.reset(None if seed is None else self.np_random)
        return self._present()

    def step(self, actions: Array) -> tuple[Array, Array, Array, Array, dict[str, Any]]:
        """Play one action id a table. Returns the observations, rewards, terminations, truncations and info.

        Where a game ended, the info's `final_obs` and `final_info` tell how.
        """
        rewards, endings = self._tables.step(actions)
        observations, info = self._present()
        if len(endings.rows):
            info |= self._final_info(endings)
        terminated, truncated = self._at(endings, endings.terminated), self._at(endings, endings.truncated)
        return observations, rewards, terminated, truncated, info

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
        info = {
            "action_mask": self.action_masks().view(np.int8),
            "seat": self._tables.seats.copy(),
            "opponent": self._tables.opponents.copy(),
            "is_success": np.zeros(self.num_envs, np.bool_),  # These are games in play.
            "illegal_action": np.zeros(self.num_envs, np.bool_),
        }
        if self._tables.shows_history:
            info["history"] = self._tables.histories()
        return self._tables.observations(), _flagged(info, np.ones(self.num_envs, np.bool_))

    def _final_info(self, endings: Endings) -> dict[str, Any]:
        observations = np.full(self.num_envs, None, object)
        for row, observation in zip(endings.rows.tolist(), endings.observations, strict=True):
            observations[row] = observation
        outcome = {
            "is_success": self._at(endings, endings.won),
            "illegal_action": self._at(endings, endings.illegal),
            "opponent": self._at(endings, endings.opponents),
        }
        if endings.histories is not None:
            outcome["history"] = self._at(endings, endings.histories)
        ended = self._at(endings, endings.terminated | endings.truncated)
        return _flagged({"final_obs": observations, "final_info": _flagged(outcome, ended)}, ended)

    def _at(self, endings: Endings, values: Array) -> Array:
        """A value for every table, which is 0 where no game ended."""
        spread = np.zeros((self.num_envs, *values.shape[1:]), values.dtype)
        spread[endings.rows] = values
        return spread


def _flagged(info: dict[str, Any], present: Array) -> dict[str, Any]:
    """Gymnasium pairs each key of a vector info with a `_key` that says which tables have it."""
    return info | {f"_{key}": present.copy() for key in info}
