"""A table's options, checked once so that compiled code can trust them."""

import reprlib
import secrets
from collections.abc import Sequence
from dataclasses import dataclass
from numbers import Integral
from typing import Any

import numpy as np

from .cards import CARDS, EIGHTS, JOKERS, PACK
from .table import TABLE, TableArray

GAMES = ("crazy_eights", "black_jack")
MAX_PLAYERS = {"crazy_eights": 4, "black_jack": 6}
ACTION_COUNTS = {"crazy_eights": 58, "black_jack": 64}
DECKS = {"crazy_eights": PACK, "black_jack": CARDS}
DEFAULT_MAX_MOVES = 2000
MOST_MOVES = 1_000_000


@dataclass(frozen=True)
class Options:
    """`match` and `calls` are None in the game that lacks them, and default in the game that has them."""

    game: str = "crazy_eights"
    players: int = 2
    match: bool | None = None
    calls: str | None = None
    max_moves: int = DEFAULT_MAX_MOVES
    reward: str = "win"

    def __post_init__(self) -> None:
        one_of("game", self.game, GAMES)
        one_of("reward", self.reward, ("win", "points"))
        players = whole_number(f"players in {self.game}", self.players, 2, MAX_PLAYERS[self.game])
        checked: dict[str, Any] = {
            "players": players,
            "max_moves": whole_number("max_moves", self.max_moves, 1, MOST_MOVES),
        }
        if self.game == "crazy_eights":
            if self.calls is not None:
                raise ValueError("calls is an option of black_jack, not of crazy_eights")
            if not isinstance(self.match, bool | np.bool_ | None):
                raise ValueError(f"match must be True or False, not {reprlib.repr(self.match)}")
            checked["match"] = self.match is None or bool(self.match)
        else:
            if self.match is not None:
                raise ValueError("match is an option of crazy_eights; black_jack is always one hand")
            if self.reward == "points":
                raise ValueError("reward='points' is an option of crazy_eights; black_jack has no points")
            checked["calls"] = one_of(
                "calls", "auto" if self.calls is None else self.calls, ("auto", "manual")
            )
        for name, value in checked.items():
            object.__setattr__(self, name, value)

    @property
    def target(self) -> int:
        """The points that win a match."""
        return 50 * self.players

    @property
    def action_count(self) -> int:
        return ACTION_COUNTS[self.game]

    def for_game(self) -> dict[str, Any]:
        """The keyword arguments that give `Game` or `Batch` these rules."""
        own = {"match": self.match} if self.game == "crazy_eights" else {"calls": self.calls}
        return {"game": self.game, "players": self.players, **own, "max_moves": self.max_moves}

    def blank_tables(self, size: int) -> TableArray:
        """Tables with these options and no cards yet."""
        tables = np.zeros(size, TABLE)
        self.apply_to(tables)
        return tables

    def apply_to(self, tables: TableArray) -> None:
        tables["game"] = GAMES.index(self.game)
        tables["players"] = self.players
        tables["is_match"] = bool(self.match)
        tables["manual_calls"] = self.calls == "manual"
        tables["rewards_points"] = self.reward == "points"
        tables["target"] = self.target
        tables["max_moves"] = self.max_moves
        tables["deck"] = DECKS[self.game]
        tables["wilds"] = EIGHTS if self.game == "crazy_eights" else JOKERS


def whole_number(name: str, value: object, least: int, most: int) -> int:
    if isinstance(value, Integral) and not isinstance(value, bool) and least <= int(value) <= most:
        return int(value)
    raise ValueError(f"{name} must be a whole number from {least:,} to {most:,}, not {reprlib.repr(value)}")


def one_of(name: str, value: object, choices: Sequence[str]) -> str:
    if isinstance(value, str) and value in choices:
        return value
    raise ValueError(f"{name} must be {' or '.join(choices)}, not {reprlib.repr(value)}")


def seed_or_fresh(seed: object) -> int:
    # A fresh seed fits a JavaScript number, so that a record survives any JSON library.
    return secrets.randbits(53) if seed is None else whole_number("seed", seed, 0, 2**64 - 1)
