"""Games on disk: `Game.record()`, with the name of the agent in each seat."""

import json
import os
from pathlib import Path
from typing import Annotated

from pydantic import BaseModel, Field

from ..engine import Game
from ..engine.record import MAX_RECORD_BYTES, read_record_text
from ..engine.rules.table import MAX_SEATS
from ..engine.validation import validated
from .printing import printable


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
        stored = read_record_text(data)
        game = Game.from_record(stored)
        agents = validated(_Seating, stored, "damaged record").agents
        if agents is not None and len(agents) != game.players:
            raise ValueError(f"damaged record: agents: must name each of the {game.players} seats")
    except ValueError as error:
        raise ValueError(f"{os.fspath(path)}: {error}") from None
    return game, agents and [printable(name) for name in agents]
