"""What the page offers: house rules, and opponents with their games and levels."""

import reprlib
from collections.abc import Mapping
from typing import Any, cast

from ...agents import LEVELS, BuiltInAgent, LearnedAgent, load
from ...agents.champion import Champion
from ...agents.levels import AtLevel
from ...engine.rules.house import PRESETS, rules_of
from ...engine.rules.options import Options
from ...engine.validation import one_of
from ..answers import games_of

_PRESET_TITLES = {"mau_mau": "Mau-Mau", "open_spiel": "OpenSpiel"}
_TOP_LEVEL = "master"


def presets() -> dict[str, str]:
    """Each preset's title, by name."""
    return {name: _PRESET_TITLES.get(name, name.replace("_", " ").capitalize()) for name in PRESETS}


def rules_for_page(options: Options) -> str | dict[str, Any] | None:
    """A table's house rules as the page knows them: a preset's name if they have one, or else the changes."""
    if options.rules is None:
        return None
    names = (name for name in PRESETS if rules_of("crazy_eights", name) == options.rules)
    return next(names, options.in_force.changes())


def opponents(agents: Mapping[str, BuiltInAgent]) -> list[dict[str, Any]]:
    """With the champion first."""
    return [
        {"name": name, "games": games_of(agents[name]), "levels": _levels_of(agents[name])}
        for name in sorted(agents, key=lambda name: name != "champion")
    ]


def opponent(agents: Mapping[str, BuiltInAgent], name: str, level: str | None, game: str) -> BuiltInAgent:
    if name not in agents:
        raise ValueError(f"this server has no opponent {reprlib.repr(name)}")
    agent = agents[name]
    if game not in games_of(agent):
        raise ValueError(f"{name} does not play {game}")
    levels = _levels_of(agent)
    if level is None or len(levels) < 2:
        return agent
    if one_of("level", level, levels) == _TOP_LEVEL:
        return load(_TOP_LEVEL)
    return AtLevel(cast(LearnedAgent, agent), level)


def _levels_of(agent: BuiltInAgent) -> list[str]:
    """The levels to choose from. An agent that was given one keeps it, and a bot has none."""
    if not isinstance(agent, LearnedAgent):
        return []
    if isinstance(agent, AtLevel):
        return [agent.level]
    if agent.temperature:
        return [f"temperature {agent.temperature:g}"]
    return [*LEVELS, _TOP_LEVEL] if isinstance(agent, Champion) else list(LEVELS)
