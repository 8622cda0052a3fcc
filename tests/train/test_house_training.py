"""Training under house rules: mixes, stalling, and starting from other weights."""

import json
from collections import Counter
from pathlib import Path

import numpy as np
import pytest
import torch
from playing import play, position
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator
from training import ROLLOUT, TINY, checkpoint_in, flags, refusal

from eights.agents import load
from eights.agents.opponent_file import OpponentFile
from eights.arena import evaluate
from eights.cli import main
from eights.engine import MOVES, Batch
from eights.engine.rules.house import PRESETS, rules_of
from eights.engine.rules.options import Options
from eights.engine.validation import read_toml
from eights.train import export, rollout, train
from eights.train.decisions import CpuDecisions
from eights.train.ppo import Learner
from eights.train.rollout import SelfPlay
from eights.train.settings import Settings, parse_settings

RELEASED = Path(__file__).parents[1] / "released" / "stored"
UNMOVED = {"tables": 32, "steps": 8, "eval_games": 0, "decisions": 1, "learning_rate": 1e-12}


def collected(settings):
    with torch.no_grad():
        return SelfPlay(settings, seed=1).collect(Learner(settings).network)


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
    assert (metadata["feature_version"], metadata["games"]) == ("2", "crazy_eights")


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
    assert {key for kind in kinds for key in kind.in_force.changes()} == set(kinds[0].in_force.written())
    assert not {kind.rules for kind in kinds} & {rules_of("crazy_eights", name) for name in PRESETS}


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


def test_a_hand_that_reaches_max_moves_pays_nobody_and_is_counted(monkeypatch):
    monkeypatch.setattr(Settings, "kinds", lambda _: [Options(match=False, max_moves=3, rules="free_draw")])
    played = collected(Settings(rules="free_draw", tables=64, steps=12, gae_lambda=1, seed=1))
    assert played.hands_unfinished == played.hands_ended > 64
    targets = torch.cat([part.win_chance[part.known == 1] for (part,) in played.steps[:8]])
    assert len(targets) > 400
    assert targets.max() < 1e-5


def test_a_win_is_worth_less_in_a_long_hand(monkeypatch):
    settings, worth = Settings(length="hand", tables=64, steps=40, gae_lambda=1, seed=1), []
    for moves in (10**6, -1):
        monkeypatch.setattr(rollout, "LONG_HAND", moves)
        worth.append(collected(settings).steps[0][0].win_chance.mean())
    assert 0 < worth[1] < 0.9 * worth[0]


@pytest.mark.parametrize(("suit", "left"), [("suit:C", 0.5), ("suit:H", 1.0)])
def test_passing_the_last_eights_round_costs_at_once(suit, left):
    hearts = [card for card in MOVES[:52] if card[1] == "H" and card[0] != "8"]
    others = [card for card in MOVES[:52] if card[1] != "H" and card[0] != "8"]
    game = position("crazy_eights", f"8S {' '.join(others)} | {' '.join(hearts)}", "8H", match=False)
    batch = Batch.from_games([play(game, "8S")])
    decisions = CpuDecisions(batch, Settings().shape)
    before = decisions.clocks()
    batch.step([MOVES.index(suit)])
    assert rollout.discount_between(before, decisions.clocks()).tolist() == [left]


def test_the_share_of_unfinished_hands_is_shown_and_logged(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(Settings, "kinds", lambda _: [Options("black_jack", max_moves=3)])
    train(tmp_path, **TINY, decisions=ROLLOUT)
    assert "100.0% of hands unfinished" in " ".join(capsys.readouterr().err.split())
    log = EventAccumulator(str(tmp_path / "tensorboard")).Reload()
    assert log.Scalars("train/unfinished_hands")[0].value == 1


@pytest.mark.parametrize(("mix", "calls_cards"), [({}, False), ({"promise_breakers": 0.5}, True)])
def test_only_a_promise_breaker_calls_cards(mix, calls_cards):
    played = collected(Settings(game="black_jack", calls="manual", tables=64, steps=12, seed=1, **mix))
    actions = torch.cat([part.encoded.action[part.chosen] for (part,) in played.steps])
    assert (MOVES.index("call:cards") in actions) == calls_cards


def test_loose_play_reaches_moves_that_the_policy_never_makes_and_learns_nothing_from_them():
    played = collected(Settings(game="black_jack", calls="manual", tables=64, steps=12, seed=1, loose_play=1))
    barred = [
        part.known[part.encoded.action[part.chosen] == MOVES.index("call:cards")] for (part,) in played.steps
    ]
    assert len(torch.cat(barred)) > 0
    assert not torch.cat(barred).any()


@pytest.mark.parametrize("loose_play", [0, 1])
def test_only_loose_tables_show_the_value_their_forced_moves(loose_play):
    played = collected(Settings(tables=64, steps=12, seed=1, loose_play=loose_play))
    fewest_moves = min(part.encoded.decision.bincount().min() for (part,) in played.steps)
    assert fewest_moves == (1 if loose_play else 2)


def test_a_loose_table_teaches_one_seat_whose_rivals_keep_to_the_policy():
    settings = Settings(
        game="black_jack", calls="manual", players=3, tables=64, steps=30, seed=1, loose_play=1
    )
    parts = [part for (part,) in collected(settings).steps]
    known = torch.stack([part.known for part in parts])
    assert 0.1 < known.mean() < 1 / 3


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
    assert OpponentFile.at(opponent).feature_version == 2
    np.testing.assert_allclose(advice(opponent), advice(source), atol=1e-3)


def test_init_refuses_another_learners_file(tmp_path, capsys):
    export(torch.nn.Linear(330, 58), tmp_path / "own.onnx", game="crazy_eights")
    line = refusal(capsys, "train", "--init", tmp_path / "own.onnx", "--out", tmp_path / "run")
    assert "was not made by `eights train`" in line
    assert not (tmp_path / "run").exists()


def test_threads_share_the_tables_and_sum_one_gradient(monkeypatch):
    monkeypatch.setattr("eights.engine.compiling.threads.thread_count", lambda: 2)
    settings = Settings(length="hand", tables=1024, steps=8, seed=1)
    played, together, apart = collected(settings), Learner(settings), Learner(settings)
    first, second = played.steps[0]
    assert len(first.chosen) == len(second.chosen) == 512

    moves, decisions = len(first.encoded.moves), len(first.chosen)
    shifted = second._replace(
        encoded=second.encoded._replace(decision=second.encoded.decision + decisions),
        chosen=second.chosen + moves,
    )
    joined = first._replace(
        encoded=type(first.encoded)(*map(torch.cat, zip(first.encoded, shifted.encoded, strict=True))),
        **{name: torch.cat([getattr(first, name), getattr(shifted, name)]) for name in first._fields[2:]},
    )
    statistics = [
        learner.update(played._replace(steps=[parts]), 0, np.random.default_rng(0))
        for learner, parts in ((apart, (first, second)), (together, (joined,)))
    ]
    assert statistics[0] == pytest.approx(statistics[1], rel=1e-3, abs=1e-6)
