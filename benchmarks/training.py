"""The trainer beside tuned MaskablePPO, and how soon it beats `greedy`. Both use every core."""

import resource
import subprocess
import sys
import tempfile
import time

import numpy as np
import torch
from measure import Work, median_rates, peak_megabytes, report
from sb3 import training

from eights.arena import Result, evaluate
from eights.engine.rules.options import Options
from eights.train.ppo import Learner
from eights.train.rollout import SelfPlay
from eights.train.run import torch_set_for
from eights.train.sb3 import SelfPlayCallback
from eights.train.sb3_recipe import tuned_model
from eights.train.settings import Settings

GOAL = 0.58
BUDGETS = (1, 2, 5, 10, 20, 40, 80)  # Seconds.
GAMES = 40_000


def weights(network: torch.nn.Module) -> int:
    return sum(parameter.numel() for parameter in network.parameters())


def ours(settings: Settings) -> tuple[Work, int]:
    learner, self_play, rng = Learner(settings), SelfPlay(settings, seed=0), np.random.default_rng(0)

    def work() -> int:
        with torch_set_for(settings.device):
            learner.update(self_play.collect(learner.network), 0.0, rng)
        return settings.steps * settings.tables

    return work, weights(learner.network)


def maskable_ppo(options: Options, size: int) -> tuple[Work, int]:
    """The recipe of `--algo sb3`, at the width that comes nearest to `size` weights."""
    models = [tuned_model(options, seed=0, net_arch=(width, width)) for width in (16, 20, 24, 32, 40)]
    model, self_play = min(models, key=lambda each: abs(weights(each.policy) - size)), SelfPlayCallback()
    return training(model, 2, self_play), weights(model.policy)


def beside_maskable_ppo(game: str) -> None:
    settings = Settings(game=game, length=("hand",), seed=0)
    our_work, our_size = ours(settings)
    their_work, their_size = maskable_ppo(settings.kinds()[0], our_size)
    rates = median_rates({"ours": our_work, "theirs": their_work}, seconds=0.5)
    report(f"{game}, eights train, {our_size:,} weights", rates["ours"], "decisions/s")
    report(f"{game}, MaskablePPO, tuned, {their_size:,} weights", rates["theirs"], "decisions/s")
    report(f"{game}, eights train over MaskablePPO", rates["ours"] / rates["theirs"], "×", at_least=3)


def train_and_evaluate(budget: float) -> tuple[float, Result]:
    """The seconds that the whole command takes, and how its opponent fares."""
    with tempfile.TemporaryDirectory() as folder:
        flags = ["--single-hand", "--seed", "0", "--minutes", str(budget / 60), "--out", folder]
        started = time.perf_counter()
        subprocess.run([sys.executable, "-m", "eights.cli", "train", *flags], check=True, capture_output=True)
        seconds = time.perf_counter() - started
        return seconds, evaluate(f"{folder}/opponent.onnx", "greedy", GAMES, match=False, seed=1)


def seconds_to_the_goal() -> None:
    """Run the command with ever longer budgets, until a win rate's whole interval is above the goal."""
    train_and_evaluate(BUDGETS[0])  # The first run may compile.
    for budget in BUDGETS:
        seconds, result = train_and_evaluate(budget)
        low, high = result.ci95
        print(f"After {budget} s: {result.win_rate:.1%} ({low:.1%} to {high:.1%}) of {GAMES:,} hands")
        if low >= GOAL:
            report(f"Training to {GOAL:.0%} against greedy", budget, "s", under=20)
            report("  the whole command, with its imports and export", seconds, "s")
            report("  its peak memory", peak_megabytes(resource.RUSAGE_CHILDREN), "MB", under=2000)
            return
    print(f"Training to {GOAL:.0%} against greedy: MISSED")


if __name__ == "__main__":
    seconds_to_the_goal()
    for name in ("crazy_eights", "black_jack"):
        beside_maskable_ppo(name)
