"""Self-play PPO in one file, on `Batch`, for people who want to change the algorithm itself.

One network plays every seat of many tables. To change only the network, its critic or its loss, use
`eights train --network`.
"""

import argparse
from pathlib import Path

import torch
from torch import nn
from torch.distributions import Categorical

from eights.arena import evaluate
from eights.engine import Batch
from eights.train import export

TABLES, ROLLOUT_STEPS = 1024, 32
LEARNING_RATE, GAE_LAMBDA, CLIP, VALUE_WEIGHT, ENTROPY_WEIGHT = 3e-3, 0.7, 0.2, 2.0, 0.01


class Network(nn.Module):
    def __init__(self, observation_size, action_count, width=128):
        super().__init__()
        self.hidden = nn.Sequential(
            nn.Linear(observation_size, width), nn.ReLU(), nn.Linear(width, width), nn.ReLU()
        )
        self.logits, self.value = nn.Linear(width, action_count), nn.Linear(width, 1)

    def forward(self, observation):
        hidden = self.hidden(observation)
        return self.logits(hidden), self.value(hidden).sigmoid().squeeze(1)


def policy_and_value(network, observation, mask):
    """The policy over the legal moves, and the mover's chance of winning."""
    logits, value = network(observation)
    return Categorical(logits=logits.masked_fill(~mask, -1e9), validate_args=False), value


@torch.no_grad()
def collect_rollout(network, batch):
    """Step every table, and return all that happened, as steps × tables."""
    steps = []
    for _ in range(ROLLOUT_STEPS):
        # The batch reuses its arrays, so these are copies.
        observation, mask, seat = map(torch.tensor, (batch.observation, batch.action_mask, batch.turn))
        policy, value = policy_and_value(network, observation, mask)
        action = policy.sample()
        rewards, done = map(torch.tensor, batch.step(action.numpy()))
        steps.append((observation, mask, action, policy.log_prob(action), value, seat, rewards > 0, done))
    return [torch.stack(column) for column in zip(*steps, strict=True)]


def advantages_of(values, seats, won, done):
    """Generalised advantage estimation along each seat's own decisions, since seats see different cards.

    A seat's last decision in an unfinished game has nothing to be compared with, and gets 0.
    """
    advantages = torch.zeros_like(values)
    next_return = torch.full(won.shape[1:], torch.nan)  # By table and seat: the λ-return of what follows.
    for step in reversed(range(ROLLOUT_STEPS)):
        next_return = torch.where(done[step, :, None], won[step].float(), next_return)
        seat = seats[step, :, None].long()
        advantages[step] = (next_return.gather(1, seat).squeeze(1) - values[step]).nan_to_num()
        next_return.scatter_(1, seat, (values[step] + GAE_LAMBDA * advantages[step])[:, None])
    return advantages


def update(network, optimizer, rollout):
    """One pass, with each step as a minibatch. Fresh games cost less than a second pass over old ones."""
    observations, masks, actions, old_log_probs, values, *outcomes = rollout
    advantages = advantages_of(values, *outcomes)
    returns, advantages = (values + advantages).clamp(0, 1), advantages / advantages.std()
    for step in torch.randperm(ROLLOUT_STEPS):
        policy, value = policy_and_value(network, observations[step], masks[step])
        ratio = (policy.log_prob(actions[step]) - old_log_probs[step]).exp()
        clipped = ratio.clamp(1 - CLIP, 1 + CLIP)
        policy_loss = -torch.minimum(ratio * advantages[step], clipped * advantages[step]).mean()
        value_loss = nn.functional.binary_cross_entropy(value, returns[step])
        loss = policy_loss + VALUE_WEIGHT * value_loss - ENTROPY_WEIGHT * policy.entropy().mean()
        optimizer.zero_grad()
        loss.backward()
        nn.utils.clip_grad_norm_(network.parameters(), 1.0)
        optimizer.step()


def main(decisions, out):
    torch.manual_seed(0)
    batch = Batch("crazy_eights", size=TABLES, match=False, seed=0)
    network = Network(batch.observation.shape[1], batch.action_mask.shape[1])
    optimizer = torch.optim.Adam(network.parameters())
    for done in range(0, decisions, TABLES * ROLLOUT_STEPS):
        optimizer.param_groups[0]["lr"] = LEARNING_RATE * (1 - done / decisions)
        update(network, optimizer, collect_rollout(network, batch))

    out.mkdir(parents=True, exist_ok=True)
    export(network, out / "opponent.onnx", game="crazy_eights")
    result = evaluate(out / "opponent.onnx", "greedy", 10_000, match=False, seed=1)
    print("Won {:.1%} against greedy (95% interval {:.1%} to {:.1%})".format(result.win_rate, *result.ci95))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--steps", type=int, default=5_000_000, help="decisions to learn from")
    parser.add_argument("--out", type=Path, default=Path("runs/self_play_ppo"), help="where the file goes")
    args = parser.parse_args()
    main(args.steps, args.out)
