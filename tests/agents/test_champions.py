"""What the shipped files promise. Their win rates are measured by benchmarks/champions.py."""

import json
from importlib.resources import files

import pytest
from playing import play, position

from eights.agents import LEVELS, load
from eights.agents.opponent_file import OpponentFile
from eights.arena import evaluate
from eights.engine import Game

TWO_PLAYERS = [{"game": "crazy_eights", "match": False}, {"game": "black_jack"}]
EVERY_SIZE = [
    *({"game": "crazy_eights", "match": False, "players": players} for players in range(2, 5)),
    *({"game": "black_jack", "players": players} for players in range(2, 7)),
]


@pytest.mark.parametrize("game", ["crazy_eights", "black_jack"])
def test_a_champion_is_small_and_self_taught_and_knows_its_chances(game):
    path = files("eights.models") / f"{game}.onnx"
    training = json.loads(OpponentFile.at(path).metadata["training"])
    assert path.stat().st_size < 3_000_000
    assert "against" not in training["settings"]
    assert f"{training['decisions']:,}" in path.with_suffix(".md").read_text("utf-8")
    table = Game(game, seed=1)
    assert 0 < load("champion").advise(table.view(table.turn)).win_chance < 1


@pytest.mark.parametrize("table", EVERY_SIZE, ids=str)
def test_a_champion_takes_more_than_its_share(table):
    result = evaluate("champion", "greedy", 6000, seed=1, **table)
    assert result.ci95[0] > result.fair_share


@pytest.mark.parametrize("table", TWO_PLAYERS, ids=str)
def test_each_level_is_clearly_harder_than_the_last(table):
    easy, medium, hard = (evaluate(f"champion@{level}", "greedy", 4000, seed=1, **table) for level in LEVELS)
    assert easy.ci95[1] < medium.ci95[0]
    assert medium.ci95[1] < hard.ci95[0]


@pytest.mark.parametrize("players", range(2, 7))
def test_games_with_manual_calls_come_to_an_end(players):
    table = {"game": "black_jack", "players": players, "calls": "manual"}
    assert evaluate("champion", "champion", 600, seed=1, **table).no_winner == 0


def test_it_says_last_card():
    game = play(position("black_jack", "9H 4C | 3S 6D TD", "5H", calls="manual"), "9H")
    assert load("champion").act(game.view(0)) == "call:last_card"


@pytest.mark.parametrize("level", LEVELS)
def test_it_makes_no_promise_that_it_cannot_keep(level):
    game = play(position("black_jack", "9H 4C 6S | 3S 6D TD", "5H", calls="manual"), "9H")
    assert load(f"champion@{level}").advise(game.view(0)).probabilities["call:cards"] < 1e-9
