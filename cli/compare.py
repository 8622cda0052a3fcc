"""`eights compare`."""

from functools import partial
from typing import Annotated, Any

import typer

from .games_played import ENTRANT_HELP, JsonOption, VsOption, print_outcome, run_options
from .options import table_options, with_flags


@with_flags(table_options, run_options)
def command(
    a: Annotated[str, typer.Argument(metavar="A", help=ENTRANT_HELP)],
    b: Annotated[str, typer.Argument(metavar="B", help="The agent to compare it with.")],
    vs: VsOption = "greedy",
    games: Annotated[int, typer.Option("--games", metavar="N", help="Games for each of the two.")] = 10_000,
    as_json: JsonOption = False,
    **options: Any,
) -> None:
    """Play two agents on the same deals, and give the difference in their win rates."""
    from ..arena import compare

    print_outcome(partial(compare, a, b, vs, games, **options), as_json)
