"""`load`, with small opponent files written here, whose every answer is known."""

import pickle
import subprocess
import sys

import numpy as np
import onnx
import pytest
from onnx import TensorProto, helper, numpy_helper
from playing import position

from eights.agents import Agent, load
from eights.agents.opponent_file import metadata_for
from eights.engine import MOVES, OBSERVATION_SIZE, Batch, Game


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
    inputs = [
        helper.make_tensor_value_info("observation", TensorProto.FLOAT, [batch, features]),
        helper.make_tensor_value_info("action_mask", TensorProto.BOOL, [batch, actions]),
    ]
    outputs = [helper.make_tensor_value_info(name, TensorProto.FLOAT, None) for name in ("logits", "value")]
    tensors = [numpy_helper.from_array(np.asarray(array), name) for name, array in weights.items()]
    graph = helper.make_graph(nodes, "opponent", inputs, outputs[: 1 + value], tensors)
    model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 18)], ir_version=9)
    helper.set_model_props(model, metadata_for(["crazy_eights"], 1, "written for a test") | metadata)
    onnx.save(model, path)
    return path


@pytest.fixture
def opponent(tmp_path):
    return write_opponent(tmp_path / "opponent.onnx")


@pytest.fixture
def view():
    return position("crazy_eights", "6H 7H 2S | 4D", "5H").view(0)


@pytest.mark.parametrize("name", ["random", "greedy", "Greedy", " RANDOM\r\n"])
def test_a_name_in_any_case_gives_an_agent(name):
    agent = load(name, seed=0)
    assert isinstance(agent, Agent)
    assert agent.name == name.strip().lower()


@pytest.mark.parametrize("name", ["gready", "", "greedy.py"])
def test_an_unknown_name_is_refused_with_the_known_ones(name):
    with pytest.raises(ValueError, match=r"unknown agent .*random, greedy.*\.onnx"):
        load(name)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"agent": None}, "a name or the path"),
        ({"agent": "random", "seed": -1}, "seed"),
        ({"agent": "greedy", "temperature": 1}, "greedy has none"),
        *(({"agent": "champion", "temperature": wrong}, "temperature") for wrong in (-1, 101, np.nan, "hot")),
    ],
)
def test_a_wrong_argument_is_refused(arguments, cause):
    with pytest.raises(ValueError, match=cause):
        load(**arguments)


@pytest.mark.parametrize("as_path", [str, lambda path: path])
def test_a_file_plays_its_best_legal_move(opponent, view, as_path):
    assert load(as_path(opponent)).act(view) == "7H"


def test_a_file_plays_every_table_of_a_large_batch(opponent):
    batch = Batch(size=2100, players=3, seed=1)
    assert np.array_equal(load(opponent).act_batch(batch), (batch.action_mask * np.arange(58)).argmax(axis=1))


def test_advice_gives_probabilities_and_the_value_if_there_is_one(opponent, view, tmp_path):
    advice = load(opponent).advise(view | {"legal": ["6h", "7♥"]})
    assert (advice.move, advice.win_chance) == ("7♥", 0.5)
    assert advice.probabilities == pytest.approx({"6h": 1 / (1 + np.e), "7♥": np.e / (1 + np.e)})
    assert load(write_opponent(tmp_path / "plain.onnx", value=False)).advise(view).win_chance is None


def test_a_temperature_samples_the_policy_from_the_seed(opponent, view):
    agent, twin = (load(opponent, seed=1, temperature=2) for _ in range(2))
    moves = [agent.act(view) for _ in range(500)]
    assert moves.count("7H") / 500 == pytest.approx(1 / (1 + np.exp(-1 / 2)), abs=0.07)
    assert [twin.act(view) for _ in range(30)] == moves[:30]


def test_a_card_is_laid_where_house_rules_offer_a_draw(opponent, view):
    assert MOVES.index("draw") > MOVES.index("7H")  # So the file itself prefers the draw.
    assert load(opponent).act(view | {"legal": ["draw", "6H", "7H"]}) == "7H"


def test_at_a_house_table_a_version_1_file_never_draws_by_choice_and_leaves_new_moves_to_greedy(opponent):
    game = position("crazy_eights", "6H 7H 6C 6D | 4D", "5H", rules={"draw_by_choice": True, "sets": True})
    assert load(opponent).act(game.view(0)) == "7H"
    game.play("6H")
    assert {load(opponent, seed).act(game.view(0)) for seed in range(20)} == {"6C", "6D"}


def test_a_loaded_opponent_can_be_pickled_and_outlives_its_file(opponent, view):
    agent = load(opponent)
    opponent.unlink()
    assert pickle.loads(pickle.dumps(agent)).act(view) == "7H"


def test_an_opponent_refuses_the_other_game(opponent):
    game = Game("black_jack", seed=1)
    with pytest.raises(ValueError, match="plays crazy_eights, not black_jack"):
        load(opponent).act(game.view(game.turn))
    with pytest.raises(ValueError, match="plays crazy_eights, not black_jack"):
        load(opponent).act_batch(Batch("black_jack", size=2))


@pytest.mark.parametrize(
    ("flaw", "cause"),
    [
        ({"format": "other"}, "its metadata names no game"),
        ({"game": "uno"}, "its metadata names no game"),
        ({"format_version": "2"}, "its format_version is '2'"),
        ({"feature_version": "3"}, "its feature_version is '3'"),
        ({"game": "black_jack"}, "it does not take batches of black_jack"),
        ({"features": 10}, "it does not take batches"),
        ({"batch": 1}, "it does not take batches"),
    ],
)
def test_a_model_that_is_no_opponent_is_refused(tmp_path, flaw, cause):
    with pytest.raises(ValueError, match=f"flawed.onnx is not an Eights opponent: {cause}"):
        load(write_opponent(tmp_path / "flawed.onnx", **flaw))


@pytest.mark.parametrize("damage", [lambda _: b"", lambda model: model[:999], lambda _: pickle.dumps([1])])
def test_a_file_that_is_no_model_is_refused_quietly(opponent, damage, capfd):
    opponent.write_bytes(damage(opponent.read_bytes()))
    with pytest.raises(ValueError, match="not a whole, self-contained ONNX model"):
        load(opponent)
    assert capfd.readouterr() == ("", "")


def test_a_missing_file_or_a_folder_is_refused(tmp_path):
    (tmp_path / "folder.onnx").mkdir()
    for name in ("absent.onnx", "folder.onnx"):
        with pytest.raises(ValueError, match=f"there is no file .*{name}"):
            load(tmp_path / name)


def test_a_network_that_has_diverged_is_reported(tmp_path, view):
    path = write_opponent(tmp_path / "nan.onnx", bias=np.full(58, np.nan, np.float32))
    with pytest.raises(ValueError, match="not a finite number"):
        load(path).act(view)


def test_loading_never_imports_torch(opponent):
    program = (
        "import sys; from eights.agents import load; load(sys.argv[1]); assert 'torch' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", program, opponent], check=True)


def test_a_setting_follows_the_name():
    assert load("Champion@Easy").level == "easy"
    assert load("champion@0.25").temperature == 0.25
    assert load("ismcts@50").simulations == 50


@pytest.mark.parametrize(
    ("name", "settings", "cause"),
    [
        ("champion@hardest", {}, "easy, medium, hard or a temperature"),
        ("ismcts@many", {}, "whole number of simulations"),
        ("greedy@0.5", {}, "temperature is for learned opponents"),
        ("champion@easy", {"temperature": 1}, "already has a setting"),
    ],
)
def test_a_wrong_setting_is_refused(name, settings, cause):
    with pytest.raises(ValueError, match=cause):
        load(name, **settings)
