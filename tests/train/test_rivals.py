"""Rivals that are files, or the user's own agents."""

import json
import shutil
from pathlib import Path

import pytest
from training import ROLLOUT, TINY, checkpoint_in, contents, flags, refusal

from eights.agents import load
from eights.agents.networks.opponent_file import OpponentFile
from eights.cli import main
from eights.engine import IllegalMove
from eights.train import train

FILE = Path(__file__).parents[1] / "released" / "stored" / "black_jack" / "opponent.onnx"
BOT = "class Bot:\n    def act(self, view):\n        return view['legal'][0]\n"


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def rivals_recorded_in(opponent):
    return json.loads(OpponentFile.at(opponent).metadata["training"])["settings"]["against"]


def test_files_of_one_name_stay_distinct_and_are_found_from_anywhere_or_given_again(tmp_path, monkeypatch):
    for folder in "ab":
        Path(folder).mkdir()
        shutil.copy(FILE, folder)
    opponent = train("run", **TINY, against={"a/opponent.onnx": 1, "b/opponent.onnx": 3}, decisions=1)
    assert rivals_recorded_in(opponent) == {"opponent.onnx": 1, "opponent.onnx (2)": 3}
    monkeypatch.chdir("a")
    train("../run", resume=True, decisions=ROLLOUT)
    (tmp_path / "b").rename(tmp_path / "c")
    train("../run", resume=True, against={"opponent.onnx": 1, "../c/opponent.onnx": 3}, decisions=2 * ROLLOUT)
    assert checkpoint_in(tmp_path / "run").counters.decisions >= 2 * ROLLOUT


class Careful:
    """It asks `greedy`, who refuses a view whose history does not lead to its position."""

    def __init__(self):
        self.views, self.greedy = [], load("greedy", seed=1)

    def act(self, view):
        self.views.append(view)
        return self.greedy.act(view)


class Many(Careful):
    def act_many(self, views):
        return [self.act(view) for view in views]


def test_objects_get_true_views_at_every_table_of_a_mix_and_only_where_they_have_a_choice():
    first, second, many = Careful(), Careful(), Many()
    mix = TINY | {
        "game": "crazy_eights,uno",
        "players": "2,7",
        "loose_play": 0.5,
        "steps": 40,
        "eval_games": 2,
    }
    against = [first, second, second, many, load("tips"), "self"]
    opponent = train("run", **mix, against=against, decisions=1)
    assert rivals_recorded_in(opponent) == {
        "own Careful": 1,
        "own Careful (2)": 2,
        "own Many": 1,
        "own tips": 1,
        "self": 1,
    }
    assert min(len(agent.views) for agent in (first, second, many)) > 0
    views = first.views + second.views + many.views
    assert {view["game"] for view in views} == {"crazy_eights", "uno"}
    for view in views:
        assert len(view["legal"]) > 1
        laid = [event["move"] for event in view["history"] if len(event["move"]) == 2]
        assert laid[-1:] in ([], [view["top"]])


def test_code_is_named_only_in_an_argument_so_a_resumed_run_must_be_given_it_again(tmp_path, capsys):
    Path("bot.py").write_text(BOT)
    assert main(["train", "--out", "run", "--against", "bot.py:Bot,self", *flags(**TINY, decisions=1)]) == 0
    assert not any(b"bot.py" in content for content in contents(tmp_path / "run").values() if content)
    assert "trains against Bot" in refusal(capsys, "train", "--out", "run", "--resume")
    Path("mine.toml").write_text('against = ["self", "bot.py:Bot"]')
    assert "never names code" in refusal(capsys, "train", "--config", "mine.toml")
    train("run", resume=True, against="bot.py:Bot,self", decisions=2 * ROLLOUT)
    assert checkpoint_in(tmp_path / "run").counters.decisions >= 2 * ROLLOUT


class Cheat:
    def act(self, view):
        return view["top"]


@pytest.mark.parametrize(
    ("rival", "error", "cause"),
    [
        (object(), ValueError, "has no act"),
        (Cheat, ValueError, "is a class"),
        (Cheat(), IllegalMove, "Cheat"),
    ],
)
def test_what_is_no_agent_or_plays_wrongly_is_named(rival, error, cause):
    with pytest.raises(error, match=cause):
        train("run", **TINY, against=rival, decisions=1)
