"""Who may sit at the table, at which games, and at which levels."""

import copy
import reprlib
from collections.abc import Mapping
from typing import Any

from ...agents import LEVELS, BuiltInAgent, LearnedAgent
from ...engine.options import GAMES, one_of

DEFAULT_LEVEL = "hard"


def games_of(agent: BuiltInAgent) -> list[str]:
    return [game for game in GAMES if _plays(agent, game)]


def has_levels(agent: BuiltInAgent) -> bool:
    """A level is a temperature, so an agent that was given one keeps it."""
    return isinstance(agent, LearnedAgent) and not agent.temperature


def at_level(agent: BuiltInAgent, level: str) -> BuiltInAgent:
    temperature = LEVELS[one_of("level", level, tuple(LEVELS))]
    if isinstance(agent, LearnedAgent) and has_levels(agent):
        agent = copy.copy(agent)
        agent.temperature = temperature
    return agent


def listed(agents: Mapping[str, BuiltInAgent]) -> list[dict[str, Any]]:
    """For the page's menu, with the champion first."""
    names = sorted(agents, key=lambda name: name != "champion")
    return [
        {"name": name, "games": games_of(agents[name]), "has_levels": has_levels(agents[name])}
        for name in names
    ]


def chosen(agents: Mapping[str, BuiltInAgent], name: str, level: str, game: str) -> BuiltInAgent:
    if name not in agents:
        raise ValueError(f"this server has no opponent {reprlib.repr(name)}")
    if not _plays(agents[name], game):
        raise ValueError(f"{name} does not play {game}")
    return at_level(agents[name], level)


def _plays(agent: BuiltInAgent, game: str) -> bool:
    try:
        agent._check_game(game)
    except ValueError:
        return False
    return True
