"""What goes on around PPO's updates: the budget, checkpoints, logs, the callback and stopping."""

import contextlib
import math
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np
import torch

from .folder.checkpoint import RunCounters, save_checkpoint, write_opponent
from .folder.curve import draw_curve
from .folder.monitor import Monitor
from .folder.opening import RunFolder
from .networks.actor_critic import ActorCritic
from .ppo.algorithm import PPO
from .processes import Processes
from .rivals import UserAgents
from .stopping import Stop

OVERTIME = 5.0  # Seconds past a budget in minutes, after which a slow rival is no longer waited for.


@dataclass(frozen=True)
class RunProgress:
    """What a callback is given after each update."""

    decisions: int
    seconds: float
    metrics: dict[str, float]


Callback = Callable[[RunProgress], object]


class Loop:
    """Every process has one, and they keep in step. Only the leader writes files, and calls the callback."""

    def __init__(
        self, run: RunFolder, network: ActorCritic, user_agents: UserAgents, processes: Processes, stop: Stop
    ) -> None:
        self._run, self._user_agents, self._processes, self._stop = run, user_agents, processes, stop
        if run.settings.device == "cuda":
            processes.take_gpu()
        self._counters = run.checkpoint.counters if run.checkpoint else RunCounters()
        rng = np.random.default_rng([run.settings.seed, processes.rank, self._counters.decisions])
        self._ppo = PPO(network, run.settings, rng, user_agents, processes.average)
        if run.checkpoint:
            run.checkpoint.restore(self._ppo)
        self._callbacks_error: BaseException | None = None
        self._is_declined = False  # Whether the callback has stopped the run.

    def learn(self, callback: Callback | None) -> None:
        """Train until the budget is spent or the run is stopped, and leave the opponent in its folder."""
        run, processes = self._run, self._processes
        self._save()
        processes.from_leader(run.write_settings)
        processes.say(f"Training in {run.path}")
        with _torch_set_for(run.settings.device), contextlib.ExitStack() as stack:
            watched = run, self._ppo.network, self._user_agents, self._counters, self._stop
            self._iterate(stack.enter_context(Monitor(*watched)) if processes.leads else None, callback)
            self._save()
        is_spent = self._fraction_done() >= 1
        processes.say(f"{'Saved.' if is_spent else 'Stopped and saved; the run can be resumed.'} Exporting.")
        processes.from_leader(self._export)
        if self._callbacks_error:
            raise self._callbacks_error

    def _iterate(self, monitor: Monitor | None, callback: Callback | None) -> None:
        settings, counters = self._run.settings, self._counters
        self._processes.gather()  # So that all their clocks start together.
        started, saved_at, goes_on = time.monotonic() - counters.seconds, counters.seconds, True
        # Only a fixed rival can make a rollout last for minutes.
        time_left = settings.seconds - counters.seconds if settings.fixed_agents else math.inf
        with self._stop.after(time_left + OVERTIME) as deadline:
            while goes_on and self._fraction_done() < 1:
                decisions, metrics = self._rollout_and_update()
                everyone = self._processes.gather(decisions, time.monotonic() - started)
                counters.decisions += int(everyone[:, 0].sum())
                counters.seconds = float(everyone[0, 1])
                if self._fraction_done() >= 1 and counters.curve:
                    deadline.cancel()  # The earlier points have shown that the last will not take long.
                if monitor:
                    metrics = monitor.report(metrics)
                if monitor and callback and decisions:
                    self._ask(callback, RunProgress(counters.decisions, counters.seconds, metrics))
                goes_on = self._all_go_on()
                if counters.seconds - saved_at >= settings.checkpoint_seconds:
                    self._save()
                    saved_at = counters.seconds
        if not counters.decisions and not self._stop.signal_number:
            self._processes.say("Nothing was learned: one rollout outlasted the budget. Give fewer tables.")

    def _rollout_and_update(self) -> tuple[int, dict[str, float]]:
        """The decisions learned from, and the metrics. There are none if any process gave up its rollout."""
        rollout = self._stop.unless_set(self._ppo.collect_rollout)
        if self._processes.gather(rollout is None).any() or rollout is None:
            return 0, {}
        try:
            return rollout.decisions, self._ppo.update(rollout, self._fraction_done())
        except FloatingPointError as error:
            kept = f"{self._run.checkpoint_path} holds the last good state"
            raise FloatingPointError(
                f"{error} after {self._counters.decisions:,} decisions; {kept}"
            ) from None

    def _ask(self, callback: Callback, progress: RunProgress) -> None:
        try:
            answer = callback(progress)
            self._is_declined = answer is not None and not answer
        except BaseException as error:
            self._callbacks_error, self._is_declined = error, True

    def _all_go_on(self) -> bool:
        """A signal to any process is one to all. A deadline alone ends the run by its budget."""
        signal_numbers, declined = self._processes.gather(self._stop.signal_number, self._is_declined).T
        self._stop.signal_number = self._stop.signal_number or int(signal_numbers.max())
        return not (signal_numbers.any() or declined.any())

    def _fraction_done(self) -> float:
        return self._run.settings.fraction_done(self._counters.decisions, self._counters.seconds)

    def _save(self) -> None:
        path = self._run.checkpoint_path
        self._processes.from_leader(lambda: save_checkpoint(path, self._ppo, self._counters))

    def _export(self) -> None:
        run, counters = self._run, self._counters
        write_opponent(run.opponent_path, self._ppo.network, run.settings, counters)
        if counters.curve:
            draw_curve(run.path, counters.curve, run.settings.first_kind, run.settings.curve_rivals_name)


@contextlib.contextmanager
def _torch_set_for(device: str) -> Iterator[None]:
    """The threads are our own: torch's wait by spinning, which on a busy machine costs twentyfold.

    A GPU multiplies at its quicker, coarser precision.
    """
    cores, precision = torch.get_num_threads(), torch.backends.cuda.matmul.fp32_precision
    torch.set_num_threads(1)
    torch.backends.cuda.matmul.fp32_precision = "tf32" if device == "cuda" else precision
    try:
        yield
    finally:
        torch.set_num_threads(cores)
        torch.backends.cuda.matmul.fp32_precision = precision
