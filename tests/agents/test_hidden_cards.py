"""No built-in agent's choice depends on a card that its seat cannot see."""

import numpy as np
import pytest

from eights.agents import NAMES, load
from eights.engine import Game
from eights.engine.compiling.bits import members, set_of
from eights.engine.rules.options import Options
from eights.engine.tables import play_actions, start_games

TABLES = [
    {"game": "crazy_eights", "players": 2},
    {"game": "crazy_eights", "players": 4, "match": False},
    {"game": "black_jack", "players": 2, "calls": "manual"},
    {"game": "black_jack", "players": 6},
]


def loaded(name):
    return load(name, seed=7, **({"simulations": 60} if name == "ismcts" else {}))


def tables_in_play(options, size=120):
    tables, rows = Options(**options).blank_tables(size), np.arange(size)
    start_games(tables, rows, rows.astype(np.uint64), True)
    player = load("greedy", seed=0)
    for step in range(12):
        moving = rows[(tables["legal"] != 0) & (rows % 12 > step)]
        play_actions(tables, moving, player.choose(tables, moving), True)
    return tables, rows[tables["legal"] != 0]


def rearranged(tables, rng):
    """The same tables, with other seats' cards, the stock and all chance to come dealt afresh."""
    tables = tables.copy()
    for table in tables:
        hands, stock = table["seats"]["hand"], table["stock"][: table["stock_size"]]
        others = [seat for seat in range(table["players"]) if seat != table["turn"]]
        hidden = [card for seat in others for card in members(hands[seat])] + stock.tolist()
        rng.shuffle(hidden)
        for seat in others:
            hands[seat] = set_of(hidden.pop() for _ in members(hands[seat]))
        stock[:] = hidden
        table["seed"], table["rng"] = rng.integers(2**63, size=2)
    return tables


@pytest.mark.parametrize("options", TABLES, ids=str)
@pytest.mark.parametrize("name", NAMES)
def test_rearranging_hidden_cards_changes_no_choice_in_a_batch(name, options):
    tables, rows = tables_in_play(options)
    others = rearranged(tables, np.random.default_rng(0))
    assert (others["seats"]["hand"] != tables["seats"]["hand"]).any(axis=1).mean() > 0.9
    before = tables.copy()
    assert loaded(name).choose(tables, rows).tolist() == loaded(name).choose(others, rows).tolist()
    assert (tables == before).all()


@pytest.mark.parametrize("game", ["crazy_eights", "black_jack"])
@pytest.mark.parametrize("name", NAMES)
def test_rearranging_hidden_cards_changes_no_choice_from_a_view(name, game):
    hand, hidden = ["7H", "9H", "4C", "8S", "KD"], ["2C", "3C", "5D", "6S", "QH", "JS"]
    games = [
        Game.from_position(game, hands=[hand, cards[:3]], top="4H", stock=cards[3:], seed=seed)
        for seed, cards in enumerate([hidden, hidden[::-1]])
    ]
    assert len({loaded(name).act(each.view(0)) for each in games}) == 1
