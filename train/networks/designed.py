"""The built-in network: a designed encoder describes each legal move, and a few small layers score it."""

import json
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import onnx
import torch
from onnx import TensorProto, helper, numpy_helper
from torch import Tensor, nn

from ...agents.networks.encoder import Encoded, Shape, encoded
from ...agents.networks.opponent_file import ENCODER_VERSION, LAYER_OUTPUTS, OpponentFile, metadata_for
from ...engine import MOVES, Batch
from ...engine.knowledge.layout import OBSERVATION_SIZES
from ...engine.rules.cards import CALL_CARDS, DRAW, PASS
from ...engine.rules.options import Options
from ..settings import Settings
from .actor_critic import MASKED_LOGIT, ActorCritic, Inputs, Outputs, Rows
from .encoder_graph import EncoderGraph
from .graph import WEIGHTS_PREFIX, Graph, Value
from .narrow import Narrow

IR_VERSION, OPSET = 8, 15  # Old enough for older runtimes.
DRAW_BIAS = -3.0
"""On the logits of `draw` and `pass` under house rules. Stored weights were learned on top of it."""


class Layers(nn.Module):
    logit_bias: Tensor

    def __init__(self, shape: Shape, width: int, move_width: int) -> None:
        super().__init__()
        self.position = nn.Sequential(
            nn.Linear(sum(shape.position_blocks), width),
            nn.ReLU(inplace=True),
            nn.Linear(width, width),
            nn.ReLU(inplace=True),
        )
        self.value = nn.Linear(width, 1)
        self.context = nn.Linear(width, move_width)
        self.move = nn.Linear(sum(shape.move_blocks), move_width, bias=False)
        self.score = nn.Sequential(
            nn.ReLU(inplace=True),
            nn.Linear(move_width, move_width),
            nn.ReLU(inplace=True),
            nn.Linear(move_width, 1, bias=False),
        )
        self.logit_bias = nn.Buffer(torch.zeros(len(MOVES)), persistent=False)
        self.logit_bias[[DRAW, PASS]] = DRAW_BIAS * shape.house

    def forward(
        self, positions: Tensor, moves: Tensor, decision: Tensor, action: Tensor
    ) -> tuple[Tensor, Tensor]:
        position = self.position(positions)
        context = self.context(position).index_select(0, decision)
        logits = self.score(nn.functional.linear(moves, self.move.weight, context)).reshape(-1)
        return logits + self.logit_bias.index_select(0, action), self.value(position).reshape(-1)


class DesignedNetwork(ActorCritic):
    def __init__(self, settings: Settings) -> None:
        self.shape = settings.shape
        super().__init__(Layers(self.shape, settings.width, settings.move_width), settings.masks_promises)

    def observe(self, batch: Batch, rows: Rows = slice(None)) -> Inputs:
        if batch.device == "cuda":
            from ..gpu import encoded_on_gpu

            positions, moves, decision, action = encoded_on_gpu(batch, rows, self.shape)
        else:
            numbers = rows.numpy() if isinstance(rows, Tensor) else np.arange(batch.size)[rows]
            arrays = encoded(batch.arrays.tables, numbers, self.shape)
            positions, moves = Narrow.of(arrays.positions), Narrow.of(arrays.moves)
            decision, action = torch.from_numpy(arrays.decision), torch.from_numpy(arrays.action)
        return Inputs({"positions": positions}, {"moves": moves}, decision, action)

    def forward(self, inputs: Inputs) -> Outputs:
        positions, moves = inputs.features["positions"], inputs.move_features["moves"]
        logits, value_logit = self.module(positions, moves, inputs.decision_index, inputs.legal_action)
        return Outputs(logits, value_logit, value_logit)


def designed_onnx(
    network: DesignedNetwork, table: Options, games: Sequence[str], training: Mapping[str, Any]
) -> bytes:
    """The encoder and the layers, as one graph."""
    graph, version = Graph(), network.shape.version
    observation, mask = Value(graph, "observation"), Value(graph, "action_mask")
    encoder = EncoderGraph(observation, mask, table.game, version)
    inputs: Encoded = encoder.encoded()
    logits, value_logit = graph.layers(network.module, *inputs)
    value_logit.op("Sigmoid", name=LAYER_OUTPUTS[1])
    by_action = (np.arange(len(MOVES)) == CALL_CARDS) & network.masks_promises
    masked = graph.constant(by_action).index_select(0, inputs.action)
    move_logits = (logits * (1.0 - masked)).op("Add", masked * MASKED_LOGIT, name=LAYER_OUTPUTS[0])
    encoder.logits(move_logits, table.action_count)

    floats, by_row = TensorProto.FLOAT, ("batch", table.action_count)
    described = helper.make_tensor_value_info
    given = [
        described("observation", floats, ["batch", OBSERVATION_SIZES[version]]),
        described("action_mask", TensorProto.BOOL, by_row),
    ]
    answers = [described("logits", floats, by_row), described("value", floats, ["batch"])]
    whole = helper.make_graph(graph.nodes, "opponent", given, answers, graph.constants)
    model = helper.make_model(whole, ir_version=IR_VERSION, opset_imports=[helper.make_opsetid("", OPSET)])
    metadata = metadata_for(games, version, json.dumps(dict(training)))
    helper.set_model_props(model, metadata | {"encoder": ENCODER_VERSION})
    return model.SerializeToString()


def weights_in(file: OpponentFile) -> dict[str, Tensor]:
    """Of a file that holds our network; any other has none."""
    named = {each.name: each for each in onnx.load_from_string(file.content).graph.initializer}
    return {
        name.removeprefix(WEIGHTS_PREFIX): torch.tensor(numpy_helper.to_array(tensor))
        for name, tensor in named.items()
        if name.startswith(WEIGHTS_PREFIX) and not name.startswith(f"{WEIGHTS_PREFIX}encoder.")
    }


def refitted(weights: Mapping[str, Tensor], before: Shape, now: Shape) -> dict[str, Tensor]:
    """The same weights for another shape of inputs. Features that they never read start with no effect."""

    def padded(name: str, blocks: list[int], sizes: list[int]) -> Tensor:
        parts = zip(weights[name].split(blocks, 1), sizes, strict=True)
        return torch.cat([nn.functional.pad(part, (0, size - part.shape[1])) for part, size in parts], 1)

    return {
        **weights,
        "position.0.weight": padded("position.0.weight", before.position_blocks, now.position_blocks),
        "move.weight": padded("move.weight", before.move_blocks, now.move_blocks),
    }
