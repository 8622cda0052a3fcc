"""A table's options: one value, checked once so that compiled code can trust it."""

import functools
from collections import Counter
from collections.abc import Sequence
from dataclasses import astuple, dataclass
from typing import Any, cast

import numpy as np

from ..validation import checked_flag, one_of, whole_number
from .bags import bag_of, copies, minus, size
from .house import HouseRules, Rules, rules_of, standard_rules
from .names import MOVES, Naming
from .table import MAX_SEATS, TABLE
from .variants import Variant, variant_of

SEATS_SHOWN = 6
"""In the first numbers of an observation. A table with more seats needs version 3."""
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
        variant = self.variant
        one_of("reward", self.reward, ("win", "points"))
        checked: dict[str, Any] = {
            "players": whole_number(f"players in {self.game}", self.players, 2, MAX_SEATS),
            "max_moves": whole_number("max_moves", self.max_moves, 1, MOST_MOVES),
            "rules": None if self.rules is None else rules_of(self.game, self.rules),
        }
        if variant.is_scored:
            checked["match"] = checked_flag("match", variant.match if self.match is None else self.match)
        elif self.match is not None:
            raise ValueError(f"match is an option of the games with scores; {self.game} is always one hand")
        elif self.reward == "points":
            raise ValueError(f"reward='points' is for the games with scores; {self.game} has no points")
        if variant.has_calls:
            calls = "auto" if self.calls is None else self.calls
            checked["calls"] = one_of("calls", calls, ("auto", "manual"))
        elif self.calls is not None:
            raise ValueError(f"calls is an option of black_jack, not of {self.game}")
        for name, value in checked.items():
            object.__setattr__(self, name, value)
        self._check_deal()

    def _check_deal(self) -> None:
        each, pack = self.in_force.cards_each(self.players), size(self.in_force.deck)
        if pack - each * self.players < 2:
            dealt = f"{each} cards each for {self.players} players"
            raise ValueError(f"bad rules: deal: {dealt} leaves fewer than two of a pack of {pack}")

    @functools.cached_property
    def variant(self) -> Variant:
        return variant_of(self.game)

    @property
    def naming(self) -> Naming:
        return self.variant.naming

    @property
    def in_force(self) -> Rules:
        return standard_rules(self.game) if self.rules is None else cast(Rules, self.rules)

    def check_pack_has(self, cards: Sequence[int], where: str) -> None:
        """Raise a `ValueError` unless its pack has all these cards at once."""
        deck, bag = self.in_force.deck, bag_of(cards)
        if size(bag) == len(cards) and not minus(bag, deck).kinds:
            return
        card, times = next(each for each in Counter(cards).items() if each[1] > copies(deck, each[0]))
        name, in_pack = self.naming.moves[card], copies(deck, card)
        if not in_pack:
            raise ValueError(
                f"{self.game if self.rules is None else 'the pack of these rules'} has no {name}"
            )
        often = "twice" if times == 2 else f"{times} times"
        raise ValueError(f"{name} appears {often} in {where}, but the pack has {in_pack}")

    @property
    def target(self) -> int:
        """The points that win a match."""
        return self.in_force.target or 50 * self.players

    @property
    def has_copies(self) -> bool:
        return self.in_force.deck.seconds != 0

    @functools.cached_property
    def feature_version(self) -> int:
        """The version of its observation."""
        return 3 if self.has_copies or self.players > SEATS_SHOWN else 1 if self.rules is None else 2

    @property
    def action_count(self) -> int:
        return self.variant.action_count if self.feature_version == 1 else len(MOVES)

    def for_game(self) -> dict[str, Any]:
        """The keyword arguments that give `Game` or `Batch` this table, as plain JSON."""
        own = {"calls": self.calls} if self.variant.has_calls else {"match": self.match}
        house = {} if self.rules is None else {"rules": self.in_force.changes()}
        return {"game": self.game, "players": self.players, **own, "max_moves": self.max_moves, **house}


@functools.lru_cache(maxsize=1024)
def blank_table(options: Options) -> bytes:
    """The row of a table with these options and no cards yet."""
    table, rules = np.zeros((), TABLE), options.in_force
    table["rules"] = astuple(rules)
    table["deck"] = rules.deck
    table["picks_up"] = rules.picks_up
    table["answers"] = rules.answers
    table["skipping"] = rules.skipping(options.players)
    table["players"] = options.players
    table["cards_each"] = rules.cards_each(options.players)
    table["is_scored"] = options.variant.is_scored
    table["is_match"] = bool(options.match)
    table["has_calls"] = options.variant.has_calls
    table["manual_calls"] = options.calls == "manual"
    table["rewards_points"] = options.reward == "points"
    table["target"] = options.target
    table["max_moves"] = options.max_moves
    return table.tobytes()
