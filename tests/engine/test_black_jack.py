"""A position worked out by hand for each rule and ruling of Black Jack."""

from functools import partial

import numba
import numpy as np
import pytest
from playing import DECKS, PACK, play, position

from eights.engine import Game
from eights.engine.rules.cards import PENALTY, is_card

at = partial(position, "black_jack")
calling = partial(at, calls="manual")
SUIT_MOVES = ["suit:C", "suit:D", "suit:H", "suit:S"]


def all_but(cards):
    return " ".join(card for card in DECKS["black_jack"] if card not in cards.split())


def public(game, *keys):
    return tuple(game.view(0)[key] for key in keys)


@pytest.mark.parametrize(("players", "stock"), [(2, 39), (3, 32), (4, 25), (5, 18), (6, 11)])
def test_the_deal(players, stock):
    game = Game("black_jack", players, seed=1)
    assert public(game, "hand_sizes", "stock", "scores", "target") == (
        [7] * players,
        stock,
        [0] * players,
        None,
    )


def test_no_joker_starts_and_a_magic_starter_has_no_effect():
    games = [Game("black_jack", 3, seed) for seed in range(600)]
    assert {game.view(0)["top"] for game in games} == set(PACK)
    for game in games:
        hand, top, debt, direction = (
            game.view(game.turn)[key] for key in ("hand", "top", "debt", "direction")
        )
        assert (debt, direction) == (0, 1)
        assert game.legal == (
            [card for card in hand if card[0] in (top[0], "X") or card[1] == top[1]] or ["draw"]
        )


def test_open_with_a_match_or_a_joker_but_not_any_ace_or_eight_or_a_draw():
    assert at("5C 9H X1 AS 8S AH | 2S", "5H").legal == ["5C", "AH", "9H", "X1"]


def test_a_draw_takes_one_card_and_ends_the_turn_even_if_it_matches():
    game = play(at("3C | 4D", "5H", stock="9H 6H"), "draw")
    assert public(game, "hand", "turn") == (["3C", "9H"], 1)


def test_go_on_with_the_same_rank_or_end():
    game = play(at("6H 6C 6S 7H X1 | 4D", "5H"), "6H")
    assert (game.turn, game.legal) == (0, ["6C", "6S", "end"])
    assert public(play(game, "6C end"), "turn", "suit") == (1, "C")


def test_with_no_card_to_follow_the_turn_closes_by_itself():
    assert play(at("6H 7H | 4D", "5H"), "6H").turn == 1


def test_end_is_silent():
    ended, closed = play(at("6H 6C | 4D", "5H"), "6H end"), play(at("6H 7C | 4D", "5H"), "6H")
    assert ended.view(1) == closed.view(1)
    assert np.array_equal(ended.observation(1), closed.observation(1))


def test_an_ace_closes_by_naming_a_suit_which_lasts_until_the_next_card():
    game = play(at("AH AC 3D | 9S | 4D 4H AS 9C", "5H", stock="7S 6S"), "AH")
    assert game.legal == ["AC", *SUIT_MOVES]
    assert play(game, "suit:D draw").legal == ["4D", "AS"]
    assert public(play(game, "4D 4H"), "suit") == ("H",)


def test_the_jokers_are_one_rank_and_only_name_a_suit():
    game = play(at("X1 X2 3H | 4D 9H | 9S", "5H"), "X1")
    assert game.legal == [*SUIT_MOVES, "X2"]
    play(game, "X2 suit:D")
    assert (game.turn, game.legal, public(game, "debt", "direction")) == (1, ["4D"], (0, 1))


@pytest.mark.parametrize("card", ["6H", "AH", "2H", "8H", "JH", "KH", "X1"])
def test_an_empty_hand_wins_at_once_with_no_points(card):
    game = play(at(f"{card} | 8D", "5H"), card)
    assert (game.over, game.winner, game.scores, game.legal) == (True, 0, [0, 0], [])
    assert game.last_hand == {"cards_left": [[], ["8D"]], "counts": [0, 0], "points": 0, "winner": 0}


def test_a_queen_is_covered_by_her_suit_her_rank_or_a_joker_and_the_turn_goes_on_from_there():
    game = play(at("QH QS 3H 3C 4H X1 9D | 4D", "5H"), "QH")
    assert game.legal == ["3H", "4H", "QS", "draw", "X1"]
    assert play(game, "3H").legal == ["3C", "end"]


def test_a_second_queen_asks_for_her_own_suit():
    assert play(at("QH QS 3H 4S | 4D", "5H"), "QH QS").legal == ["4S", "draw"]


def test_an_uncovered_queen_costs_one_card_and_nobody_goes_out_on_her():
    game = play(at("QH | 4D", "5H", stock="9H 6H"), "QH")
    assert (game.over, game.legal) == (False, ["draw"])
    assert public(play(game, "draw"), "hand", "turn") == (["9H"], 1)


@pytest.mark.parametrize(
    ("moves", "debt"),
    [("2C end", 2), ("2C 2D end", 4), ("JC end", 7), ("JC JS end", 14), ("JC JH end", 0), ("JC JH JS", 7)],
)
def test_twos_and_jacks_act_as_they_are_laid(moves, debt):
    assert public(play(at("2C 2D 2H JC JS JH | 4D", "5C"), moves), "debt", "turn") == (debt, 1)


def test_only_a_two_or_a_jack_of_any_suit_answers_a_debt():
    assert play(at("2C 3C | 2H JD JS 9C X1 AC", "5C"), "2C").legal == ["JD", "2H", "JS"]


def test_a_debt_grows_round_the_table_and_one_draw_takes_it_all():
    game = play(at("2C 3C | JS 4D | 9S X1", "5C"), "2C JS")
    assert (game.legal, public(game, "debt")) == (["draw"], (9,))
    assert public(play(game, "draw"), "hand_sizes", "debt", "turn") == ([1, 1, 11], 0, 0)
    assert game.view(0)["history"][-1] == {"seat": 2, "move": "draw", "took": 9}


def test_a_red_jack_clears_the_whole_debt():
    game = play(at("JD 3C | 4D 9S", "JS", debt=9), "JD")
    assert (game.legal, public(game, "debt")) == (["4D"], (0,))


def test_a_pick_up_runs_through_a_reshuffle_and_what_is_lacking_is_forgiven():
    game = play(at(f"3C | {all_but('3C JS 9D 4H 5H')}", "JS", stock="9D", discards="4H 5H", debt=7), "draw")
    assert public(game, "hand", "debt", "stock") == (["3C", "9D", "4H", "5H"], 0, 0)
    assert game.view(1)["history"] == [{"seat": 0, "move": "draw", "took": 3}]


def test_a_pass_forgives_the_debt():
    game = at(f"3C | {all_but('3C JS')}", "JS", debt=7)
    assert game.legal == ["pass"]
    assert public(play(game, "pass"), "hand", "debt", "turn") == (["3C"], 0, 1)


@pytest.mark.parametrize(
    ("players", "eights", "turn"),
    [(2, 1, 0), (2, 2, 0), (3, 1, 2), (3, 2, 0), (3, 3, 0), (4, 2, 3), (4, 4, 0), (6, 4, 5)],
)
def test_each_eight_skips_one_more_up_to_all_the_opponents(players, eights, turn):
    laid = " ".join(["8H", "8C", "8D", "8S"][:eights])
    hands = [f"{laid} 3C", "4C", "5C", "6C", "7C", "9C"][:players]
    assert play(at("|".join(hands), "5H"), laid).turn == turn


def test_an_eight_skips_in_the_direction_of_play_and_only_once():
    game = play(at("8H 3C | 4C | 6H 5C | 6C", "5H", direction=-1), "8H")
    assert (game.turn, play(game, "6H").turn) == (2, 1)


@pytest.mark.parametrize(
    ("kings", "direction", "turn"), [("KH", -1, 3), ("KH KS", 1, 1), ("KH KS KD", -1, 3)]
)
def test_each_king_reverses_the_order(kings, direction, turn):
    assert public(play(at(f"{kings} 3C | 4C | 5C | 6C", "5H"), kings), "direction", "turn") == (
        direction,
        turn,
    )


def test_with_two_players_a_king_passes_the_turn_as_usual():
    assert public(play(at("KH 3C | 4C", "5H"), "KH"), "direction", "turn") == (-1, 1)


def test_at_max_moves_nobody_wins_unless_that_move_goes_out():
    stopped = play(at("6H 3C | 7H 4C 9S", "5H", max_moves=2), "6H 7H")
    assert (stopped.over, stopped.winner) == (True, None)
    assert play(at("6H 3C | 7H", "5H", max_moves=2), "6H 7H").winner == 1


def test_automatic_calls_are_never_forgotten():
    assert play(at("6H 9H | 7H 4C", "5H"), "6H 7H 9H").winner == 0


@pytest.mark.parametrize(("hand", "call"), [("6H 3C", "call:last_card"), ("6H 3C 4C", "call:cards")])
def test_a_turn_with_a_card_ends_with_a_call_that_fits_the_hand(hand, call):
    game = play(calling(f"{hand} | 4D", "5H"), "6H")
    assert (game.turn, game.legal) == (0, [call, "call:none"])
    assert public(play(game, call), "turn", "history") == (
        1,
        [{"seat": 0, "move": "6H"}, {"seat": 0, "move": call}],
    )


def test_call_none_is_silent():
    game = play(calling("6H 3C | 4D", "5H"), "6H call:none")
    assert public(game, "history") == ([{"seat": 0, "move": "6H"}],)


def test_a_queens_draw_is_followed_by_a_call_and_an_opening_draw_is_not():
    assert play(calling("QH | 4D", "5H"), "QH draw").legal == ["call:last_card", "call:none"]
    assert play(calling("3C | 4D", "5H"), "draw").turn == 1


def test_last_card_lets_a_player_go_out():
    assert play(calling("6H 9H | 4C", "5H", stock="3S 4S"), "6H call:last_card draw 9H").winner == 0


def test_without_last_card_the_card_acts_two_are_taken_and_the_turn_goes_on():
    game = play(calling("2H | 4C", "5H", stock="2S 9D 3S"), "2H")
    assert public(game, "hand", "debt", "legal") == (["9D", "2S"], 2, ["2S", "end"])
    assert game.view(1)["history"][-1] == {"seat": 0, "move": "penalty", "took": 2}


def test_last_card_stands_through_a_pass():
    game = calling(f"9S | {all_but('9S 5H')}", "5H", last_card=[0])
    assert play(game, "pass 9H end call:none 9S").winner == 0


def test_last_card_lapses_when_the_hand_grows():
    game = calling("9S | 4C 3C", "5H", stock="9H 7D KD TS 3D", last_card=[0])
    play(game, "draw draw 9H end call:none draw 9S")
    assert (game.over, public(game, "hand")) == (False, (["3D", "TS"],))


def test_going_out_with_several_cards_needs_no_call():
    assert play(calling("6H 6C | 4C", "5H"), "6H 6C").winner == 0


def test_a_last_queen_brings_no_penalty():
    assert public(play(calling("QH | 4C", "5H"), "QH"), "hand", "legal") == ([], ["draw"])


def test_cards_kept_costs_nothing():
    game = play(calling("6H 9H 9C | 4C", "5H", stock="3S 4S"), "6H call:cards draw 9H 9C")
    assert game.winner == 0


def test_cards_broken_costs_two_before_the_new_call_and_only_once():
    game = play(calling("6H 9H 7H | 4C", "5H", stock="3S TD KD 4S 5S"), "6H call:cards draw 9H")
    assert public(game, "hand", "legal") == (["TD", "KD", "7H"], ["call:cards", "call:none"])
    assert public(play(game, "call:none draw 7H"), "hand") == (["TD", "KD"],)


def test_cards_is_broken_by_a_draw_too():
    game = play(calling("6H 9C 7C | 4C", "5H"), "6H call:cards")
    play(game, "draw draw")
    assert game.view(0)["history"][-2:] == [
        {"seat": 0, "move": "draw", "took": 1},
        {"seat": 0, "move": "penalty", "took": 2},
    ]


def test_a_missed_go_does_not_break_cards():
    game = calling("6H 9H 9C | 8H 7H 3C 4C", "5H")
    assert play(game, "6H call:cards 8H call:none 7H call:none 9H 9C").winner == 0


def test_a_penalty_that_the_stock_cannot_supply_is_still_announced():
    game = play(calling(f"6H 9C 7C | {all_but('6H 9C 7C 5H')}", "5H"), "6H call:cards QH draw call:none draw")
    assert game.view(0)["history"][-1] == {"seat": 0, "move": "penalty", "took": 0}


def test_a_penalty_is_no_card_in_compiled_code_either():
    compiled = numba.njit(lambda event: is_card(event))
    assert [event for event in range(PENALTY + 1) if compiled(event)] == [*range(52), 58, 59]
