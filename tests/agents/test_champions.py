"""What the shipped files promise. Their win rates are measured by benchmarks/champions.py."""

import json
from importlib.resources import files

import pytest
from playing import play, position

from eights.agents import LEVELS, load
from eights.agents.networks.opponent_file import OpponentFile
from eights.arena import evaluate
from eights.engine import Batch
from eights.engine.batch import tables_of
from eights.engine.rules.house import FULL_SIZE_PRESETS

TWO_PLAYERS = [{"game": "crazy_eights", "match": False}, {"game": "black_jack"}]
EVERY_SIZE = [table | {"players": players} for table in TWO_PLAYERS for players in range(2, 7)]
EVERY_PRESET = [{"rules": preset, "match": False} for preset in FULL_SIZE_PRESETS]
HOUSE_TABLES = [
    {"game": "uno"},
    {"game": "uno", "players": 10},
    {"game": "black_jack", "rules": {"packs": 2}, "players": 8},
    {"game": "black_jack", "rules": {"draw_by_choice": True}, "players": 3},
    {"rules": "switch", "match": False, "players": 6},
]


@pytest.mark.parametrize("name", ["crazy_eights", "black_jack", "house_rules", "hoarder"])
def test_a_champion_is_small_and_self_taught_as_its_card_says(name):
    path = files("eights.models") / f"{name}.onnx"
    training = json.loads(OpponentFile.at(path).metadata["training"])
    assert path.stat().st_size <= 700_000
    assert "against" not in training["settings"]
    held_out = not {"mau_mau", "switch"} & {str(rules) for rules in training["settings"].get("rules", [])}
    assert held_out == (name != "house_rules")
    assert f"{training['decisions']:,}" in path.with_suffix(".md").read_text("utf-8")


@pytest.mark.parametrize("table", EVERY_SIZE + EVERY_PRESET + HOUSE_TABLES, ids=str)
def test_a_champion_takes_more_than_its_share(table):
    result = evaluate("champion", "greedy", 3000, seed=1, **table)
    assert result.ci95[0] > result.fair_share


@pytest.mark.parametrize("players", range(2, 7))
def test_champions_do_not_pass_the_eights_round_for_ever(players):
    batch, champion = Batch(size=1000, players=players, match=False, seed=1, redeal=False), load("champion")
    while not batch.over.all():
        batch.step(champion.act_batch(batch))
    assert tables_of(batch).hands_capped.mean() < 0.01


def test_a_forgotten_last_card_costs_it_much_of_its_win_chance():
    def chance_after(call):
        game = position("black_jack", "9H 4C | 9C 6D TD", "5H", calls="manual")
        return load("champion").advise(play(game, f"9H {call} 9C call:none").view(0)).win_chance

    assert chance_after("call:last_card") > 0.9
    assert 0.3 < chance_after("call:none") < 0.7  # Played out, it is about a half.


@pytest.mark.parametrize("table", TWO_PLAYERS, ids=str)
def test_each_level_is_clearly_harder_than_the_last(table):
    easy, medium, hard = (evaluate(f"champion@{level}", "greedy", 4000, seed=1, **table) for level in LEVELS)
    assert 0.41 < easy.win_rate < 0.5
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


def test_the_hoarder_is_the_champion_at_a_standard_table_and_takes_its_settings():
    batch = Batch(size=200, seed=1)
    assert load("hoarder").act_batch(batch).tolist() == load("champion").act_batch(batch).tolist()
    assert (load("Hoarder@easy").level, load("hoarder@0.5").temperature) == ("easy", 0.5)
