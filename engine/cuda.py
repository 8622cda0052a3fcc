"""A batch's arrays on an NVIDIA GPU, one thread a table. Needs the extra `eights[cuda]`."""

import sys
from importlib import import_module
from importlib.util import find_spec
from typing import Any

import numpy as np

from .knowledge.history import HISTORY_SHAPE, write_history
from .stepping import Arrays, decide, is_accepted, show
from .tables import Tables

if find_spec("numba_cuda") is None:
    raise ValueError(
        "device cuda needs an NVIDIA GPU and the cuda extra: `pip install '.[cuda]'` in a checkout"
    )

cuda: Any = import_module("numba.cuda")  # Its own annotations do not describe code in a kernel.

_MOST_THREADS_A_BLOCK = 32
_FEWEST_BLOCKS = 128  # Fewer leave part of a GPU idle, and Numba warns of it.
DeviceArray = Any


class Gpu:
    """Where a batch's arrays lie, and what steps them."""

    def __init__(self) -> None:
        if not cuda.is_available():
            raise ValueError("device cuda needs an NVIDIA GPU and its driver, and found none")

    def to_device(self, array: Any) -> DeviceArray:
        return cuda.to_device(array)

    def to_host(self, array: DeviceArray) -> Any:
        if isinstance(array, np.ndarray):
            return array
        cuda.synchronize()
        return array.copy_to_host()

    def actions_from(self, actions: Any) -> DeviceArray:
        """Actions that are on the GPU already, such as a torch tensor, stay there."""
        if hasattr(actions, "__cuda_array_interface__"):
            return cuda.as_cuda_array(actions)
        return np.asarray(actions)

    def first_illegal(self, arrays: Arrays, actions: DeviceArray) -> int:
        return _first_failing(_find_illegal, actions.size, arrays.legal, _on_device(actions))

    def step(self, arrays: Arrays, actions: DeviceArray, redeal: bool, threads: bool = True) -> bool:
        return _first_failing(_step, actions.size, _on_device(actions), redeal, *arrays) == actions.size

    def history(self, tables: Tables) -> DeviceArray:
        histories = cuda.device_array((len(tables), *HISTORY_SHAPE), np.int8, stream=current_stream())
        launch(_history, len(tables), tables.array, histories)
        return histories


def launch(gpu_kernel: Any, threads: int, *arguments: Any) -> None:
    """Run a kernel on at least so many threads. It must ignore any beyond them."""
    gpu_kernel[*grid_for(threads), current_stream()](*arguments)


def _first_failing(gpu_kernel: Any, rows: int, *arguments: Any) -> int:
    """Run a kernel that lowers its last argument to a row at which it fails. With none, return `rows`."""
    stream = current_stream()
    first = cuda.to_device(np.array([rows], np.int32), stream)
    launch(gpu_kernel, rows, *arguments, first)
    row = first.copy_to_host(stream=stream)
    stream.synchronize()
    return int(row[0])


def grid_for(threads: int) -> tuple[int, int]:
    """The number of blocks, and of threads in each."""
    each = min(max(threads // _FEWEST_BLOCKS, 1), _MOST_THREADS_A_BLOCK)
    return max(-(-threads // each), _FEWEST_BLOCKS), each


def current_stream() -> Any:
    """Torch's, if the caller uses it, so that our kernels take their place among its own."""
    torch = sys.modules.get("torch")
    handle = torch.cuda.current_stream().cuda_stream if torch and torch.cuda.is_initialized() else 0
    # An array made in stream 0 would say so in its array interface, which forbids that number.
    return cuda.external_stream(handle) if handle else cuda.legacy_default_stream()


def _on_device(actions: DeviceArray) -> DeviceArray:
    is_on_host = isinstance(actions, np.ndarray)
    return cuda.to_device(actions.astype(np.int64), current_stream()) if is_on_host else actions


@cuda.jit
def _find_illegal(legal: DeviceArray, actions: DeviceArray, first: DeviceArray) -> None:
    row = cuda.grid(1)
    if row < len(legal) and not is_accepted(legal[row], actions[row]):
        cuda.atomic.min(first, 0, np.int32(row))


@cuda.jit
def _history(tables: DeviceArray, out: DeviceArray) -> None:
    row = cuda.grid(1)
    if row < len(tables):
        write_history(tables[row], tables[row].turn, out[row])


@cuda.jit
def _step(
    actions: DeviceArray,
    redeal: bool,
    tables: DeviceArray,
    observation: DeviceArray,
    action_mask: DeviceArray,
    turn: DeviceArray,
    rewards: DeviceArray,
    done: DeviceArray,
    legal: DeviceArray,
    log: DeviceArray,
    first: DeviceArray,
) -> None:
    row = cuda.grid(1)
    if row < len(tables):
        arrays = Arrays(tables, observation, action_mask, turn, rewards, done, legal, log)
        for seat in range(rewards.shape[1]):
            rewards[row, seat] = 0
        if not decide(arrays, row, actions[row], redeal):
            cuda.atomic.min(first, 0, np.int32(row))
        show(arrays, row)
