"""Kernels on every core.

Kernels release the GIL, so plain threads do. Numba's own threading layers are left alone: one kills forked
workers, and another aborts when two threads use it at once.
"""

import functools
import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from typing import TypeVar

import numba

Item = TypeVar("Item")
Result = TypeVar("Result")


def thread_count() -> int:
    """`NUMBA_NUM_THREADS`, which by default is every core."""
    return numba.config.NUMBA_NUM_THREADS  # type: ignore[attr-defined]


def shares_of(size: int, smallest: int) -> list[range]:
    """`range(size)` cut into a share for each thread, or into fewer if they would be too small to pay."""
    shares = max(min(thread_count(), size // smallest), 1)
    return [range(size * share // shares, size * (share + 1) // shares) for share in range(shares)]


def in_parallel(work: Callable[[Item], Result], items: Sequence[Item]) -> list[Result]:
    """`work` on each item at once. The caller's thread takes the first."""
    if len(items) == 1:
        return [work(items[0])]
    others = [_pool(os.getpid()).submit(work, item) for item in items[1:]]
    try:
        return [work(items[0]), *(other.result() for other in others)]
    except BaseException:
        wait(others)
        raise


@functools.cache
def _pool(_process: int) -> ThreadPoolExecutor:
    """A pool for each process, since threads do not survive a fork."""
    return ThreadPoolExecutor(max(thread_count() - 1, 1), "eights")
