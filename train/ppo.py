"""The PPO update: one pass over a rollout."""

import math

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits

from . import policy
from .network import Network
from .rollout import Minibatch
from .settings import Settings

MAX_GRADIENT_NORM = 1.0
STATISTICS = ("policy_loss", "value_loss", "entropy", "gradient_norm")


class Learner:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        with torch.random.fork_rng(devices=[]):
            torch.default_generator.manual_seed(settings.seed)
            network = Network(settings.game, settings.width, settings.move_width, settings.promises)
        self.network = network.to(settings.device)
        self.optimizer = torch.optim.Adam(self.network.parameters(), betas=(0.9, 0.99), eps=1e-6, fused=True)
        self.model: nn.Module = self.network  # With several processes, a wrapper that averages gradients.

    def update(
        self, rollout: list[Minibatch], fraction_done: float, rng: np.random.Generator
    ) -> dict[str, float]:
        """Take one step for each minibatch, and return the means of `STATISTICS`."""
        settings = self.settings
        self.optimizer.param_groups[0]["lr"] = settings.learning_rate * (1 - fraction_done)
        entropy_weight = settings.entropy + (settings.final_entropy - settings.entropy) * fraction_done
        parameters = list(self.network.parameters())
        rows = []
        for index in rng.permutation(len(rollout)):
            policy_loss, value_loss, entropy = self._losses(rollout[index])
            self.optimizer.zero_grad()
            (policy_loss + settings.value_weight * value_loss - entropy_weight * entropy).backward()
            gradient_norm = nn.utils.clip_grad_norm_(parameters, MAX_GRADIENT_NORM, foreach=True)
            self.optimizer.step()
            rows.append(torch.stack([policy_loss, value_loss, entropy, gradient_norm]).detach())

        means = dict(zip(STATISTICS, torch.stack(rows).mean(0).tolist(), strict=True))
        if not all(map(math.isfinite, means.values())):
            raise FloatingPointError("the loss is not finite")
        return means

    def _losses(self, batch: Minibatch) -> tuple[Tensor, Tensor, Tensor]:
        logits, log_odds = self.model(batch.encoded)
        log_probs = policy.log_softmax(logits, batch.encoded)
        ratio = (log_probs.index_select(0, batch.chosen) - batch.log_prob).exp()
        clipped = ratio.clamp(1 - self.settings.clip, 1 + self.settings.clip)
        gain = torch.minimum(ratio * batch.advantage, clipped * batch.advantage).sum()
        surprise = binary_cross_entropy_with_logits(
            log_odds, batch.win_chance, batch.known.float(), reduction="sum"
        )
        entropy = -(log_probs.exp() * log_probs).sum()
        decisions = max(len(batch.chosen), 1)
        return -gain / decisions, surprise / decisions, entropy / decisions
