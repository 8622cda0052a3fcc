"""Who may sit at the table, at which games, and at which levels."""

import reprlib
from collections.abc import Mapping
from typing import Any

from ...agents import LEVELS, BuiltInAgent, LearnedAgent
from ...engine.validation import one_of
from ..answers import games_of, tuned


def listed(agents: Mapping[str, BuiltInAgent]) -> list[dict[str, Any]]:
    """For the page's menu, with the champion first."""
    return [
        {"name": name, "games": games_of(agents[name]), "levels": _levels_of(agents[name])}
        for name in sorted(agents, key=lambda name: name != "champion")
    ]


def chosen(agents: Mapping[str, BuiltInAgent], name: str, level: str | None, game: str) -> BuiltInAgent:
    if name not in agents:
        raise ValueError(f"this server has no opponent {reprlib.repr(name)}")
    agent = agents[name]
    if game not in games_of(agent):
        raise ValueError(f"{name} does not play {game}")
    levels = _levels_of(agent)
    if level is None or len(levels) < 2:
        return agent
    return tuned(agent, LEVELS[one_of("level", level, levels)])


def _levels_of(agent: BuiltInAgent) -> list[str]:
    """The levels to choose from. An agent that was given one keeps it, and a bot has none."""
    if not isinstance(agent, LearnedAgent):
        return []
    if not agent.temperature:
        return list(LEVELS)
    named = [name for name, temperature in LEVELS.items() if temperature == agent.temperature]
    return named or [f"temperature {agent.temperature:g}"]
