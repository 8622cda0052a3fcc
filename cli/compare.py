"""`eights compare`."""

from functools import partial
from typing import Annotated

import typer

from .games_played import ENTRANT_HELP, JsonOption, RunFlags, VsOption, arena_options, print_outcome
from .options import TableFlags, with_flags


@with_flags(table=TableFlags, run=RunFlags)
def command(
    a: Annotated[str, typer.Argument(metavar="A", help=ENTRANT_HELP)],
    b: Annotated[str, typer.Argument(metavar="B", help="The agent to compare it with.")],
    vs: VsOption = "greedy",
    games: Annotated[int, typer.Option("--games", metavar="N", help="Games for each of the two.")] = 10_000,
    as_json: JsonOption = False,
    *,
    table: TableFlags,
    run: RunFlags,
) -> None:
    """Play two agents on the same deals, and give the difference in their win rates."""
    from ..arena import compare

    options = arena_options(table, run, a, b, vs)
    print_outcome(partial(compare, a, b, vs, games, **options), as_json)
