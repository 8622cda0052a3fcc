"""Who sits across from a learner in the single-agent environments."""

import copy
import os
import reprlib
from collections.abc import Sequence
from typing import TypeAlias

import numpy as np

from ..agents import Agent, BuiltInAgent, load
from ..engine import MOVES, Game, IllegalMove
from ..engine.rules.names import parse_move
from ..engine.rules.options import Options

Opponent: TypeAlias = str | os.PathLike[str] | Agent
Opponents: TypeAlias = Opponent | Sequence[Opponent]


def pool_of(opponents: Opponents, game: str) -> list[Agent]:
    """The agents to draw from, each checked against `game`."""
    entries = opponents if isinstance(opponents, list | tuple) else [opponents]
    if not entries:
        raise ValueError("opponent is an empty list; there must be one to draw")
    return [_agent_for(entry, game) for entry in entries]


def reseed(pool: Sequence[Agent], rng: np.random.Generator) -> None:
    """Make the built-in agents' choices follow from `rng`."""
    first = int(rng.integers(2**63))  # Always one draw, so that the deal does not depend on who plays.
    for seed, agent in enumerate(pool, first):
        if isinstance(agent, BuiltInAgent):
            agent.reseed(seed)


def action_from_view(agent: Agent, game: Game) -> int:
    """Ask a user's agent for its move, and check the answer."""
    move = agent.act(game.view(game.turn))
    try:
        action = parse_move(move)
    except ValueError as error:
        raise IllegalMove(f"opponent {type(agent).__name__}: {error}") from None
    if MOVES[action] not in game.legal:
        legal = " ".join(game.legal)
        raise IllegalMove(f"opponent {type(agent).__name__}: cannot play {MOVES[action]} (legal: {legal})")
    return action


def _agent_for(opponent: object, game: str) -> Agent:
    if isinstance(opponent, str | os.PathLike):
        opponent = load(opponent)
    if isinstance(opponent, BuiltInAgent):
        opponent.check_table(Options(game))
        return copy.copy(opponent)  # Reseeding must not disturb the caller's agent, or another environment's.
    if isinstance(opponent, Agent) and not isinstance(opponent, type):
        return opponent
    raise ValueError(
        "opponent must be a name, the path of an .onnx file, an object with act(view) or a list of them, "
        f"not {reprlib.repr(opponent)}"
    )
