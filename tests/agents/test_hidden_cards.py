"""No view, observation or built-in agent's choice depends on a card that its seat cannot see."""

import functools
import itertools
import random
from collections import Counter, defaultdict

import numpy as np
import pytest
from house_tables import any_table, house_table, rules_at
from opponent_files import write_historian
from playing import TABLES, hands_of

from eights.agents import NAMES, BuiltInAgent, load
from eights.agents.base import choose
from eights.engine import Batch, Game, IllegalMove, history_of
from eights.engine.batch import tables_of
from eights.engine.compiling.bits import members
from eights.engine.rules.bags import bag_of, cards_in

BUDGETS = {"ismcts": "ismcts@40", "master": "master@4"}
every_agent = pytest.mark.parametrize(
    "name", [*(BUDGETS.get(name, name) for name in NAMES), "champion@easy", "champion@medium"]
)


def laid_out(table, cards, seed):
    """The first card is the starter, the hands come next, and the rest are the stock, in order."""
    each, players = rules_at(table).deal, table["players"]
    hands = [cards[1 + seat * each :][:each] for seat in range(players)]
    return Game.from_position(
        **table, hands=hands, top=cards[0], stock=cards[1 + players * each :], seed=seed
    )


def replayed(game, moves):
    """Play the moves that all can see, and `end` wherever it is due. Return None if the rules forbid one."""
    try:
        for move in moves:
            if "end" in game.legal and (move is None or move not in game.legal):
                game.play("end")
            if move is not None:
                game.play(move)
    except IllegalMove:
        return None
    return game


def twins_at(table, seed):
    """Two games, in the midst of the same moves, with other places for cards that the mover never saw."""
    chooser, rules = random.Random(seed), rules_at(table)
    cards = chooser.sample(rules.deck, len(rules.deck))
    while cards[0] in rules.wild:
        chooser.shuffle(cards)
    game, moves = laid_out(table, cards, seed), []
    length = chooser.randint(4, 45)
    while len(moves) < length or len(game.legal) == 1:
        mover, move = game.turn, chooser.choice(game.legal)
        game.play(move)
        if game.hands_played:
            return None
        # None marks the end of a turn, which the table sees whether or not it took an `end`.
        moves += [move] * (move != "end") + [None] * (move == "end" or game.turn != mover)

    # A card that was laid or is held may have a hidden copy, so only the replay tells what can be swapped.
    seen = Counter([cards[0], *moves, *game.view(game.turn)["hand"]])
    hidden = [place for place, card in enumerate(cards) if place and seen[card] < cards.count(card)]
    own, twin = own_cards(game, game.turn), None
    for _ in range(16 * (len(hidden) > 1)):
        swapped, (one, other) = list(cards), chooser.sample(hidden, 2)
        swapped[one], swapped[other] = swapped[other], swapped[one]
        tried = replayed(laid_out(table, swapped, seed), moves)
        if tried and movers(tried) == movers(game) and own_cards(tried, game.turn) == own:
            cards, twin = swapped, tried
    return (game, twin) if twin and hands_of(twin) != hands_of(game) else None


def movers(game):
    return [event["seat"] for event in game.view(0)["history"] if event["move"] != "end"], game.turn


def own_cards(played, seat):
    """Each hand that a seat has held in turn. With one pack, the cards that it laid and holds settle that."""
    if not played.options.has_copies:
        return None
    record = played.record()
    game = Game.from_record(record | {"moves": []})
    hands = game.log.table.array["seats"]["hand"][0]
    held = [hands[seat].item()]
    for move in record["moves"]:
        game.play(move)
        held.append(hands[seat].item())
    return [hand for hand, _ in itertools.groupby(held)]


@functools.cache
def all_twins():
    tables = [*TABLES * 2, *map(house_table, range(7000, 7120)), *map(any_table, range(7000, 7120))]
    return [pair for seed, table in enumerate(tables) if (pair := twins_at(table, seed))]


def assert_the_same_is_shown(show):
    for game, twin in all_twins():
        assert np.array_equal(show(game, game.turn), show(twin, game.turn)), game.record()


def rearranged(batch, rng):
    """With other seats' cards, the stock and all chance to come dealt afresh, whatever the draws proved."""
    for table in tables_of(batch).array:
        hands, stock = table["seats"]["hand"], table["stock"][: table["stock_size"]]
        others = [seat for seat in range(table["players"]) if seat != table["turn"]]
        hidden = [card for seat in others for card in cards_in(hands[seat].item())] + stock.tolist()
        rng.shuffle(hidden)
        for seat in others:
            hands[seat] = bag_of(hidden.pop() for _ in cards_in(hands[seat].item()))
        stock[:] = hidden
        table["seed"], table["rng"] = rng.integers(2**63, size=2)
    return batch


def assert_the_same_is_chosen(new_agent, versions=(1, 2, 3)):
    rng, by_kind = np.random.default_rng(0), defaultdict(list)
    for game, twin in all_twins():
        if game.options.feature_version in versions:
            by_kind[game.name, game.options.feature_version].append((game, twin))
    for pairs in by_kind.values():
        real, twin = (Batch.from_games(games) for games in zip(*pairs, strict=True))
        before = tables_of(real).array.tobytes()
        assert new_agent().act_batch(real).tolist() == new_agent().act_batch(twin).tolist()
        rows, shuffled = np.arange(real.size), rearranged(twin, rng)
        assert (
            choose(new_agent(), tables_of(real), rows).tolist()
            == choose(new_agent(), tables_of(shuffled), rows).tolist()
        )
        assert tables_of(real).array.tobytes() == before


def test_the_twins_are_many_and_some_differ_in_a_silent_move():
    silent = [[each.record()["moves"].count("end") for each in pair] for pair in all_twins()]
    assert len(silent) > 120
    assert sum(one != other for one, other in silent) > 5


def test_the_twins_have_every_game_copies_and_ten_seats():
    games = [game for game, _ in all_twins()]
    assert sum(game.name == "uno" for game in games) > 20
    assert sum(game.name != "uno" and game.options.has_copies for game in games) > 10
    assert sum(game.players == 10 for game in games) > 2


@pytest.mark.parametrize("show", [Game.view, Game.observation, Game.action_mask, Game.history])
def test_rearranging_hidden_cards_changes_nothing_that_is_shown(show):
    assert_the_same_is_shown(show)


def test_rearranging_hidden_cards_changes_no_history_of_a_batch_or_a_view():
    assert_the_same_is_shown(lambda game, _: Batch.from_games([game]).history())
    assert_the_same_is_shown(lambda game, seat: history_of(game.view(seat)))


def test_rearranging_hidden_cards_changes_no_guess():
    assert_the_same_is_shown(lambda game, seat: str(hands_of(Game.from_view(game.view(seat), seed=1))))


@every_agent
def test_rearranging_hidden_cards_changes_no_choice(name):
    assert_the_same_is_chosen(lambda: load(name, seed=7))


def test_rearranging_hidden_cards_changes_no_choice_of_a_file_that_reads_the_history(tmp_path):
    historian = write_historian(tmp_path / "historian.onnx")
    assert_the_same_is_chosen(lambda: load(historian), versions=(1, 2))


@pytest.mark.parametrize(
    "leak",
    [
        lambda game, seat: any(card[0] == "8" for card in game.view(seat - 1 if seat else 1)["hand"]),
        lambda game, seat: game.record()["moves"].count("end"),
    ],
    ids=["a_rival_holds_an_eight", "a_silent_end"],
)
def test_a_planted_leak_in_the_view_is_caught(leak):
    with pytest.raises(AssertionError):
        assert_the_same_is_shown(lambda game, seat: game.view(seat) | {"more": leak(game, seat)})


@pytest.mark.parametrize("field", ["stock", "rng", "seats"])
def test_a_planted_peek_is_caught(field):
    class Cheat(BuiltInAgent):
        def _choose(self, tables, rows):
            peeks = [random.Random(tables.array[field][row].tobytes()) for row in rows]
            return np.array(
                [peek.choice(members(legal)) for peek, legal in zip(peeks, tables.legal[rows], strict=True)]
            )

    with pytest.raises(AssertionError):
        assert_the_same_is_chosen(Cheat)
