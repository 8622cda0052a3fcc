"""The recipe of `eights train --algo sb3` against MaskablePPO's defaults on the single environment.

Both sides count the learner's decisions, and both collect them and learn from them inside the timing.
The recipe also runs its past versions as opponents; the defaults play the much cheaper `greedy`.
"""

import argparse

import gymnasium
from measure import Work, median_rates, peak_megabytes, report
from sb3_contrib import MaskablePPO
from stable_baselines3.common.callbacks import BaseCallback

from eights.engine.rules.options import Options
from eights.train.sb3 import SelfPlayCallback
from eights.train.sb3_recipe import tuned_model


def training(model: MaskablePPO, rollouts: int, callback: BaseCallback | None = None) -> Work:
    def work() -> int:
        before = model.num_timesteps
        model.learn(rollouts * model.n_steps * model.n_envs, callback, reset_num_timesteps=False)
        return model.num_timesteps - before

    return work


def main(rounds: int = 5) -> None:
    env = gymnasium.make("eights.envs:eights/CrazyEights-v0", opponent="greedy", match=False)
    model, self_play = tuned_model(Options(match=False), seed=0), SelfPlayCallback()
    for _ in range(4):  # Each call adds an opponent, and a full pool costs the most.
        model.learn(0, self_play)
    recipe = training(model, 4, self_play)
    defaults = training(MaskablePPO("MlpPolicy", env, seed=0, device="cpu"), 1)
    rates = median_rates({"recipe": recipe, "defaults": defaults}, rounds)
    report("MaskablePPO, its defaults, one environment", rates["defaults"], "decisions/s")
    report("MaskablePPO, the self-play recipe", rates["recipe"], "decisions/s")
    report("The recipe against the defaults", rates["recipe"] / rates["defaults"], "times", at_least=10)
    report("Peak memory", peak_megabytes(), "MB", under=2000)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=5)
    main(parser.parse_args().rounds)
