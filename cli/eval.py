"""`eights eval`."""

from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from .games_played import EntrantArgument, JsonOption, RunFlags, VsOption, arena_options, print_outcome
from .options import TableFlags, with_flags


@with_flags(table=TableFlags, run=RunFlags)
def command(
    agent: EntrantArgument,
    vs: VsOption = "greedy",
    games: Annotated[int, typer.Option("--games", metavar="N", help="Games to play.")] = 10_000,
    record: Annotated[
        Path | None, typer.Option("--record", metavar="DIR", help="Keep every game, for `eights replay`.")
    ] = None,
    as_json: JsonOption = False,
    *,
    table: TableFlags,
    run: RunFlags,
) -> None:
    """Measure an agent's win rate, with its 95% interval."""
    from ..arena import evaluate

    options = arena_options(table, run, agent, vs)
    print_outcome(partial(evaluate, agent, vs, games, record=record, **options), as_json)
