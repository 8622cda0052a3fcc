"""Who sits at the trainer's tables: rivals in a mix, loose seats and promise breakers."""

import numpy as np
import pytest
import torch
from training import collected

from eights.agents.bots.baselines import GreedyAgent, RandomAgent
from eights.engine import MOVES
from eights.train.settings import Settings

CALL_CARDS = MOVES.index("call:cards")
MANUAL_CALLS = {"game": "black_jack", "calls": "manual", "tables": 64, "steps": 12, "seed": 1}


def played_in(minibatch):
    return minibatch.choices.decisions.action[minibatch.choices.chosen]


def test_each_game_draws_its_rival_by_weight(monkeypatch):
    games = {RandomAgent: set(), GreedyAgent: set()}
    for kind, choose in [(kind, kind.choose) for kind in games]:

        def noted(agent, tables, rows, choose=choose):
            games[type(agent)] |= set(zip(rows.tolist(), tables.seed[rows].tolist(), strict=True))
            return choose(agent, tables, rows)

        monkeypatch.setattr(kind, "choose", noted)
    mix = {"greedy": 3, "random": 1, "self": 4}
    played = collected(Settings(against=mix, length="hand", tables=256, steps=150, seed=1))

    randoms, greedys = games.values()
    assert not randoms & greedys
    assert {row for row, _ in randoms} & {row for row, _ in greedys}
    shares = np.array([len(greedys), len(randoms)]) / (played.hands_ended + 256)
    assert shares == pytest.approx([3 / 8, 1 / 8], abs=0.04)
    assert played.decisions / (256 * 150) == pytest.approx(0.75, abs=0.05)  # No fixed agent's move counts.


@pytest.mark.parametrize(("breakers", "calls_cards"), [(0, False), (0.5, True)])
def test_only_a_promise_breaker_calls_cards(breakers, calls_cards):
    played = collected(Settings(**MANUAL_CALLS, promise_breakers=breakers))
    assert (CALL_CARDS in torch.cat([played_in(part) for (part,) in played.steps])) == calls_cards


def test_loose_play_reaches_moves_that_the_policy_never_makes_and_learns_nothing_from_them():
    played = collected(Settings(**MANUAL_CALLS, loose_play=1))
    known = torch.cat([part.worth.known[played_in(part) == CALL_CARDS] for (part,) in played.steps])
    assert len(known) > 0
    assert not known.any()


@pytest.mark.parametrize("loose_play", [0, 1])
def test_only_loose_tables_show_the_value_their_forced_moves(loose_play):
    played = collected(Settings(tables=64, steps=12, seed=1, loose_play=loose_play))
    fewest_moves = min(part.choices.decisions.decision.bincount().min() for (part,) in played.steps)
    assert fewest_moves == (1 if loose_play else 2)


def test_a_loose_table_teaches_one_seat_whose_rivals_keep_to_the_policy():
    played = collected(Settings(**MANUAL_CALLS | {"steps": 30}, players=3, loose_play=1))
    assert 0.1 < torch.stack([part.worth.known for (part,) in played.steps]).mean() < 1 / 3
