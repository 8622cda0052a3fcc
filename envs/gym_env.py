"""One seat at one table, as a Gymnasium environment."""

from typing import Any

import gymnasium
import numpy as np
from gymnasium.error import ResetNeeded
from numpy.typing import NDArray

from ..agents.base import ONLY_ROW
from ..agents.seating import SeatedGame
from ..engine import Game, IllegalMove
from ..engine.rules.options import Options
from ..engine.validation import checked_flag, whole_number
from .learner import ILLEGAL_REWARD, MaskWarning, Opponents, pool_of, reseed
from .rendering import RENDER_FPS, RENDER_MODES, checked_render_mode, render
from .spaces import observation_space_at
from .starts import games_to_try, position_in

Observation = NDArray[np.float32]


class EightsEnv(gymnasium.Env[Observation, Any]):
    """The learner takes one `seat` of the `game`, and the next seat after each reset.

    `opponent` plays all the others: a name, the path of an `.onnx` file, an object with `act(view)`, or a
    list of them to draw from for each game. An action that the mask forbids ends the game with -1.
    `table` takes `players`, `match`, `calls`, `max_moves`, `rules` and `reward`.

    Every info has `action_mask`, `seat`, `opponent`, `is_success` and `illegal_action`, and with `history`
    also the hand's last events, as `Game.history` gives them.
    """

    metadata: dict[str, Any] = {"render_modes": list(RENDER_MODES), "render_fps": RENDER_FPS}  # noqa: RUF012
    game: Game

    def __init__(
        self,
        game: str = "crazy_eights",
        *,
        opponent: Opponents = "greedy",
        skip_forced: bool = True,
        history: bool = False,
        render_mode: str | None = None,
        **table: Any,
    ) -> None:
        self._options = Options(game, **table)
        self._skip_forced = checked_flag("skip_forced", skip_forced)
        self._shows_history = checked_flag("history", history)
        self.render_mode = checked_render_mode(render_mode)
        self.observation_space = observation_space_at(self._options)
        self.action_space = gymnasium.spaces.Discrete(self._options.action_count)
        self.seat = -1
        self._live = False
        self._mask_warning = MaskWarning()
        self.set_opponent(opponent)

    def set_opponent(self, opponent: Opponents) -> None:
        """Play against this opponent, or one drawn from this list, from the next game on."""
        self._pool = pool_of(opponent, self._options)
        reseed(self._pool, self.np_random)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        """Deal a game, and return the observation and the info of the learner's first decision.

        `options` may hold a `position`, in which the learner takes the seat to move.
        """
        super().reset(seed=seed)
        self._live = False
        if seed is not None:
            reseed(self._pool, self.np_random)
        # A seed fixes the seat as well, in such a way that successive seeds rotate it too.
        self.seat = (self.seat + 1 if seed is None else seed) % self._options.players
        self._opponent_index = int(self.np_random.integers(len(self._pool)))
        opponent, position = self._pool[self._opponent_index], position_in(options)
        for game in games_to_try(self._options, position, lambda: int(self.np_random.integers(2**53))):
            self.game, self.seat = game, self.seat if position is None else game.turn
            agents = [None if seat == self.seat else opponent for seat in range(self.game.players)]
            self._seated = SeatedGame(self.game, agents, self._skip_forced)
            self._seated.let_agents_move(ONLY_ROW)
            if not self.game.over:
                break
        self._paid = 0.0
        self._live = True
        return self._present()

    def step(self, action: Any) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        """Play an action id and the opponents' replies, up to the learner's next decision.

        Returns the observation, the reward, whether the game has ended, False, and the info.
        """
        if not self._live:
            raise ResetNeeded("no game is in play; call reset() first")
        action = self._checked(action)
        is_legal = bool(self.game.log.legal >> action & 1)
        if not is_legal:
            self._mask_warning.give()
        self._live = False  # And so it stays if a user's opponent raises.
        reward = self._play(action) if is_legal else ILLEGAL_REWARD
        self._live = is_legal and not self.game.over
        observation, info = self._present(illegal_action=not is_legal)
        return observation, reward, not self._live, False, info

    def action_masks(self) -> NDArray[np.bool_]:
        """True for each legal action. All false when no game is in play."""
        if not self._live:
            return np.zeros(self._options.action_count, np.bool_)
        return self.game.action_mask(self.seat).view(np.bool_)

    def render(self) -> Any:
        """The table as the learner sees it."""
        if self.render_mode is None:
            gymnasium.logger.warn("render() shows nothing, since the environment has no render_mode")
            return None
        if not hasattr(self, "game"):
            raise ResetNeeded("there is no game to show; call reset() first")
        return render(self.game.view(self.seat), self.render_mode)

    def _play(self, action: int) -> float:
        """Play on to the learner's next turn, and return what it earned on the way."""
        self.game.step(action, self._skip_forced)
        self._seated.let_agents_move(ONLY_ROW)
        earned = float(self.game.log.table.earnings(ONLY_ROW, np.array([self.seat], np.int64))[0])
        reward, self._paid = earned - self._paid, earned
        return reward

    def _present(self, illegal_action: bool = False) -> tuple[Observation, dict[str, Any]]:
        if self.render_mode == "human":
            self.render()
        info = {
            "action_mask": self.action_masks().view(np.int8),
            "seat": self.seat,
            "opponent": self._opponent_index,
            "is_success": self.game.winner == self.seat,
            "illegal_action": illegal_action,
        }
        if self._shows_history:
            info["history"] = self.game.history(self.seat)
        return self.game.observation(self.seat), info

    def _checked(self, action: Any) -> int:
        if getattr(action, "shape", None) == ():  # What `predict` and torch's `sample` return.
            action = action.item()
        try:
            return whole_number("an action", action, 0, self._options.action_count - 1)
        except ValueError as error:
            raise IllegalMove(str(error)) from None
