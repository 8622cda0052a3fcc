"""The page and its routes. The server remembers no game: each request brings its save."""

from collections.abc import Awaitable, Callable, Mapping
from dataclasses import asdict
from pathlib import Path
from typing import Any

from fastapi import APIRouter, FastAPI, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import FileResponse, JSONResponse
from pydantic import BaseModel

from ...agents import LEVELS, BuiltInAgent
from ...engine import Game
from ...engine.validation import Model, validated
from .human_game import Frame, HumanGame
from .keys import key_path
from .opponents import DEFAULT_LEVEL, chosen, listed
from .saves import Saves, UnreadableSave

Answer = dict[str, Any]

_STATIC = Path(__file__).with_name("static")
# Some systems' tables of media types call a script plain text, and no browser would run that.
_MEDIA_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}
_FILE_HEADERS = {"Cache-Control": "no-cache"}  # After an upgrade, old scripts must not meet new routes.


class Saved(BaseModel):
    save: str


class Against(BaseModel):
    opponent: str
    level: str = DEFAULT_LEVEL


class NewGame(Against):
    game: str
    players: int
    match: bool | None = None
    calls: str | None = None
    seed: int | None = None


class NextHand(Saved, Against):
    pass


class Move(Saved, Against):
    move: str


class Dealer:
    """Answers each of the page's requests."""

    def __init__(self, agents: Mapping[str, BuiltInAgent], saves: Saves) -> None:
        self._agents = agents
        self._saves = saves

    def menu(self) -> Answer:
        return {
            "opponents": listed(self._agents),
            "levels": list(LEVELS),
            "saves_last": self._saves.outlast_the_server,
        }

    def new(self, asked: NewGame) -> Answer:
        human = HumanGame(Game(**asked.model_dump(exclude={"opponent", "level"})))
        return self._answer(human, human.deal(self._opponent(asked, human)))

    def resume(self, asked: Saved) -> Answer:
        human = self._saves.open(asked.save)
        return self._answer(human, [human.so_far()])

    def play(self, asked: Move) -> Answer:
        human = self._saves.open(asked.save)
        return self._answer(human, human.play(asked.move, self._opponent(asked, human)))

    def next_hand(self, asked: NextHand) -> Answer:
        human = self._saves.open(asked.save)
        return self._answer(human, human.deal(self._opponent(asked, human)))

    def hint(self, asked: Saved) -> Answer:
        return asdict(self._saves.open(asked.save).hint())

    def _opponent(self, asked: Against, human: HumanGame) -> BuiltInAgent:
        return chosen(self._agents, asked.opponent, asked.level, human.game.name)

    def _answer(self, human: HumanGame, frames: list[Frame]) -> Answer:
        record = human.game.record()
        return {
            "save": self._saves.seal(human),
            "rules": {name: record.get(name) for name in ("game", "players", "match", "calls")},
            "has_begun": human.has_begun,
            "frames": [asdict(frame) for frame in frames],
        }


def add_table(app: FastAPI, agents: Mapping[str, BuiltInAgent]) -> None:
    """Serve the table at `/`, with `agents` as its opponents. Its routes, under `/table/`, are not public."""
    dealer = Dealer(agents, Saves(key_path()))
    router = APIRouter(include_in_schema=False)
    router.get("/")(_file(_STATIC / "index.html"))
    for path in _STATIC.iterdir():
        if path.suffix in _MEDIA_TYPES:
            router.get(f"/table/{path.name}")(_file(path))
    router.get("/table/menu")(dealer.menu)
    router.post("/table/new")(_action(NewGame, dealer.new))
    router.post("/table/resume")(_action(Saved, dealer.resume))
    router.post("/table/play")(_action(Move, dealer.play))
    router.post("/table/next-hand")(_action(NextHand, dealer.next_hand))
    router.post("/table/hint")(_action(Saved, dealer.hint))
    app.include_router(router)


def _file(path: Path) -> Callable[[], Response]:
    return lambda: FileResponse(path, media_type=_MEDIA_TYPES[path.suffix], headers=_FILE_HEADERS)


def _action(
    model: type[Model], answer: Callable[[Model], Answer]
) -> Callable[[Request], Awaitable[Response]]:
    async def route(request: Request) -> Response:
        try:
            asked = validated(model, await request.body(), "bad request")
            return JSONResponse(await run_in_threadpool(answer, asked))
        except ValueError as error:
            return JSONResponse({"error": str(error)}, 409 if isinstance(error, UnreadableSave) else 422)

    return route
