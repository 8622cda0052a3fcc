"""The routes under /v1: a view in, a move out."""

import reprlib
from collections.abc import Mapping
from importlib.metadata import version
from typing import Annotated, Any, Literal

from fastapi import APIRouter, HTTPException, Path, Query, Request
from fastapi.responses import JSONResponse
from pydantic import BaseModel, Field

from ..agents import LEVELS, BuiltInAgent, LearnedAgent
from ..agents.networks.learned import MAX_TEMPERATURE
from .answers import TOO_LARGE, answer, games_of, tuned
from .schema import EXAMPLE_VIEW, view_schema
from .work_queue import WorkQueue


class Answer(BaseModel):
    move: str = Field(description="One of the view's `legal` moves, spelled as it was there.")
    probabilities: dict[str, float] | None = Field(None, description="With `explain`: by legal move.")
    win_chance: float | None = Field(None, description="With `explain`: this seat's chance of winning.")


class Refusal(BaseModel):
    error: str = Field(description="One line that names the cause.")


class Listing(BaseModel):
    name: str
    games: list[str]
    learned: bool = Field(description="It takes a `level` or a `temperature`, and can `explain`.")


class Roster(BaseModel):
    agents: list[Listing]


class Health(BaseModel):
    status: Literal["ok"]
    version: str


Temperature = Annotated[
    float | None,
    Query(
        ge=0, le=MAX_TEMPERATURE, description="For a learned opponent: 0 is its best move, more is looser."
    ),
]
Level = Annotated[
    str | None,
    Query(description="For a learned opponent, in place of a temperature.", examples=list(LEVELS)),
]
Seed = Annotated[
    int | None, Query(ge=0, lt=2**64, description="The same seed and view always get the same answer.")
]
Explain = Annotated[
    bool, Query(description="Have a learned opponent add its probabilities and chance of winning.")
]
_REFUSALS: dict[int | str, dict[str, Any]] = {
    403: {"model": Refusal, "description": "The page's origin is not allowed."},
    404: {"model": Refusal, "description": "No agent has that name."},
    413: {"model": Refusal, "description": f"{TOO_LARGE.capitalize()}."},
    422: {"model": Refusal, "description": "The view or a setting is wrong."},
    503: {"model": Refusal, "description": "Too many requests are waiting for this agent."},
}


def api_routes(agents: Mapping[str, BuiltInAgent]) -> APIRouter:
    routes = APIRouter(prefix="/v1")
    queues = {name: WorkQueue() for name in agents}
    schema = view_schema()
    body = {"required": True, "content": {"application/json": {"schema": schema, "example": EXAMPLE_VIEW}}}

    @routes.post(
        "/agents/{name}/act", response_model=Answer, responses=_REFUSALS, openapi_extra={"requestBody": body}
    )
    async def act(
        name: Annotated[str, Path(description="As /v1/agents lists it.", examples=list(agents))],
        request: Request,
        level: Level = None,
        temperature: Temperature = None,
        seed: Seed = None,
        explain: Explain = False,
    ) -> JSONResponse:
        """Choose a move for a view."""
        if (agent := agents.get(name.lower())) is None:
            raise HTTPException(404, f"unknown agent {reprlib.repr(name)}; use {', '.join(agents)}")
        view = await request.body()  # Whatever its declared type: `curl -d` calls JSON a form.
        try:
            player = tuned(agent, temperature, seed, level)
            return JSONResponse(await queues[name.lower()].run(request, answer, player, view, explain))
        except ValueError as mistake:
            raise HTTPException(422, str(mistake)) from None

    @routes.get("/agents")
    async def list_agents() -> Roster:
        """The agents that this server was started with."""
        return Roster(
            agents=[
                Listing(name=name, games=games_of(agent), learned=isinstance(agent, LearnedAgent))
                for name, agent in agents.items()
            ]
        )

    @routes.get("/view.schema.json")
    async def get_view_schema() -> dict[str, Any]:
        """The JSON Schema of a view."""
        return schema

    @routes.get("/health")
    async def health() -> Health:
        """Answers once every agent is ready."""
        return Health(status="ok", version=version("eights"))

    return routes
