"""Our network as an `.onnx` opponent, and back. It keeps to IR 8 and opset 15, for older runtimes."""

import json
from collections.abc import Mapping
from typing import Any

import numpy as np
import onnx
import torch
from onnx import TensorProto, helper, numpy_helper
from torch import Tensor

from ..agents.encoder import Encoded, Shape
from ..agents.learned import ILLEGAL_LOGIT
from ..agents.opponent_file import ENCODER_VERSION, LAYER_OUTPUTS, OpponentFile, metadata_for
from ..engine import MOVES
from ..engine.knowledge.features import OBSERVATION_SIZES
from ..engine.rules.cards import CALL_CARDS
from .encoder_graph import EncoderGraph
from .graph import Graph, Value
from .network import NEVER, Network
from .settings import Settings

IR_VERSION, OPSET = 8, 15
_PREFIX = "network."


def as_onnx(network: Network, settings: Settings, training: Mapping[str, Any]) -> bytes:
    table, graph = settings.first_kind, Graph()
    observation, mask = Value(graph, "observation"), Value(graph, "action_mask")
    encoded = EncoderGraph(observation, mask, table.game, table.feature_version).encoded()
    logits = _add_layers(network, encoded, settings.promises or "black_jack" not in settings.games)
    all_illegal = graph.op("Expand", [ILLEGAL_LOGIT], mask.op("Shape")).reshape(-1)
    places = encoded.decision * table.action_count + encoded.action
    all_illegal.op("ScatterElements", places, logits).op("Reshape", [-1, table.action_count], name="logits")

    def described(kind: int, **shapes: list[Any]) -> list[onnx.ValueInfoProto]:
        return [helper.make_tensor_value_info(name, kind, shape) for name, shape in shapes.items()]

    floats, by_action = TensorProto.FLOAT, ["batch", table.action_count]
    inputs = described(floats, observation=["batch", OBSERVATION_SIZES[table.feature_version]])
    inputs += described(TensorProto.BOOL, action_mask=by_action)
    outputs = described(floats, logits=by_action, value=["batch"])
    # Where the encoder ends, so that a reader with a quicker one can run the layers alone.
    inside = described(floats, positions=["batch", None], moves=[None, None], move_logits=[None])
    inside += described(TensorProto.INT64, decision=[None], action=[None])
    whole = helper.make_graph(graph.nodes, "opponent", inputs, outputs, graph.constants, value_info=inside)
    model = helper.make_model(whole, ir_version=IR_VERSION, opset_imports=[helper.make_opsetid("", OPSET)])
    metadata = metadata_for(settings.games, table.feature_version, json.dumps(dict(training)))
    helper.set_model_props(model, metadata | {"encoder": ENCODER_VERSION})
    return model.SerializeToString()


def _add_layers(network: Network, encoded: Encoded, may_promise: bool) -> Value:
    graph, weights = encoded.positions.graph, network.state_dict()

    def layer(name: str, inputs: Value, *bias: Value) -> Value:
        own = [key for key in (f"{name}.weight", f"{name}.bias") if key in weights]
        constants = [graph.constant(weights[key].cpu().numpy(), _PREFIX + key) for key in own]
        return inputs.op("Gemm", *constants, *bias, transB=1)

    position = layer("position.2", layer("position.0", encoded.positions).op("Relu")).op("Relu")
    layer("value", position).reshape(-1).op("Sigmoid", name=LAYER_OUTPUTS[1])
    context = layer("context", position).op("Gather", encoded.decision, axis=0)
    logits = layer("score.3", layer("score.1", layer("move", encoded.moves, context).op("Relu")).op("Relu"))
    shunned = (np.arange(len(MOVES)) == CALL_CARDS) & (not may_promise)
    kept, lean = (
        graph.op("Gather", by_action, encoded.action, axis=0)
        for by_action in (~shunned, np.where(shunned, NEVER, network.lean.cpu().numpy()))
    )
    return (logits.reshape(-1) * kept).op("Add", lean, name=LAYER_OUTPUTS[0])


def weights_in(file: OpponentFile) -> tuple[dict[str, Tensor], Shape]:
    """Of a file that this trainer made; any other has none."""
    weights = {
        tensor.name.removeprefix(_PREFIX): torch.tensor(numpy_helper.to_array(tensor))
        for tensor in onnx.load_from_string(file.content).graph.initializer
        if tensor.name.startswith(_PREFIX) and not tensor.name.startswith(f"{_PREFIX}encoder.")
    }
    return weights, Shape.of(file.games[0], file.feature_version)
