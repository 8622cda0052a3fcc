"""Train MaskablePPO at Black Jack against its own past versions, export it, and measure it."""

import argparse
from pathlib import Path

from sb3_contrib import MaskablePPO

from eights.arena import evaluate
from eights.envs.sb3 import EightsVecEnv
from eights.train.sb3 import SelfPlayCallback, export_zip

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--steps", type=int, default=1_000_000, help="decisions to learn from")
parser.add_argument("--out", type=Path, default=Path("runs/sb3_self_play"), help="where the files go")
args = parser.parse_args()
args.out.mkdir(parents=True, exist_ok=True)

model = MaskablePPO(
    "MlpPolicy",
    EightsVecEnv("black_jack", num_envs=512),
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
model.learn(args.steps, callback=SelfPlayCallback(every=4, pool_size=4), log_interval=20)
model.save(args.out / "model.zip")

export_zip(args.out / "model.zip", args.out / "opponent.onnx")
result = evaluate(args.out / "opponent.onnx", "greedy", 10_000, game="black_jack", seed=1)
print("Won {:.1%} against greedy (95% interval {:.1%} to {:.1%})".format(result.win_rate, *result.ci95))
