"""What a frontend is told of a game."""

import json
import random
import re
from dataclasses import asdict

import pytest
from playing import every_table, position

from eights.agents import load
from eights.engine import Game, IllegalMove
from eights.frontends.table.human_game import HumanGame


def names_of_cards(frame):
    return set(re.findall(r'"([A2-9TJQK][CDHS]|X[12])"', json.dumps(asdict(frame))))


@every_table
def test_frames_tell_the_whole_history_and_no_hidden_card(table, agents):
    human, chooser = HumanGame(Game(**table, seed=5)), random.Random(5)
    frames, told, hands = human.deal(agents["greedy"]), [], 0
    starter = frames[0].scene.pile[0]
    while hands < 2:
        for frame in frames:
            told += [{key: value for key, value in event.items() if key != "text"} for event in frame.events]
            assert len(frame.scene.hand) == frame.scene.seats[0].held
            if not frame.scene.result:
                assert names_of_cards(frame) <= {
                    starter,
                    *frame.scene.hand,
                    *(event["move"] for event in told),
                }
        scene, view = frames[-1].scene, human.game.view(0)
        if not human.between_hands:
            assert (told, scene.hand, scene.pile[-1]) == (view["history"], view["hand"], view["top"])
        assert HumanGame.resumed(human.game.record(), human.between_hands).so_far().scene == scene
        if human.game.over:
            break
        if scene.result:
            frames, told, hands = human.deal(agents["greedy"]), [], hands + 1
            starter = frames[0].scene.pile[0]
        else:
            assert scene.prompt
            frames = human.play(chooser.choice(scene.legal[:1] + scene.legal[-2:]), agents["greedy"])


class EndsItsTurn(type(load("greedy"))):
    def act(self, view):
        return next(move for move in ("end", "call:none", "9H") if move in view["legal"])


@pytest.mark.parametrize("calls", ["auto", "manual"])
def test_an_opponent_that_holds_a_card_back_looks_like_one_that_has_none(calls):
    def frames(kept):
        game = position("black_jack", f"4H 4D | 9H {kept} 3S", "5H", turn=1, calls=calls)
        return HumanGame(game).deal(EndsItsTurn())

    assert frames("9C") == frames("6C")
    assert len(frames("9C")) == 2


def test_a_hand_of_a_match_is_shown_as_it_ended_until_the_next_is_dealt(agents):
    human = HumanGame(position("crazy_eights", "9H KD AC | 2H", "7H", scores=[0, 30]))
    last = human.play("9♥", agents["greedy"])[-1]
    assert [event["text"] for event in last.events] == ["Fox lays the 2 of hearts."]
    assert (last.scene.hand, last.scene.pile[-1], last.scene.legal) == (["AC", "KD"], "2H", [])
    assert last.scene.result.cards_left == [{"AC": 1, "KD": 10}, {}]
    assert [seat.score for seat in last.scene.seats] == [0, 41]
    with pytest.raises(IllegalMove, match="not your move"):
        human.play(human.game.legal[0], agents["greedy"])
    assert len(human.deal(agents["greedy"])[0].scene.hand) == 7


@pytest.mark.parametrize(
    ("game", "hands", "title", "text"),
    [
        ("crazy_eights", "9H 2C | KD", "You win the hand", "You score 8 points with the lowest count"),
        ("crazy_eights", "9H TC | KD", "Nobody wins the hand", "a tie for the lowest count"),
        ("black_jack", "9H TC | KD", "Nobody wins the game", "reached its limit of moves"),
    ],
)
def test_a_blocked_hand_is_explained(agents, game, hands, title, text):
    result = HumanGame(position(game, hands, "7H", max_moves=1)).play("9H", agents["greedy"])[-1].scene.result
    assert result.title == title
    assert text in result.text


@pytest.mark.parametrize(
    ("hand", "debt", "moves", "prompt"),
    [
        ("9H 4C", 0, [], "Your turn: play hearts, 5s or Jokers."),
        ("X1 4C", 0, [], "Your turn: play hearts, 5s or Jokers."),
        ("9C 4C", 0, [], "No card matches: draw from the stock."),
        ("JD 4C", 7, [], "Answer the pick-up of 7 with a Two or a Jack."),
        ("9H 4C", 7, [], "Pick up 7 cards."),
        ("9H 9C 4C", 0, ["9H"], "Lay another 9, or end your turn."),
        ("AH 4C", 0, ["AH"], "Name a suit."),
        ("X1 X2 4C", 0, ["X1"], "Lay another Joker, or name a suit."),
        ("QH X1 4C", 0, ["QH"], "Cover your Queen, or draw a card."),
        ("QH 4C", 0, ["QH"], "Nothing covers your Queen: draw a card."),
        ("9H 4C", 0, ["9H"], "Make a call, or end your turn."),
    ],
)
def test_the_prompt_says_what_may_be_done(agents, hand, debt, moves, prompt):
    human = HumanGame(position("black_jack", f"{hand} | 3S", "5H", debt=debt, calls="manual"))
    for move in moves:
        human.play(move, agents["greedy"])
    assert human.so_far().scene.prompt == prompt
