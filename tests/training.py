"""What the trainer's tests share: a run that takes a moment, and ways to watch one."""

import numpy as np

from eights.cli import main
from eights.train.folder.checkpoint import load_checkpoint
from eights.train.folder.starting import new_network
from eights.train.ppo.algorithm import PPO

TINY = {"game": "black_jack", "seed": 1, "tables": 32, "steps": 8, "eval_games": 0}
ROLLOUT = TINY["tables"] * TINY["steps"]


def flags(**settings):
    return [f"--set={name}={value}" for name, value in settings.items()]


def checkpoint_in(folder):
    return load_checkpoint(folder)


def untrained(settings):
    return new_network(settings, None)


def ppo_for(settings, make=None):
    return PPO(new_network(settings, make), settings, np.random.default_rng(1), {}, lambda tensor: None)


def collected(settings):
    """One rollout of an untrained network."""
    return ppo_for(settings).collect_rollout()


def same_tensors(first, second):
    return first.keys() == second.keys() and all(first[name].equal(second[name]) for name in first)


def contents(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


def refusal(capsys, *arguments):
    """The one line that a command, which must fail, has printed."""
    capsys.readouterr()
    assert main(list(map(str, arguments))) == 1
    out, err = capsys.readouterr()
    assert not out
    (line,) = err.splitlines()
    return line


def before_updates(monkeypatch, action):
    """Call `action(number, ppo, fraction_done)` before each update, counting from 1."""
    update, numbers = PPO.update, iter(range(1, 10**6))

    def watched(ppo, rollout, fraction_done):
        action(next(numbers), ppo, fraction_done)
        return update(ppo, rollout, fraction_done)

    monkeypatch.setattr(PPO, "update", watched)
