"""Everything that decides a training run, from flags or a TOML file."""

import contextlib
import math
import random
import secrets
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Literal, Self

import tomli_w
from pydantic import BeforeValidator, ConfigDict, Field, model_validator

from ..agents.networks.encoder import Shape
from ..engine.rules.notation import plain_word
from ..engine.rules.options import Options
from ..engine.rules.variants import variant_of
from ..engine.validation import read_toml, validated
from .mix import Mix, kinds_of, listed
from .rivals import SELF, USERS, Rivals, is_code, short_names

DEFAULT_MINUTES = 2.0
MAX_ROLLOUT = 2**24
BUDGETS = ("minutes", "decisions")
CHANGEABLE = (*BUDGETS, "device", "checkpoint_seconds", "eval_games", "snapshots", "network_name")
"""The settings that a resumed run may change."""


def _draw_budget(value: Any) -> float | Literal["none"]:
    """The error of pydantic's own union would name only one of the two forms."""
    if value is None or plain_word(value) == "none":
        return "none"
    with contextlib.suppress(TypeError, ValueError):
        if not isinstance(value, bool) and 0 <= float(value) <= 1000:
            return float(value)
    raise ValueError(f'give a number from 0 to 1000 or "none", not {value!r}')


def _usual_tables(earlier: dict[str, Any]) -> int:
    """Users' networks and agents are slower than ours, and gain from more and smaller updates."""
    if any(name.startswith(USERS) for name in earlier.get("against") or ()):
        return 256
    return 1024 if earlier.get("network_name") else 4096


class Settings(Mix):
    """docs/training.md says more of each. A name in backticks is CleanRL's."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)

    init: Annotated[str | None, BeforeValidator(lambda path: path and str(path))] = None
    algo: Literal["ppo", "sb3"] = "ppo"
    network_name: str | None = None
    against: Rivals | None = Field(None, max_length=256)  # By default, only itself.
    draw_budget: Annotated[float | Literal["none"], BeforeValidator(_draw_budget)] = 1.0  # See shaping.py.
    seed: int = Field(default_factory=lambda: secrets.randbits(31), ge=0, lt=2**63)
    minutes: float | None = Field(None, gt=0, le=10**6)
    decisions: int | None = Field(None, gt=0, lt=2**63)
    device: Literal["cpu", "cuda"] = "cpu"

    width: int = Field(64, ge=8, le=4096)
    move_width: int = Field(32, ge=8, le=1024)
    tables: int = Field(default_factory=_usual_tables, ge=16, le=2**18)  # `num_envs`
    steps: int = Field(48, ge=8, le=1024)  # `num_steps`
    epochs: int = Field(1, ge=1, le=100)
    minibatch_size: int | None = Field(None, ge=1, le=MAX_ROLLOUT)  # None is one minibatch for each step.
    learning_rate: float = Field(3e-3, gt=0, le=1)
    entropy: float = Field(0.03, ge=0, le=10)  # `ent_coef` at the start,
    final_entropy: float = Field(0.005, ge=0, le=10)  # and at the end.
    gae_lambda: float = Field(0.7, ge=0, le=1)
    clip: float = Field(0.2, gt=0, le=1)  # `clip_coef`
    value_weight: float = Field(2.0, ge=0, le=100)  # `vf_coef`
    max_grad_norm: float = Field(1.0, gt=0)
    sparse_views: float = Field(0.1, ge=0, le=1)  # The share of tables with observation dropout.
    promises: bool = False  # Whether it may call "Cards" in Black Jack.
    loose_play: float = Field(0.0, ge=0, le=1)  # The share of tables with epsilon-random moves.
    snapshots: int = Field(0, ge=0, le=999)
    checkpoint_seconds: float = Field(30, ge=0)
    eval_games: int = Field(2000, ge=0, le=10**6)

    @model_validator(mode="after")
    def _check_together(self) -> Self:
        kinds = list(self.combinations(random.Random(self.seed)))
        if self.minutes and self.decisions:
            raise ValueError("minutes and decisions are both budgets: give one")
        if self.tables * self.steps > MAX_ROLLOUT:
            raise ValueError(f"tables × steps must be at most {MAX_ROLLOUT:,}")
        if self.tables < len(kinds):
            raise ValueError(f"tables must be at least the {len(kinds)} kinds of table in the mix")
        if self.house_observation < max(kind.feature_version for kind in kinds):
            raise ValueError("house_observation must be 3 for copies of a card, or more than six seats")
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
    def games_dealt(self) -> tuple[str, ...]:
        """Under presets alone, even "both" deals no Black Jack."""
        return tuple(dict.fromkeys(kind.game for kind in self.combinations(random.Random(self.seed))))

    @property
    def masks_promises(self) -> bool:
        return not self.promises and any(variant_of(game).has_calls for game in self.games)

    @property
    def fixed_agents(self) -> list[str]:
        return [agent for agent in self.against or () if agent != SELF]

    @property
    def curve_rival(self) -> str:
        return [*self.fixed_agents, "greedy"][0]

    @property
    def curve_rivals_name(self) -> str:
        return short_names([self.curve_rival])[0]

    @property
    def first_kind(self) -> Options:
        """Where the learning curve is measured."""
        return next(self.combinations(random.Random(self.seed)))

    @property
    def widest_kind(self) -> Options:
        """The first with the highest observation version, which all the tables are given."""
        return max(self.kinds(), key=lambda kind: kind.feature_version)

    @property
    def feature_version(self) -> int:
        """What the network reads. Ours reads every key of a house table, even one that needs fewer."""
        version = self.widest_kind.feature_version
        return version if version == 1 or self.network_name else self.house_observation

    @property
    def shape(self) -> Shape:
        return Shape.of(self.games[0], self.feature_version)

    def kinds(self) -> tuple[Options, ...]:
        """The tables of the mix."""
        return kinds_of(self.model_dump_json(include=set(Mix.model_fields)), self.seed, self.tables)

    @property
    def seconds(self) -> float:
        """The budget in time."""
        return math.inf if self.decisions else 60 * (self.minutes or DEFAULT_MINUTES)

    def fraction_done(self, decisions: int, seconds: float) -> float:
        return decisions / self.decisions if self.decisions else seconds / self.seconds

    def marks_passed(self, marks: int, decisions: int, seconds: float) -> int:
        """Of so many marks at even steps of the budget, the last of which is its end."""
        if self.decisions:
            return min(marks * decisions // self.decisions, marks)
        return min(int(marks * self.fraction_done(decisions, seconds)), marks)

    def without_folders(self) -> Self:
        """For an opponent's file, which travels where local paths should not."""
        against = self.against and dict(zip(short_names(self.against), self.against.values(), strict=True))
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
        return tomli_w.dumps(self.as_data())


def without_retired(stored: Mapping[str, Any]) -> dict[str, Any]:
    """Of the settings in a checkpoint or a file, those that there still are."""
    return {name: value for name, value in stored.items() if name != "promise_breakers"}


def read_settings(path: Path) -> dict[str, Any]:
    settings = without_retired(read_toml(path))
    against = settings.get("against", [])
    for name in against if isinstance(against, dict) else listed(against):
        if isinstance(name, str) and is_code(name):
            raise ValueError(
                f"against: a settings file never names code to import; give {name} as an argument"
            )
    return settings


def overlay(*layers: Mapping[str, Any]) -> dict[str, Any]:
    """Later layers override earlier ones, and a later budget replaces an earlier one of either kind."""
    merged: dict[str, Any] = {}
    for layer in layers:
        if "network" in layer:
            raise ValueError("network: a settings file never names code to import; give it as an argument")
        if unknown := sorted(set(layer) - set(Settings.model_fields)):
            raise ValueError(
                f"unknown setting {unknown[0]!r}; the settings are {', '.join(Settings.model_fields)}"
            )
        if any(name in layer for name in BUDGETS):
            merged = {name: value for name, value in merged.items() if name not in BUDGETS}
        merged |= layer
    return merged


def parse_settings(*layers: Mapping[str, Any]) -> Settings:
    return validated(Settings, overlay(*layers), "bad setting")
