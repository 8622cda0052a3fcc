"""`eights train --algo sb3`: MaskablePPO by self-play, with settings that suit these games."""

import io
import time
from pathlib import Path

import torch
from sb3_contrib import MaskablePPO
from stable_baselines3.common.callbacks import BaseCallback
from stable_baselines3.common.logger import Logger
from stable_baselines3.common.utils import ConstantSchedule

from ...engine.rules.cards import DRAW, PASS
from ...envs.sb3 import EightsVecEnv
from ..files import write_atomically
from ..folder.curve import CurvePoint, measured, write_curve
from ..folder.progress import TrainingProgress
from ..networks.designed import DRAW_BIAS
from ..settings import Settings
from ..stopping import Stop
from .actor import snapshot_of
from .exporting import export_zip
from .self_play import SelfPlayCallback

TABLES = 2048
ROLLOUT_STEPS = 16
NET_ARCH = (128, 128)
LEARNING_RATE = (2e-3, 0.0)  # At the start of the run, and at its end.
ENTROPY_WEIGHT = (0.04, 0.005)
CHECK_SECONDS = 15
CHECK_GAMES = 2000
_ENDLESS = 2**62


def train_sb3(out: Path, settings: Settings, stop: Stop) -> Path:
    """Train until the budget is spent or `stop`, and leave `model.zip` and the returned opponent in `out`."""
    model, options = _tuned_model(settings), settings.first_kind
    with TrainingProgress() as progress:
        pace = _Pace(settings, progress, stop)
        model.learn(settings.decisions or _ENDLESS, callback=[SelfPlayCallback(), pace])
    write_curve(out, pace.curve)

    # SB3 saves every attribute, so this one travels in the .zip and on into the opponent's metadata.
    vars(model)["eights"] = {
        "feature_version": options.feature_version,
        "seed": settings.seed,
        "table": options.for_game(),
    }
    saved = io.BytesIO()
    model.save(saved, exclude=["_last_obs"])
    write_atomically(out / "model.zip", saved.getvalue())
    export_zip(out / "model.zip", out / "opponent.onnx")
    return out / "opponent.onnx"


def _tuned_model(settings: Settings) -> MaskablePPO:
    options = settings.first_kind
    model = MaskablePPO(
        "MlpPolicy",
        EightsVecEnv(num_envs=TABLES, **options.for_game()),
        n_steps=ROLLOUT_STEPS,
        batch_size=2048,
        n_epochs=1,  # Fresh games cost less than a second pass over old ones.
        gamma=1.0,
        gae_lambda=0.8,
        learning_rate=LEARNING_RATE[0],
        ent_coef=ENTROPY_WEIGHT[0],
        policy_kwargs={"net_arch": list(NET_ARCH), "activation_fn": torch.nn.ReLU},
        seed=settings.seed % 2**32,  # The most that SB3 takes.
        device=settings.device,
    )
    if options.in_force.draw_by_choice:  # An even start would hoard cards, and its hands never end.
        model.policy.get_parameter("action_net.bias").data[[DRAW, PASS]] += DRAW_BIAS
    model.set_logger(Logger(folder=None, output_formats=[]))  # The default makes a temporary folder.
    return model


class _Pace(BaseCallback):
    """Follows the budget: anneals, reports, and stops on time. SB3's own schedules count steps only."""

    model: MaskablePPO

    def __init__(self, settings: Settings, progress: TrainingProgress, stop: Stop) -> None:
        super().__init__()
        self._settings, self._progress, self._stop = settings, progress, stop
        self._started = self._checked = time.monotonic()
        self.curve: list[CurvePoint] = []

    def _on_rollout_start(self) -> None:
        spent = self._spent()
        self.model.learning_rate = _between(*LEARNING_RATE, spent)
        self.model.lr_schedule = ConstantSchedule(self.model.learning_rate)
        self.model.ent_coef = _between(*ENTROPY_WEIGHT, spent)
        is_due = time.monotonic() - self._checked >= CHECK_SECONDS
        self._progress.update(spent, self.model.num_timesteps, self._win_rate() if is_due else None)

    def _on_step(self) -> bool:
        # SB3 counts the decisions itself.
        return not self._stop.is_set() and self._so_far()[1] < self._settings.seconds

    def _on_training_end(self) -> None:
        self._progress.update(self._spent(), self.model.num_timesteps, self._win_rate())

    def _spent(self) -> float:
        return min(self._settings.fraction_done(*self._so_far()), 1.0)

    def _so_far(self) -> tuple[int, float]:
        return self.model.num_timesteps, time.monotonic() - self._started

    def _win_rate(self) -> float:
        """Shown only. Nothing in training depends on it."""
        agent = snapshot_of(self.model.policy, samples=False)
        self.curve.append(measured(agent, "greedy", CHECK_GAMES, self._settings.first_kind, *self._so_far()))
        self._checked = time.monotonic()
        return self.curve[-1].win_rate


def _between(first: float, last: float, fraction: float) -> float:
    return first + (last - first) * fraction
