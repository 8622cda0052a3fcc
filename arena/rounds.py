"""Playing one round of a duel: all its games at once where the agents can, or else one by one."""

import copy
import reprlib
from threading import Event
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..agents import BuiltInAgent
from ..engine import Game, IllegalMove
from ..engine.rules.table import NOBODY
from ..engine.tables import Rows, Tables
from .duel import Duel
from .entrants import Entrant
from .failure import AgentFailure, raised
from .records import keep
from .tally import Tally

_NO_ACTION = -1


class Round:
    """Its seeds come from the duel's seed and its own place alone."""

    def __init__(self, duel: Duel, first_game: int) -> None:
        self.duel, self.first_game = duel, first_game
        self.size = min(duel.rounds().step, duel.games - first_game)
        self.tally = Tally()
        self.failure: AgentFailure | None = None

        rng = np.random.default_rng([first_game, duel.seed])
        seeds = rng.integers(2**53, size=2 + self.size, dtype=np.uint64)  # Any JSON library keeps 53 bits.
        self._sides = (_reseeded(duel.agent, int(seeds[0])), _reseeded(duel.vs, int(seeds[1])))
        deal, self._agent_seat = np.divmod(np.arange(self.size), duel.options.players)
        self._deal_seeds = seeds[2 + deal]
        self._steps: list[NDArray[np.int8]] = []  # A batch's actions, from which any game can be rebuilt.

    def play(self, stop: Event) -> None:
        """Fill in `tally`, and `failure` if there is one."""
        try:
            if self.duel.is_batched:
                self._play_together(stop)
            else:
                self._play_one_by_one()
        except AgentFailure as failure:
            self.failure = failure

    def keep_records(self) -> None:
        """Write the games of a batch. Those played one by one are written as they end."""
        if self.duel.is_batched and self.duel.record and not self.failure:
            for row in range(self.size):
                self._keep(row, self._rebuilt(row))

    def _play_together(self, stop: Event) -> None:
        tables, rows = Tables.blank(self.duel.options, self.size), np.arange(self.size)
        tables.deal(rows, self._deal_seeds)
        # Every game is played to its end: stopping at a count of finished ones would favour the short.
        while len(rows := rows[tables.legal[rows] != 0]):
            if stop.is_set():
                return
            actions = np.full(self.size, _NO_ACTION, np.int64)
            agent_moves = tables.turn[rows] == self._agent_seat[rows]
            for side, own_rows in zip(self._sides, (rows[agent_moves], rows[~agent_moves]), strict=True):
                if len(own_rows):
                    actions[own_rows] = self._choices(side, tables, own_rows)
            tables.play(rows, actions[rows])
            self._steps.append(actions.astype(np.int8))
        scores = tables.scores[:, : self.duel.options.players]
        self.tally.count(tables.winner.astype(np.int64), scores.astype(np.int64))

    def _choices(self, side: Entrant, tables: Tables, rows: Rows) -> NDArray[np.int64]:
        assert isinstance(side.agent, BuiltInAgent)
        try:
            actions = np.asarray(side.agent.choose(tables, rows), np.int64).reshape(len(rows))
        except Exception as error:
            problem = f"{raised(error)}, in a batch of {len(rows):,} decisions that begins with this one"
            raise self._failure(side, problem, self._rebuilt(rows[0])) from error
        is_legal = (actions >= 0) & (actions < 64) & (tables.legal[rows] >> (actions & 63) & 1 == 1)
        if not is_legal.all():
            wrong = is_legal.argmin()
            problem = f"played an illegal move: action {actions[wrong]}"
            raise self._failure(side, problem, self._rebuilt(rows[wrong]))
        return actions

    def _rebuilt(self, row: int) -> Game:
        game = self._dealt(row)
        for actions in self._steps:
            if actions[row] == _NO_ACTION:
                break
            game.step(int(actions[row]), skip_forced=True)
        return game

    def _play_one_by_one(self) -> None:
        winners, scores = [], []
        try:
            for row in range(self.size):
                game = self._dealt(row)
                while not game.over:
                    self._move(self._side_in(row, game.turn), game)
                    game.skip_forced()
                winners.append(NOBODY if game.winner is None else game.winner)
                scores.append(game.scores)
                self._keep(row, game)
        finally:
            if winners:
                self.tally.count(np.array(winners), np.array(scores))

    def _move(self, side: Entrant, game: Game) -> None:
        view = game.view(game.turn)
        try:
            move: Any = side.agent.act(view)
        except (Exception, SystemExit) as error:
            raise self._failure(side, raised(error), game) from error
        if not isinstance(move, str):
            raise self._failure(side, f"returned {reprlib.repr(move)}, not the name of a legal move", game)
        try:
            game.play(move)
        except IllegalMove as error:
            raise self._failure(side, f"played an illegal move: {error}", game) from None

    def _dealt(self, row: int) -> Game:
        game = Game.of(self.duel.options, int(self._deal_seeds[row]))
        game.skip_forced()
        return game

    def _side_in(self, row: int, seat: int) -> Entrant:
        return self._sides[0 if seat == self._agent_seat[row] else 1]

    def _keep(self, row: int, game: Game) -> None:
        if self.duel.record:
            names = [self._side_in(row, seat).name for seat in range(game.players)]
            keep(self.duel.record, self.first_game + row + 1, game, names)

    def _failure(self, side: Entrant, problem: str, game: Game) -> AgentFailure:
        return AgentFailure(side.name, problem, self.duel.seed, game.record())


def _reseeded(side: Entrant, seed: int) -> Entrant:
    """A built-in agent gets a random stream for this round alone, and the caller's object keeps its own."""
    if not isinstance(side.agent, BuiltInAgent):
        return side
    agent = copy.copy(side.agent)
    agent.reseed(seed)
    return Entrant(side.name, agent)
