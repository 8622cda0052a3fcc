"""Train TorchRL's PPO against `random` with masks, export it, and measure it. Needs `torchrl`."""

import argparse
import math
import warnings
from itertools import islice
from pathlib import Path

import gymnasium
import torch
from tensordict.nn import TensorDictModule, TensorDictSequential
from torch import nn
from torchrl.collectors import Collector
from torchrl.envs import GymWrapper
from torchrl.modules import ProbabilisticActor, ValueOperator
from torchrl.objectives import ClipPPOLoss
from torchrl.objectives.value import GAE

from eights.arena import evaluate
from eights.train import export

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--steps", type=int, default=300_000, help="decisions to learn from")
parser.add_argument("--out", type=Path, default=Path("runs/torchrl_ppo"), help="where the files go")
args = parser.parse_args()
args.out.mkdir(parents=True, exist_ok=True)

torch.manual_seed(0)
tables = gymnasium.make_vec("eights.envs:eights/CrazyEights-v0", 512, opponent="random", match=False)
with warnings.catch_warnings(action="ignore"):  # It plays at random, unmasked, to learn what `info` holds.
    env = GymWrapper(tables, categorical_action_encoding=True)
env.set_seed(0)

features, action_count = tables.single_observation_space.shape[0], tables.single_action_space.n
network = nn.Sequential(nn.Linear(features, 64), nn.ReLU(), nn.Linear(64, action_count))
masked_network = TensorDictSequential(
    TensorDictModule(network, ["observation"], ["scores"]),
    TensorDictModule(
        lambda scores, mask: scores.where(mask != 0, -1e9), ["scores", "action_mask"], ["logits"]
    ),
)
actor = ProbabilisticActor(
    masked_network, ["logits"], distribution_class=torch.distributions.Categorical, return_log_prob=True
)
critic = ValueOperator(nn.Sequential(nn.Linear(features, 64), nn.ReLU(), nn.Linear(64, 1)))
advantages = GAE(gamma=1.0, lmbda=0.8, value_network=critic, average_gae=True)
ppo = ClipPPOLoss(actor, critic, entropy_coeff=0.01)
optimizer = torch.optim.Adam(ppo.parameters(), lr=3e-3)

collector = Collector(env, actor, frames_per_batch=8192, auto_register_policy_transforms=False)
for rollout in islice(collector, math.ceil(args.steps / 8192)):
    with torch.no_grad():
        decisions = advantages(rollout).reshape(-1)
    for rows in torch.randperm(len(decisions)).split(1024):
        losses = ppo(decisions[rows])
        optimizer.zero_grad()
        (losses["loss_objective"] + losses["loss_critic"] + losses["loss_entropy"]).backward()
        optimizer.step()

export(network, args.out / "opponent.onnx", game="crazy_eights")
result = evaluate(args.out / "opponent.onnx", "random", 10_000, match=False, seed=1)
print("Won {:.1%} against random (95% interval {:.1%} to {:.1%})".format(result.win_rate, *result.ci95))
