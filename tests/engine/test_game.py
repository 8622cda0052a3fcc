"""`Game` as a program meets it: spellings, refusals and copies."""

import copy
import json
import pickle

import numpy as np
import pytest
from playing import every_table, play, position, random_play

from eights.engine import MOVES, Game, IllegalMove


def test_the_action_ids():
    ids = {"AC": 0, "TC": 9, "KC": 12, "AD": 13, "7H": 32, "KS": 51, "suit:C": 52, "suit:S": 55, "draw": 56}
    assert {move: MOVES.index(move) for move in ids} == ids
    assert MOVES[57:] == ("pass", "X1", "X2", "end", "call:last_card", "call:cards", "call:none")
    assert [len(Game(game).action_mask(0)) for game in ("crazy_eights", "black_jack")] == [58, 64]


@pytest.mark.parametrize("spelling", ["TH", "th", "10H", "10h", "10♥", "T♡", "10♥\ufe0f", " 10h\r\n"])
def test_a_card_may_be_spelled_as_people_type_it(spelling):
    game = position("crazy_eights", "TH 3C | 4D", "5H")
    game.play(spelling)
    assert game.record()["moves"] == ["TH"]


@pytest.mark.parametrize(
    ("game", "options", "before", "move", "cause"),
    [
        ("crazy_eights", {}, "", "4D", "seat 0 does not hold it"),
        ("crazy_eights", {}, "", "X1", "seat 0 does not hold it"),
        ("crazy_eights", {}, "", "3C", "matches neither hearts nor the rank of 5H"),
        ("crazy_eights", {}, "", "draw", "who can lay a card must"),
        ("crazy_eights", {}, "", "suit:H", "cannot open with it"),
        ("crazy_eights", {}, "QH", "pass", "still cards to draw"),
        ("crazy_eights", {}, "8S", "QH", "a suit must be named"),
        ("crazy_eights", {"match": False, "max_moves": 1}, "QH", "draw", "the game is over"),
        ("crazy_eights", {}, "", "1H", "unknown card or move '1H'"),
        ("crazy_eights", {}, "", 38, "unknown card or move 38"),
        ("crazy_eights", {}, "", None, "unknown card or move None"),
        pytest.param("crazy_eights", {}, "", "7H\n" * 10_000, "unknown card or move", id="long"),
        ("black_jack", {"debt": 2}, "", "QH", "only 2 or J answers a pick-up of 2"),
        ("black_jack", {}, "QH", "3C", "cannot follow QH"),
        ("black_jack", {}, "QH", "end", "cannot close a turn on QH"),
        ("black_jack", {"calls": "manual"}, "QH draw", "call:last_card", "a call that fits the hand"),
    ],
)
def test_an_illegal_move_says_why_in_one_line_and_changes_nothing(game, options, before, move, cause):
    game = play(position(game, "QH 8S 3C | 4D", "5H", **options), before)
    untouched = pickle.dumps(game)
    with pytest.raises(IllegalMove, match=cause) as refusal:
        game.play(move)
    assert isinstance(refusal.value, ValueError)
    assert "\n" not in str(refusal.value)
    assert len(str(refusal.value)) < 200
    assert pickle.dumps(game) == untouched


@every_table
def test_every_action_outside_the_mask_is_refused(table):
    *_, game = random_play(Game(**table, seed=1), seed=1, moves=9)
    record = game.record()
    for action in [-64, -1, *range(66), 2**63, 1.0, True, "7H"]:
        if type(action) is not int or action not in np.flatnonzero(game.action_mask(game.turn)).tolist():
            with pytest.raises(IllegalMove):
                game.step(action)
    assert game.record() == record


@pytest.mark.parametrize("method", [Game.view, Game.observation, Game.action_mask])
@pytest.mark.parametrize("seat", [-1, 3, 2**40, 0.5, "0", None, True])
def test_a_seat_out_of_range_is_refused(method, seat):
    with pytest.raises(ValueError, match="seat must be a whole number from 0 to 2"):
        method(Game(players=3), seat)


@pytest.mark.parametrize(
    ("game", "option", "value"),
    [
        *(("crazy_eights", "players", value) for value in (1, 11, 258, 2.5, "2", True)),
        *(("crazy_eights", "seed", value) for value in (-1, 2**64, 1.5, "1")),
        *(("crazy_eights", "max_moves", value) for value in (0, 1_000_001, None)),
        ("crazy_eights", "match", "false"),
        ("crazy_eights", "calls", "auto"),
        ("black_jack", "players", 8),
        ("black_jack", "match", False),
        ("black_jack", "calls", "loud"),
    ],
)
def test_a_wrong_option_is_refused_by_name(game, option, value):
    with pytest.raises(ValueError, match=option):
        Game(game, **{option: value})


def test_an_unknown_game_is_refused():
    with pytest.raises(ValueError, match="crazy_eights or black_jack or uno, not 'whot'"):
        Game("whot")


def test_numpy_numbers_give_plain_json():
    game = Game("crazy_eights", np.int64(3), np.uint64(7), match=np.False_, max_moves=np.int32(9))
    plain = Game("crazy_eights", 3, 7, match=False, max_moves=9)
    assert json.dumps([game.view(np.int8(1)), game.record()]) == json.dumps([plain.view(1), plain.record()])


def test_skipping_forced_moves_stops_at_the_next_choice_and_logs_them():
    game = position("crazy_eights", "6H 7H 3C | 4D", "5H", stock="9S 8D 2C")
    game.skip_forced()
    assert game.record()["moves"] == []
    game.step(MOVES.index("6H"), skip_forced=True)
    assert (game.record()["moves"], game.turn, len(game.legal)) == (["6H", "draw", "draw", "8D"], 1, 4)


def test_skipping_forced_moves_is_the_same_game_however_long():
    quick, slow = Game(players=4, seed=2), Game(players=4, seed=2)
    while not quick.over:
        quick.step(MOVES.index(quick.legal[0]), skip_forced=True)
    while not slow.over:
        slow.play(slow.legal[0])
    assert quick.record() == slow.record()
    assert len(quick.record()["moves"]) > 256, "the log never had to grow"


@pytest.mark.parametrize("clone", [copy.copy, copy.deepcopy, lambda game: pickle.loads(pickle.dumps(game))])
def test_a_copy_is_independent_and_continues_identically(clone):
    *_, game = random_play(Game(seed=1), seed=1, moves=20)
    twin, view = clone(game), game.view(0)
    played = [twin.view(0) for _ in random_play(twin, seed=2, moves=100)]
    assert game.view(0) == view
    assert [game.view(0) for _ in random_play(game, seed=2, moves=100)] == played


def test_what_a_game_returns_is_the_callers_to_change():
    game = play(position("crazy_eights", "6H 3C | 4D", "5H"), "6H")
    before = json.dumps([game.view(1), game.record()])
    for returned in (game.view(1)["history"][0], game.record()["position"]["hands"], game.legal, game.scores):
        returned.clear()
    assert json.dumps([game.view(1), game.record()]) == before


@pytest.mark.parametrize(
    ("game", "changes", "cause"),
    [
        ("crazy_eights", {"hands": [["3C"], ["3c"]]}, "3C appears twice"),
        ("crazy_eights", {"stock": ["5H"]}, "5H appears twice"),
        ("crazy_eights", {"hands": [["3C"], ["ZZ"]]}, r"hands\[1\]\[0\]: unknown card"),
        ("crazy_eights", {"hands": [["3C"], []]}, r"hands\[1\]"),
        ("crazy_eights", {"hands": [["3C"]]}, "players"),
        ("crazy_eights", {"players": 3}, "one entry for each of the 3 players"),
        ("crazy_eights", {"top": "X1"}, "crazy_eights has no X1"),
        ("crazy_eights", {"top": "draw"}, "top: unknown card"),
        ("crazy_eights", {"suit": "Z"}, "suit: unknown suit"),
        ("crazy_eights", {"turn": 2}, "turn"),
        ("crazy_eights", {"scores": [100, 0]}, "scores"),
        ("crazy_eights", {"scores": [1]}, "scores"),
        ("crazy_eights", {"debt": 2}, "belong to black_jack"),
        ("crazy_eights", {"stock": ["2C"], "discards": []}, "no place for AC 4C"),
        ("black_jack", {"top": "X1"}, "suit must be given"),
        ("black_jack", {"debt": -1}, "debt"),
        ("black_jack", {"direction": 0}, "direction"),
        ("black_jack", {"scores": [1, 0]}, "scores"),
        ("black_jack", {"last_card": [0]}, "manual calls"),
        ("black_jack", {"last_card": [2], "calls": "manual"}, "seat 2"),
    ],
)
def test_a_wrong_position_is_refused_with_its_cause(game, changes, cause):
    with pytest.raises(ValueError, match=cause):
        Game.from_position(game, **{"hands": [["3C"], ["4D"]], "top": "5H", **changes})
