"""Training under house rules: mixes, and starting from other weights."""

import json
from collections import Counter
from pathlib import Path

import numpy as np
import pytest
import torch
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator
from training import ROLLOUT, TINY, checkpoint_in, flags, refusal

from eights.agents import load
from eights.agents.networks.opponent_file import OpponentFile
from eights.arena import evaluate
from eights.cli import main
from eights.engine import Batch
from eights.engine.rules.house import KEYS, PRESETS, rules_of
from eights.engine.rules.options import Options
from eights.engine.validation import read_toml
from eights.train import export, train
from eights.train.settings import Settings, parse_settings

RELEASED = Path(__file__).parents[1] / "released" / "stored"
UNMOVED = {"tables": 32, "steps": 8, "eval_games": 0, "decisions": 1, "learning_rate": 1e-12}


def test_a_short_run_under_a_preset_beats_greedy_there(tmp_path):
    opponent = train(
        tmp_path,
        rules="Mau-Mau",
        length="hand",
        seed=1,
        tables=512,
        steps=24,
        decisions=200_000,
        eval_games=0,
    )
    assert evaluate(opponent, "greedy", 6000, rules="mau_mau", match=False, seed=2).ci95[0] > 0.53
    metadata = OpponentFile.at(opponent).metadata
    assert (metadata["feature_version"], metadata["games"]) == ("3", "crazy_eights")


def test_a_mix_gives_each_rule_set_its_share_and_the_presets_to_crazy_eights_alone():
    settings = Settings(
        game="crazy_eights, Black Jack", rules=["draw_one", "draw_one", {"jokers": 1}], rule={"deal": 4}
    )
    shares = Counter((kind.game, json.dumps(kind.in_force.changes())) for kind in settings.kinds())
    assert shares == {
        ("crazy_eights", '{"deal": 4, "draw_limit": 1, "draw_by_choice": true}'): 2,
        ("crazy_eights", '{"jokers": 1, "deal": 4}'): 1,
        ("black_jack", '{"jokers": 1, "deal": 4}'): 1,
    }


def test_random_rules_vary_every_key_and_are_never_a_preset():
    kinds = Settings(game="both", rules="random", players="2,6", tables=600, seed=1).kinds()
    assert len({kind.rules for kind in kinds}) > 400
    unvaried = set(KEYS) - {key for kind in kinds for key in kind.in_force.changes()}
    assert not unvaried
    assert not {kind.rules for kind in kinds} & {rules_of("crazy_eights", name) for name in PRESETS}


def test_each_game_of_a_mix_keeps_its_own_length_and_takes_the_rule_sets_that_it_can():
    settings = Settings(
        game="uno,both,UNO", rules=["standard", {"packs": 2}, {"pick_up": "D:1"}], calls="manual"
    )
    assert Counter(
        (kind.game, kind.match, kind.calls, *kind.in_force.changes()) for kind in settings.kinds()
    ) == {
        ("uno", False, None): 2,
        ("uno", False, None, "pick_up"): 2,
        ("crazy_eights", True, None): 1,
        ("crazy_eights", True, None, "packs"): 1,
        ("black_jack", None, "manual"): 1,
        ("black_jack", None, "manual", "packs"): 1,
    }


@pytest.mark.parametrize(
    ("mix", "ours", "a_users"),
    [
        ({"players": "2-6"}, 1, 1),
        ({"players": "2-10"}, 3, 3),
        ({"rules": "mau_mau"}, 3, 2),
        ({"rules": "random", "house_observation": 2}, 2, 2),
        ({"rules": "standard,random"}, 3, 3),
        ({"game": "crazy_eights,uno"}, 3, 3),
    ],
)
def test_the_observation_version_that_a_network_reads(mix, ours, a_users):
    assert Settings(**mix, tables=64, seed=1).feature_version == ours
    assert Settings(**mix, tables=64, seed=1, network_name="mlp").feature_version == a_users


@pytest.mark.parametrize(
    "mix",
    [
        {"game": "crazy_eights,black_jack,uno", "rules": "standard,random", "init": "champion"},
        {"players": "2-10", "network": "mlp"},
    ],
)
def test_a_mix_with_copies_or_ten_seats_trains_resumes_and_plays(mix, tmp_path):
    train(tmp_path, **UNMOVED | {"eval_games": 2}, **mix)
    opponent = train(tmp_path, resume=True, decisions=2 * ROLLOUT)
    assert OpponentFile.at(opponent).feature_version == 3
    for game in OpponentFile.at(opponent).games:
        assert evaluate(opponent, "random", 7, game=game, players=7, max_moves=50, seed=1).games == 7


def test_a_game_is_never_left_out_of_a_mix_because_rules_of_ones_own_do_not_fit_it():
    with pytest.raises(ValueError, match="uno always has its own pack"):
        parse_settings({"game": "crazy_eights,uno", "rules": {"packs": 2}})


def test_a_file_claims_only_the_games_that_were_dealt(tmp_path):
    opponent = train(tmp_path, game="both", rules="mau_mau", **UNMOVED)
    assert OpponentFile.at(opponent).games == ("crazy_eights",)


def test_a_run_keeps_the_rules_of_a_file_and_resumes_without_it(tmp_path):
    file = tmp_path / "our rules, 2.toml"
    file.write_text('draw_limit = "none"\r\n[pick_up]\r\n"10♠" = 3\r\n', encoding="utf-8-sig")
    arguments = ["--game", "both", "--rules", str(file), "--rule", "skip=8,K", "--out", str(tmp_path / "run")]
    settings = flags(**{name: value for name, value in TINY.items() if name != "game"}, decisions=ROLLOUT)
    assert main(["train", *arguments, "--rule", "lay_after_draw=true", *settings]) == 0
    file.unlink()
    opponent = train(tmp_path / "run", resume=True, decisions=2 * ROLLOUT)
    saved = parse_settings(read_toml(tmp_path / "run" / "settings.toml"))
    assert saved.first_kind.in_force.changes() == {"skip": ["8", "K"], "pick_up": {"TS": 3}}
    for table in ({}, {"game": "black_jack"}, {"rules": "switch", "players": 6}):
        assert evaluate(opponent, "random", 12, max_moves=50, seed=1, **table).games == 12


def test_the_share_of_unfinished_hands_is_shown_and_logged(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(Settings, "kinds", lambda _: [Options("black_jack", max_moves=3)])
    train(tmp_path, **TINY, decisions=ROLLOUT)
    assert "100.0% of hands unfinished" in " ".join(capsys.readouterr().err.split())
    log = EventAccumulator(str(tmp_path / "tensorboard")).Reload()
    assert log.Scalars("train/unfinished_hands")[0].value == 1


def advice(agent, **table):
    batch, mover = Batch(size=200, seed=1, **table), load("greedy", seed=1)
    for _ in range(6):
        batch.step(mover.act_batch(batch))
    logits, chances = load(agent).advise_batch(batch)
    return np.column_stack([logits[:, :58], chances])


@pytest.mark.parametrize(
    "init", ["champion", "black_jack/opponent.onnx", "black_jack/checkpoint.safetensors", "black_jack"]
)
def test_init_starts_where_the_file_left_off(init, tmp_path):
    source = "champion" if init == "champion" else RELEASED / "black_jack" / "opponent.onnx"
    opponent = train(
        tmp_path, game="black_jack", init=init if init == "champion" else RELEASED / init, **UNMOVED
    )
    np.testing.assert_allclose(
        advice(opponent, game="black_jack"), advice(source, game="black_jack"), atol=1e-3
    )
    assert checkpoint_in(tmp_path).counters.decisions == ROLLOUT
    assert str(RELEASED) not in OpponentFile.at(opponent).metadata["training"]


def test_init_under_new_rules_keeps_all_that_was_learned(tmp_path):
    source = Path(__file__).parents[2] / "models" / "crazy_eights.onnx"
    opponent = train(tmp_path, rules="draw_three", init=source, **UNMOVED)
    assert OpponentFile.at(opponent).feature_version == 3
    np.testing.assert_allclose(advice(opponent), advice(source), atol=1e-3)


def test_init_refuses_another_learners_file(tmp_path, capsys):
    export(torch.nn.Linear(330, 58), tmp_path / "own.onnx", game="crazy_eights")
    line = refusal(capsys, "train", "--init", tmp_path / "own.onnx", "--out", tmp_path / "run")
    assert "was not made by `eights train`" in line
    assert not (tmp_path / "run").exists()
