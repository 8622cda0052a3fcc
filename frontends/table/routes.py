"""The page and its routes. The server remembers no game: each request brings its save."""

from collections.abc import Awaitable, Callable, Mapping
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from fastapi import APIRouter, FastAPI, Request, Response
from fastapi.responses import FileResponse, JSONResponse
from pydantic import BaseModel, Field

from ...agents import BuiltInAgent
from ...engine import Game
from ...engine.rules.house import stored_rules
from ...engine.rules.variants import GAMES
from ...engine.validation import Model, one_of, validated
from ..work_queue import WorkQueue
from . import menu
from .hand_review import review_part
from .human_game import Frame, HumanGame
from .marked_sheet import differences, marked_sheet
from .saves import Saves, UnreadableSave, key_path

Answer = dict[str, Any]

_STATIC = Path(__file__).with_name("static")
# Some systems' tables of media types call a script plain text, and no browser would run that.
_MEDIA_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}
_FILE_HEADERS = {"Cache-Control": "no-cache"}  # After an upgrade, old scripts must not meet new routes.


class Saved(BaseModel):
    save: str


class Against(BaseModel):
    opponent: str
    level: str | None = None


class NewGame(Against):
    game: str
    players: int = Field(le=menu.MOST_SEATS)
    match: bool | None = None
    calls: str | None = None
    rules: str | dict[str, Any] | None = None
    seed: int | None = None


class NextHand(Saved, Against):
    pass


class Move(Saved, Against):
    move: str


class Compared(Saved):
    rules: str | dict[str, Any] | None = None


class Reviewed(Saved):
    first: int = Field(0, ge=0)


class Handlers:
    """Answers each of the page's requests."""

    def __init__(self, agents: Mapping[str, BuiltInAgent], saves: Saves, query: str) -> None:
        self._agents = agents
        self._saves = saves
        self._query = query

    def menu(self) -> Answer:
        return {
            "opponents": menu.opponents(self._agents),
            "presets": menu.presets(),
            "command": self._query,
            "saves_last": self._saves.outlast_the_server,
        }

    def new(self, asked: NewGame) -> Answer:
        game = one_of("game", asked.game, GAMES)
        rules = None if asked.rules is None else stored_rules(game, asked.rules)  # Never a file's name.
        # The toolbar keeps its number of opponents from game to game, and a small pack may not seat them.
        players = min(asked.players, menu.most_players(game, rules))
        human = HumanGame(Game(game, players, asked.seed, match=asked.match, calls=asked.calls, rules=rules))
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

    def review(self, asked: Reviewed) -> Answer:
        return asdict(review_part(self._saves.open(asked.save).game, asked.first))

    def compare(self, asked: Compared) -> Answer:
        """How other rules differ from the saved game's, at as much of its table as they can seat."""
        options = self._saves.open(asked.save).game.options
        rules = stored_rules(options.game, asked.rules)
        options = replace(options, players=min(options.players, menu.most_players(options.game, rules)))
        return asdict(differences(options, replace(options, rules=rules)))

    def _opponent(self, asked: Against, human: HumanGame) -> BuiltInAgent:
        return menu.opponent(self._agents, asked.opponent, asked.level, human.game.options)

    def _answer(self, human: HumanGame, frames: list[Frame]) -> Answer:
        options = human.game.options
        return {
            "save": self._saves.seal(human),
            "table": {
                **{name: getattr(options, name) for name in ("game", "players", "match", "calls")},
                "rules": menu.rules_for_page(options),
                "suit_noun": options.naming.suit_noun,
                "reverses": bool(options.in_force.reverse),
                "most_players": menu.most_players(options.game, options.rules),
                "sheet": asdict(marked_sheet(options)),
            },
            "has_begun": human.has_begun,
            "frames": [asdict(frame) for frame in frames],
        }


def add_table(app: FastAPI, agents: Mapping[str, BuiltInAgent], query: str = "") -> None:
    """Add the card table to a FastAPI application, at `/`. It returns nothing.

    `agents` are the opponents to offer, by name, each as `eights.agents.load` returns it. `query` sets the
    table for a browser that has no saved game, as in `game=black_jack&players=3`. The page's own routes are
    added under `/table/`, and may change.
    """
    handlers = Handlers(agents, Saves(key_path()), query)
    router = APIRouter(include_in_schema=False)
    router.get("/")(_file(_STATIC / "index.html"))
    for path in _STATIC.iterdir():
        if path.suffix in _MEDIA_TYPES:
            router.get(f"/table/{path.name}")(_file(path))
    router.get("/table/menu")(handlers.menu)
    router.post("/table/new")(_action(NewGame, handlers.new))
    router.post("/table/resume")(_action(Saved, handlers.resume))
    router.post("/table/play")(_action(Move, handlers.play))
    router.post("/table/next-hand")(_action(NextHand, handlers.next_hand))
    router.post("/table/hint")(_action(Saved, handlers.hint))
    router.post("/table/review")(_action(Reviewed, handlers.review))
    router.post("/table/compare")(_action(Compared, handlers.compare))
    app.include_router(router)


def _file(path: Path) -> Callable[[], Response]:
    return lambda: FileResponse(path, media_type=_MEDIA_TYPES[path.suffix], headers=_FILE_HEADERS)


def _action(
    model: type[Model], answer: Callable[[Model], Answer]
) -> Callable[[Request], Awaitable[Response]]:
    queue = WorkQueue()

    async def route(request: Request) -> Response:
        try:
            asked = validated(model, await request.body(), "bad request")
            return JSONResponse(await queue.run(request, answer, asked))
        except ValueError as error:
            return JSONResponse({"error": str(error)}, 409 if isinstance(error, UnreadableSave) else 422)

    return route
