"""Everything that decides a training run, from flags or a TOML file."""

import contextlib
import functools
import itertools
import json
import os
import random
import re
import secrets
from collections import Counter
from collections.abc import Iterator, Mapping
from numbers import Real
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, model_validator

from ..agents.networks.encoder import Shape
from ..engine.rules.house import GAMES, PRESETS, changes_in_file, rules_of
from ..engine.rules.notation import plain_word
from ..engine.rules.options import Options
from ..engine.rules.spread import random_changes
from ..engine.validation import validated

DEFAULT_MINUTES = 2.0
SELF = "self"
MAX_ROLLOUT = 2**24
MAX_DRAW_BUDGET = 1000
RANDOM_KINDS = 8192  # A mix with random rules has up to so many kinds of table.
CHANGEABLE = (
    "minutes",
    "decisions",
    "device",
    "checkpoint_seconds",
    "eval_games",
    "snapshots",
    "network_name",
)
"""The settings that a resumed run may change."""


def _as_list(value: Any) -> Any:
    """A mix as typed: `3`, `2-6` or `auto,manual`."""
    if not isinstance(value, str):
        return value if isinstance(value, list | tuple) else [value]
    items: list[Any] = []
    for item in value.lower().split(","):
        span = re.fullmatch(r"\s*(\d)\s*[-–]\s*(\d)\s*", item)
        items += range(int(min(span.groups())), int(max(span.groups())) + 1) if span else [item.strip()]
    return items


def _as_rule_sets(value: Any) -> Any:
    """Presets and "random" by name. A file is read now, so that a run does not depend on it later."""
    rule_sets = []
    for given in value if isinstance(value, list | tuple) else [value]:
        is_list = isinstance(given, str) and not os.path.isfile(given)
        rule_sets += [_rule_set(item.strip()) for item in given.split(",")] if is_list else [_rule_set(given)]
    return rule_sets


def _rule_set(given: Any) -> Any:
    if isinstance(given, str) and plain_word(given) in (*PRESETS, "random", "standard"):
        return plain_word(given)
    if isinstance(given, str | os.PathLike):
        return changes_in_file(given)
    return _as_changes(given)


def _as_changes(given: Any) -> Any:
    """As TOML can hold them: with no null and no set."""
    if isinstance(given, Mapping):
        return {str(key): _as_changes(value) for key, value in given.items()}
    if isinstance(given, list | tuple | set | frozenset):
        return [_as_changes(item) for item in given]
    return "none" if given is None else given


def _as_game(value: Any) -> Any:
    named = _as_list(value) if isinstance(value, str | list | tuple) else [value]
    games = {plain_word(game) for game in named}
    return "both" if games == set(GAMES) else games.pop() if len(games) == 1 else value


def _as_rivals(value: Any) -> Any:
    """Each agent's weight, from `{agent: weight}`, a list, or a mix as typed: `greedy,self,self`."""
    if value is None:
        return None
    if isinstance(value, Mapping):
        weighted = list(value.items())
    else:
        listed = value if isinstance(value, list | tuple) else [value]
        weighted = [(agent, 1) for given in listed for agent in _agents_in(given)]
    weights: Counter[str] = Counter()
    for agent, weight in weighted:
        if not isinstance(agent, str | os.PathLike):
            raise ValueError(f"an agent is self, a name or the path of an .onnx file, not {agent!r}")
        if isinstance(weight, bool) or not isinstance(weight, Real) or not 0 <= float(weight) < 1e12:
            raise ValueError(f"the weight of {agent} must be a number from 0 up, not {weight!r}")
        weights[SELF if plain_word(agent) == SELF else os.fspath(agent)] += weight  # type: ignore[assignment]
    if not +weights:
        raise ValueError("give at least one agent, with a weight above 0")
    return +weights if len(+weights) > 1 else dict.fromkeys(+weights, 1)


def _agents_in(given: Any) -> list[Any]:
    """The path of a file is one agent, even with a comma in it or a setting after it."""
    if not isinstance(given, str):
        return [given]
    if any(os.path.isfile(os.path.expanduser(path)) for path in (given, given.rpartition("@")[0])):
        return [given]
    return [agent.strip() for agent in given.split(",") if agent.strip()]


def _as_budget(value: Any) -> float | Literal["none"]:
    if value is None or plain_word(value) == "none":
        return "none"
    with contextlib.suppress(TypeError, ValueError):
        if not isinstance(value, bool) and 0 <= float(value) <= MAX_DRAW_BUDGET:
            return float(value)
    raise ValueError(f'give a number from 0 to {MAX_DRAW_BUDGET} or "none", not {value!r}')


def _usual_budget(earlier: dict[str, Any]) -> float | Literal["none"]:
    """A run that never plays itself is after a best response, and so plays only to win."""
    return 1.0 if SELF in (earlier.get("against") or [SELF]) else "none"


def _usual_tables(earlier: dict[str, Any]) -> int:
    """A network that reads raw observations is slower than ours, and gains from more and smaller steps."""
    return 1024 if earlier.get("network_name") else 4096


MIX = BeforeValidator(_as_list)
RuleSets = Annotated[tuple[str | dict[str, Any], ...], BeforeValidator(_as_rule_sets)]


class Settings(BaseModel):
    """`players`, `length`, `calls` and `rules` are mixes: tables take every combination, repeats included."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)

    game: Annotated[Literal["crazy_eights", "black_jack", "both"], BeforeValidator(_as_game)] = "crazy_eights"
    players: Annotated[tuple[int, ...], MIX] = Field((2,), min_length=1, max_length=16)
    length: Annotated[tuple[Literal["hand", "match"], ...], MIX] = Field((), max_length=8)
    calls: Annotated[tuple[Literal["auto", "manual"], ...], MIX] = Field((), max_length=8)
    rules: RuleSets = Field((), max_length=64, description='Presets, files, changes, "standard" or "random".')
    rule: Annotated[dict[str, Any], BeforeValidator(_as_changes)] = Field(
        {}, description="Overrides all those."
    )
    init: Annotated[str | None, BeforeValidator(lambda path: path and str(path))] = None
    algo: Literal["ppo", "sb3"] = "ppo"
    network_name: str | None = Field(None, description="A label for the user's network. It imports nothing.")
    against: Annotated[dict[str, float] | None, BeforeValidator(_as_rivals)] = Field(None, max_length=256)
    draw_budget: Annotated[float | Literal["none"], BeforeValidator(_as_budget)] = Field(
        default_factory=_usual_budget, description="A seat's draws and passes by choice, in a mean hand."
    )
    seed: int = Field(default_factory=lambda: secrets.randbits(31), ge=0, lt=2**63)
    minutes: float | None = Field(None, gt=0, le=10**6)
    decisions: int | None = Field(None, gt=0, lt=2**63)
    device: Literal["cpu", "cuda"] = "cpu"

    width: int = Field(64, ge=8, le=4096, description="Of the two layers that read the position.")
    move_width: int = Field(32, ge=8, le=1024, description="Of the two layers that score a move.")
    tables: int = Field(
        default_factory=_usual_tables,
        ge=16,
        le=2**18,
        description="In each process; also the size of a minibatch.",
    )
    steps: int = Field(48, ge=8, le=1024, description="Decisions at each table in one rollout.")
    learning_rate: float = Field(3e-3, gt=0, le=1, description="At the start; it falls to 0.")
    entropy: float = Field(0.03, ge=0, le=10, description="The entropy bonus at the start,")
    final_entropy: float = Field(0.005, ge=0, le=10, description="and at the end.")
    gae_lambda: float = Field(0.7, ge=0, le=1)
    clip: float = Field(0.2, gt=0, le=1)
    value_weight: float = Field(2.0, ge=0, le=100)
    sparse_views: float = Field(0.1, ge=0, le=1, description="The share of tables that hide optional keys.")
    promises: bool = Field(False, description='Whether the learner may call "Cards" in Black Jack.')
    promise_breakers: float = Field(
        0.0, ge=0, le=1, description="The share of seats that may, if it may not."
    )
    loose_play: float = Field(0.0, ge=0, le=1, description="The share of tables where some moves are random.")
    snapshots: int = Field(0, ge=0, le=999, description="Opponents kept along the way, at even steps.")
    checkpoint_seconds: float = Field(30, ge=0)
    eval_games: int = Field(2000, ge=0, le=10**6, description="For each point of the learning curve.")

    @model_validator(mode="after")
    def _check_together(self) -> Self:
        kinds = self._one_of_each(random.Random(self.seed))
        if self.minutes and self.decisions:
            raise ValueError("minutes and decisions are both budgets: give one")
        if self.tables * self.steps > MAX_ROLLOUT:
            raise ValueError(f"tables × steps must be at most {MAX_ROLLOUT:,}")
        if self.tables < len(kinds):
            raise ValueError(f"tables must be at least the {len(kinds)} kinds of table in the mix")
        for name in ("width", "move_width") if self.network_name else ():
            if getattr(self, name) != type(self).model_fields[name].default:
                raise ValueError(f"{name} is a setting of the default network, not of {self.network_name}")
        if self.algo == "sb3":
            shared = {"game", "players", "length", "calls", "rules", "rule"}
            shared |= {"algo", "seed", "minutes", "decisions", "device"}
            if foreign := sorted(self.model_fields_set - shared):
                raise ValueError(f"{foreign[0].removesuffix('_name')} is a setting of algo ppo, not of sb3")
            if len(set(kinds)) > 1 or "random" in self.rules:
                raise ValueError("algo sb3 trains at one kind of table, not a mix")
        return self

    @property
    def games(self) -> tuple[str, ...]:
        return GAMES if self.game == "both" else (self.game,)

    @property
    def games_dealt(self) -> tuple[str, ...]:
        """Under presets alone, even "both" deals no Black Jack."""
        return tuple(dict.fromkeys(kind.game for kind in self._mix(random.Random(self.seed))))

    @property
    def shuns_promises(self) -> bool:
        return not self.promises and "black_jack" in self.games

    @property
    def fixed_agents(self) -> list[str]:
        return [agent for agent in self.against or () if agent != SELF]

    @property
    def curve_rival(self) -> str:
        return [*self.fixed_agents, "greedy"][0]

    @property
    def first_kind(self) -> Options:
        """Where the learning curve is measured."""
        return next(self._mix(random.Random(self.seed)))

    @property
    def shape(self) -> Shape:
        return Shape.of(self.games[0], self.first_kind.feature_version)

    def kinds(self) -> list[Options]:
        """The tables of the mix. Each round of it draws its random rules afresh."""
        rng = random.Random(self.seed)
        kinds = self._one_of_each(rng)
        rounds = min(self.tables, RANDOM_KINDS) // len(kinds) if "random" in self.rules else 1
        return kinds + [kind for _ in range(rounds - 1) for kind in self._mix(rng)]

    def _one_of_each(self, rng: random.Random) -> list[Options]:
        if self.game == "black_jack" and "match" in self.length:
            raise ValueError("length: black_jack is always one hand")
        return list(self._mix(rng))

    def _mix(self, rng: random.Random) -> Iterator[Options]:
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
                kind = table(rules=rules_of(game, random_changes(game, rng), self.rule))
                if game != "crazy_eights" or all(kind.rules != rules_of(game, name) for name in PRESETS):
                    return kind
        return table(rules=rules_of(game, {}, self.rule))  # Says what is wrong with the rest.

    def fraction_done(self, decisions: int, seconds: float) -> float:
        return (
            decisions / self.decisions if self.decisions else seconds / 60 / (self.minutes or DEFAULT_MINUTES)
        )

    def marks_passed(self, marks: int, decisions: int, seconds: float) -> int:
        """Of so many marks at even steps of the budget, the last of which is its end."""
        if self.decisions:
            return min(marks * decisions // self.decisions, marks)
        return min(int(marks * self.fraction_done(decisions, seconds)), marks)

    def without_folders(self) -> Self:
        """For an opponent's file, which travels where local paths should not."""
        against = self.against and {Path(agent).name: weight for agent, weight in self.against.items()}
        return self.model_copy(update={"against": against, "init": self.init and Path(self.init).name})

    def as_data(self) -> dict[str, Any]:
        """Plain data that reads back as these settings."""
        unused = (
            set(type(self).model_fields) - self.model_fields_set - {"seed"} if self.algo == "sb3" else None
        )
        data = self.model_dump(mode="json", exclude_none=True, exclude=unused)
        if len(data.get("against", ())) == 1:
            (data["against"],) = data["against"]
        return {name: value for name, value in data.items() if value or name not in ("rules", "rule")}

    def as_toml(self) -> str:
        return "".join(f"{name} = {_toml(value)}\n" for name, value in self.as_data().items())


def _toml(value: Any) -> str:
    if isinstance(value, dict):
        return "{" + ", ".join(f"{_toml(key)} = {_toml(item)}" for key, item in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(map(_toml, value)) + "]"
    return json.dumps(value, ensure_ascii=False)


def overlay(*layers: Mapping[str, Any]) -> dict[str, Any]:
    """Later layers override earlier ones, and a later budget replaces an earlier one of either kind."""
    merged: dict[str, Any] = {}
    for layer in layers:
        if "network" in layer:
            raise ValueError("network: a settings file never names code to import; give it as --network")
        if unknown := sorted(set(layer) - set(Settings.model_fields)):
            raise ValueError(
                f"unknown setting {unknown[0]!r}; the settings are {', '.join(Settings.model_fields)}"
            )
        if "minutes" in layer or "decisions" in layer:
            merged = {name: value for name, value in merged.items() if name not in ("minutes", "decisions")}
        merged |= layer
    return merged


def parse_settings(*layers: Mapping[str, Any]) -> Settings:
    return validated(Settings, overlay(*layers), "bad setting")
