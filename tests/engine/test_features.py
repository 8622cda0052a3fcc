"""One observation, however it is reached, and all that it claims is true."""

import json
from pathlib import Path

import numpy as np
import pytest
from playing import DECKS, PACK, every_table, hands_of, play, position, random_play

from eights.engine import FEATURES, MOVES, OBSERVATION_SIZE, Game, observe
from eights.engine.knowledge.layout import OPTIONAL_KEYS

GOLDEN = Path(__file__).parent / "golden"
CARDS = DECKS["black_jack"]  # In the order of a feature's slots.


def parts(observation):
    return {name: observation[where] for name, where in FEATURES.items()}


def chances(game, seat, feature="next_holds"):
    return dict(zip(CARDS, game.observation(seat)[FEATURES[feature]].tolist(), strict=True))


def cards_in(part):
    return [CARDS[slot] for slot in np.flatnonzero(part)]


def through_reshuffles(table, every):
    """Yield random games at every so many moves, until three of them have had their stock refilled."""
    reshuffled = 0
    for seed in range(100):
        refilled, discards = False, 0
        for move, game in enumerate(random_play(Game(**table, seed=seed), seed, moves=130)):
            view = game.view(0)
            refilled |= len(view["discards"]) < discards and bool(view["history"])
            discards = len(view["discards"])
            if game.over or move % (every if refilled else 5 * every) == 0:
                yield game
        reshuffled += refilled
        if reshuffled == 3:
            return
    pytest.fail("too few games had a reshuffle")


@every_table
def test_a_view_gives_the_engines_numbers(table):
    for game in through_reshuffles(table, every=3):
        for seat in {game.turn, 0}:
            assert np.array_equal(observe(game.view(seat)), game.observation(seat)), game.record()


@every_table
def test_what_is_claimed_of_rivals_is_true(table):
    wild = "8" if table["game"] == "crazy_eights" else "X"
    for game in through_reshuffles(table, every=2):
        hands, view, seen = hands_of(game), game.view(0), parts(game.observation(0))
        rivals = [hands[place * view["direction"]] for place in range(1, game.players)]
        visible = {*view["hand"], *view["discards"], view["top"]}
        for feature, hand in (("next_holds", rivals[0]), ("previous_holds", rivals[-1])):
            assert set(hand) <= set(cards_in(seen[feature])) <= set(DECKS[game.name]) - visible
            assert set(cards_in(seen[feature] == 1)) <= set(hand)
            assert seen[feature].sum() == pytest.approx(len(hand), abs=1e-3)
        for lengths, hand in zip(seen["suit_lengths"].reshape(5, 4), rivals, strict=False):
            assert all(lengths["CDHS".index(card[1])] > 0 for card in hand if card[0] != wild)
            assert 10 * lengths.sum() <= len(hand) + 1e-3


@every_table
def test_a_view_without_optional_keys_equals_a_table_that_hides_them(table):
    """Training hides keys with the table's `missing` bits, and must see what a frontend will send."""
    subsets = [0b1111111, *(1 << key for key in range(7)), *np.random.default_rng(0).integers(128, size=5)]
    for missing, game in zip(subsets, through_reshuffles(table, every=5), strict=False):
        hidden = {key for index, key in enumerate(OPTIONAL_KEYS) if missing >> index & 1}
        hidden |= {"target"} if "scores" in hidden else set()
        hidden |= {"starter", "turn"} if "history" in hidden else set()
        tables = game.log.table.take()
        tables.array["missing"] = missing
        (expected,) = tables.observe()
        view = {key: value for key, value in game.view(game.turn).items() if key not in hidden}
        assert np.array_equal(observe(view), expected), hidden
        assert expected[FEATURES["missing"]].tolist() == [key in hidden for key in OPTIONAL_KEYS]


def test_another_seats_playable_cards_do_not_show():
    stuck, spoilt = (position("crazy_eights", f"{hand} | 4D", "5H") for hand in ("3C 4C", "6H 8S"))
    assert stuck.view(1) == spoilt.view(1)
    assert np.array_equal(stuck.observation(1), spoilt.observation(1))
    assert not spoilt.action_mask(1).any()


def test_an_observation_worked_out_by_hand():
    game = position("crazy_eights", "8S 3C 4C | 9D KD | AS 2S 3S 4S", "5H", scores=[15, 30, 75])
    seen = parts(play(game, "8S suit:D").observation(1))
    assert (cards_in(seen.pop("hand")), cards_in(seen.pop("pile"))) == (["9D", "KD"], ["5H", "8S"])
    unseen = np.isin(CARDS, ["9D", "KD", "5H", "8S", "X1", "X2"], invert=True)  # 48 cards.
    plain_by_suit = np.array([12, 10, 11, 12])
    expected = {
        "next_holds": unseen * 4 / 48,
        "previous_holds": unseen * 2 / 48,
        "top_rank": np.arange(14) == 7,
        "suit": [0, 1, 0, 0],
        "seated": [1, 1, 1, 0, 0, 0],
        "hand_sizes": [0.2, 0.4, 0.2, 0, 0, 0],
        "scores": [0.2, 0.5, 0.1, 0, 0, 0],
        "suit_lengths": [*plain_by_suit * 4 / 480, *plain_by_suit * 2 / 480, *[0] * 12],
        "named_suits": np.arange(20) == 4 + 1,
        "left_suits": np.arange(20) == 4 + 2,
        "stock": 42 / 54,
        "is_match": 1,
        "to_move": 1,
    }
    for name, part in seen.items():
        np.testing.assert_allclose(part, expected.get(name, 0), atol=1e-6, err_msg=name)


def test_black_jacks_own_features_worked_out_by_hand():
    def flags(game):
        seen = parts(game.observation(0))
        return {name: round(float(part[0]), 2) for name, part in seen.items() if len(part) == 1 and part[0]}

    game = position("black_jack", "2H 2C 2D AD 9S | JD 4S | 7C 7S 6S", "5H", calls="manual", stock="3H 4H 6H")
    always = {"manual_calls": 1, "stock": 0.06}
    assert flags(play(game, "2H 2C")) == always | {"debt": 0.4, "run": 0.5, "to_move": 1, "may_go_on": 1}
    assert flags(play(game, "end")) == always | {"debt": 0.4, "run": 0.5, "to_move": 1, "may_call": 1}
    assert flags(play(game, "call:cards JD")) == always | {"said_cards": 1}
    assert flags(play(game, "call:last_card draw AD")).items() >= {"may_name": 1, "run": 0.25}.items()
    assert game.observation(1)[FEATURES["said_last_card"]] == 1


def test_seats_are_listed_in_the_order_of_play():
    game = play(position("black_jack", "KH 3C | 4C 5C | 6C 7C 9C", "5H"), "KH")
    assert game.observation(0)[FEATURES["hand_sizes"]] == pytest.approx([0.1, 0.3, 0.2, 0, 0, 0])


def test_a_draw_shows_that_no_playable_card_was_held():
    stock = " ".join(card for card in PACK if card not in ("3C", "4C", "9D", "5H", "6H"))
    held = chances(play(position("crazy_eights", "3C 4C | 9D", "5H", stock=f"6H {stock}"), "draw 6H"), 1)
    assert not any(chance for card, chance in held.items() if card[0] in "58" or card[1] == "H")
    assert held["3C"] == pytest.approx(2 / 32)  # Eleven ranks in three suits, less the 9D in hand.


def test_under_a_debt_a_draw_rules_out_only_twos_and_jacks():
    held = chances(play(position("black_jack", "2H 9D | 3C 4H 6H", "5H"), "2H draw"), 0)
    assert held["2C"] == held["JD"] == pytest.approx(2 / 48)  # Only as one of the two cards just taken.
    assert held["4H"] == held["X1"] > 2 * held["2C"]


@pytest.mark.parametrize(("hand", "moves"), [("QH 3H", "QH draw"), ("6H", "6H")])
def test_a_queens_draw_and_a_penalty_rule_out_nothing(hand, moves):
    game = play(position("black_jack", f"{hand} | 9D", "5H", calls="manual"), moves)
    assert sorted(set(chances(game, 1).values())) == pytest.approx([0, 2 / 51])


def test_the_version_1_layout_is_pinned():
    golden = json.loads((GOLDEN / "layout_v1.json").read_text())
    assert (OBSERVATION_SIZE, len(MOVES)) == (330, 64)
    assert {name: [where.start, where.stop] for name, where in FEATURES.items()} == golden


@pytest.mark.parametrize("name", ["crazy_eights", "black_jack"])
def test_the_version_1_features_are_pinned(name):
    """Every exported opponent was trained on these numbers."""
    golden = json.loads((GOLDEN / f"{name}_v1.json").read_text())
    game = Game.from_record(golden["record"])
    for feature, part in parts(game.observation(game.turn)).items():
        np.testing.assert_allclose(part, golden["features"][feature], atol=1e-5, err_msg=feature)
