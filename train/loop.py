"""What goes on around PPO's updates: the budget, checkpoints, logs and Ctrl-C."""

import contextlib
import signal
import threading
import time
from collections.abc import Iterator

import numpy as np
import torch

from .folder.checkpoint import RunCounters, save_checkpoint, write_opponent
from .folder.curve import draw_curve
from .folder.monitor import Monitor
from .folder.opening import RunFolder
from .networks.actor_critic import ActorCritic
from .ppo.algorithm import PPO
from .processes import Processes


def learn(run: RunFolder, network: ActorCritic, processes: Processes) -> None:
    """Train until the budget is spent or the user stops the run, and leave the opponent in its folder."""
    settings = run.settings
    if settings.device == "cuda":
        processes.take_gpu()
    counters = run.checkpoint.counters if run.checkpoint else RunCounters()
    rng = np.random.default_rng([settings.seed, processes.rank, counters.decisions])
    ppo = PPO(network, settings, rng, processes.average)
    if run.checkpoint:
        run.checkpoint.restore(ppo)

    def save() -> None:
        processes.from_leader(lambda: save_checkpoint(run.checkpoint_path, ppo, counters))

    save()
    processes.from_leader(run.write_settings)
    processes.say(f"Training in {run.path}")
    watching = Monitor(run, network, counters) if processes.leads else contextlib.nullcontext()
    with _noting_interrupts() as interrupted, _torch_set_for(settings.device), watching as monitor:
        started, saved_at, stop = time.monotonic() - counters.seconds, counters.seconds, False
        while not stop and (fraction := settings.fraction_done(counters.decisions, counters.seconds)) < 1:
            rollout = ppo.collect_rollout()
            try:
                metrics = ppo.update(rollout, fraction)
            except FloatingPointError as error:
                kept = f"{run.checkpoint_path} holds the last good state"
                raise FloatingPointError(f"{error} after {counters.decisions:,} decisions; {kept}") from None

            everyone = processes.gather(rollout.decisions, time.monotonic() - started, interrupted.is_set())
            counters.decisions += int(everyone[:, 0].sum())
            counters.seconds, stop = float(everyone[0, 1]), bool(everyone[:, 2].any())
            if monitor:
                monitor.report(metrics, rollout.hands_ended, rollout.hands_capped)
            del rollout  # Or two are held at once.
            if counters.seconds - saved_at >= settings.checkpoint_seconds:
                save()
                saved_at = counters.seconds
        save()

    processes.say(
        "Stopped and saved; --resume continues the run. Exporting." if stop else "Saved. Exporting."
    )
    if processes.leads:
        write_opponent(run.opponent_path, network, settings, counters)
        if counters.curve:
            draw_curve(run.path, counters.curve, settings.first_kind, settings.curve_rival)


@contextlib.contextmanager
def _torch_set_for(device: str) -> Iterator[None]:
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
