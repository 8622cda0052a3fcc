"""A loss that draws the policy towards a moving average of itself, beside plain PPO.

In a game of hidden cards, self-play can circle an equilibrium without reaching it, and such a pull damps the
circling. The preset `tiny` is small enough to work out exactly how far each policy ends from an equilibrium.
"""

import argparse
import copy
import functools
from pathlib import Path

from torch import nn

from eights.arena import exploitability
from eights.train import train

PULL = 0.5  # The weight of the loss.
RATE = 0.01  # How far the average moves towards the network at each minibatch.


class Network(nn.Module):
    def __init__(self, observation_size, action_count, pull=PULL, width=64):
        super().__init__()
        self.layers = nn.Sequential(
            *(nn.Linear(observation_size, width), nn.ReLU()),
            *(nn.Linear(width, width), nn.ReLU()),
            nn.Linear(width, action_count + 1),
        )
        # Frozen weights get no gradient, but are in the checkpoint, so a resumed run has its average.
        self.average, self.pull = copy.deepcopy(self.layers).requires_grad_(False), pull

    def forward(self, observation):
        outputs = self.layers(observation)
        return outputs[:, :-1], outputs[:, -1].sigmoid()

    def extra_loss(self, batch):
        """The KL divergence of the policy from its average, over the legal moves."""
        for average, weight in zip(self.average.parameters(), self.layers.parameters(), strict=True):
            average.lerp_(weight.detach(), RATE)
        average_logits = self.average(batch.observation)[:, :-1].masked_fill(~batch.action_mask, -1e9)
        log_probs, average_log_probs = batch.logits.log_softmax(1), average_logits.log_softmax(1)
        return {"pull": self.pull * (log_probs.exp() * (log_probs - average_log_probs)).sum(1).mean()}


def main(decisions, seed, out):
    for name, pull in (("plain", 0), ("pulled", PULL)):
        network = functools.partial(Network, pull=pull)
        budget = {"decisions": decisions, "steps": 16, "eval_games": 0}
        file = train(out / name, network=network, rules="tiny", length="hand", seed=seed, **budget)
        # At temperature 1, a file plays the policy that it sampled from in training.
        print(f"{name}: exploitability {exploitability(f'{file}@1').exploitability:.4f}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--steps", type=int, default=2_000_000, help="decisions that each run learns from")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--out", type=Path, default=Path("runs/moving_average"), help="a new folder")
    args = parser.parse_args()
    main(args.steps, args.seed, args.out)
