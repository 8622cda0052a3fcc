"""Seeded random tables under house rules, drawn so that odd rules and odd meetings of rules are common."""

import random

import pytest
from slow_rules import (
    CARD_LISTS,
    COLOURS,
    FACES,
    GAMES,
    PRESETS,
    RANKS,
    REFUSED,
    SUITS,
    cards_of,
    keys_at_fault,
    rank,
    spelled_out,
)

from eights.engine import Game

EVEN_FLAGS = ("draw_by_choice", "sets", "stacking")
EVEN_FLAGS += ("starter_acts", "turn_after_pick_up", "wild_on_wild", "only_drawn")

every_preset = pytest.mark.parametrize("preset", [name for name in PRESETS if name != "tiny"])
"""But for `tiny`, which seats only two."""


def card_lists(chooser, game, pack):
    """A function that draws a list of ranks and single cards, most of them in this pack."""
    ranks, suits = list(dict.fromkeys(map(rank, cards_of(pack)))), SUITS
    if game == "uno":
        ranks, suits = FACES, COLOURS
    joker = chooser.choice(["W", "WW", "W4"]) if game == "uno" else "X"
    busy_ranks = chooser.choices(ranks, k=3)  # So that powers often meet on one card.

    def some(singles=0.3, jokers=0):
        named = [
            chooser.choice(chooser.choice([ranks, busy_ranks]))
            + chooser.choice(suits) * (chooser.random() < singles)
            for _ in range(chooser.choice([0, 1, 1, 2, 2, 3, 9]))
        ]
        return list(dict.fromkeys(named)) + [joker] * (chooser.random() < jokers)

    return some


def random_changes(chooser, game="crazy_eights"):
    """Values of the right kinds, which may not go together. They keep to one pack."""
    listed = chooser.sample(RANKS, chooser.randint(1, 7)) + chooser.sample(
        cards_of(52), chooser.randint(0, 6)
    )
    pack = chooser.choice([52, 52, 52, 36, 32, listed])
    some = card_lists(chooser, game, pack)
    values = {
        "pack": pack,
        "jokers": chooser.randint(0, 2),
        "deal": chooser.choice([None, 2, 2, 3, 5, 7, 8, 10, 12, 15, 16, 25, 26]),
        "draw_limit": chooser.choice([None, 1, 1, 1, 2, 3, 5, 54]),
        "empty_stock": chooser.choice(["reshuffle", "pass", "end"]),
        **{key: chooser.random() < 0.5 for key in EVEN_FLAGS},
        "lay_after_draw": chooser.random() < 0.7,
        **{key: some(singles=0 if key == "cover" else 0.3) for key in CARD_LISTS if key != "last_resort"},
        "pick_up": {cards: chooser.choice([1, 2, 2, 5, 54]) for cards in some(jokers=0.3)},
        "cannot_finish": some(jokers=0.3),
    }
    share = chooser.choice([0.2, 0.6, 0.9, 1])
    return {key: value for key, value in values.items() if chooser.random() < share}


def any_changes(chooser, game):
    """Like `random_changes`, but of every key that the game takes."""
    changes = random_changes(chooser, game)
    some = card_lists(chooser, game, changes.get("pack", 52))
    values = {
        "packs": 2,
        "stacking": chooser.choice(["same_rank", "matching"]),
        "last_resort": some(jokers=0.3),
        "reverse_skips": chooser.random() < 0.7,
        "points": {cards: chooser.choice([0, 0, 0, 1, 25, 100]) for cards in some(jokers=0.3)},
        "target": chooser.choice([None, 1, 30, 500, 10_000]),
    }
    changes |= {key: value for key, value in values.items() if chooser.random() < 0.5}
    if chooser.random() < 0.05:
        changes["deal"] = chooser.choice([35, 51, 53])
    return {key: value for key, value in changes.items() if GAMES[game][key] is not REFUSED}


def house_table(seed):
    """The keywords of `Game` for a table with valid rules, of observation version 2."""
    chooser = random.Random(seed)
    table = random_options(chooser, "black_jack" if seed % 2 else "crazy_eights", [2, 2, 3, 4, 5, 6])
    return with_rules(table, chooser, random_changes)


def any_table(seed):
    """Like `house_table`, but of any game, with every key, copies of cards and up to ten seats."""
    chooser = random.Random(seed)
    table = random_options(chooser, list(GAMES)[seed % len(GAMES)], [2, 2, *range(2, 11)])
    return with_rules(table, chooser, any_changes)


def random_options(chooser, game, seats):
    if game == "black_jack":
        return {"game": game, "calls": chooser.choice(["auto", "manual"]), "players": chooser.choice(seats)}
    return {"game": game, "match": chooser.random() < 0.4, "players": chooser.choice(seats)}


def with_rules(table, chooser, draw_changes):
    while keys_at_fault(table["game"], table["players"], rules := draw_changes(chooser, table["game"])):
        pass
    return table | {"rules": rules}


def rules_at(table):
    return spelled_out(table["game"], table["players"], table.get("rules"))


def endgame(table, chooser, hoarding=0.4):
    """A position with small hands and a short stock, where penalties, reshuffles and passes are common."""
    rules = rules_at(table)
    cards = chooser.sample(rules.deck, len(rules.deck))
    top = next(card for card in cards if card not in rules.wild)
    cards.remove(top)
    most = min(len(cards) // table["players"], 4)
    hands = [[cards.pop() for _ in range(chooser.randint(1, most))] for _ in range(table["players"])]
    stock = [cards.pop() for _ in range(min(chooser.randint(0, 4), len(cards)))]
    if chooser.random() < hoarding:  # The last seat has hoarded, so there is nothing to reshuffle either.
        hands[-1], cards = hands[-1] + cards, []
    return {"hands": hands, "top": top, "stock": stock, "discards": cards}


def dealt_and_ending(table, seed):
    """Two games at this table: one from its deal, and one from an `endgame`.

    No view can tell when discards that were never laid are reshuffled, so where they would be there are none.
    """
    hoarding = 1 if rules_at(table).empty_stock == "reshuffle" else 0
    yield Game(**table, seed=seed)
    yield Game.from_position(**table, **endgame(table, random.Random(seed), hoarding), seed=seed)
