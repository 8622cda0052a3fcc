"""`probabilities` is the policy that an agent really plays."""

import copy

import numpy as np
import pytest
from house_tables import house_table
from playing import play, position, random_play

from eights.agents import load
from eights.engine import MOVES, Batch, Game

REPEATS = 400
VERSION_1_FILE = "models/crazy_eights.onnx"


def decisions_at(table, seed):
    played = random_play(Game(**table, seed=seed), seed, moves=24)
    return [copy.copy(game) for game in played if len(game.legal) > 1][::3]


@pytest.mark.parametrize("name", ["random", "greedy", "tips", "champion", "hoarder@hard", "champion@8"])
def test_moves_come_as_often_as_the_probabilities_say(name):
    agent, mixed = load(name, seed=0), 0
    for seed, table in enumerate(
        [{}, {"game": "black_jack", "calls": "manual"}, *map(house_table, range(6))]
    ):
        for game in decisions_at(table, seed):
            chances = agent.probabilities(game.view(game.turn))
            played = np.bincount(agent.act_batch(Batch.from_games([game] * REPEATS)), minlength=len(MOVES))
            assert list(chances) == game.legal
            assert sum(chances.values()) == pytest.approx(1)
            for move, chance in chances.items():
                slack = 4.5 * np.sqrt(REPEATS * chance * (1 - chance)) + (0 < chance < 1)
                assert played[MOVES.index(move)] == pytest.approx(REPEATS * chance, abs=slack)
            mixed += max(chances.values()) < 1
    assert bool(mixed) == (name not in ("champion", "hoarder@hard"))


def test_at_a_temperature_they_are_the_advice_and_at_none_the_best_move_is_certain():
    view = position("crazy_eights", "KH 9H 5C | 2S", "5H").view(0) | {"legal": ["k♥", "9h", "5c"]}
    assert load("champion@3").probabilities(view) == load("champion@3").advise(view).probabilities
    advice = load("champion").advise(view)
    assert load("champion").probabilities(view) == {move: move == advice.move for move in view["legal"]}
    assert max(advice.probabilities.values()) < 1


def test_where_greedy_chooses_for_a_file_they_are_greedys_and_asking_changes_no_choice(pytestconfig):
    view = play(position("crazy_eights", "6H 7H 6C 6D | 4D", "5H", rules={"sets": True}), "6H").view(0)
    asked, unasked = (load(pytestconfig.rootpath / VERSION_1_FILE, seed=1) for _ in range(2))
    assert asked.probabilities(view) == {"6C": 0.5, "6D": 0.5, "end": 0}
    assert [asked.act(view) for _ in range(20)] == [unasked.act(view) for _ in range(20)]


@pytest.mark.parametrize("name", ["champion@easy", "hoarder@medium", "ismcts", "master"])
def test_an_agent_that_cannot_tell_has_no_such_method(name):
    assert not hasattr(load(name), "probabilities")
