"""Who may sit at the table, at which games, and at which levels."""

import reprlib
from collections.abc import Mapping
from typing import Any

from ...agents import LEVELS, BuiltInAgent, LearnedAgent
from ...engine.options import one_of
from ..answers import games_of, tuned

DEFAULT_LEVEL = "hard"


def listed(agents: Mapping[str, BuiltInAgent]) -> list[dict[str, Any]]:
    """For the page's menu, with the champion first."""
    return [
        {"name": name, "games": games_of(agents[name]), "has_levels": _has_levels(agents[name])}
        for name in sorted(agents, key=lambda name: name != "champion")
    ]


def chosen(agents: Mapping[str, BuiltInAgent], name: str, level: str, game: str) -> BuiltInAgent:
    if name not in agents:
        raise ValueError(f"this server has no opponent {reprlib.repr(name)}")
    agent, temperature = agents[name], LEVELS[one_of("level", level, tuple(LEVELS))]
    if game not in games_of(agent):
        raise ValueError(f"{name} does not play {game}")
    return tuned(agent, temperature) if _has_levels(agent) else agent


def _has_levels(agent: BuiltInAgent) -> bool:
    """A level is a temperature, so an agent that was given one keeps it."""
    return isinstance(agent, LearnedAgent) and not agent.temperature
