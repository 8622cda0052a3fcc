"""`eights play --terminal`, with typed input."""

import io
import sys

import pytest
from playing import position

from eights.agents import load
from eights.cli import main
from eights.engine import Game
from eights.frontends import terminal
from eights.frontends.table.human_game import HumanGame
from eights.frontends.terminal_input import spelling, typed_move


@pytest.fixture
def play(monkeypatch, capsys):
    """Plays a game with these bytes as the input, and returns what was printed."""
    monkeypatch.setenv("COLUMNS", "200")

    def play(game, typed):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(typed), encoding="utf-8"))
        terminal.play(game, load("greedy"))
        return capsys.readouterr().out

    return play


def two_moves_from_winning():
    return position("crazy_eights", "8S TC | 3C 4D KS", "7H", match=False)


@pytest.mark.parametrize(
    "table",
    [
        {"game": "crazy_eights"},
        {"game": "black_jack", "players": 4, "calls": "manual"},
        {"game": "crazy_eights", "players": 6, "rules": "switch", "match": False},
        {"game": "uno", "players": 10, "match": False},
        {"game": "black_jack", "players": 8, "calls": "auto", "rules": {"packs": 2}},
    ],
    ids=str,
)
def test_a_whole_game(monkeypatch, capsys, table):
    game, person = Game(**table, seed=2), load("greedy", seed=0)

    def type_a_move():
        move = person.act(game.view(0))
        return move.lower() if len(move) == 2 else spelling(move)

    monkeypatch.setattr("builtins.input", type_a_move)
    terminal.play(game, load("champion"))
    assert game.over
    verb, what = (
        "wins" if game.winner else "win",
        "game" if "calls" in table else "hand" if "match" in table else "match",
    )
    assert f"{verb} the {what}." in capsys.readouterr().out


def test_a_house_table_shows_its_rules_and_lets_the_person_draw_and_pass_by_choice(play):
    game = position("crazy_eights", "7S TC | 9H KD | AS AD", "7H", rules="mau_mau", match=False)
    printed = play(game, b"rules\nd\np\n")
    assert game.record()["moves"][:2] == ["draw", "pass"]
    assert printed.count("The pack has 32 cards") == 2
    assert "[7♠ | draw]" in printed


def test_uno_is_printed_and_typed_in_words(play):
    game = position("uno", "2R 2R SR W4 | 1B 2B 3B", "7R")
    printed = play(game, b"+4\n7h\nred skip\nr2\n2 red\nwild draw four\n")
    assert "red 2, red 2, red Skip, Wild Draw Four" in printed
    assert "> You cannot lay a Wild Draw Four while you hold red.\n" in printed
    assert "like 7r, red skip or w4" in printed
    assert game.record()["moves"][:3] == ["SR", "2R", "2B"]


@pytest.mark.parametrize("typed", [b"g", b"Green"])
def test_a_colour_is_named_by_its_letter_or_word(play, typed):
    game = position("uno", "WW 2R 3R | 1B 2B", "7R")
    assert "Name a colour. [red | yellow | green | blue]" in play(game, b"wild\n" + typed)
    assert game.record()["moves"][:2] == ["WW", "suit:G"]


def test_the_further_keys_are_told(play):
    game = position("crazy_eights", "8S | 9H KD", "7H", stock="2C", rules={"cannot_finish": "8"})
    printed = play(game, b"8s\nd\n")
    assert "You cannot finish on the 8 of spades. No card to lay: draw from the stock." in printed
    assert "The stock has run out" in printed


def test_the_order_of_play_is_shown_where_it_can_change(play):
    for rules, is_shown in (("action_cards", True), ("draw_one", False)):
        game = position("crazy_eights", "7S TC | 9H KD | AS AD", "7H", rules=rules)
        assert ("Fox follows you" in play(game, b"")) == is_shown


def test_mistakes_are_asked_for_again_and_cost_nothing(play):
    game = two_moves_from_winning()
    printed = play(
        game, b"8x\n[red]\n\xff\nkh\n10c\ndraw\n\nhint\nhelp\n 8S \r\n10c\nClubs\n10\xe2\x99\xa3\n"
    )
    assert game.record()["moves"] == ["8S", "suit:C", "3C", "TC"]
    assert printed.count("That is no card or move.") == 3
    for answer in (
        "You do not hold that card.",
        "You cannot lay the 10 of clubs: it",
        "You cannot do that now.",
    ):
        assert answer in printed
    assert "The champion would lay the 8 of spades. Your chance of winning:" in printed
    assert "You win the hand. You score 14 points for the cards left." in printed


@pytest.mark.parametrize(
    ("laid", "typed", "move"),
    [
        *(([], typed, "TH") for typed in ("th", "10h", "10♥", "10♥\ufe0f", "10 h", "10 of hearts")),
        ([], "queen of hearts", "QH"),
        ([], "joker", "X2"),
        *((["X2"], typed, "suit:D") for typed in ("d", "♦", "diamonds", "suit:d")),
        *((["QH"], typed, "draw") for typed in ("", "d", "draw")),
        *((["TH"], typed, "end") for typed in ("", "end", "end turn")),
        *((["TH", "TC"], typed, "call:none") for typed in ("", "end", "call:none")),
        (["TH"], "cards", "call:cards"),
        (["TH", "TC"], "cards", "call:cards"),
        *((["QH", "TH", "TC"], typed, "call:last_card") for typed in ("last", "last card", "call:last_card")),
    ],
)
def test_moves_as_people_type_them(agents, laid, typed, move):
    human = HumanGame(position("black_jack", "TH TC QH X2 | 3S", "5H", calls="manual"))
    for card in laid:
        human.play(card, agents["greedy"])
    assert typed_move(typed, human.so_far().scene, human.game.options.naming) == move


@pytest.mark.parametrize("typed", [b"", b"8s\n", b"Quit\n8s\nc\n10c\n"])
def test_the_end_of_input_or_quit_leaves_cleanly(play, typed):
    assert play(two_moves_from_winning(), typed).endswith("You leave the table.\n")


def test_ctrl_c_leaves_cleanly(monkeypatch, capsys):
    def interrupt():
        raise KeyboardInterrupt

    monkeypatch.setattr("builtins.input", interrupt)
    assert main(["play", "--terminal", "--seed", "1"]) == 0
    assert capsys.readouterr().out.endswith("You leave the table.\n")


def test_only_the_persons_cards_are_printed_and_in_colour_only_on_a_terminal(play, monkeypatch):
    for variable in ("NO_COLOR", "FORCE_COLOR", "COLORTERM"):
        monkeypatch.delenv(variable, raising=False)
    plain = play(two_moves_from_winning(), b"")
    assert "10♣ 8♠" in plain
    assert not any(hidden in plain for hidden in ("3♣", "4♦", "K♠", "\x1b"))

    monkeypatch.setenv("FORCE_COLOR", "1")
    monkeypatch.setenv("TERM", "xterm-256color")
    assert "38;5;160;48;5;231m7♥" in play(two_moves_from_winning(), b"")  # Red on white.


def test_a_terminal_without_symbols_gets_letters(play, monkeypatch):
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(io.BytesIO(), encoding="ascii"))
    play(two_moves_from_winning(), b"8s\nc\n10c\n")
    assert b"10C 8S" in sys.stdout.buffer.getvalue()
