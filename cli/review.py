"""`eights review`."""

import json
from pathlib import Path
from typing import Annotated

import typer

from .games_played import JsonOption, showing_progress


def command(
    record: Annotated[
        Path, typer.Argument(metavar="RECORD", help="Any `Game.record()`, or a folder from `eval --record`.")
    ],
    seat: Annotated[
        int | None, typer.Option("--seat", metavar="N", help="Review one seat.  [default: all]")
    ] = None,
    agent: Annotated[
        str | None, typer.Option("--agent", metavar="NAME", help="Review one agent, as the records name it.")
    ] = None,
    seed: Annotated[int, typer.Option("--seed", metavar="N", help="Seeds the search's guesses.")] = 0,
    as_json: JsonOption = False,
) -> None:
    """Grade each decision of a recorded game, or find each agent's worst moves in a folder of them."""
    from ..arena import review

    with showing_progress("reviewed", "decisions") as progress:
        found = review(record, seat, agent=agent, seed=seed, progress=progress)
    print(json.dumps(found.to_dict()) if as_json else found)
