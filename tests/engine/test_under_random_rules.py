"""What must hold at every table, whatever its rules."""

from collections import Counter

import numpy as np
from house_tables import any_table, dealt_and_ending, rules_at
from numba.core import event
from playing import hands_of, random_play, slots_of
from slow_rules import CARD_LISTS

from eights.agents import load
from eights.engine import FEATURES, FURTHER_FEATURES, HOUSE_FEATURES, Batch, Game, observe

TURN_SO_FAR = ("phase", "drawn", "skips", "passes")


def positions(seeds, every):
    for seed in seeds:
        table = any_table(seed)
        for game in dealt_and_ending(table, seed):
            for move, _ in enumerate(random_play(game, seed, moves=90)):
                if game.over or (move + seed) % every == 0:
                    yield table, game


def test_every_hand_ends_and_no_seat_is_left_without_a_move():
    for seed in range(1000, 1200):
        table = any_table(seed) | {"max_moves": 150} | ({} if seed % 3 == 1 else {"match": False})
        batch = Batch.from_games([Game(**table, seed=deal) for deal in range(4)], redeal=False)
        agent = load(["random", "greedy"][seed // 2 % 2], seed)
        for _ in range(150):
            if batch.over.all():
                break
            assert (batch.action_mask.sum(axis=1) > 1)[~batch.over].all()
            batch.step(agent.act_batch(batch))
        assert batch.over.all(), table


def test_a_view_gives_the_engines_numbers():
    for _, game in positions(range(2000, 2200), every=9):
        for seat in {game.turn, 0}:
            assert np.array_equal(observe(game.view(seat)), game.observation(seat)), (seat, game.record())


def test_each_card_and_joker_of_any_pack_shows_in_its_own_slot_with_its_powers():
    for seed in range(6000, 6300):
        table = any_table(seed)
        rules, game = rules_at(table), Game(**table, seed=seed)
        view, seen, slots = game.view(0), observe(game.view(0), version=3), slots_of(game.name)
        cards = {key: set(getattr(rules, key)) for key in CARD_LISTS}
        if rules.reverse_skips and game.players == 2:
            cards["skip"] |= cards["reverse"]
        cards |= {"in_pack": rules.deck, "hand": view["hand"], "pile": [view["top"]]}
        for name, expected in cards.items():
            copies = seen[(FEATURES | HOUSE_FEATURES | FURTHER_FEATURES)[name]].tolist()
            assert copies == [list(expected).count(card) for card in slots], (name, table)
        pick_ups = [rules.pick_up.get(card, 0) / 10 for card in slots]
        assert np.allclose(seen[HOUSE_FEATURES["pick_up"]], pick_ups), table


def test_the_turn_so_far_is_worked_out_from_a_history_that_can_tell_it():
    """With no sets and no calls, nothing in a turn is silent."""
    for table, game in positions(range(3000, 3200), every=5):
        if not rules_at(table).sets and table.get("calls") != "manual" and not game.over:
            view = {key: value for key, value in game.view(game.turn).items() if key not in TURN_SO_FAR}
            assert np.array_equal(observe(view), game.observation(game.turn)), game.record()


def test_no_held_card_has_chance_0_and_no_other_has_chance_1():
    ruled_out = 0
    for table, game in positions(range(4000, 4250), every=5):
        hands, view, seen = hands_of(game), game.view(0), game.observation(0)
        unseen = Counter(rules_at(table).deck) - Counter([*view["hand"], *view["discards"], view["top"]])
        for feature, step in (("next_holds", 1), ("previous_holds", -1)):
            chances = dict(zip(slots_of(game.name), seen[FEATURES[feature]].tolist(), strict=True))
            possible, held = {card for card in chances if chances[card]}, hands[step * view["direction"]]
            assert set(held) <= possible <= set(unseen), game.record()
            certain = [card for card in possible if chances[card] == unseen[card]]
            assert all(held.count(card) == unseen[card] for card in certain), game.record()
            assert abs(sum(chances.values()) - len(held)) < 1e-3, game.record()
            ruled_out += bool(held) and possible < set(unseen)
    assert ruled_out > 1000, "the observations claimed too little to be tested"


def test_a_batch_plays_as_its_games_do():
    for seed in range(5000, 5100):
        game, agent = Game(**any_table(seed), seed=seed), load("random", seed)
        game.skip_forced()
        if game.over:
            continue
        batch = Batch.from_games([game], redeal=False)
        for _ in range(40):
            assert np.array_equal(batch.observation[0], game.observation(game.turn)), game.record()
            assert np.array_equal(batch.action_mask[0], game.action_mask(game.turn))
            actions = agent.act_batch(batch)
            game.step(actions[0], skip_forced=True)
            assert batch.step(actions)[1][0] == game.over
            if game.over:
                break


def test_a_change_of_rules_compiles_nothing():
    def use(table):
        game, batch = Game(**table, seed=1), Batch(**table, size=2, seed=1)
        observe(game.view(0))
        for agent in map(load, ("random", "greedy", "tips", "ismcts@8")):
            batch.step(agent.act_batch(batch))
            if not game.over:
                game.play(agent.act(game.view(game.turn)))

    use({"rules": {}})
    with event.install_recorder(
        "numba:compiler_lock"
    ) as recorder:  # Taken to compile, and to read the cache.
        for seed in range(20):
            use(any_table(seed))
    assert recorder.buffer == []
