"""What `eval`, `compare` and `tournament` share: their options, progress on stderr, and printing."""

import json
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, redirect_stdout
from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated, Any

import typer

from .options import AGENT_HELP, SeedOption, TableFlags

if TYPE_CHECKING:
    from ..arena import Comparison, Result

ENTRANT_HELP = f"{AGENT_HELP} Your own code is module:object or file.py:object."
EntrantArgument = Annotated[str, typer.Argument(metavar="AGENT", help=ENTRANT_HELP)]
VsOption = Annotated[str, typer.Option("--vs", metavar="AGENT", help="Plays all the other seats.")]
JsonOption = Annotated[bool, typer.Option("--json", help="Print the result as JSON.")]
_SECONDS_BETWEEN_LINES = 5


@dataclass(frozen=True)
class RunFlags:
    seed: SeedOption = None
    workers: Annotated[
        int | None, typer.Option(metavar="N", help="Threads, which change no result.  [default: every core]")
    ] = None
    on_error: Annotated[
        str,
        typer.Option(
            metavar="raise|forfeit",
            help="When your agent raises or answers wrongly: stop, or let it lose that game.",
        ),
    ] = "raise"


def arena_options(table: TableFlags, run: RunFlags, *names: str) -> dict[str, Any]:
    """Keyword arguments for games between the agents of these names."""
    from ..agents.home_table import STANDARD

    return {"rules": STANDARD} | table.table_for(*built_in_among(names)) | vars(run)


def built_in_among(names: Sequence[str]) -> list[object]:
    """A user's code is left for the arena to run, once."""
    from ..agents import load
    from ..agents.user_code import names_code

    return [load(name.strip()) for name in names if not names_code(name.strip())]


def print_outcome(play: "Callable[..., Result | Comparison]", as_json: bool) -> None:
    """Print what `play(progress=...)` finds or, if an agent fails, what it had found by then."""
    from ..arena import AgentFailure

    try:
        with showing_progress() as progress:
            outcome = play(progress=progress)
    except AgentFailure as failure:
        if as_json:
            print(json.dumps({**failure.so_far.to_dict(), "failure": failure.to_dict()}))
        elif failure.so_far.games:
            print(f"Stopped early. So far:\n{failure.so_far}")
        raise
    print(json.dumps(outcome.to_dict()) if as_json else outcome)


@contextmanager
def showing_progress(verb: str = "played", things: str = "games") -> Iterator[Callable[[int, int], None]]:
    """A bar on a terminal, and elsewhere a line now and then. What agents print goes to stderr too."""
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    console = Console(stderr=True)
    bar = Progress(*Progress.get_default_columns(), MofNCompleteColumn(), console=console, transient=True)
    task = bar.add_task(things)
    last_line = time.monotonic()

    def show(played: int, planned: int) -> None:
        nonlocal last_line
        if console.is_interactive:
            bar.start()
            bar.update(task, completed=played, total=planned)
        elif played and (played == planned or time.monotonic() - last_line > _SECONDS_BETWEEN_LINES):
            last_line = time.monotonic()
            print(f"{verb} {played:,} of {planned:,} {things}", file=sys.stderr, flush=True)

    with redirect_stdout(sys.stderr):
        try:
            yield show
        finally:
            if console.is_interactive:
                bar.stop()
