"""`eights bot`."""

import sys
from typing import Annotated

import typer

from .options import AGENT_HELP, SeedOption


def command(
    agent: Annotated[str, typer.Argument(metavar="AGENT", help=AGENT_HELP)],
    level: Annotated[
        str | None, typer.Option("--level", metavar="easy|medium|hard", help="For a learned opponent.")
    ] = None,
    temperature: Annotated[
        float | None,
        typer.Option(
            "--temperature", metavar="T", help="For a learned opponent: 0 is its best move, more is looser."
        ),
    ] = None,
    seed: SeedOption = None,
    explain: Annotated[
        bool,
        typer.Option(
            "--explain", help="Have a learned opponent add its probabilities and chance of winning."
        ),
    ] = False,
) -> None:
    """Answer views on stdin with moves on stdout, as JSON lines."""
    from ..agents import load
    from ..frontends.answers import tuned, warm_up
    from ..frontends.pipe import answer_lines

    player = tuned(load(agent), temperature, seed, level)
    warm_up(player)
    if sys.stdin.isatty():
        print("Type or paste one view a line, as JSON. Ctrl-D ends.", file=sys.stderr)
    answer_lines(player, sys.stdin.buffer, sys.stdout.buffer, explain)
