"""OpenSpiel's `crazy_eights`, dealt our cards, is an outside oracle for legal moves and turn order.

It gives more than five players two packs.
"""

import random
from collections import Counter

import pyspiel
import pytest
from playing import PACK, hands_of

from eights.engine import Game

THEIR_ID = {
    **{card: 4 * "23456789TJQKA".index(card[0]) + "CDHS".index(card[1]) for card in PACK},
    **{move: 52 + n for n, move in enumerate(["draw", "pass", "suit:C", "suit:D", "suit:H", "suit:S"])},
}
OUR_NAME = {action: move for move, action in THEIR_ID.items()}
FIRST_DEALER = 52


def feed(state, outcome):
    assert outcome in dict(state.chance_outcomes())
    state.apply_action(outcome)


def dealt_like(game, **rules):
    state = pyspiel.load_game("crazy_eights", {"players": game.players, **rules}).new_initial_state()
    feed(state, FIRST_DEALER + (game.turn - 1) % game.players)
    hands = hands_of(game)
    for one_each in zip(*hands[game.turn :], *hands[: game.turn], strict=True):
        for card in one_each:
            feed(state, THEIR_ID[card])
    feed(state, THEIR_ID[game.view(0)["top"]])
    return state


def their_legal(state):
    return {OUR_NAME[action] for action in state.legal_actions()}


def play_both(game, state, move):
    seat = game.turn
    held = Counter(game.view(seat)["hand"]) if move == "draw" else None
    game.play(move)
    state.apply_action(THEIR_ID[move])
    if move == "draw":
        (card,) = Counter(game.view(seat)["hand"]) - held
        feed(state, THEIR_ID[card])


def packs_for(players):
    return 1 if players <= 5 else 2


@pytest.mark.parametrize("players", [2, 3, 4, 5, 6, 10])
def test_the_standard_game_is_theirs_without_draws_by_choice(players):
    chooser, most_draws = random.Random(players), 0
    for seed in range(30):
        game = Game("crazy_eights", players, seed, match=False, rules={"packs": 2} if players > 5 else None)
        state = dealt_like(game, max_draw_cards=104, max_turns=10**6, reshuffle=True)
        while not game.over:
            moves = their_legal(state)
            forced = moves - {"draw", "pass"} or moves - {"pass"} or moves
            assert (state.current_player(), forced) == (game.turn, set(game.legal))
            play_both(game, state, chooser.choice(game.legal))
        assert state.is_terminal()
        most_draws = max(most_draws, game.record()["moves"].count("draw"))
    assert most_draws > 52 * packs_for(players) - 5 * players, "no hand went through a reshuffle"


@pytest.mark.parametrize("players", [2, 3, 4, 5, 6, 10])
def test_the_preset_is_their_default_game_but_for_one_more_pass_in_a_blocked_hand(players):
    chooser, endings = random.Random(players), set()
    for seed in range(60):
        game = Game(
            "crazy_eights",
            players,
            seed,
            match=False,
            rules={"preset": "open_spiel", "packs": packs_for(players)},
        )
        state, fondness_for_drawing = dealt_like(game, max_turns=10**6), chooser.choice([0.1, 1, 10])
        while not game.over:
            assert (state.current_player(), their_legal(state)) == (game.turn, set(game.legal))
            weights = [fondness_for_drawing if move in ("draw", "pass") else 1 for move in game.legal]
            play_both(game, state, *chooser.choices(game.legal, weights))
        endings.add((all(hands_of(game)), state.is_terminal()))
        if not state.is_terminal():
            state.apply_action(THEIR_ID["pass"])
            assert state.is_terminal()
    assert {(False, True), (True, False)} <= endings <= {(False, True), (True, False), (True, True)}
