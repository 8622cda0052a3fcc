"""What the pipe and the server share: a view comes in as JSON text, and an answer goes out."""

import codecs
import copy
from contextlib import suppress
from itertools import product
from typing import Any, cast

from ..agents import BuiltInAgent, LearnedAgent
from ..agents.base import check_table
from ..agents.networks.learned import checked_temperature
from ..agents.networks.levels import AtLevel
from ..engine import Game, moves_of
from ..engine.rules.options import Options
from ..engine.rules.variants import GAMES

MAX_REQUEST_BYTES = 2_000_000
TOO_LARGE = f"the request is larger than {MAX_REQUEST_BYTES:,} bytes"
_WARM_UP_CARDS = (30, 4, 17, 47, 41, 42)  # By id: 5H, 5C, 5D, 9S, 3S and 4S, or UNO's cards in their places.


def answer(agent: BuiltInAgent, request: bytes, explain: bool = False) -> dict[str, Any]:
    """The agent's move. With `explain`, a learned opponent adds its probabilities and chance of winning."""
    view = cast(Any, request.removeprefix(codecs.BOM_UTF8))  # Agents read JSON text as well as a dict.
    if explain and isinstance(agent, LearnedAgent):
        return vars(agent.advise(view))
    return {"move": agent.act(view)}


def tuned(
    agent: BuiltInAgent, temperature: float | None = None, seed: int | None = None, level: str | None = None
) -> BuiltInAgent:
    """`agent` with these settings, for one caller. Others who hold `agent` notice nothing.

    A level or a temperature takes the place of whichever the agent has.
    """
    if level is not None and temperature:
        raise ValueError("level and temperature: give one or the other")
    own = copy.copy(agent)  # Shares the network and, until reseeded, the generator, which has a lock.
    if isinstance(own, LearnedAgent):
        if level is not None or (temperature is not None and isinstance(own, AtLevel)):
            own = AtLevel(own, "hard" if level is None else level)
        if temperature is not None:
            own.temperature = checked_temperature(temperature)
    elif temperature or level is not None:
        setting = "temperature" if temperature else "level"
        raise ValueError(f"{setting} is for learned opponents; {agent.name} has none")
    if seed is not None:
        own.reseed(seed)
    return own


def games_of(agent: BuiltInAgent) -> list[str]:
    """The games that `agent` plays."""
    games = []
    for game in GAMES:
        with suppress(ValueError):
            check_table(agent, Options(game))
            games.append(game)
    return games


def warm_up(agent: BuiltInAgent) -> None:
    """Compile and load now what the first move would wait for."""
    for name, rules in product(games_of(agent), (None, {"draw_by_choice": True})):
        # Two cards of the top card's rank are alike, so a search cannot skip this choice as obvious.
        top, *cards = (moves_of(name)[card] for card in _WARM_UP_CARDS)
        hands = [cards[:3], cards[3:]]
        game = Game.from_position(name, hands=hands, top=top, rules=rules)
        level = "medium" if isinstance(agent, LearnedAgent) else None  # Runs all that any level does.
        tuned(agent, seed=0, level=level).act(game.view(game.turn))
