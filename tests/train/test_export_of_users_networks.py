import warnings

import onnx
import pytest
import torch

from eights.agents import load
from eights.agents.networks.opponent_file import OpponentFile
from eights.arena import evaluate
from eights.engine import OBSERVATION_SIZE, Game
from eights.train import export

VIEW = Game.from_position(hands=[["2H", "3H", "8S"], ["KS"]], top="9H").view(0)


class WithSecondOutput(torch.nn.Module):
    def __init__(self, second):
        super().__init__()
        self.logits, self.second = torch.nn.Linear(OBSERVATION_SIZE, 58), second

    def forward(self, observations):
        logits = self.logits(observations)
        return logits, self.second(logits)


class Recurrent(torch.nn.Module):
    def __init__(self):
        super().__init__()
        self.memory = torch.nn.GRU(OBSERVATION_SIZE, 58)

    def forward(self, observations):
        return self.memory(observations)[0]


class Centred(torch.nn.Linear):
    def forward(self, observations):
        return super().forward(observations - observations.mean(0))


@pytest.fixture
def path(tmp_path):
    return tmp_path / "opponent.onnx"


def test_a_chance_of_winning_is_served_from_a_file_that_old_runtimes_open(path):
    export(WithSecondOutput(lambda logits: logits[:, :1].sigmoid()), path, game="crazy_eights")
    assert 0 < load(path).advise(VIEW).win_chance < 1
    model = onnx.load(path)
    onnx.checker.check_model(model)
    assert model.ir_version == onnx.helper.find_min_ir_version_for(model.opset_import) == 8


def test_none_as_a_second_output_leaves_the_value_out(path):
    with warnings.catch_warnings(action="error", category=UserWarning):
        export(WithSecondOutput(lambda logits: None), path, game="crazy_eights")
    assert load(path).advise(VIEW).win_chance is None


@pytest.mark.parametrize(
    ("second", "fault"),
    [
        (lambda logits: 0 * logits[:, 0] - 3, "it gave -3"),
        (lambda logits: logits[:, 0] * torch.nan, "it gave nan"),
        (lambda logits: logits.sigmoid(), "it is not one number"),
    ],
)
def test_a_second_output_that_is_no_chance_is_left_out_with_a_warning(second, fault, path):
    with pytest.warns(UserWarning, match=f"no chance of winning: {fault}"):
        export(WithSecondOutput(second), path, game="crazy_eights")
    assert load(path).advise(VIEW).win_chance is None


def test_a_gru_that_is_traced_with_a_fixed_batch_is_refused(path):
    with pytest.raises(ValueError, match="nothing was written"):
        export(Recurrent(), path, game="crazy_eights")
    assert not path.exists()


def test_a_network_that_mixes_its_rows_is_refused(path):
    network = Centred(OBSERVATION_SIZE, 58)
    with pytest.raises(ValueError, match="each row by itself"):
        export(network, path, game="crazy_eights")
    assert not path.exists()


def test_logits_that_are_not_numbers_are_refused(path):
    network = torch.nn.Linear(OBSERVATION_SIZE, 58)
    network.bias.data[:] = torch.nan
    with pytest.raises(ValueError, match="not finite"):
        export(network, path, game="crazy_eights")
    assert not path.exists()


def test_a_network_for_house_rules_plays_any_table_of_its_game(path):
    network = torch.nn.Linear(Game(rules="mau_mau").observation(0).size, 64)
    with pytest.raises(ValueError, match="must map 330 features to 58 logits"):
        export(network, path, game="crazy_eights")
    with pytest.raises(ValueError, match="bad rules"):
        export(network, path, game="crazy_eights", rules={"skips": "Q"})
    assert not path.exists()

    export(network, path, game="crazy_eights", rules="mau_mau")
    assert OpponentFile.at(path).metadata["feature_version"] == "2"
    assert evaluate(path, "random", 2, seed=0).table["rules"] == Game(rules="mau_mau").view(0)["house_rules"]
    for rules in ("switch", "standard"):
        assert evaluate(path, "random", 10, match=False, rules=rules, seed=0).games == 10
    with pytest.raises(ValueError, match="plays crazy_eights, not black_jack"):
        evaluate(path, game="black_jack", rules={})


@pytest.mark.parametrize("table", [{"game": "uno"}, {"game": "crazy_eights", "players": 8}], ids=str)
def test_a_network_for_copies_or_many_seats_plays_there(table, path):
    export(torch.nn.Linear(Game(**table).observation(0).size, 64), path, **table)
    assert OpponentFile.at(path).metadata["feature_version"] == "3"
    assert evaluate(path, "random", 8, match=False, seed=0, **table).games == 8
