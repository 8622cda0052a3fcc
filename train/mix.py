"""The settings that say which tables a run plays at."""

import contextlib
import functools
import itertools
import os
import random
import re
from collections.abc import Iterator, Mapping
from typing import Annotated, Any, Literal

from pydantic import BaseModel, BeforeValidator, Field

from ..engine.rules.house import PRESETS, changes_in_file, rules_of
from ..engine.rules.notation import plain_word
from ..engine.rules.options import Options
from ..engine.rules.spread import random_changes

GAMES = ("crazy_eights", "black_jack")


def listed(value: Any) -> list[Any]:
    """The items of a list, of `a,b`, or of both. A file's path is one, even with `@setting` after it."""
    if isinstance(value, list | tuple):
        return [item for part in value for item in listed(part)]
    if not isinstance(value, str):
        return [value]
    if any(os.path.isfile(os.path.expanduser(path)) for path in (value, value.rpartition("@")[0])):
        return [value]
    return [item.strip() for item in value.split(",") if item.strip()]


def _words(value: Any) -> list[Any]:
    return [plain_word(item) if isinstance(item, str) else item for item in listed(value)]


def _numbers(value: Any) -> list[Any]:
    """`2-6` is each of them."""
    numbers: list[Any] = []
    for item in listed(value):
        span = re.fullmatch(r"(\d)\s*[-–]\s*(\d)", str(item))
        numbers += range(min(map(int, span.groups())), max(map(int, span.groups())) + 1) if span else [item]
    return numbers


def _game(value: Any) -> Any:
    games = set(map(str, _words(value)))
    return "both" if games == set(GAMES) else games.pop() if len(games) == 1 else value


def _rule_set(given: Any) -> Any:
    """Presets and "random" by name. A file is read now, so that a run does not depend on it later."""
    if isinstance(given, str) and plain_word(given) in (*PRESETS, "random", "standard"):
        return plain_word(given)
    return changes_in_file(given) if isinstance(given, str | os.PathLike) else _changes(given)


def _changes(given: Any) -> Any:
    """As TOML can hold them: with no null and no set."""
    if isinstance(given, Mapping):
        return {str(key): _changes(value) for key, value in given.items()}
    if isinstance(given, list | tuple | set | frozenset):
        return [_changes(item) for item in given]
    return "none" if given is None else given


RuleSet = Annotated[str | dict[str, Any], BeforeValidator(_rule_set)]


class Mix(BaseModel):
    """Tables take every combination of these, repeats included. `rule` overrides each set of `rules`."""

    game: Annotated[Literal["crazy_eights", "black_jack", "both"], BeforeValidator(_game)] = "crazy_eights"
    players: Annotated[tuple[int, ...], BeforeValidator(_numbers)] = Field((2,), min_length=1, max_length=16)
    length: Annotated[tuple[Literal["hand", "match"], ...], BeforeValidator(_words)] = Field((), max_length=8)
    calls: Annotated[tuple[Literal["auto", "manual"], ...], BeforeValidator(_words)] = Field((), max_length=8)
    rules: Annotated[tuple[RuleSet, ...], BeforeValidator(listed)] = Field((), max_length=64)
    rule: Annotated[dict[str, Any], BeforeValidator(_changes)] = {}

    @property
    def games(self) -> tuple[str, ...]:
        return GAMES if self.game == "both" else (self.game,)

    def combinations(self, rng: random.Random) -> Iterator[Options]:
        """One table of each. `rng` draws the random rules."""
        if self.game == "black_jack" and "match" in self.length:
            raise ValueError("length: black_jack is always one hand")
        is_house = self.game == "both" or self.rules or self.rule
        rule_sets = self.rules or ("standard" if is_house else None,)
        for game, rules, players in itertools.product(self.games, rule_sets, self.players):
            if game == "black_jack" and self.game == "both" and rules in list(PRESETS):
                continue  # The presets are forms of Crazy Eights.
            lengths = self.length if game == "crazy_eights" else ()
            calls = () if game == "crazy_eights" and self.game == "both" else self.calls
            for length, call in itertools.product(lengths or [None], calls or [None]):
                table = functools.partial(Options, game, players, length and length == "match", call)
                if rules == "random":
                    yield self._with_random_rules(table, game, rng)
                else:
                    changes = {} if rules == "standard" else rules
                    yield table(rules=None if rules is None else rules_of(game, changes, self.rule))

    def _with_random_rules(self, table: Any, game: str, rng: random.Random) -> Options:
        """Never a preset, so that one left out of the mix can test how a network carries over."""
        for _ in range(1000):
            with contextlib.suppress(ValueError):
                kind = table(rules=rules_of(game, random_changes(game, rng, 2), self.rule))
                if game != "crazy_eights" or all(kind.rules != rules_of(game, name) for name in PRESETS):
                    return kind
        return table(rules=rules_of(game, {}, self.rule))  # Says what is wrong with the rest.
