"""A table's options: one value, checked once so that compiled code can trust it."""

import functools
import reprlib
from dataclasses import astuple, dataclass
from typing import Any, cast

import numpy as np

from ..compiling.bits import count
from ..validation import one_of, whole_number
from .house import GAMES, HouseRules, Rules, rules_of, standard_rules
from .names import MOVES
from .table import MAX_SEATS, TABLE

ACTION_COUNTS = {"crazy_eights": 58, "black_jack": 64}
"""At a table with no house rules. With any, it has all of `MOVES`."""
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
    rules: HouseRules | None = None  # Once checked, a `Rules` at a house table.

    def __post_init__(self) -> None:
        one_of("game", self.game, GAMES)
        one_of("reward", self.reward, ("win", "points"))
        checked: dict[str, Any] = {
            "players": whole_number(f"players in {self.game}", self.players, 2, MAX_SEATS),
            "max_moves": whole_number("max_moves", self.max_moves, 1, MOST_MOVES),
            "rules": None if self.rules is None else rules_of(self.game, self.rules),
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
        if self.rules is not None:
            self._check_deal()

    def _check_deal(self) -> None:
        each, pack = self.in_force.cards_each(self.players), count(self.in_force.deck)
        if pack - each * self.players < 2:
            dealt = f"{each} cards each for {self.players} players"
            raise ValueError(f"bad rules: deal: {dealt} leaves fewer than two of a pack of {pack}")

    @property
    def in_force(self) -> Rules:
        return standard_rules(self.game) if self.rules is None else cast(Rules, self.rules)

    @property
    def pack_name(self) -> str:
        """For a message about a card that it lacks."""
        return self.game if self.rules is None else "the pack of these rules"

    @property
    def target(self) -> int:
        """The points that win a match."""
        return 50 * self.players

    @property
    def action_count(self) -> int:
        return ACTION_COUNTS[self.game] if self.rules is None else len(MOVES)

    @property
    def feature_version(self) -> int:
        return 1 if self.rules is None else 2

    def for_game(self) -> dict[str, Any]:
        """The keyword arguments that give `Game` or `Batch` this table, as plain JSON."""
        own = {"match": self.match} if self.game == "crazy_eights" else {"calls": self.calls}
        house = {} if self.rules is None else {"rules": self.in_force.changes()}
        return {"game": self.game, "players": self.players, **own, "max_moves": self.max_moves, **house}


@functools.lru_cache(maxsize=1024)
def blank_table(options: Options) -> bytes:
    """The row of a table with these options and no cards yet."""
    table, rules = np.zeros((), TABLE), options.in_force
    table["rules"] = astuple(rules)
    table["deck"] = rules.deck
    table["picks_up"] = rules.picks_up
    table["answers"] = rules.cancels | (rules.picks_up if rules.stacking else 0)
    table["players"] = options.players
    table["cards_each"] = rules.cards_each(options.players)
    table["is_match"] = bool(options.match)
    table["manual_calls"] = options.calls == "manual"
    table["rewards_points"] = options.reward == "points"
    table["target"] = options.target
    table["max_moves"] = options.max_moves
    return table.tobytes()
