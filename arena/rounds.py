"""Playing one round of a duel: all its games at once where the agents can, or else one by one."""

import copy

import numpy as np

from ..agents import BuiltInAgent
from ..agents.base import ONLY_ROW
from ..agents.seating import BadAnswer, SeatedGame, SeatedTables
from ..engine import Game
from ..engine.tables import Actions, Rows, Tables
from .duel import Duel
from .entrants import Entrant
from .failure import AgentFailure
from .records import keep
from .tally import Tally


class Round:
    """Its seeds come from the duel's seed and its own place alone."""

    def __init__(self, duel: Duel, first_game: int) -> None:
        self.duel, self.first_game = duel, first_game
        self.size = min(duel.rounds().step, duel.games - first_game)
        self.tally = Tally()
        self.won = np.zeros(0, np.bool_)
        """Whether the duel's agent won each game that was finished."""
        self.failure: AgentFailure | None = None

        rng = np.random.default_rng([first_game, duel.seed])
        seeds = rng.integers(2**53, size=2 + self.size, dtype=np.uint64)  # Any JSON library keeps 53 bits.
        self._sides = (_reseeded(duel.agent, int(seeds[0])), _reseeded(duel.vs, int(seeds[1])))
        deal, self._agent_seat = np.divmod(np.arange(self.size), duel.options.players)
        self._side_at = (np.arange(duel.options.players) != self._agent_seat[:, None]).astype(int)
        self._deal_seeds = seeds[2 + deal]

    def play(self) -> None:
        """Fill in `tally` and `won`, and `failure` if there is one."""
        try:
            if self.duel.is_batched:
                self._play_together()
            else:
                self._play_one_by_one()
        except AgentFailure as failure:
            self.failure = failure

    def keep_records(self) -> None:
        """Write the games of a batch. Those played one by one are written as they end."""
        if self.duel.is_batched and self.duel.record and not self.failure:
            for row in range(self.size):
                self._keep(row, self._rebuilt(row))

    def _play_together(self) -> None:
        tables, rows = Tables.blank(self.duel.options, self.size), np.arange(self.size)
        self._batch = seated = _RememberingTables(tables)
        seated.agents = {number: side.agent for number, side in enumerate(self._sides)}
        seated.agent_at[:] = self._side_at
        seated.deal(rows, self._deal_seeds)
        try:
            # Every game is played to its end: stopping at a count of finished ones would favour the short.
            seated.let_agents_move(rows)
        except Exception as error:
            side, row = seated.asked
            where = (
                "" if isinstance(error, BadAnswer) else ", in a batch of decisions that begins with this one"
            )
            raise self._failure(side, _problem(error) + where, self._rebuilt(row)) from error
        self._count(tables)

    def _play_one_by_one(self) -> None:
        finished = []
        try:
            for row, sides in enumerate(self._side_at):
                game = Game.of(self.duel.options, int(self._deal_seeds[row]))
                seated = SeatedGame(game, [self._sides[side].agent for side in sides])
                try:
                    seated.let_agents_move(ONLY_ROW)
                except (Exception, SystemExit) as error:
                    raise self._failure(sides[game.turn], _problem(error), game) from error
                finished.append(seated.tables)
                self._keep(row, game)
        finally:
            if finished:
                self._count(Tables.joined(finished))

    def _count(self, tables: Tables) -> None:
        scores = tables.scores[:, : self.duel.options.players]
        self.tally.count(tables.winner.astype(np.int64), scores.astype(np.int64))
        self.won = tables.winner == self._agent_seat[: len(tables)]

    def _rebuilt(self, row: int) -> Game:
        game = Game.of(self.duel.options, int(self._deal_seeds[row]))
        game.skip_forced()
        for action in self._batch.actions_at(row):
            game.step(action, skip_forced=True)
        return game

    def _keep(self, row: int, game: Game) -> None:
        if self.duel.record:
            names = [self._sides[side].name for side in self._side_at[row]]
            keep(self.duel.record, self.first_game + row + 1, game, names)

    def _failure(self, side: int, problem: str, game: Game) -> AgentFailure:
        return AgentFailure(self._sides[side].name, problem, self.duel.seed, game.record())


class _RememberingTables(SeatedTables):
    """Keeps each action, in three bytes, so that any game can be rebuilt."""

    def __init__(self, tables: Tables) -> None:
        super().__init__(tables)
        self._rows, self._actions = bytearray(), bytearray()

    def play(self, rows: Rows, actions: Actions) -> None:
        super().play(rows, actions)
        self._rows += rows.astype(np.uint16).data
        self._actions += actions.astype(np.int8).data

    def actions_at(self, row: int) -> list[int]:
        return np.frombuffer(self._actions, np.int8)[np.frombuffer(self._rows, np.uint16) == row].tolist()


def _problem(error: BaseException) -> str:
    if isinstance(error, BadAnswer):
        return f"played an illegal move: {error.cause}" if error.is_a_move else error.cause
    return f"raised {type(error).__name__}: {error}"


def _reseeded(side: Entrant, seed: int) -> Entrant:
    """A built-in agent gets a random stream for this round alone, and the caller's object keeps its own."""
    if not isinstance(side.agent, BuiltInAgent):
        return side
    agent = copy.copy(side.agent)
    agent.reseed(seed)
    return Entrant(side.name, agent)
