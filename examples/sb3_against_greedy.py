"""Train MaskablePPO against `greedy`, export it, and measure it on fresh deals."""

import argparse
from pathlib import Path

from sb3_contrib import MaskablePPO

from eights.arena import evaluate
from eights.envs.sb3 import EightsVecEnv
from eights.train.sb3 import export_zip

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--steps", type=int, default=1_000_000, help="decisions to learn from")
parser.add_argument("--out", type=Path, default=Path("runs/sb3_against_greedy"), help="where the files go")
args = parser.parse_args()
args.out.mkdir(parents=True, exist_ok=True)

env = EightsVecEnv("crazy_eights", num_envs=512, opponent="greedy", match=False)
model = MaskablePPO(
    "MlpPolicy",
    env,
    n_steps=16,
    batch_size=1024,
    n_epochs=1,
    gamma=1.0,
    gae_lambda=0.8,
    ent_coef=0.02,
    learning_rate=lambda remaining: 2e-3 * max(remaining, 0),
    seed=0,
    verbose=1,
)
model.learn(args.steps, log_interval=20)
model.save(args.out / "model.zip")

export_zip(args.out / "model.zip", args.out / "opponent.onnx")
result = evaluate(args.out / "opponent.onnx", "greedy", 10_000, match=False, seed=1)
print("Won {:.1%} against greedy (95% interval {:.1%} to {:.1%})".format(result.win_rate, *result.ci95))
