"""Games on disk: `Game.record()`, with the name of the agent in each seat."""

import json
import os
from pathlib import Path
from typing import Annotated, Any

from pydantic import BaseModel, Field

from ..engine import Game
from ..engine.record import MAX_RECORD_MOVES
from ..engine.rules.table import MAX_SEATS
from ..engine.validation import validated
from .entrants import printable

MAX_RECORD_BYTES = 32_000_000
# Parsing and checking take memory by the value, however few bytes each has. Beside its moves, the most
# that a record holds is a view's longest history.
_MOST_OTHER_VALUES = 50_000


class _Seating(BaseModel):
    agents: Annotated[list[str], Field(max_length=MAX_SEATS)] | None = None


def folder_for_records(path: str | os.PathLike[str]) -> Path:
    folder = Path(path).expanduser()
    folder.mkdir(parents=True, exist_ok=True)
    if any(folder.glob("game-*.json")):
        raise ValueError(f"{folder} already holds recorded games; name a new folder")
    return folder


def keep(folder: Path, number: int, game: Game, agents: list[str]) -> None:
    text = json.dumps({**game.record(), "agents": agents})
    (folder / f"game-{number:06}.json").write_text(text + "\n", encoding="utf-8")


def read(path: str | os.PathLike[str]) -> tuple[Game, list[str] | None]:
    """A stored game, checked to its last move, and who sat where if the file says."""
    with Path(path).expanduser().open("rb") as file:
        data = file.read(MAX_RECORD_BYTES + 1)
    try:
        stored = _parsed(data)
        game = Game.from_record(stored)
        agents = validated(_Seating, stored, "damaged record").agents
        if agents is not None and len(agents) != game.players:
            raise ValueError(f"damaged record: agents: must name each of the {game.players} seats")
    except ValueError as error:
        raise ValueError(f"{os.fspath(path)}: {error}") from None
    return game, agents and [printable(name) for name in agents]


def _parsed(data: bytes) -> Any:
    if len(data) > MAX_RECORD_BYTES:
        raise ValueError(f"a record is at most {MAX_RECORD_BYTES // 10**6} MB")
    values = sum(map(data.count, b",[{"))
    if values > MAX_RECORD_MOVES + _MOST_OTHER_VALUES:
        raise ValueError(f"damaged record: it holds more than a game of {MAX_RECORD_MOVES:,} moves does")
    try:
        stored = json.loads(data)
    except (ValueError, RecursionError) as error:
        raise ValueError(f"damaged record: it is not JSON: {error}") from None
    moves = stored.get("moves") if isinstance(stored, dict) else None
    names = sum(isinstance(move, str) for move in moves) if isinstance(moves, list) else 0
    if values - names > _MOST_OTHER_VALUES:
        raise ValueError(f"damaged record: it holds over {_MOST_OTHER_VALUES:,} values that are not moves")
    return stored
