"""Settings from flags and files, and their table in the manual."""

import json
import re
import subprocess
import sys
from pathlib import Path

import pytest
import torch
from training import TINY, checkpoint_in, contents, flags, refusal

from eights.cli import main
from eights.engine.validation import read_toml
from eights.train import train
from eights.train.settings import Settings, parse_settings


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_the_manual_lists_every_setting_with_its_default():
    page = (Path(__file__).parents[2] / "docs" / "training.md").read_text("utf-8")
    section = page.partition("\n## Settings\n")[2].partition("\n## ")[0]
    listed = dict(re.findall(r"^\| `(\w+)` \| (.*?) \|", section, re.MULTILINE))
    assert list(listed) == list(Settings.model_fields)
    for name, value in Settings().as_data().items():
        if value != [] and name != "seed":  # The manual has words for those.
            assert json.loads(listed[name].strip("`")) == value, name


@pytest.mark.parametrize(
    ("typed", "players"),
    [
        ("3", (3,)),
        (3, (3,)),
        ("2-4", (2, 3, 4)),
        (" 2 – 3, 2", (2, 3, 2)),
        ("2,4-3", (2, 3, 4)),
        ([4, 2], (4, 2)),
    ],
)
def test_a_mix_as_people_type_it(typed, players):
    assert parse_settings({"players": typed}).players == players


def test_flags_override_a_file_saved_on_windows_and_the_run_saves_both():
    lines = ["# Mine", 'game = "black_jack"', 'players = "2-3"', "minutes = 60", "tables = 64", "clip = 0.1"]
    lines += ["promise_breakers = 0.2"]  # A setting that there once was.
    Path("mine.toml").write_text("\n".join(lines), encoding="utf-8-sig", newline="\r\n")
    arguments = ["--config", "mine.toml", "--decisions", "1", "--set", "eval-games = 0", *flags(tables=16)]
    assert main(["train", "--out", "run", *arguments]) == 0
    saved = read_toml(Path("run/settings.toml"))
    expected = {"game": "black_jack", "players": [2, 3], "clip": 0.1, "decisions": 1, "tables": 16}
    assert expected.items() <= saved.items()
    assert "minutes" not in saved

    assert main(["train", "--out", "again", "--config", "run/settings.toml"]) == 0
    first, again = (checkpoint_in(Path(name)).tensors for name in ("run", "again"))
    assert all(first[name].equal(again[name]) for name in first)


def test_each_run_without_out_gets_a_new_folder(monkeypatch):
    monkeypatch.setattr("time.strftime", lambda *_: "same-second")
    folders = [train(**TINY, decisions=1).parent for _ in range(2)]
    assert folders == [Path("runs/black_jack-same-second"), Path("runs/black_jack-same-second-2")]


def test_a_run_killed_before_it_saved_anything_leaves_its_folder_usable(tmp_path):
    for name in (".lock", ".checkpoint.safetensors.partial"):
        (tmp_path / name).touch()
    train(tmp_path, **TINY, decisions=1)
    assert checkpoint_in(tmp_path).counters.decisions


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("--set widht=64", "unknown setting 'widht'"),
        ("--set promise_breakers=0.2", "unknown setting 'promise_breakers'"),
        ("--set network=mlp", "never names code"),
        ("--set out=here", "unknown setting 'out'"),
        ("--set tables", "--set takes a name, = and a value"),
        ("--set tables=many", "tables: Input should be a valid integer"),
        ("--set tables=1", "tables: Input should be greater"),
        ("--set tables=200000 --set steps=1000", "tables × steps must be at most"),
        ("--set learning_rate=nan", "learning_rate: "),
        ("--minutes 0", "minutes: "),
        ("--minutes inf", "minutes: "),
        ("--decisions -5", "decisions: "),
        ("--minutes 1 --decisions 5", "give one"),
        ("--seed -1", "seed: "),
        ("--game poker", "game: each must be crazy_eights or black_jack or uno or both, not 'poker'"),
        ("--players 2-11", "players in crazy_eights must be a whole number from 2 to 10, not 11"),
        ("--game uno --set house_observation=2", "house_observation must be 3"),
        ("--game uno,black_jack --rules mau_mau", "the preset mau_mau is a form of crazy_eights"),
        ("--game uno,crazy_eights --rule packs=2", "uno always has its own pack"),
        ("--rules mau_maw", "unknown preset 'mau_maw'; the nearest is mau_mau"),
        ("--rules draw_one,notes.txt", "notes.txt is not TOML"),
        ("--rules switch --game black_jack", "the preset switch is a form of crazy_eights"),
        ("--rule skipp=8", "unknown key 'skipp'; the nearest is skip"),
        ("--rules random --rule deal=40 --players 3", "deal: 40 cards each"),
        ("--rules mau_mau --rule deal=6 --players 2-6", "deal: 6 cards each for 6 players"),
        ("--algo sb3 --rules random", "not a mix"),
        ("--init absent.onnx", "there is no file absent.onnx"),
        ("--init absent", "init: there is no file absent"),
        ("--init notes.txt", "is not a checkpoint"),
        ("--init champion --set width=24", "leave width out"),
        ("--players two", "players[0]: "),
        ("--calls manual", "calls is an option of black_jack"),
        ("--game black_jack --length match", "black_jack is always one hand"),
        ("--single-hand --length match", "give one of them"),
        ("--algo dqn", "algo: "),
        ("--algo sb3 --against greedy", "against is a setting of algo ppo"),
        ("--algo sb3 --players 2-3", "not a mix"),
        ("--against nobody", "unknown agent 'nobody'"),
        ("--against absent.onnx", "there is no file absent.onnx"),
        ("--against notes.txt", "is not an Eights opponent"),
        ("--device tpu", "device: "),
        ("--device cuda", "needs an NVIDIA GPU"),
        ("--config absent.toml", "absent.toml"),
        ("--config notes.txt", "notes.txt is not TOML"),
        ("--out notes.txt", "is not an empty folder"),
        ("--resume", "resume needs out"),
        ("--resume --out absent", "there is no checkpoint"),
    ],
)
def test_a_mistake_is_named_in_one_line_before_any_work(arguments, cause, tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    Path("notes.txt").write_text("Not settings.")
    before = contents(tmp_path)
    assert cause in refusal(capsys, "train", *arguments.split())
    assert contents(tmp_path) == before


@pytest.mark.parametrize(
    "arguments", ["train", "export run --out new.onnx", "export model.zip --out new.onnx"]
)
def test_without_the_extra_one_line_says_how_to_get_it(arguments, tmp_path):
    program = "import sys; sys.modules['torch'] = None; from eights.cli import main; sys.exit(main())"
    done = subprocess.run([sys.executable, "-c", program, *arguments.split()], capture_output=True, text=True)
    (line,) = done.stderr.splitlines()
    assert done.returncode == 1
    assert "pip install '.[train]'" in line
    assert not contents(tmp_path)
