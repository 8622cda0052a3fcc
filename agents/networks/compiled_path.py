"""Running only the layers of a file that our trainer made, with the compiled encoder in front of them.

Such a graph has three parts: the encoder, the layers, and a scatter of the layers' `move_logits` into
`logits`. The first and the last are its frame, which holds no weights. The compiled path skips the frame, so
it is taken only if the frame is, node for node, one that the compiled encoder is tested against.
"""

import hashlib
from collections.abc import Sequence

import onnx
from onnx import TensorProto, helper

from .encoder import Encoded, Shape

MOVE_LOGITS = "move_logits"

KNOWN_FRAMES = {
    "904a9e6c8c6e98812fec253abe7505ab": Shape.of("crazy_eights", 1),
    "c1c6abd27a3991fcd43df7b40a57c03d": Shape.of("black_jack", 1),
    "92eafdac377267f9cb96def6eab53c4a": Shape.of("crazy_eights", 2),
    "209c463fed1ca7921ce17ff83390d6bd": Shape.of("crazy_eights", 3),
}
"""By `frame_digest`. Users' files keep their frames, so a change to the graph adds to these."""


def layers_alone(content: bytes, outputs: Sequence[str]) -> tuple[bytes, Shape] | None:
    """A model from `Encoded` to `move_logits` and the other `outputs`, or None if the frame is not ours.

    The first of `outputs` is the file's logits. Layers that read anything but `Encoded` are left without
    that input, so a runtime refuses their model.
    """
    model = onnx.load_from_string(content)
    graph, shape = model.graph, KNOWN_FRAMES.get(frame_digest(model.graph, outputs[0]))
    if shape is None:
        return None
    wanted = [MOVE_LOGITS, *outputs[1:]]
    inputs = [
        helper.make_tensor_value_info("positions", TensorProto.FLOAT, [None, sum(shape.position_blocks)]),
        helper.make_tensor_value_info("moves", TensorProto.FLOAT, [None, sum(shape.move_blocks)]),
        helper.make_tensor_value_info("decision", TensorProto.INT64, [None]),
        helper.make_tensor_value_info("action", TensorProto.INT64, [None]),
    ]
    results = [helper.make_empty_tensor_value_info(name) for name in wanted]
    graph.CopyFrom(helper.make_graph(_nodes_for(graph, wanted), "layers", inputs, results, graph.initializer))
    return model.SerializeToString(), shape


def frame_digest(graph: onnx.GraphProto, logits: str) -> str:
    """A digest of how the graph works out `Encoded`, and then `logits` from `move_logits`.

    Each value's digest covers its operation and its inputs' digests, and no name but those of the inputs.
    """
    digests = {each.name: _digest(each.data_type, *each.dims, each.raw_data) for each in graph.initializer}
    digests |= {each.name: each.name for each in graph.input}
    for node in graph.node:
        attributes = sorted(each.SerializeToString() for each in node.attribute)
        made = _digest(node.domain, node.op_type, *attributes, *map(digests.get, node.input))
        for place, name in enumerate(node.output):
            digests[name] = name if name == MOVE_LOGITS else _digest(made, place)
    return _digest(*map(digests.get, [*Encoded._fields, logits]))


def _digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:32]


def _nodes_for(graph: onnx.GraphProto, outputs: Sequence[str]) -> list[onnx.NodeProto]:
    """The nodes that `outputs` need, if `Encoded` is given."""
    needed, nodes = set(outputs), []
    for node in reversed(graph.node):
        if needed.intersection(node.output).difference(Encoded._fields):
            needed.update(node.input)
            nodes.append(node)
    return nodes[::-1]
