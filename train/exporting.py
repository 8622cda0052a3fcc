"""From a torch network to one self-contained `.onnx` opponent."""

import copy
import json
import logging
import os
import warnings
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import torch
from torch import Tensor, nn

from ..agents.opponent_file import metadata_for
from ..agents.runtime import session_for
from ..engine import Batch
from ..engine.options import ACTION_COUNTS, GAMES, one_of
from .files import write_atomically

ILLEGAL_LOGIT = -1e9
TOLERANCE = 1e-4


def export(
    network: nn.Module, path: str | os.PathLike[str], *, game: str, training: Mapping[str, Any] | None = None
) -> None:
    """Write `network` as an opponent that `load` opens.

    It maps a batch of observations to logits, or to `(logits, chance of winning)`. The file masks the logits
    itself. `training` is any JSON data on how the network was made, and is kept in the metadata.
    """
    export_masked(_Masked(network), Path(path), one_of("game", game, GAMES), training or {})


def export_masked(network: nn.Module, path: Path, game: str, training: Mapping[str, Any]) -> None:
    """Export a network that takes the mask as its second input, and applies it."""
    if not path.parent.is_dir():
        raise ValueError(f"cannot write {path}: there is no folder {path.parent}")
    metadata = metadata_for(game, json.dumps(dict(training)))
    network = copy.deepcopy(network).cpu().eval()
    batch = Batch(game, size=64, seed=0)
    inputs = {"observation": batch.observation, "action_mask": batch.action_mask}
    example = tuple(map(torch.from_numpy, inputs.values()))
    try:
        with torch.no_grad():
            expected = network(*example)
    except RuntimeError as error:
        shapes = f"{batch.observation.shape[1]} features to {ACTION_COUNTS[game]} logits"
        raise ValueError(f"a network for {game} must map {shapes}: {error}") from error

    model = _to_onnx(network, example, list(inputs), ["logits", "value"][: len(expected)])
    onnx.helper.set_model_props(model, metadata)
    content = model.SerializeToString()
    logits = session_for(content).run(None, inputs)[0]
    if not np.allclose(logits, expected[0].numpy(), rtol=TOLERANCE, atol=TOLERANCE):
        raise ValueError("the exported logits differ from the network's, so nothing was written")
    write_atomically(path, content)


def _to_onnx(
    network: nn.Module, example: tuple[Tensor, ...], inputs: list[str], outputs: list[str]
) -> onnx.ModelProto:
    logging.getLogger("torch.onnx").setLevel(logging.ERROR)
    rows = torch.export.Dim("batch")
    with warnings.catch_warnings(action="ignore"):
        program = torch.onnx.export(
            network,
            example,
            input_names=inputs,
            output_names=outputs,
            dynamic_shapes=({0: rows}, {0: rows}),
            opset_version=18,
            external_data=False,
            verbose=False,
        )
    assert program is not None
    model = program.model_proto
    graph = model.graph
    for part in (graph, *graph.node, *graph.input, *graph.output, *graph.value_info, *graph.initializer):
        del part.metadata_props[:]  # Stack traces, with the paths of the machine that exported.
    return model


class _Masked(nn.Module):
    def __init__(self, network: nn.Module) -> None:
        super().__init__()
        self.network = network

    def forward(self, observation: Tensor, action_mask: Tensor) -> tuple[Tensor, ...]:
        output = self.network(observation)
        logits, *values = output if isinstance(output, tuple | list) else (output,)
        if logits.shape[1:] != action_mask.shape[1:]:
            raise RuntimeError(f"its logits have shape {tuple(logits.shape)}")
        return torch.where(action_mask, logits, ILLEGAL_LOGIT), *(value.reshape(-1) for value in values[:1])
