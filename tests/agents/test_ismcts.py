import threading

import numpy as np
import pytest
from house_tables import every_preset
from hypothesis import given
from hypothesis import strategies as st
from playing import DECKS, position, seeded
from sample_views import only_required
from slow_rules import PRESETS

from eights.agents import load
from eights.agents.search import ismcts
from eights.agents.stopping import Stopped, run_stoppable
from eights.arena import evaluate
from eights.engine import MOVES, Game
from eights.engine.knowledge.replay import table_of
from eights.engine.knowledge.view import parse_view
from eights.engine.rules.bags import cards_in
from eights.engine.rules.variants import variant_of


def decisions(seed, **options):
    game, player = Game(seed=seed, **options), load("greedy", seed=seed)
    game.skip_forced()
    while not game.over:
        view = game.view(game.turn)
        yield view
        game.play(player.act(view))
        game.skip_forced()


def assert_guessed_whole(view):
    tables = table_of(parse_view(view))
    tables.guess(np.ones(1, np.uint64))
    table = tables.array[0]
    hands = [cards_in(hand) for hand in table["seats"]["hand"][: table["players"]].tolist()]
    assert list(filter(None, map(len, hands))) == list(filter(None, view["hand_sizes"]))
    assert {MOVES[card] for card in hands[table["turn"]]} == set(view["hand"])
    cards = [card for place in (*hands, cards_in(table["discards"].item())) for card in place]
    cards += [table["top"], *table["stock"][: table["stock_size"]]]
    assert sorted(cards) == cards_in(table["deck"].item())


def test_names_the_suit_that_a_draw_ruled_out():
    game = Game.from_position(
        hands=[["8S", "7H", "7C"], ["3C"]],
        top="5H",
        turn=1,
        stock=["5D", "2S", "3S"],
        match=False,
    )
    for move in ("draw", "5D", "8S"):
        game.play(move)
    assert {load("ismcts", seed=seed).act(game.view(0)) for seed in range(5)} == {"suit:H"}


def test_finds_a_win_that_tips_misses():
    """With two players an Eight gives another turn, so 8H and then both Twos win at once."""
    game = Game.from_position("black_jack", hands=[["8H", "2H", "2C"], ["JS"]], top="9H")
    assert load("tips", seed=0).act(game.view(0)) == "2H"
    assert load("ismcts", seed=0).act(game.view(0)) == "8H"


def test_a_seed_reproduces_it():
    views = list(decisions(1, match=False, players=3))
    first, again = load("ismcts", seed=5, simulations=50), load("ismcts", seed=5, simulations=50)
    assert [first.act(view) for view in views] == [again.act(view) for view in views]


@pytest.mark.parametrize(
    "options", [{"players": 3, "match": False}, {"game": "black_jack", "players": 5}], ids=str
)
def test_answers_a_view_with_no_history(options):
    agent = load("ismcts", seed=0, simulations=50)
    for view in decisions(2, **options):
        assert agent.act(only_required(view)) in view["legal"]


@pytest.mark.parametrize("name", ["tips", "ismcts"])
@pytest.mark.parametrize("game", ["crazy_eights", "black_jack"])
def test_lays_a_card_where_a_view_offers_a_draw_that_its_rules_do_not(name, game):
    view = {"game": game, "seat": 0, "hand": ["8h", "2c"], "hand_sizes": [2, 7], "top": "9H", "suit": "H"}
    assert load(name, seed=0).act({**view, "legal": ["draw", "8h", "pass"]}) == "8h"


@pytest.mark.parametrize("name", ["tips", "ismcts"])
@pytest.mark.parametrize(
    ("hand", "call"), [(["5H", "4C"], "call:last_card"), (["5H", "4C", "6D"], "call:none")]
)
def test_says_last_card_and_promises_nothing(name, hand, call):
    game = Game.from_position("black_jack", hands=[hand, ["KS"]], top="9H", calls="manual")
    game.play("5H")
    assert load(name, seed=0).act(game.view(0)) == call


@st.composite
def impossible_views(draw):
    game = draw(st.sampled_from(list(DECKS)))
    cards = draw(st.permutations(DECKS[game]))
    players = draw(st.integers(2, 6))
    seats = st.integers(0, players - 1)
    sizes = draw(st.lists(st.integers(0, (len(cards) - 1) // players), min_size=players, max_size=players))
    seat = draw(seats)
    hand, rest = cards[1 : 1 + sizes[seat]], cards[1 + sizes[seat] :]
    moves = [*hand, *(move for move in MOVES[: variant_of(game).action_count] if move not in cards)]
    event = st.fixed_dictionaries(
        {"seat": seats, "move": st.sampled_from([*MOVES, *["draw", "penalty"] * 15])},
        optional={"took": st.integers(0, 54)},
    )
    optional = {
        "discards": st.integers(0, len(rest)).map(lambda size: rest[:size]),
        "stock": st.integers(0, 54),
        "scores": st.lists(st.integers(-(10**6), 10**6), min_size=players, max_size=players),
        "target": st.integers(1, 10**6),
        "debt": st.integers(0, 10**5),
        "direction": st.sampled_from([1, -1]),
        "calls": st.sampled_from(["auto", "manual"]),
        "starter": st.sampled_from(cards),
        "history": st.lists(event, max_size=20),
    }
    legal = st.lists(st.sampled_from(moves), min_size=1, max_size=6, unique=True)
    drawn = draw(st.fixed_dictionaries({"suit": st.sampled_from("CDHS"), "legal": legal}, optional=optional))
    return {"game": game, "seat": seat, "hand": hand, "hand_sizes": sizes, "top": cards[0], **drawn}


@seeded(200)
@given(impossible_views())
def test_answers_any_view_however_impossible(view):
    assert load("tips", seed=0).act(view) in view["legal"]
    assert load("ismcts", seed=0, simulations=30).act(view) in view["legal"]
    assert load("champion@easy", seed=0).act(view) in view["legal"]
    assert_guessed_whole(view)


@pytest.mark.parametrize(
    "table", [{"match": False}, {"game": "black_jack"}, {"game": "black_jack", "calls": "manual"}], ids=str
)
def test_a_small_search_beats_greedy(table):
    result = evaluate("ismcts@100", "greedy", 800, seed=404, **table)
    assert result.ci95[0] > 0.5
    assert result.no_winner == 0


@every_preset
def test_a_small_search_beats_greedy_under_each_preset(preset):
    """One draw a turn leaves little to skill, so more games are needed there, and they are short."""
    games = 2000 if PRESETS[preset].get("draw_limit") == 1 else 300
    assert evaluate("ismcts@100", "greedy", games, seed=404, match=False, rules=preset).win_rate > 0.5


def test_draws_by_choice_rather_than_let_the_next_player_out():
    """Only KC and KD are out of sight. Either goes out on KH, and neither follows 5H.

    Seat 0 draws the other King instead. It then lays both, which skips seat 1, and goes out on its Aces.
    """
    hand, unseen = ["KH", "AC", "AD"], ["KC", "KD"]
    discards = [card for card in DECKS["crazy_eights"] if card not in (*hand, *unseen, "5H")]
    rules = {"draw_by_choice": True, "draw_limit": 1, "lay_after_draw": False, "empty_stock": "pass"}
    rules |= {"sets": True, "skip": unseen}
    game = Game.from_position(hands=[hand, ["KC"]], top="5H", discards=discards, match=False, rules=rules)
    assert load("tips", seed=0).act(game.view(0)) == "KH"
    assert load("ismcts", seed=0).act(game.view(0)) == "draw"


def test_a_long_search_is_called_off_between_slices(monkeypatch):
    stop, slices, try_moves = threading.Event(), [], ismcts._try_moves

    def watched(tables, row, salt, moves, first, last, *rest):
        slices.append((last - first) * len(moves))
        try_moves(tables, row, salt, moves, first, last, *rest)
        stop.set()

    monkeypatch.setattr(ismcts, "_try_moves", watched)
    with pytest.raises(Stopped):
        run_stoppable(stop, load("ismcts@1000000").act, position("crazy_eights", "6H 7H | 4D", "5H").view(0))
    assert sum(slices) < 1000


def test_in_a_match_it_sheds_the_points_that_would_lose_it():
    """Seat 1 is likely to go out next. At 60 points that wins them the match if the 8 is still held."""
    hands = [["8S", "2H", "3C", "4D", "2C", "3D"], ["KH"]]
    view = Game.from_position(hands=hands, top="9H", scores=[90, 60]).view(0)
    assert {load("ismcts", seed=seed).act(view) for seed in range(5)} == {"8S"}


@pytest.mark.parametrize(
    ("name", "simulations"),
    [("ismcts", 0), ("ismcts", 10**7), ("ismcts", 1.5), ("greedy", 10), ("champion", 10)],
)
def test_a_wrong_budget_is_refused(name, simulations):
    with pytest.raises(ValueError, match="simulations"):
        load(name, simulations=simulations)
