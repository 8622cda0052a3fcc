"""Any agent as a `pyspiel.Bot`, for our game `eights` and for OpenSpiel's own `crazy_eights`."""

import os
from typing import Any

import pyspiel

from ...agents import Agent, LearnedAgent, load
from ...engine.rules.names import MOVES, PLAYING_CARDS
from . import crazy_eights
from .game import EightsState


class EightsBot(pyspiel.Bot):
    """A bot that plays whichever seat is to move, in the game `eights` or in OpenSpiel's `crazy_eights`.

    `agent` is a name or a file, which `load` opens with the other arguments, or any object with `act(view)`.
    """

    def __init__(
        self,
        agent: str | os.PathLike[str] | Agent = "champion",
        seed: int | None = None,
        *,
        level: str | None = None,
        temperature: float = 0.0,
    ) -> None:
        super().__init__()
        if isinstance(agent, str | os.PathLike):
            agent = load(agent, seed, level=level, temperature=temperature)
        elif seed is not None or level is not None or temperature:
            raise ValueError("seed, level and temperature are for a named agent; an object keeps its own")
        self.agent = agent

    def step(self, state: pyspiel.State) -> int:
        """Return the action that the agent plays in `state`. It is not asked about a forced move."""
        view = _view_to_move(state)
        return _action(state, view["legal"][0] if len(view["legal"]) == 1 else self.agent.act(view))

    def provides_policy(self) -> bool:
        """Return whether the agent is a learned opponent, which `get_policy` and `step_with_policy` need."""
        return isinstance(self.agent, LearnedAgent)

    def step_with_policy(self, state: pyspiel.State) -> tuple[list[tuple[int, float]], int]:
        """Return `get_policy(state)`, and the action that the bot plays."""
        if not isinstance(self.agent, LearnedAgent):
            raise ValueError("only a learned opponent has a policy")
        advice = self.agent.advise(_view_to_move(state))
        policy = [
            (_action(state, move), chance if self.agent.temperature else float(move == advice.move))
            for move, chance in advice.probabilities.items()
        ]
        return policy, _action(state, advice.move)

    def get_policy(self, state: pyspiel.State) -> list[tuple[int, float]]:
        """Return each legal action in `state`, paired with the chance that the bot plays it."""
        return self.step_with_policy(state)[0]

    def restart_at(self, state: pyspiel.State) -> None:
        """Do nothing. The bot reads each view from the state, so it can start anywhere."""


def view_of(state: pyspiel.State, seat: int) -> dict[str, Any]:
    """Return the view of `seat` in a state of `eights` or `crazy_eights`, at any point after the deal."""
    _check_seat(state, seat)
    return state.hand.view(seat) if isinstance(state, EightsState) else crazy_eights.plain_view(state, seat)


def _view_to_move(state: pyspiel.State) -> dict[str, Any]:
    _check_seat(state, seat := state.current_player())
    return state.hand.view(seat) if isinstance(state, EightsState) else crazy_eights.view_with_rules(state)


def _check_seat(state: pyspiel.State, seat: int) -> None:
    name = state.get_game().get_type().short_name
    if name not in ("eights", "crazy_eights"):
        raise ValueError(f"the bot plays eights and OpenSpiel's crazy_eights, not {name}")
    if seat not in range(state.num_players()):
        raise ValueError(f"there is no seat {seat}; chance and a finished game have no move to choose")


def _action(state: pyspiel.State, move: str) -> int:
    if isinstance(state, EightsState):
        return state.hand.options.naming.parse_move(move)
    return crazy_eights.MOVES.index(MOVES[PLAYING_CARDS.parse_move(move)])
