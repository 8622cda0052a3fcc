"""The JavaScript package's own ONNX reader and operators, held against onnxruntime on graphs of one node."""

import json

import numpy as np
import pytest
from npm_package import PACKAGE, run
from onnx import TensorProto, helper, numpy_helper

from eights.agents.networks.opponent_file import session_for

IN_NODE = """
import { text } from "node:stream/consumers";
import { readModel } from "./src/onnx/model.js";
import { OPERATORS } from "./src/onnx/operators.js";
import { Lacking } from "./src/onnx/tensor.js";
const outcome = (hex) => {
  try {
    const { shape, data } = readModel(Buffer.from(hex, "hex")).graph({}).out;
    return { shape, data: [...data].map(String), type: data.constructor.name };
  } catch (error) {
    return error instanceof Lacking ? "needs the runtime" : error.name;
  }
};
console.log(JSON.stringify([Object.keys(OPERATORS), JSON.parse(await text(process.stdin)).map(outcome)]));
"""
TYPES = {"float32": "Float32Array", "int64": "Float64Array", "bool": "Uint8Array"}
FAR = np.iinfo(np.int64).max
RANDOM = np.random.default_rng(0)


def floats(*shape):
    """With ties and zeros among them."""
    return np.float32(RANDOM.integers(-4, 5, shape) * 0.7)


def ints(values):
    return np.array(values, np.int64)


SHAPE_PAIRS = [((2, 3), (2, 3)), ((2, 1, 3), (4, 1)), ((), (3,)), ((3, 1), (1, 3)), ((0, 3), (1,)), ((), ())]
COMPARISONS = ("Less", "LessOrEqual", "Greater", "GreaterOrEqual", "Equal")
CUBE = floats(2, 3, 4)
CASES = [
    *(
        (name, [floats(*a), floats(*b)], {})
        for name in ("Add", "Sub", "Mul", "Div", "Min", "Max", *COMPARISONS)
        for a, b in SHAPE_PAIRS
    ),
    *((name, [ints([7, -7, 2**40]), ints(2)], {}) for name in ("Add", "Mul", "Div", "Less", "Equal")),
    *((name, [CUBE, floats(4), floats(3, 1)], {}) for name in ("Min", "Max")),
    *((name, [CUBE], {}) for name in ("Relu", "Sigmoid", "Exp", "Log", "Min", "Transpose", "Shape")),
    *((name, [CUBE], {}) for name in ("Neg", "Abs", "Sqrt", "Reciprocal", "Tanh", "Erf", "Identity")),
    *((name, [CUBE], given) for name in ("LeakyRelu", "Elu") for given in ({}, {"alpha": 0.3})),
    *(("Pow", [CUBE, power], {}) for power in (np.float32(0.5), ints(3))),
    *(("Clip", [CUBE, *ends], {}) for ends in ([np.float32(-1)], [None, np.float32(1)], np.float32([-1, 1]))),
    *(("Pow", [ints([2, 3, 10]), power], {}) for power in (np.float32(0.5), ints(-1), ints(3))),
    ("ReduceMean", [ints([[1, 2], [-1, -2]]), ints([1])], {}, 18),
    ("ScatterElements", [np.array([True, False]), ints([0, 0]), np.ones(2, bool)], {"reduction": "add"}, 18),
    ("Min", [ints([FAR, 3]), ints(FAR)], {}),
    ("Clip", [ints([-1, 5]), ints(0)], {}),
    ("IsNaN", [np.float32([0, np.nan, np.inf])], {}),
    ("Not", [CUBE > 0], {}),
    *((name, [CUBE > 0, floats(3, 1) > 0], {}) for name in ("And", "Or")),
    ("Where", [floats(3, 1) > 0, CUBE, floats()], {}),
    ("Where", [floats(3) > 0, ints([1, 2, 3]), ints(-1)], {}),
    *(
        ("Cast", [source], {"to": to})
        for source in (CUBE, CUBE > 0, ints([-2, 0, 300]))
        for to in (TensorProto.FLOAT, TensorProto.INT64, TensorProto.BOOL)
    ),
    *(("ReduceSum", [CUBE, ints(axes)], {"keepdims": k}) for axes in ([0], [-1], [2, 0], []) for k in (0, 1)),
    ("ReduceSum", [CUBE], {}),
    ("ReduceSum", [CUBE], {"noop_with_empty_axes": 1}),
    ("ReduceSum", [floats(0, 3), ints([0])], {}),
    *(("ReduceMin", [CUBE], given) for given in ({}, {"axes": [1]}, {"axes": [0, -1], "keepdims": 0})),
    *(
        (name, [CUBE, *axes], given, 18)
        for name in ("ReduceMin", "ReduceMax", "ReduceMean")
        for axes, given in (([], {}), ([ints([1])], {}), ([ints([0, -1])], {"keepdims": 0}))
    ),
    *(("ArgMax", [CUBE], given) for given in ({}, {"axis": -1, "keepdims": 0}, {"select_last_index": 1})),
    ("Shape", [CUBE], {"start": 1, "end": -1}),
    *(("Reshape", [CUBE, ints(shape)], {}) for shape in ([-1], [0, -1], [4, 0, 2], [1, -1, 6])),
    ("Reshape", [floats(1), ints([])], {}),
    ("Reshape", [floats(0, 3), ints([-1, 3, 1])], {}),
    ("Reshape", [floats(0, 3), ints([3, 0])], {"allowzero": 1}),
    *(("Squeeze", [floats(1, 3, 1), *axes], {}) for axes in ([], [ints([-1])])),
    *(("Unsqueeze", [CUBE, ints(axes)], {}) for axes in ([-1], [3, 0], [-2, 1])),
    ("Tile", [CUBE, ints([2, 1, 3])], {}),
    *(
        ("ConstantOfShape", [ints([2, 3])], given)
        for given in ({}, {"value": numpy_helper.from_array(ints([7]))})
    ),
    *(("Range", list(ends), {}) for ends in (ints([2, 9, 3]), ints([2, 1, 1]), np.float32([1, -1, -0.5]))),
    ("Split", [CUBE, ints([1, 3])], {"axis": -1}),
    ("Split", [CUBE], {}),
    ("Split", [CUBE], {"axis": 1, "num_outputs": 2}, 18),
    ("Pad", [CUBE, ints([0, 1, -1, 1, -1, 2])], {}),
    ("Pad", [CUBE, ints([1, 2]), np.float32(9), ints([-2])], {"mode": "constant"}, 18),
    ("Transpose", [CUBE], {"perm": [1, 2, 0]}),
    *(("Expand", [floats(3, 1), ints(shape)], {}) for shape in ([2, 3, 4], [1, 5], [1], [1, 1, 1])),
    ("Slice", [CUBE, ints([1, -2]), ints([FAR, -1])], {}),
    ("Slice", [CUBE, ints([1]), ints([9]), ints([-1])], {}),
    ("Slice", [CUBE, ints([2]), ints([1]), ints([1])], {}),
    ("Slice", [CUBE, ints([0, 0]), ints([2, 3]), None, ints([1, 2])], {}),
    ("Slice", [CUBE, ints([-1, 9]), ints([-FAR, 0]), ints([2, 1]), ints([-3, -1])], {}),
    ("Concat", [CUBE, floats(2, 0, 4), floats(2, 1, 4)], {"axis": -2}),
    ("Concat", [ints([1]), ints([2, 3])], {"axis": 0}),
    *(
        ("Gather", [CUBE, ints(places)], given)
        for places in (1, [-1, 0, 0], [[0], [1]], [])
        for given in ({}, {"axis": 1}, {"axis": -1})
    ),
    ("ScatterElements", [floats(5), ints([3, -1]), floats(2)], {}),
    ("ScatterElements", [CUBE, ints([[[2, 0], [-2, 1]], [[0, 1], [1, 2]]]), floats(2, 2, 2)], {"axis": 1}),
    *(
        ("ScatterElements", [floats(5), ints([3, -2, 0]), np.float32([2, -3, 1])], {"reduction": join}, 18)
        for join in ("add", "mul", "min", "max")
    ),
    ("GatherElements", [CUBE, ints([[[2, 0], [-2, 1]], [[0, 1], [1, 2]]])], {"axis": 1}),
    *(("Softmax", [CUBE * 50], given) for given in ({}, {"axis": 0}, {"axis": -2})),
    ("LayerNormalization", [CUBE, floats(4)], {}, 17),
    ("LayerNormalization", [CUBE, floats(3, 4), floats(3, 4)], {"axis": 1, "epsilon": 0.1}, 18),
    *(
        ("BatchNormalization", [source, floats(3), floats(3), floats(3), abs(floats(3))], {"epsilon": 0.1})
        for source in (CUBE, floats(2, 3))
    ),
    *(("NonZero", [source], {}) for source in (CUBE, floats(3, 5) > 0, floats(3) > 9)),
    *(
        ("MatMul", [floats(*a), floats(*b)], {})
        for a, b in (
            ((2, 3), (3, 4)),
            ((0, 3), (3, 4)),
            ((3,), (3, 4)),
            ((2, 3), (3,)),
            ((3,), (3,)),
            ((3,), (2, 3, 4)),
            ((5, 2, 3), (3, 4)),
            ((2, 3), (5, 3, 4)),
            ((2, 1, 2, 3), (5, 3, 4)),
        )
    ),
    ("Gemm", [floats(2, 3), floats(3, 4)], {}),
    ("Gemm", [floats(2, 3), floats(4, 3), floats(4)], {"transB": 1}),
    ("Gemm", [floats(3, 2), floats(3, 4), floats(2, 1)], {"transA": 1, "alpha": 0.5, "beta": -2.0}),
]


def model_of(operator, inputs, attributes, opset=15):
    names = ["" if value is None else f"in{place}" for place, value in enumerate(inputs)]
    constants = [numpy_helper.from_array(np.asarray(v), n) for v, n in zip(inputs, names, strict=True) if n]
    outputs = ["first", "out"] if operator == "Split" else ["out"]
    node = helper.make_node(operator, names, outputs, **attributes)
    graph = helper.make_graph([node], "one", [], [helper.make_empty_tensor_value_info("out")], constants)
    return helper.make_model(graph, ir_version=8, opset_imports=[helper.make_opsetid("", opset)])


def in_javascript(files):
    given = json.dumps([file.hex() for file in files])
    return json.loads(run("node", "--input-type=module", "-e", IN_NODE, cwd=PACKAGE, given=given))


def test_every_operator_gives_what_onnxruntime_gives():
    files = [model_of(*case).SerializeToString() for case in CASES]
    operators, outcomes = in_javascript(files)
    assert set(operators) == {case[0] for case in CASES}
    for case, file, outcome in zip(CASES, files, outcomes, strict=True):
        (wanted,) = session_for(file).run(None, {})
        assert isinstance(outcome, dict), case
        assert (outcome["type"], tuple(outcome["shape"])) == (TYPES[wanted.dtype.name], wanted.shape), case
        assert list(map(float, outcome["data"])) == pytest.approx(
            wanted.ravel().astype(float), abs=1e-5, nan_ok=True
        ), case


def test_any_other_graph_is_left_to_the_runtime():
    not_raw = model_of("Relu", [CUBE], {})
    not_raw.graph.initializer[0].CopyFrom(helper.make_tensor("in0", TensorProto.FLOAT, [1], [1.0]))
    models = [
        model_of("Cos", [CUBE], {}),
        model_of("Relu", [CUBE], {"domain": "com.example"}),
        model_of("Relu", [CUBE], {}, opset=19),
        model_of("Pad", [CUBE, ints([1] * 6)], {"mode": "edge"}),
        model_of("Relu", [np.float16(CUBE)], {}),
        model_of("Cast", [CUBE], {"to": TensorProto.INT32}),
        model_of("Mul", [ints(3**20), ints(3**19)], {}),
        model_of("Equal", [ints(2**60), ints(2**60 + 1)], {}),
        not_raw,
    ]
    assert set(in_javascript([model.SerializeToString() for model in models])[1]) == {"needs the runtime"}


def test_a_file_that_is_cut_short_is_never_run():
    whole = model_of("Relu", [CUBE], {}).SerializeToString()
    outcomes = in_javascript([whole[:length] for length in range(len(whole))])[1]
    assert set(outcomes) == {"RangeError", "needs the runtime"}
