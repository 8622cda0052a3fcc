"""Agents in the seats of many tables, and the one loop in which they move."""

import reprlib
from collections import Counter, deque
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any

import numpy as np

from ..engine import Game, IllegalMove
from ..engine.game import game_of
from ..engine.log import LoggedTable
from ..engine.rules.illegal import refusal
from ..engine.tables import Actions, Rows, Seeds, Tables
from .base import Agent, BuiltInAgent, choose
from .stopping import stop_if_asked

NO_AGENT = -1
"""The number of a seat that the caller plays."""


class BadAnswer(IllegalMove):
    """An agent answered with a move that it may not play or, unless `is_a_move`, with something else."""

    def __init__(self, agent: str, cause: str, is_a_move: bool = True) -> None:
        super().__init__(agent, cause, is_a_move)
        self.agent, self.cause, self.is_a_move = agent, cause, is_a_move

    def __str__(self) -> str:
        return f"opponent {self.agent}: {self.cause}"


class SeatedTables:
    """`agents` are by number, and `agent_at` has a number for each seat of each table.

    With `may_forfeit`, a user's agent that raises or answers wrongly stops only its own game.
    """

    def __init__(self, tables: Tables, skip_forced: bool = True, may_forfeit: bool = False) -> None:
        self.tables, self.options, self.skip_forced = tables, tables.kinds[0], skip_forced
        self.agents: dict[int, Agent] = {}
        self.agent_at = np.full((len(tables), self.options.players), NO_AGENT, np.int32)
        self.games: dict[int, Game] = {}
        """A view has the hand's whole history, so where somebody needs views a `Game` follows the row."""
        self.asked = NO_AGENT, 0
        """The number of the agent that was asked last, and its row: whom to blame for an exception."""
        self.may_forfeit = may_forfeit
        self.forfeits: dict[int, BaseException] = {}
        """By row, what went wrong. The seat to move there is the one at fault."""

    def deal(self, rows: Rows, seeds: Seeds, for_viewing: bool = False) -> None:
        """Begin new games for the agents now seated at these rows."""
        self.tables.deal(rows, seeds, self.skip_forced)
        readers = [number for number, agent in self.agents.items() if needs_views(agent)]
        if not (for_viewing or readers or self.games):
            return
        followed = np.logical_or(np.isin(self.agent_at[rows], readers).any(axis=1), for_viewing).tolist()
        for row, seed, is_followed in zip(rows.tolist(), seeds.tolist(), followed, strict=True):
            self.games.pop(row, None)
            if is_followed:
                self.games[row] = game_of(self.options, seed)
                if self.skip_forced:
                    self.games[row].skip_forced()

    def play(self, rows: Rows, actions: Actions) -> None:
        """Play a legal action at each row."""
        self.tables.play(rows, actions, self.skip_forced)
        if self.games:
            for row, action in zip(rows.tolist(), actions.tolist(), strict=True):
                if row in self.games:
                    self.games[row].step(action, self.skip_forced)

    def let_agents_move(self, rows: Rows) -> None:
        """Play on until each of these games is over, or waits for a seat with `NO_AGENT`."""
        for number, own_rows in self._turns(rows):
            stop_if_asked()
            if not needs_views(self.agents[number]):
                self.play(own_rows, self._ask_together(number, own_rows))
            elif actions := self._ask_with_views(number, own_rows.tolist()):
                self.play(np.array(list(actions)), np.array(list(actions.values())))

    def _turns(self, rows: Rows) -> Iterator[tuple[int, Rows]]:
        """An agent's number and all the rows that wait for it, for as long as there are any."""
        legal, turn = self.tables.legal, self.tables.turn
        while len(rows):
            numbers = self.agent_at[rows, turn[rows]]
            waiting = (numbers != NO_AGENT) & (legal[rows] != 0)
            rows, numbers = rows[waiting], numbers[waiting]
            for number in self._next_to_ask(numbers.tolist()):
                yield number, rows[numbers == number]

    def _next_to_ask(self, numbers: list[int]) -> list[int]:
        """A call of `act_many` may be slow, so it waits until the others have brought it every game."""
        others = [number for number in sorted(set(numbers)) if not answers_many(self.agents[number])]
        return others or [number for number, _ in Counter(numbers).most_common(1)]

    def _ask_together(self, number: int, rows: Rows) -> Actions:
        agent, self.asked = self.agents[number], (number, rows[0])
        assert isinstance(agent, BuiltInAgent)
        actions = np.asarray(choose(agent, self.tables, rows), np.int64).reshape(len(rows))
        are_legal = self.tables.legal[rows] & 1 << actions  # NumPy shifts to 0 by what is no action id.
        if np.count_nonzero(are_legal) < len(rows):
            wrong = np.argmin(are_legal != 0)
            self.asked = number, rows[wrong]
            raise BadAnswer(agent.name, f"action {actions[wrong]}")
        return actions

    def _ask_with_views(self, number: int, rows: list[int]) -> dict[int, int]:
        """The action at each row, but for the games that are forfeited."""
        agent, actions = self.agents[number], {}
        calls = deque([rows] if answers_many(agent) else ([row] for row in rows))
        while calls:
            stop_if_asked()
            asked = calls.popleft()
            games = [self.games[row] for row in asked]
            try:
                moves = moves_of(agent, [game.view(game.turn) for game in games])
            except (Exception, SystemExit) as error:
                if self.may_forfeit and len(asked) > 1:  # Only the games at fault should be lost.
                    calls.extend([row] for row in asked)
                else:
                    self._fail(number, asked[0], error)
                continue
            for row, game, move in zip(asked, games, moves, strict=True):
                try:
                    actions[row] = legal_action(agent, move, game.log)
                except Exception as error:
                    self._fail(number, row, error)
        return actions

    def _fail(self, number: int, row: int, error: BaseException) -> None:
        self.asked = number, row
        if not self.may_forfeit:
            raise error
        self.forfeits[row] = error
        self.agent_at[row] = NO_AGENT


class SeatedGame(SeatedTables):
    """One `Game` as the only table, with `agents` by seat and None where the caller plays."""

    def __init__(
        self, game: Game, agents: list[Agent | None], skip_forced: bool = True, may_forfeit: bool = False
    ) -> None:
        super().__init__(game.log.table, skip_forced, may_forfeit)
        self.games[0] = game
        self.agents = {seat: agent for seat, agent in enumerate(agents) if agent is not None}
        if skip_forced:
            game.skip_forced()

    def play(self, rows: Rows, actions: Actions) -> None:
        self.games[0].step(actions.item(), self.skip_forced)

    def _turns(self, rows: Rows) -> Iterator[tuple[int, Rows]]:
        """NumPy's way to the same answer would double the time of a single environment's step."""
        game = self.games[0]
        while game.log.legal and game.turn in self.agents and not self.forfeits:
            yield game.turn, rows


def answers_many(agent: object) -> bool:
    """Whether it has `act_many(views)`, and so can follow many games at once."""
    return callable(getattr(agent, "act_many", None))


def needs_views(agent: Agent) -> bool:
    """A built-in agent reads the tables themselves."""
    return not isinstance(agent, BuiltInAgent)


def moves_of(agent: Any, views: list[dict[str, Any]]) -> list[object]:
    """Its answer to each view, not yet checked."""
    if not answers_many(agent):
        return [agent.act(view) for view in views]
    wanted, answer = len(views), agent.act_many(views)
    is_many = isinstance(answer, Iterable) and not isinstance(answer, str)
    moves = list(islice(answer, wanted + 1)) if is_many else []
    if len(moves) != wanted:
        cause = f"returned {reprlib.repr(answer)} from act_many, not a list of {wanted}, one move a view"
        raise BadAnswer(type(agent).__name__, cause, is_a_move=False)
    return moves


def legal_action(agent: Agent, move: object, log: LoggedTable) -> int:
    """The action that an agent's answer names, or `BadAnswer`."""
    name = type(agent).__name__
    if isinstance(move, Exception):  # How `act_many` fails in one game alone.
        raise move
    if not isinstance(move, str):
        raise BadAnswer(name, f"returned {reprlib.repr(move)}, not the name of a legal move", is_a_move=False)
    try:
        action = log.options.naming.parse_move(move)
    except ValueError as error:
        raise BadAnswer(name, str(error)) from None
    if not log.legal >> action & 1:
        raise BadAnswer(name, refusal(log.table.array, 0, action))
    return action
