"""What a run shows of itself: the progress bar, TensorBoard logs and the learning curve."""

import io
import time
from pathlib import Path
from typing import Self

import numpy as np

from ..agents import LearnedAgent
from ..agents.opponent_file import OpponentFile
from ..arena.evaluation import spot_check
from .checkpoint import Counters, CurvePoint
from .files import write_atomically
from .network import Network
from .opponent import as_onnx
from .progress import TrainingProgress
from .rollout import Rollout
from .settings import Settings
from .tensorboard_log import TensorBoardLog

CURVE_POINTS = 20  # At most,
MEASURING_SHARE = 0.07  # and fewer where they would take more than this share of the time.
_FADING = 0.95  # For each rollout. A hand that stalls takes dozens of them.
CURVE_SEED = 2**40  # The same deals at every point, and not ones that a user would type.


class Monitor:
    def __init__(self, folder: Path, settings: Settings, counters: Counters, network: Network) -> None:
        self._folder, self._settings, self._counters, self._network = folder, settings, counters, network
        self._log = TensorBoardLog(folder / "tensorboard", first_step=counters.decisions + 1)
        self._rival = settings.against or "greedy"
        self._progress = TrainingProgress(self._rival, counters.decisions)
        self._busy_until = 0.0
        self._hands = np.zeros(2)  # Unfinished, and all that ended.

    def __enter__(self) -> Self:
        if self._settings.eval_games:
            self._measure(games=2)  # A first run compiles here, before its clock starts.
        self._progress.__enter__()
        return self

    def __exit__(self, *_error: object) -> None:
        self._progress.__exit__()

    def report(self, statistics: dict[str, float], rollout: Rollout) -> None:
        """Log one update, and measure the network if a point of the curve is due."""
        counters, curve = self._counters, self._counters.curve
        self._hands = _FADING * self._hands + (rollout.hands_unfinished, rollout.hands_ended)
        unfinished = float(self._hands[0] / max(self._hands[1], 1))
        statistics = statistics | {"unfinished_hands": unfinished}
        self._log.add(counters.decisions, {f"train/{name}": value for name, value in statistics.items()})
        fraction = min(self._settings.fraction_done(counters.decisions, counters.seconds), 1)
        measured = self._settings.fraction_done(curve[-1].decisions, curve[-1].seconds) if curve else 0
        is_due = fraction >= measured + 1 / CURVE_POINTS and time.monotonic() >= self._busy_until
        if self._settings.eval_games and (is_due or fraction == 1):
            started = time.monotonic()
            curve.append(self._measure(self._settings.eval_games))
            self._busy_until = started + (time.monotonic() - started) / MEASURING_SHARE
            self._log.add(counters.decisions, {"eval/win_rate": curve[-1].win_rate})
        self._progress.update(fraction, counters.decisions, curve[-1].win_rate if curve else None, unfinished)

    def draw_curve(self) -> None:
        from matplotlib.figure import Figure

        curve, table = self._counters.curve, self._settings.first_kind
        if not curve:
            return
        figure = Figure(figsize=(7, 4), layout="constrained")
        axes = figure.add_subplot(xlabel="million decisions", ylabel="win rate, with its 95% interval")
        millions = [point.decisions / 1e6 for point in curve]
        axes.plot(millions, [point.win_rate for point in curve], marker="o", markersize=3)
        axes.fill_between(millions, *np.transpose([point.ci95 for point in curve]), alpha=0.2)
        axes.axhline(1 / table.players, color="grey", linestyle=":", label="fair share")
        what = f"{table.game}, {table.players} players{', match' if table.match else ''}"
        what += "" if table.rules is None else ", house rules"
        axes.set_title(f"{what}, against {self._rival}", parse_math=False)
        axes.yaxis.set_major_formatter(lambda rate, _: f"{100 * rate:g}%")
        axes.legend(loc="lower right")
        picture = io.BytesIO()
        figure.savefig(picture, format="png", dpi=120)
        write_atomically(self._folder / "learning_curve.png", picture.getvalue())

    def _measure(self, games: int) -> CurvePoint:
        table = self._settings.first_kind
        file = OpponentFile(as_onnx(self._network, self._settings, {}), "the learner")
        result = spot_check(LearnedAgent("learner", file), self._rival, games, table, CURVE_SEED)
        so_far = self._counters.model_dump(include={"decisions", "seconds"})
        return CurvePoint(**so_far, games=result.games, win_rate=result.win_rate, ci95=result.ci95)
