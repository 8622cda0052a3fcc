"""Train Tianshou's PPO against `random` with masks, export it, and measure it. Needs `tianshou` 2."""

import argparse
from pathlib import Path

import gymnasium
import numpy as np
import torch
from gymnasium.spaces import Dict, MultiBinary
from gymnasium.wrappers import TransformObservation
from tianshou.algorithm import PPO
from tianshou.algorithm.modelfree.reinforce import DiscreteActorPolicy
from tianshou.algorithm.optim import AdamOptimizerFactory
from tianshou.data import Collector, VectorReplayBuffer
from tianshou.env import DummyVectorEnv
from tianshou.trainer import OnPolicyTrainerParams
from torch import nn

from eights.arena import evaluate
from eights.engine import OBSERVATION_SIZE
from eights.train import export

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--steps", type=int, default=120_000, help="decisions to learn from")
parser.add_argument("--out", type=Path, default=Path("runs/tianshou_ppo"), help="where the files go")
args = parser.parse_args()
args.out.mkdir(parents=True, exist_ok=True)


def table():
    """Tianshou stores a step with the next step's `info`, so the mask must travel in the observation."""
    env = gymnasium.make("eights.envs:eights/CrazyEights-v0", opponent="random", match=False)
    space = Dict(obs=env.observation_space, mask=MultiBinary(int(env.action_space.n)))
    return TransformObservation(env, lambda obs: {"obs": obs, "mask": env.unwrapped.action_masks()}, space)


class Actor(nn.Sequential):
    def forward(self, seen, state=None, info=None):
        return super().forward(torch.as_tensor(seen.obs)).where(torch.as_tensor(seen.mask), -1e9), state


class Critic(nn.Sequential):
    def forward(self, seen):
        return super().forward(torch.as_tensor(seen.obs))


torch.manual_seed(0)
np.random.seed(0)
envs = DummyVectorEnv([table] * 64)
envs.seed(0)
action_space = envs.action_space[0]
network = nn.Sequential(nn.Linear(OBSERVATION_SIZE, 64), nn.ReLU(), nn.Linear(64, action_space.n))
ppo = PPO(
    policy=DiscreteActorPolicy(actor=Actor(network), action_space=action_space),
    critic=Critic(nn.Linear(OBSERVATION_SIZE, 64), nn.ReLU(), nn.Linear(64, 1)),
    optim=AdamOptimizerFactory(lr=3e-3),
    gamma=1.0,
    gae_lambda=0.8,
)
ppo.run_training(
    OnPolicyTrainerParams(
        training_collector=Collector(ppo, envs, VectorReplayBuffer(2048, len(envs))),
        max_epochs=1,
        epoch_num_steps=args.steps,
        collection_step_num_env_steps=2048,
        batch_size=256,
        show_progress=False,
        verbose=False,
    )
)

export(network, args.out / "opponent.onnx", game="crazy_eights")
result = evaluate(args.out / "opponent.onnx", "random", 10_000, match=False, seed=1)
print("Won {:.1%} against random (95% interval {:.1%} to {:.1%})".format(result.win_rate, *result.ci95))
