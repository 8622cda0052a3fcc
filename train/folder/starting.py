"""The network that a run starts with: a new one, a checkpoint's, or the one that `init` names."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import torch
from torch import Tensor

from ...agents.networks.champion import Champion, Hoarder
from ...agents.networks.encoder import Shape
from ...agents.networks.opponent_file import OpponentFile
from ...engine.rules.notation import plain_word
from ..networks.actor_critic import ActorCritic
from ..networks.designed import DesignedNetwork, Layers, refitted, weights_in
from ..networks.supplied import MLP, Maker, Mlp, SuppliedNetwork
from ..settings import Settings
from .checkpoint import Checkpoint, load_checkpoint

Weights = dict[str, Tensor]


def new_network(settings: Settings, make: Maker | None) -> ActorCritic:
    """With weights drawn from the run's seed. `make` is what the user gave as `network`."""
    name = settings.network_name
    if make is None and name not in (None, MLP):
        raise ValueError(
            f"this run trains the network {name}. Files never name code to import, "
            "so give it again as network"
        )
    with torch.random.fork_rng(devices=[]):
        torch.default_generator.manual_seed(settings.seed)
        return DesignedNetwork(settings) if name is None else SuppliedNetwork(make or Mlp, settings)


def restored_network(checkpoint: Checkpoint, settings: Settings, make: Maker | None) -> ActorCritic:
    if settings.network_name and not checkpoint.settings.network_name:
        raise ValueError(f"{checkpoint.path} holds the default network, so give no network")
    network = new_network(settings, make)
    if fault := _misfit(network.module, checkpoint.weights):
        raise ValueError(f"{checkpoint.path} holds a network of another shape: {fault}")
    return network


def first_network(
    settings: Settings, given: Mapping[str, Any], make: Maker | None
) -> tuple[ActorCritic, Settings]:
    """For a new run, with its settings, since our own network takes its widths from `init`."""
    init = settings.init
    if init is None:
        return new_network(settings, make), settings
    weights, shape = _weights_named(init, settings)
    if not all(tensor.isfinite().all() for tensor in weights.values()):
        raise ValueError(f"init: {init} has weights that are not finite numbers")
    if settings.network_name is None:
        widths = _widths_of(weights, shape, init)
        for name, width in widths.items():
            if name in given and getattr(settings, name) != width:
                raise ValueError(f"init: {init} has {name} {width}, not {given[name]}; leave {name} out")
        settings, weights = settings.model_copy(update=widths), refitted(weights, shape, settings.shape)
    network = new_network(settings, make)
    if fault := _misfit(network.module, weights):
        raise ValueError(f"init: {init} holds another network than {settings.network_name}: {fault}")
    return network, settings


def _weights_named(init: str, settings: Settings) -> tuple[Weights, Shape]:
    """Of a shipped opponent, one that this trainer made, or a checkpoint or its run's folder."""
    path, shipped = Path(init).expanduser(), {"champion": Champion, "hoarder": Hoarder}.get(plain_word(init))
    if not (shipped or path.suffix.lower() == ".onnx"):
        if not path.exists():
            raise ValueError(
                f"init: there is no file {path}; name a checkpoint, an .onnx opponent or champion"
            )
        checkpoint = load_checkpoint(path)
        return checkpoint.weights, checkpoint.settings.shape
    if settings.network_name:
        raise ValueError(f"init: a network of your own starts only from a checkpoint of it, not from {init}")
    file = shipped().file_for(settings.widest_kind) if shipped else OpponentFile.at(path)
    return weights_in(file), Shape.of(file.games[0], file.feature_version)


def _widths_of(weights: Weights, shape: Shape, init: str) -> dict[str, int]:
    try:
        move_width, width = weights["context.weight"].shape
        Layers(shape, width, move_width).load_state_dict(weights)
    except (KeyError, ValueError, RuntimeError):
        raise ValueError(
            f"init: {init} was not made by `eights train` with the default network: it has other layers"
        ) from None
    return {"width": width, "move_width": move_width}


def _misfit(module: torch.nn.Module, weights: Weights) -> str | None:
    """Load the weights, or say why they do not fit."""
    try:
        module.load_state_dict(weights)
    except RuntimeError as error:
        return str(error).splitlines()[1].strip()
    return None
