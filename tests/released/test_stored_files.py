"""What the releases wrote, in `stored/`, opens whole. `expected.json` is what they made of it.

`crazy_eights` and `black_jack` are from `f352ffe`, `house` from `cccafb3`, and the rest from `d26018f`.
Records and results are written in their newest version, so the version that they had is not pinned.
"""

import json
import shutil
import subprocess
import tomllib
from pathlib import Path

import numpy as np
import onnxruntime
import pytest
from released.runs import SPELLED

from eights.agents import load
from eights.arena import exploitability, review, tournament
from eights.cli import main
from eights.engine import MOVES, Game, Memory, history_of, observe

STORED = Path(__file__).with_name("stored")
every_game = pytest.mark.parametrize("game", ["crazy_eights", "black_jack", "house"])
every_run = pytest.mark.parametrize("game", ["crazy_eights", "black_jack", "house", "own_network"])


def stored(*path):
    return json.loads(STORED.joinpath(*path).read_text())


def with_the_keys_of(released, data):
    """A format may gain keys within its version."""
    if isinstance(released, dict):
        return {key: with_the_keys_of(value, data[key]) for key, value in released.items()}
    if isinstance(released, list):
        return [with_the_keys_of(*pair) for pair in zip(released, data, strict=True)]
    return data


def naming_its_network(game):
    return [f"--network={STORED / game / 'network.py'}:Network"] if game == "own_network" else []


def assert_gives_the_released_outputs(opponent, game):
    session = onnxruntime.InferenceSession(opponent)
    assert session.get_modelmeta().custom_metadata_map["feature_version"] == ("2" if game == "house" else "1")
    for case in stored(game, "expected.json")["decisions"]:
        legal = [MOVES.index(move) for move in case["view"]["legal"]]
        mask = np.isin(np.arange(64 if game in ("black_jack", "house") else 58), legal)
        inputs = {"observation": observe(case["view"])[None], "action_mask": mask[None]}
        if game == "own_network":
            inputs["history"] = history_of(case["view"])[None].astype(np.int64)
        logits, value = session.run(["logits", "value"], inputs)
        assert logits[0, legal] == pytest.approx(case["logits"], abs=1e-4)
        assert value.item() == pytest.approx(case["value"], abs=1e-4)


@pytest.mark.parametrize("path", sorted(STORED.glob("*/record*.json")), ids=lambda path: path.parent.name)
def test_a_record_replays_and_is_written_again_as_it_was(path):
    game, name = path.parent.name, path.stem
    replayed = Game.from_record((STORED / game / f"{name}.json").read_bytes())
    assert replayed.last_hand == stored(game, "expected.json")[name]
    assert replayed.record() | {"version": None} == stored(game, f"{name}.json") | {"version": None}
    assert main(["replay", str(STORED / game / f"{name}.json")]) == 0


@every_game
def test_a_tournament_is_written_as_it_was(game, tmp_path):
    def released_keys(entry):
        return {
            key: entry[key] for key in entry.keys() - {"version", "hands", "forfeits", "forfeits_against"}
        }

    def rounded(path):
        text = path.read_text()
        return json.loads(text, parse_float=lambda number: round(float(number), 2), object_hook=released_keys)

    table = {"rules": SPELLED["mau_mau"], "match": False} if game == "house" else {"game": game}
    tournament(["random", "greedy"], 60, **table, seed=4, workers=1).save(tmp_path)
    released = rounded(STORED / game / "tournament.json")
    assert with_the_keys_of(released, rounded(tmp_path / "tournament.json")) == released


def test_a_review_has_the_keys_that_it_had():
    released = stored("house", "review.json")
    today = review(STORED / "house" / "record_from_position.json", seat=1).to_dict()
    for each in (released, today):  # Which moves are the worst depends on the champion's weights.
        summary = each["summaries"][0]
        summary["worst"] = dict.fromkeys(summary["worst"][0])
    now = with_the_keys_of(released, today)
    assert now["format"] == released["format"]
    assert [each["played"] for each in now["decisions"]] == [each["played"] for each in released["decisions"]]


def test_an_exploitability_is_what_it_was():
    released = stored("exploitability.json")
    today = exploitability(released["agent"], rules=released["table"]["rules"]).to_dict()
    figure = pytest.approx(released["exploitability"])
    assert with_the_keys_of(released, today) == released | {
        "exploitability": figure,
        "version": today["version"],
    }


def test_a_saved_memory_gives_the_same_view():
    for case in stored("memories.json"):
        seat, hand, legal = (case["view"][key] for key in ("seat", "hand", "legal"))
        assert Memory.from_dict(case["saved"]).view(seat, hand, legal) == case["view"]


def test_a_saved_memory_gives_the_same_view_in_javascript():
    package = Path(__file__).parents[2] / "frontends" / "js" / "src" / "small.js"
    script = f"""
        import {{ Memory }} from "{package.as_uri()}";
        const viewOf = ({{ saved, view }}) => Memory.fromJSON(saved).view(view.seat, view.hand, view.legal);
        console.log(JSON.stringify({json.dumps(stored("memories.json"))}.map(viewOf)));
    """
    views = subprocess.check_output(["node", "--input-type=module"], input=script, text=True)
    assert json.loads(views) == [case["view"] for case in stored("memories.json")]


def test_a_rules_file_means_what_it_meant():
    rules = Game(rules=STORED / "house" / "rules.toml").view(0)["house_rules"]
    assert rules == stored("house", "record.json")["rules"]


@every_run
def test_an_opponent_gives_the_same_advice(game):
    assert_gives_the_released_outputs(STORED / game / "opponent.onnx", game)
    opponent = load(STORED / game / "opponent.onnx")
    for case in stored(game, "expected.json")["decisions"]:
        advice, weights = opponent.advise(case["view"]), np.exp(case["logits"])
        assert advice.move == case["view"]["legal"][weights.argmax()]
        assert list(advice.probabilities.values()) == pytest.approx(weights / weights.sum(), abs=1e-4)
        assert advice.win_chance == pytest.approx(case["value"], abs=1e-4)


@every_run
def test_a_checkpoint_exports_the_same_network(game, tmp_path):
    export = ["export", str(STORED / game), "--out", str(tmp_path / "again.onnx")]
    assert main([*export, *naming_its_network(game)]) == 0
    assert_gives_the_released_outputs(tmp_path / "again.onnx", game)


@every_run
def test_a_checkpoint_resumes_with_its_settings(game, tmp_path):
    run = shutil.copytree(STORED / game, tmp_path / "run", ignore=shutil.ignore_patterns("*.onnx"))
    before = tomllib.loads((run / "settings.toml").read_text())
    before.pop("promise_breakers", None)  # It is no longer a setting, and a run is read without it.
    more = 2 * before["decisions"]
    resume = ["train", f"--out={run}", "--resume", f"--config={run / 'settings.toml'}", f"--decisions={more}"]
    assert main([*resume, *naming_its_network(game)]) == 0
    assert (
        tomllib.loads((run / "settings.toml").read_text()).items() >= (before | {"decisions": more}).items()
    )

    case = stored(game, "expected.json")["decisions"][0]
    assert load(run / "opponent.onnx").advise(case["view"]).win_chance != pytest.approx(case["value"])
    if game == "own_network":
        released, now = ((folder / "curve.csv").read_text() for folder in (STORED / game, run))
        assert now.startswith(released)
        assert now != released
