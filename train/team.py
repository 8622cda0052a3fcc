"""The processes that share a run: one, or those that `torchrun` started."""

import os
from collections.abc import Callable
from typing import Self, TypeVar

import torch
import torch.distributed as dist
from torch import nn

T = TypeVar("T")


class Team:
    def __init__(self, device: str) -> None:
        self.size = int(os.environ.get("WORLD_SIZE", 1))
        self.rank = int(os.environ.get("RANK", 0)) if self.size > 1 else 0
        self.leads = self.rank == 0
        self._device = device

    def __enter__(self) -> Self:
        if self._device == "cuda":
            if not torch.cuda.is_available():
                raise ValueError("device cuda needs an NVIDIA GPU and a CUDA build of torch, and found none")
            torch.cuda.set_device(int(os.environ.get("LOCAL_RANK", 0)))
        if self.size > 1:
            dist.init_process_group("nccl" if self._device == "cuda" else "gloo")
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

    def gather(self, *numbers: float) -> torch.Tensor:
        """One row of these numbers from each process."""
        rows = torch.zeros(self.size, len(numbers), dtype=torch.float64, device=self._device)
        rows[self.rank] = torch.tensor(numbers, dtype=torch.float64)
        if self.size > 1:
            dist.all_reduce(rows)
        return rows

    def averaging_gradients(self, network: nn.Module) -> nn.Module:
        return (
            nn.parallel.DistributedDataParallel(network, broadcast_buffers=False)
            if self.size > 1
            else network
        )
