"""What `eval` and `tournament` share: their options, and progress on stderr."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stdout
from typing import Annotated

import typer

AGENT_HELP = (
    "random, greedy, tips, ismcts, champion, an .onnx file or module:object. "
    "A setting follows @, as in champion@easy, FILE.onnx@0.5 (a temperature) or ismcts@5000 (simulations)."
)
WorkersOption = Annotated[
    int | None,
    typer.Option(
        "--workers", metavar="N", help="Threads; they never change a result.  [default: every core]"
    ),
]
_SECONDS_BETWEEN_LINES = 5


@contextmanager
def showing_progress() -> Iterator[Callable[[int, int], None]]:
    """A bar on a terminal, and elsewhere a line now and then. What agents print goes to stderr too."""
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    console = Console(stderr=True)
    bar = Progress(*Progress.get_default_columns(), MofNCompleteColumn(), console=console, transient=True)
    task = bar.add_task("games")
    last_line = time.monotonic()

    def show(played: int, planned: int) -> None:
        nonlocal last_line
        if console.is_interactive:
            bar.start()
            bar.update(task, completed=played, total=planned)
        elif played and (played == planned or time.monotonic() - last_line > _SECONDS_BETWEEN_LINES):
            last_line = time.monotonic()
            print(f"played {played:,} of {planned:,} games", file=sys.stderr, flush=True)

    with redirect_stdout(sys.stderr):
        try:
            yield show
        finally:
            if console.is_interactive:
                bar.stop()
