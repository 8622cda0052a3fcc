"""Small opponent files, written here so that their every answer is known."""

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper

from eights.agents.networks.opponent_file import metadata_for
from eights.engine import OBSERVATION_SIZE

HISTORY_WEIGHTS = np.random.default_rng(0).integers(-99, 100, size=(64 * 3, 64)).astype(np.float32)


def write_opponent(path, *, features=OBSERVATION_SIZE, batch="batch", bias=None, value=True, **metadata):
    """A Crazy Eights opponent whose logit for an action is its id, and whose value is one half."""
    actions = 58
    weights = {
        "weights": np.zeros((features, actions), np.float32),
        "value_weights": np.zeros((features, 1), np.float32),
        "bias": np.arange(actions, dtype=np.float32) if bias is None else bias,
        "never": np.float32(-1e9),
    }
    nodes = [
        helper.make_node("Gemm", ["observation", "weights", "bias"], ["unmasked"]),
        helper.make_node("Where", ["action_mask", "unmasked", "never"], ["logits"]),
        helper.make_node("MatMul", ["observation", "value_weights"], ["odds"]),
        helper.make_node("Sigmoid", ["odds"], ["value"]),
    ]
    metadata = metadata_for(["crazy_eights"], 1, "written for a test") | metadata
    inputs = _inputs(batch, features, actions)
    return _write(path, nodes, inputs, ["logits", "value"][: 1 + value], weights, metadata)


def write_historian(path, *, events=64, value=False, **metadata):
    """A version 2 opponent for any table. Its logits are the flattened history times `HISTORY_WEIGHTS`.

    Its value, if it has one, also changes with every event.
    """
    weights = {"weights": HISTORY_WEIGHTS[: 3 * events], "never": np.float32(-1e9)}
    weights["value_weights"] = weights["weights"][:, :1] / 2**14
    nodes = [
        helper.make_node("Cast", ["history"], ["numbers"], to=TensorProto.FLOAT),
        helper.make_node("Flatten", ["numbers"], ["flat"]),
        helper.make_node("MatMul", ["flat", "weights"], ["unmasked"]),
        helper.make_node("Where", ["action_mask", "unmasked", "never"], ["logits"]),
        helper.make_node("MatMul", ["flat", "value_weights"], ["odds"]),
        helper.make_node("Sigmoid", ["odds"], ["value"]),
    ]
    history = helper.make_tensor_value_info("history", TensorProto.INT64, ["batch", events, 3])
    metadata = metadata_for(["crazy_eights", "black_jack"], 2, "for a test", reads_history=True) | metadata
    inputs = [*_inputs("batch", 830, 64), history]
    return _write(path, nodes, inputs, ["logits", "value"][: 1 + value], weights, metadata)


def _inputs(batch, features, actions):
    return [
        helper.make_tensor_value_info("observation", TensorProto.FLOAT, [batch, features]),
        helper.make_tensor_value_info("action_mask", TensorProto.BOOL, [batch, actions]),
    ]


def _write(path, nodes, inputs, outputs, weights, metadata):
    described = [helper.make_tensor_value_info(name, TensorProto.FLOAT, None) for name in outputs]
    tensors = [numpy_helper.from_array(np.asarray(array), name) for name, array in weights.items()]
    graph = helper.make_graph(nodes, "opponent", inputs, described, tensors)
    model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 18)], ir_version=9)
    helper.set_model_props(model, metadata)
    onnx.save(model, path)
    return path
