"""`describe`: a view in plain words."""

import json
import re

import pytest
from house_tables import house_table
from playing import TABLES, hands_of, play, position, random_play, twins
from sample_views import VIEW, foreign_views

from eights.engine import Game, describe
from eights.engine.narration import card_in_words


def lines_under(text, heading):
    section = next(part for part in text.split("\n\n") if part.startswith(f"{heading}\n"))
    return [line.removeprefix("- ") for line in section.splitlines()[1:]]


def test_a_position_in_words():
    game = position("black_jack", "KH 4C | JD 9D 2S | 2H 7C", "5H")
    assert describe(play(game, "KH 2H").view(1), sheet=False).splitlines() == [
        "Black Jack",
        "",
        "This hand so far",
        "- The pile begins with the 5 of hearts.",
        "- Seat 0 lays the King of hearts: the order of play is reversed.",
        "- Seat 2 lays the 2 of hearts: the next player picks up 2.",
        "",
        "The table",
        "- You are in seat 1.",
        "- Seat 0 holds 1 card.",
        "- You hold 3 cards.",
        "- Seat 2 holds 1 card.",
        "- After you, the order of play is seat 0, seat 2.",
        "- The stock has 46 cards.",
        "- Under the top card lie 5H KH.",
        "- The top card is the 2 of hearts.",
        "- A pick-up of 2 cards is pending.",
        "",
        "Your hand",
        "- 9D: the 9 of diamonds",
        "- JD: the Jack of diamonds",
        "- 2S: the 2 of spades",
        "",
        "Your legal moves",
        "- JD: lay the Jack of diamonds (any pick-up is cancelled)",
        "- 2S: lay the 2 of spades (the next player picks up 2)",
    ]


def test_the_sheet_has_the_views_rules_and_target_and_no_limit_that_the_view_does_not_tell():
    text = describe(Game(seed=1, rules="mau_mau", max_moves=77).view(0) | {"target": 250})
    assert "- 7s: the next player picks up 2." in text
    assert "The first to 250 points wins the match." in text
    assert "- Seat 1 holds 5 cards, with a score of 0." in text
    assert not re.search(r"after [\d,]+ moves", text)


def test_keys_that_a_view_leaves_out_are_not_made_up_and_moves_keep_their_spelling():
    text = describe(json.dumps(VIEW | {"legal": ["10♥"]}), sheet=False)
    assert not [words for words in ("stock", "Under", "so far", "match") if words in text]
    assert lines_under(text, "Your legal moves") == ["10♥: lay the 10 of hearts"]


def test_any_position_lists_its_legal_moves_and_names_no_card_that_is_hidden():
    for seed, table in enumerate([*TABLES, *map(house_table, range(40))]):
        *_, game = random_play(Game(**table, seed=seed), seed, moves=seed % 30)
        if game.over:
            continue
        view = game.view(game.turn)
        text = describe(view, sheet=False)
        assert [line.split(": ")[0] for line in lines_under(text, "Your legal moves")] == game.legal
        shown = {view["starter"], "X1", "X2", *view["hand"], *(event["move"] for event in view["history"])}
        hidden = {card for hand in hands_of(game) for card in hand} - shown
        assert not [card for card in hidden if card in text or card_in_words(card) in text]


def test_games_that_differ_only_in_hidden_cards_are_described_alike():
    one, other = twins(TABLES[-1], seed=1)
    assert describe(one.view(1)) == describe(other.view(1))


def test_another_engines_views_are_described():
    for view in foreign_views()[::20]:
        assert len(lines_under(describe(view), "Your hand")) == len(view["hand"])


def test_a_bad_view_names_its_field():
    with pytest.raises(ValueError, match=r"^bad view: top"):
        describe(VIEW | {"top": "ZZ"})
