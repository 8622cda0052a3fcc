"""Playing one round of a duel: all its games at once where the agents can, or else one by one."""

import numpy as np

from ...agents import Agent
from ...agents.base import ONLY_ROW
from ...agents.seating import BadAnswer, SeatedGame, SeatedTables
from ...engine import Game
from ...engine.game import game_of
from ...engine.tables import Actions, Rows, Tables
from ..entrants import reseeded
from ..failure import AgentFailure, problem_with
from ..records import keep
from .duel import Duel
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
        self.first_forfeits: dict[str, AgentFailure] = {}
        """By the name of the agent."""
        self._forfeited: list[int] = []

        rng = np.random.default_rng([first_game, duel.seed])
        seeds = rng.integers(2**53, size=2 + self.size, dtype=np.uint64)  # Any JSON library keeps 53 bits.
        self._sides = (reseeded(duel.agent, int(seeds[0])), reseeded(duel.vs, int(seeds[1])))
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
        self._batch = seated = _RememberingTables(tables, self.duel.on_error == "forfeit")
        seated.agents = {number: side.agent for number, side in enumerate(self._sides)}
        seated.agent_at[:] = self._side_at
        seated.deal(rows, self._deal_seeds)
        try:
            # Every game is played to its end: stopping at a count of finished ones would favour the short.
            seated.let_agents_move(rows)
        except (Exception, SystemExit) as error:
            side, row = seated.asked
            where = (
                "" if isinstance(error, BadAnswer) else ", in a batch of decisions that begins with this one"
            )
            raise self._failure(side, problem_with(error) + where, self._rebuilt(row)) from error
        for row, cause in seated.forfeits.items():
            self._forfeit(row, cause, seated.games[row])
        self.won = self.tally.count(tables, self._forfeited)

    def _play_one_by_one(self) -> None:
        finished = []
        try:
            for row, sides in enumerate(self._side_at):
                game = game_of(self.duel.options, int(self._deal_seeds[row]))
                agents: list[Agent | None] = [self._sides[side].agent for side in sides]
                seated = SeatedGame(game, agents, may_forfeit=self.duel.on_error == "forfeit")
                try:
                    seated.let_agents_move(ONLY_ROW)
                except (Exception, SystemExit) as error:
                    raise self._failure(sides[game.turn], problem_with(error), game) from error
                if seated.forfeits:
                    self._forfeit(row, seated.forfeits[0], game)
                finished.append(seated.tables)
                self._keep(row, game)
        finally:
            if finished:
                self.won = self.tally.count(Tables.joined(finished), self._forfeited)

    def _forfeit(self, row: int, error: BaseException, game: Game) -> None:
        self._forfeited.append(row)
        side = self._side_at[row, game.turn]
        if (name := self._sides[side].name) not in self.first_forfeits:
            self.first_forfeits[name] = self._failure(side, problem_with(error), game)

    def _rebuilt(self, row: int) -> Game:
        game = game_of(self.duel.options, int(self._deal_seeds[row]))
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

    def __init__(self, tables: Tables, may_forfeit: bool) -> None:
        super().__init__(tables, may_forfeit=may_forfeit)
        self._rows, self._actions = bytearray(), bytearray()

    def play(self, rows: Rows, actions: Actions) -> None:
        super().play(rows, actions)
        self._rows += rows.astype(np.uint16).data
        self._actions += actions.astype(np.int8).data

    def actions_at(self, row: int) -> list[int]:
        return np.frombuffer(self._actions, np.int8)[np.frombuffer(self._rows, np.uint16) == row].tolist()
