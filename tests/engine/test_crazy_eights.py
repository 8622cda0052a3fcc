"""A position worked out by hand for each rule and ruling of Crazy Eights."""

from collections import Counter
from functools import partial

import pytest
from playing import PACK, hands_of, play, position
from scipy.stats import chisquare

from eights.engine import Game

at = partial(position, "crazy_eights")
SUIT_MOVES = ["suit:C", "suit:D", "suit:H", "suit:S"]


def all_but(cards):
    return " ".join(card for card in PACK if card not in cards.split())


@pytest.mark.parametrize(
    ("players", "each", "stock", "target"), [(2, 7, 37, 100), (3, 5, 36, 150), (4, 5, 31, 200)]
)
def test_the_deal(players, each, stock, target):
    view = Game("crazy_eights", players, seed=1).view(0)
    assert (view["hand_sizes"], view["stock"], view["target"]) == ([each] * players, stock, target)
    assert (view["starter"], view["suit"], view["discards"]) == (view["top"], view["top"][1], [])


def test_the_lead_the_hands_and_the_starter_are_even_and_no_eight_starts():
    games = [Game("crazy_eights", 3, seed) for seed in range(1000)]
    views = [game.view(2) for game in games]
    leads, starters = Counter(game.turn for game in games), Counter(view["top"] for view in views)
    held = Counter(card for view in views for card in view["hand"])
    assert set(starters) == {card for card in PACK if card[0] != "8"}
    assert (len(leads), len(held)) == (3, 52)
    assert all(chisquare(list(seen.values())).pvalue > 0.001 for seen in (leads, starters, held))


def test_a_card_matches_by_suit_or_rank_an_eight_always_and_nobody_draws_by_choice():
    assert at("5C 8S 9H KD 3C | 2S", "5H").legal == ["5C", "9H", "8S"]


def test_a_turn_is_one_card_and_play_goes_round_in_rising_order():
    game = at("5C 5D | 6C 2S | 7C 3S", "5H")
    assert [play(game, card).turn for card in ("5C", "6C", "7C")] == [1, 2, 0]


@pytest.mark.parametrize("card", ["AH", "2H", "JH", "QH", "KH"])
def test_no_other_card_has_a_power(card):
    game = play(at(f"{card} 3C | 4H 6S | 9D", "5H"), card)
    assert (game.turn, game.legal, game.view(1)["debt"], game.view(1)["direction"]) == (1, ["4H"], 0, 1)


def test_after_an_eight_any_suit_is_named_as_a_move_of_its_own():
    game = play(at("8S 3C | 4D 5S 8C", "5H"), "8S")
    assert (game.turn, game.legal) == (0, SUIT_MOVES)
    assert play(game, "suit:D").legal == ["8C", "4D"]


def test_a_named_suit_lasts_through_draws_until_the_next_card():
    game = play(at("8S 3C 9D | 5S", "5H", stock="6S 4D 7C"), "8S suit:D draw")
    assert (game.view(0)["suit"], game.legal) == ("D", ["draw"])
    assert play(at("8S 3C 9D | 8C 5S", "5H"), "8S suit:D 8C").view(0)["suit"] == "C"


def test_draw_one_at_a_time_until_a_card_is_playable_and_lay_it():
    game = at("3C | 4D", "5H", stock="9S TD KH 2H")
    assert [play(game, "draw").legal for _ in range(3)] == [["draw"], ["draw"], ["KH"]]
    assert game.view(1)["history"] == [{"seat": 0, "move": "draw", "took": 1}] * 3
    assert hands_of(game) == [["3C", "TD", "KH", "9S"], ["4D"]]


def test_the_discards_become_the_stock_the_moment_its_last_card_is_taken():
    game = play(at(f"3C | {all_but('3C 5H 9S 2C 4C')}", "5H", stock="9S", discards="2C 4C"), "draw")
    assert [game.view(0)[key] for key in ("stock", "discards", "top")] == [2, [], "5H"]
    assert play(game, "draw draw").view(0)["hand"] == ["2C", "3C", "4C", "9S"]


def test_with_nothing_to_draw_a_player_passes_and_a_laid_card_refills_the_stock():
    game = at(f"3C | {all_but('3C 5H')}", "5H")
    assert game.legal == ["pass"]
    view = play(game, "pass 6H").view(0)
    assert (view["stock"], view["discards"], view["legal"]) == (1, [], ["draw"])
    assert view["history"] == [{"seat": 0, "move": "pass"}, {"seat": 1, "move": "6H"}]
    assert play(game, "draw").legal == ["5H"]


def test_going_out_on_an_eight_names_no_suit():
    game = play(at("8S | 4D", "5H", match=False), "8S")
    assert (game.over, game.winner, game.legal) == (True, 0, [])


@pytest.mark.parametrize(
    ("card", "points"), list(zip("A23456789TJQK", [1, 2, 3, 4, 5, 6, 7, 50, 9, 10, 10, 10, 10], strict=True))
)
def test_what_each_card_counts(card, points):
    assert play(at(f"6H | {card}S", "5H", match=False), "6H").scores == [points, 0]


def test_the_winner_scores_every_other_hand_and_the_next_is_dealt_at_once():
    game = at("8C KD | 6H | AS TH 7D", "5H", turn=1, scores=[3, 20, 0])
    assert game.last_hand is None
    play(game, "6H")
    assert game.last_hand == {
        "cards_left": [["8C", "KD"], [], ["7D", "TH", "AS"]],
        "counts": [60, 0, 18],
        "points": 78,
        "winner": 1,
    }
    assert (game.scores, game.over, game.winner) == ([3, 98, 0], False, None)
    assert [game.view(0)[key] for key in ("hand_sizes", "history", "discards")] == [[5, 5, 5], [], []]


@pytest.mark.parametrize(("others", "target"), [("TS", 100), ("6S | 4S", 150), ("5S | 3S | 2S", 200)])
@pytest.mark.parametrize("short", [0, 1])
def test_the_match_goes_to_the_first_to_reach_the_target(others, target, short):
    scores = [target - 10 - short] + [target - 1] * len(others.split("|"))
    game = play(at(f"6H | {others}", "5H", scores=scores), "6H")
    assert (game.scores[0], game.over, game.winner) == (target - short, not short, None if short else 0)


def test_the_lead_passes_to_the_next_seat_whoever_won():
    assert play(at("7H | 2S | 6H 3S", "5H", turn=2), "6H 7H").turn == 0
    assert play(at("7H 3S | 2S | 6H", "5H", turn=2), "6H").turn == 0


def test_at_max_moves_the_lowest_count_wins_the_differences():
    game = play(at("6H KS | 7H 4C | 8D AC", "5H", max_moves=2, match=False), "6H")
    assert not game.over
    play(game, "7H")
    assert (game.winner, game.scores, game.last_hand["counts"]) == (1, [0, 6 + 47, 0], [10, 4, 51])


def test_a_tie_for_lowest_has_no_winner_and_a_tie_above_it_does():
    tied = play(at("6H 4S | 9C | 3C AC", "5H", max_moves=1, match=False), "6H")
    assert (tied.over, tied.winner, tied.scores, tied.last_hand["points"]) == (True, None, [0, 0, 0], 0)
    assert play(at("6H 4S | 4C | 3C", "5H", max_moves=1, match=False), "6H").scores == [0, 0, 2]


def test_a_match_goes_on_after_a_tie_and_counts_its_moves_afresh():
    game = play(at("6H 4S | 7H 4C", "5H", max_moves=2), "6H 7H")
    assert (game.over, game.scores, game.last_hand["winner"], game.turn) == (False, [0, 0], None, 1)
    assert [play(game, game.legal[0]).hands_played for _ in range(2)] == [1, 2]
