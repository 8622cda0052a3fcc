"""Calling off a search in another thread, which Ctrl-C does not reach and nothing can kill."""

from collections.abc import Callable
from contextvars import ContextVar
from threading import Event
from typing import Any, TypeVar

T = TypeVar("T")

_stop: ContextVar[Event | None] = ContextVar("stop", default=None)


class Stopped(BaseException):
    """Nobody waits for the answer. Like `KeyboardInterrupt`, it is no agent's failure."""


def run_stoppable(stop: Event, work: Callable[..., T], *arguments: Any) -> T:
    """`work(*arguments)`, which raises `Stopped` soon after `stop` is set."""
    outer = _stop.set(stop)
    try:
        return work(*arguments)
    finally:
        _stop.reset(outer)


def stop_if_asked() -> None:
    """Long work calls this between slices of a few milliseconds."""
    if (stop := _stop.get()) and stop.is_set():
        raise Stopped
