"""`master`, its search and its belief. Its strength is measured by benchmarks/master.py."""

import copy
import itertools
import runpy
from collections import Counter
from importlib.resources import files
from pathlib import Path
from unittest import mock

import numpy as np
import pytest
from house_tables import any_table, house_table
from opponent_files import write_historian
from playing import TABLES, play, position, random_play
from sample_views import only_required

from eights.agents import load
from eights.agents.search import belief, playouts
from eights.agents.search.belief import Belief
from eights.agents.search.belief_features import belief_features
from eights.agents.search.playouts import run_batched
from eights.agents.search.racing import LONG_HAND, Search, searches_at
from eights.arena import evaluate
from eights.engine import MOVES, Batch, Game
from eights.engine.compiling.bits import set_of
from eights.engine.knowledge.replay import table_of
from eights.engine.knowledge.view import parse_view
from eights.engine.rules.bags import cards_in
from eights.engine.rules.cards import OF_SUIT

EXAMPLE = Path(__file__).parents[2] / "examples" / "search_bot.py"


def search_at(game, model=None):
    tables = game.log.table.take(np.zeros(2, np.int64))
    return searches_at(tables, np.arange(1), model or load("champion"), [np.random.default_rng(0)])[0]


def result_of(searching, model=None):
    return run_batched([searching], model or load("champion"))[0]


def outcomes_at(game, moves, deals, model=None):
    actions = np.array([MOVES.index(move) for move in moves])
    return result_of(search_at(game, model).outcomes(actions, deals), model)


def guessed_hands(view, deals=2000):
    return Belief(table_of(parse_view(view))).deals(np.arange(deals, dtype=np.uint64)).hands


def decisions_at(tables):
    for seed, table in enumerate(tables):
        games = itertools.islice(random_play(Game(**table, seed=seed), seed, 40), 3, None, 12)
        yield from (game for game in games if len(game.legal) > 1)


# The belief


def test_every_guess_is_a_whole_deal_that_fits_the_draws():
    checked = 0
    for game in decisions_at([*TABLES, *map(any_table, range(30))]):
        view = parse_view(game.view(game.turn))
        for table in Belief(table_of(view)).deals(np.arange(5, dtype=np.uint64)).array:
            seats = table["seats"][: game.players]
            hands = [cards_in(hand) for hand in seats["hand"].tolist()]
            rest = [table["top"], *table["stock"][: table["stock_size"]], *cards_in(table["discards"].item())]
            assert sorted(itertools.chain(rest, *hands)) == cards_in(table["deck"].item())
            assert list(map(len, hands)) == view.hand_sizes
            assert hands[view.seat] == sorted(view.hand)
            for hand, known in zip(hands, seats["known"], strict=True):
                for group in range(known["groups"]):
                    allowed = [card for card in hand if not known["lacks"][group] >> card & 1]
                    assert len(allowed) >= known["sizes"][: group + 1].sum()
            checked += 1
    assert checked > 200


@pytest.mark.parametrize("hands", ["9H 9C | 2C 3C", "9H 9C | 2C | 3C"])
def test_hands_come_up_as_often_as_the_log_odds_say(monkeypatch, hands):
    """Five cards are unseen, so the odds of each deal can be listed."""
    game = position("crazy_eights", hands, "7H", stock="2D 4D 5S")
    unseen, rivals = [MOVES.index(card) for card in ("2C", "3C", "2D", "4D", "5S")], game.players - 1
    rng = np.random.default_rng(0)
    by_card, by_suit, by_rank = (
        rng.normal(0, 0.7, (rivals, *shape)).astype(np.float32) for shape in ([54], [4, 3], [14, 3])
    )
    monkeypatch.setattr(belief, "log_odds_of", lambda *_: (by_card, by_suit, by_rank))
    monkeypatch.setattr(belief, "_EVEN_ONE_IN", 10**9)

    def log_odds(rival, hand):
        suits, ranks = Counter(card // 13 for card in hand), Counter(card % 13 for card in hand)
        alike = [by_suit[rival, suit, :times] for suit, times in suits.items()]
        alike += [by_rank[rival, rank, :times] for rank, times in ranks.items()]
        return by_card[rival, list(hand)].sum() + np.concatenate(alike).sum()

    odds = Counter()
    for pair in itertools.permutations(unseen, 2):
        dealt = [pair] if rivals == 1 else [pair[:1], pair[1:]]
        odds[tuple(map(set_of, dealt))] += np.exp(sum(itertools.starmap(log_odds, enumerate(dealt))))
    found = Counter(map(tuple, guessed_hands(game.view(0), 20_000)[:, 1 : game.players].tolist()))
    assert found.keys() <= odds.keys()
    for deal, weight in odds.items():
        assert found[deal] / found.total() == pytest.approx(weight / odds.total(), abs=0.015)


def test_a_rival_is_believed_to_hold_the_suit_that_it_named():
    game = play(position("crazy_eights", "8C 2D 3S | 9D 9S 9H 9C", "7H", match=False), "8C suit:D")
    hands = guessed_hands(game.view(1))[:, 0]
    assert np.mean(hands & OF_SUIT[1] != 0) > np.mean(hands & OF_SUIT[3] != 0) + 0.25


def test_a_rival_is_believed_to_lack_what_it_would_have_laid_instead():
    """Nobody spends an eight on a heart while holding another heart, though the rules allow it."""
    game = play(position("crazy_eights", "8C 2D 3S 4S 5D | 9D 9S 9H 9C 2C", "7H", match=False), "8C suit:D")
    view = game.view(1)
    with_history, without = (guessed_hands(each)[:, 0] for each in (view, view | {"history": None}))
    assert np.mean(with_history & OF_SUIT[2] != 0) < np.mean(without & OF_SUIT[2] != 0) - 0.25


def test_a_table_and_its_view_give_the_same_features_however_long_the_hand():
    lengths = []
    for seed, table in enumerate([*TABLES, *map(any_table, range(30))]):
        for game in itertools.islice(random_play(Game(**table, seed=seed), seed, 120), 5, None, 22):
            if game.legal:
                view = game.view(game.turn)
                lengths.append(len(view["history"]))
                of_both = belief_features(game.log.table), belief_features(table_of(parse_view(view)))
                assert all(map(np.array_equal, *of_both)), game.record()
    assert min(lengths) < 10
    assert max(lengths) > 100


def test_a_card_just_drawn_says_nothing_of_older_ones_where_only_it_may_be_laid():
    def clubs_passed_over(only_drawn):
        rules = {"draw_by_choice": True, "only_drawn": only_drawn}
        game = position("crazy_eights", "2D 3S | 9D 9C", "7C", stock="7D 4H 5H", rules=rules)
        return belief_features(play(game, "draw 7D").log.table).concerned[0, 0, 0]

    assert clubs_passed_over(only_drawn=False)
    assert not clubs_passed_over(only_drawn=True)


def test_the_shipped_weights_are_for_these_features():
    with (files("eights.models") / "belief.npz").open("rb") as file:
        assert np.load(file)["version"] == belief.BELIEF_VERSION


# The search


def known_endgame(hands, rules=None, **table):
    """With no stock, the rival's one card is known, and two passes block the hand."""
    rules = {"empty_stock": "pass", **(rules or {})}
    return position("crazy_eights", hands, "7H", stock="", rules=rules, **table)


def test_outcomes_are_exact_where_every_card_is_known():
    """The 9 lets the King out. The 7 blocks the hand, which the lower count wins."""
    game = known_endgame("9H 7C | KH", match=False)
    assert outcomes_at(game, ["9H", "7C"], 3).tolist() == [[0] * 3, [1] * 3]
    assert MOVES[result_of(search_at(game).best_of(search_at(game).moves, 32)).move] == "7C"


def test_in_a_match_the_search_is_for_the_match():
    """Either card lets the rival out. Caught with the King, the match is lost; with the 2, it goes on."""
    game = known_endgame("KH 2H | 3H", scores=[90, 95])
    laying_the_king, laying_the_two = outcomes_at(game, ["KH", "2H"], 64)
    assert laying_the_two.max() == 0
    assert 0.3 < laying_the_king.mean() < 0.7
    assert load("master", seed=0).act(game.view(0)) == "KH"


def deals_spent_on(view):
    with mock.patch.object(Search, "outcomes", autospec=True, side_effect=Search.outcomes) as outcomes:
        load("master@200", seed=0).act(view)
    return sum(call.args[2] for call in outcomes.call_args_list)


def test_deals_are_spent_only_where_moves_are_close_and_never_past_the_budget():
    spent = [deals_spent_on(game.view(game.turn)) for game in decisions_at(TABLES[:1] * 30)]
    assert (min(spent), max(spent)) == (0, 200)
    assert any(0 < deals < 200 for deals in spent)


@pytest.mark.parametrize("may_draw", [False, True])
def test_a_long_hand_is_not_searched_where_seats_may_draw_by_choice(may_draw):
    game = position("crazy_eights", "2H 9H 5C | 2C 3D 4S KD", "7H", rules={"draw_by_choice": may_draw})
    passes = [{"seat": place % 2, "move": "pass"} for place in range(LONG_HAND + 2)]
    assert deals_spent_on(game.view(0) | {"history": passes[:LONG_HAND]}) > 0
    assert (deals_spent_on(game.view(0) | {"history": passes}) == 0) == may_draw


@pytest.fixture
def historian(tmp_path):
    return load(write_historian(tmp_path / "historian.onnx", value=True))


@pytest.mark.parametrize("reads_history", [False, True])
def test_asking_once_for_rows_that_look_alike_changes_no_outcome(monkeypatch, historian, reads_history):
    model, tables = historian if reads_history else None, [*TABLES, *map(house_table, range(12))]
    games = [copy.copy(game) for game in decisions_at(tables)][::2]
    shared = [outcomes_at(game, game.legal[:2], 24, model) for game in games]
    monkeypatch.setattr(playouts, "_knowledge_digests", lambda _tables, rows, _origins: rows)
    for game, outcomes in zip(games, shared, strict=True):
        assert np.allclose(outcomes_at(game, game.legal[:2], 24, model), outcomes, atol=1e-6), game.record()


def test_a_file_that_reads_the_history_is_shown_the_hand_and_then_the_rollout(historian):
    """Every card is known, so the playout can be played again as a game, and judged from its views."""
    game = play(known_endgame("2H 3H 4H 5H 6H 9H TH | JH QH KH AH 2C", match=False), "2H JH")
    ((outcome,),) = outcomes_at(game, ["3H"], 1, historian)
    game.play("3H")
    chances = []
    while not game.over:
        advice = historian.advise(game.view(game.turn))
        chances += [advice.win_chance] * (game.turn == 0 and len(game.legal) > 1)
        game.play(advice.move)
    assert len(set(chances)) > 2
    assert outcome == pytest.approx(np.mean(chances + [game.winner == 0] * (6 - len(chances))), abs=1e-6)


@pytest.mark.parametrize(
    ("hands", "rules", "key", "value", "move"),
    [
        ("9H 7C | KH", {}, "cannot_finish", "K", "9H"),
        ("8S 3C | 8D", {"names_suit": "none"}, "wild_on_wild", False, "8S"),
        ("2H 3H | KH", {"pick_up": {"2": 2}}, "turn_after_pick_up", True, "2H"),
    ],
)
def test_playouts_keep_to_the_rules_in_force(hands, rules, key, value, move):
    """The rule decides whether the rival may lay its last card. If it may not, it loses."""
    games = [known_endgame(hands, match=False, rules=rules | more) for more in ({}, {key: value})]
    assert sorted(outcomes_at(game, [move], 1).item() for game in games) == [0, 1]


# The agent


def test_it_answers_at_any_table_and_to_the_barest_view():
    master = load("master@8", seed=0)
    for game in decisions_at([*TABLES, *map(house_table, range(100, 120))]):
        view = game.view(game.turn)
        assert master.act(view) in view["legal"]
        assert master.act(only_required(view) | {"house_rules": view.get("house_rules")}) in view["legal"]


def test_it_answers_to_a_history_that_cannot_have_happened():
    view = position("crazy_eights", "5C 5D 9S | 3S 4S", "5H").view(0)
    moves = [move for move in MOVES if move not in view["hand"]] * 2
    history = [{"seat": place % 3 % 2, "move": move} for place, move in enumerate([*moves, "penalty"])]
    for change in ({"history": history}, {"hand_sizes": [3, 0]}, {"hand_sizes": [3, 48]}, {"stock": 54}):
        assert load("master@8").act(view | change) in view["legal"]


def test_it_plays_a_batch_as_it_plays_the_views_one_by_one():
    """So it reads the history of a batch too, and a search is not swayed by the others in its round."""
    games = [copy.copy(game) for game in decisions_at([*TABLES[:1] * 12, {"players": 3, "match": False}] * 2)]
    one_by_one, batch = load("master@64", seed=1), Batch.from_games(games)
    actions = load("master@64", seed=1).act_batch(batch)
    assert [MOVES[action] for action in actions] == [one_by_one.act(game.view(game.turn)) for game in games]
    assert 0 < np.mean(actions != load("champion").act_batch(batch)) < 0.5


@pytest.mark.parametrize("seed", range(3))
def test_it_does_not_save_for_last_a_card_that_cannot_finish(seed):
    """With no stock, the rules settle each line. With one, keeping a wild card can still be better."""
    rules = {"pack": "7H,9H,TH,JH,QH,KH,8S", "deal": 2, "empty_stock": "pass", "cannot_finish": "8"}
    game = position("crazy_eights", "8S 9H | QH KH", "7H", discards="TH JH", match=False, rules=rules)
    assert load("master", seed=seed).act(game.view(0)) == "8S"


def test_nor_does_it_expect_itself_to():
    """After the 9 and the rival's pass, only the 8 first and then the 3 goes out before the rival can."""
    rules = {"cannot_finish": "8", "names_suit": "none"}
    game = known_endgame("9H 3H 8H | 3S", match=False, rules=rules)
    assert outcomes_at(game, ["9H"], 1).item() > 0.8


def test_the_number_of_workers_changes_no_result():
    alone, shared = (evaluate("master@4", games=64, match=False, seed=0, workers=count) for count in (1, 2))
    assert alone == shared


@pytest.mark.parametrize(
    ("name", "cause"),
    [("master@0", "deals must be"), ("master@easy", "whole number of deals"), ("master@100001", "100,?000")],
)
def test_a_bad_budget_is_refused(name, cause):
    with pytest.raises(ValueError, match=cause):
        load(name)


def test_the_example_bot_beats_greedy():
    bot = runpy.run_path(str(EXAMPLE))["SearchBot"](guesses=8)
    assert evaluate(bot, "greedy", games=60, match=False, seed=1).win_rate > 0.5
