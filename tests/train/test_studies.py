"""What a study needs of a run: mixes of rivals as they are typed, snapshots, and `curve.csv`."""

import csv
import json
import shutil

import numpy as np
import pytest
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator
from training import ROLLOUT, TINY, checkpoint_in

from eights.agents.networks.opponent_file import OpponentFile
from eights.engine.validation import read_toml
from eights.train import train
from eights.train.settings import parse_settings


def curve_in(folder):
    return list(csv.DictReader((folder / "curve.csv").read_text().splitlines()))


def snapshots_in(folder):
    """The decisions that each had learned from, by its name."""
    files = sorted(folder.glob("snapshots/*"))
    return {file.name: json.loads(OpponentFile.at(file).metadata["training"])["decisions"] for file in files}


@pytest.mark.parametrize(
    ("against", "mix", "rival"),
    [
        (None, None, "greedy"),
        ("tips", {"tips": 1}, "tips"),
        (" Self, tips,self ,", {"self": 2, "tips": 1}, "tips"),
        (
            ["champion@easy", "tips,random"],
            {"champion@easy": 1, "tips": 1, "random": 1},
            "champion@easy",
        ),
        ({"self": 0.5, "random": 0, "tips": 2}, {"self": 0.5, "tips": 2}, "tips"),
        ("self", {"self": 1}, "greedy"),
        ("old, best.onnx", {"old, best.onnx": 1}, "old, best.onnx"),
        (["old, best.onnx", "./old, best.onnx", "self"], {"old, best.onnx": 2, "self": 1}, "old, best.onnx"),
        ("old, best.onnx@0.5", {"old, best.onnx@0.5": 1}, "old, best.onnx@0.5"),
    ],
)
def test_a_mix_of_rivals_as_people_give_it(against, mix, rival, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "old, best.onnx").touch()
    settings = parse_settings({"against": against})
    assert (settings.without_folders().against, settings.curve_rivals_name) == (mix, rival)
    assert settings.draw_budget == 1
    (tmp_path / "settings.toml").write_text(settings.as_toml())
    assert parse_settings(read_toml(tmp_path / "settings.toml")) == settings


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"against": {"tips": -1}}, "against.tips: Input should be greater than or equal to 0"),
        ({"against": {"tips": "many"}}, "against.tips: must be a number"),
        ({"against": {"tips": 0}}, "at least one agent"),
        ({"draw_budget": "few"}, 'draw_budget: give a number from 0 to 1000 or "none"'),
        ({"draw_budget": -1}, "draw_budget: give a number"),
    ],
)
def test_a_bad_mix_or_budget_is_named(settings, cause):
    with pytest.raises(ValueError, match=cause):
        parse_settings(settings)


def test_every_seeds_points_fall_at_the_same_counts(tmp_path):
    for seed in (1, 2):
        settings = TINY | {"seed": seed, "eval_games": 1, "against": "random,self"}
        train(tmp_path / str(seed), **settings, decisions=1200)
    first, second = curve_in(tmp_path / "1"), curve_in(tmp_path / "2")
    for curve in (first, second):
        assert [int(row["decisions"]) for row in curve] == [300, 600, 900, 1200]
        assert all(0 <= int(row["decisions_made"]) - int(row["decisions"]) < ROLLOUT for row in curve)
    assert [row["decisions_made"] for row in first] != [row["decisions_made"] for row in second]
    assert float(first[-1]["win_rate"]) == checkpoint_in(tmp_path / "1").counters.curve[-1].win_rate


def test_a_short_run_is_not_mostly_measuring(tmp_path):
    train(tmp_path, **TINY | {"eval_games": 2}, decisions=1200)
    assert [int(row["decisions"]) for row in curve_in(tmp_path)] == [600, 1200]


def test_snapshots_fall_at_even_steps_and_a_longer_budget_adds_to_them(tmp_path):
    train(tmp_path, **TINY, decisions=4 * ROLLOUT, snapshots=2)
    assert snapshots_in(tmp_path) == {"001.onnx": 2 * ROLLOUT, "002.onnx": 4 * ROLLOUT}
    assert curve_in(tmp_path) == []
    train(tmp_path, resume=True, decisions=6 * ROLLOUT)
    assert snapshots_in(tmp_path) == {f"00{number}.onnx": 2 * number * ROLLOUT for number in (1, 2, 3)}


def test_a_budget_of_minutes_also_leaves_every_snapshot_and_a_last_point(tmp_path):
    train(tmp_path, **TINY | {"eval_games": 10}, minutes=0.003, snapshots=3)
    assert len(snapshots_in(tmp_path)) == 3
    assert int(curve_in(tmp_path)[-1]["decisions"]) == checkpoint_in(tmp_path).counters.decisions


def test_a_resumed_run_has_only_its_own_snapshots(tmp_path):
    train(tmp_path, **TINY, decisions=ROLLOUT, snapshots=1)
    for lost in ("002.onnx", "003.onnx"):  # As a run leaves them that is killed after its last checkpoint.
        shutil.copy(tmp_path / "snapshots" / "001.onnx", tmp_path / "snapshots" / lost)
    train(tmp_path, resume=True, decisions=2 * ROLLOUT)
    assert snapshots_in(tmp_path) == {"001.onnx": ROLLOUT, "002.onnx": 2 * ROLLOUT}


def test_a_callback_is_given_each_updates_metrics_and_false_stops_the_run(tmp_path, exports):
    seen = []

    def callback(progress):
        seen.append(progress)
        return np.False_ if len(seen) == 3 else None

    assert train(tmp_path, **TINY | {"eval_games": 2}, decisions=4 * ROLLOUT, callback=callback).is_file()
    assert [progress.decisions / ROLLOUT for progress in seen] == [1, 2, 3]
    assert checkpoint_in(tmp_path).counters.decisions == exports[-1]["decisions"] == 3 * ROLLOUT
    assert [progress.metrics["learning_rate"] for progress in seen] == pytest.approx([3e-3, 2.25e-3, 1.5e-3])
    assert ["win_rate" in progress.metrics for progress in seen] == [False, True, False]
    log = EventAccumulator(str(tmp_path / "tensorboard")).Reload()
    for name in ("approx_kl", "clip_fraction", "explained_variance", "draw_price"):
        assert log.Scalars(f"train/{name}")[0].value == pytest.approx(seen[0].metrics[name])


def test_a_callbacks_exception_is_raised_once_the_run_is_saved_and_exported(tmp_path):
    def prune(_progress):
        raise LookupError("pruned")

    with pytest.raises(LookupError, match="pruned"):
        train(tmp_path, **TINY, decisions=4 * ROLLOUT, callback=prune)
    assert checkpoint_in(tmp_path).counters.decisions == ROLLOUT
    assert (tmp_path / "opponent.onnx").is_file()
