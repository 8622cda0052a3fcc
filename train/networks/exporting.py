"""From a network, ours or a user's, to one self-contained `.onnx` opponent."""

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
from torch import nn

from ...agents import LearnedAgent
from ...agents.networks.opponent_file import OpponentFile, metadata_for
from ...engine.rules.house import HouseRules, Rules
from ...engine.rules.options import Options
from ..files import check_folder_for, write_atomically
from ..settings import Settings
from .actor_critic import ActorCritic
from .designed import DesignedNetwork, designed_onnx
from .serving import (
    NO_SECOND_OUTPUT,
    SAMPLES,
    FrozenModule,
    Served,
    check_finite,
    fault_in_chance,
    sample_inputs,
)

TOLERANCE = 1e-3  # Rounding grows as a network trains, and must not cost a run its file.
_OPSET, _IR_VERSION = 18, 8  # The oldest that torch writes, and its own IR. onnxruntime 1.16 opens them.


def export(
    network: nn.Module,
    path: str | os.PathLike[str],
    *,
    game: str,
    players: int = 2,
    rules: HouseRules | None = None,
    training: Mapping[str, Any] | None = None,
) -> None:
    """Write `network` to `path`, as an opponent for `game` that `load` opens.

    The network takes a batch of observations and, if its `forward` names them, `action_mask` and `history`.
    It gives logits, or `(logits, chance of winning)`. The file masks the logits itself.
    `players` and `rules` are those of its environment, which settle the size of its observation and logits.
    `training` is any JSON data on how the network was made, and is kept in the metadata.
    A network that cannot serve raises `ValueError`, and nothing is written.
    """
    table = Options(game, players, rules=rules)
    export_for([table], network, Path(path), training or {}, table.in_force)


def export_for(
    tables: Sequence[Options],
    network: nn.Module,
    path: Path,
    training: Mapping[str, Any],
    rules: Rules | None,
) -> None:
    """`export`, for the games of these `tables`. The network is tried at the first.

    `rules` are those that it learned, if they are known. The file brings them to the arena.
    """
    check_folder_for(path)
    served = Served(network)
    fault = fault_in_chance(served.network, sample_inputs(tables[0]))
    if fault not in (None, NO_SECOND_OUTPUT):
        warnings.warn(
            f"the network's second output is no chance of winning: {fault}. The file has no `value`.",
            stacklevel=3,
        )
    served.has_value = fault is None
    games = [table.game for table in tables]
    write_atomically(path, checked_onnx(served, tables[0], games, training, rules))


def opponent_onnx(network: ActorCritic, settings: Settings, training: Mapping[str, Any]) -> bytes:
    """The opponent's file, with `training` in its metadata."""
    table, games = settings.widest_kind, settings.games_dealt
    if isinstance(network, DesignedNetwork):
        return designed_onnx(network, table, games, training)
    return checked_onnx(Served(network.module, masks_promises=network.masks_promises), table, games, training)


def frozen_agent(network: ActorCritic, settings: Settings) -> LearnedAgent:
    """A copy as it is now, which plays on the CPU as the exported file would."""
    if isinstance(network, DesignedNetwork):
        return LearnedAgent("learner", OpponentFile(opponent_onnx(network, settings, {}), "the learner"))
    served, table = Served(network.module, masks_promises=network.masks_promises), settings.widest_kind
    return LearnedAgent("learner", FrozenModule(served, table.feature_version, table.action_count))


def checked_onnx(
    served: Served,
    table: Options,
    games: Sequence[str],
    training: Mapping[str, Any],
    rules: Rules | None = None,
) -> bytes:
    """Open the file as `load` will, and hold it to torch's answers for one table and for many."""
    samples = sample_inputs(table)
    with torch.no_grad():
        expected = served(*samples)
    model, version = _traced(served, samples), table.feature_version
    changes = rules.changes() if rules and version > 1 else None
    metadata = metadata_for(games, version, json.dumps(dict(training)), served.reads_history, changes)
    onnx.helper.set_model_props(model, metadata)
    content = model.SerializeToString()
    try:
        file = OpponentFile(content, "the exported file")
        answers = [file.run(*(sample[:rows].numpy() for sample in samples)) for rows in (1, SAMPLES)]
    except Exception as error:  # onnxruntime's errors share no narrower base.
        raise ValueError(
            f"nothing was written, since {error}. A network must take any number of rows; a call of len(), "
            "or a GRU or an LSTM without batch_first, can fix that number when torch traces it"
        ) from error
    check_finite(torch.from_numpy(answers[-1][0]), samples[2], "once exported, the network")
    for answer in answers:
        for name, found, wanted in zip(("logits", "chances of winning"), answer, expected, strict=False):
            if found is None or not np.allclose(found, wanted[: len(found)], rtol=TOLERANCE, atol=TOLERANCE):
                raise ValueError(
                    f"the exported {name} differ from the network's, so nothing was written. A network "
                    "must answer each row by itself, and the same way each time"
                )
    return content


def _traced(served: Served, samples: tuple[torch.Tensor, ...]) -> onnx.ModelProto:
    inputs = ["observation", "action_mask", "history"][: 2 + served.reads_history]
    for exporter in ("torch.onnx", "onnxscript"):
        logging.getLogger(exporter).setLevel(logging.ERROR)
    rows = torch.export.Dim("batch")
    try:
        with warnings.catch_warnings(action="ignore"):
            program = torch.onnx.export(
                served,
                tuple(sample[:3] for sample in samples[: len(inputs)]),
                input_names=inputs,
                output_names=["logits", "value"][: 1 + served.has_value],
                dynamic_shapes=tuple({0: rows} for _ in inputs),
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
