"""The engine and the slow model play the same moves, and must agree on everything after each."""

import random

from hypothesis import given
from hypothesis import strategies as st
from playing import DECKS, TABLES, every_table, hands_of, seeded
from slow_rules import slow_table

from eights.engine import Game

SEEDS = st.integers(0, 2**64 - 1)


def follow_deal(model, game, lead):
    hands, top = hands_of(game), game.view(0)["top"]
    assert [len(hand) for hand in hands] == [model.cards_dealt] * model.players
    assert top[0] != model.wild
    model.lay_out(hands, top, lead)


def assert_agree(model, game, seat):
    assert sorted(model.every_card()) == sorted(model.deck), "a card was lost or doubled"
    assert (game.over, game.winner, game.scores) == (model.over, model.winner, model.scores)
    assert sorted(game.legal) == sorted(model.legal())
    view = game.view(seat)
    for cards in ("hand", "legal", "discards"):
        view[cards].sort()
    assert view == {
        "game": game.name,
        "seat": seat,
        "hand": sorted(model.hands[seat]),
        "hand_sizes": [len(hand) for hand in model.hands],
        "top": model.top,
        "suit": model.suit,
        "legal": sorted(model.legal()) if seat == model.turn else [],
        "turn": game.turn if model.over else model.turn,
        "discards": sorted(model.discards),
        "stock": len(model.stock),
        "scores": model.scores,
        "target": model.target,
        "debt": model.debt,
        "direction": model.direction,
        "calls": "manual" if getattr(model, "manual", False) else "auto",
        "starter": model.starter,
        "history": model.history,
    }


def play_both(model, game, chooser, moves):
    assert_agree(model, game, game.turn)
    for _ in range(moves):
        if game.over:
            return
        mover, move, hands_before = game.turn, chooser.choice(game.legal), game.hands_played
        game.play(move)
        ended = game.last_hand if game.hands_played > hands_before else None
        model.play(move, ended["cards_left"][mover] if ended else game.view(mover)["hand"])
        if ended:
            assert {**ended, "cards_left": [sorted(hand) for hand in ended["cards_left"]]} == model.last_hand
        if model.needs_deal:
            follow_deal(model, game, (model.lead + 1) % model.players)
        assert_agree(model, game, chooser.choice([mover, game.turn]))


@every_table
@seeded(6)
@given(seed=SEEDS, max_moves=st.sampled_from([2000, 90, 25, 1]))
def test_dealt_games(table, seed, max_moves):
    game, model = Game(**table, seed=seed, max_moves=max_moves), slow_table(**table, max_moves=max_moves)
    follow_deal(model, game, game.turn)
    play_both(model, game, random.Random(seed), moves=160)


@seeded(500)
@given(
    table=st.sampled_from(TABLES),
    seed=SEEDS,
    sizes=st.lists(st.integers(1, 4), min_size=6, max_size=6),
    in_stock=st.integers(0, 4),
    hoarded=st.booleans(),
)
def test_endgames_with_small_hands_and_a_short_stock(table, seed, sizes, in_stock, hoarded):
    """Here penalties, reshuffles and passes are common. If the last seat has `hoarded`, cards run out."""
    chooser, players = random.Random(seed), table["players"]
    cards = chooser.sample(DECKS[table["game"]], len(DECKS[table["game"]]))
    top = next(card for card in cards if card[0] not in "8X")
    cards.remove(top)
    hands = [[cards.pop() for _ in range(size)] for size in sizes[:players]]
    stock, discards = cards[:in_stock], cards[in_stock:]
    if hoarded:
        hands[-1], discards = hands[-1] + discards, []

    game = Game.from_position(**table, hands=hands, top=top, stock=stock, discards=discards, seed=seed)
    model = slow_table(**table, max_moves=2000)
    model.lay_out(hands, top, 0, discards)
    model.reshuffle()
    play_both(model, game, chooser, moves=24)
