"""Starting a run, or exporting from one."""

import contextlib
import os
from pathlib import Path
from typing import Any

from .folder.checkpoint import load_checkpoint, write_opponent
from .folder.opening import create_run, reopen_run
from .folder.starting import new_network, restored_network
from .loop import Callback, Loop
from .networks.supplied import Maker, maker_named
from .processes import Processes
from .rivals import UserAgents, with_user_agents_labelled
from .stopping import deferring_signals


def train(
    out: str | os.PathLike[str] | None = None,
    *,
    resume: bool = False,
    network: str | Maker | None = None,
    callback: Callback | None = None,
    **settings: Any,
) -> Path:
    """Train an opponent as `eights train` does, and return the path of its `.onnx` file.

    `out` is a new or empty folder, by default under `runs/`. With `resume`, it is the run to continue.
    `network` trains a torch module of your own in place of ours. It is anything that makes one from
    `(observation_size, action_count)`, or else "mlp", "file.py:Name" or "package.module:Name".
    `callback(progress)` is called after each update, with `progress.decisions`, `.seconds` and `.metrics`.
    If it returns False, the run stops. If it raises, the run stops, saves and exports first.
    `settings` are those of a settings file, such as `rules="mau_mau"` or `minutes=5`.

    A bad setting, or a network that cannot serve, raises `ValueError` before any training.
    After Ctrl-C or SIGTERM, it saves, exports, and raises `KeyboardInterrupt`.
    """
    if not (callback is None or callable(callback)):
        raise ValueError(f"callback must be a function, not a {type(callback).__name__}")
    make, named = _supplied(network)
    user_agents: UserAgents = {}
    if "against" in settings:
        settings["against"], user_agents = with_user_agents_labelled(settings["against"])
    open_run, folder = reopen_run if resume else create_run, None if out is None else Path(out)

    with Processes() as processes, contextlib.ExitStack() as stack:
        if settings.get("algo") == "sb3" and (processes.size > 1 or callback):
            raise ValueError("algo sb3 runs in one process, and takes no callback")
        opening = open_run(folder, settings | named, make, user_agents)
        run = processes.from_leader(lambda: stack.enter_context(opening))
        stop = stack.enter_context(deferring_signals())
        if run.settings.algo == "sb3":
            from .sb3.recipe import train_sb3

            run.write_settings()
            return train_sb3(run.path, run.settings, stop)
        learner = new_network(run.settings, make)
        learner.module.load_state_dict(run.first_weights)
        Loop(run, learner, user_agents, processes, stop).learn(callback)
    return run.opponent_path


def export_checkpoint(source: Path, out: Path, network: str | Maker | None = None) -> None:
    """Export a checkpoint, given as its file or its run's folder."""
    checkpoint, (make, named) = load_checkpoint(source), _supplied(network)
    settings = checkpoint.settings.model_copy(update=named)
    write_opponent(out, restored_network(checkpoint, settings, make), settings, checkpoint.counters)


def _supplied(network: str | Maker | None) -> tuple[Maker | None, dict[str, str]]:
    """What makes the user's network, and the setting that records its name."""
    if network is None:
        return None, {}
    make, name = maker_named(network)
    return make, {"network_name": name}
