"""What the tests of the engine and of its adapters share: the kinds of table, and ways to play at them."""

import random

import pytest
from hypothesis import HealthCheck, settings

from eights.engine import MOVES, Game, moves_of

PACK = list(MOVES[:52])
DECKS = {"crazy_eights": PACK, "black_jack": [*PACK, "X1", "X2"]}

TABLES = [
    *({"game": "crazy_eights", "players": n, "match": match} for n in (2, 3, 4) for match in (False, True)),
    *(
        {"game": "black_jack", "players": n, "calls": calls}
        for n in range(2, 7)
        for calls in ("auto", "manual")
    ),
]
every_table = pytest.mark.parametrize("table", TABLES, ids=lambda table: "-".join(map(str, table.values())))


def slots_of(game):
    """Its cards' names, in the order of an observation."""
    return [*moves_of(game)[:52], *moves_of(game)[58:60]]


def play(game, moves):
    """Play moves written with spaces between, and return the game."""
    for move in moves.split():
        game.play(move)
    return game


def position(game, hands, top, **rest):
    """`Game.from_position` with cards written as text: `position("black_jack", "2C 3C | 4D", "2H")`."""
    rest |= {pile: rest[pile].split() for pile in ("stock", "discards") if pile in rest}
    return Game.from_position(game, hands=[hand.split() for hand in hands.split("|")], top=top, **rest)


def random_play(game, seed, moves):
    """Yield the game before each of so many random moves, and once after the last."""
    chooser = random.Random(seed)
    for _ in range(moves):
        if game.over:
            break
        yield game
        game.play(chooser.choice(game.legal))
    yield game


def hands_of(game):
    return [game.view(seat)["hand"] for seat in range(game.players)]


def twins(table, seed):
    """Two games that differ only in cards hidden from seat 1, after seat 0 has laid the same card in both."""
    games = []
    for arrangement in (seed, seed + 1):
        hidden = [card for card in DECKS[table["game"]] if card not in ("5H", "9H", "9C", "4H", "KS", "3D")]
        random.Random(arrangement).shuffle(hidden)
        others = [hidden[5 * seat : 5 * seat + 5] for seat in range(table["players"] - 1)]
        others[0] = ["9H", *(card for card in others[0] if card[0] != "9")][:3]
        game = Game.from_position(**table, hands=[others[0], ["9C", "4H", "KS", "3D"], *others[1:]], top="5H")
        game.play("9H")
        if game.turn == 0:
            game.play("call:none")
        games.append(game)
    return games


def seeded(examples):
    """Settings for a Hypothesis test that runs the same examples every time."""
    return settings(
        max_examples=examples,
        derandomize=True,
        deadline=None,
        database=None,
        suppress_health_check=list(HealthCheck),
    )
