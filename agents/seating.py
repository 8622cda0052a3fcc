"""Agents in the seats of many tables, and the one loop in which they move."""

import reprlib
from collections.abc import Iterator

import numpy as np

from ..engine import Game, IllegalMove
from ..engine.rules.illegal import refusal
from ..engine.rules.names import parse_move
from ..engine.tables import Actions, Rows, Seeds, Tables
from .base import Agent, BuiltInAgent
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
    """`agents` are by number, and `agent_at` has a number for each seat of each table."""

    def __init__(self, tables: Tables, skip_forced: bool = True) -> None:
        self.tables, self.options, self.skip_forced = tables, tables.kinds[0], skip_forced
        self.agents: dict[int, Agent] = {}
        self.agent_at = np.full((len(tables), self.options.players), NO_AGENT, np.int32)
        self.games: dict[int, Game] = {}
        """A bare table keeps no history. Where somebody needs views, a `Game` follows it move for move."""
        self.asked = NO_AGENT, 0
        """The number of the agent that was asked last, and its row: whom to blame for an exception."""

    def deal(self, rows: Rows, seeds: Seeds, for_viewing: bool = False) -> None:
        """Begin new games for the agents now seated at these rows."""
        self.tables.deal(rows, seeds, self.skip_forced)
        readers = [number for number, agent in self.agents.items() if _needs_views(agent)]
        if not (for_viewing or readers or self.games):
            return
        needs_views = np.logical_or(np.isin(self.agent_at[rows], readers).any(axis=1), for_viewing).tolist()
        for row, seed, is_followed in zip(rows.tolist(), seeds.tolist(), needs_views, strict=True):
            self.games.pop(row, None)
            if is_followed:
                self.games[row] = Game.of(self.options, seed)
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
            ask = self._ask_one_by_one if _needs_views(self.agents[number]) else self._ask_together
            self.play(own_rows, ask(number, own_rows))

    def _turns(self, rows: Rows) -> Iterator[tuple[int, Rows]]:
        """An agent's number and all the rows that wait for it, for as long as there are any."""
        legal, turn = self.tables.legal, self.tables.turn
        while len(rows):
            numbers = self.agent_at[rows, turn[rows]]
            waiting = (numbers != NO_AGENT) & (legal[rows] != 0)
            rows, numbers = rows[waiting], numbers[waiting]
            for number in sorted(set(numbers.tolist())):
                yield number, rows[numbers == number]

    def _ask_together(self, number: int, rows: Rows) -> Actions:
        agent, self.asked = self.agents[number], (number, rows[0])
        assert isinstance(agent, BuiltInAgent)
        actions = np.asarray(agent.choose(self.tables, rows), np.int64).reshape(len(rows))
        are_legal = self.tables.legal[rows] & 1 << actions  # NumPy shifts to 0 by what is no action id.
        if np.count_nonzero(are_legal) < len(rows):
            wrong = np.argmin(are_legal != 0)
            self.asked = number, rows[wrong]
            raise BadAnswer(agent.name, f"action {actions[wrong]}")
        return actions

    def _ask_one_by_one(self, number: int, rows: Rows) -> Actions:
        actions = []
        for row in rows.tolist():
            stop_if_asked()
            self.asked = number, row
            actions.append(_answer_to_a_view(self.agents[number], self.games[row]))
        return np.array(actions)


class SeatedGame(SeatedTables):
    """One `Game` as the only table, with `agents` by seat and None where the caller plays."""

    def __init__(self, game: Game, agents: list[Agent | None], skip_forced: bool = True) -> None:
        super().__init__(game.log.table, skip_forced)
        self.games[0] = game
        self.agents = {seat: agent for seat, agent in enumerate(agents) if agent is not None}
        if skip_forced:
            game.skip_forced()

    def play(self, rows: Rows, actions: Actions) -> None:
        self.games[0].step(actions.item(), self.skip_forced)

    def _turns(self, rows: Rows) -> Iterator[tuple[int, Rows]]:
        """NumPy's way to the same answer would double the time of a single environment's step."""
        game = self.games[0]
        while game.log.legal and game.turn in self.agents:
            yield game.turn, rows


def _needs_views(agent: Agent) -> bool:
    return not isinstance(agent, BuiltInAgent) or getattr(agent, "reads_history", False)


def _answer_to_a_view(agent: Agent, game: Game) -> int:
    move, name = agent.act(game.view(game.turn)), type(agent).__name__
    if not isinstance(move, str):
        raise BadAnswer(name, f"returned {reprlib.repr(move)}, not the name of a legal move", is_a_move=False)
    try:
        action = parse_move(move)
    except ValueError as error:
        raise BadAnswer(name, str(error)) from None
    if not game.log.legal >> action & 1:
        raise BadAnswer(name, refusal(game.log.table.array, 0, action))
    return action
