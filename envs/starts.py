"""The game that a `reset` begins: a fresh deal, or the position in its options."""

import inspect
from collections.abc import Callable, Iterator, Mapping
from typing import Any

from ..engine import Game
from ..engine.game import game_of
from ..engine.rules.options import Options
from .spaces import observation_space_at

_TRIES = 100
_ARGUMENTS = {*inspect.signature(Game.from_position).parameters, *inspect.signature(Game).parameters} - {
    "options"
}


def position_in(reset_options: Mapping[str, Any] | None) -> Any:
    return None if reset_options is None else reset_options.get("position")


def games_to_try(options: Options, position: Any, next_seed: Callable[[], int]) -> Iterator[Game]:
    """One game after another, for a caller that stops at the first with a decision in it."""
    while position is None:
        yield game_of(options, next_seed())
    for _ in range(_TRIES):  # What is drawn, or how an opponent plays, can decide whether there is one.
        yield _game_from(position, options, next_seed())
    raise ValueError("bad position: the game ends before there is a choice to make; try skip_forced=False")


def refuse_position(reset_options: Mapping[str, Any] | None) -> None:
    if position_in(reset_options) is not None:
        raise ValueError("a position is for a single environment, and these tables deal their own games")


def _game_from(position: Any, options: Options, seed: int) -> Game:
    if not isinstance(position, Mapping) or not {"hands", "top"} <= position.keys():
        raise ValueError(
            "bad position: it must be a dict with hands and top, as Game.from_position takes them"
        )
    if unknown := position.keys() - _ARGUMENTS:
        raise ValueError(f"bad position: unknown key {min(map(repr, unknown))}")
    if position.get("game", options.game) != options.game:
        raise ValueError(f"bad position: game: this environment plays {options.game}")
    game = Game.from_position(**{**options.for_game(), "seed": seed, **position})
    if game.players != options.players:
        raise ValueError(f"bad position: players: this environment has {options.players}")
    if game.options.rules != options.rules and observation_space_at(game.options) != observation_space_at(
        options
    ):
        raise ValueError("bad position: rules: they would change the spaces; give them to the environment")
    game.log.table.rewards_points = options.reward == "points"
    return game
