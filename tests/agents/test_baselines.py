from collections import Counter

import numpy as np
import pytest
from playing import every_table, play, position, random_play, twins
from scipy.stats import chisquare

from eights.agents import load
from eights.agents.base import choose
from eights.engine import MOVES, Batch, Game
from eights.engine.batch import tables_of

both_yardsticks = pytest.mark.parametrize("name", ["random", "greedy"])


def choices(name, game, times):
    agent, view = load(name, seed=0), game.view(game.turn)
    return Counter(agent.act(view) for _ in range(times))


@pytest.mark.parametrize(
    ("game", "hand", "before", "expected"),
    [
        ("crazy_eights", "AH 9H 5C 8H", "", "9H"),
        ("crazy_eights", "AH 8H 8S KD", "", "AH"),
        ("crazy_eights", "TH JH QH KH 9H", "", "TH JH QH KH"),
        ("crazy_eights", "8C 8S KD", "", "8C 8S"),
        ("crazy_eights", "8H 8C KC 2D 3D", "8H", "suit:D"),
        ("crazy_eights", "8H KC 2D", "8H", "suit:C suit:D"),
        ("crazy_eights", "8H 8C", "8H", "suit:C suit:D suit:H suit:S"),
        ("crazy_eights", "KD", "", "draw"),
        ("black_jack", "KH 3H 3C", "", "3H"),
        ("black_jack", "8H 8C 3H", "", "8H"),
        ("black_jack", "KH 3H X1 X2", "", "KH 3H"),
        ("black_jack", "X1 KD", "", "X1"),
        ("black_jack", "3H 3C 4D", "3H", "3C"),
        ("black_jack", "QH X1 4D", "QH", "X1"),
        ("black_jack", "X1 X2 4D", "X1", "X2"),
        ("black_jack", "AH X1 4D 6D 7S", "AH", "suit:D"),
    ],
)
def test_greedy_follows_its_definition(game, hand, before, expected):
    assert set(choices("greedy", play(position(game, f"{hand} | 2S", "5H"), before), 40)) == set(
        expected.split()
    )


@pytest.mark.parametrize(("hand", "call"), [("3H 4D", "call:last_card"), ("3H 4D 4C", "call:none")])
def test_greedy_says_last_card_and_never_cards(hand, call):
    game = play(position("black_jack", f"{hand} | 2S", "5H", calls="manual"), "3H")
    assert set(choices("greedy", game, 20)) == {call}


@both_yardsticks
def test_ties_are_broken_evenly(name):
    chosen = choices(name, position("crazy_eights", "TH JH KH 2C | 2S", "5H"), 600)
    assert set(chosen) == {"TH", "JH", "KH"}
    assert chisquare(list(chosen.values())).pvalue > 0.001


@pytest.mark.parametrize(
    ("rules", "hand", "before", "expected"),
    [
        ("mau_mau", "JH 8H 7H", "", "8H"),
        ("mau_mau", "JC 8C", "", "JC"),
        ("switch", "TH TC 3H AH", "TH", "TC"),
        ({"jokers": 1}, "X1 2H", "", "2H"),
        ({"wild": ["K"], "names_suit": ["K"]}, "KH KC 8D", "KH", "suit:D"),
    ],
)
def test_greedy_reads_the_wild_cards_from_the_rules_and_lays_whenever_it_can(rules, hand, before, expected):
    game = play(position("crazy_eights", f"{hand} | 7S", "9H", rules=rules), before)
    assert set(choices("greedy", game, 20)) == {expected}


def test_random_also_picks_the_last_action_id():
    game = play(position("black_jack", "3H 4D | 2S", "5H", calls="manual"), "3H")
    assert set(choices("random", game, 40)) == {"call:last_card", "call:none"}


@both_yardsticks
@every_table
def test_a_seed_reproduces_legal_choices_that_ignore_hidden_cards(name, table):
    views = [
        game.view(game.turn) for game in random_play(Game(**table, seed=1), 1, moves=20) if not game.over
    ]
    one, other = load(name, seed=7), load(name, seed=7)
    for view in views:
        assert one.act(view) == other.act(view) in view["legal"]
    game, twin = twins(table, seed=1)
    assert one.act(game.view(1)) == other.act(twin.view(1))


@both_yardsticks
def test_the_answer_is_one_of_the_callers_moves_in_the_callers_spelling(name):
    view = position("crazy_eights", "TS 2C | 2S", "5H").view(0) | {"legal": ["10♠"]}
    assert load(name).act(view) == "10♠"


def test_greedy_lays_a_card_where_house_rules_offer_a_draw():
    view = position("crazy_eights", "8S 2C | 2S", "5H").view(0) | {"legal": ["draw", "pass", "8S"]}
    assert {load("greedy", seed).act(view) for seed in range(10)} == {"8S"}


@both_yardsticks
def test_a_view_with_nothing_legal_is_refused(name):
    with pytest.raises(ValueError, match="legal: there is no move"):
        load(name).act(position("crazy_eights", "TS | 2S", "5H").view(1))


def test_greedy_chooses_for_a_batch_as_it_does_for_a_view():
    batch = Batch(size=200, seed=1)
    points = np.array([min("A23456789TJQK".index(card[0]) + 1, 10) * (card[0] != "8") for card in MOVES[:52]])
    laying = batch.action_mask[:, :52].any(axis=1)
    actions = load("greedy", seed=1).act_batch(batch)
    assert np.array_equal(points[actions[laying]], (batch.action_mask[laying, :52] * points).max(axis=1))


@pytest.mark.parametrize("game", ["crazy_eights", "black_jack"])
def test_random_chooses_alike_for_a_batch_and_in_the_arena(game):
    batch, for_batch, in_arena = Batch(game, size=64, seed=1), load("random", seed=2), load("random", seed=2)
    for _ in range(50):
        actions = for_batch.act_batch(batch)
        assert np.array_equal(actions, choose(in_arena, tables_of(batch), np.arange(64)))
        batch.step(actions)


def greedy_win_rate(table, tables, games_each):
    """Each table counts a fixed number of games. Stopping after so many in all would favour short ones."""
    batch, greedy, random = (
        Batch(**table, size=tables, seed=1),
        load("greedy", seed=2),
        load("random", seed=3),
    )
    rows, played, wins = np.arange(tables), np.zeros(tables, int), 0
    seat = rows % table["players"]
    while played.min() < games_each:
        rewards, done = batch.step(
            np.where(batch.turn == seat, greedy.act_batch(batch), random.act_batch(batch))
        )
        wins += np.count_nonzero((rewards[rows, seat] > 0) & (played < games_each))
        played += done
    return wins / (tables * games_each)


@pytest.mark.parametrize("players", [2, 3, 4])
@pytest.mark.parametrize(
    ("rules", "published", "published_games", "games_each"),
    [
        ({"game": "crazy_eights", "match": False}, (0.606, 0.399, 0.301), 200_000, 80),
        ({"game": "crazy_eights", "match": True}, (0.798, 0.497, 0.370), 20_000, 15),
        ({"game": "black_jack"}, (0.622, 0.464, 0.363), 200_000, 80),
    ],
    ids=["single_hand", "match", "black_jack"],
)
def test_greedy_beats_random_by_the_known_margin(rules, players, published, published_games, games_each):
    expected, tables = published[players - 2], 240
    error = np.sqrt(expected * (1 - expected) * (1 / (tables * games_each) + 1 / published_games))
    measured = greedy_win_rate({**rules, "players": players}, tables, games_each)
    assert measured == pytest.approx(expected, abs=3.3 * error)
