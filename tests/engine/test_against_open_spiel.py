"""OpenSpiel's `crazy_eights`, dealt our cards, is an outside oracle for legal moves and turn order."""

import random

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


def dealt_like(game):
    rules = {"players": game.players, "max_draw_cards": 52, "max_turns": 10**6, "reshuffle": True}
    state = pyspiel.load_game("crazy_eights", rules).new_initial_state()
    feed(state, FIRST_DEALER + (game.turn - 1) % game.players)
    hands = hands_of(game)
    for one_each in zip(*hands[game.turn :], *hands[: game.turn], strict=True):
        for card in one_each:
            feed(state, THEIR_ID[card])
    feed(state, THEIR_ID[game.view(0)["top"]])
    return state


def their_legal(state):
    """They may draw by choice; we lay, else draw, else pass."""
    moves = {OUR_NAME[action] for action in state.legal_actions()}
    return moves - {"draw", "pass"} or moves - {"pass"} or moves


@pytest.mark.parametrize("players", [2, 3, 4])
def test_legal_moves_and_turn_order_agree(players):
    chooser, most_draws = random.Random(players), 0
    for seed in range(40):
        game = Game("crazy_eights", players, seed, match=False)
        state, draws = dealt_like(game), 0
        while not game.over:
            assert (state.current_player(), their_legal(state)) == (game.turn, set(game.legal))
            seat, move = game.turn, chooser.choice(game.legal)
            held = set(game.view(seat)["hand"]) if move == "draw" else None
            game.play(move)
            state.apply_action(THEIR_ID[move])
            if move == "draw":
                (card,) = set(game.view(seat)["hand"]) - held
                feed(state, THEIR_ID[card])
                draws += 1
        assert state.is_terminal()
        most_draws = max(most_draws, draws)
    assert most_draws > 52, "no hand went through a reshuffle"
