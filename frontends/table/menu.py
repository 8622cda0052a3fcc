"""What the page offers: house rules, and opponents with their games and levels."""

import reprlib
from collections.abc import Mapping
from contextlib import suppress
from typing import Any, cast

from ...agents import LEVELS, BuiltInAgent, LearnedAgent
from ...agents.base import check_table
from ...agents.networks.levels import AtLevel
from ...engine.rules.house import PRESETS, PRESETS_GAME, HouseRules, rules_of
from ...engine.rules.options import Options
from ...engine.validation import one_of
from ..answers import games_of

MOST_SEATS = 6
"""As many as a phone has room for."""

_PRESET_TITLES = {"mau_mau": "Mau-Mau", "open_spiel": "OpenSpiel"}
_PRESET_GISTS = {
    "draw_one": "one draw a turn, even if you can play",
    "draw_three": "up to three draws, then pass",
    "free_draw": "draw as often as you like",
    "action_cards": "2s pick up, Queens skip, Aces reverse",
    "open_spiel": "up to five draws, no reshuffle",
    "mau_mau": "32 cards, Jacks wild, 7s pick up",
    "switch": "Aces wild, lay a rank together",
    "tiny": "nine cards, two players",
}

# A few words for the list, and what is shown once the opponent is chosen.
_OPPONENTS = {
    "champion": ("learned", "A network that learned by playing itself. It seldom draws when it could play."),
    "master": ("thinks ahead", "The champion, with a search before each move. Stronger, and slower."),
    "hoarder": (
        "draws heaps of cards",
        "Where you may draw by choice, it draws heaps of cards: that beats the champion, and makes hands "
        "very long. In a standard game it is the champion.",
    ),
    "tips": ("rules of thumb", "A bot that follows the usual tips for the game."),
    "greedy": ("simple", "A bot that lays any card that fits, and keeps its wild cards for last."),
    "random": ("no plan", "A bot that makes any legal move."),
    "ismcts": (
        "plain search",
        "A bot that tries its moves on guesses at the hidden cards. It has no network.",
    ),
}
_FILE = ("from a file", "A trained opponent, from a file that was named on the command line.")


def presets() -> list[dict[str, str]]:
    return [{"name": name, "title": preset_title(name), "gist": _PRESET_GISTS[name]} for name in PRESETS]


def preset_title(name: str) -> str:
    return _PRESET_TITLES.get(name, name.replace("_", " ").capitalize())


def rules_for_page(options: Options) -> str | dict[str, Any] | None:
    """A table's house rules as the page knows them: a preset's name if they have one, or else the changes."""
    if options.rules is None:
        return None
    names = (name for name in PRESETS if rules_of(PRESETS_GAME, name) == options.rules)
    return next(names, options.in_force.changes())


def most_players(game: str, rules: HouseRules | None) -> int:
    """How many the pack has cards for. Rules that seat nobody get two, and are refused at the deal."""
    for players in range(MOST_SEATS, 2, -1):
        with suppress(ValueError):
            return Options(game, players, rules=rules).players
    return 2


def opponents(agents: Mapping[str, BuiltInAgent]) -> list[dict[str, Any]]:
    """With the champion first."""
    return [_listing(name, agents[name]) for name in sorted(agents, key=lambda name: name != "champion")]


def opponent(
    agents: Mapping[str, BuiltInAgent], name: str, level: str | None, table: Options
) -> BuiltInAgent:
    if name not in agents:
        raise ValueError(f"this server has no opponent {reprlib.repr(name)}")
    agent = agents[name]
    if table.game not in games_of(agent):
        raise ValueError(f"{name} does not play {table.game}")
    check_table(agent, table)
    levels = _levels_of(agent)
    if level is None or len(levels) < 2:
        return agent
    return AtLevel(cast(LearnedAgent, agent), one_of("level", level, levels))


def _listing(name: str, agent: BuiltInAgent) -> dict[str, Any]:
    gist, about = _OPPONENTS.get(agent.name, _FILE)
    return {"name": name, "gist": gist, "about": about, "games": games_of(agent), "levels": _levels_of(agent)}


def _levels_of(agent: BuiltInAgent) -> list[str]:
    """The levels to choose from. An agent that was given one keeps it, and a bot has none."""
    if not isinstance(agent, LearnedAgent):
        return []
    if isinstance(agent, AtLevel):
        return [agent.level]
    return [f"temperature {agent.temperature:g}"] if agent.temperature else list(LEVELS)
