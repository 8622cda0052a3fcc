"""PPO from top to bottom: the rollout, the advantages, the loss and the update.

One network plays every seat. Its value is the mover's chance of winning, so there is no discount.
Threads share out the tables, and then each minibatch. They change nothing else.
"""

import math
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextvars import copy_context
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits as binary_cross_entropy

from ...engine.compiling.threads import in_parallel
from ..networks.actor_critic import ActorCritic, Inputs, Rows
from ..rivals import UserAgents
from ..settings import Settings
from .self_play import SelfPlayEnv, Transitions, envs_for
from .shaping import Shaping

Sums = dict[str, Tensor]
"""By name. Each is over some decisions, so that those of threads and of minibatches add up."""
OF_VALID_DECISIONS = ("policy_loss", "value_loss", "critic_loss", "approx_kl", "clip_fraction")


class Step(NamedTuple):
    """One step of one thread's tables, at the `rows` where the network was to move."""

    rows: Rows
    inputs: Inputs
    move_index: Tensor
    log_prob: Tensor


class Samples(NamedTuple):
    """Decisions to learn from."""

    inputs: Inputs
    move_index: Tensor  # Of the move that was played, among all the legal moves of `inputs`.
    old_log_prob: Tensor
    advantages: Tensor
    returns: Tensor  # The targets for the value.
    valid: Tensor  # 1, or 0 where there is no advantage and no return.

    @property
    def action(self) -> Tensor:
        return self.inputs.legal_action[self.move_index]

    def take(self, rows: Tensor) -> "Samples":
        inputs, action = self.inputs.take(rows), self.inputs.legal_action[self.move_index[rows]]
        return Samples(inputs, inputs.index_of(action), *(column[rows] for column in self[2:]))

    @staticmethod
    def joined(parts: Sequence["Samples"]) -> "Samples":
        each_inputs, _, *columns = zip(*parts, strict=True)
        inputs, action = Inputs.joined(each_inputs), torch.cat([part.action for part in parts])
        return Samples(inputs, inputs.index_of(action), *map(torch.cat, columns))


class Rollout(NamedTuple):
    samples_by_step: list[list[Samples]]  # Each has a part for each thread.
    played: Transitions  # Who moved, and what came of it.
    valid_decisions: int
    explained_variance: float

    @property
    def decisions(self) -> int:
        return sum(part.inputs.size for step in self.samples_by_step for part in step)


class PPO:
    def __init__(
        self,
        network: ActorCritic,
        settings: Settings,
        rng: np.random.Generator,
        user_agents: UserAgents,
        average: Callable[[Tensor], None],
    ) -> None:
        """`average` replaces a tensor with its mean over all the processes."""
        self.network, self.settings, self.rng = network, settings, rng
        self.envs = envs_for(settings, user_agents, seed=int(rng.integers(2**63)))
        self.shaping, self.average = Shaping(settings, average), average

        module = network.module.to(settings.device)
        self.weights = [weight for weight in module.parameters() if weight.requires_grad]
        self.optimizer = torch.optim.Adam(self.weights, betas=(0.9, 0.99), eps=1e-6, fused=True)
        # Every weight's gradient is a view of one vector, which is averaged and clipped in one go.
        # So never call `optimizer.zero_grad()`, which would drop those views.
        sizes = [weight.numel() for weight in self.weights]
        self.gradient = self.weights[0].new_zeros(sum(sizes))
        for weight, part in zip(self.weights, self.gradient.split(sizes), strict=True):
            weight.data, weight.grad = weight.data.contiguous(), part.view(weight.shape)

    # The rollout

    @torch.no_grad()
    def play(self, env: SelfPlayEnv) -> tuple[list[Step], Transitions, Tensor]:
        """`steps` moves at one thread's tables. The transitions and the values are steps × tables."""
        steps = []
        values = torch.zeros(self.settings.steps, env.batch.size, device=self.settings.device)
        for time in range(self.settings.steps):
            rows = env.networks_turn()
            inputs = self.network.observe(env.batch, rows)
            policy, outputs = self.network.evaluate(inputs)
            move_index = env.sample_and_step(policy, rows)
            steps.append(Step(rows, inputs, move_index, policy.log_prob(move_index)))
            values[time, rows] = outputs.privileged_value_logit.sigmoid()
        return steps, env.end_rollout(), values

    def collect_rollout(self) -> Rollout:
        """Let each thread `play`, and then work out their advantages."""
        context = copy_context()  # It tells every thread when the run is being stopped.
        per_thread = in_parallel(lambda env: context.copy().run(self.play, env), self.envs)
        steps_by_thread, transitions, values_by_thread = zip(*per_thread, strict=True)
        played = Transitions(*(torch.cat(parts, dim=1) for parts in zip(*transitions, strict=True)))
        values = torch.cat(values_by_thread, dim=1)
        advantages, returns, valid = self.advantages_and_returns(played, values)

        def samples(time: int, env: SelfPlayEnv, step: Step) -> Samples:
            targets = (each[time, env.tables][step.rows] for each in (advantages, returns, valid))
            return Samples(step.inputs, step.move_index, step.log_prob, *targets)

        samples_by_step = [
            [samples(time, env, steps[time]) for env, steps in zip(self.envs, steps_by_thread, strict=True)]
            for time in range(self.settings.steps)
        ]
        return Rollout(samples_by_step, played, int(valid.sum()), explained_variance(values, returns, valid))

    # The advantages

    def advantages_and_returns(self, played: Transitions, values: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """The advantages, the returns, and where both are valid. All are steps × tables."""
        rewards = self.shaping.rewards(played)
        advantages, valid = gae(
            played.seat, values, rewards, played.done, played.off_policy, self.settings.gae_lambda
        )
        valid &= played.is_learner
        returns = (values + advantages).clamp(0, 1)

        # Penalties come off the advantages and not the rewards, so the value stays a chance of winning.
        advantages = (advantages - self.shaping.penalties(played)) * valid
        rms = (advantages.square().sum() / valid.sum().clamp(min=1)).sqrt()
        return advantages / (rms + 1e-6), returns, valid.float()

    # The loss

    def loss(self, samples: Samples, entropy_weight: float) -> tuple[Tensor, Sums]:
        """The loss, as a sum over the decisions, and what is logged of it."""
        settings = self.settings
        inputs, move_index, old_log_prob, advantages, returns, valid = samples
        policy, outputs = self.network.evaluate(inputs)

        # An off-policy move may have had no chance at all. It is not valid, but its ratio must be finite.
        log_ratio = (policy.log_prob(move_index) - old_log_prob) * valid
        ratio = log_ratio.exp()
        clipped = ratio.clamp(1 - settings.clip, 1 + settings.clip)
        policy_loss = -torch.minimum(ratio * advantages, clipped * advantages).sum()
        value_loss = binary_cross_entropy(outputs.value_logit, returns, weight=valid, reduction="sum")
        entropy = policy.total_entropy()  # It needs no return, so every sample counts.
        loss = policy_loss + settings.value_weight * value_loss - entropy_weight * entropy
        logged = {"policy_loss": policy_loss, "value_loss": value_loss, "entropy": entropy}

        if self.network.has_privileged_critic:
            logged["critic_loss"] = binary_cross_entropy(
                outputs.privileged_value_logit, returns, weight=valid, reduction="sum"
            )
            loss += settings.value_weight * logged["critic_loss"]
        extra_losses = self.network.extra_losses(inputs, outputs, move_index, old_log_prob, advantages)
        for name, mean in extra_losses.items():
            logged[name] = mean * inputs.size
            loss += logged[name]

        with torch.no_grad():
            logged["approx_kl"] = (ratio - 1 - log_ratio).sum()
            logged["clip_fraction"] = (ratio != clipped).sum()
        return loss, logged

    # The update

    def update(self, rollout: Rollout, fraction_done: float) -> dict[str, float]:
        """Learn from a rollout, and return its metrics."""
        settings = self.settings
        learning_rate = settings.learning_rate * (1 - fraction_done)
        self.optimizer.param_groups[0]["lr"] = learning_rate
        entropy_weight = settings.entropy + (settings.final_entropy - settings.entropy) * fraction_done

        logged: list[Sums] = []
        norms = []
        for minibatch in self.minibatches(rollout):
            norm, parts = self.gradient_step(minibatch, entropy_weight)
            logged += parts
            norms.append(norm)
        metrics = means(logged, rollout, settings.epochs)
        metrics["gradient_norm"] = torch.stack(norms).mean().item()
        if not all(map(math.isfinite, metrics.values())):
            raise FloatingPointError("the loss is not finite")
        metrics |= {"explained_variance": rollout.explained_variance, "learning_rate": learning_rate}
        return metrics | self.shaping.adapt(rollout.played)

    def minibatches(self, rollout: Rollout) -> Iterator[list[Samples]]:
        """Those of all the epochs, each in a part for each thread."""
        if self.settings.minibatch_size is None:  # A step's decisions are already of different games.
            for _epoch in range(self.settings.epochs):
                yield from (
                    rollout.samples_by_step[time]
                    for time in self.rng.permutation(len(rollout.samples_by_step))
                )
            return
        samples = Samples.joined([part for step in rollout.samples_by_step for part in step])
        decisions = self.gradient.new_tensor(float(rollout.decisions))
        self.average(decisions)  # Every process must take as many steps.
        count = max(math.ceil(decisions / self.settings.minibatch_size), 1)
        for _epoch in range(self.settings.epochs):
            shuffled = torch.as_tensor(self.rng.permutation(rollout.decisions), device=self.settings.device)
            for rows in shuffled.tensor_split(count):
                yield in_parallel(samples.take, rows.tensor_split(len(self.envs)))

    def gradient_step(self, minibatch: list[Samples], entropy_weight: float) -> tuple[Tensor, Sequence[Sums]]:
        """Backpropagate, clip the gradient and step the optimiser. Return its norm, and what was logged."""

        def backward(samples: Samples) -> tuple[Tensor, Sums]:
            loss, logged = self.loss(samples, entropy_weight)
            gradients = torch.autograd.grad(loss, self.weights, materialize_grads=True)
            logged = {name: value.detach() for name, value in logged.items()}
            return torch.cat([gradient.flatten() for gradient in gradients]), logged

        if self.network.has_extra_loss:  # It need not be a sum over the decisions, so it is given them all.
            minibatch = [Samples.joined(minibatch)]
        gradients, logged = zip(*in_parallel(backward, minibatch), strict=True)
        size = max(sum(samples.inputs.size for samples in minibatch), 1)
        torch.div(sum(gradients[1:], gradients[0]), size, out=self.gradient)
        self.average(self.gradient)
        norm = self.gradient.norm()
        self.gradient /= (norm / self.settings.max_grad_norm).clamp(min=1)
        self.optimizer.step()
        return norm, logged


def gae(
    seat: Tensor, values: Tensor, rewards: Tensor, done: Tensor, off_policy: Tensor, gae_lambda: float
) -> tuple[Tensor, Tensor]:
    """Generalised advantage estimation where seats take turns: each advantage, and whether it is valid.

    All are steps × tables; `rewards` is also by seat, and counts where `done`. An advantage runs along the
    mover's own decisions, never across another seat's view. With gamma at 1 and a reward only at the end,
    GAE is the lambda-return less the value. Nothing is bootstrapped at the rollout's end, so a seat's last
    decision there has no return. Nor has one that an `off_policy` move follows. NaN marks both.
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


def means(logged: Sequence[Sums], rollout: Rollout, epochs: int) -> dict[str, float]:
    """For each decision, of all that was logged in an update."""
    sums = defaultdict(list)
    for part in logged:
        for name, value in part.items():
            sums[name].append(value)
    metrics = {}
    for name, values in sums.items():
        decisions = rollout.valid_decisions if name in OF_VALID_DECISIONS else rollout.decisions
        metrics[name] = torch.stack(values).sum().item() / max(epochs * decisions, 1)
    return metrics


def explained_variance(values: Tensor, returns: Tensor, valid: Tensor) -> float:
    """1 where the values foretell the valid returns, and 0 where a constant would do as well."""

    def squares(numbers: Tensor) -> Tensor:
        mean = (numbers * valid).sum() / valid.sum()
        return ((numbers - mean).square() * valid).sum()

    return (1 - squares(returns - values) / squares(returns)).item()
