"""However a file has been changed, it is one policy: a batch gets what its graph gives each table alone."""

from importlib.resources import files

import numpy as np
import onnx
import pytest
from onnx import helper, numpy_helper
from onnxruntime.quantization import quantize_dynamic

from eights.agents import load
from eights.agents.networks.opponent_file import OpponentFile, session_for
from eights.engine import Batch

SHIPPED = files("eights.models")
TABLES = {"crazy_eights": {}, "black_jack": {"game": "black_jack"}, "hoarder": {"game": "uno"}}


def with_more_after(name, operation, operand):
    """A change that passes the value `name` through one more node. The operand is an array or a name."""

    def change(model):
        graph, second = model.graph, operand
        if not isinstance(operand, str):
            second = "operand"
            graph.initializer.append(numpy_helper.from_array(np.asarray(operand, np.float32), second))
        place = next(place for place, node in enumerate(graph.node) if name in node.output)
        graph.node[place].output[0] = "before"
        graph.node.insert(place + 1, helper.make_node(operation, ["before", second], [name]))

    return change


def strip_value_info(model):
    del model.graph.value_info[:]


def change_a_constant_of_the_encoder(model):
    third = next(each for each in model.graph.initializer if each.raw_data == np.float32(3).tobytes())
    third.raw_data = np.float32(0.5).tobytes()


def let_the_value_read_the_observation(model):
    with_more_after("value", "Mul", "mean")(model)
    model.graph.node.insert(
        0, helper.make_node("ReduceMean", ["observation"], ["mean"], axes=[1], keepdims=0)
    )


def assert_is_one_policy(path, table):
    batch, agent, graph = Batch(size=60, seed=1, **table), load(path), session_for(path.read_bytes())
    for _ in range(9):
        batch.step(load("random", seed=1).act_batch(batch))
    logits, chances = agent.advise_batch(batch)
    for row, (observation, mask) in enumerate(zip(batch.observation, batch.action_mask, strict=True)):
        alone = graph.run(None, {"observation": observation[None], "action_mask": mask[None]})
        np.testing.assert_allclose(logits[row, mask], alone[0][0, mask], atol=1e-3)
        assert chances[row] in (pytest.approx(alone[1][0], abs=1e-4), 1)
    assert agent.act_batch(batch).tolist() == logits.argmax(axis=1).tolist()


@pytest.mark.parametrize(
    ("change", "is_compiled"),
    [
        (with_more_after("logits", "Add", np.arange(58) % 7 * 5), False),
        (with_more_after("positions", "Mul", 0.5), False),
        (with_more_after("moves", "Add", 0.5), False),
        (change_a_constant_of_the_encoder, False),
        (let_the_value_read_the_observation, False),
        (with_more_after("move_logits", "Mul", -1), True),
        (with_more_after("value", "Mul", 0.5), True),
        (strip_value_info, True),
    ],
)
def test_an_edited_file_plays_as_its_graph_says(change, is_compiled, tmp_path):
    model = onnx.load(SHIPPED / "crazy_eights.onnx")
    change(model)
    onnx.save(model, path := tmp_path / "edited.onnx")
    assert_is_one_policy(path, {})
    assert (OpponentFile.at(path).compiled_path is not None) == is_compiled


@pytest.mark.parametrize("name", TABLES)
def test_a_quantised_file_answers_each_table_whatever_the_others_are(name, tmp_path):
    quantize_dynamic(onnx.load(SHIPPED / f"{name}.onnx"), path := tmp_path / "quantised.onnx")
    assert_is_one_policy(path, TABLES[name])


@pytest.mark.parametrize("name", [*TABLES, "house_rules"])
def test_the_shipped_files_take_the_compiled_path(name):
    assert OpponentFile.at(SHIPPED / f"{name}.onnx").compiled_path
