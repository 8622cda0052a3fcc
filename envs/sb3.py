"""Many tables as one Stable-Baselines3 `VecEnv`. This module needs torch, so nothing imports it for you."""

import time
from collections.abc import Sequence
from typing import Any

import gymnasium
import numpy as np
from numpy.typing import NDArray
from stable_baselines3.common.vec_env.base_vec_env import VecEnv, VecEnvIndices, VecEnvStepReturn

from ..engine.rules.options import Options
from ..engine.validation import seed_or_fresh
from .gym_env import EightsEnv
from .learner import Opponents
from .learner_tables import LearnerTables
from .rendering import checked_render_mode, render
from .spaces import observation_space_at
from .starts import refuse_position

__all__ = ["EightsVecEnv"]


class EightsVecEnv(VecEnv):
    """`num_envs` tables of the `game`, ready for `MaskablePPO`, with the learner in one seat of each.

    `opponent` plays the other seats: a name, the path of an `.onnx` file, an object with `act(view)`, or a
    list of them to draw from for each game. `seed` serves the first `reset`. `table` takes `players`,
    `match`, `calls`, `max_moves`, `rules` and `reward`.
    """

    def __init__(
        self,
        game: str = "crazy_eights",
        num_envs: int = 256,
        *,
        opponent: Opponents = "greedy",
        skip_forced: bool = True,
        render_mode: str | None = None,
        seed: int | None = None,
        **table: Any,
    ) -> None:
        options = Options(game, **table)
        self.render_mode = checked_render_mode(render_mode)
        self._tables = LearnerTables(options, num_envs, opponent, skip_forced, render_mode is not None)
        super().__init__(
            self._tables.size,
            observation_space_at(options),
            gymnasium.spaces.Discrete(options.action_count),
        )
        self.metadata = dict(EightsEnv.metadata)
        self._started = time.monotonic()
        if seed is not None:
            self.seed(seed_or_fresh(seed))

    def set_opponent(self, opponent: Opponents) -> None:
        """Play against this opponent, or one drawn from this list, from each table's next game on."""
        self._tables.set_opponent(opponent)

    def action_masks(self) -> NDArray[np.bool_]:
        """True for each legal action, one row a table."""
        return self._tables.masks()

    def reset(self) -> NDArray[np.float32]:
        """Deal every table again, and return the observations of the learner's first decisions."""
        for options in self._options:
            refuse_position(options)
        seed = self._seeds[0]
        self._tables.reset(None if seed is None else np.random.default_rng(seed))
        self._reset_seeds()
        self._reset_options()
        return self._present()

    def step_async(self, actions: NDArray[Any]) -> None:
        self._actions = actions

    def step_wait(self) -> VecEnvStepReturn:
        """Return the observations, rewards, dones and infos. A game that ended is already dealt again."""
        rewards, endings = self._tables.step(self._actions)
        dones = np.zeros(self.num_envs, np.bool_)
        dones[endings.rows] = True
        infos: list[dict[str, Any]] = [{} for _ in range(self.num_envs)]
        seconds = time.monotonic() - self._started
        for index, row in enumerate(endings.rows.tolist()):
            episode = {"r": float(endings.returns[index]), "l": int(endings.lengths[index]), "t": seconds}
            infos[row] = {
                "terminal_observation": endings.observations[index],
                "TimeLimit.truncated": False,
                "is_success": bool(endings.won[index]),
                "illegal_action": bool(endings.illegal[index]),
                "opponent": int(endings.opponents[index]),
                "episode": episode,  # As `Monitor` writes it.
            }
        return self._present(), rewards, dones, infos

    def render(self, mode: str | None = None) -> Any:
        if self.render_mode in ("ansi", "human") and mode in (None, self.render_mode):
            frames = self._frames()
            return "\n\n".join(frames) if self.render_mode == "ansi" else None
        return super().render(mode)

    def get_images(self) -> Sequence[NDArray[np.uint8] | None]:
        return self._frames() if self.render_mode == "rgb_array" else [None] * self.num_envs

    def close(self) -> None:
        """The tables hold nothing but memory."""

    def get_attr(self, attr_name: str, indices: VecEnvIndices = None) -> list[Any]:
        return [getattr(self, attr_name)] * len(list(self._get_indices(indices)))

    def set_attr(self, attr_name: str, value: Any, indices: VecEnvIndices = None) -> None:
        self._check_all(attr_name, indices)
        setattr(self, attr_name, value)

    def env_method(self, method_name: str, *args: Any, indices: VecEnvIndices = None, **kwargs: Any) -> Any:
        if method_name == "action_masks":
            masks = self.action_masks()
            return masks if indices is None else masks[list(self._get_indices(indices))]
        self._check_all(method_name, indices)
        return [getattr(self, method_name)(*args, **kwargs)] * self.num_envs

    def env_is_wrapped(
        self, wrapper_class: type[gymnasium.Wrapper], indices: VecEnvIndices = None
    ) -> list[bool]:
        return [False for _ in self._get_indices(indices)]

    def _present(self) -> NDArray[np.float32]:
        if self.render_mode == "human":
            self.render()
        return self._tables.observations()  # A new array each time: SB3 keeps the last one across a step.

    def _frames(self) -> list[Any]:
        return [render(self._tables.view(row), self.render_mode) for row in range(self.num_envs)]

    def _check_all(self, name: str, indices: VecEnvIndices) -> None:
        if sorted(self._get_indices(indices)) != list(range(self.num_envs)):
            raise ValueError(f"{name} is shared by all the tables; leave indices out")
