"""From a user's torch network to one self-contained `.onnx` opponent."""

import copy
import json
import logging
import os
import warnings
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import torch
from torch import Tensor, nn

from ..agents import load
from ..agents.learned import ILLEGAL_LOGIT
from ..agents.opponent_file import OpponentFile, metadata_for
from ..engine import Batch
from ..engine.rules.house import HouseRules
from ..engine.rules.options import Options
from .files import write_atomically

TOLERANCE = 1e-4
_OPSET, _IR_VERSION = 18, 8  # The oldest that torch writes, and its own IR. onnxruntime 1.16 opens them.
_SAMPLES = 256


def export(
    network: nn.Module,
    path: str | os.PathLike[str],
    *,
    game: str,
    rules: HouseRules | None = None,
    training: Mapping[str, Any] | None = None,
) -> None:
    """Write `network` as an opponent that `load` opens.

    It maps a batch of observations to logits, or to `(logits, chance of winning)`. The file masks the logits
    itself. `rules` are its environment's: with any, it reads observation version 2 and has 64 logits.
    `training` is any JSON data on how the network was made, and is kept in the metadata.
    """
    export_for([Options(game, rules=rules)], network, Path(path), training or {})


def export_for(
    tables: Sequence[Options], network: nn.Module, path: Path, training: Mapping[str, Any]
) -> None:
    """`export`, for the games of these `tables`. The network is tried at the first."""
    if not path.parent.is_dir():
        raise ValueError(f"cannot write {path}: there is no folder {path.parent}")
    games = [table.game for table in tables]
    metadata = metadata_for(games, tables[0].feature_version, json.dumps(dict(training)))
    network, samples = copy.deepcopy(network).cpu().eval(), sample_decisions(tables[0])
    network = _Masked(network, _gives_a_chance(network, *samples)).eval()
    with torch.no_grad():
        expected = network(*samples)
    model = _to_onnx(network, (samples[0][:3], samples[1][:3]), ["logits", "value"][: len(expected)])
    onnx.helper.set_model_props(model, metadata)
    content = model.SerializeToString()
    _check_that_it_loads(content, samples, expected[0])
    write_atomically(path, content)


def sample_decisions(table: Options) -> tuple[Tensor, Tensor]:
    """Observations and masks from all stages of a game."""
    batch, agent = Batch(**table.for_game(), size=_SAMPLES, seed=0), load("random", seed=0)
    for _ in range(50):
        batch.step(agent.act_batch(batch))
    return torch.from_numpy(batch.observation), torch.from_numpy(batch.action_mask)


def _gives_a_chance(network: nn.Module, observations: Tensor, masks: Tensor) -> bool:
    """Whether its second output is a chance of winning. Raise if its first is not logits."""
    must = f"at this table a network must map {observations.shape[1]} features to {masks.shape[1]} logits"
    try:
        with torch.no_grad():
            logits, second = _two_outputs(network(observations))
    except (RuntimeError, TypeError) as error:
        raise ValueError(f"{must}: {error}") from error
    if not isinstance(logits, Tensor):
        raise ValueError(f"{must}: it returns a {type(logits).__name__}")
    if logits.shape != masks.shape:
        raise ValueError(f"{must}: its logits have shape {tuple(logits.shape)}")
    if not logits[masks].isfinite().all():
        raise ValueError("the network gives logits that are not finite numbers, so nothing was written")
    if second is None:
        return False
    if not isinstance(second, Tensor) or second.numel() != len(observations):
        fault = "it is not one number for each observation"
    elif len(outside := second[~((second >= 0) & (second <= 1))]):
        fault = f"it gave {outside[0]:.3g}, which is not from 0 to 1"
    else:
        return True
    warnings.warn(
        f"the network's second output is no chance of winning: {fault}. The file has no `value`.",
        stacklevel=4,
    )
    return False


def _two_outputs(output: Any) -> tuple[Any, Any]:
    first, second, *_ = (*output, None, None) if isinstance(output, tuple | list) else (output, None)
    return first, second


def _to_onnx(network: nn.Module, samples: tuple[Tensor, Tensor], outputs: list[str]) -> onnx.ModelProto:
    logging.getLogger("torch.onnx").setLevel(logging.ERROR)
    rows = torch.export.Dim("batch")
    try:
        with warnings.catch_warnings(action="ignore"):
            program = torch.onnx.export(
                network,
                samples,
                input_names=["observation", "action_mask"],
                output_names=outputs,
                dynamic_shapes=({0: rows}, {0: rows}),
                opset_version=_OPSET,
                external_data=False,
                verbose=False,
            )
    except torch.onnx.OnnxExporterError as error:
        cause = str(error.__cause__ or error).strip().partition("\n")[0]
        raise ValueError(f"torch cannot export this network, so nothing was written: {cause}") from error
    assert program is not None
    model = program.model_proto
    model.ir_version = _IR_VERSION
    graph = model.graph
    for part in (graph, *graph.node, *graph.input, *graph.output, *graph.value_info, *graph.initializer):
        del part.metadata_props[:]  # Stack traces, with the paths of the machine that exported.
    return model


def _check_that_it_loads(content: bytes, samples: tuple[Tensor, Tensor], expected: Tensor) -> None:
    """Open it as `load` will, and hold it to torch's logits for one table and for many."""
    observations, masks = (sample.numpy() for sample in samples)
    try:
        file = OpponentFile(content, "the exported file")
        answers = [file.run(observations[:rows], masks[:rows])[0] for rows in (1, _SAMPLES)]
    except Exception as error:  # onnxruntime's errors share no narrower base.
        raise ValueError(
            f"nothing was written, since {error}. A network must take any number of rows; a GRU, an LSTM "
            "or a call of len() can fix the batch when torch traces it"
        ) from error
    for logits in answers:
        if not np.allclose(logits, expected[: len(logits)].numpy(), rtol=TOLERANCE, atol=TOLERANCE):
            raise ValueError(
                "the exported logits differ from the network's, so nothing was written. A network must "
                "answer each row by itself, and the same way each time"
            )


class _Masked(nn.Module):
    def __init__(self, network: nn.Module, has_value: bool) -> None:
        super().__init__()
        self.network, self.has_value = network, has_value

    def forward(self, observation: Tensor, action_mask: Tensor) -> tuple[Tensor, ...]:
        logits, chance = _two_outputs(self.network(observation))
        masked = torch.where(action_mask, logits, ILLEGAL_LOGIT)
        return (masked, chance.reshape(-1)) if self.has_value else (masked,)
