"""`eights replay`."""

import sys
from pathlib import Path
from typing import Annotated

import typer


def command(
    file: Annotated[
        Path, typer.Argument(metavar="FILE", help="From `eval --record`, or any `Game.record()`.")
    ],
    seat: Annotated[
        int | None, typer.Option("--seat", metavar="N", help="Watch from one seat.  [default: the mover's]")
    ] = None,
    whole: Annotated[bool, typer.Option("--all", help="Print every move without waiting.")] = False,
) -> None:
    """Step through a recorded game: Enter for the next move, `a` for all the rest, `q` to leave."""
    from ..arena.replay import frames

    waits = not whole and sys.stdin.isatty() and sys.stdout.isatty()
    for number, frame in enumerate(frames(file, seat)):
        if waits and number:
            try:
                answer = input("[Enter] next, [a] all, [q] quit: ").strip().lower()
            except EOFError:
                answer = "q"
            if answer.startswith("q"):
                return
            waits = not answer.startswith("a")
        print(frame, end="\n\n")
