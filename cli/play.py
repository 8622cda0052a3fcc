"""`eights play`."""

import json
import sys
from typing import TYPE_CHECKING, Annotated, Any
from urllib.parse import urlencode

import typer

from .options import (
    GameOption,
    MatchOption,
    RuleOption,
    RulesOption,
    SeedOption,
    SingleHandOption,
    TableFlags,
)
from .serve import AllowOriginOption

if TYPE_CHECKING:
    from ..agents import BuiltInAgent


def command(
    agents: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[AGENT]...",
            help="Whom to play: a built-in agent or an .onnx file, with any setting after @, as in "
            "champion@easy. The first is seated, and the browser offers the rest.  [default: champion]",
        ),
    ] = None,
    terminal: Annotated[bool, typer.Option("--terminal", help="Play here, by typing cards.")] = False,
    game: GameOption = None,
    players: Annotated[
        int | None, typer.Option("--players", metavar="N", help="Seats, yours included.  [default: 2]")
    ] = None,
    single_hand: SingleHandOption = False,
    match: MatchOption = False,
    calls: Annotated[
        str | None,
        typer.Option("--calls", metavar="auto|manual", help="Black Jack's calls.  [default: manual]"),
    ] = None,
    rules: RulesOption = None,
    rule: RuleOption = None,
    seed: SeedOption = None,
    port: Annotated[
        int, typer.Option("--port", metavar="N", help="The browser keeps one saved game for each port.")
    ] = 8000,
    no_browser: Annotated[
        bool, typer.Option("--no-browser", help="Print the table's address without opening it.")
    ] = False,
    allow_origin: AllowOriginOption = None,
) -> None:
    """Play against the computer, in a browser or in the terminal."""
    from ..agents.base import check_table
    from ..agents.home_table import note_on
    from ..engine import Game
    from ..engine.rules.table import MAX_SEATS
    from ..engine.rules.variants import variant_of
    from ..frontends.answers import games_of
    from ..frontends.roster import load_agents
    from ..frontends.table.menu import MOST_SEATS, rules_for_page

    named = load_agents()
    # A file called champion.onnx sits beside the champion, not in its place.
    given = {
        f"my-{name}" if name in named and agent.name != name else name: agent
        for name, agent in load_agents(agents or ["champion"]).items()
    }
    name, opponent = next(iter(given.items()))
    games = games_of(opponent)
    flags = TableFlags(game, 2 if players is None else players, single_hand, match, calls, rules, rule)
    table = flags.table_for(opponent)
    if variant_of(table["game"]).has_calls:
        table.setdefault("calls", "manual")
    dealt = Game(**table, seed=seed)
    if dealt.name not in games:
        raise ValueError(f"{name} plays {' and '.join(games)}, not {dealt.name}")
    check_table(opponent, dealt.options)
    if note := note_on(name, opponent, dealt.options):
        print(f"eights: note: {note}", file=sys.stderr)

    if terminal:
        if len(given) > 1:
            raise ValueError("the terminal seats one AGENT, in every seat but yours")
        from ..frontends.terminal import play

        play(dealt, opponent)
        return

    if dealt.players > MOST_SEATS:
        raise ValueError(f"the browser seats up to {MOST_SEATS} players; --terminal seats up to {MAX_SEATS}")
    # With nothing asked for, by a flag or by a file, the page takes up its saved game and its last opponent.
    is_brought = len(games) == 1 or table != TableFlags().table_for()
    asks_for_table = is_brought or {game, players, rules, seed} != {None}
    request = {**table, "rules": rules_for_page(dealt.options), "seed": seed} if asks_for_table else {}
    request["opponent"] = name if agents else None
    _open_table(named | given, request, port, no_browser, allow_origin or [])


def _open_table(
    agents: dict[str, "BuiltInAgent"],
    request: dict[str, Any],
    port: int,
    no_browser: bool,
    origins: list[str],
) -> None:
    import threading
    import webbrowser

    from ..frontends.server import create_app, serve

    asked = {key: value for key, value in request.items() if value is not None}
    query = urlencode(
        {key: value if isinstance(value, str) else json.dumps(value) for key, value in asked.items()}
    )

    def on_listening(address: str) -> None:
        page = f"{address}/?{query}" if query else f"{address}/"
        print(f"The table is at {page} (Ctrl-C closes it)", flush=True)
        if not no_browser:
            # Some browsers do not return until they are closed, and they need the server meanwhile.
            threading.Thread(target=webbrowser.open, args=[page], daemon=True).start()

    app = create_app(agents, allow_origins=origins, table_query=query)
    serve(app, port=port, on_listening=on_listening)
