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

from ..engine.rules.house import PRESETS, PRESETS_GAME, changes_in_file, rules_of
from ..engine.rules.notation import plain_word
from ..engine.rules.options import Options
from ..engine.rules.spread import random_changes
from ..engine.rules.variants import GAMES, variant_of
from ..engine.validation import one_of

BOTH = ("crazy_eights", "black_jack")
RANDOM_KINDS = 8192  # A mix with random rules has up to so many kinds of table.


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
        span = re.fullmatch(r"(\d\d?)\s*[-–]\s*(\d\d?)", str(item))
        numbers += range(min(map(int, span.groups())), max(map(int, span.groups())) + 1) if span else [item]
    return numbers


def _game(value: Any) -> str:
    words = [one_of("each", word, (*GAMES, "both")) for word in _words(value) or [value]]
    games = [game for word in words for game in (BOTH if word == "both" else [word])]
    return "both" if sorted(games) == sorted(BOTH) else ",".join(games) if len(set(games)) > 1 else games[0]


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

    game: Annotated[str, BeforeValidator(_game)] = "crazy_eights"
    players: Annotated[tuple[int, ...], BeforeValidator(_numbers)] = Field((2,), min_length=1, max_length=64)
    length: Annotated[tuple[Literal["hand", "match"], ...], BeforeValidator(_words)] = Field((), max_length=8)
    calls: Annotated[tuple[Literal["auto", "manual"], ...], BeforeValidator(_words)] = Field((), max_length=8)
    rules: Annotated[tuple[RuleSet, ...], BeforeValidator(listed)] = Field((), max_length=64)
    rule: Annotated[dict[str, Any], BeforeValidator(_changes)] = {}
    house_observation: int = Field(3, ge=2, le=3)

    @property
    def games(self) -> tuple[str, ...]:
        return BOTH if self.game == "both" else tuple(self.game.split(","))

    def combinations(self, rng: random.Random) -> Iterator[Options]:
        """One table of each. `rng` draws the random rules."""
        variants = [variant_of(game) for game in self.games]
        if "match" in self.length and not any(variant.is_scored for variant in variants):
            raise ValueError(f"length: {self.game} is always one hand")
        has_calls = any(variant.has_calls for variant in variants)
        rule_sets = self.rules or ("standard" if len(variants) > 1 or self.rule else None,)
        for variant, rules, players in itertools.product(variants, rule_sets, self.players):
            if self._leaves_out(variant.name, rules):
                continue
            lengths = self.length if variant.is_scored else ()
            calls = self.calls if variant.has_calls or not has_calls else ()
            for length, call in itertools.product(lengths or [None], calls or [None]):
                table = functools.partial(Options, variant.name, players, length and length == "match", call)
                if rules == "random":
                    yield self._with_random_rules(table, variant.name, rng)
                else:
                    changes = {} if rules == "standard" else rules
                    yield table(rules=None if rules is None else rules_of(variant.name, changes, self.rule))

    def _leaves_out(self, game: str, rules: Any) -> bool:
        """Whether these rules are for the mix's other games. Any other misfit is refused, with its cause."""
        if self._takes(game, rules) or not any(self._takes(other, rules) for other in self.games):
            return False
        return rules in list(PRESETS) or any(self._takes(game, other) for other in self.rules)

    def _takes(self, game: str, rules: Any) -> bool:
        try:
            rules_of(game, None if rules in ("random", "standard") else rules, self.rule)
        except ValueError:
            return False
        return True

    def _with_random_rules(self, table: Any, game: str, rng: random.Random) -> Options:
        """Never a preset, so that one left out of the mix can test how a network carries over."""
        for _ in range(1000):
            with contextlib.suppress(ValueError):
                kind = table(
                    rules=rules_of(game, random_changes(game, rng, self.house_observation), self.rule)
                )
                if game != PRESETS_GAME or all(kind.rules != rules_of(game, name) for name in PRESETS):
                    return kind
        return table(rules=rules_of(game, {}, self.rule))  # Says what is wrong with the rest.


@functools.lru_cache(maxsize=4)
def kinds_of(mix_as_json: str, seed: int, tables: int) -> tuple[Options, ...]:
    """Each round of the mix draws its random rules afresh. That takes seconds, so the answer is kept."""
    mix, rng = Mix.model_validate_json(mix_as_json), random.Random(seed)
    kinds = tuple(mix.combinations(rng))
    rounds = min(tables, RANDOM_KINDS) // len(kinds) if "random" in mix.rules else 1
    return kinds + tuple(kind for _ in range(rounds - 1) for kind in mix.combinations(rng))
