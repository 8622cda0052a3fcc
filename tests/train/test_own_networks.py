"""A user's torch module in the trainer: what it is given, what is refused, and that no file names code."""

import json
import runpy
from pathlib import Path

import numpy as np
import pytest
import torch
from torch import nn
from training import ROLLOUT, TINY, checkpoint_in, contents, flags, ppo_for, refusal, same_tensors

from eights.agents import load
from eights.agents.networks.opponent_file import OpponentFile
from eights.agents.user_code import named_object
from eights.arena import evaluate
from eights.cli import main
from eights.engine import MOVES, Batch, Game
from eights.train import train
from eights.train.folder.starting import restored_network
from eights.train.settings import Settings

EXAMPLES = Path(__file__).parents[2] / "examples"
HISTORY_NETWORK = f"{EXAMPLES / 'history_network.py'}:HistoryNetwork"


class Net(nn.Module):
    """A linear network. `spoil` changes its answer, given the observations too."""

    def __init__(
        self, observation_size, action_count, spoil=lambda logits, value, _: (logits, value.sigmoid())
    ):
        super().__init__()
        self.logits, self.value = nn.Linear(observation_size, action_count), nn.Linear(observation_size, 1)
        self.spoil = spoil

    def forward(self, observation):
        return self.spoil(self.logits(observation), self.value(observation), observation)


def spoiled(spoil):
    return lambda *sizes: Net(*sizes, spoil)


@pytest.fixture(scope="module")
def history_run(tmp_path_factory):
    """The folder of a run of the example that reads the history, at a mix of tables and rivals."""
    folder = tmp_path_factory.mktemp("history")
    settings = TINY | {"game": "both", "players": "2,5", "calls": "manual", "eval_games": 10}
    arguments = ["--network", HISTORY_NETWORK, "--against", "self", "--against", "tips", "--out", str(folder)]
    assert main(["train", *arguments, *flags(**settings, decisions=ROLLOUT)]) == 0
    return folder


def test_the_supplied_mlp_learns_and_resumes_with_no_flag(tmp_path):
    train(
        tmp_path,
        network="MLP",
        game="black_jack",
        seed=1,
        tables=256,
        steps=24,
        decisions=200_000,
        eval_games=0,
    )
    opponent = train(tmp_path, resume=True, decisions=210_000)
    assert evaluate(opponent, "random", 3000, game="black_jack", seed=2).ci95[0] > 0.58


def test_a_file_that_reads_the_history_plays_as_its_module_from_batches_and_from_views(history_run):
    checkpoint, opponent = checkpoint_in(history_run), history_run / "opponent.onnx"
    make = runpy.run_path(str(EXAMPLES / "history_network.py"))["HistoryNetwork"]
    network, agent = restored_network(checkpoint, checkpoint.settings, make), load(opponent)
    batch = Batch(size=40, players=3, rules="switch", seed=1)
    for _ in range(20):
        batch.step(agent.act_batch(batch))

    with torch.no_grad():
        logits = network.forward(network.observe(batch)).logits
    np.testing.assert_allclose(agent.advise_batch(batch)[0][batch.action_mask], logits, atol=1e-4)
    assert [agent.act(batch.view(row)) for row in range(40)] == [
        MOVES[each] for each in agent.act_batch(batch)
    ]
    assert OpponentFile.at(opponent).metadata["format_version"] == "2"
    assert [point.games for point in checkpoint.counters.curve] == [10] * len(checkpoint.counters.curve) != []


def test_no_file_names_code_so_the_network_must_be_given_again(history_run, tmp_path, capsys):
    before = contents(history_run)
    for command in (
        ["train", "--out", history_run, "--resume"],
        ["export", history_run, "--out", tmp_path / "new.onnx"],
        ["train", "--config", history_run / "settings.toml", "--out", tmp_path / "run"],
    ):
        assert "HistoryNetwork" in (line := refusal(capsys, *command))
        assert "give it again as network" in line
    (tmp_path / "mine.toml").write_text(f"network = {json.dumps(HISTORY_NETWORK)}")
    assert "never names code" in refusal(capsys, "train", "--config", tmp_path / "mine.toml")
    assert "of another shape" in refusal(
        capsys, "train", "--out", history_run, "--resume", "--network", "mlp"
    )
    assert contents(history_run) == before
    assert not any(str(EXAMPLES).encode() in content for content in before.values() if content)


def test_with_its_network_a_run_exports_again(history_run, tmp_path):
    out = tmp_path / "new.onnx"
    assert main(["export", str(history_run), "--out", str(out), "--network", HISTORY_NETWORK]) == 0
    view = Game(rules={}, seed=1).view(Game(rules={}, seed=1).turn)
    assert load(out).advise(view) == load(history_run / "opponent.onnx").advise(view)


@pytest.mark.parametrize(
    ("network", "cause"),
    [
        (
            spoiled(lambda logits, value, _: (logits[:, 1:], value.sigmoid())),
            r"logits have shape \(256, 63\)",
        ),
        (spoiled(lambda logits, *_: logits), "it gives only logits"),
        (spoiled(lambda logits, value, _: (logits, value - 5)), "which is not from 0 to 1"),
        (spoiled(lambda logits, value, _: (logits, 0.5 + value / 9)), "end it in a sigmoid"),
        (spoiled(lambda logits, *_: (logits, logits.sigmoid())), "not one number for each observation"),
        (spoiled(lambda logits, value, _: (logits / 0, value.sigmoid())), "not finite"),
        (spoiled(lambda logits, value, _: (logits.detach(), value.sigmoid().detach())), "has no gradient"),
        (spoiled(lambda logits, value, _: (logits - logits.mean(0), value.sigmoid())), "each row by itself"),
        (
            spoiled(lambda logits, value, seen: (logits if seen.sum() > 0 else -logits, value.sigmoid())),
            "cannot export",
        ),
        (spoiled(lambda logits, *_: logits.missing), r"AttributeError.*\(test_own_networks.py, line \d+\)"),
        (lambda: Net(1, 1), r"\(330, 64\) failed: TypeError"),
        (lambda *_: None, "must make a torch module"),
        (Net(330, 64), "such as its class"),
        ("absent.py:Net", "there is no file absent.py"),
        ("absent.module:Net", "No module named 'absent'"),
        (f"{EXAMPLES / 'card_network.py'}:Cards", "has no attribute 'Cards'"),
        ("resnet", "give mlp, file.py:Name or package.module:Name"),
    ],
)
def test_a_network_that_cannot_serve_is_refused_before_any_training(network, cause, tmp_path):
    with pytest.raises(ValueError, match=cause):
        train(tmp_path / "run", network=network, **TINY)
    assert not contents(tmp_path)


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"width": 32}, "width is a setting of the default network"),
        ({"init": "champion"}, "only from a checkpoint of it"),
        ({"algo": "sb3"}, "is a setting of algo ppo"),
    ],
)
def test_a_setting_that_would_not_act_on_it_is_refused(settings, cause, tmp_path):
    with pytest.raises(ValueError, match=cause):
        train(tmp_path / "run", network=Net, **settings)


def one_update(make, **changes):
    """The network after an update, and its weights before."""
    settings = Settings(**TINY | changes, network_name="Net")
    ppo = ppo_for(settings, make)
    network = ppo.network
    before = {name: tensor.clone() for name, tensor in network.module.state_dict().items()}
    ppo.update(ppo.collect_rollout(), 0)
    return network, before


def test_dropout_is_off_and_batch_statistics_and_frozen_weights_stay_as_they_are():
    def make(*sizes):
        network = Net(*sizes)
        network.logits = nn.Sequential(network.logits, nn.Dropout(0.5), nn.BatchNorm1d(sizes[1]))
        network.value.bias.requires_grad_(False)
        network.unused = nn.Linear(2, 2, bias=False)
        return network

    (network, before), (again, _) = one_update(make), one_update(make)
    after = network.module.state_dict()
    assert same_tensors(after, again.module.state_dict())
    changed = {name for name in after if not after[name].equal(before[name])}
    assert changed == {"logits.0.weight", "logits.0.bias", "logits.2.weight", "logits.2.bias", "value.weight"}


@pytest.mark.parametrize(
    ("example", "table"),
    [
        ("card_network.py:CardNetwork", {"game": "crazy_eights"}),
        ("card_network.py:CardNetwork", {"game": "both", "rules": "random", "tables": 1024}),
        ("critic_network.py:CriticNetwork", {"game": "uno", "players": 10}),
        ("history_network.py:HistoryNetwork", {"game": "uno", "players": 10}),
    ],
)
def test_an_example_network_learns_at_any_table(example, table, monkeypatch):
    monkeypatch.setattr("eights.engine.compiling.threads.thread_count", lambda: 2)
    network, before = one_update(named_object(str(EXAMPLES / example)), **table)
    unchanged = {name for name, weight in network.module.state_dict().items() if weight.equal(before[name])}
    assert {name for name in unchanged if not name.startswith(("all_seeing", "other_moves"))} == set()
    assert "all_seeing.card.weight" not in unchanged
