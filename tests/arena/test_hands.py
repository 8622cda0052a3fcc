import csv
import json
from collections import Counter
from dataclasses import replace

import pytest

from eights.arena import compare, evaluate, tournament
from eights.arena.duels.result import Hands
from eights.cli import main
from eights.engine import Game

SHORT = {"match": False, "max_moves": 20}


def hands_in(record):
    """How each hand ended, and after how many moves."""
    game, moves = Game.from_record({**record, "moves": []}), 0
    for move in record["moves"]:
        played = game.hands_played
        game.play(move)
        moves += 1
        if game.hands_played > played:
            is_out = [] in game.last_hand["cards_left"]
            yield "went_out" if is_out else "capped" if moves == record["max_moves"] else "blocked", moves
            moves = 0


@pytest.mark.parametrize(
    ("table", "ending"),
    [
        ({"max_moves": 40}, "capped"),
        ({"game": "black_jack", "players": 3, "max_moves": 40}, "capped"),
        ({"match": False, "rules": {"empty_stock": "end"}}, "blocked"),
    ],
    ids=str,
)
def test_the_hands_are_those_of_the_records(table, ending, tmp_path):
    hands = evaluate("greedy", "random", 60, seed=1, record=tmp_path, **table).hands
    recounted = [hand for path in tmp_path.iterdir() for hand in hands_in(json.loads(path.read_text()))]
    endings, lengths = Counter(how for how, _ in recounted), [moves for _, moves in recounted]
    assert min(endings["went_out"], endings[ending]) > 0
    assert hands == Hands(**endings, mean_moves=sum(lengths) / len(lengths))


def test_many_unfinished_hands_are_pointed_out_and_a_few_are_not():
    result = evaluate("greedy", "random", 200, seed=1, **SHORT)
    capped = result.hands.capped
    note = f"nobody went out in {capped / 200:.1%} of the hands ({capped} capped at 20 moves)"
    assert note in str(result)
    assert note in str(compare("tips", "greedy", "random", 200, seed=1, **SHORT))
    assert "nobody went out" not in str(replace(result, hands=Hands(199, 0, 1, 20.0)))
    assert "(50 blocked by passes)" in str(replace(result, hands=Hands(150, 50, 0, 20.0)))


def test_a_tournament_keeps_and_points_out_its_hands(tmp_path, capsys):
    line = "tournament random greedy tips greedy --games 200 --single-hand --rule empty_stock=end --seed 1"
    assert main([*line.split(), "--out", str(tmp_path)]) == 0
    results = json.loads((tmp_path / "tournament.json").read_text())["results"]
    with (tmp_path / "results.csv").open() as file:
        assert [int(row["blocked"]) for row in csv.DictReader(file)] == [
            r["hands"]["blocked"] for r in results
        ]
    most = max(result["hands"]["blocked"] for result in results)
    for shown in (capsys.readouterr().out, (tmp_path / "report.html").read_text()):
        assert f"({most} blocked by passes)" in shown
        assert shown.count("nobody went out") == 3
        assert "6 of the 6 pairings" in shown


def test_both_sides_of_a_pairing_have_the_same_hands():
    one, other = tournament(["greedy", "random"], 50, seed=0, **SHORT).results
    assert one.hands == other.hands
    assert one.hands.went_out + one.hands.capped == 50


def test_a_notebook_shows_what_print_does():
    class Printer(list):
        text = list.append

    quick = {"games": 4, **SHORT}
    standings = tournament(["random", "greedy"], **quick)
    assert "Rating" in str(standings)
    for found in (evaluate("tips", **quick), compare("tips", "random", **quick), standings):
        found._repr_pretty_(shown := Printer(), False)
        assert shown == [str(found)]
