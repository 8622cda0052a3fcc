"""The stored form of a game: its options, its seed and every move."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field, StrictBool, field_validator

from .validation import NUMBER, validated

RECORD_FORMAT = "eights-record"
RECORD_VERSIONS = (1, 2)
"""Version 2 may have `rules` and `view`. A game with neither is stored as version 1."""
MAX_RECORD_MOVES = 1_000_000

Whole = Annotated[int, NUMBER]


class Record(BaseModel):
    format: Literal["eights-record"]
    version: Whole
    game: str
    players: Whole
    match: StrictBool | None = None
    calls: str | None = None
    max_moves: Whole
    seed: Whole
    rules: Any = None
    view: Any = None
    position: dict[str, Any] | None = None
    moves: list[str] = Field(max_length=MAX_RECORD_MOVES, fail_fast=True)

    @field_validator("version")
    @classmethod
    def _is_readable(cls, version: int) -> int:
        if version not in RECORD_VERSIONS:
            raise ValueError(f"this release reads versions 1 and 2, not {version}")
        return version


def parse_record(record: object) -> Record:
    stored = validated(Record, record, "damaged record")
    # Version 1 ignored unknown keys, so an app may have stored its own under these names.
    return stored.model_copy(update={"rules": None, "view": None}) if stored.version == 1 else stored
