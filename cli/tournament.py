"""`eights tournament`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from .games_played import ENTRANT_HELP, run_options, showing_progress
from .options import table_options, with_flags

if TYPE_CHECKING:
    from ..arena import Standings


@with_flags(table_options, run_options)
def command(
    agents: Annotated[list[str], typer.Argument(metavar="AGENT...", help=ENTRANT_HELP)],
    out: Annotated[Path, typer.Option("--out", metavar="DIR", help="A folder for the JSON, CSV and HTML.")],
    games: Annotated[int, typer.Option("--games", metavar="N", help="Games for each pairing.")] = 1000,
    **options: Any,
) -> None:
    """Play all against all, and write ratings and a report."""
    from ..arena import AgentFailure, tournament
    from ..arena.ratings.standings import folder_for_standings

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
    from ..arena.ratings.standings import notes_on

    try:
        standings.save(folder)
    finally:
        print(standings.title, _as_table(standings), sep="\n\n")
        for note in notes_on(standings):
            print(note)
        for failure in standings.failures:
            print(f"{failure.agent} dropped out: it {failure.problem}")
    print(f"Report: {folder / 'report.html'}")


def _as_table(standings: "Standings") -> str:
    from rich.console import Console
    from rich.table import Column, Table

    places = range(1, len(standings.agents) + 1)
    headings = ("Rating", "95% interval", *(f"vs {place}" for place in places))
    table = Table(
        "", "Agent", *(Column(text, justify="right") for text in headings), box=None, pad_edge=False
    )
    rated = {
        each.agent: (f"{each.rating:+.0f}", "{:+.0f} to {:+.0f}".format(*each.ci95))
        for each in standings.ratings
    }
    for place, agent in zip(places, standings.agents, strict=True):
        results = (standings.result(agent, vs) for vs in standings.agents)
        rates = (f"{result.win_rate:.1%}" if result else "-" for result in results)
        table.add_row(str(place), agent, *rated.get(agent, ("-", "-")), *rates)
    # Wide enough that no figure is cut short, and with names taken as plain text.
    console = Console(width=10_000, markup=False, emoji=False, highlight=False)
    with console.capture() as captured:
        console.print(table)
    return captured.get()
