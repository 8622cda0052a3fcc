"""Train a torch network of your own by self-play through PettingZoo, export it, and measure it.

The learner is REINFORCE: each move is pushed up or down by the final reward of the seat that made it.
"""

import argparse
from pathlib import Path

import numpy as np
import torch

from eights.arena import evaluate
from eights.engine import OBSERVATION_SIZE
from eights.envs import crazy_eights_v0
from eights.train import export

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--steps", type=int, default=500_000, help="decisions to learn from")
parser.add_argument("--out", type=Path, default=Path("runs/own_network"), help="where the files go")
args = parser.parse_args()
args.out.mkdir(parents=True, exist_ok=True)

torch.manual_seed(0)
envs = [crazy_eights_v0.raw_env(match=False) for _ in range(256)]
for seed, env in enumerate(envs):
    env.reset(seed=seed)
network = torch.nn.Sequential(
    torch.nn.Linear(OBSERVATION_SIZE, 64),
    torch.nn.ReLU(),
    torch.nn.Linear(64, envs[0].action_space("player_0").n),
)
optimizer = torch.optim.Adam(network.parameters(), lr=3e-3)


def play_games():
    """Play one game at every table. Return each move's log-probability, and what its maker was paid."""
    log_probs, movers, paid = [], [], {}
    for env in envs:
        env.reset()
    while True:
        for env in envs:  # When a game ends, every seat comes up once more to collect its own reward.
            while env.agents and env.terminations[env.agent_selection]:
                paid[env, env.agent_selection] = env.last(observe=False)[1]
                env.step(None)
        playing = [env for env in envs if env.agents]
        if not playing:
            return torch.cat(log_probs), torch.tensor([paid[mover] for mover in movers])

        seen = [env.observe(env.agent_selection) for env in playing]
        observations = torch.from_numpy(np.stack([each["observation"] for each in seen]))
        masks = torch.from_numpy(np.stack([each["action_mask"] for each in seen])).bool()
        policy = torch.distributions.Categorical(logits=network(observations).masked_fill(~masks, -1e9))
        actions = policy.sample()
        log_probs.append(policy.log_prob(actions))
        for env, action in zip(playing, actions.tolist(), strict=True):
            movers.append((env, env.agent_selection))
            env.step(action)


decisions = 0
while decisions < args.steps:
    log_probs, rewards = play_games()
    optimizer.zero_grad()
    (-log_probs * rewards).mean().backward()
    optimizer.step()
    decisions += len(rewards)

export(network, args.out / "opponent.onnx", game="crazy_eights", training={"decisions": decisions})
result = evaluate(args.out / "opponent.onnx", "greedy", 10_000, match=False, seed=1)
print("Won {:.1%} against greedy (95% interval {:.1%} to {:.1%})".format(result.win_rate, *result.ci95))
