"""The processes that share a run: one, or those that `torchrun` started."""

import os
import sys
from collections.abc import Callable
from typing import Any, Self, TypeVar

import torch
import torch.distributed as dist

T = TypeVar("T")


class Processes:
    def __init__(self) -> None:
        self.size = int(os.environ.get("WORLD_SIZE", 1))
        self.rank = int(os.environ.get("RANK", 0)) if self.size > 1 else 0
        self.leads = self.rank == 0
        self._device_group: Any = None

    def __enter__(self) -> Self:
        if self.size > 1:
            dist.init_process_group("gloo")  # Which device a resumed run uses is not yet known.
        return self

    def __exit__(self, *_error: object) -> None:
        if self.size > 1:
            dist.destroy_process_group()

    def from_leader(self, work: Callable[[], T]) -> T:
        """Let the leader alone do `work`, and give everyone its result, or its user's mistake."""
        if self.size == 1:
            return work()
        outcome: list[T | Exception | None] = [None]
        if self.leads:
            try:
                outcome = [work()]
            except (ValueError, OSError) as error:
                outcome = [error]
        dist.broadcast_object_list(outcome)
        if isinstance(outcome[0], Exception):
            raise outcome[0]
        return outcome[0]  # type: ignore[return-value]

    def say(self, news: str) -> None:
        if self.leads:
            print(news, file=sys.stderr, flush=True)

    def gather(self, *numbers: float) -> torch.Tensor:
        """One row of these numbers from each process."""
        rows = torch.zeros(self.size, len(numbers), dtype=torch.float64)
        rows[self.rank] = torch.tensor(numbers, dtype=torch.float64)
        if self.size > 1:
            dist.all_reduce(rows)
        return rows

    def take_gpu(self) -> None:
        """Make "cuda" mean a different GPU in each of a machine's processes."""
        index, count = int(os.environ.get("LOCAL_RANK", 0)), torch.cuda.device_count()
        if index >= count:
            raise ValueError(f"device cuda needs a GPU for each process, and this machine has {count}")
        torch.cuda.set_device(index)
        if self.size > 1:
            self._device_group = dist.new_group(backend="nccl")

    def average(self, tensor: torch.Tensor) -> None:
        if self.size > 1:
            dist.all_reduce(tensor, group=self._device_group)
            tensor /= self.size
