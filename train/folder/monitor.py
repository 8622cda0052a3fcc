"""What a run shows of itself as it goes: the progress bar, TensorBoard logs, the curve and snapshots."""

import contextlib
import time
from typing import Self

from torch.utils.tensorboard import SummaryWriter

from ..files import naming_failures
from ..networks.actor_critic import ActorCritic
from ..networks.exporting import frozen_agent
from ..rivals import UserAgents, rival_named
from ..stopping import Stop
from .checkpoint import RunCounters, write_opponent
from .curve import CurvePoint, measured, write_curve
from .opening import RunFolder
from .progress import TrainingProgress

CURVE_POINTS = 20  # At most. There are fewer where they would take
MEASURING_SHARE = 0.07  # more than this share of a budget in minutes,
DECISIONS_A_GAME = 250  # or where a budget in decisions has under so many for each game measured.


class Monitor:
    def __init__(
        self, run: RunFolder, network: ActorCritic, user_agents: UserAgents, counters: RunCounters, stop: Stop
    ) -> None:
        self._folder, self._settings = run.path, run.settings
        self._network, self._counters, self._stop = network, counters, stop
        self._rival = rival_named(run.settings.curve_rival, user_agents)
        self._reported = counters.model_copy()
        self._busy_until = 0.0

    def __enter__(self) -> Self:
        # A run that was killed may have gone on past its checkpoint.
        write_curve(self._folder, self._counters.curve)
        for path in self._folder.glob("snapshots/*.onnx"):
            if path.stem.isdecimal() and int(path.stem) > self._counters.snapshots:
                path.unlink()
        if self._settings.eval_games:
            self._stop.unless_set(self._measure, 2)  # A first run compiles here, before its clock starts.
        with contextlib.ExitStack() as stack:
            # After a crash, an earlier log runs past the checkpoint. `purge_step` hides that part.
            self._logs, done = self._folder / "tensorboard", self._counters.decisions
            self._log = stack.enter_context(SummaryWriter(self._logs, purge_step=done + 1))
            self._progress = stack.enter_context(TrainingProgress(self._settings.curve_rivals_name, done))
            self._open = stack.pop_all()
        return self

    def __exit__(self, *_error: object) -> None:
        with naming_failures(self._logs):
            self._open.close()

    def report(self, metrics: dict[str, float]) -> dict[str, float]:
        """Log an update, and keep a snapshot or measure the network if it is time. Return all it logged."""
        counters, curve = self._counters, self._counters.curve
        self._add_to_log("train", metrics)
        self._keep_snapshots()
        evaluation = self._extend_curve() if self._settings.eval_games else {}
        self._add_to_log("eval", evaluation)
        self._reported = counters.model_copy()
        fraction = self._settings.fraction_done(counters.decisions, counters.seconds)
        win_rate = curve[-1].win_rate if curve else None
        self._progress.update(fraction, counters.decisions, win_rate, metrics.get("unfinished_hands"))
        return metrics | evaluation

    def _marks_passed(self, marks: int) -> range:
        """Of so many even marks along the budget, counted from 1, those passed since the last report."""
        before, now = (
            self._settings.marks_passed(marks, counters.decisions, counters.seconds)
            for counters in (self._reported, self._counters)
        )
        return range(before + 1, now + 1)

    def _keep_snapshots(self) -> None:
        for _ in self._marks_passed(self._settings.snapshots):
            self._counters.snapshots += 1
            path = self._folder / "snapshots" / f"{self._counters.snapshots:03}.onnx"
            path.parent.mkdir(exist_ok=True)
            write_opponent(path, self._network, self._settings, self._counters)

    def _extend_curve(self) -> dict[str, float]:
        """The win rate, if a point was due."""
        settings, budget, started = self._settings, self._settings.decisions, time.monotonic()
        spacing = max(settings.tables * settings.steps, settings.eval_games * DECISIONS_A_GAME)
        points = min(max(budget // spacing, 1), CURVE_POINTS) if budget else CURVE_POINTS
        passed = self._marks_passed(points)
        if not passed or (not budget and points not in passed and started < self._busy_until):
            return {}
        if not (point := self._stop.unless_set(self._measure, settings.eval_games)):
            return {}
        self._busy_until = started + (time.monotonic() - started) / MEASURING_SHARE
        marks = [budget * mark // points for mark in passed] if budget else [None]
        self._counters.curve += [point.model_copy(update={"mark": mark}) for mark in marks]
        write_curve(self._folder, self._counters.curve)
        return {"win_rate": point.win_rate}

    def _measure(self, games: int) -> CurvePoint:
        agent, so_far = frozen_agent(self._network, self._settings), self._counters
        return measured(
            agent, self._rival, games, self._settings.first_kind, so_far.decisions, so_far.seconds
        )

    def _add_to_log(self, group: str, scalars: dict[str, float]) -> None:
        with naming_failures(self._logs):
            for name, value in scalars.items():
                self._log.add_scalar(f"{group}/{name}", value, self._counters.decisions)
            self._log.flush()
