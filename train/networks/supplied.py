"""A network that the user supplies: finding it, and training it."""

from collections.abc import Callable

import torch
from torch import Tensor, nn

from ...agents.networks.learned import ILLEGAL_LOGIT
from ...agents.user_code import named_object
from ...engine import Batch
from ...engine.knowledge.layout import OBSERVATION_SIZES
from ...engine.rules.notation import plain_word
from ..settings import Settings
from .actor_critic import ActorCritic, Inputs, Outputs, Rows
from .hands import hands_of
from .hooks import Minibatch, check_forward_is_blind, critics_chance, critics_inputs, named_losses
from .serving import blaming, deterministic, fault_in_chance, inputs_of, outputs_of, sample_inputs

Maker = Callable[[int, int], nn.Module]
"""Makes a network from the size of an observation and the number of actions."""

MLP = "mlp"
_TRIAL_TABLES = 16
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
        check_forward_is_blind(module)
        self.input_names, self._critics_inputs = inputs_of(module), critics_inputs(module)
        self.has_privileged_critic, self.has_extra_loss = (
            bool(self._critics_inputs),
            hasattr(module, "extra_loss"),
        )
        if fault := fault_in_chance(module.cpu(), sample_inputs(table)):  # Lazy layers get weights here,
            raise ValueError(f"the network's second output must be its chance of winning, but {fault}")
        self._try_hooks(self.observe(Batch(**table.for_game(), size=_TRIAL_TABLES, seed=0)))  # and here.

    def observe(self, batch: Batch, rows: Rows = slice(None)) -> Inputs:
        arrays = {"observation": batch.observation, "action_mask": batch.action_mask}
        if self.has_extra_loss or "history" in self.input_names + self._critics_inputs:
            arrays["history"] = batch.history()
        if self.has_extra_loss or self.has_privileged_critic:
            arrays["hands"] = hands_of(batch)
        tensors = {name: torch.as_tensor(array, device=batch.device) for name, array in arrays.items()}
        features = {
            name: each[rows] if isinstance(rows, Tensor) else each.clone() for name, each in tensors.items()
        }
        return Inputs(features, {}, *features["action_mask"].nonzero().T.contiguous())

    def forward(self, inputs: Inputs) -> Outputs:
        features = inputs.features
        if not inputs.size:  # Not every layer takes an empty batch.
            nothing = features["observation"].new_empty(0).requires_grad_()
            return Outputs(nothing, nothing, nothing)
        seen = features["observation"], features["action_mask"], features.get("history")
        raw = outputs_of(self.module, self.input_names, *seen)
        value_logit = privileged_value_logit = _logit(raw[1])
        if self.has_privileged_critic:
            privileged_value_logit = _logit(critics_chance(self.module, self._critics_inputs, features))
        return Outputs(
            raw[0][inputs.decision_index, inputs.legal_action], value_logit, privileged_value_logit, raw
        )

    def extra_losses(
        self, inputs: Inputs, outputs: Outputs, move_index: Tensor, old_log_prob: Tensor, advantages: Tensor
    ) -> dict[str, Tensor]:
        if not (self.has_extra_loss and inputs.size):
            return {}
        return named_losses(self.module, _minibatch(inputs, outputs, move_index, old_log_prob, advantages))

    def _try_hooks(self, inputs: Inputs) -> None:
        """So that a fault in them is named before any training."""
        if self.has_privileged_critic:
            with blaming("the network's critic failed"):
                chance = critics_chance(self.module, self._critics_inputs, inputs.features)
            is_each = isinstance(chance, Tensor) and chance.numel() == inputs.size
            if not (is_each and ((chance >= 0) & (chance <= 1)).all()):
                raise ValueError("the network's critic must give a chance from 0 to 1 for each observation")
        if self.has_extra_loss:
            policy, outputs = self.evaluate(inputs)
            move_index = policy.sample(torch.full((inputs.size,), 0.5))
            log_prob, advantages = policy.log_prob(move_index).detach(), torch.randn(inputs.size)
            batch = _minibatch(inputs, outputs, move_index, log_prob, advantages)
            with blaming("the network's extra_loss failed"):
                named_losses(self.module, batch)


def _logit(chance: Tensor) -> Tensor:
    return chance.reshape(-1).logit(_EPSILON)


def _minibatch(
    inputs: Inputs, outputs: Outputs, move_index: Tensor, old_log_prob: Tensor, advantages: Tensor
) -> Minibatch:
    illegal = torch.full_like(outputs.raw[0], ILLEGAL_LOGIT)
    return Minibatch(
        **inputs.features | {"history": inputs.features["history"].long()},
        action=inputs.legal_action[move_index],
        old_log_prob=old_log_prob,
        advantage=advantages,
        logits=illegal.index_put((inputs.decision_index, inputs.legal_action), outputs.logits),
        value=outputs.raw[1].reshape(-1),
        extras=outputs.raw[2:],
    )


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
