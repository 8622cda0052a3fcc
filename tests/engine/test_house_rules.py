"""A position worked out by hand for each key of the house rules, and for blocked hands."""

import numpy as np
import pytest
from house_tables import every_preset
from playing import PACK, hands_of, play, position
from slow_rules import PRESETS, SUIT_MOVES

from eights.engine import FEATURES, OBSERVATION_SIZE, Batch, Game, IllegalMove


def at(hands, top="5H", stock=None, *, game="crazy_eights", table=None, **rules):
    """A single hand under these changes. Given a `stock`, all other cards lie under the top card."""
    table = ({"match": False} if game == "crazy_eights" else {}) | (table or {})
    return position(game, hands, top, rules=rules, **table, **({} if stock is None else {"stock": stock}))


def seen(game, *keys):
    return tuple(game.view(game.turn)[key] for key in keys)


def cards_dealt(game, players, seeds, **rules):
    games = [Game(game, players, seed, rules=rules) for seed in range(seeds)]
    return {card for game in games for hand in hands_of(game) for card in hand}, {
        seen(game, "top")[0] for game in games
    }


def test_pack_32_is_the_sevens_to_the_aces():
    held, starters = cards_dealt("crazy_eights", 4, 200, pack=32)
    assert held == {card for card in PACK if card[0] in "789TJQKA"}
    assert starters == {card for card in held if card[0] != "8"}
    assert seen(Game(rules={"pack": 32}), "stock") == (32 - 14 - 1,)


def test_the_games_own_powers_lose_the_cards_that_the_pack_lacks():
    game = play(at("JS 7C | 9D", "7S", game="black_jack", pack=32), "JS")
    assert seen(game, "debt", "house_rules") == (7, {"pack": 32})


@pytest.mark.parametrize(("game", "jokers"), [("crazy_eights", 1), ("crazy_eights", 2), ("black_jack", 0)])
def test_jokers_are_dealt_and_never_start(game, jokers):
    held, starters = cards_dealt(game, 6, 200, jokers=jokers)
    assert held - set(PACK) == set(["X1", "X2"][:jokers])
    assert starters <= set(PACK)


def test_a_joker_is_wild_names_the_suit_and_counts_50():
    game = at("X1 3C | 4D X2", jokers=2, wild=[], names_suit=[])
    assert game.legal == ["X1"]
    assert play(game, "X1").legal == SUIT_MOVES
    assert play(game, "suit:D 4D").view(1)["hand"] == ["X2"]
    assert play(at("6H | X1 2C", jokers=1), "6H").scores == [52, 0]


@pytest.mark.parametrize(
    ("game", "players", "deal", "each"),
    [
        ("crazy_eights", 3, 9, 9),
        ("crazy_eights", 2, 25, 25),
        ("black_jack", 2, None, 7),
        ("black_jack", 3, None, 5),
    ],
)
def test_deal(game, players, deal, each):
    assert seen(Game(game, players, rules={"deal": deal}), "hand_sizes") == ([each] * players,)


def test_with_only_wild_cards_left_the_hand_is_dealt_again():
    """Half the pack is wild and two cards are left, so a quarter of the deals need it."""
    _, starters = cards_dealt("crazy_eights", 2, 200, pack=32, deal=15, wild=["7", "8", "9", "T"])
    assert {card[0] for card in starters} == set("JQKA")


@pytest.mark.parametrize(("players", "target"), [(5, 250), (6, 300)])
def test_crazy_eights_seats_six_and_a_match_goes_to_50_a_seat(players, target):
    assert seen(Game(players=players), "hand_sizes", "target") == ([5] * players, target)


def test_draw_limit_ends_the_drawing_with_a_pass():
    game = at("3C | 4D", stock="9S TD KC 2H", draw_limit=2)
    assert [play(game, "draw").legal for _ in range(2)] == [["draw"], ["pass"]]
    assert seen(play(game, "pass"), "seat", "hand_sizes", "legal", "drawn") == (1, [3, 1], ["draw"], 0)


def test_a_card_drawn_at_the_limit_must_still_be_laid():
    assert play(at("3C | 4D", stock="9H 2S", draw_limit=1), "draw").legal == ["9H"]


def test_draw_by_choice_offers_a_draw_up_to_the_limit_and_then_a_pass():
    game = at("6H 3C | 4D", stock="9H TD KC", draw_by_choice=True, draw_limit=2)
    assert game.legal == ["6H", "draw"]
    assert play(game, "draw").legal == ["6H", "9H", "draw"]
    assert play(game, "draw").legal == ["6H", "9H", "pass"]


def test_draw_by_choice_lets_a_player_take_a_debt_that_they_could_answer():
    game = play(at("2H 3C | 2S 4D", draw_by_choice=True, pick_up={"2": 2}), "2H")
    assert game.legal == ["2S", "draw"]
    assert seen(play(game, "draw"), "seat", "hand_sizes", "debt") == (0, [1, 4], 0)


def test_without_lay_after_draw_a_draw_ends_the_turn():
    game = play(at("3C | 4D", stock="9H 2S", draw_limit=1, lay_after_draw=False), "draw")
    assert (game.turn, hands_of(game)[0]) == (1, ["3C", "9H"])


def test_with_lay_after_draw_black_jack_opens_again():
    assert play(at("3C | 4D", stock="9H 2S", game="black_jack", lay_after_draw=True), "draw").legal == ["9H"]


@pytest.mark.parametrize(
    ("rule", "stock", "move"), [("reshuffle", 48, "draw"), ("pass", 0, "pass"), ("end", 0, "pass")]
)
def test_empty_stock_decides_whether_the_pile_is_reshuffled(rule, stock, move):
    game = play(at("3C | 4D", stock="9S", empty_stock=rule), "draw")
    assert seen(game, "stock", "legal") == (stock, [move])


def test_a_round_of_idle_passes_blocks_the_hand_and_the_lowest_count_wins():
    game = play(at("KC | 4D | 9S", stock="", empty_stock="pass"), "pass pass")
    assert seen(game, "seat", "passes") == (2, 2)
    assert (play(game, "pass").winner, game.scores) == (1, [0, 6 + 5, 0])


def test_any_other_move_starts_the_count_of_passes_again():
    game = play(at("KC | 6H 4D", stock="", empty_stock="pass"), "pass 6H pass")
    assert (game.over, play(game, "pass").over) == (False, True)


def test_under_end_the_first_idle_pass_blocks_but_not_one_after_a_draw_or_under_a_debt():
    game = play(at("KC | 4D", stock="9S", empty_stock="end"), "draw pass")
    assert (game.over, play(game, "pass").winner) == (False, 1)
    game = play(at("2H KC | 4D", stock="", empty_stock="end", pick_up={"2": 2}), "2H pass")
    assert (game.over, *seen(game, "debt")) == (False, 0)


def test_passes_by_choice_block_a_hand_even_where_the_pile_is_reshuffled():
    rest = " ".join(card for card in PACK if card not in ("5H", "6H"))
    assert play(at(f"6H | {rest}", draw_by_choice=True), "pass pass").winner == 0


def test_a_blocked_hand_of_black_jack_has_no_winner_and_a_match_goes_on():
    game = play(at("KC | 4D", stock="", game="black_jack", empty_stock="end"), "pass")
    assert (game.over, game.winner) == (True, None)
    game = play(at("KC | 4D", stock="", table={"match": True}, empty_stock="end"), "pass")
    assert (game.over, game.scores, *seen(game, "hand_sizes", "passes")) == (False, [0, 6], [7, 7], 0)


def test_sets_let_the_same_rank_follow():
    game = play(at("6H 6C 6S 7H | 4D", sets=True), "6H")
    assert seen(game, "legal", "phase") == (["6C", "6S", "end"], "go_on")
    assert seen(play(game, "6C end"), "seat", "suit") == (1, "C")
    assert play(at("6H 6C | 4D", game="black_jack", sets=False), "6H").turn == 1


def test_wild_cards_open_on_anything_and_keep_their_points():
    game = at("3C QS QD 8S | 8D", wild=["3", "QS"], names_suit=[])
    assert game.legal == ["3C", "QS"]
    assert seen(play(game, "QS"), "seat", "suit") == (1, "S")
    assert play(at("3C | 8D 3D", wild=["3"]), "3C").scores == [53, 0]


def test_a_wild_card_does_not_answer_a_debt():
    assert play(at("2H 3C | 8S", pick_up={"2": 2}), "2H").legal == ["draw"]


def test_names_suit_does_not_make_a_card_wild():
    game = at("JH JC | 4D 9H", names_suit=["J"])
    assert game.legal == ["JH"]
    assert play(game, "JH suit:D").legal == ["4D"]


@pytest.mark.parametrize(("card", "debt"), [("QH", 3), ("QS", 5)])
def test_in_pick_up_a_single_card_overrides_its_rank(card, debt):
    for pick_up in ({"Q": 3, "QS": 5}, {"QS": 5, "Q": 3}):
        assert seen(play(at(f"{card} 3C | 4D", "QD", pick_up=pick_up), card), "debt") == (debt,)


def test_one_draw_takes_a_debt_whatever_the_limit_and_ends_the_turn():
    game = play(at("2H 3C | 4D", stock="6H 7H 9H TH", pick_up={"2": 3}, draw_limit=1), "2H draw")
    assert (game.turn, hands_of(game)[1]) == (0, ["4D", "6H", "7H", "9H"])


def test_a_debt_takes_only_what_the_stock_has():
    game = play(at("2H 3C | 4D", stock="6H", pick_up={"2": 54}, empty_stock="pass"), "2H draw")
    assert seen(game, "hand_sizes", "debt") == ([1, 2], 0)


def test_the_last_cards_powers_act_but_nobody_draws():
    game = play(at("2H | 4D", pick_up={"2": 2}, reverse=["2"], names_suit=["2"]), "2H")
    assert (game.winner, game.scores, game.view(1)["debt"], game.view(1)["direction"]) == (0, [4, 0], 2, -1)


def test_stacking_lets_any_pick_up_card_answer():
    hands, pick_up = "2H 3C | 2S QS 9H", {"2": 2, "QS": 5}
    game = play(at(hands, pick_up=pick_up), "2H")
    assert (game.legal, *seen(play(game, "QS"), "debt")) == (["2S", "QS"], 7)
    assert play(at(hands, pick_up=pick_up, stacking=False), "2H").legal == ["draw"]


def test_cancels_clear_a_debt_even_without_stacking_and_must_otherwise_match():
    game = at("2H KD 3C | 2S KC KS", pick_up={"2": 2}, cancels=["KC", "KD"], stacking=False)
    assert game.legal == ["2H"]
    assert play(game, "2H").legal == ["KC"]
    assert seen(play(game, "KC"), "debt", "legal") == (0, ["3C", "KD"])


def test_skips_add_up_to_all_the_opponents():
    hands = "QH QC QS 3C | 4D | 6D"
    assert play(at(hands, skip=["Q"]), "QH").turn == 2
    game = play(at(hands, skip=["Q"], sets=True), "QH QC")
    assert (*seen(game, "skips"), play(game, "QS").turn) == (2, 0)


def test_a_card_that_skips_and_picks_up_passes_the_debt_over_the_skipped_player():
    assert seen(play(at("2H 3C | 4D | 6D", skip=["2"], pick_up={"2": 2}), "2H"), "seat", "debt") == (2, 2)


def test_reverse_turns_the_order_before_a_skip_is_counted():
    hands = "AH 3C | 4D | 6D | 7D | 9D"
    assert seen(play(at(hands, reverse=["A"]), "AH"), "seat", "direction") == (4, -1)
    assert play(at(hands, reverse=["A"], skip=["AH"]), "AH").turn == 3


def test_cover_is_by_suit_or_a_wild_card_and_by_rank_only_with_sets():
    hands = "KH KC 3H 8S 4D | 6D"
    assert play(at(hands, cover=["K"]), "KH").legal == ["3H", "8S", "draw"]
    assert play(at(hands, cover=["K"], sets=True), "KH").legal == ["KC", "3H", "8S", "draw"]
    assert play(at(hands, cover=["K"]), "KH 8S").legal == SUIT_MOVES


def test_a_covers_draw_ignores_the_limit_and_ends_the_turn():
    game = play(at("3C | 6D", stock="KH 9H 2S", cover=["K"], draw_limit=1), "draw KH")
    assert game.legal == ["draw"]
    assert (play(game, "draw").turn, hands_of(game)[0]) == (1, ["3C", "9H"])


def test_a_last_card_that_needs_a_cover_wins_only_by_a_pass():
    game = play(at("KH | 6D", stock="", cover=["K"], empty_stock="end"), "KH")
    assert (game.legal, play(game, "pass").winner, game.scores) == (["pass"], 0, [6, 0])


def test_a_forgotten_last_card_wins_when_the_stock_has_no_penalty_to_give():
    manual = {"game": "black_jack", "table": {"calls": "manual"}, "empty_stock": "pass"}
    assert play(at("6H | 4D", stock="", **manual), "6H").winner == 0
    assert seen(play(at("6H | 4D", stock="9S", **manual), "6H"), "hand", "phase") == (["9S"], "call")


def test_cards_is_broken_when_the_turn_closes_and_not_at_each_draw():
    manual = {"game": "black_jack", "table": {"calls": "manual"}, "lay_after_draw": True}
    game = play(at("6H 9C 7C | 3H 4D", stock="TS JD KS 4S", **manual), "6H call:cards 3H call:none draw")
    assert seen(game, "seat", "hand_sizes") == (0, [3, 1])
    assert seen(play(game, "pass"), "hand_sizes") == ([5, 1],)


@pytest.mark.parametrize(("by_choice", "chance"), [(False, 0), (True, 2 / 49)])
def test_a_forced_draw_proves_that_no_heart_was_held_and_a_draw_by_choice_proves_nothing(by_choice, chance):
    stock = " ".join(card for card in PACK if card not in ("3C", "4C", "9D", "5H", "6H"))
    game = play(at("3C 4C | 9D", stock=f"6H {stock}", draw_by_choice=by_choice), "draw 6H")
    assert game.observation(1)[FEATURES["next_holds"]][PACK.index("KH")] == pytest.approx(chance)


@pytest.mark.parametrize(
    ("rules", "before", "move", "cause"),
    [
        ({"draw_limit": 1}, "3H draw", "draw", "limit|drawn|no more"),
        ({"pick_up": {"3": 2}}, "3H", "4D", "pick-up of 2"),
        ({"cover": ["3"]}, "3H", "end", "cannot close a turn on 3H"),
        ({"sets": True}, "3H", "KC", "cannot follow 3H"),
    ],
)
def test_an_illegal_move_is_explained_by_the_rules_in_force(rules, before, move, cause):
    game = play(at("3H 3C KC | 4D", stock="9S TS JS", **rules), before)
    with pytest.raises(IllegalMove, match=cause):
        game.play(move)


@every_preset
def test_a_preset_is_its_changes(preset):
    assert Game(seed=1, rules=preset).view(0) == Game(seed=1, rules=PRESETS[preset]).view(0)


def test_a_view_writes_the_keys_that_differ_and_the_turn_so_far_for_the_mover_alone():
    game = at("6H 3C | 4D", jokers=0, wild=["8C", "8D", "8H", "8S"], draw_limit=3, skip=["Q"])
    assert game.view(1)["house_rules"] == {"draw_limit": 3, "skip": ["Q"]}
    assert game.view(0).keys() - game.view(1).keys() == {"phase", "drawn", "skips", "passes"}
    assert Game(rules={}).view(0)["house_rules"] == {}
    assert "house_rules" not in Game().view(0)


@pytest.mark.parametrize("game", ["crazy_eights", "black_jack"])
def test_no_changes_play_the_standard_game_with_64_actions_and_the_rules_after_the_330_numbers(game):
    plain, house = (Batch(game, size=8, players=3, seed=1, rules=rules) for rules in (None, {}))
    assert house.action_mask.shape == (8, 64)
    assert house.observation.shape == Batch(size=8, rules="switch").observation.shape > (8, OBSERVATION_SIZE)
    for _ in range(150):
        assert np.array_equal(house.observation[:, :OBSERVATION_SIZE], plain.observation)
        actions = plain.action_mask.argmax(axis=1)
        assert np.array_equal(house.step(actions)[0], plain.step(actions)[0])


@pytest.mark.parametrize(
    "change",
    [
        *(
            {"pack": 32},
            {"jokers": 1},
            {"draw_limit": 2},
            {"draw_by_choice": True},
            {"lay_after_draw": False},
        ),
        *({"empty_stock": "pass"}, {"empty_stock": "end"}, {"sets": True}, {"stacking": False}),
        *({key: ["K"]} for key in ("wild", "names_suit", "cancels", "skip", "reverse", "cover")),
        *({"pick_up": pick_up} for pick_up in ({"7": 3}, {"7": 2, "KS": 2})),
    ],
    ids=str,
)
def test_each_rule_of_play_shows_in_the_observation(change):
    rules = {"draw_limit": 1, "pick_up": {"7": 2}}
    one, other = (at("9H TC | JD", "QH", **each).observation(0) for each in (rules, rules | change))
    assert not np.array_equal(one[OBSERVATION_SIZE:], other[OBSERVATION_SIZE:])
