"""Real decisions from every kind of table: the standard ones, the presets, UNO and random house rules."""

import functools
import itertools
import random

from house_tables import any_table, house_table
from playing import random_play

from eights.engine import Game
from eights.engine.rules.house import FULL_SIZE_PRESETS

STANDARD_TABLES = [
    {"game": game, "players": players, key: value}
    for game, key, values in (
        ("crazy_eights", "match", (False, True)),
        ("black_jack", "calls", ("auto", "manual")),
    )
    for players in range(2, 7)
    for value in values
]
PRESET_TABLES = [
    {"game": "crazy_eights", "players": players, "match": players % 2 == 1, "rules": preset}
    for preset in FULL_SIZE_PRESETS
    for players in range(2, 7)
]
WIDE_TABLES = [
    *({"game": "uno", "players": players, "match": players % 2 == 1} for players in (2, 3, 4, 7, 10)),
    {"game": "crazy_eights", "players": 9, "match": True},
    {"game": "black_jack", "players": 7, "calls": "manual"},
    {"game": "crazy_eights", "players": 8, "rules": {"preset": "mau_mau", "packs": 2}},
]
"""Those with copies or more than six seats."""
RANDOM_TABLES = [*map(house_table, range(17)), *map(any_table, range(45))]
EVERY_TABLE = [*STANDARD_TABLES, *PRESET_TABLES, *WIDE_TABLES, *RANDOM_TABLES]


def decisions_at(table, seed=0):
    """Endless views with a choice, from all through random games. A preset goes by its name."""
    chooser = random.Random(seed)
    named = {"house_rules": table["rules"]} if isinstance(table.get("rules"), str) else {}
    while True:
        for game in random_play(Game(**table, seed=chooser.getrandbits(32)), chooser.random(), moves=120):
            if len(game.legal) > 1 and chooser.random() < 0.2:
                yield game.view(game.turn) | named


@functools.cache
def views_everywhere(each):
    """So many from each of 125 tables."""
    return [
        view
        for seed, table in enumerate(EVERY_TABLE)
        for view in itertools.islice(decisions_at(table, seed), each)
    ]
