"""The game and the rules that a user's file was trained on, which it brings to a table."""

import json
from collections.abc import Sequence
from typing import Any

from ..engine.rules.house import (
    PRESETS,
    PRESETS_GAME,
    HouseRules,
    Rules,
    rules_of,
    standard_rules,
    stored_rules,
)
from ..engine.rules.notation import plain_word
from ..engine.rules.options import Options
from ..engine.rules.variants import GAMES
from .networks.learned import LearnedAgent, own_network
from .networks.opponent_file import OpponentFile

STANDARD = "standard"
"""As `rules`, it means no house rules, whatever a file would bring."""


def table_for(agents: Sequence[object], game: str | None = None, rules: Any = None, **more: Any) -> Options:
    game = game_for(agents, game)
    return Options(game, rules=rules_for(agents, game, rules), **more)


def game_for(agents: Sequence[object], given: str | None) -> str:
    """The `given` game, or else the first that all the files among `agents` play."""
    if given is not None:
        return given
    files = _files_among(agents)
    shared = [game for game in GAMES if all(game in file.games for file in files)]
    return (shared or files[0].games)[0]


def rules_for(
    agents: Sequence[object], game: str, given: HouseRules | None, otherwise: HouseRules | None = None
) -> HouseRules | None:
    """The `given` rules, or else the house rules of the first file that was trained on one rule set."""
    if given is not None:
        return None if isinstance(given, str) and plain_word(given) == STANDARD else given
    for file in _files_among(agents):
        if len(trained := rules_trained_on(file, game)) == 1:
            return otherwise if trained[0] == standard_rules(game) else trained[0]
    return otherwise


def note_on(name: str, agent: object, options: Options) -> str | None:
    """A sentence for a file that never met the table's rules."""
    for file in _files_among([agent]):
        if (trained := rules_trained_on(file, options.game)) and options.in_force not in trained:
            own = rules_in_words(trained[0]) if len(trained) == 1 else f"{len(trained)} other rule sets"
            return f"{name} never met these rules: it was trained on {own}."
    return None


def rules_trained_on(file: OpponentFile, game: str) -> list[Rules]:
    """Its rule sets for `game`. There are none if they were random, or if the file does not say."""
    if game not in file.games:
        return []
    if file.feature_version == 1:
        return [standard_rules(game)]
    try:
        if "rules" in file.metadata:
            return [stored_rules(game, json.loads(file.metadata["rules"]))]
        settings = json.loads(file.metadata["training"])["settings"]
        mix: list[Any] = [{} if each == STANDARD else each for each in settings.get("rules") or [STANDARD]]
        # A mix of games leaves out the presets where they do not apply.
        mix = [each for each in mix if game == PRESETS_GAME or each not in list(PRESETS)]
        if any(isinstance(each, str) and each not in PRESETS for each in mix):
            return []  # "random". No other text is followed, since it could name a file.
        return list(dict.fromkeys(rules_of(game, each, settings.get("rule")) for each in mix))
    except (
        ValueError,
        LookupError,
        TypeError,
        AttributeError,
        RecursionError,
    ):  # `training` may be any text.
        return []


def rules_in_words(rules: Rules) -> str:
    game = rules.variant.name
    if rules == standard_rules(game):
        return "the standard rules"
    for preset in PRESETS if game == PRESETS_GAME else ():
        if rules_of(game, preset) == rules:
            return f"{preset} rules"
    return f"house rules {json.dumps(rules.changes())}"


def _files_among(agents: Sequence[object]) -> list[OpponentFile]:
    """The shipped agents have a file for every table, and so bring nothing."""
    networks = (own_network(agent) for agent in agents if isinstance(agent, LearnedAgent))
    return [network for network in networks if isinstance(network, OpponentFile)]
