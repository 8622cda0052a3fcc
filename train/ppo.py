"""The PPO update: one pass over a rollout."""

import math
from collections.abc import Callable

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits

from ..engine.compiling.threads import in_parallel
from .adam import Adam
from .network import NEVER, Network, log_softmax
from .rollout import Minibatch, Rollout
from .settings import Settings

MAX_GRADIENT_NORM = 1.0
STATISTICS = ("policy_loss", "value_loss", "entropy", "gradient_norm")


class Learner:
    def __init__(self, settings: Settings, average: Callable[[Tensor], None] = lambda gradient: None) -> None:
        """`average` replaces a gradient with its mean over all the processes."""
        self.settings, self._average = settings, average
        with torch.random.fork_rng(devices=[]):
            torch.default_generator.manual_seed(settings.seed)
            network = Network(settings.shape, settings.width, settings.move_width)
        self.network = network.to(settings.device)
        self.optimizer = Adam(self.network.parameters())

    def update(self, rollout: Rollout, fraction_done: float, rng: np.random.Generator) -> dict[str, float]:
        """Take one step for each of the rollout's, and return the means of `STATISTICS`."""
        settings = self.settings
        learning_rate = settings.learning_rate * (1 - fraction_done)
        entropy_weight = settings.entropy + (settings.final_entropy - settings.entropy) * fraction_done
        weights = torch.tensor([1, settings.value_weight, -entropy_weight], device=settings.device)
        rows = []
        for index in rng.permutation(len(rollout.steps)):
            parts = rollout.steps[index]
            decisions = max(sum(len(part.chosen) for part in parts), 1)
            losses, gradients = zip(*in_parallel(lambda part: self._learn(part, weights), parts), strict=True)
            gradient = sum(gradients[1:], gradients[0]) / decisions
            self._average(gradient)
            norm = gradient.norm()
            self.optimizer.step(gradient / (norm / MAX_GRADIENT_NORM).clamp(min=1), learning_rate)
            rows.append(torch.cat([sum(losses[1:], losses[0]) / decisions, norm[None]]))

        means = dict(zip(STATISTICS, torch.stack(rows).mean(0).tolist(), strict=True))
        if not all(map(math.isfinite, means.values())):
            raise FloatingPointError("the loss is not finite")
        return means

    def _learn(self, batch: Minibatch, weights: Tensor) -> tuple[Tensor, Tensor]:
        losses = self._losses(batch)
        gradients = torch.autograd.grad(losses @ weights, self.optimizer.parameters)
        return losses.detach(), torch.cat([gradient.flatten() for gradient in gradients])

    def _losses(self, batch: Minibatch) -> Tensor:
        """The policy's, the value's and the entropy, each summed over the decisions."""
        logits, log_odds = self.network(batch.encoded)
        if batch.barred is not None:
            logits = logits.masked_fill(batch.barred, NEVER)
        log_probs = log_softmax(logits, batch.encoded)
        # A random move may have had no chance at all. It has no advantage, but its ratio must be finite.
        ratio = ((log_probs.gather(0, batch.chosen) - batch.log_prob) * batch.known).exp()
        clipped = ratio.clamp(1 - self.settings.clip, 1 + self.settings.clip)
        gain = torch.minimum(ratio * batch.advantage, clipped * batch.advantage).sum()
        surprise = binary_cross_entropy_with_logits(log_odds, batch.win_chance, batch.known, reduction="sum")
        return torch.stack([-gain, surprise, -(log_probs.exp() @ log_probs)])
