import json
import tracemalloc
from pathlib import Path

import pytest
from playing import every_table, hands_of, play, position, random_play

from eights.engine import Game

GOLDEN = Path(__file__).parent / "golden"


def views_to_the_end(game):
    return [game.view(game.turn) for _ in random_play(game, seed=5, moves=60)]


@every_table
def test_a_record_survives_json_and_continues_identically(table):
    *_, game = random_play(Game(**table, seed=2**64 - 1, max_moves=70), seed=1, moves=40)
    restored = Game.from_record(json.loads(json.dumps(game.record())))
    assert restored.record() == game.record()
    assert views_to_the_end(restored) == views_to_the_end(game)
    assert Game.from_record(json.dumps(game.record())).last_hand == game.last_hand


@pytest.mark.parametrize("as_read", [str, str.encode])
def test_a_record_saved_on_windows_reads_the_same(as_read):
    record = Game(seed=1).record()
    text = "\ufeff" + json.dumps(record, indent=2).replace("\n", "\r\n")
    assert Game.from_record(as_read(text)).record() == record


def test_a_game_without_a_seed_records_the_one_it_drew():
    game = Game()
    assert hands_of(Game.from_record(game.record())) == hands_of(game)
    assert Game().record()["seed"] != game.record()["seed"] < 2**53


@pytest.mark.parametrize("stock", [{}, {"stock": ""}, {"stock": "9S 9D"}])
def test_a_position_is_recorded(stock):
    start = {
        "suit": "C",
        "turn": 1,
        "debt": 2,
        "direction": -1,
        "calls": "manual",
        "last_card": [0],
        "seed": 4,
    }
    game = play(position("black_jack", "3C | 4D 5D | 6S 7S", "X1", **start, **stock), "draw")
    assert views_to_the_end(Game.from_record(json.dumps(game.record()))) == views_to_the_end(game)


@pytest.mark.parametrize("name", ["crazy_eights", "black_jack"])
def test_stored_version_1_records_replay_to_the_same_cards(name):
    """Each passes through a reshuffle. If one fails, the deal has changed, and users' records are void."""
    golden = json.loads((GOLDEN / f"{name}_v1.json").read_text())
    game = Game.from_record(golden["record"])
    assert game.record() == golden["record"] | {"version": 2}
    assert (hands_of(game), game.scores) == (golden["hands"], golden["scores"])


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        ({"format": "other"}, "format"),
        ({"version": 3}, "version: this release reads .*not 3"),
        ({"game": "whot"}, "game"),
        ({"players": 11}, "players"),
        ({"players": "2"}, "players"),
        ({"match": "no"}, "match"),
        ({"calls": "manual"}, "calls"),
        ({"seed": -1}, "seed"),
        ({"seed": None}, "seed"),
        ({"max_moves": 0}, "max_moves"),
        ({"moves": "draw"}, "moves"),
        ({"moves": [7]}, r"moves\[0\]"),
        ({"moves": ["ZZ"]}, r"moves\[0\]: unknown card"),
        ({"moves": ["pass"]}, r"moves\[0\]: cannot play pass"),
        ({"moves": ["draw"] * 1_000_001}, "moves: .*at most 1000000"),
        ({"position": {"top": "5H"}}, "position: hands"),
        ({"position": {"top": "5H", "hands": [["5H"], ["2C"]]}}, "5H appears twice"),
    ],
)
def test_a_damaged_record_names_what_is_wrong_in_one_line(damage, cause):
    with pytest.raises(ValueError, match=f"^damaged record: [^\n]*{cause}[^\n]*$"):
        Game.from_record(Game(seed=1).record() | damage)


@pytest.mark.parametrize("key", ["format", "version", "game", "players", "max_moves", "seed", "moves"])
def test_a_missing_key_is_named(key):
    record = Game(seed=1).record()
    del record[key]
    with pytest.raises(ValueError, match=f"damaged record: {key}"):
        Game.from_record(record)


@pytest.mark.parametrize("record", ["", '{"format": "eights-rec', "[]", '"{}"', b"\xff\xfe", None, 7])
def test_what_is_no_record_at_all_is_refused(record):
    with pytest.raises(ValueError, match=r"damaged record: .*JSON"):
        Game.from_record(record)


@pytest.mark.parametrize(
    ("filler", "times", "cause"),
    [
        ("[[]],", 2_000_000, "more than a game of 1,000,000 moves"),
        ("[[]],", 20_000, "over 50,000 values that are not moves"),
        (" ", 32_000_000, "at most 32 MB"),
    ],
)
def test_stuffed_text_is_refused_in_little_memory(filler, times, cause):
    text = json.dumps(Game(seed=1).record())[:-1] + ', "position": {"hands": [' + filler * times + "[]]}}"
    tracemalloc.start()
    try:
        with pytest.raises(ValueError, match=cause):
            Game.from_record(text)
        assert tracemalloc.get_traced_memory()[1] < 20_000_000
    finally:
        tracemalloc.stop()
