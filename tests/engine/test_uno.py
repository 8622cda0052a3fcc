"""UNO, two packs and ten seats, in positions that were worked out from the rules."""

from collections import Counter

import numpy as np
import pytest
from playing import hands_of, play, position

from eights.engine import (
    FEATURES,
    FURTHER_FEATURES,
    HOUSE_FEATURES,
    MOVES,
    Batch,
    Game,
    IllegalMove,
    describe,
    history_of,
    moves_of,
    observe,
    random_rules,
)
from eights.engine.rules.house import KEYS, rules_of

UNO = moves_of("uno")
SLOTS = [*UNO[:52], "WW", "W4"]


def by_card(observation, feature):
    numbers = observation[(FEATURES | HOUSE_FEATURES | FURTHER_FEATURES)[feature]].tolist()
    return {card: number for card, number in zip(SLOTS, numbers, strict=True) if number}


def test_the_pack_and_its_action_ids():
    ids = {"0R": 0, "9Y": 22, "SG": 36, "RG": 37, "DB": 51, "suit:R": 52, "suit:B": 55, "WW": 58, "W4": 59}
    assert {name: UNO.index(name) for name in ids} == ids
    assert moves_of("black_jack") == MOVES
    pack = by_card(Game("uno").observation(0), "in_pack")
    assert Counter(pack.values()) == {1: 4, 2: 48, 4: 2}
    assert (pack["0G"], pack["W4"]) == (1, 4)


@pytest.mark.parametrize(
    ("name", "spellings"),
    [
        ("7R", ["R7", "r-7", "red 7", "7 red", " 7r "]),
        ("SR", ["red_skip", "RS", "Skip Red"]),
        ("RB", ["blue-reverse", "BR"]),
        ("DG", ["g-draw_2", "GD", "green +2"]),
        ("DY", ["Y+2", "yellow draw two"]),
        ("WW", ["W", "wild"]),
        ("W4", ["+4", "wild_draw_4", "wild draw four", "w4"]),
    ],
)
def test_cards_are_read_as_apps_spell_them(name, spellings):
    for spelling in spellings:
        game = Game.from_position("uno", hands=[[spelling, "1G"], ["2G"]], top="1Y")
        assert name in game.view(0)["hand"], spelling


def test_a_colour_is_read_as_a_letter_or_a_word():
    for move in ("suit:G", "suit:green", "Green"):
        game = play(position("uno", "WW 1R | 2R", "5B"), f"WW {move}")
        assert game.view(1)["suit"] == "G"
        assert np.array_equal(observe(game.view(1) | {"suit": "green"}), game.observation(1))


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("skip reverse +4", ["S", "R", "W4"]),
        ("Wild +4", ["W4"]),
        ("wild 4, D2", ["D", "W4"]),
        (["R 7", "2", "+2"], ["2", "D", "7R"]),
        ("skip, draw two; red 7", ["S", "D", "7R"]),
        (["W"], ["W"]),
        (["wild draw four", 0], ["0", "W4"]),
    ],
)
def test_a_keys_list_takes_ranks_cards_and_their_words(written, meant):
    assert rules_of("uno", {"cannot_finish": written}).changes() == {"cannot_finish": meant}


def test_a_name_of_two_words_takes_an_amount():
    assert rules_of("uno", {"pick_up": "+2:3, wild +4:6"}) == rules_of("uno", {"pick_up": "D:3 W4:6"})


def test_a_draw_four_opens_only_without_the_colour_and_shows_that_it_is_lacking():
    game = position("uno", "W4 3B 5R | 2R 2R | 4Y", "5B")
    with pytest.raises(
        IllegalMove, match="last resort, and the hand has a card of the colour in force, blue"
    ):
        game.play("W4")
    assert position("uno", "W4 3B 5R | 2R", "5B", rules={"last_resort": "none"}).legal[-1] == "W4"

    game = play(position("uno", "W4 3G 5R | 2R 2R | 4Y", "5B"), "W4 suit:G")
    assert game.legal == ["draw"]
    assert not [card for card in by_card(game.observation(1), "previous_holds") if card.endswith("B")]
    game.play("draw")
    assert (game.view(2)["hand_sizes"], game.turn) == ([2, 6, 1], 2)


def test_a_second_copy_that_is_drawn_may_be_laid_and_no_other_card():
    game = play(position("uno", "7R 3R | 2G", "5R", stock="7R 1B"), "draw")
    assert (game.legal, hands_of(game)[0]) == (["7R", "pass"], ["3R", "7R", "7R"])
    assert hands_of(play(game, "7R"))[0] == ["3R", "7R"]


@pytest.mark.parametrize(("others", "turn"), [("2G", 0), ("2G | 3G", 2)])
def test_a_reverse_skips_only_with_two_players(others, turn):
    assert play(position("uno", f"RR 1R | {others}", "5R"), "RR").turn == turn


@pytest.mark.parametrize(
    ("stacking", "answers"),
    [(False, []), (True, ["3R", "3G", "DG", "W4"]), ("same_rank", ["DG"]), ("matching", ["3R", "DG", "W4"])],
)
def test_what_answers_a_draw_two(stacking, answers):
    rules = {"stacking": stacking, "pick_up": {"D": 2, "3": 1, "W4": 4}}
    game = play(position("uno", "DR 1R | DG W4 3R 3G 4R", "5R", rules=rules), "DR")
    assert [move for move in game.legal if move != "draw"] == answers


def test_going_out_wins_against_a_hand_that_counts_nothing():
    game = play(position("uno", "5G | 0R 0B", "5R"), "5G")
    assert (game.winner, game.last_hand["points"]) == (0, 0)


def test_every_copy_counts_and_nobody_draws_for_the_last_card():
    game = position("uno", "DR | W4 W4 SB SB 7G", "5R", match=True, scores=[400, 0])
    game.play("DR")
    assert (game.winner, game.scores, game.view(0)["target"]) == (0, [547, 0], 500)


def test_points_change_only_the_cards_that_they_name():
    rules = rules_of("crazy_eights", {"preset": "mau_mau", "points": {"K": 4, "JS": 40}})
    counted = {card: rules.points[MOVES.index(card)] for card in ("KH", "JS", "JH", "AH", "8H", "9H")}
    assert counted == {"KH": 4, "JS": 40, "JH": 20, "AH": 10, "8H": 8, "9H": 9}
    assert rules_of("crazy_eights", rules.changes()) == rules
    assert rules_of("crazy_eights", "mau_mau", {"points": "K:4 JS:40"}) == rules


@pytest.mark.parametrize(
    ("game", "rules", "cause"),
    [
        *(("uno", {key: 2}, f"{key}: uno always has its own pack") for key in ("pack", "packs", "jokers")),
        ("uno", "mau_mau", "a form of crazy_eights, not of uno"),
        ("uno", {"skip": ["7H"]}, "skip: unknown rank or card '7H'"),
        *(("uno", {"skip": text}, "could be one item or several") for text in ("R 7", "S R", "D 2")),
        ("uno", {"last_resort": +4}, r'last_resort: .* write "4" or "\+4"'),
        ("uno", {"cannot_finish": [+2]}, r'cannot_finish: .* write "2" or "\+2"'),
        ("black_jack", {"points": {"K": 1}}, "points: black_jack has no scores"),
        ("black_jack", {"target": 100}, "target: black_jack has no scores"),
        ("crazy_eights", {"packs": 3}, "packs: must be 1 or 2"),
        ("crazy_eights", {"pack": ["2", "3", "8S", "8s"]}, "8S is written twice; .* packs = 2"),
        ("crazy_eights", {"pack": ["2", "3"], "points": {2: 0, 3: 0}}, "points: no card would count"),
        ("crazy_eights", {"points": {"K": 101}}, "points: K must be a whole number from 0 to 100"),
        ("crazy_eights", {"target": 10_001}, "target: must be a whole number from 1 to 10,000"),
        ("crazy_eights", {"preset": "ours.toml"}, "unknown preset"),
    ],
)
def test_bad_rules_name_their_key(game, rules, cause):
    with pytest.raises(ValueError, match=cause):
        Game(game, rules=rules)


@pytest.mark.parametrize(("written", "advice"), [("False", "write false"), ("Yes", "write true")])
def test_a_rules_file_with_another_word_for_true_or_false_says_what_to_write(tmp_path, written, advice):
    (tmp_path / "ours.toml").write_text(f"wild_on_wild = {written}\n")
    with pytest.raises(ValueError, match=f"{advice}$"):
        Game(rules=tmp_path / "ours.toml")


VIEW = {"game": "uno", "seat": 0, "hand": ["7R", "7R"], "hand_sizes": [2, 3], "top": "5R", "suit": "R"}
VIEW |= {"legal": ["7R", "7R", "draw"]}


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"top": "7R"}, "top: 7R appears 3 times in the view, but the pack has 2"),
        ({"discards": ["WW"] * 5}, "discards: WW appears 5 times in the view, but the pack has 4"),
        ({"top": "7H"}, "top: unknown card '7H'; write it like 7R"),
        ({"suit": "H"}, "suit: unknown colour 'H'"),
        ({"hand_sizes": [2] * 11}, "hand_sizes: .* at most 10"),
        ({"rules": {"stacking": True}}, "rules: write this key as house_rules"),
        ({"houseRules": {}}, "houseRules: write this key as house_rules"),
        ({"Hand Sizes": [2, 3]}, "Hand Sizes: write this key as hand_sizes"),
    ],
)
def test_a_bad_view_names_its_cause(changes, cause):
    assert observe(VIEW).shape == (1013,)
    with pytest.raises(ValueError, match=cause):
        observe(VIEW | changes)


def test_a_seat_with_no_cards_is_not_seated():
    history = [{"seat": 1, "move": "4R"}, {"seat": 2, "move": "5R"}]
    with_a_gap = VIEW | {"hand_sizes": [2, 0, 3], "history": history}
    seen = observe(with_a_gap)
    assert seen[FEATURES["hand_sizes"]].tolist() == pytest.approx([0.2, 0.3, 0, 0, 0, 0])
    assert seen[FEATURES["seated"]].tolist() == [1, 1, 0, 0, 0, 0]
    assert "RR" in by_card(seen, "skip"), "two players are left"
    assert history_of(with_a_gap)[-2:].tolist() == [[-1, -1, -1], [1, UNO.index("5R"), 0]]


def test_a_reshuffle_rules_out_only_the_cards_with_no_copy_elsewhere():
    rules = {"pack": "2 3", "packs": 2, "deal": 2}
    cards = {"stock": "3S", "discards": "2C 2C 2D 3C 3C 3D 3D 2H 2H"}
    game = play(position("crazy_eights", "2S 2S | 2D 3S 3H", "3H", rules=rules, **cards), "draw")
    holds = game.observation(0)[FEATURES["next_holds"]]
    assert [MOVES[slot] for slot in np.flatnonzero(holds)] == ["2D", "3H", "3S"]


def test_a_large_table_shows_the_next_four_seats_the_previous_one_and_then_the_rest():
    cards = iter(UNO[1:52] * 2)
    hands = [[next(cards) for _ in range(seat + 1)] for seat in range(9)]
    seen = Game.from_position("uno", hands=hands, top="0R").observation(0)
    assert seen[FEATURES["hand_sizes"]] * 10 == pytest.approx([1, 2, 3, 4, 5, 9])
    assert seen[FURTHER_FEATURES["far_hand_sizes"]] * 10 == pytest.approx([6, 7, 8, 0])
    assert seen[FEATURES["previous_holds"]].sum() == pytest.approx(9)


def test_a_table_has_the_version_that_it_needs():
    def sizes(**table):
        batch = Batch(size=2, **table)
        return batch.observation.shape[1], batch.action_mask.shape[1], batch.state().shape[1]

    assert sizes(players=6) == (330, 58, 660)
    assert sizes(rules={"points": {"K": 3}, "stacking": "matching"}) == (830, 64, 1160)
    for table in ({"players": 7}, {"game": "uno"}, {"rules": [None, {"packs": 2}]}):
        assert sizes(**table) == (1013, 64, 1563)

    view = Game(seed=1).view(0)
    assert np.array_equal(observe(view, version=3)[:830], observe(view | {"house_rules": {}}))
    with pytest.raises(ValueError, match="version must be"):
        observe(VIEW, version=2)


def test_version_3_shows_every_key():
    others = {"pack": 36, "jokers": 1, "packs": 2, "deal": 3, "draw_limit": 2, "empty_stock": "end"}
    others |= {"stacking": "same_rank", "target": 70, "pick_up": "7:2", "points": "7:2"}
    base = {"draw_limit": 1}
    view = Game(seed=2).view(0) | {"hand": ["7C"], "hand_sizes": [1, 1], "top": "7D", "legal": []}
    view = {key: view[key] for key in ("game", "seat", "hand", "hand_sizes", "top", "suit", "legal")}
    written = rules_of("crazy_eights", base).written()
    for key in KEYS:
        value = others.get(key, not written[key] if isinstance(written[key], bool) else "Q")
        seen = (observe(view | {"house_rules": rules}, version=3) for rules in (base, base | {key: value}))
        assert not np.array_equal(*seen), key


def test_random_rules_take_every_key():
    assert {key for seed in range(100) for key in random_rules("crazy_eights", seed)} == set(KEYS)
    assert Game("uno", rules=random_rules("uno", 1)).legal


def test_uno_is_described_in_its_own_words():
    words = describe(play(position("uno", "WW 1R | 2G 2G", "5B"), "WW suit:G").view(1))
    assert "The colour to be followed is green." in words
    assert words.count("- 2G: a green 2") == 2
    assert "suit" not in words


def test_a_batch_in_which_nobody_ever_has_a_choice_is_refused():
    with pytest.raises(ValueError, match="no player ever has a choice"):
        Batch(size=1, match=False, rules={"pack": ["2C", "3C", "4D", "5D", "6H", "7S"], "deal": 2})


def test_a_match_in_which_nobody_scores_ends():
    rules = {"pack": ["2C", "3C", "4D", "5D", "6H", "7S"], "deal": 2, "points": "2:1 3:0 4:0 5:0 6:0 7:0"}
    game = Game(seed=1, max_moves=1, rules=rules | {"target": 10_000, "draw_by_choice": True})
    game.log.table.array["hands_played"] = 99_999
    game.play(game.legal[0])
    assert (game.over, game.winner) == (True, None)
