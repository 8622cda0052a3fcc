"""Short seeded runs that really learn, and the files that they leave."""

import contextlib
import io
import json
import sys
from pathlib import Path

import numpy as np
import pytest
import torch
from PIL import Image
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator
from training import TINY, checkpoint_in, contents, flags, refusal

from eights.agents import load
from eights.agents.networks.opponent_file import OpponentFile
from eights.arena import evaluate
from eights.cli import main
from eights.engine import OBSERVATION_SIZE, Batch
from eights.engine.validation import read_toml
from eights.train import export, train
from eights.train.folder.starting import restored_network
from eights.train.settings import parse_settings

SHORT = {"seed": 1, "tables": 512, "steps": 24}


@pytest.fixture(scope="module")
def black_jack(tmp_path_factory):
    """The folder of a run of `eights train`."""
    folder = tmp_path_factory.mktemp("black_jack") / "my run"
    arguments = ["--game", "Black Jack", "--decisions", "250000", *flags(**SHORT, eval_games=200)]
    with contextlib.redirect_stdout(io.StringIO()) as printed:
        assert main(["train", "--out", str(folder), *arguments]) == 0
    assert printed.getvalue() == f"{folder / 'opponent.onnx'}\n"
    return folder


@pytest.fixture(scope="module")
def crazy_eights(tmp_path_factory):
    """The folder of a best response to a file, with the opponent that `eights export` made of it."""
    folder = tmp_path_factory.mktemp("crazy_eights")
    rival = Path(__file__).parents[2] / "models" / "crazy_eights.onnx"
    train(folder, **TINY | {"game": "crazy_eights"}, against=str(rival), decisions=1000).write_bytes(b"")
    assert main(["export", str(folder), "--out", str(folder / "opponent.onnx"), "--force"]) == 0
    return folder


@pytest.fixture(params=["black_jack", "crazy_eights"])
def folder(request):
    return request.getfixturevalue(request.param)


def test_a_short_run_of_self_play_beats_greedy(black_jack):
    result = evaluate(black_jack / "opponent.onnx", "greedy", 4000, game="black_jack", seed=2)
    assert result.ci95[0] > 0.6


def test_a_best_response_beats_the_agent_that_it_trained_against(tmp_path):
    opponent = train(tmp_path, **SHORT, length="hand", against="greedy", decisions=150_000, eval_games=0)
    result = evaluate(opponent, "greedy", 6000, match=False, seed=2)
    assert result.ci95[0] > 0.53


def test_the_value_is_a_chance_of_winning(black_jack):
    batch, agent = Batch("black_jack", size=2000, seed=3), load(black_jack / "opponent.onnx")
    for _ in range(30):
        batch.step(agent.act_batch(batch))
    _, chance = OpponentFile.at(black_jack / "opponent.onnx").run(batch.observation, batch.action_mask)
    seat, outcome = batch.turn.copy(), np.full(batch.size, np.nan)
    while np.isnan(outcome).any():
        rewards, done = batch.step(agent.act_batch(batch))
        outcome = np.where(done & np.isnan(outcome), rewards[np.arange(batch.size), seat] > 0, outcome)
    for part in np.array_split(np.argsort(chance), 3):
        assert outcome[part].mean() == pytest.approx(chance[part].mean(), abs=0.1)
    assert np.corrcoef(chance, outcome)[0, 1] > 0.2


def test_the_folder_holds_the_settings_the_logs_and_the_curve(black_jack):
    checkpoint = checkpoint_in(black_jack)
    assert parse_settings(read_toml(black_jack / "settings.toml")) == checkpoint.settings
    assert 250_000 <= checkpoint.counters.decisions < 250_000 + 512 * 24
    assert Image.open(black_jack / "learning_curve.png").size == (840, 480)

    log = EventAccumulator(str(black_jack / "tensorboard")).Reload()
    curve = checkpoint.counters.curve
    assert curve[-1].decisions == log.Scalars("train/entropy")[-1].step == checkpoint.counters.decisions
    logged = [event.value for event in log.Scalars("eval/win_rate")]
    assert logged == pytest.approx([point.win_rate for point in curve])


@pytest.mark.parametrize("size", [1, 2, 64, 1000])
def test_the_export_matches_torch(folder, size):
    checkpoint = checkpoint_in(folder)
    network = restored_network(checkpoint, checkpoint.settings, None)
    batch, agent = Batch(checkpoint.settings.game, size, players=3, seed=size), load("random", seed=0)
    for _ in range(10):
        batch.step(agent.act_batch(batch))

    exported = OpponentFile.at(folder / "opponent.onnx").run(batch.observation, batch.action_mask)
    with torch.no_grad():
        logits, value_logit, *_ = network.forward(network.observe(batch))
    np.testing.assert_allclose(exported[0][batch.action_mask], logits, atol=1e-4, rtol=0)
    np.testing.assert_allclose(exported[1], value_logit.sigmoid(), atol=1e-4, rtol=0)
    assert (exported[0][~batch.action_mask] == -1e9).all()


def test_the_export_says_how_it_was_trained_and_holds_no_local_path(folder):
    checkpoint, content = checkpoint_in(folder), (folder / "opponent.onnx").read_bytes()
    metadata = OpponentFile.at(folder / "opponent.onnx").metadata
    training = json.loads(metadata["training"])
    assert metadata["game"] == training["settings"]["game"] == checkpoint.settings.game
    assert (training["decisions"], training["settings"]["seed"]) == (checkpoint.counters.decisions, 1)
    for local in (folder.parent, Path(__file__).parents[2], sys.prefix, "site-packages", "encoder.py"):
        assert str(local).encode() not in content


def test_a_best_response_to_the_other_games_opponent_is_refused(black_jack, tmp_path, capsys):
    line = refusal(capsys, "train", "--out", tmp_path / "run", "--against", black_jack / "opponent.onnx")
    assert "black_jack" in line
    assert "crazy_eights" in line
    assert not contents(tmp_path)


@pytest.mark.parametrize(
    ("source", "out", "cause"),
    [
        ("checkpoint.safetensors", "checkpoint.safetensors", "--out must name an .onnx file"),
        ("checkpoint.safetensors", "absent/new.onnx", "there is no folder"),
        ("absent.safetensors", "new.onnx", "there is no checkpoint"),
        ("tensorboard", "new.onnx", "there is no checkpoint"),
        ("opponent.onnx", "new.onnx", "is not a checkpoint"),
        ("checkpoint.safetensors", "opponent.onnx", "already exists; choose another --out, or give --force"),
    ],
)
def test_a_bad_export_changes_nothing(black_jack, source, out, cause, capsys):
    before = contents(black_jack)
    assert cause in refusal(capsys, "export", black_jack / source, "--out", black_jack / out)
    assert contents(black_jack) == before


@pytest.mark.parametrize(("inputs", "outputs"), [(OBSERVATION_SIZE, 64), (10, 58)])
def test_a_network_of_the_wrong_shape_is_refused(inputs, outputs, tmp_path):
    with pytest.raises(ValueError, match=f"must map {OBSERVATION_SIZE} features to 58 logits"):
        export(torch.nn.Linear(inputs, outputs), tmp_path / "new.onnx", game="crazy_eights")
    assert not contents(tmp_path)
