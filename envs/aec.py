"""Any of the games as a PettingZoo environment, in which the seats act one at a time."""

import random
from collections.abc import Iterator
from typing import Any

import gymnasium
import numpy as np
from gymnasium.spaces import Box, Dict, Discrete
from numpy.typing import NDArray
from pettingzoo import AECEnv
from pettingzoo.utils import wrappers

from ..engine.compiling.lone import lone_kernel
from ..engine.compiling.vectors import write_bits
from ..engine.knowledge.features import observe
from ..engine.knowledge.layout import OBSERVATION_SIZES
from ..engine.rules.options import Options
from ..engine.rules.table import TableArray
from ..engine.validation import checked_flag, seed_or_fresh
from .rendering import RENDER_FPS, RENDER_MODES, checked_render_mode, render
from .spaces import history_space, observation_space_at, state_space_at
from .starts import games_to_try, position_in

_PLAIN_NUMBERS = (np.int64, int)
_FLOAT32, _INT8 = np.dtype(np.float32), np.dtype(np.int8)


class EightsAECEnv(AECEnv):
    """One `Game` an episode, held in `game`. Agent `player_N` sits in seat N.

    With `skip_forced`, agents are asked only when they have a choice. `seed` serves a first `reset` that
    is given none. An observation is a dict of `observation`, `action_mask` and, if asked for, `history`.
    With `flat` it is the bare array, and the other keys are in the agent's info.
    """

    def __init__(
        self,
        game: str,
        players: int = 2,
        *,
        seed: int | None = None,
        skip_forced: bool = True,
        flat: bool = False,
        history: bool = False,
        render_mode: str | None = None,
        **table: Any,
    ) -> None:
        self._options = Options(game, players, **table)
        self._skip_forced, self._flat = checked_flag("skip_forced", skip_forced), checked_flag("flat", flat)
        self._shows_history = checked_flag("history", history)
        self._seed_games(seed)
        self.render_mode = checked_render_mode(render_mode)
        self.metadata = {
            "name": f"{game}_v0",
            "render_modes": list(RENDER_MODES),
            "render_fps": RENDER_FPS,
            "is_parallelizable": False,
        }

        self.possible_agents = [f"player_{seat}" for seat in range(players)]
        self._seats = {agent: seat for seat, agent in enumerate(self.possible_agents)}
        self._action_count = self._options.action_count
        self._observation_size = OBSERVATION_SIZES[self._options.feature_version]
        self.action_spaces = {agent: Discrete(self._action_count) for agent in self._seats}
        self.observation_spaces = {agent: self._new_observation_space() for agent in self._seats}
        self.state_space = state_space_at(self._options)

    def observation_space(self, agent: str) -> gymnasium.Space:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> gymnasium.Space:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        """Deal the game that `Game` deals from `seed`; without one, the next game of the sequence.

        `options` may hold a `position` to begin from: the arguments of `Game.from_position`.
        """
        if seed is not None:
            self._seed_games(seed)
        for game in games_to_try(self._options, position_in(options), self._take_seed):
            if self._skip_forced:
                game.skip_forced()
            if not game.over:
                break
        self.game = game

        self.agents = self.possible_agents.copy()
        self.agent_selection = self.possible_agents[self.game.turn]
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}
        self._paid = [0.0] * len(self.agents)
        self._hands_paid = 0
        self._has_rewards = False
        if self._flat:
            self._fill_infos()
        if self.render_mode == "human":
            self.render()

    def step(self, action: Any) -> None:
        """Play an action id, or raise `IllegalMove` and change nothing."""
        agent, log = self.agent_selection, self.game.log
        if self.terminations[agent] or self.truncations[agent]:
            self._was_dead_step(action)
            return
        if type(action) in _PLAIN_NUMBERS and 0 <= (move := int(action)) < 64 and log.legal >> move & 1:
            log.advance(move, self._skip_forced)  # The usual case, without the calls that check the others.
        else:
            is_numpy = isinstance(action, np.integer | np.ndarray)
            self.game.step(action.tolist() if is_numpy else action, self._skip_forced)

        self._cumulative_rewards[agent] = 0.0
        if log.hands_played != self._hands_paid:
            self._pay()
        elif self._has_rewards:
            self.rewards = dict.fromkeys(self.agents, 0.0)
            self._has_rewards = False
        self.agent_selection = self.possible_agents[log.turn]
        if self._flat:
            self._fill_infos()
        if self.render_mode == "human":
            self.render()

    def agent_iter(self, max_iter: int = 2**63) -> Iterator[str]:
        """PettingZoo's own, as a generator, which is quicker than its class."""
        while self.agents and max_iter > 0:
            max_iter -= 1
            yield self.agent_selection

    def observe(self, agent: str) -> Any:
        """Return what this agent knows, in new arrays. Its mask is all 0 unless it is to move."""
        # `Game.observation` and `Game.action_mask` in one compiled call, and without their checks.
        observation, mask = np.empty(self._observation_size, _FLOAT32), np.empty(self._action_count, _INT8)
        _show(self.game.log.table.array, self._seats[agent], observation, mask)
        if self._flat:
            return observation
        shown = {"observation": observation, "action_mask": mask}
        if self._shows_history:
            shown["history"] = self.game.history(self._seats[agent])
        return shown

    def state(self) -> NDArray[np.float32]:
        """For critics: every seat's hand, which of them is to move, and then that seat's observation."""
        return self.game.log.table.state()[0]

    def render(self) -> str | NDArray[np.uint8] | None:
        """The table as the seat to move sees it."""
        if self.render_mode is None:
            gymnasium.logger.warn("render() shows nothing unless the environment is given a render_mode")
            return None
        return render(self.game.view(self.game.turn), self.render_mode)

    def close(self) -> None:
        """There is no window to close."""

    def _seed_games(self, seed: int | None) -> None:
        self._next_seed = seed_or_fresh(seed)
        self._seeds = random.Random(self._next_seed)

    def _take_seed(self) -> int:
        seed, self._next_seed = self._next_seed, self._seeds.getrandbits(53)
        return seed

    def _new_observation_space(self) -> gymnasium.Space:
        numbers = observation_space_at(self._options)
        if self._flat:
            return numbers
        space = Dict(observation=numbers, action_mask=Box(0, 1, (self._action_count,), np.int8))
        if self._shows_history:
            space["history"] = history_space(self._options.feature_version)
        return space

    def _fill_infos(self) -> None:
        """With what a flat observation leaves out."""
        self.infos = {agent: {} for agent in self.agents}
        for agent, info in self.infos.items():
            info["action_mask"] = self.game.action_mask(self._seats[agent])
            if self._shows_history:
                info["history"] = self.game.history(self._seats[agent])

    def _pay(self) -> None:
        """Settle every hand that has ended since the last payment. There may be several."""
        earned = self._earnings()
        self.rewards = {agent: earned[seat] - self._paid[seat] for agent, seat in self._seats.items()}
        self._accumulate_rewards()
        self._paid, self._hands_paid, self._has_rewards = earned, self.game.hands_played, True
        if self.game.over:
            self.terminations = dict.fromkeys(self.agents, True)

    def _earnings(self) -> list[float]:
        """The sum of each seat's rewards in this game so far, in double precision."""
        players = self._options.players
        if self._options.reward == "points":
            return [points / self._options.target for points in self.game.log.by_seat("net_points")]
        if (winner := self.game.winner) is None:
            return [0.0] * players
        return [1.0 if seat == winner else -1 / (players - 1) for seat in range(players)]


@lone_kernel
def _show(tables: TableArray, seat: int, observation: NDArray[np.float32], mask: NDArray[np.int8]) -> None:
    table = tables[0]
    observe(table, seat, observation)
    write_bits(mask, table.legal if seat == table.turn else 0)


def wrapped(env: EightsAECEnv) -> AECEnv:
    forgiving = wrappers.TerminateIllegalWrapper(env, illegal_reward=-1)
    return wrappers.OrderEnforcingWrapper(wrappers.AssertOutOfBoundsWrapper(forgiving))
