"""A sweep of the trainer's settings with Optuna, which stops the trials that fall behind.

It needs `pip install optuna`. Ctrl-C ends the sweep, and the trial that it cut short does not count.
"""

import argparse
import functools
from pathlib import Path

import optuna

from eights.arena import evaluate
from eights.train import train


def objective(trial, decisions, out):
    def report(progress):
        if "win_rate" in progress.metrics:  # A point of the learning curve has just been measured.
            trial.report(progress.metrics["win_rate"], progress.decisions)
            if trial.should_prune():
                raise optuna.TrialPruned

    settings = {
        "learning_rate": trial.suggest_float("learning_rate", 1e-4, 1e-2, log=True),
        "entropy": trial.suggest_float("entropy", 0.003, 0.3, log=True),
        "gae_lambda": trial.suggest_float("gae_lambda", 0.3, 1.0),
    }
    budget = {"decisions": decisions, "tables": 1024, "steps": 24, "eval_games": 1000}
    file = train(out / str(trial.number), game="black_jack", seed=1, callback=report, **budget, **settings)
    return evaluate(file, "greedy", 4000, seed=1).win_rate


def main(decisions, trials, out):
    sampler, pruner = optuna.samplers.TPESampler(seed=1), optuna.pruners.MedianPruner(n_startup_trials=2)
    study = optuna.create_study(direction="maximize", sampler=sampler, pruner=pruner)
    study.optimize(functools.partial(objective, decisions=decisions, out=out), trials)
    pruned = study.get_trials(states=[optuna.trial.TrialState.PRUNED])
    print(f"Pruned {len(pruned)} of {trials} trials. The best had {study.best_params}")

    # The best of many figures is too hopeful, so the winner is measured again on other deals.
    result = evaluate(out / str(study.best_trial.number) / "opponent.onnx", "greedy", 10_000, seed=2)
    print("Won {:.1%} against greedy (95% interval {:.1%} to {:.1%})".format(result.win_rate, *result.ci95))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--steps", type=int, default=1_000_000, help="decisions in a whole trial")
    parser.add_argument("--trials", type=int, default=8)
    parser.add_argument("--out", type=Path, default=Path("runs/sweep"), help="a new folder for the runs")
    args = parser.parse_args()
    main(args.steps, args.trials, args.out)
