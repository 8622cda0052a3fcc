"""A run's folder: made new, or reopened at its checkpoint. Neither ever overwrites an earlier run."""

import contextlib
import itertools
import time
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import filelock
import torch

from ...agents import BuiltInAgent
from ...agents.base import check_table
from ...engine import Batch
from ..files import write_atomically
from ..networks.actor_critic import ActorCritic
from ..networks.checking import check_trainable
from ..networks.supplied import Maker, SuppliedNetwork
from ..rivals import UserAgents, rival_named
from ..settings import CHANGEABLE, Settings, parse_settings
from .checkpoint import CHECKPOINT_NAME, Checkpoint, load_checkpoint
from .starting import Weights, first_network, restored_network


@dataclass(frozen=True)
class RunFolder:
    path: Path
    settings: Settings
    first_weights: Weights  # The leader's, so that every process starts alike.
    checkpoint: Checkpoint | None = None

    @property
    def checkpoint_path(self) -> Path:
        return self.path / CHECKPOINT_NAME

    @property
    def opponent_path(self) -> Path:
        return self.path / "opponent.onnx"

    def write_settings(self) -> None:
        write_atomically(self.path / "settings.toml", self.settings.as_toml().encode())


@contextlib.contextmanager
def create_run(
    out: Path | None, given: Mapping[str, Any], make: Maker | None, user_agents: UserAgents
) -> Iterator[RunFolder]:
    settings = parse_settings(given)
    _check_can_run(settings, user_agents)
    network, settings = first_network(settings, given, make)
    _check_network(network, settings)
    out = out or _new_folder(settings.game.replace(",", "+"))
    # Hidden files are ours, left by a run that was killed before it saved anything, or the system's.
    if out.exists() and (not out.is_dir() or any(out.glob("[!.]*"))):
        raise ValueError(f"{out} is not an empty folder; give another as out, or resume its run")
    out.mkdir(parents=True, exist_ok=True)
    with _locked(out):
        yield RunFolder(out, settings, network.module.state_dict())


@contextlib.contextmanager
def reopen_run(
    out: Path | None, given: Mapping[str, Any], make: Maker | None, user_agents: UserAgents
) -> Iterator[RunFolder]:
    if out is None:
        raise ValueError("resume needs out, the folder of the run to continue")
    if given.get("algo") == "sb3":
        raise ValueError("resume continues runs of algo ppo, not of sb3")
    checkpoint = load_checkpoint(out / CHECKPOINT_NAME)
    settings = _resumed_settings(checkpoint, given)
    _check_can_run(settings, user_agents)
    with _locked(out):
        _check_network(restored_network(checkpoint, settings, make), settings)
        yield RunFolder(out, settings, checkpoint.weights, checkpoint)


def _resumed_settings(checkpoint: Checkpoint, given: Mapping[str, Any]) -> Settings:
    saved, counters = checkpoint.settings, checkpoint.counters
    if "game" in given and parse_settings({"game": given["game"]}).game != saved.game:
        raise ValueError(f"{checkpoint.path} is a run of {saved.game}, not of {given['game']}")
    settings = parse_settings(saved.as_data(), given)
    same_tables = settings.kinds() == saved.kinds()
    same_rivals = settings.without_folders().against == saved.without_folders().against  # Files may move.
    for name, value in settings:
        restated = (
            same_rivals if name == "against" else same_tables and name in ("length", "calls", "rules", "rule")
        )
        if value != getattr(saved, name) and name not in CHANGEABLE and not restated:
            before, now = (each.model_dump(mode="json")[name] for each in (saved, settings))
            raise ValueError(f"{checkpoint.path} was trained with {name} = {before}, not {now}")

    new_budget = (settings.minutes, settings.decisions) != (saved.minutes, saved.decisions)
    if new_budget and settings.fraction_done(counters.decisions, counters.seconds) >= 1:
        spent = f"{counters.decisions:,} decisions in {counters.seconds / 60:.2f} minutes"
        raise ValueError(f"the budget is for the whole run, and {checkpoint.path} has already had {spent}")
    return settings


def _check_can_run(settings: Settings, user_agents: UserAgents) -> None:
    for name in settings.fixed_agents:
        if isinstance(agent := rival_named(name, user_agents), BuiltInAgent):
            for kind in {(kind.game, kind.feature_version): kind for kind in settings.kinds()}.values():
                check_table(agent, kind)
    if settings.device == "cuda":
        if not torch.cuda.is_available():
            raise ValueError("device cuda needs an NVIDIA GPU and a CUDA build of torch, and found none")
        if settings.algo == "ppo":
            Batch(size=1, device="cuda")  # Says what else is missing.


def _check_network(network: ActorCritic, settings: Settings) -> None:
    if isinstance(network, SuppliedNetwork):
        check_trainable(network, settings.widest_kind, settings.games_dealt)


def _new_folder(game: str) -> Path:
    stem = f"runs/{game}-{time.strftime('%Y%m%d-%H%M%S')}"
    Path("runs").mkdir(exist_ok=True)
    for number in itertools.count(1):
        folder = Path(stem if number == 1 else f"{stem}-{number}")
        with contextlib.suppress(FileExistsError):
            folder.mkdir()
            break
    return folder


@contextlib.contextmanager
def _locked(folder: Path) -> Iterator[None]:
    """Keep a second trainer out. The system drops the lock when its holder dies, even by `kill -9`."""
    try:
        held = filelock.FileLock(folder / ".lock").acquire(blocking=False)
    except filelock.Timeout:
        raise ValueError(f"another process is training in {folder}") from None
    with held:
        yield
