"""Who sits at the trainer's tables: rivals in a mix, and loose seats."""

import numpy as np
import pytest
import torch
from training import collected, ppo_for

from eights.agents.bots.baselines import GreedyAgent, RandomAgent
from eights.engine import MOVES
from eights.train.settings import Settings

CALL_CARDS = MOVES.index("call:cards")
MANUAL_CALLS = {"game": "black_jack", "calls": "manual", "tables": 64, "steps": 12, "seed": 1}


def test_each_game_draws_its_rival_by_weight(monkeypatch):
    games = {RandomAgent: set(), GreedyAgent: set()}
    for kind, choose in [(kind, kind._choose) for kind in games]:

        def noted(agent, tables, rows, choose=choose):
            games[type(agent)] |= set(zip(rows.tolist(), tables.seed[rows].tolist(), strict=True))
            return choose(agent, tables, rows)

        monkeypatch.setattr(kind, "_choose", noted)
    mix = {"greedy": 3, "random": 1, "self": 4}
    rollout = collected(Settings(against=mix, length="hand", tables=256, steps=150, seed=1))

    randoms, greedys = games.values()
    assert not randoms & greedys
    assert {row for row, _ in randoms} & {row for row, _ in greedys}
    shares = np.array([len(greedys), len(randoms)]) / (int(rollout.played.hands_ended.sum()) + 256)
    assert shares == pytest.approx([3 / 8, 1 / 8], abs=0.04)
    assert rollout.decisions / (256 * 150) == pytest.approx(0.75, abs=0.05)  # No fixed agent's move counts.


@pytest.mark.parametrize("promises", [False, True])
def test_the_network_calls_cards_only_if_it_may(promises):
    rollout = collected(Settings(**MANUAL_CALLS, promises=promises))
    assert (CALL_CARDS in torch.cat([part.action for (part,) in rollout.samples_by_step])) == promises


def test_loose_play_reaches_moves_that_the_policy_never_makes_and_learns_nothing_from_them():
    rollout = collected(Settings(**MANUAL_CALLS, loose_play=1))
    valid = torch.cat([part.valid[part.action == CALL_CARDS] for (part,) in rollout.samples_by_step])
    assert len(valid) > 0
    assert not valid.any()


@pytest.mark.parametrize("loose_play", [0, 1])
def test_only_loose_tables_show_the_value_their_forced_moves(loose_play):
    rollout = collected(Settings(tables=64, steps=12, seed=1, loose_play=loose_play))
    fewest_moves = min(part.inputs.decision_index.bincount().min() for (part,) in rollout.samples_by_step)
    assert fewest_moves == (1 if loose_play else 2)


def test_a_loose_table_has_one_learner_whose_rivals_keep_to_the_policy():
    rollout = collected(Settings(**MANUAL_CALLS | {"steps": 30}, players=3, loose_play=1))
    assert 0.1 < torch.stack([part.valid for (part,) in rollout.samples_by_step]).mean() < 1 / 3


@pytest.mark.parametrize("learning", [{}, {"epochs": 2, "minibatch_size": 2000}])
def test_threads_share_out_the_work_and_change_nothing_else(learning, monkeypatch):
    mix = {"rules": "free_draw,mau_mau", "players": "2,3", "length": "hand", "loose_play": 0.3}
    settings, outcomes = (
        Settings(**mix, **learning, against="self,champion", tables=1024, steps=8, seed=1),
        [],
    )
    for threads in (1, 2):
        monkeypatch.setattr("eights.engine.compiling.threads.thread_count", lambda threads=threads: threads)
        ppo = ppo_for(settings)
        rollout = ppo.collect_rollout()
        assert len(rollout.samples_by_step[0]) == threads
        advantages = torch.cat([part.advantages for step in rollout.samples_by_step for part in step])
        outcomes.append((advantages, ppo.shaping.draw_penalties, ppo.update(rollout, 0)))
    for one, two in zip(*outcomes, strict=True):
        torch.testing.assert_close(one, two, rtol=1e-3, atol=1e-4)
