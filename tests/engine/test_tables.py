import copy
import random

import numpy as np
import pytest

from eights.engine import MOVES, Batch, Game, random_rules
from eights.engine.batch import tables_of
from eights.engine.knowledge.layout import NO_HISTORY

ONLY_ROW = np.zeros(1, np.int64)


def played_out(game, chooser):
    while not game.over:
        yield game
        game.play(chooser.choice(game.legal))


def test_a_forgotten_history_is_empty():
    batch = Batch(size=2, seed=0)
    batch.step(batch.action_mask.argmax(axis=1))
    tables_of(batch).missing[0] = 1 << NO_HISTORY
    assert (batch.history() == -1).all(axis=(1, 2)).tolist() == [True, False]


def test_a_draw_is_by_choice_only_while_opening_with_a_card_legal():
    kinds = set()
    for game in played_out(Game("black_jack", seed=3, rules={"draw_by_choice": True}), random.Random(0)):
        draws = {"draw", "pass"} & set(game.legal)
        could_lay = any(len(move) == 2 for move in game.legal)
        expected = draws if could_lay and game.phase == "open" else ()
        assert game.log.table.by_choice()[0] == sum(1 << MOVES.index(move) for move in expected)
        kinds.add((game.phase, could_lay and bool(draws)))
    assert {("open", True), ("open", False), ("go_on", True)} <= kinds


@pytest.mark.parametrize(
    ("card", "options", "wins"),
    [
        ("5H", {}, True),
        ("AH", {}, True),
        ("QH", {}, False),
        ("5H", {"calls": "manual"}, False),
        ("5H", {"calls": "manual", "last_card": [0]}, True),
    ],
)
def test_a_last_card_wins_at_once_unless_it_needs_a_cover_or_owes_a_call(card, options, wins):
    game = Game.from_position("black_jack", hands=[[card], ["3C", "4C"]], top="9H", **options)
    after = copy.copy(game)
    after.play(card)
    assert game.log.table.wins_at_once(ONLY_ROW, np.array([MOVES.index(card)]))[0] == after.over == wins


def test_no_card_wins_a_match_at_once():
    game = Game.from_position(hands=[["5H"], ["3C"]], top="9H", match=True)
    assert not game.log.table.wins_at_once(ONLY_ROW, np.array([MOVES.index("5H")]))[0]


@pytest.mark.parametrize(
    ("hand", "options", "totals"),
    [
        (["5H"], {}, (1, 0, 0, 1)),
        (["5H"], {"max_moves": 1}, (1, 0, 0, 1)),
        (["5S"], {"stock": [], "rules": {"empty_stock": "pass"}}, (0, 1, 0, 2)),
        (["5H", "6H"], {"max_moves": 1}, (0, 0, 1, 1)),
    ],
)
def test_a_table_counts_how_its_hands_ended(hand, options, totals):
    game = Game.from_position(hands=[hand, ["3C"]], top="9H", match=False, **options)
    list(played_out(game, random.Random(0)))
    table = game.log.table
    assert (*table.hands_went_out, *table.hands_blocked, *table.hands_capped, *table.total_moves) == totals


def test_a_batch_takes_turns_at_a_list_of_rules():
    rules = ["mau_mau", None, random_rules("crazy_eights", 1)]
    batch = Batch(size=5, seed=0, rules=rules)
    for row in range(5):
        alone = Batch(size=5, seed=0, rules=rules[row % 3] or {})
        assert batch.view(row) == alone.view(row)
        assert (batch.observation[row] == alone.observation[row]).all()
    with pytest.raises(ValueError, match=r"rules\[1\]: bad rules: unknown preset"):
        Batch(rules=["mau_mau", "mao"])
    with pytest.raises(ValueError, match="empty list"):
        Batch(rules=[])


@pytest.mark.parametrize("game", ["crazy_eights", "black_jack"])
def test_random_rules_are_valid_and_follow_their_seed(game):
    drawn = [random_rules(game, seed) for seed in range(30)]
    assert all(Game(game, rules=rules).view(0)["house_rules"] == rules for rules in drawn)
    assert drawn[0] == random_rules(game, 0)
    assert len(set(map(str, drawn))) > 20
