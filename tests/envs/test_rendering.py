import itertools
import subprocess
import sys

import numpy as np
import pytest
from playing import DECKS, every_table, play, position, random_play, twins

from eights.engine import Game, moves_of
from eights.envs import black_jack_v0, crazy_eights_v0
from eights.envs.card_faces import face
from eights.envs.rendering import checked_render_mode, render


def test_the_text_of_a_match():
    game = position("crazy_eights", "3C | 4D TS 6H", "2H", stock="8S 9C 7C", scores=[1, 35])
    assert render(play(game, "draw 8S suit:D").view(1), "ansi").splitlines() == [
        "Crazy Eights to 100, as seat 1 sees it",
        "  Seat 0: 1 card, 1 point",
        "> Seat 1: 3 cards, 35 points",
        "Last:  seat 0 drew 1; seat 0 laid 8S; seat 0 named diamonds",
        "Top:   8S (diamonds in force), stock 2",
        "Hand:  4D 6H TS",
        "Legal: 4D",
    ]


def test_the_text_shows_a_debt_the_direction_calls_and_penalties():
    game = position("black_jack", "KH 3C | 2H", "5H", calls="manual")
    text = render(play(game, "KH call:last_card 2H").view(0), "ansi")
    assert "hearts in force, pick-up of 2, order reversed" in text
    assert 'seat 0 said "Last card"; seat 1 laid 2H; seat 1 took a penalty of 2' in text


@every_table
def test_a_game_renders_from_deal_to_end_at_one_even_size(table):
    views = [game.view(0) for game in random_play(Game(**table, seed=1, max_moves=60), seed=1, moves=60)]
    assert all(render(view, "ansi").isascii() for view in views)
    first, last = render(views[0], "rgb_array"), render(views[-1], "rgb_array")
    assert first.shape == last.shape == (608, 960, 3)
    assert first.dtype == np.uint8
    assert not np.array_equal(first, last)


@pytest.mark.parametrize("held", [1, 27, 28, 55, 106])
def test_every_cards_corner_shows_however_many_are_held(held):
    hand = (2 * DECKS["black_jack"])[-held:]
    view = position("black_jack", f"AC | {' '.join(hand)}", "2C", rules={"packs": 2}).view(1)
    rows = [row.tobytes() for row in render(view, "rgb_array")]
    for card in hand:
        corner = [row.tobytes() for row in np.array(face(card).convert("RGB"))[8:52, 4:29]]
        inked = max(range(len(corner)), key=lambda line: len(set(corner[line])))
        assert any(
            all(line in row for line, row in zip(corner, rows[y - inked :], strict=False))
            for y in range(360, len(rows))
            if corner[inked] in rows[y]
        ), card


@pytest.mark.parametrize("cards", [DECKS["crazy_eights"], [*moves_of("uno")[:52], "WW", "W4"]], ids=len)
def test_no_two_cards_look_alike_even_without_colour(cards):
    def outlines(card):
        corner = np.array(face(card).crop((4, 6, 29, 54)).convert("L"), float)
        marks = abs(corner - corner[-1, 0])
        return marks > marks.max() / 2

    corners = [outlines(card) for card in cards]
    assert min((one != other).sum() for one, other in itertools.combinations(corners, 2)) > 10


def test_uno_renders_for_ten():
    game = position("uno", "W4 2R 2R | " + " | ".join(f"{number}B" for number in range(9)), "7G", match=True)
    view = play(game, "W4 suit:Y").view(0)
    assert render(view, "ansi").splitlines()[-3:] == [
        "Last:  seat 0 laid W4; seat 0 named yellow",
        "Top:   W4 (yellow in force, pick-up of 4), stock 95",
        "Hand:  2R 2R",
    ]
    # Only the seat to move has a gold frame, and no other seat's panel hides a side of it.
    is_gold = (render(view, "rgb_array")[100] == (0xFF, 0xD4, 0x5E)).all(axis=1)
    assert is_gold.sum() == 6


@pytest.mark.parametrize("mode", ["ansi", "rgb_array"])
def test_hidden_cards_are_never_shown(mode):
    one, other = twins({"game": "black_jack", "players": 4}, seed=1)
    assert np.array_equal(render(one.view(1), mode), render(other.view(1), mode))


def test_human_mode_prints_at_each_reset_and_step(capsys):
    env = crazy_eights_v0.env(render_mode="human")
    env.reset(seed=1)
    game = env.unwrapped.game
    assert capsys.readouterr().out.strip() == render(game.view(game.turn), "ansi")
    env.step(env.last()[0]["action_mask"].argmax())
    assert capsys.readouterr().out.strip() == render(game.view(game.turn), "ansi")


def test_rendering_without_a_mode_warns():
    env = black_jack_v0.env()
    env.reset()
    with pytest.warns(UserWarning, match="render_mode"):
        assert env.render() is None


@pytest.mark.parametrize("mode", ["window", "", 1, ["ansi"]])
def test_an_unknown_mode_is_refused_with_the_known_ones(mode):
    with pytest.raises(ValueError, match="render_mode must be ansi or human or rgb_array, not"):
        checked_render_mode(mode)


def test_no_graphics_library_is_imported_until_a_picture_is_asked_for():
    program = """
import sys
from eights.envs import crazy_eights_v0
env = crazy_eights_v0.env(render_mode="rgb_array")
env.reset()
assert not {"PIL", "pygame", "matplotlib", "torch"} & set(sys.modules)
env.render()
assert "PIL" in sys.modules
"""
    subprocess.run([sys.executable, "-c", program], check=True)
