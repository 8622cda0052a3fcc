"""`eights tournament`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from .games_played import ENTRANT_HELP, RunFlags, arena_options, showing_progress
from .options import TableFlags, with_flags

if TYPE_CHECKING:
    from ..arena import Standings


@with_flags(table=TableFlags, run=RunFlags)
def command(
    agents: Annotated[list[str], typer.Argument(metavar="AGENT...", help=ENTRANT_HELP)],
    out: Annotated[Path, typer.Option("--out", metavar="DIR", help="A folder for the JSON, CSV and HTML.")],
    games: Annotated[int, typer.Option("--games", metavar="N", help="Games for each pairing.")] = 1000,
    *,
    table: TableFlags,
    run: RunFlags,
) -> None:
    """Play all against all, and write ratings and a report."""
    from ..arena import AgentFailure, tournament
    from ..arena.ratings.standings import folder_for_standings

    options = arena_options(table, run, *agents)
    folder = folder_for_standings(out)
    try:
        with showing_progress() as progress:
            standings = tournament(agents, games, progress=progress, **options)
    except AgentFailure as failure:
        _publish(failure.so_far, folder)
        raise
    _publish(standings, folder)


def _publish(standings: "Standings", folder: Path) -> None:
    """Saved first, since showing can fail; and shown even if saving does."""
    try:
        standings.save(folder)
    finally:
        print(standings)
    print(f"Report: {folder / 'report.html'}")
