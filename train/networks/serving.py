"""A user's torch module as an opponent sees it: given its inputs by name, checked, and masked."""

import contextlib
import copy
import inspect
import traceback
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.overrides import TorchFunctionMode

from ...agents import load
from ...agents.networks.learned import ILLEGAL_LOGIT, Floats, Network
from ...engine import MOVES, Batch
from ...engine.knowledge.history import NO_EVENT
from ...engine.rules.cards import CALL_CARDS
from ...engine.rules.options import Options
from ...engine.rules.variants import GAMES
from ...engine.tables import Rows, Tables, masks_of
from .actor_critic import MASKED_LOGIT

SAMPLES = 256
NO_SECOND_OUTPUT = "it gives only logits"
_NOT_THE_USERS = (Path(torch.__file__).parent, Path(__file__).parent, Path(contextlib.__file__).parent)


def inputs_of(module: nn.Module) -> tuple[str, ...]:
    """Which of the optional inputs it takes, after the observation."""
    names = list(inspect.signature(module.forward).parameters)[1:]
    return tuple(name for name in ("action_mask", "history") if name in names)


def outputs_of(
    module: nn.Module,
    names: tuple[str, ...],
    observation: Tensor,
    mask: Tensor,
    history: Tensor | None = None,
) -> tuple[Any, ...]:
    """Its outputs, of which there are at least two. A module that gives one has None for the second."""
    optional = {"action_mask": mask, "history": None if history is None else history.long()}
    output = module(observation, **{name: optional[name] for name in names})
    outputs = tuple(output) if isinstance(output, tuple | list) else (output,)
    return outputs + (None,) * (2 - len(outputs))


def sample_inputs(table: Options) -> tuple[Tensor, Tensor, Tensor]:
    """Observations, masks and histories from all stages of a game. The first history is forgotten."""
    batch, agent = Batch(**table.for_game(), size=SAMPLES, seed=0), load("random", seed=0)
    for _ in range(50):
        batch.step(agent.act_batch(batch))
    history = torch.from_numpy(batch.history()).long()
    history[0] = NO_EVENT
    return torch.from_numpy(batch.observation), torch.from_numpy(batch.action_mask), history


@contextlib.contextmanager
def blaming(what: str) -> Iterator[None]:
    """Turn whatever the user's code raises into one line, with the place in their file."""
    try:
        yield
    except Exception as error:
        places = [
            f" ({Path(frame.filename).name}, line {frame.lineno})"
            for frame in traceback.extract_tb(error.__traceback__)
            if frame.line and not any(map(Path(frame.filename).is_relative_to, _NOT_THE_USERS))
        ]
        raise ValueError(f"{what}: {type(error).__name__}: {error}{''.join(places[-1:])}") from error


@torch.no_grad()
def fault_in_chance(module: nn.Module, samples: tuple[Tensor, ...]) -> str | None:
    """Why its second output is no chance of winning, if it is none. Raise if its first is not logits."""
    observations, masks, history = samples
    must = f"at this table a network must map {observations.shape[1]} features to {masks.shape[1]} logits"
    with blaming(must):
        logits, second, *_ = outputs_of(module, inputs_of(module), *samples)
    if not isinstance(logits, Tensor):
        raise ValueError(f"{must}: it returns a {type(logits).__name__}")
    if logits.shape != masks.shape:
        raise ValueError(f"{must}: for {len(masks)} rows, its logits have shape {tuple(logits.shape)}")
    check_finite(logits.where(masks, 0), history, "the network")
    if second is None:
        return NO_SECOND_OUTPUT
    if not isinstance(second, Tensor) or second.numel() != len(observations):
        return "it is not one number for each observation"
    outside = second[~((second >= 0) & (second <= 1))]
    return f"it gave {outside[0]:.3g}, which is not from 0 to 1" if len(outside) else None


def check_finite(logits: Tensor, history: Tensor, whose: str) -> None:
    faulty_rows = ~logits.isfinite().all(dim=1)
    if not faulty_rows.any():
        return
    fault = f"{whose} gives logits that are not finite numbers"
    if (history[faulty_rows] == NO_EVENT).all():
        fault += (
            " when the history is empty, as it is at a hand's first move. If the network masks the padding, "
            "leave one place unmasked, such as the last"
        )
    raise ValueError(fault)


def deterministic(module: nn.Module) -> nn.Module:
    """Dropout and batch statistics are off, since PPO compares a move's chance now with its chance then."""
    for layer in module.eval().modules():
        # Out of training mode, cuDNN gives an RNN no gradient, and attention takes a path with other results.
        if isinstance(layer, nn.RNNBase | nn.MultiheadAttention):
            layer.training, layer.dropout = True, 0.0
        elif isinstance(layer, nn.TransformerEncoderLayer):
            layer.training = True
    return module


def copy_of(module: nn.Module) -> nn.Module:
    """A deep copy on the CPU. Torch alone cannot copy a module that holds a result of its `forward`."""
    with _DetachingResults():
        copied = copy.deepcopy(module)
    return copied.cpu()


class _DetachingResults(TorchFunctionMode):
    def __torch_function__(
        self, func: Callable[..., Any], types: Any, args: Any = (), kwargs: Any = None
    ) -> Any:
        if func is Tensor.__deepcopy__ and not args[0].is_leaf:
            return args[0].detach().clone()
        return func(*args, **kwargs or {})


class Served(nn.Module):
    """A copy of a module on the CPU, with the inputs and outputs of an opponent's file."""

    def __init__(self, network: nn.Module, has_value: bool = True, masks_promises: bool = False) -> None:
        super().__init__()
        self.eval()
        self.network, self.names = deterministic(copy_of(network)), inputs_of(network)
        self.has_value, self.masks_promises = has_value, masks_promises
        self.reads_history = "history" in self.names

    def forward(
        self, observation: Tensor, action_mask: Tensor, history: Tensor | None = None
    ) -> tuple[Tensor, ...]:
        logits, chance, *_ = outputs_of(self.network, self.names, observation, action_mask, history)
        if self.masks_promises:
            logits = torch.where(torch.arange(len(MOVES)) == CALL_CARDS, MASKED_LOGIT, logits)
        masked = torch.where(action_mask, logits, ILLEGAL_LOGIT)
        return (masked, chance.reshape(-1)) if self.has_value else (masked,)


class FrozenModule(Network):
    """Plays a `Served` module with torch, which saves the seconds that exporting takes."""

    games = GAMES

    def __init__(self, served: Served, feature_version: int, action_count: int) -> None:
        self._served, self.feature_version, self.action_count = served, feature_version, action_count

    def run(
        self, observations: Floats, masks: NDArray[np.bool_], *history: NDArray[np.int8]
    ) -> tuple[Floats, None]:
        with torch.no_grad():
            return self._served(*map(torch.from_numpy, (observations, masks, *history)))[0].numpy(), None

    def predict(self, tables: Tables, rows: Rows) -> tuple[Floats, None]:
        masks = masks_of(tables.legal[rows], self.action_count)
        history = [tables.history(rows)] if self._served.reads_history else []
        return self.run(tables.observe(rows, version=self.feature_version), masks, *history)[0][masks], None
