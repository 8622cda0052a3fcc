"""A run's state in one safetensors file: numbers and JSON, so that loading it never unpickles."""

import hashlib
import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

import safetensors
import safetensors.torch
import torch
from pydantic import BaseModel, Field
from torch import Tensor

from ...engine.knowledge.layout import OBSERVATION_SIZES
from ...engine.rules.house import rules_of
from ...engine.rules.names import PLAYING_CARDS
from ...engine.rules.notation import cards, plain_word, written_cards
from ...engine.validation import validated
from ..files import check_folder_for, write_atomically
from ..mix import listed
from ..networks.actor_critic import ActorCritic
from ..networks.exporting import opponent_onnx
from ..ppo.algorithm import PPO
from ..settings import Settings, without_retired
from .curve import CurvePoint

CHECKPOINT_NAME = "checkpoint.safetensors"
CHECKPOINT_VERSION = 1


class RunCounters(BaseModel):
    decisions: int = Field(default=0, ge=0)
    seconds: float = Field(default=0.0, ge=0)
    curve: list[CurvePoint] = []
    snapshots: int = Field(default=0, ge=0)


class _Versions(BaseModel):
    format: Literal["eights-checkpoint"] = "eights-checkpoint"
    version: int = CHECKPOINT_VERSION
    feature_version: int = 1


class _Header(_Versions):
    settings: dict[str, Any]
    counters: RunCounters


@dataclass(frozen=True)
class Checkpoint:
    path: Path
    settings: Settings
    counters: RunCounters
    tensors: dict[str, Tensor]

    @property
    def weights(self) -> dict[str, Tensor]:
        return self._part("network")

    def restore(self, ppo: PPO) -> None:
        """All that it had adapted, besides the weights. What the checkpoint lacks starts afresh."""
        for name, prices in self._part("shaping").items():
            ppo.shaping.state_dict()[name].copy_(prices)
        optimizer = ppo.optimizer
        state: dict[int, dict[str, Tensor]] = {}
        for name, tensor in self._part("optimizer").items():
            index, key = name.split(".")
            state.setdefault(int(index), {})[key] = tensor
        shapes = {index: weight.shape for index, weight in enumerate(optimizer.param_groups[0]["params"])}
        if state and shapes != {index: kept["exp_avg"].shape for index, kept in state.items()}:
            raise ValueError(
                f"{self.path} is of a run in which other weights were learning; give it as init instead"
            )
        optimizer.load_state_dict(optimizer.state_dict() | {"state": state})

    def _part(self, part: str) -> dict[str, Tensor]:
        prefix = f"{part}."
        return {
            name.removeprefix(prefix): value
            for name, value in self.tensors.items()
            if name.startswith(prefix)
        }


def save_checkpoint(path: Path, ppo: PPO, counters: RunCounters) -> None:
    settings = ppo.settings
    tensors = {f"network.{name}": tensor for name, tensor in ppo.network.module.state_dict().items()}
    tensors |= {f"shaping.{name}": tensor for name, tensor in ppo.shaping.state_dict().items()}
    for index, state in ppo.optimizer.state_dict()["state"].items():
        tensors |= {f"optimizer.{index}.{key}": tensor for key, tensor in state.items()}
    tensors = {name: tensor.to("cpu", copy=True).contiguous() for name, tensor in tensors.items()}
    version = settings.feature_version
    header = _Header(feature_version=version, settings=settings.as_data(), counters=counters)
    text = header.model_dump_json()
    metadata = {"eights": text, "sha256": _digest(text, tensors)}
    write_atomically(path, safetensors.torch.save(tensors, metadata))


def write_opponent(path: Path, network: ActorCritic, settings: Settings, counters: RunCounters) -> None:
    check_folder_for(path)
    training = {"settings": settings.without_folders().as_data(), "decisions": counters.decisions}
    write_atomically(path, opponent_onnx(network, settings, training))


def load_checkpoint(path: Path) -> Checkpoint:
    """From its file, or its run's folder."""
    path = path / CHECKPOINT_NAME if path.is_dir() else path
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
            readable = ", ".join(map(str, supported))
            raise ValueError(f"{path} has {name} {getattr(versions, name)}; this release reads {readable}")
    header = validated(_Header, metadata["eights"], f"{path} is damaged")
    settings = validated(Settings, _migrated(header.settings), f"{path} is damaged")
    return Checkpoint(path, settings, header.counters, tensors)


def _migrated(stored: dict[str, Any]) -> dict[str, Any]:
    """An earlier release's settings lack those that came later, and may write a card twice in a `pack`."""
    settings: dict[str, Any] = {"draw_budget": "none", "house_observation": 2} | without_retired(stored)
    for changes in listed([settings.get("rules"), settings.get("rule")]):
        for key in changes if isinstance(changes, dict) else ():
            if plain_word(key) == "pack":
                changes[key] = _written_once(changes[key])
    return settings


def _written_once(pack: Any) -> Any:
    try:
        rules_of("crazy_eights", {"pack": pack})
    except ValueError:
        return written_cards(cards().read(pack, PLAYING_CARDS), PLAYING_CARDS)
    return pack


def _digest(header: str, tensors: dict[str, Tensor]) -> str:
    digest = hashlib.sha256(header.encode())
    for name, tensor in sorted(tensors.items()):
        content = tensor.reshape(-1).view(torch.uint8).numpy().tobytes()
        digest.update(f"{name} {tensor.dtype} {tuple(tensor.shape)}".encode() + content)
    return digest.hexdigest()
