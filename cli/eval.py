"""`eights eval`."""

from functools import partial
from pathlib import Path
from typing import Annotated, Any

import typer

from .games_played import EntrantArgument, JsonOption, VsOption, print_outcome, run_options
from .options import table_options, with_flags


@with_flags(table_options, run_options)
def command(
    agent: EntrantArgument,
    vs: VsOption = "greedy",
    games: Annotated[int, typer.Option("--games", metavar="N", help="Games to play.")] = 10_000,
    record: Annotated[
        Path | None, typer.Option("--record", metavar="DIR", help="Keep every game, for `eights replay`.")
    ] = None,
    as_json: JsonOption = False,
    **options: Any,
) -> None:
    """Measure an agent's win rate, with its 95% interval."""
    from ..arena import evaluate

    print_outcome(partial(evaluate, agent, vs, games, record=record, **options), as_json)
