"""A run's state in one safetensors file: numbers and JSON, so that loading it never unpickles."""

import hashlib
import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

import safetensors
import safetensors.torch
from pydantic import BaseModel, Field
from torch import Tensor

from ..engine.knowledge.features import OBSERVATION_SIZES
from ..engine.validation import validated
from .files import write_atomically
from .ppo import Learner
from .settings import Settings

CHECKPOINT_NAME = "checkpoint.safetensors"
CHECKPOINT_VERSION = 1


class CurvePoint(BaseModel):
    decisions: int
    seconds: float
    games: int
    win_rate: float
    ci95: tuple[float, float]


class Counters(BaseModel):
    decisions: int = Field(default=0, ge=0)
    seconds: float = Field(default=0.0, ge=0)
    curve: list[CurvePoint] = []


class _Versions(BaseModel):
    format: Literal["eights-checkpoint"] = "eights-checkpoint"
    version: int = CHECKPOINT_VERSION
    feature_version: int = 1


class _Header(_Versions):
    settings: dict[str, Any]
    counters: Counters


@dataclass(frozen=True)
class Checkpoint:
    path: Path
    settings: Settings
    counters: Counters
    tensors: dict[str, Tensor]

    @property
    def weights(self) -> dict[str, Tensor]:
        return self._part("network")

    def restore(self, learner: Learner) -> None:
        try:
            learner.network.load_state_dict(self.weights)
            learner.optimizer.restore(self._part("optimizer"))
        except RuntimeError:
            raise ValueError(f"{self.path} holds a network of another shape than its settings give") from None

    def _part(self, part: str) -> dict[str, Tensor]:
        prefix = f"{part}."
        return {
            name.removeprefix(prefix): value
            for name, value in self.tensors.items()
            if name.startswith(prefix)
        }


def save_checkpoint(path: Path, learner: Learner, counters: Counters) -> None:
    tensors = {f"network.{name}": tensor for name, tensor in learner.network.state_dict().items()}
    tensors |= {f"optimizer.{name}": tensor for name, tensor in learner.optimizer.state().items()}
    tensors = {name: tensor.to("cpu", copy=True) for name, tensor in tensors.items()}
    settings = learner.settings
    features = settings.first_kind.feature_version
    header = _Header(
        feature_version=features, settings=settings.as_data(), counters=counters
    ).model_dump_json()
    write_atomically(
        path, safetensors.torch.save(tensors, {"eights": header, "sha256": _digest(header, tensors)})
    )


def load_checkpoint(path: Path) -> Checkpoint:
    if not path.is_file():
        raise ValueError(f"there is no checkpoint {path}")
    content = path.read_bytes()  # `safe_open` opens the file twice, and a live run may replace it in between.
    try:
        tensors = safetensors.torch.load(content)
    except safetensors.SafetensorError as error:
        raise ValueError(f"{path} is damaged, or is not a checkpoint: {error}") from None
    metadata = json.loads(content[8 : 8 + int.from_bytes(content[:8], "little")]).get("__metadata__") or {}
    if "eights" not in metadata:
        raise ValueError(f"{path} is not a checkpoint of Eights")
    if metadata.get("sha256") != _digest(metadata["eights"], tensors):
        raise ValueError(f"{path} is damaged: its contents do not match its checksum")

    versions = validated(_Versions, metadata["eights"], f"{path} is damaged")
    for name, supported in (("version", [CHECKPOINT_VERSION]), ("feature_version", OBSERVATION_SIZES)):
        if getattr(versions, name) not in supported:
            readable = " and ".join(map(str, supported))
            raise ValueError(f"{path} has {name} {getattr(versions, name)}; this release reads {readable}")
    header = validated(_Header, metadata["eights"], f"{path} is damaged")
    settings = validated(Settings, header.settings, f"{path} is damaged")
    return Checkpoint(path, settings, header.counters, tensors)


def _digest(header: str, tensors: dict[str, Tensor]) -> str:
    digest = hashlib.sha256(header.encode())
    for name, tensor in sorted(tensors.items()):
        digest.update(f"{name} {tensor.dtype} {tuple(tensor.shape)}".encode() + tensor.numpy().tobytes())
    return digest.hexdigest()
