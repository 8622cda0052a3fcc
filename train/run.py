"""A training run from start to finish: play, learn, save, and export."""

import contextlib
import os
import signal
import sys
import threading
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import torch

from .checkpoint import CHECKPOINT_NAME, Counters, load_checkpoint, save_checkpoint
from .files import write_atomically
from .folder import RunFolder, create_run, reopen_run
from .monitor import Monitor
from .opponent import as_onnx
from .ppo import Learner
from .processes import Processes
from .rollout import SelfPlay
from .settings import DEFAULT_MINUTES


def train(out: str | os.PathLike[str] | None = None, *, resume: bool = False, **settings: Any) -> Path:
    """Do what `eights train` does, and return the path of the exported opponent.

    `out` is a new or empty folder, by default under `runs/`. `settings` are those of a settings file.
    """
    with Processes() as processes, contextlib.ExitStack() as stack:
        if processes.size > 1 and settings.get("algo") == "sb3":
            raise ValueError("algo sb3 runs in one process, not under torchrun")
        open_run, folder = reopen_run if resume else create_run, None if out is None else Path(out)
        run = processes.from_leader(lambda: stack.enter_context(open_run(folder, settings)))
        if run.settings.algo == "sb3":
            return _train_sb3(run)
        _train_ppo(run, processes)
    return run.opponent_path


def export_checkpoint(source: Path, out: Path) -> None:
    """Export a checkpoint, given as its file or its run's folder."""
    checkpoint = load_checkpoint(source / CHECKPOINT_NAME if source.is_dir() else source)
    learner = Learner(checkpoint.settings.model_copy(update={"device": "cpu"}))
    checkpoint.restore(learner)
    _export(learner, checkpoint.counters, out)


def _train_ppo(run: RunFolder, processes: Processes) -> None:
    settings = run.settings
    if settings.device == "cuda":
        processes.take_gpu()
    learner = Learner(settings, processes.average)
    counters = run.checkpoint.counters if run.checkpoint else Counters()
    if run.checkpoint:
        run.checkpoint.restore(learner)
    elif run.start:
        learner.network.start_from(run.start.weights, run.start.shape)
    rng = np.random.default_rng([settings.seed, processes.rank, counters.decisions])
    self_play = SelfPlay(settings, seed=int(rng.integers(2**63)))

    def save() -> None:
        processes.from_leader(lambda: save_checkpoint(run.checkpoint_path, learner, counters))

    save()
    processes.from_leader(run.write_settings)
    _say(processes, f"Training in {run.path}")
    with _noting_interrupts() as interrupted, contextlib.ExitStack() as stack:
        stack.enter_context(torch_set_for(settings.device))
        monitor = None
        if processes.leads:
            monitor = stack.enter_context(Monitor(run.path, settings, counters, learner.network))
        started, saved_at, stop = time.monotonic() - counters.seconds, counters.seconds, False
        while not stop and (fraction := settings.fraction_done(counters.decisions, counters.seconds)) < 1:
            rollout = self_play.collect(learner.network)
            try:
                statistics = learner.update(rollout, fraction, rng)
            except FloatingPointError as error:
                kept = f"{run.checkpoint_path} holds the last good state"
                raise FloatingPointError(f"{error} after {counters.decisions:,} decisions; {kept}") from None

            everyone = processes.gather(rollout.decisions, time.monotonic() - started, interrupted.is_set())
            counters.decisions += int(everyone[:, 0].sum())
            counters.seconds, stop = float(everyone[0, 1]), bool(everyone[:, 2].any())
            if monitor:
                monitor.report(statistics, rollout)
            del rollout  # Or two are held at once.
            if counters.seconds - saved_at >= settings.checkpoint_seconds:
                save()
                saved_at = counters.seconds
        save()
    _say(
        processes,
        "Stopped and saved; --resume continues the run. Exporting." if stop else "Saved. Exporting.",
    )
    if monitor:
        _export(learner, counters, run.opponent_path)
        monitor.draw_curve()


def _train_sb3(run: RunFolder) -> Path:
    from .sb3_recipe import train_sb3

    settings = run.settings
    minutes = None if settings.decisions else settings.minutes or DEFAULT_MINUTES
    run.write_settings()
    budget: dict[str, Any] = {"minutes": minutes, "decisions": settings.decisions}
    return train_sb3(run.path, settings.first_kind, **budget, seed=settings.seed, device=settings.device)


def _export(learner: Learner, counters: Counters, out: Path) -> None:
    settings = learner.settings.as_data()
    for name in {"against", "init"} & set(settings):
        settings[name] = Path(settings[name]).name  # The file travels; local paths should not.
    if not out.parent.is_dir():
        raise ValueError(f"cannot write {out}: there is no folder {out.parent}")
    training = {"settings": settings, "decisions": counters.decisions}
    write_atomically(out, as_onnx(learner.network, learner.settings, training))


@contextlib.contextmanager
def torch_set_for(device: str) -> Iterator[None]:
    """The threads are our own: torch's wait by spinning, which on a busy machine costs twentyfold.

    A GPU multiplies at its quicker, coarser precision.
    """
    cores, precision = torch.get_num_threads(), torch.get_float32_matmul_precision()
    torch.set_num_threads(1)
    torch.set_float32_matmul_precision("high" if device == "cuda" else precision)
    try:
        yield
    finally:
        torch.set_num_threads(cores)
        torch.set_float32_matmul_precision(precision)


def _say(processes: Processes, news: str) -> None:
    if processes.leads:
        print(news, file=sys.stderr, flush=True)


@contextlib.contextmanager
def _noting_interrupts() -> Iterator[threading.Event]:
    """Turn Ctrl-C and SIGTERM into a flag, so that the run stops between updates and not inside one."""
    interrupted = threading.Event()
    stoppers = (
        (signal.SIGINT, signal.SIGTERM) if threading.current_thread() is threading.main_thread() else ()
    )
    previous = {number: signal.signal(number, lambda *_: interrupted.set()) for number in stoppers}
    try:
        yield interrupted
    finally:
        for number, handler in previous.items():
            signal.signal(number, handler)
