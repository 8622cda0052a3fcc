"""PPO in one file, in the manner of CleanRL: train against `random` with masks, export, and measure."""

import argparse
from pathlib import Path

import gymnasium
import torch
from torch import nn
from torch.distributions import Categorical

from eights.arena import evaluate
from eights.train import export

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--steps", type=int, default=300_000, help="decisions to learn from")
parser.add_argument("--out", type=Path, default=Path("runs/cleanrl_style_ppo"), help="where the files go")
args = parser.parse_args()
args.out.mkdir(parents=True, exist_ok=True)

TABLES, ROLLOUT, MINIBATCH, GAE_LAMBDA, CLIP, ENTROPY_WEIGHT = 512, 16, 1024, 0.8, 0.2, 0.01

torch.manual_seed(0)
envs = gymnasium.make_vec("eights.envs:eights/CrazyEights-v0", TABLES, opponent="random", match=False)
features, action_count = envs.single_observation_space.shape[0], envs.single_action_space.n
actor = nn.Sequential(nn.Linear(features, 64), nn.ReLU(), nn.Linear(64, action_count))
critic = nn.Sequential(nn.Linear(features, 64), nn.ReLU(), nn.Linear(64, 1), nn.Flatten(0))
optimizer = torch.optim.Adam([*actor.parameters(), *critic.parameters()], lr=3e-3)


def policy(observations, masks):
    return Categorical(logits=actor(observations).masked_fill(masks == 0, -1e9))


latest, info = envs.reset(seed=0)
for _ in range(0, args.steps, TABLES * ROLLOUT):
    with torch.no_grad():
        steps = []
        for _ in range(ROLLOUT):
            observation, mask = torch.from_numpy(latest), torch.from_numpy(info["action_mask"])
            choices = policy(observation, mask)
            action = choices.sample()
            latest, reward, ended, _, info = envs.step(action.numpy())
            outcome = torch.from_numpy(reward), torch.from_numpy(ended)
            steps.append((observation, mask, action, choices.log_prob(action), critic(observation), *outcome))
        observations, masks, actions, log_probs, values, rewards, ended = map(
            torch.stack, zip(*steps, strict=True)
        )

        # A game that ends is dealt again in the same step, so nothing flows back across its end.
        returns, ahead = torch.empty_like(values), critic(torch.from_numpy(latest))
        for step in reversed(range(ROLLOUT)):
            returns[step] = rewards[step] + ahead * ~ended[step]
            ahead = GAE_LAMBDA * returns[step] + (1 - GAE_LAMBDA) * values[step]

    for picks in torch.randperm(ROLLOUT * TABLES).split(MINIBATCH):
        rows = torch.unravel_index(picks, values.shape)
        choices = policy(observations[rows], masks[rows])
        ratio = (choices.log_prob(actions[rows]) - log_probs[rows]).exp()
        advantage = returns[rows] - values[rows]
        advantage = (advantage - advantage.mean()) / (advantage.std() + 1e-8)
        gain = torch.min(advantage * ratio, advantage * ratio.clamp(1 - CLIP, 1 + CLIP))
        value_error = (critic(observations[rows]) - returns[rows]).square()
        optimizer.zero_grad()
        (value_error / 2 - gain - ENTROPY_WEIGHT * choices.entropy()).mean().backward()
        optimizer.step()

export(actor, args.out / "opponent.onnx", game="crazy_eights")
result = evaluate(args.out / "opponent.onnx", "random", 10_000, match=False, seed=1)
print("Won {:.1%} against random (95% interval {:.1%} to {:.1%})".format(result.win_rate, *result.ci95))
