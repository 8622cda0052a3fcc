"""A run's folder: made new, or reopened at its checkpoint. Neither ever overwrites an earlier run."""

import itertools
import time
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ..agents import load
from .checkpoint import CHECKPOINT_NAME, Checkpoint, load_checkpoint
from .files import write_atomically
from .settings import CHANGEABLE, Settings, parse_settings


@dataclass(frozen=True)
class RunFolder:
    path: Path
    settings: Settings
    checkpoint: Checkpoint | None = None

    @property
    def checkpoint_path(self) -> Path:
        return self.path / CHECKPOINT_NAME

    @property
    def opponent_path(self) -> Path:
        return self.path / "opponent.onnx"

    def write_settings(self) -> None:
        write_atomically(self.path / "settings.toml", self.settings.as_toml().encode())


def create_run(out: Path | None, given: Mapping[str, Any]) -> RunFolder:
    settings = parse_settings(given)
    if settings.against is not None:
        load(settings.against)._check_game(settings.game)
    if out is None:
        stem = f"runs/{settings.game}-{time.strftime('%Y%m%d-%H%M%S')}"
        names = itertools.chain([stem], (f"{stem}-{number}" for number in itertools.count(2)))
        out = next(path for path in map(Path, names) if not path.exists())
    if out.exists() and (not out.is_dir() or any(out.iterdir())):
        raise ValueError(
            f"{out} is not an empty folder; choose another --out, or continue its run with --resume"
        )
    out.mkdir(parents=True, exist_ok=True)
    return RunFolder(out, settings)


def reopen_run(out: Path | None, given: Mapping[str, Any]) -> RunFolder:
    if out is None:
        raise ValueError("--resume needs --out, the folder of the run to continue")
    if given.get("algo") == "sb3":
        raise ValueError("--resume continues runs of algo ppo, not of sb3")
    checkpoint = load_checkpoint(out / CHECKPOINT_NAME)
    saved = checkpoint.settings
    if given.get("game", saved.game) != saved.game:
        raise ValueError(f"{checkpoint.path} is a run of {saved.game}, not of {given['game']}")
    settings = parse_settings(saved.as_data(), given)
    same_tables = settings.kinds() == saved.kinds()
    for name, value in settings:
        restated = same_tables and name in ("length", "calls")
        if value != getattr(saved, name) and name not in CHANGEABLE and not restated:
            before, now = (each.model_dump(mode="json")[name] for each in (saved, settings))
            raise ValueError(f"{checkpoint.path} was trained with {name} = {before}, not {now}")
    return RunFolder(out, settings, checkpoint)
