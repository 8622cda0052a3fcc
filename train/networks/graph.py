"""Writing an ONNX graph as arithmetic. It takes milliseconds, where tracing a torch module takes seconds."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from onnx import NodeProto, TensorProto, helper, numpy_helper
from torch import Tensor, nn

WEIGHTS_PREFIX = "network."


class Graph:
    def __init__(self) -> None:
        self.nodes: list[NodeProto] = []
        self.constants: list[TensorProto] = []
        self._known: dict[tuple[Any, ...], Value] = {}
        self._weight_names: dict[Tensor, str] = {}

    def constant(self, values: Any, name: str = "") -> "Value":
        """Whole numbers become int64, and all others float32."""
        if isinstance(values, Tensor):
            values, name = values.numpy(force=True), self._weight_names.get(values, name)
        array = np.asarray(values)
        array = array.astype(np.int64 if array.dtype.kind == "i" else np.float32)
        key = (name, array.dtype, array.shape, array.tobytes())
        if key not in self._known:
            self._known[key] = Value(self, name or f"c{len(self.constants)}")
            self.constants.append(numpy_helper.from_array(array, self._known[key].name))
        return self._known[key]

    def op(self, kind: str, *inputs: Any, name: str = "", **attributes: Any) -> "Value":
        names = [(each if isinstance(each, Value) else self.constant(each)).name for each in inputs]
        output = Value(self, name or f"v{len(self.nodes)}")
        self.nodes.append(helper.make_node(kind, names, [output.name], **attributes))
        return output

    def layers(self, module: nn.Module, *inputs: "Value") -> Any:
        """Add what `module` does, by calling it on values. Its weights keep their names."""
        self._weight_names |= {weight: WEIGHTS_PREFIX + name for name, weight in module.named_parameters()}
        return module(*inputs)

    def concat(self, parts: list["Value"], axis: int = 1, name: str = "") -> "Value":
        return self.op("Concat", *parts, axis=axis, name=name)


@dataclass(frozen=True)
class Value:
    graph: Graph
    name: str

    def op(self, kind: str, *others: Any, **attributes: Any) -> "Value":
        return self.graph.op(kind, self, *others, **attributes)

    @classmethod
    def __torch_function__(cls, function: Any, _types: Any, arguments: Any, _keywords: Any = None) -> "Value":
        """The few things that torch does to a value in our layers."""
        graph = next(each.graph for each in arguments if isinstance(each, Value))
        match function.__name__, *arguments:
            case "linear", inputs, weight, bias:
                return inputs.op("Gemm", weight, *([] if bias is None else [bias]), transB=1)
            case "relu", inputs:
                return inputs.op("Relu")
            case "index_select", source, axis, places:
                return graph.constant(source).index_select(axis, places)
        return NotImplemented

    def index_select(self, axis: int, places: "Value") -> "Value":
        return self.op("Gather", places, axis=axis)

    def __add__(self, other: Any) -> "Value":
        return self.op("Add", other)

    def __sub__(self, other: Any) -> "Value":
        return self.op("Sub", other)

    def __rsub__(self, other: Any) -> "Value":
        return self.graph.op("Sub", other, self)

    def __mul__(self, other: Any) -> "Value":
        return self.op("Mul", other)

    def __truediv__(self, other: Any) -> "Value":
        return self.op("Div", other)

    def __matmul__(self, other: Any) -> "Value":
        return self.op("MatMul", other if isinstance(other, Value) else np.asarray(other, np.float32))

    def part(self, where: slice, axis: int = 1) -> "Value":
        return self.op("Slice", [where.start], [where.stop], [axis])

    def reshape(self, *shape: int) -> "Value":
        return self.op("Reshape", shape)

    def sum(self, axis: int, keep: bool = False) -> "Value":
        return self.op("ReduceSum", [axis], keepdims=int(keep))

    def at_most(self, limit: float) -> "Value":
        return self.op("Min", float(limit))

    def at_least(self, limit: float) -> "Value":
        return self.op("Max", float(limit))

    def below(self, other: Any) -> "Value":
        """1 where it is less, and otherwise 0."""
        return self.op("Less", other).op("Cast", to=TensorProto.FLOAT)

    def above(self, other: Any) -> "Value":
        return self.op("Greater", other).op("Cast", to=TensorProto.FLOAT)

    def log(self) -> "Value":
        return self.op("Log")

    def exp(self) -> "Value":
        return self.op("Exp")
