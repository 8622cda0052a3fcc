"""What a frontend is told of a game."""

import json
import random
import re
from dataclasses import asdict

import pytest
from house_tables import any_table
from playing import PACK, TABLES, position

from eights.agents import load
from eights.engine import Game, IllegalMove
from eights.frontends.table.human_game import HumanGame

NOT_IN_A_VIEW = ("skip", "debt", "reshuffle", "auto_call", "starter")
CALL_NOW = 'Without "Last card", laying your last card will cost you 2 cards.'
NOT_CALLED = 'You did not call "Last card", so laying it costs you 2 cards.'
NO_DRAW_FOUR = "You cannot lay a Wild Draw Four while you hold red."
ONLY_DRAWN = {"only_drawn": True, "draw_by_choice": True}


def names_of_cards(frame):
    return set(re.findall(r'"([A2-9TJQK][CDHS]|X[12]|[0-9SRD][RYGB]|W[W4])"', json.dumps(asdict(frame))))


def untold(event):
    return {key: value for key, value in event.items() if key not in ("text", "is_setback")}


@pytest.mark.parametrize("table", [*TABLES, *map(any_table, range(30))])
def test_frames_tell_the_whole_history_and_no_hidden_card(table, agents):
    human, chooser = HumanGame(Game(**table, seed=5, max_moves=60)), random.Random(5)
    for _hand in range(2):
        frames, told = human.deal(agents["greedy"]), []
        starter = frames[0].scene.pile[0]
        while True:
            for frame in frames:
                told += frame.events
                assert len(frame.scene.hand) == frame.scene.seats[0].held
                seen = {starter, *frame.scene.hand, *(event["move"] for event in told)}
                assert frame.scene.result or names_of_cards(frame) <= seen
            scene, view = frames[-1].scene, human.game.view(0)
            assert [untold(event) for event in told if event["move"] not in NOT_IN_A_VIEW] == view["history"]
            assert (scene.hand, scene.pile[-1]) == (view["hand"], view["top"])
            resumed = HumanGame.resumed(human.game.record(), human.game.between_hands).so_far()
            assert (resumed.events, resumed.scene) == (told, scene)
            if scene.result:
                break
            assert scene.prompt
            frames = human.play(chooser.choice(scene.legal + scene.calls), agents["greedy"])
        if human.game.over:
            break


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
    assert last.scene.result.cards_left == [[("AC", 1), ("KD", 10)], []]
    assert [seat.score for seat in last.scene.seats] == [0, 41]
    with pytest.raises(IllegalMove, match="not your move"):
        human.play("AC", agents["greedy"])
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
        ("JD 4C", 7, [], "Answer the pick-up of 7 with 2s or Jacks."),
        ("9H 4C", 7, [], "This pick-up is answered only with 2s or Jacks. Pick up 7 cards."),
        ("9H 9C 4C", 0, ["9H"], "Lay another 9, or end your turn."),
        ("AH 4C", 0, ["AH"], "Name a suit."),
        ("X1 X2 4C", 0, ["X1"], "Lay another Joker, or name a suit."),
        ("QH X1 4C", 0, ["QH"], "Cover your Queen, or draw a card."),
        ("QH 4C", 0, ["QH"], "Nothing covers your Queen: draw a card."),
        ("9H 4C 4D", 0, ["9H"], "Make a call, or end your turn."),
        ("9H 4C", 0, ["9H"], f"Make a call, or end your turn. {CALL_NOW}"),
        ("9H 9C", 0, ["9H"], f"Lay another 9, or end your turn. {CALL_NOW}"),
        ("9H", 0, [], f"Your turn: play hearts, 5s or Jokers. {NOT_CALLED}"),
        ("QH", 0, [], "Your turn: play hearts, 5s or Jokers."),
    ],
)
def test_the_prompt_says_what_may_be_done(agents, hand, debt, moves, prompt):
    human = HumanGame(position("black_jack", f"{hand} | 3S", "5H", debt=debt, calls="manual"))
    for move in moves:
        human.play(move, agents["greedy"])
    assert human.so_far().scene.prompt == prompt


@pytest.mark.parametrize(
    ("rules", "hand", "debt", "moves", "prompt"),
    [
        ("mau_mau", "9H KC", 0, [], "Your turn: play hearts, 10s or Jacks, or draw."),
        ("mau_mau", "9H KC", 0, ["draw"], "Your turn: play hearts, 10s or Jacks, or pass."),
        ("mau_mau", "9C KC", 0, ["draw"], "No card to lay, and no more draws this turn: pass."),
        ("mau_mau", "7C KC", 2, [], "Answer the pick-up of 2 with 7s, or take it."),
        ({"wild": []}, "9H KC", 0, [], "Your turn: play hearts or 10s."),
        ({"wild": "2C 3D 4S"}, "9H KC", 0, [], "Your turn: play hearts, 10s or a wild card."),
        ({"cover": "9"}, "9H KH", 0, ["9H"], "Cover your 9, or draw a card."),
        (
            {"cannot_finish": "9"},
            "9H",
            0,
            [],
            "You cannot finish on the 9 of hearts. No card to lay: draw from the stock.",
        ),
        (
            {"wild": "T", "wild_on_wild": False},
            "9H TC",
            0,
            [],
            "No wild card may go on a wild card. Your turn: play hearts.",
        ),
        (
            {"pick_up": "2:2", "turn_after_pick_up": True},
            "9H KC",
            2,
            [],
            "This pick-up is answered only with 2s. Pick up 2 cards, and then have your turn.",
        ),
        (
            {"pick_up": "2:2", "turn_after_pick_up": True},
            "9H KC",
            1,
            ["draw"],
            "Your turn: play hearts, 8s or 10s.",
        ),
        (
            ONLY_DRAWN,
            "9H KC",
            0,
            ["draw"],
            "You drew the Queen of spades, which cannot be laid, and no other card may: draw.",
        ),
        (ONLY_DRAWN | {"wild": "Q"}, "9H KC", 0, ["draw"], "You drew the Queen of spades: lay it, or draw."),
        ({"pack": "9 Q A TH 8S", "deal": 2}, "9H 9C", 0, [], "Your turn: play hearts or the 8 of spades."),
    ],
)
def test_the_prompt_follows_house_rules(agents, rules, hand, debt, moves, prompt):
    human = HumanGame(position("crazy_eights", f"{hand} | AS", "TH", stock="QS QD", debt=debt, rules=rules))
    for move in moves:
        human.play(move, agents["greedy"])
    assert human.so_far().scene.prompt == prompt


@pytest.mark.parametrize(
    ("hands", "table", "moves", "setback"),
    [
        ("9H 4C | 8H 6S", {}, "9H", "You missed a go: Fox laid the 8 of hearts."),
        ("9H 4C | 8H 8C 6S | 4D", {}, "9H", "You missed a go: Fox laid the 8 of clubs."),
        ("9H 4C | 8H 6S | 4D", {}, "9H", ""),
        ("9H 4C | 2H 6S", {}, "9H draw", "You drew 2 cards for the pick-up."),
        ("QH 4C | 6S", {}, "QH draw", "You drew 1 card: the Queen was not covered."),
        ("4C | 6S", {}, "draw", ""),
        ("9H | 6S", {"calls": "manual"}, "9H", 'You took a penalty of 2 cards for not calling "Last card".'),
        (
            "9H 4H 3S | 6S",
            {"calls": "manual"},
            "9H call:cards 4H",
            'You took a penalty of 2 cards for calling "Cards" and not going out.',
        ),
        (
            "9H 4C | 3H 6S 7S | 4D",
            {"rules": {"skip": "3", "reverse": "3H"}},
            "9H",
            "You missed a go: Fox laid the 3 of hearts.",
        ),
    ],
)
def test_what_costs_the_person_says_why_until_their_next_move(agents, hands, table, moves, setback):
    human = HumanGame(position("black_jack", hands, "5H", stock="TC 6C 7C 9D TD", **table))
    for move in moves.split():
        scene = human.play(move, agents["greedy"])[-1].scene
    assert scene.setback == setback
    assert human.play(scene.legal[-1], agents["greedy"])[0].scene.setback == ""


def test_a_missed_go_is_told_once_when_the_turn_passes_it(agents):
    human = HumanGame(position("black_jack", "8H 8C 4S | 6S", "5H"))
    told = [event["text"] for card in ("8H", "8C") for event in human.play(card, agents["greedy"])[0].events]
    assert told == [
        "You lay the 8 of hearts.",
        "You lay the 8 of clubs.",
        'You call "Last card".',
        "Fox misses a go: you laid the 8 of clubs.",
    ]


@pytest.mark.parametrize(
    ("hand", "debt", "moves", "told"),
    [
        ("2H 4C 4D", 0, "2H", ["You lay the 2 of hearts.", "Fox faces a pick-up of 2."]),
        ("2H 2C 4C 4D", 4, "2H 2C", ["You lay the 2 of clubs.", "Fox faces a pick-up of 8."]),
        ("JH 4C 4D", 2, "JH", ["You lay the Jack of hearts, which cancels the pick-up."]),
        ("JH 4C 4D", 0, "JH", ["You lay the Jack of hearts."]),
        ("KH 4C 4D", 0, "KH", ["You lay the King of hearts, which reverses the order of play."]),
    ],
)
def test_a_cards_power_is_told_once_with_whom_it_hits(agents, hand, debt, moves, told):
    human = HumanGame(position("black_jack", f"{hand} | 6S | 7S", "5H", debt=debt))
    for move in moves.split():
        frame = human.play(move, agents["greedy"])[0]
    assert [event["text"] for event in frame.events] == told


@pytest.mark.parametrize(
    ("hand", "table", "moves", "prompt", "barred"),
    [
        (
            "2R W4 W4",
            {},
            "",
            f"{NO_DRAW_FOUR} Your turn: play red, 7s or Wilds, or draw.",
            {"W4": NO_DRAW_FOUR},
        ),
        (
            "2G W4",
            {},
            "",
            "Your turn: play red, 7s or wild cards, or draw.",
            {"2G": "You cannot lay a green 2: it matches neither red nor the top card's rank."},
        ),
        ("2R", {"stock": "2R 3G"}, "draw", "You drew a red 2: lay it, or pass.", {}),
        (
            "2R",
            {"stock": "W4 3G"},
            "draw",
            f"{NO_DRAW_FOUR} You drew a Wild Draw Four, which cannot be laid, and no other card may: pass.",
            {"2R": "After a draw, you may lay only the card that you drew.", "W4": NO_DRAW_FOUR},
        ),
        ("WW 2R", {}, "wild", "Name a colour.", {"2R": "You cannot go on with a red 2."}),
        (
            "DR",
            {"debt": 2},
            "",
            "No card answers this pick-up. Pick up 2 cards.",
            {"DR": "No card answers this pick-up."},
        ),
        (
            "DR DG",
            {"debt": 2, "rules": {"stacking": "matching"}},
            "",
            "Answer the pick-up of 2 with red Draw Twos or Wild Draw Fours, or take it.",
            {"DG": "This pick-up is answered only with red Draw Twos or Wild Draw Fours."},
        ),
    ],
)
def test_a_card_of_uno_that_cannot_be_laid_says_why(agents, hand, table, moves, prompt, barred):
    human = HumanGame(position("uno", f"{hand} | 1B", "7R", **table))
    for move in moves.split():
        human.play(move, agents["greedy"])
    scene = human.so_far().scene
    assert (scene.prompt, scene.barred) == (prompt, barred)


def test_uno_is_called_and_a_reverse_skips_for_two(agents):
    (frame,) = HumanGame(position("uno", "RR 2G | 1B 2B", "7R")).play("red reverse", agents["greedy"])
    told = ["You lay a red Reverse.", 'You call "UNO".', "Fox misses a go: you laid a red Reverse."]
    assert ([event["text"] for event in frame.events], frame.scene.seats[0].call) == (told, "UNO")


def test_a_call_waits_for_the_cards_of_a_penalty(agents):
    human = HumanGame(position("black_jack", "9H 4H 4S 3S | 6S", "5H", stock="TC 6C 7C", calls="manual"))
    for move in ("9H", "call:cards", "4H"):
        scene = human.play(move, agents["greedy"])[-1].scene
    assert (scene.legal, scene.calls) == (["4S", "end"], [])


@pytest.mark.parametrize(
    ("hands", "calls", "moves", "standing"),
    [
        ("9H 4H 4C | 3H 6S 7D", "manual", "9H call:cards 4H", "Cards"),
        ("9H 4H 4C | 8H 3H 7D 6D", "manual", "9H call:cards", "Cards"),
        ("9H 4H 4C | 3H 6S 7D", "manual", "9H call:cards 4H end", None),
        ("9H 4C | 3H 7D 6S", "manual", "9H call:last_card", "Last card"),
        ("9H 4C | 3H 7D 6S", "manual", "9H call:last_card draw", None),
        ("9H 4C | 3H 7D", "auto", "9H", "Last card"),
        ("9H 9C | 3H 7D", "auto", "9H", None),
    ],
)
def test_a_call_shows_for_as_long_as_it_holds(agents, hands, calls, moves, standing):
    human = HumanGame(position("black_jack", hands, "5H", stock="TC 6C 7C TD", calls=calls))
    for move in moves.split():
        scene = human.play(move, agents["greedy"])[-1].scene
    assert scene.seats[0].call == standing


@pytest.mark.parametrize(
    ("key", "effect"),
    [
        ({"skip": "5"}, "{leader} miss(es)? a go"),
        ({"pick_up": "5:3"}, "{leader} faces? a pick-up of 3"),
        ({"reverse": "5"}, "The order of play is reversed"),
    ],
)
def test_a_starter_that_acts_is_told(agents, key, effect):
    plain = next(game for seed in range(99) if (game := Game(players=3, seed=seed)).view(0)["top"][0] == "5")
    acting = Game(players=3, seed=plain.record()["seed"], rules=key | {"starter_acts": True})
    (event,) = HumanGame(acting).deal(agents["greedy"])[0].events
    told = effect.format(leader=("You", "Fox", "Owl")[plain.turn])
    assert re.fullmatch(rf"The starter, the 5 of \w+, acts\. {told}\.", event["text"])


@pytest.mark.parametrize(
    ("game", "hand", "table", "goes_out", "is_certain"),
    [
        ("crazy_eights", "9H", {"match": False, "rules": "free_draw"}, True, True),
        ("crazy_eights", "8H 8S", {"match": False}, False, False),
        ("crazy_eights", "9H", {"scores": [80, 0]}, True, True),
        ("crazy_eights", "9H", {"scores": [79, 0]}, True, False),  # That it wins is not yet known.
        ("crazy_eights", "9H", {"scores": [99, 0], "rules": {"points": "A: 0"}}, True, False),
        ("black_jack", "9H", {}, True, True),
        ("black_jack", "QH", {}, False, False),
        ("black_jack", "9H", {"calls": "manual"}, False, False),
    ],
)
def test_a_hint_is_certain_only_of_a_move_that_wins_at_once(game, hand, table, goes_out, is_certain):
    text = HumanGame(position(game, f"{hand} | {' '.join(PACK[:20])}", "7H", **table)).hint().text
    assert ("and win the hand" in text, "100%" in text) == (goes_out, is_certain)


def test_a_hand_blocked_by_passes_says_so(agents):
    game = position("crazy_eights", "2C | KD", "7H", stock="", rules={"empty_stock": "end"})
    result = HumanGame(game).play("pass", agents["greedy"])[-1].scene.result
    assert result.text.startswith("The hand is blocked by passes. You score 8 points")
