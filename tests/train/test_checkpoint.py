"""The checkpoint's format, and what `--resume` refuses."""

import hashlib
import json

import pytest
import safetensors.torch
import torch
from training import ROLLOUT, TINY, checkpoint_in, contents, refusal

from eights.cli import main
from eights.train import train


@pytest.fixture
def folder(tmp_path):
    train(tmp_path, **TINY, decisions=ROLLOUT)
    return tmp_path


def write_version_1(folder, tensors=None, **changes):
    """Write a checkpoint as the manual describes it, with none of the trainer's code."""
    tensors = tensors or checkpoint_in(folder).tensors
    point = {"decisions": 100, "seconds": 0.5, "games": 10, "win_rate": 0.5, "ci95": [0.2, 0.8]}
    header = {
        "format": "eights-checkpoint",
        "version": 1,
        "feature_version": 1,
        "settings": TINY | {"decisions": 1000 + ROLLOUT},
        "counters": {"decisions": 1000, "seconds": 2.5, "curve": [point]},
    }
    text = json.dumps(header | changes)
    digest = hashlib.sha256(text.encode())
    for name in sorted(tensors):
        digest.update(f"{name} torch.float32 {tuple(tensors[name].shape)}".encode())
        digest.update(tensors[name].numpy().tobytes())
    metadata = {"eights": text, "sha256": digest.hexdigest()}
    safetensors.torch.save_file(tensors, folder / "checkpoint.safetensors", metadata)


def edit(change):
    def damage(folder):
        path = folder / "checkpoint.safetensors"
        path.write_bytes(change(path.read_bytes()))

    return damage


def test_version_1_resumes(folder):
    write_version_1(folder)
    train(folder, resume=True)
    counters = checkpoint_in(folder).counters
    assert (counters.decisions, counters.curve[0].ci95) == (1000 + ROLLOUT, (0.2, 0.8))


def test_an_earlier_releases_settings_keep_their_meaning(folder):
    pack = ["2", "3", "4", "5", "6", "7S", "7s"]
    write_version_1(folder, settings=TINY | {"rules": [{"Pack": pack}], "promise_breakers": 0.2})
    settings = checkpoint_in(folder).settings
    assert (settings.feature_version, settings.draw_budget) == (2, "none")
    assert settings.first_kind.in_force.changes() == {"pack": pack[:-1]}


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (edit(lambda _: b""), "is damaged"),
        (edit(lambda whole: whole[:-1]), "is damaged"),
        (edit(lambda whole: whole[:-1] + bytes([whole[-1] ^ 1])), "do not match its checksum"),
        (edit(lambda whole: whole.replace(b'seed\\":1', b'seed\\":2')), "do not match its checksum"),
        (edit(lambda _: safetensors.torch.save({"a": torch.ones(1)})), "is not a checkpoint of Eights"),
        (lambda folder: torch.save({}, folder / "checkpoint.safetensors"), "is not a checkpoint"),
        (lambda folder: (folder / "checkpoint.safetensors").unlink(), "there is no checkpoint"),
        (lambda folder: write_version_1(folder, version=2, counters=[]), "version 2; this release reads 1"),
        (
            lambda folder: write_version_1(folder, feature_version=4),
            "feature_version 4; this release reads 1, 2, 3",
        ),
        (lambda folder: write_version_1(folder, {"network.a": torch.ones(1)}), "a network of another shape"),
    ],
)
def test_a_damaged_checkpoint_is_refused_and_left_as_it_is(folder, damage, cause, capsys):
    damage(folder)
    before = contents(folder)
    assert cause in refusal(capsys, "train", "--out", folder, "--resume")
    assert cause in refusal(capsys, "export", folder, "--out", folder / "new.onnx")
    assert contents(folder) == before


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("--resume --game crazy_eights", "is a run of black_jack, not of crazy_eights"),
        ("--resume --players 2-3", "players = [2], not [2, 3]"),
        ("--resume --calls manual", "was trained with calls"),
        ("--resume --seed 2", "seed = 1, not 2"),
        ("--resume --set tables=64", "tables = 32, not 64"),
        ("--resume --against greedy", "was trained with against"),
        ("--resume --algo sb3", "not of sb3"),
        ("--resume --decisions 100", f"has already had {ROLLOUT} decisions"),
        ("", "is not an empty folder"),
        ("--algo sb3", "is not an empty folder"),
    ],
)
def test_an_earlier_run_is_never_overwritten_by_another(folder, arguments, cause, capsys):
    before = contents(folder)
    assert cause in refusal(capsys, "train", "--out", folder, *arguments.split())
    assert contents(folder) == before


def test_a_resumed_run_checks_the_device_that_it_saved(folder, monkeypatch, capsys):
    write_version_1(folder, settings=TINY | {"device": "cuda", "decisions": 1001})
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    assert "needs an NVIDIA GPU" in refusal(capsys, "train", "--out", folder, "--resume")
    train(folder, resume=True, device="cpu")
    assert checkpoint_in(folder).counters.decisions == 1000 + ROLLOUT


def test_resuming_may_restate_the_settings_and_a_finished_run_only_exports(exports, folder):
    restated = ["--config", str(folder / "settings.toml"), "--calls", "auto", "--single-hand"]
    assert main(["train", "--out", str(folder), "--resume", *restated]) == 0
    assert [export["decisions"] for export in exports] == [ROLLOUT, ROLLOUT]
