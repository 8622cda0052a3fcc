"""The trial of a user's network before it trains, so that no run ends without its file."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from ...engine import Batch
from ...engine.rules.options import Options
from .exporting import checked_onnx
from .serving import Served, blaming, copy_of, inputs_of, outputs_of, sample_inputs
from .supplied import SuppliedNetwork

_LARGE_STEPS = (0.1, 1.0)  # Deviations of noise on every weight, to stand in for what long training may do.


def check_trainable(network: SuppliedNetwork, table: Options, games: Sequence[str]) -> None:
    """Raise `ValueError` now if it could not be trained or exported."""
    module, samples = copy_of(network.module), sample_inputs(table)
    if not _weights_of(module):
        raise ValueError("the network has no weights to learn")
    with blaming("the network has no gradient"):
        logits, chance = _outputs(module, samples)
        (logits[samples[1]].sum() + chance.sum()).backward()
    if len(outputs_of(module, inputs_of(module), *samples)) > 2 and not network.has_extra_loss:
        raise ValueError(
            "the network gives more than logits and a chance of winning, but has no extra_loss(self, batch) "
            "to train the rest"
        )
    _check_keeps_no_tensor(network, table)
    _check_chance_is_bounded(copy_of(module), samples)

    # First weights can hide a fault, as a last layer of zeros does. This noise keeps each layer's scale.
    generator = torch.Generator().manual_seed(0)
    for weight in _weights_of(module):
        _add_noise(weight, weight[0].numel() ** -0.5 / 2 if weight.dim() > 1 else 0.01, generator)
    checked_onnx(Served(module, masks_promises=network.masks_promises), table, games, {})


def _check_keeps_no_tensor(network: SuppliedNetwork, table: Options) -> None:
    """In `forward` or in `critic`."""
    module, before = network.module, _tensors_on(network.module)
    network.forward(network.observe(Batch(**table.for_game(), size=2, seed=0)))
    for name, tensor in _tensors_on(module).items():
        if tensor is not before.get(name):
            is_weight_norm = f"{name}_g" in dict(module.named_parameters())
            way_on = (
                "Take weight_norm from torch.nn.utils.parametrizations, which keeps none"
                if is_weight_norm
                else "Use a local variable, or return it as a further output for extra_loss"
            )
            raise ValueError(
                f"the network keeps a tensor in {name} at each call, which threads that call it at the "
                f"same time would mix up. {way_on}"
            )


@torch.no_grad()
def _check_chance_is_bounded(module: nn.Module, samples: tuple[Tensor, ...]) -> None:
    generator = torch.Generator().manual_seed(0)
    for deviation in _LARGE_STEPS:
        for weight in _weights_of(module):
            _add_noise(weight, deviation, generator)
        chance = _outputs(module, samples)[1]
        if ((chance < 0) | (chance > 1)).any():
            raise ValueError(
                "the network's chance of winning leaves 0 to 1 as its weights change; end it in a sigmoid"
            )


def _outputs(module: nn.Module, samples: tuple[Tensor, ...]) -> tuple[Tensor, ...]:
    return outputs_of(module, inputs_of(module), *samples)[:2]


def _weights_of(module: nn.Module) -> list[Tensor]:
    return [weight for weight in module.parameters() if weight.requires_grad]


def _add_noise(weight: Tensor, deviation: float, generator: torch.Generator) -> None:
    weight.data.add_(torch.randn(weight.shape, generator=generator), alpha=deviation)


def _tensors_on(module: nn.Module) -> dict[str, Tensor]:
    """Its buffers, and the tensors that are plain attributes of its layers, by name."""
    return dict(module.named_buffers()) | {
        f"{path}.{name}".lstrip("."): value
        for path, layer in module.named_modules()
        for name, value in vars(layer).items()
        if isinstance(value, Tensor)
    }
