"""The stored form of a game: its options, its seed and every move."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field, StrictBool, field_validator

from .validation import NUMBER, validated

RECORD_FORMAT = "eights-record"
RECORD_VERSION = 1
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
    position: dict[str, Any] | None = None
    moves: list[str] = Field(max_length=MAX_RECORD_MOVES)

    @field_validator("version")
    @classmethod
    def _is_readable(cls, version: int) -> int:
        if version != RECORD_VERSION:
            raise ValueError(f"this release reads version {RECORD_VERSION}, not {version}")
        return version


def parse_record(record: object) -> Record:
    return validated(Record, record, "damaged record")
