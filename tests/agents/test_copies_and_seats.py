"""Agents at tables with copies of a card, with many seats, and with seats that have left."""

import itertools
import json

import numpy as np
import pytest
from house_tables import any_table
from opponent_files import write_historian, write_opponent
from playing import play, position, random_play

from eights.agents import load
from eights.agents.search.belief import Belief
from eights.arena import evaluate, exploitability, review, tournament
from eights.cli import main
from eights.engine import Batch, Game, moves_of
from eights.engine.rules.cards import OF_SUIT

THINKERS = ["tips", "ismcts@20", "champion", "champion@easy", "champion@medium", "hoarder", "master@4"]
TWO_SUITS = {"pack": [rank + suit for suit in "HS" for rank in "23456789"], "deal": 3}


def decisions(seeds):
    for seed in seeds:
        games = itertools.islice(random_play(Game(**any_table(seed), seed=seed), seed, 30), 4, None, 13)
        yield from (game for game in games if len(game.legal) > 1)


@pytest.mark.parametrize("name", THINKERS)
def test_it_answers_at_any_table(name):
    agent, views = load(name, seed=0), [game.view(game.turn) for game in decisions(range(24))]
    assert {view["game"] for view in views} == {"crazy_eights", "black_jack", "uno"}
    assert max(len(view["hand_sizes"]) for view in views) > 6
    for view in views:
        assert agent.act(view) in view["legal"]


@pytest.mark.parametrize("name", ["greedy", "tips", "champion@easy"])
def test_every_copy_counts_in_the_longest_colour(name):
    game = play(position("uno", "WW 5B 5B 7B 7B 1R 2R 3R | 1G 2G 3G 4G", "9Y"), "WW")
    moves = [load(name, seed).act(game.view(0)) for seed in range(20)]
    assert moves.count("suit:B") > 16


def test_tips_spends_its_draw_four_on_a_player_who_is_nearly_out_and_otherwise_saves_it():
    for rival, move in (("1G", "W4"), ("1G 2G 3G 4G", "9B")):
        assert load("tips").act(position("uno", f"W4 9B 2B | {rival}", "9Y").view(0)) == move


def test_tips_does_not_take_a_pair_for_its_last_card():
    game = position("crazy_eights", "8S 8S 5H | 2C 3C 4C", "7H", rules={"packs": 2, "cannot_finish": "5"})
    assert load("tips").act(game.view(0)) == "5H"
    game = position("crazy_eights", "8S 5H 5H | 2C 3C 4C", "7H", rules={"packs": 2, "cannot_finish": "8"})
    assert load("tips").act(game.view(0)) == "5H"


@pytest.mark.parametrize("name", [*THINKERS, "champion@100"])
@pytest.mark.parametrize("kept", ["8H", "2S 3H"])
def test_it_names_only_a_suit_that_the_pack_has(name, kept):
    view = play(position("crazy_eights", f"8S {kept} | 4H", "7H", rules=TWO_SUITS), "8S").view(0)
    assert {load(name, seed).act(view) for seed in range(6)} <= {"suit:H", "suit:S"}
    assert load(name, 0).act(view | {"legal": ["suit:C", "suit:D"]}) in ("suit:C", "suit:D")


def test_a_review_advises_only_a_suit_that_the_pack_has_and_a_users_file_may_name_any(tmp_path):
    game = play(position("crazy_eights", "8S 2S 3H | 4H", "7H", rules=TWO_SUITS), "8S")
    file = write_opponent(tmp_path / "clubs.onnx", bias=-np.arange(58, dtype=np.float32))
    assert load(file).act(game.view(0)) == "suit:C"
    assert review(play(game, "suit:H")).decisions[-1].best in ("suit:H", "suit:S")


@pytest.mark.parametrize("name", ["tips", "champion", "champion@medium", "ismcts@50", "master@8"])
def test_a_seat_with_no_cards_counts_as_not_seated(name):
    view = {"game": "uno", "hand": ["SR", "RR", "DR", "5R", "5B", "WW"], "top": "1R", "suit": "R"}
    view["legal"] = ["SR", "RR", "DR", "5R", "WW", "draw"]
    for seed, rival in enumerate([1, 2, 5, 9]):
        two, four = ({"seat": 0, "hand_sizes": [6, rival]}, {"seat": 1, "hand_sizes": [0, 6, 0, rival]})
        assert load(name, seed).act(view | two) == load(name, seed).act(view | four)


@pytest.mark.parametrize(
    ("table", "cause"), [({"rules": {"packs": 2}}, "copies of a card"), ({"players": 7}, "more than 6 seats")]
)
def test_an_older_file_is_refused_where_it_cannot_see(tmp_path, table, cause):
    game = Game(**table, seed=0)
    for version, write in enumerate([write_opponent, write_historian], 1):
        agent, reason = load(write(tmp_path / "old.onnx")), f"version {version}, and a table with {cause}"
        with pytest.raises(ValueError, match=reason):
            agent.act(game.view(game.turn))
        with pytest.raises(ValueError, match=reason):
            agent.act_batch(Batch.from_games([Game(rules={}, seed=0), game]))
        with pytest.raises(ValueError, match=reason):
            evaluate(agent, **table)


def test_a_rival_who_drew_is_believed_to_lack_the_colour():
    game = play(position("uno", "1B 2B 3G 4G | 5R 6R 7Y", "9R", stock="1Y 2Y 3Y"), "draw pass")
    view = game.view(1) | {"stock": None, "discards": None}
    believed, even = (
        Belief(Game.from_view(each, seed=0).log.table).deals(np.arange(500, dtype=np.uint64)).hands[:, 0]
        for each in (view, view | {"history": None})
    )
    assert np.mean(believed & OF_SUIT[0] != 0) < np.mean(even & OF_SUIT[0] != 0) - 0.2


def test_a_users_agent_plays_by_unos_names_and_its_games_are_reviewed_in_them(tmp_path, capsys):
    class Spells:
        def act(self, view):
            return view["legal"][0].lower().replace("ww", "wild")

    result = evaluate(Spells(), games=2, game="uno", seed=1, record=tmp_path)
    assert str(result).startswith("Spells against greedy: UNO, 2 players, single hand")
    assert result.mean_points is not None

    moves = json.loads((record := tmp_path / "game-000001.json").read_text())["moves"]
    assert main(["replay", str(record)]) == 0
    assert f"plays {moves[0]}" in capsys.readouterr().out
    short = Game.from_record(json.loads(record.read_text()) | {"moves": moves[:4]})
    for decision in (found := review(short).decisions):
        assert decision.played == moves[decision.index]
        assert decision.best in moves_of("uno")
    assert found


def test_a_tournament_of_ten_seats_has_points_in_its_report(tmp_path):
    standings = tournament(["greedy", "tips"], 20, game="uno", players=10, seed=0)
    assert [(each.games, each.fair_share) for each in standings.results] == [(20, 0.1)] * 2
    standings.save(tmp_path)
    assert "Mean points" in (tmp_path / "report.html").read_text()


def test_uno_is_one_hand_unless_a_match_is_asked_for(capsys):
    for flags, is_match in (([], False), (["--single-hand"], False), (["--match"], True)):
        assert main(["eval", "greedy", "--game", "UNO", "--games", "2", "--json", *flags]) == 0
        assert json.loads(capsys.readouterr().out)["table"]["match"] == is_match
    assert main(["rules", "--game", "uno", "--match"]) == 0
    assert "500" in capsys.readouterr().out
    assert main(["eval", "greedy", "--game", "black_jack", "--match"]) == 1
    assert main(["eval", "greedy", "--single-hand", "--match"]) == 1


@pytest.mark.parametrize("table", [{"game": "uno"}, {"rules": {"preset": "tiny", "packs": 2}}], ids=str)
def test_a_pack_with_copies_is_not_solved(table):
    with pytest.raises(ValueError, match="one copy of each card"):
        exploitability("greedy", **table)
