"""The web application, and a way to run it.

Every refusal, on any route, is `{"error": "one line"}`: raise `HTTPException(status, "one line")`.
"""

import errno
import gc
import os
import socket
from collections.abc import Callable, Mapping, Sequence
from importlib.metadata import version

import uvicorn
from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.middleware.cors import CORSMiddleware
from fastapi.responses import JSONResponse
from starlette.exceptions import HTTPException
from starlette.middleware.body_limit import RequestBodyLimitMiddleware
from starlette.requests import ClientDisconnect
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from ..agents import BuiltInAgent
from ..engine.validation import whole_number
from .answers import MAX_REQUEST_BYTES, TOO_LARGE
from .api import api_routes
from .origins import is_welcome, origin_of
from .table import add_table

LOOPBACK = "127.0.0.1"


def create_app(
    agents: Mapping[str, BuiltInAgent], *, allow_origins: Sequence[str] = (), table_query: str = ""
) -> FastAPI:
    """Take agents by name, and return an application that serves them under `/v1` and at the card table.

    Web pages at `allow_origins` may call it, as well as its own. `table_query` is `add_table`'s `query`.
    """
    origins = [origin_of(text) for text in allow_origins]
    app = FastAPI(
        title="Eights",
        summary="Send all that one seat knows, and get its move.",
        version=version("eights"),
        redoc_url=None,
        generate_unique_id_function=lambda route: route.name,
        exception_handlers={
            HTTPException: _refuse,
            RequestValidationError: _refuse_field,
            ClientDisconnect: _shrug,
        },
    )
    app.add_middleware(_with_size_limit)
    if origins:
        app.add_middleware(
            CORSMiddleware, allow_origins=origins, allow_methods=["GET", "POST"], allow_headers=["*"]
        )
    app.add_middleware(_with_origin_check, origins)
    app.include_router(api_routes(agents))
    add_table(app, agents, table_query)
    return app


def serve(
    app: FastAPI, host: str = LOOPBACK, port: int = 8000, *, on_listening: Callable[[str], object] = print
) -> None:
    """Serve until Ctrl-C. `on_listening` gets the URL once clients can connect; port 0 takes a free one."""
    gc.freeze()  # Or each full collection would stall an answer while it scanned all that was imported.
    with _listen(host, port) as listener:
        address, port = listener.getsockname()[:2]
        on_listening(f"http://[{address}]:{port}" if ":" in address else f"http://{address}:{port}")
        uvicorn.Server(uvicorn.Config(app, log_level="warning", timeout_graceful_shutdown=1)).run([listener])


def _listen(host: str, port: int) -> socket.socket:
    whole_number("port", port, 0, 65535)
    try:
        listener = socket.create_server(
            (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET
        )
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise OSError(f"port {port} is in use; choose another with --port") from None
        cause = os.strerror(error.errno) if error.errno and error.errno > 0 else "unknown host"
        raise OSError(f"cannot listen on {host}, port {port}: {cause}") from None
    # Connections inherit this. Without it, each answer on a kept connection waits 40 ms for an ACK.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def _with_origin_check(app: ASGIApp, allowed: Sequence[str]) -> ASGIApp:
    """CORS only hides the answer from a stranger's page; this spares the work too."""

    async def checked(scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http" or is_welcome(request := Request(scope), allowed):
            return await app(scope, receive, send)
        origin = request.headers["origin"][:100]
        cause = f"pages from {origin} may not call this server"
        cure = f"if that is your page, or a proxy in front of the table, start with --allow-origin {origin}"
        await _refusal(403, f"{cause}; {cure}")(scope, receive, send)

    return checked


def _with_size_limit(app: ASGIApp) -> ASGIApp:
    """Starlette's limit, with our refusal in place of its plain text."""
    limited = RequestBodyLimitMiddleware(app, MAX_REQUEST_BYTES)

    async def reworded(scope: Scope, receive: Receive, send: Send) -> None:
        is_refused = False

        async def pass_on(message: Message) -> None:
            nonlocal is_refused
            is_refused |= message.get("status") == 413
            if not is_refused:
                await send(message)

        await limited(scope, receive, pass_on)
        if is_refused:
            await _refusal(413, TOO_LARGE)(scope, receive, send)

    return reworded


def _refusal(status: int, cause: str, headers: Mapping[str, str] | None = None) -> JSONResponse:
    return JSONResponse({"error": cause}, status, headers)


async def _refuse(_request: Request, refusal: HTTPException) -> JSONResponse:
    return _refusal(refusal.status_code, refusal.detail, refusal.headers)


async def _refuse_field(_request: Request, refusal: RequestValidationError) -> JSONResponse:
    error = refusal.errors()[0]
    place, *path = error["loc"]
    return _refusal(422, f"{'.'.join(map(str, path)) or place}: {error['msg']}")


async def _shrug(_request: Request, _hung_up: ClientDisconnect) -> JSONResponse:
    """Nobody is left to read this, but the operator is spared a traceback."""
    return _refusal(400, "the request was cut short")
