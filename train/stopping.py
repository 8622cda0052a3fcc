"""Ctrl-C, SIGTERM and a deadline, as a request that a run stop where it can save."""

import contextlib
import signal
import threading
from collections.abc import Callable, Iterator
from typing import Any, TypeVar

from ..agents.stopping import Stopped, run_stoppable

Result = TypeVar("Result")


class Stop(threading.Event):
    """Once it is set, a rollout or a measurement is given up within moments. An update is finished."""

    signal_number = 0

    def unless_set(self, work: Callable[..., Result], *arguments: Any) -> Result | None:
        with contextlib.suppress(Stopped):
            return run_stoppable(self, work, *arguments)
        return None

    @contextlib.contextmanager
    def after(self, seconds: float) -> Iterator[threading.Timer]:
        timer = threading.Timer(min(seconds, threading.TIMEOUT_MAX), self.set)
        timer.start()
        try:
            yield timer
        finally:
            timer.cancel()


@contextlib.contextmanager
def deferring_signals() -> Iterator[Stop]:
    """The first signal sets the `Stop`, and is raised as `KeyboardInterrupt` when the block has ended.

    A second acts at once.
    """
    stop, is_main = Stop(), threading.current_thread() is threading.main_thread()

    def note(number: int, _frame: object) -> None:
        if stop.signal_number:
            raise KeyboardInterrupt(signal.Signals(number))
        stop.signal_number = number
        stop.set()

    numbers = (signal.SIGINT, signal.SIGTERM) if is_main else ()
    previous = {number: signal.signal(number, note) for number in numbers}
    try:
        yield stop
    finally:
        for number, handler in previous.items():
            signal.signal(number, handler)
    if stop.signal_number:
        raise KeyboardInterrupt(signal.Signals(stop.signal_number))
