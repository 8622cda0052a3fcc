"""Trained opponents in JavaScript: the runtime that each kind of network takes, and its answers."""

from itertools import islice
from pathlib import Path

import numpy as np
import onnx
import pytest
import torch
from npm_package import ROOT, assert_same_as_python, save_for_the_runtime
from onnx import TensorProto, helper, numpy_helper
from sample_views import VIEW
from torch import nn
from views_everywhere import decisions_at

from eights.agents import load
from eights.train import export
from eights.train.networks.designed import DesignedNetwork
from eights.train.networks.exporting import opponent_onnx
from eights.train.settings import Settings

CHAMPION = ROOT / "models" / "crazy_eights.onnx"
WIDTH = 8


class FeedForward(nn.Module):
    """Three networks in one, since an export takes seconds: an MLP, a grid of cards and a transformer."""

    def __init__(self):
        super().__init__()
        self.mlp = nn.Sequential(nn.Linear(330, WIDTH), nn.GELU(), nn.BatchNorm1d(WIDTH), nn.Tanh())
        self.cell, self.norm = nn.Linear(3, WIDTH), nn.LayerNorm(WIDTH)
        self.event = nn.Embedding(66, WIDTH)
        self.transformer = nn.TransformerEncoderLayer(WIDTH, 2, WIDTH, batch_first=True)
        self.head = nn.Linear(52 * WIDTH, 59)

    def forward(self, observation, history):
        moves = history[..., 1] + 1
        lately = torch.zeros_like(observation).scatter_add(1, moves, torch.arange(64.0).expand_as(moves) / 64)
        times = nn.functional.one_hot(moves, 66).sum(1).float()
        cells = self.cell(torch.stack([observation[:, :52], lately[:, 1:53], times[:, 1:53]], -1))
        grid = cells.view(-1, 4, 13, WIDTH)
        table = self.mlp(observation) + self.transformer(self.event(moves))[:, -1]
        grid = self.norm(grid + grid.sum(1, keepdim=True) + grid.mean(2, keepdim=True) + table[:, None, None])
        logits, odds = self.head(grid.flatten(1)).split([58, 1], 1)
        return logits, odds.squeeze(1).sigmoid()


class Recurrent(nn.Module):
    def __init__(self):
        super().__init__()
        self.event, self.pairs = nn.Embedding(66, WIDTH), nn.Conv1d(3 * WIDTH, WIDTH, 2)
        self.gru, self.head = nn.GRU(WIDTH, WIDTH, batch_first=True), nn.Linear(330 + WIDTH, 59)

    def forward(self, observation, history):
        events = self.pairs(self.event(history + 1).flatten(2).transpose(1, 2)).transpose(1, 2)
        outputs = self.head(torch.cat([observation, self.gru(events)[1][0]], 1))
        return outputs[:, :58], outputs[:, 58].sigmoid()


@pytest.mark.parametrize("network", [FeedForward, Recurrent])
def test_a_users_network_reads_the_history_and_answers_as_in_python(node, tmp_path, network):
    source = str(tmp_path / "own.onnx")
    with torch.random.fork_rng(devices=[]):
        torch.manual_seed(0)
        export(network(), source, game="crazy_eights")
    views = list(islice(decisions_at({"game": "crazy_eights", "players": 3}), 12))
    forgotten = [view | {"history": None} for view in views]
    answers = node("advise", {"source": source, "views": views + forgotten})
    assert_same_as_python(views + forgotten, answers, source)

    easy = node("advise", {"source": source, "views": views, "options": {"level": "easy"}})
    in_python = [load(source, level="easy").advise(view).win_chance for view in views]
    assert [answer["win_chance"] for answer in easy] == pytest.approx(in_python, abs=1e-5)

    without_the_runtime = node("smallEntry", {"source": source, "view": views[0]})
    if network is FeedForward:
        assert without_the_runtime == answers[0]["move"]
    else:
        assert "needs onnxruntime-web, for the operator Conv" in without_the_runtime["error"]


@pytest.mark.parametrize("table", [{}, {"game": "black_jack"}, {"rules": "switch"}], ids=str)
def test_what_the_trainer_writes_today_runs_with_no_runtime(node, tmp_path, table):
    settings, source = Settings(**table), str(tmp_path / "opponent.onnx")
    with torch.random.fork_rng(devices=[]):
        torch.manual_seed(0)
        Path(source).write_bytes(opponent_onnx(DesignedNetwork(settings), settings, {}))
    views = list(islice(decisions_at({"game": "crazy_eights"} | table), 10))
    assert node("smallEntry", {"source": source, "view": views[0]}) in views[0]["legal"]
    assert_same_as_python(views, node("advise", {"source": source, "views": views}), source)


def test_a_file_with_other_operators_runs_on_the_runtime_which_the_small_entry_lacks(node, tmp_path):
    save_for_the_runtime(other := tmp_path / "other.onnx")
    assert_same_as_python([VIEW], node("advise", {"source": str(other), "views": [VIEW]}))
    assert node("smallEntry", {"source": str(CHAMPION), "view": VIEW}) == load("champion").act(VIEW)
    refusal = node("smallEntry", {"source": str(other), "view": VIEW})["error"]
    assert 'for the operator Cos: run `npm install onnxruntime-web`, and import load from "eights"' in refusal


def test_a_session_is_released_by_dispose_by_a_refusal_and_by_the_collector(node, tmp_path):
    save_for_the_runtime(source := tmp_path / "other.onnx")
    save_for_the_runtime(misfit := tmp_path / "misfit.onnx", game="black_jack")
    found = node("disposing", {"source": str(source), "misfit": str(misfit), "view": VIEW})
    assert found["counts"] == {"loaded": 1, "disposed": 0, "refused": 0, "dropped": 0}
    assert found["before"] == load("champion").act(VIEW)
    assert "disposed of" in found["after"]["error"]


def save_with_value(path, nodes, **constants):
    """The champion, with a chance of winning that `nodes` work out from `held`, the size of its hand."""
    model = onnx.load(CHAMPION)
    (last,) = (each for each in model.graph.node if each.output == ["value"])
    last.output[0] = "unused"
    constants["of_hand"] = np.float32(np.arange(330) < 54)
    model.graph.initializer.extend(numpy_helper.from_array(np.array(v), k) for k, v in constants.items())
    model.graph.node.extend([helper.make_node("MatMul", ["observation", "of_hand"], ["held"]), *nodes])
    onnx.save(model, path)
    return str(path)


def test_a_network_that_divides_by_the_size_of_its_hand_keeps_its_chance(node, tmp_path):
    source = save_with_value(tmp_path / "own.onnx", [helper.make_node("Reciprocal", ["held"], ["value"])])
    (answer,) = node("advise", {"source": source, "views": [VIEW]})
    assert answer["win_chance"] == 1 / len(VIEW["hand"])


def test_integers_that_outgrow_a_double_in_some_position_are_handed_on(node, tmp_path):
    nodes = [
        helper.make_node("Cast", ["held"], ["cards"], to=TensorProto.INT64),
        helper.make_node("Mul", ["cards", "large"], ["huge"]),
        helper.make_node("Add", ["huge", "just_one"], ["odd"]),
        helper.make_node("Sub", ["odd", "huge"], ["one_again"]),
        helper.make_node("Cast", ["one_again"], ["value"], to=TensorProto.FLOAT),
    ]
    source = save_with_value(tmp_path / "own.onnx", nodes, large=2**50, just_one=1)
    larger = VIEW | {"hand": [*VIEW["hand"], "2C", "4C", "5C", "6C", "7C"], "hand_sizes": [2, 9]}
    assert node("smallEntry", {"source": source, "view": VIEW}) in VIEW["legal"]
    assert "for integers beyond 2 ** 53" in node("smallEntry", {"source": source, "view": larger})["error"]
    assert node("advise", {"source": source, "views": [larger]})[0]["win_chance"] == 1
