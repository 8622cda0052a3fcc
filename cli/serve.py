"""`eights serve`."""

import sys
from typing import Annotated
from urllib.parse import quote

import typer

from .options import AGENT_HELP, SeedOption

AllowOriginOption = Annotated[
    list[str] | None,
    typer.Option(
        "--allow-origin",
        metavar="URL",
        help="Lets in pages from there, as in http://localhost:5173. Repeat it, or give * for all. "
        "A table behind a proxy needs the proxy's address here.",
    ),
]


def command(
    agents: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[AGENT]...",
            help=f"{AGENT_HELP} NAME=AGENT chooses its name.  [default: every built-in agent]",
        ),
    ] = None,
    port: Annotated[int, typer.Option("--port", metavar="N", help="0 takes any free port.")] = 8000,
    host: Annotated[
        str,
        typer.Option("--host", metavar="ADDRESS", help="0.0.0.0 lets other machines in, with no password."),
    ] = "127.0.0.1",
    allow_origin: AllowOriginOption = None,
    seed: SeedOption = None,
) -> None:
    """Serve agents over HTTP, with the card table."""
    from ..frontends.answers import warm_up
    from ..frontends.roster import load_agents
    from ..frontends.server import create_app, serve

    roster = load_agents(agents or (), seed)
    app = create_app(roster, allow_origins=allow_origin or ())
    for agent in roster.values():
        warm_up(agent)

    def announce(url: str) -> None:
        lines = [
            f"Serving at {url}, until Ctrl-C.",
            *(f"  POST {url}/v1/agents/{quote(name, safe='@')}/act" for name in roster),
            f"  The API is described at {url}/docs, and the card table is at {url}/",
        ]
        print("\n".join(lines), file=sys.stderr, flush=True)

    serve(app, host, port, on_listening=announce)
