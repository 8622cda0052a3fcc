"""`load`, with small opponent files written here, whose every answer is known."""

import pickle
import subprocess
import sys
from importlib.resources import files
from pathlib import Path

import numpy as np
import onnx
import pytest
from opponent_files import write_opponent
from playing import position

from eights.agents import Agent, load
from eights.engine import MOVES, Batch, Game
from eights.engine.batch import tables_of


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


@pytest.mark.parametrize(
    ("options", "chance"),
    [
        ({"match": False}, 1),
        ({"match": True}, 0.5),
        ({"match": False, "rules": {"cover": "7"}}, 0.5),
    ],
)
def test_a_move_that_wins_a_single_hand_at_once_is_certain(opponent, options, chance):
    view = position("crazy_eights", "7H | 4D", "5H", **options).view(0)
    assert load(opponent).advise(view).win_chance == chance


def test_in_a_batch_only_a_winning_move_that_is_advised_is_certain(tmp_path):
    table = {"match": False, "rules": "draw_one"}
    games = [position("crazy_eights", f"{hand} | 4D", "5H", **table) for hand in ("7H", "7H 9C")]
    batch, agent = Batch.from_games(games), load("hoarder")
    own_values = agent._predict(tables_of(batch), np.arange(2)).win_chances
    assert own_values[0] < 1
    assert agent.advise_batch(batch)[1].tolist() == [1, own_values[1]]

    model = onnx.load(files("eights.models") / "hoarder.onnx")
    next(node for node in model.graph.node if "move_logits" in node.output).output[0] = "liked"
    model.graph.node.append(onnx.helper.make_node("Neg", ["liked"], ["move_logits"]))
    onnx.save(model, tmp_path / "contrary.onnx")
    advice = load(tmp_path / "contrary.onnx").advise(games[0].view(0))
    assert advice.move == "draw"
    assert advice.win_chance < 1
    assert load(tmp_path / "contrary.onnx").advise_batch(batch)[1][0] < 1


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
        ({"game": "whist"}, "its metadata names no game"),
        ({"format_version": "2"}, "its format_version is '2', but it has no `history` input"),
        ({"format_version": "3"}, "its format_version is '3'; this release reads 1 and 2"),
        ({"feature_version": "4"}, "its feature_version is '4'; this release reads 1, 2 and 3"),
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


def test_a_file_is_tried_only_on_positions_that_a_game_can_reach(opponent, view):
    """Its value is NaN for an empty hand, and its logits cannot be had for a part of a card."""
    model, make = onnx.load(opponent), onnx.helper.make_node
    constants = {"in_hand": np.float32(np.arange(330) < 54)[:, None], "one": np.ones((1, 1), np.float32)}
    model.graph.initializer.extend(
        onnx.numpy_helper.from_array(each, name) for name, each in constants.items()
    )
    next(node for node in model.graph.node if "value" in node.output).output[0] = "half"
    next(node for node in model.graph.node if "logits" in node.output).output[0] = "masked"
    model.graph.node.extend(
        [
            make("MatMul", ["observation", "in_hand"], ["held"]),
            make("Div", ["half", "held"], ["value"]),
            make("Ceil", ["held"], ["whole"]),
            make("Greater", ["whole", "held"], ["is_broken"]),
            make("Cast", ["is_broken"], ["place"], to=onnx.TensorProto.INT64),
            make("GatherND", ["one", "place"], ["ones"]),
            make("Mul", ["masked", "ones"], ["logits"]),
        ]
    )
    onnx.save(model, opponent)
    agent = load(opponent)
    assert agent.advise(view).win_chance == pytest.approx(0.5 / 3)
    assert not agent._network._row_by_row


def test_the_files_of_the_first_release_answer_many_tables_at_once():
    for game in ("crazy_eights", "black_jack"):
        assert not load(
            Path(__file__).parents[1] / f"released/stored/{game}/opponent.onnx"
        )._network._row_by_row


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


@pytest.mark.parametrize("name", ["crazy_eights", "black_jack", "house_rules", "hoarder"])
def test_a_shipped_file_passes_the_trial_that_it_is_spared(name):
    file = load(files("eights.models") / f"{name}.onnx")._network
    assert (file._outputs, file._row_by_row) == (["logits", "value"], False)
