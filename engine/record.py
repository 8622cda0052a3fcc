"""The stored form of a game: its options, its seed and every move."""

import json
from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field, StrictBool, field_validator

from .rules.options import Options
from .validation import NUMBER, validated

RECORD_FORMAT = "eights-record"
RECORD_VERSION = 2
"""Version 1 has no `rules` and no `view`."""
MAX_RECORD_MOVES = 1_000_000
MAX_RECORD_BYTES = 32_000_000
# Parsing and checking take memory by the value, however few bytes each has. Beside its moves, the most
# that a record holds is a view's longest history.
_MOST_OTHER_VALUES = 50_000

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
        if not 1 <= version <= RECORD_VERSION:
            raise ValueError(f"this release reads versions 1 and 2, not {version}")
        return version


def parse_record(record: object) -> Record:
    data = read_record_text(record) if isinstance(record, str | bytes) else record
    stored = validated(Record, data, "damaged record")
    # Version 1 ignored unknown keys, so an app may have stored its own under these names.
    return stored.model_copy(update={"rules": None, "view": None}) if stored.version == 1 else stored


def check_against_view(stored: Record, stated: Options, of_view: Options) -> None:
    """A record that begins from a view describes its table twice, and the two must agree."""
    if stored.position is not None:
        raise ValueError("position: a game begins from a view or from a position, not from both")
    for key in ("game", "players", "match", "calls", "rules"):
        if getattr(stored, key) is not None and getattr(stated, key) != getattr(of_view, key):
            raise ValueError(f"{key}: it differs from that of the view")


def read_record_text(text: str | bytes) -> dict[str, Any]:
    """Its JSON data. Text that is stuffed with more than any game holds is refused before it is parsed."""
    if len(text) > MAX_RECORD_BYTES:
        raise ValueError(f"a record is at most {MAX_RECORD_BYTES // 10**6} MB")
    encoded = text.encode(errors="replace") if isinstance(text, str) else text
    values = sum(map(encoded.count, b",[{"))
    if values > MAX_RECORD_MOVES + _MOST_OTHER_VALUES:
        raise ValueError(f"damaged record: it holds more than a game of {MAX_RECORD_MOVES:,} moves does")
    try:
        data = json.loads(encoded)
    except (ValueError, RecursionError) as error:
        raise ValueError(f"damaged record: it is not JSON: {error}") from None
    if not isinstance(data, dict):
        raise ValueError("damaged record: must be a JSON object")
    moves = data.get("moves")
    names = sum(isinstance(move, str) for move in moves) if isinstance(moves, list) else 0
    if values - names > _MOST_OTHER_VALUES:
        raise ValueError(f"damaged record: it holds over {_MOST_OTHER_VALUES:,} values that are not moves")
    return data
