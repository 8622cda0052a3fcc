"""Many tables with the learner in one seat of each: the core of both vector environments."""

from typing import Any, NamedTuple

import numpy as np
from gymnasium.error import ResetNeeded
from numpy.typing import NDArray

from ..agents import Agent, BuiltInAgent
from ..engine import Game, IllegalMove
from ..engine.batch import MAX_TABLES
from ..engine.rules.options import Options
from ..engine.tables import Rows, Tables
from ..engine.validation import checked_flag, whole_number
from .opponents import Opponents, action_from_view, pool_of, reseed

ILLEGAL_REWARD = -1.0


class Endings(NamedTuple):
    """The games that one step ended, as they stood before their tables were dealt again."""

    rows: Rows
    observations: NDArray[np.float32]
    won: NDArray[np.bool_]
    illegal: NDArray[np.bool_]
    returns: NDArray[np.float32]
    lengths: NDArray[np.int64]


class LearnerTables:
    """Between calls, every table waits for the learner's decision."""

    def __init__(
        self, options: Options, size: int, opponent: Opponents, skip_forced: bool, for_viewing: bool
    ) -> None:
        self.options = options
        self.size = whole_number("num_envs", size, 1, MAX_TABLES)
        self.seats = np.zeros(self.size, np.int64)
        self._skip_forced = checked_flag("skip_forced", skip_forced)
        self._for_viewing = for_viewing
        self._rows = np.arange(self.size)
        self._tables = Tables.blank(options, self.size)
        self._paid = np.zeros(self.size, np.float32)
        self._lengths = np.zeros(self.size, np.int64)
        self._live = False
        self._rng = np.random.default_rng()

        # An opponent keeps its number while a game of its is unfinished, even once it has left the pool.
        self._agents: dict[int, Agent] = {}
        self._pool = range(0)
        self._opponent_at = np.full(self.size, -1)
        # A bare table keeps no history. Where somebody needs views, a `Game` follows it move for move.
        self._games: dict[int, Game] = {}
        self.set_opponent(opponent)

    def set_opponent(self, opponent: Opponents) -> None:
        pool = pool_of(opponent, self.options.game)
        reseed(pool, self._rng)
        seated = set(np.unique(self._opponent_at).tolist())
        self._pool = range(self._pool.stop, self._pool.stop + len(pool))
        self._agents = {number: agent for number, agent in self._agents.items() if number in seated}
        self._agents.update(zip(self._pool, pool, strict=True))

    def reset(self, rng: np.random.Generator | None) -> None:
        """Deal every table again. Given an `rng`, all that follows depends on it alone."""
        self._live = False
        if rng is not None:
            self._rng = rng
            reseed([self._agents[number] for number in self._pool], rng)
        if rng is not None or self._opponent_at[0] < 0:
            self.seats = self._rows - 1  # The deal moves each learner on by a seat.
        self._deal(self._rows)
        self._live = True

    def step(self, actions: Any) -> tuple[NDArray[np.float32], Endings]:
        """Play one action a table and the opponents' replies. Return the rewards and the games that ended."""
        self._check_live()
        actions = self._checked(actions)
        illegal = self._tables.legal >> actions & 1 == 0
        playing = np.flatnonzero(~illegal)
        self._live = False  # And so it stays if a user's opponent raises.
        self._play(playing, actions[playing])
        self._let_opponents_move(playing)

        earned = self._tables.earnings(self._rows, self.seats)
        rewards = np.where(illegal, np.float32(ILLEGAL_REWARD), earned - self._paid)
        self._paid = np.where(illegal, self._paid + rewards, earned)
        self._lengths += 1
        ended = np.flatnonzero(illegal | (self._tables.legal == 0))
        endings = Endings(
            rows=ended,
            observations=self._tables.observe(ended, self.seats[ended]),
            won=self._tables.winner[ended] == self.seats[ended],
            illegal=illegal[ended],
            returns=self._paid[ended],
            lengths=self._lengths[ended],
        )
        self._deal(ended)
        self._live = True
        return rewards, endings

    def observations(self) -> NDArray[np.float32]:
        return self._tables.observe(self._rows, self.seats)

    def masks(self) -> NDArray[np.bool_]:
        self._check_live()
        return self._tables.masks()

    def view(self, row: int) -> dict[str, Any]:
        """The learner's view of a table, if the tables are `for_viewing`."""
        self._check_live()
        return self._games[row].view(int(self.seats[row]))

    def _deal(self, rows: Rows) -> None:
        self.seats[rows] = (self.seats[rows] + 1) % self.options.players
        self._opponent_at[rows] = self._rng.integers(self._pool.start, self._pool.stop, len(rows))
        self._paid[rows] = self._lengths[rows] = 0
        while len(rows):
            seeds = self._rng.integers(2**53, size=len(rows), dtype=np.uint64)
            self._tables.deal(rows, seeds, self._skip_forced)
            self._follow(rows, seeds)
            self._let_opponents_move(rows)
            rows = rows[self._tables.legal[rows] == 0]  # Over before the learner had a choice.

    def _follow(self, rows: Rows, seeds: NDArray[np.uint64]) -> None:
        """Start a `Game` beside each newly dealt table that needs one."""
        readers = {number for number in self._pool if not isinstance(self._agents[number], BuiltInAgent)}
        if not (self._for_viewing or readers or self._games):
            return
        for row, seed in zip(rows.tolist(), seeds.tolist(), strict=True):
            self._games.pop(row, None)
            if self._for_viewing or self._opponent_at[row] in readers:
                self._games[row] = Game.of(self.options, seed)
                if self._skip_forced:
                    self._games[row].skip_forced()

    def _play(self, rows: Rows, actions: NDArray[np.int64]) -> None:
        self._tables.play(rows, actions, self._skip_forced)
        if self._games:
            for row, action in zip(rows.tolist(), actions.tolist(), strict=True):
                if row in self._games:
                    self._games[row].step(action, self._skip_forced)

    def _let_opponents_move(self, rows: Rows) -> None:
        legal, turn = self._tables.legal, self._tables.turn
        while len(rows := rows[(legal[rows] != 0) & (turn[rows] != self.seats[rows])]):
            numbers = self._opponent_at[rows]
            actions = np.empty(len(rows), np.int64)
            for number in np.unique(numbers).tolist():
                theirs = numbers == number
                actions[theirs] = self._ask(self._agents[number], rows[theirs])
            self._play(rows, actions)

    def _ask(self, agent: Agent, rows: Rows) -> NDArray[np.int64]:
        if isinstance(agent, BuiltInAgent):
            return agent.choose(self._tables, rows)
        return np.array([action_from_view(agent, self._games[row]) for row in rows.tolist()])

    def _checked(self, actions: Any) -> NDArray[np.int64]:
        actions = np.asarray(actions)
        if actions.shape != (self.size,) or actions.dtype.kind not in "iu":
            found = f"{actions.dtype} of shape {actions.shape}"
            raise IllegalMove(f"actions must be {self.size} whole numbers, one a table, not {found}")
        unknown = np.flatnonzero((actions < 0) | (actions >= self.options.action_count))
        if len(unknown):
            raise IllegalMove(f"table {unknown[0]}: {self.options.game} has no action {actions[unknown[0]]}")
        return actions.astype(np.int64)

    def _check_live(self) -> None:
        if not self._live:
            raise ResetNeeded("no games are in play; call reset() first")
