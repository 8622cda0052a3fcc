import re
import runpy
import sys
from pathlib import Path

import numpy as np
import optuna
import pytest

from eights.agents import load
from eights.engine import Batch, Game

EXAMPLES = Path(__file__).parents[2] / "examples"


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    """Runs an example as a script, at a small size, and returns what it printed."""

    def run(example, *flags):
        monkeypatch.syspath_prepend(EXAMPLES)
        monkeypatch.setattr(sys, "argv", [example, "--steps=1000", f"--out={tmp_path / 'run'}", *flags])
        runpy.run_path(str(EXAMPLES / f"{example}.py"), run_name="__main__")
        return capsys.readouterr().out

    return run


def win_rates_in(printed):
    reports = re.findall(r"Won (\S+)% against \w+ \(95% interval (\S+)% to (\S+)%\)", printed)
    for won, low, high in reports:
        assert 10 < float(low) < float(won) < float(high) < 90
    return [float(won) for won, *_ in reports]


@pytest.mark.parametrize(
    ("example", "name"),
    [
        ("sb3_against_greedy", "crazy_eights"),
        ("sb3_self_play", "black_jack"),
        ("self_play_ppo", "crazy_eights"),
        ("league", "crazy_eights"),
        ("cleanrl_style_ppo", "crazy_eights"),
    ],
)
def test_an_example_trains_exports_and_reports(example, name, run, tmp_path):
    assert len(win_rates_in(run(example))) == 1
    game = Game(name, seed=0)
    assert load(tmp_path / "run" / "opponent.onnx").act(game.view(game.turn)) in game.legal


def test_the_sweep_stops_a_pruned_trial_and_leaves_it_out(run, monkeypatch):
    monkeypatch.setattr(optuna.Trial, "should_prune", lambda trial: trial.number == 0)
    printed = run("optuna_sweep", "--trials=2")
    assert "Pruned 1 of 2 trials" in printed
    assert len(win_rates_in(printed)) == 1


def test_ppo_goes_on_from_the_weights_that_imitation_left(run, tmp_path):
    assert len(win_rates_in(run("imitation", "--steps=8000", "--games=300"))) == 2
    batch = Batch("black_jack", size=500, seed=3)
    taught, onwards = (
        load(tmp_path / "run" / file).advise_batch(batch)[0][batch.action_mask]
        for file in ("imitated.onnx", "ppo/opponent.onnx")
    )
    assert 0.8 < np.corrcoef(taught, onwards)[0, 1] < 0.9999


def test_the_pull_towards_an_average_changes_what_is_learned(run):
    plain, pulled = map(float, re.findall(r"exploitability (\S+)", run("moving_average")))
    assert 0 < plain < 0.5
    assert 0 < pulled < 0.5
    assert pulled != plain
