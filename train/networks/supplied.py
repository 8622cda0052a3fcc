"""A network that the user supplies: finding it, and training it."""

from collections.abc import Callable

import torch
from torch import Tensor, nn

from ...agents.user_code import named_object
from ...engine import Batch
from ...engine.knowledge.layout import OBSERVATION_SIZES
from ...engine.rules.notation import plain_word
from ..settings import Settings
from .actor_critic import ActorCritic, Inputs, Rows
from .serving import blaming, deterministic, fault_in_chance, inputs_of, outputs_of, sample_inputs

Maker = Callable[[int, int], nn.Module]
"""Makes a network from the size of an observation and the number of actions."""

MLP = "mlp"
_EPSILON = 1e-6  # A chance is kept this far from 0 and 1, where its log-odds have no end.


class Mlp(nn.Module):
    """Two hidden layers on the raw observation."""

    def __init__(self, observation_size: int, action_count: int, width: int = 128) -> None:
        super().__init__()
        self.hidden = nn.Sequential(
            nn.Linear(observation_size, width), nn.ReLU(), nn.Linear(width, width), nn.ReLU()
        )
        self.logits, self.value = nn.Linear(width, action_count), nn.Linear(width, 1)

    def forward(self, observation: Tensor) -> tuple[Tensor, Tensor]:
        hidden = self.hidden(observation)
        return self.logits(hidden), self.value(hidden).sigmoid()


class SuppliedNetwork(ActorCritic):
    def __init__(self, make: Maker, settings: Settings) -> None:
        table = settings.widest_kind
        sizes = OBSERVATION_SIZES[table.feature_version], table.action_count
        with blaming(f"network: {settings.network_name}{sizes} failed"):
            module = make(*sizes)
        if not isinstance(module, nn.Module):
            found = type(module).__name__
            raise ValueError(f"network: {settings.network_name} must make a torch module, not a {found}")
        super().__init__(deterministic(module), settings.masks_promises)
        self.input_names = inputs_of(module)
        if fault := fault_in_chance(module.cpu(), sample_inputs(table)):  # Lazy layers get weights here.
            raise ValueError(f"the network's second output must be its chance of winning, but {fault}")

    def observe(self, batch: Batch, rows: Rows = slice(None)) -> Inputs:
        arrays = [batch.observation, batch.action_mask]
        arrays += [batch.history()] if "history" in self.input_names else []
        tensors = (torch.as_tensor(array, device=batch.device) for array in arrays)
        features = tuple(tensor[rows] if isinstance(rows, Tensor) else tensor.clone() for tensor in tensors)
        return Inputs(features, *features[1].nonzero().T.contiguous())

    def forward(self, inputs: Inputs) -> tuple[Tensor, Tensor]:
        if not inputs.size:  # Not every layer takes an empty batch.
            nothing = inputs.features[0].new_empty(0).requires_grad_()
            return nothing, nothing
        logits, chance = outputs_of(self.module, self.input_names, *inputs.features)
        return logits[inputs.decision, inputs.action], chance.reshape(-1).logit(_EPSILON)


def maker_named(network: str | Maker) -> tuple[Maker, str]:
    """The maker that the user means by `mlp`, `file.py:Name` or `package.module:Name`, and a name for it."""
    if isinstance(network, nn.Module) or not (isinstance(network, str) or callable(network)):
        raise ValueError(
            f"network must be what makes a module, such as its class, and not a {type(network).__name__}"
        )
    if not isinstance(network, str):
        return network, _name_of(network)
    if plain_word(network) == MLP:
        return Mlp, MLP
    place, _, name = (part.strip() for part in network.rpartition(":"))
    if not (place and name.isidentifier()):
        raise ValueError(f"network: give mlp, file.py:Name or package.module:Name, not {network!r}")
    make = named_object(network)
    if not callable(make):
        raise ValueError(f"network: {name} in {place} is no class or function")
    return maker_named(make)


def _name_of(make: Maker) -> str:
    name = getattr(getattr(make, "func", make), "__name__", type(make).__name__)
    return f"own {name}" if name == MLP else name  # That name alone would resume as ours.
