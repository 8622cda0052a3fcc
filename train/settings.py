"""Everything that decides a training run, from flags or a TOML file."""

import itertools
import json
import re
import secrets
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, model_validator

from ..engine.rules.options import Options
from ..engine.validation import validated

DEFAULT_MINUTES = 2.0
MAX_ROLLOUT = 2**24
CHANGEABLE = ("minutes", "decisions", "device", "checkpoint_seconds", "eval_games")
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


MIX = BeforeValidator(_as_list)


class Settings(BaseModel):
    """`players`, `length` and `calls` are mixes: tables take every combination, and a repeat adds weight."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)

    game: Literal["crazy_eights", "black_jack"] = "crazy_eights"
    players: Annotated[tuple[int, ...], MIX] = Field((2,), min_length=1, max_length=16)
    length: Annotated[tuple[Literal["hand", "match"], ...], MIX] = Field((), max_length=8)
    calls: Annotated[tuple[Literal["auto", "manual"], ...], MIX] = Field((), max_length=8)
    algo: Literal["ppo", "sb3"] = "ppo"
    against: str | None = None
    seed: int = Field(default_factory=lambda: secrets.randbits(31), ge=0, lt=2**63)
    minutes: float | None = Field(None, gt=0, le=10**6)
    decisions: int | None = Field(None, gt=0, lt=2**63)
    device: Literal["cpu", "cuda"] = "cpu"

    width: int = Field(64, ge=8, le=4096, description="Of the two layers that read the position.")
    move_width: int = Field(32, ge=8, le=1024, description="Of the two layers that score a move.")
    tables: int = Field(4096, ge=16, le=2**18, description="In each process; also the size of a minibatch.")
    steps: int = Field(48, ge=8, le=1024, description="Decisions at each table in one rollout.")
    learning_rate: float = Field(3e-3, gt=0, le=1, description="At the start; it falls to 0.")
    entropy: float = Field(0.03, ge=0, le=10, description="The entropy bonus at the start,")
    final_entropy: float = Field(0.005, ge=0, le=10, description="and at the end.")
    gae_lambda: float = Field(0.7, ge=0, le=1)
    clip: float = Field(0.2, gt=0, le=1)
    value_weight: float = Field(2.0, ge=0, le=100)
    sparse_views: float = Field(0.1, ge=0, le=1, description="The share of tables that hide optional keys.")
    promises: bool = Field(False, description='Whether the learner may call "Cards" in Black Jack.')
    checkpoint_seconds: float = Field(30, ge=0)
    eval_games: int = Field(2000, ge=0, le=10**6, description="For each point of the learning curve.")

    @model_validator(mode="after")
    def _check_together(self) -> Self:
        kinds = self.kinds()
        if self.minutes and self.decisions:
            raise ValueError("minutes and decisions are both budgets: give one")
        if self.tables * self.steps > MAX_ROLLOUT:
            raise ValueError(f"tables × steps must be at most {MAX_ROLLOUT:,}")
        if self.tables < len(kinds):
            raise ValueError(f"tables must be at least the {len(kinds)} kinds of table in the mix")
        if self.algo == "sb3":
            shared = {"game", "players", "length", "calls", "algo", "seed", "minutes", "decisions", "device"}
            if foreign := sorted(self.model_fields_set - shared):
                raise ValueError(f"{foreign[0]} is a setting of algo ppo, not of sb3")
            if len(set(kinds)) > 1:
                raise ValueError("algo sb3 trains at one kind of table, not a mix")
        return self

    def kinds(self) -> list[Options]:
        """The tables of the mix. The learning curve is measured at the first."""
        if self.game == "black_jack" and "match" in self.length:
            raise ValueError("length: black_jack is always one hand")
        lengths = self.length if self.game == "crazy_eights" else ()
        matches: list[bool | None] = [length == "match" for length in lengths]
        mix = itertools.product(self.players, matches or [None], self.calls or [None])
        return [Options(self.game, players, match, calls) for players, match, calls in mix]

    def fraction_done(self, decisions: int, seconds: float) -> float:
        return (
            decisions / self.decisions if self.decisions else seconds / 60 / (self.minutes or DEFAULT_MINUTES)
        )

    def as_data(self) -> dict[str, Any]:
        """Plain data that reads back as these settings."""
        unused = (
            set(type(self).model_fields) - self.model_fields_set - {"seed"} if self.algo == "sb3" else None
        )
        return self.model_dump(mode="json", exclude_none=True, exclude=unused)

    def as_toml(self) -> str:
        return "".join(
            f"{name} = {json.dumps(value, ensure_ascii=False)}\n" for name, value in self.as_data().items()
        )


def overlay(*layers: Mapping[str, Any]) -> dict[str, Any]:
    """Later layers override earlier ones, and a later budget replaces an earlier one of either kind."""
    merged: dict[str, Any] = {}
    for layer in layers:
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


def read_toml(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except (tomllib.TOMLDecodeError, UnicodeDecodeError) as error:
        raise ValueError(f"{path} is not TOML in UTF-8: {error}") from None
