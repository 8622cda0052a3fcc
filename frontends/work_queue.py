"""Requests that compute: they take turns in threads, and are dropped when their client hangs up."""

import asyncio
import os
from collections.abc import Callable
from threading import Event
from typing import Any, TypeVar

from anyio import CapacityLimiter, to_thread
from fastapi import HTTPException, Request
from starlette.requests import ClientDisconnect

from ..agents.stopping import run_stoppable

MAX_REQUESTS = 256
"""In one queue, at work or waiting."""

Result = TypeVar("Result")


class WorkQueue:
    """Give slow work a queue of its own, and it holds up nothing else."""

    def __init__(self) -> None:
        self._threads = CapacityLimiter(os.cpu_count() or 1)
        self._requests = 0

    async def run(self, request: Request, work: Callable[..., Result], *arguments: Any) -> Result:
        """`work(*arguments)`, for a request whose body has been read."""
        if self._requests >= MAX_REQUESTS:
            busy = f"the server is busy with {MAX_REQUESTS} such requests; try again shortly"
            raise HTTPException(503, busy, {"Retry-After": "1"})
        self._requests += 1
        stop = Event()
        job = asyncio.create_task(
            to_thread.run_sync(
                run_stoppable, stop, work, *arguments, abandon_on_cancel=True, limiter=self._threads
            )
        )
        hang_up = asyncio.create_task(_hang_up(request))
        try:
            await asyncio.wait([job, hang_up], return_when=asyncio.FIRST_COMPLETED)
            if not job.done():
                raise ClientDisconnect
            return job.result()
        except asyncio.CancelledError:  # Ctrl-C. Left alone, it would print a traceback for each request.
            raise HTTPException(503, "the server is stopping") from None
        finally:
            self._requests -= 1
            stop.set()
            job.cancel()
            hang_up.cancel()


async def _hang_up(request: Request) -> None:
    while (await request.receive())["type"] != "http.disconnect":
        pass
