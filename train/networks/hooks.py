"""What a user's module may add to PPO: a `critic` that sees every hand, and an `extra_loss`."""

import inspect
from collections.abc import Mapping
from typing import Any, NamedTuple

from torch import Tensor, nn

HIDDEN = ("hands", "state")
_OUR_METRICS = (
    *("policy_loss", "value_loss", "critic_loss", "entropy", "gradient_norm", "approx_kl", "clip_fraction"),
    *("explained_variance", "learning_rate", "draw_price", "stalling_weight", "unfinished_hands", "win_rate"),
)


class Minibatch(NamedTuple):
    """What `extra_loss` is given, with a row for each decision. The last three have gradients."""

    observation: Tensor
    action_mask: Tensor
    history: Tensor
    hands: Tensor
    action: Tensor
    old_log_prob: Tensor
    advantage: Tensor
    logits: Tensor  # Masked, as in the exported file.
    value: Tensor
    extras: tuple[Any, ...]


def check_forward_is_blind(module: nn.Module) -> None:
    for name in HIDDEN:
        if name in _parameters_of(module):
            raise ValueError(
                f"the network's forward has a parameter named {name}, but a policy never sees hidden cards. "
                "Read them in critic(self, observation, hands), or in extra_loss(self, batch)"
            )


def critics_inputs(module: nn.Module) -> tuple[str, ...]:
    """What its critic takes after the observation. One that takes no more is only a layer or a helper."""
    critic = getattr(module, "critic", None)
    further = dict(list(_parameters_of(critic).items())[1:]) if callable(critic) else {}
    if "hands" in further:
        return tuple(name for name in ("hands", "action_mask", "history") if name in further)
    if inspect.ismethod(critic) and further:
        raise ValueError(f"the network's critic must name its parameter hands, not {next(iter(further))}")
    return ()


def critics_chance(module: Any, names: tuple[str, ...], features: Mapping[str, Tensor]) -> Tensor:
    given = {name: features[name].long() if name == "history" else features[name] for name in names}
    return module.critic(features["observation"], **given)


def named_losses(module: Any, batch: Minibatch) -> dict[str, Tensor]:
    answer = module.extra_loss(batch)
    losses = answer if isinstance(answer, Mapping) else {"extra_loss": answer}
    for name, loss in losses.items():
        if name in _OUR_METRICS:
            raise ValueError(f"extra_loss names a loss {name}, which is one of the trainer's own metrics")
        if not isinstance(loss, Tensor) or loss.numel() != 1:
            found = f"shape {tuple(loss.shape)}" if isinstance(loss, Tensor) else f"a {type(loss).__name__}"
            raise ValueError(f"extra_loss must give a tensor of one number, or a dict of them, not {found}")
    return {str(name): loss.reshape(()) for name, loss in losses.items()}


def _parameters_of(function: Any) -> Mapping[str, inspect.Parameter]:
    return inspect.signature(function.forward if isinstance(function, nn.Module) else function).parameters
