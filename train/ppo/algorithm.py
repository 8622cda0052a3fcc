"""PPO from top to bottom: the rollout, the advantages, the loss and the update.

One network plays every seat. Its value is the mover's chance of winning, so there is no discount.
Threads share out the tables, and then each minibatch. They change nothing else.
"""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits

from ...engine.compiling.threads import in_parallel
from ..networks.actor_critic import ActorCritic, Inputs, Rows
from ..settings import Settings
from .self_play import SelfPlayEnv, Transitions, envs_for
from .shaping import Shaping

MAX_GRAD_NORM = 1.0


class Step(NamedTuple):
    """One step of one thread's tables, at the `rows` where the network was to move."""

    rows: Rows
    inputs: Inputs
    choice: Tensor
    log_prob: Tensor


class Samples(NamedTuple):
    """Decisions to learn from."""

    inputs: Inputs
    choice: Tensor  # The move played, as its place among the legal moves of `inputs`.
    old_log_prob: Tensor
    advantages: Tensor
    returns: Tensor  # The targets for the value.
    valid: Tensor  # 1, or 0 where there is no advantage and no return.


class Rollout(NamedTuple):
    steps: list[list[Samples]]  # Each has a part for each thread.
    hands_ended: int
    hands_capped: int  # Of those, the ones stopped at `max_moves`.

    @property
    def decisions(self) -> int:
        return sum(part.inputs.size for step in self.steps for part in step)


class PPO:
    def __init__(
        self,
        network: ActorCritic,
        settings: Settings,
        rng: np.random.Generator,
        average: Callable[[Tensor], None] = lambda tensor: None,
    ) -> None:
        """`average` replaces a tensor with its mean over all the processes."""
        self.network, self.settings, self.rng = network, settings, rng
        self.envs = envs_for(settings, seed=int(rng.integers(2**63)))
        self.shaping, self.average = Shaping(settings, average), average

        module = network.module.to(settings.device)
        self.weights = [weight for weight in module.parameters() if weight.requires_grad]
        self.optimizer = torch.optim.Adam(self.weights, betas=(0.9, 0.99), eps=1e-6, fused=True)
        # Every weight's gradient is a view of one vector, which is averaged and clipped in one go.
        sizes = [weight.numel() for weight in self.weights]
        self.gradient = self.weights[0].new_zeros(sum(sizes))
        for weight, part in zip(self.weights, self.gradient.split(sizes), strict=True):
            weight.data, weight.grad = weight.data.contiguous(), part.view(weight.shape)

    # The rollout

    def collect_rollout(self) -> Rollout:
        """Play `steps` moves at every table, and work out their advantages."""
        steps, transitions, values = zip(*in_parallel(self.play, self.envs), strict=True)
        played = Transitions(*(torch.cat(shares, dim=1) for shares in zip(*transitions, strict=True)))
        targets = self.advantages_and_returns(played, torch.cat(values, dim=1))

        def samples(time: int, env: SelfPlayEnv, step: Step) -> Samples:
            own_targets = (each[time, env.tables][step.rows] for each in targets)
            return Samples(step.inputs, step.choice, step.log_prob, *own_targets)

        by_time = [
            [samples(time, env, own[time]) for env, own in zip(self.envs, steps, strict=True)]
            for time in range(self.settings.steps)
        ]
        return Rollout(by_time, int(played.hands_ended.sum()), int(played.hands_capped.sum()))

    @torch.no_grad()
    def play(self, env: SelfPlayEnv) -> tuple[list[Step], Transitions, Tensor]:
        """One thread's share. The transitions and the values are steps × tables."""
        steps = []
        values = torch.zeros(self.settings.steps, env.batch.size, device=self.settings.device)
        for time in range(self.settings.steps):
            rows = env.networks_turn()
            inputs = self.network.observe(env.batch, rows)
            policy, value_logit = self.network.evaluate(inputs)
            choice = env.sample_and_step(policy, rows)
            steps.append(Step(rows, inputs, choice, policy.log_prob(choice)))
            values[time, rows] = value_logit.sigmoid()
        return steps, env.end_rollout(), values

    # The advantages

    def advantages_and_returns(self, played: Transitions, values: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """And where they are valid. All are steps × tables."""
        rewards = self.shaping.rewards(played)
        advantages, valid = gae(
            played.seat, values, rewards, played.done, played.off_policy, self.settings.gae_lambda
        )
        valid &= played.is_learner
        returns = (values + advantages).clamp(0, 1)

        # Penalties come off the advantages and not the rewards, so the value stays a chance of winning.
        advantages = (advantages - self.shaping.penalties(played)) * valid
        self.shaping.adapt_prices(played)

        deviation = (advantages.square().sum() / valid.sum().clamp(min=1)).sqrt()
        return advantages / (deviation + 1e-6), returns, valid.float()

    # The loss

    def losses(self, samples: Samples) -> dict[str, Tensor]:
        """Each is a sum over the decisions, so that the threads' parts add up."""
        policy, value_logit = self.network.evaluate(samples.inputs)

        # An off-policy move may have had no chance at all. It is not valid, but its ratio must be finite.
        log_ratio = (policy.log_prob(samples.choice) - samples.old_log_prob) * samples.valid
        ratio = log_ratio.exp()
        clipped = ratio.clamp(1 - self.settings.clip, 1 + self.settings.clip)
        policy_loss = -torch.minimum(ratio * samples.advantages, clipped * samples.advantages).sum()

        value_loss = binary_cross_entropy_with_logits(
            value_logit, samples.returns, samples.valid, reduction="sum"
        )
        return {"policy_loss": policy_loss, "value_loss": value_loss, "entropy": policy.total_entropy()}

    # The update

    def update(self, rollout: Rollout, fraction_done: float) -> dict[str, float]:
        """Learn from a rollout, and return the mean of each metric over its minibatches."""
        settings = self.settings
        self.optimizer.param_groups[0]["lr"] = settings.learning_rate * (1 - fraction_done)
        entropy_weight = settings.entropy + (settings.final_entropy - settings.entropy) * fraction_done

        minibatches = [rollout.steps[time] for time in self.rng.permutation(settings.steps)]
        logged = [self.gradient_step(minibatch, entropy_weight) for minibatch in minibatches]
        metrics = {name: torch.stack([each[name] for each in logged]).mean().item() for name in logged[0]}
        if not all(map(math.isfinite, metrics.values())):
            raise FloatingPointError("the loss is not finite")
        return metrics | self.shaping.metrics()

    def gradient_step(self, minibatch: list[Samples], entropy_weight: float) -> dict[str, Tensor]:
        def backward(samples: Samples) -> tuple[dict[str, Tensor], Tensor]:
            losses = self.losses(samples)
            value_loss = self.settings.value_weight * losses["value_loss"]
            loss = losses["policy_loss"] + value_loss - entropy_weight * losses["entropy"]
            gradients = torch.autograd.grad(loss, self.weights, materialize_grads=True)
            return losses, torch.cat([gradient.flatten() for gradient in gradients])

        losses, gradients = zip(*in_parallel(backward, minibatch), strict=True)
        size = max(sum(samples.inputs.size for samples in minibatch), 1)
        torch.div(sum(gradients[1:], gradients[0]), size, out=self.gradient)
        self.average(self.gradient)
        norm = self.gradient.norm()
        self.gradient /= (norm / MAX_GRAD_NORM).clamp(min=1)
        self.optimizer.step()
        means = {name: sum(part[name].detach() for part in losses) / size for name in losses[0]}
        return means | {"gradient_norm": norm}


def gae(
    seat: Tensor, values: Tensor, rewards: Tensor, done: Tensor, off_policy: Tensor, gae_lambda: float
) -> tuple[Tensor, Tensor]:
    """Generalised advantage estimation where seats take turns: each advantage, and whether it is valid.

    All are steps × tables; `rewards` is also by seat, and counts where `done`. An advantage runs along the
    mover's own decisions, never across another seat's view. A seat's last decision in an unfinished game has
    nothing to be compared with. Nor has one that is followed by an `off_policy` move.
    """
    advantages = torch.empty_like(values)
    next_return = torch.full_like(rewards[0], torch.nan)  # By table and seat: the λ-return of what follows.
    for time in reversed(range(len(seat))):
        next_return = torch.where(done[time, :, None], rewards[time], next_return)
        next_return.masked_fill_(off_policy[time, :, None], torch.nan)
        mover = seat[time, :, None]
        advantages[time] = next_return.gather(1, mover).squeeze(1) - values[time]
        next_return.scatter_(1, mover, (values[time] + gae_lambda * advantages[time].nan_to_num())[:, None])
    return advantages.nan_to_num(), ~advantages.isnan()
