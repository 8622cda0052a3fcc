"""Either game as a PettingZoo environment, in which the seats act one at a time."""

import random
import reprlib
from typing import Any

import gymnasium
import numpy as np
from gymnasium.spaces import Box, Dict, Discrete
from numpy.typing import NDArray
from pettingzoo import AECEnv
from pettingzoo.utils import wrappers

from ..engine import FEATURES, Game
from ..engine.rules.options import DEFAULT_MAX_MOVES, Options
from ..engine.rules.table import MAX_CARDS, MAX_SEATS
from ..engine.validation import seed_or_fresh
from .rendering import RENDER_FPS, RENDER_MODES, checked_render_mode, render
from .spaces import observation_space

_NUMPY = (np.integer, np.ndarray)


class EightsAECEnv(AECEnv):
    """One `Game` an episode, held in `game`. Agent `player_N` sits in seat N.

    With `skip_forced`, agents are asked only when they have a choice. `seed` serves a first `reset` that
    is given none.
    """

    def __init__(
        self,
        game: str,
        players: int = 2,
        *,
        seed: int | None = None,
        match: bool | None = None,
        calls: str | None = None,
        max_moves: int = DEFAULT_MAX_MOVES,
        reward: str = "win",
        skip_forced: bool = True,
        render_mode: str | None = None,
    ) -> None:
        self._options = Options(game, players, match, calls, max_moves, reward)
        if not isinstance(skip_forced, bool | np.bool_):
            raise ValueError(f"skip_forced must be True or False, not {reprlib.repr(skip_forced)}")
        self._skip_forced = bool(skip_forced)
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
        actions = self._options.action_count
        self.action_spaces = {agent: Discrete(actions) for agent in self._seats}
        self.observation_spaces = {
            agent: Dict(observation=observation_space(), action_mask=Box(0, 1, (actions,), np.int8))
            for agent in self._seats
        }
        high = np.concatenate([np.ones(MAX_SEATS * (MAX_CARDS + 1), np.float32), observation_space().high])
        self.state_space = Box(np.zeros_like(high), high, dtype=np.float32)

    def observation_space(self, agent: str) -> gymnasium.Space:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> gymnasium.Space:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        """Deal the game that `Game` deals from `seed`; without one, the next game of the sequence."""
        if seed is not None:
            self._seed_games(seed)
        self.game = self._deal()
        while self.game.over:  # It was all forced moves.
            self.game = self._deal()

        self.agents = self.possible_agents.copy()
        self.agent_selection = self.possible_agents[self.game.turn]
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}
        self._paid = np.zeros(len(self.agents))
        self._hands_paid = 0
        self._has_rewards = False
        if self.render_mode == "human":
            self.render()

    def step(self, action: Any) -> None:
        """Play an action id, or raise `IllegalMove` and change nothing."""
        agent, game = self.agent_selection, self.game
        if self.terminations[agent] or self.truncations[agent]:
            self._was_dead_step(action)
            return
        game.step(action.tolist() if isinstance(action, _NUMPY) else action, self._skip_forced)

        self._cumulative_rewards[agent] = 0.0
        if game.hands_played != self._hands_paid:
            self._pay()
        elif self._has_rewards:
            self.rewards = dict.fromkeys(self.agents, 0.0)
            self._has_rewards = False
        self.agent_selection = self.possible_agents[game.turn]
        if self.render_mode == "human":
            self.render()

    def observe(self, agent: str) -> dict[str, NDArray[Any]]:
        seat = self._seats[agent]
        return {"observation": self.game.observation(seat), "action_mask": self.game.action_mask(seat)}

    def state(self) -> NDArray[np.float32]:
        """For critics: six seats' hands, which of them is to move, and then that seat's observation."""
        observations = np.array([self.game.observation(seat) for seat in range(self.game.players)])
        hands = np.zeros((MAX_SEATS, MAX_CARDS), np.float32)
        hands[: len(observations)] = observations[:, FEATURES["hand"]]
        turn = np.arange(MAX_SEATS) == self.game.turn
        return np.concatenate([hands.ravel(), turn, observations[self.game.turn]])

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

    def _deal(self) -> Game:
        game = Game.of(self._options, self._next_seed)
        self._next_seed = self._seeds.getrandbits(53)
        if self._skip_forced:
            game.skip_forced()
        return game

    def _pay(self) -> None:
        """Settle every hand that has ended since the last payment. There may be several."""
        earned = self._earnings()
        self.rewards = dict(zip(self.agents, (earned - self._paid).tolist(), strict=True))
        self._accumulate_rewards()
        self._paid, self._hands_paid, self._has_rewards = earned, self.game.hands_played, True
        if self.game.over:
            self.terminations = dict.fromkeys(self.agents, True)

    def _earnings(self) -> NDArray[np.float64]:
        """The sum of each seat's rewards in this game so far."""
        game = self.game
        if self._options.reward == "points":
            return np.array(game.log.by_seat("net_points")) / self._options.target
        earned = np.zeros(game.players)
        if (winner := game.winner) is not None:
            earned[:] = -1 / (game.players - 1)
            earned[winner] = 1
        return earned


def wrapped(env: EightsAECEnv) -> AECEnv:
    forgiving = wrappers.TerminateIllegalWrapper(env, illegal_reward=-1)
    return wrappers.OrderEnforcingWrapper(wrappers.AssertOutOfBoundsWrapper(forgiving))
