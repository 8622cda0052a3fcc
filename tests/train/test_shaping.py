"""The prices on hoarding and stalling."""

import pytest
import torch
from playing import play, position
from training import ROLLOUT, TINY, checkpoint_in, collected, ppo_for

from eights.engine import MOVES
from eights.engine.rules.options import Options
from eights.train import train
from eights.train.networks.actor_critic import Categorical, Inputs
from eights.train.ppo import shaping
from eights.train.ppo.counters import counters_of
from eights.train.ppo.self_play import Transitions, envs_for
from eights.train.ppo.shaping import Shaping, stalling_penalty
from eights.train.settings import Settings

TWO_KINDS = {"players": "2,3", "tables": 16, "gae_lambda": 0}


def test_a_hand_that_reaches_max_moves_pays_nobody_and_is_counted(monkeypatch):
    monkeypatch.setattr(Settings, "kinds", lambda _: [Options(match=False, max_moves=3, rules="free_draw")])
    rollout = collected(Settings(rules="free_draw", tables=64, steps=12, gae_lambda=1, seed=1))
    assert rollout.played.hands_capped.sum() == rollout.played.hands_ended.sum() > 64
    returns = torch.cat([part.returns[part.valid == 1] for (part,) in rollout.samples_by_step[:8]])
    assert len(returns) > 400
    assert returns.max() < 1e-5


def transitions_from(game, move, loose):
    """What the trainer notes of this move, and of the forced ones after it, at a copy of the game."""
    (env,) = envs_for(Settings(tables=16, loose_play=loose), {}, seed=1)
    tables = env.batch.arrays.tables
    tables[:], tables["asks_forced"], env._epsilon[:] = game.log.table.array, loose, 0
    env._counters, actions = [counters_of(env.batch)], [MOVES.index(move)]
    for action in actions:
        only_move = Inputs({"none": torch.empty(16)}, {}, torch.arange(16), torch.full((16,), action))
        env.sample_and_step(Categorical(torch.zeros(16), only_move), slice(None))
        if len(legal := env.batch.action_mask[0].nonzero()[0]) == 1:
            actions.append(int(legal[0]))
    return env.end_rollout()


@pytest.mark.parametrize("loose", [False, True])
@pytest.mark.parametrize(("suit", "price"), [("suit:C", shaping.CIRCLING_PENALTY), ("suit:H", 0)])
def test_passing_the_last_eights_round_costs_at_once(suit, price, loose):
    hearts = [card for card in MOVES[:52] if card[1] == "H" and card[0] != "8"]
    others = [card for card in MOVES[:52] if card[1] != "H" and card[0] != "8"]
    game = position("crazy_eights", f"8S {' '.join(others)} | {' '.join(hearts)}", "8H", match=False)
    paid, *later = stalling_penalty(transitions_from(play(game, "8S"), suit, loose))[:, 0].tolist()
    assert paid == pytest.approx(price)
    assert not any(later)


def hands(draws=(0, 0), **changes):
    """A hand of 40 decisions at each of 16 tables, whose movers draw by choice so many times at each kind."""
    steps, no = torch.arange(40)[:, None].expand(40, 16), torch.zeros(40, 16, dtype=torch.bool)
    ends = steps == 39
    return Transitions(
        seat=steps % 2,
        off_policy=no,
        is_learner=~no,
        learners=no + 2,
        done=ends,
        won=torch.stack([ends, no], 2),
        hands_ended=ends.long(),
        hands_capped=no.long(),
        moves_before=steps,
        moves_after=steps + 1,
        forced_moves=no.long(),
        spare_cards=no + 30,
        drew_by_choice=steps < torch.tensor(draws).repeat(8),
        drawn_before=no.long(),
    )._replace(**changes)


def test_a_draw_by_choice_costs_advantage_but_no_chance_of_winning():
    (free, free_returns, _), (priced, returns, _) = (
        ppo_for(Settings(**TWO_KINDS, draw_budget=budget)).advantages_and_returns(
            hands(draws=[3, 0]), torch.full((40, 16), 0.5)
        )
        for budget in ("none", 1)
    )
    assert not free[:38].any()
    assert (priced[:38, :2] < 0).nonzero().tolist() == [[0, 0], [1, 0], [2, 0]]
    assert returns.equal(free_returns)


@pytest.mark.parametrize(("budget", "prices"), [(1, "up, down"), (20, "down, down"), (0, "up, same")])
def test_each_kind_of_table_has_a_price_that_follows_its_voluntary_draws(budget, prices):
    shaped = Shaping(Settings(**TWO_KINDS, draw_budget=budget))
    shaped.adapt(hands(draws=[30, 0]))
    signs = (shaped.draw_penalties - shaping.INITIAL_DRAW_PENALTY).sign().int().tolist()
    assert ", ".join(["same", "up", "down"][sign] for sign in signs) == prices


def test_each_draw_of_a_turn_costs_more_than_the_one_before():
    played = hands(draws=[5, 0], drawn_before=torch.arange(40)[:, None].expand(40, 16))
    paid = Shaping(Settings(**TWO_KINDS)).penalties(played)[:5, 0]
    assert paid[0] == shaping.INITIAL_DRAW_PENALTY
    assert (paid.diff() > 0).all()


@pytest.mark.parametrize(("budget", "pays"), [(1, [False, True]), ("none", [False, False])])
def test_stalling_has_a_price_only_at_a_kind_of_table_whose_hands_are_long(budget, pays):
    shaped, usual = Shaping(Settings(**TWO_KINDS, draw_budget=budget)), hands()
    pace = torch.tensor([7, 9]).repeat(8)  # So the hands have 280 moves at one kind, and 360 at the other.
    moves = {"moves_before": pace * usual.moves_before, "moves_after": pace * usual.moves_after}
    dragging = hands(**moves, forced_moves=usual.forced_moves + pace - 1)
    assert not shaped.penalties(dragging).any()
    shaped.adapt(dragging)
    assert shaped.penalties(dragging).any(0)[:2].tolist() == pays
    for _ in range(20):
        shaped.adapt(usual)
    assert not shaped.penalties(dragging).any()


def test_a_resumed_run_goes_on_with_its_prices(tmp_path, monkeypatch):
    def adapt(shaped, *_):
        for prices in shaped.state_dict().values():
            prices += 1

    monkeypatch.setattr(Shaping, "_adapt_penalties", adapt)
    train(tmp_path, **TINY, decisions=ROLLOUT)
    train(tmp_path, resume=True, decisions=2 * ROLLOUT)
    tensors = checkpoint_in(tmp_path).tensors
    assert tensors["shaping.draw_prices"].item() == pytest.approx(shaping.INITIAL_DRAW_PENALTY + 2)
    assert tensors["shaping.stalling_weights"].item() == 2
