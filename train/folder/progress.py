"""The progress bar on stderr, with the latest win rate."""

import time
from typing import Self

from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeElapsedColumn


class TrainingProgress:
    def __init__(self, against: str = "greedy", decisions: int = 0) -> None:
        columns = (BarColumn(bar_width=16), TaskProgressColumn(), TimeElapsedColumn())
        status, console = TextColumn("{task.description}", markup=False), Console(stderr=True)
        self._bar = Progress(*columns, status, console=console, disable=not console.is_terminal)
        self._task = self._bar.add_task("starting", total=1.0)
        self._against, self._first_decision = against, decisions
        self._win_rate: float | None = None
        self._tenths = 0

    def __enter__(self) -> Self:
        self._started = time.monotonic()
        self._bar.start()
        return self

    def __exit__(self, *_error: object) -> None:
        self._bar.stop()

    def update(
        self, fraction: float, decisions: int, win_rate: float | None = None, unfinished: float | None = None
    ) -> None:
        is_news = win_rate is not None and win_rate != self._win_rate
        if is_news:
            self._win_rate = win_rate
        elif self._win_rate is None:  # With no learning curve, each tenth of the run is news.
            is_news, self._tenths = int(10 * fraction) > self._tenths, int(10 * fraction)
        speed = (decisions - self._first_decision) / max(time.monotonic() - self._started, 1e-3)
        status = f"{decisions / 1e6:.1f}M decisions, {speed / 1e3:.0f}k/s"
        if self._win_rate is not None:
            status += f", {self._win_rate:.1%} against {self._against}"
        if unfinished is not None:
            status += f", {unfinished:.1%} of hands unfinished"
        self._bar.update(self._task, completed=min(fraction, 1.0), description=status)
        if is_news and not self._bar.console.is_terminal:  # A log file shows no bar.
            self._bar.console.print(f"{min(fraction, 1.0):4.0%} {status}", markup=False, soft_wrap=True)
