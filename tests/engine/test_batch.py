import numpy as np
import pytest
from playing import every_table

from eights.engine import OBSERVATION_SIZE, Batch, Game, IllegalMove, observe
from eights.engine.batch import tables_of


def random_actions(batch, rng):
    return (rng.random(batch.action_mask.shape) + batch.action_mask).argmax(axis=1)


def game_at(batch, row, options):
    """The game that a table has just dealt, at its first decision."""
    game = Game(**options, seed=int(tables_of(batch).array["seed"][row]))
    game.skip_forced()
    return game


def snapshot(batch):
    return [
        array.tobytes()
        for array in (batch.observation, batch.action_mask, batch.turn, tables_of(batch).array)
    ]


@every_table
def test_each_table_plays_as_a_game_pays_its_winner_and_is_dealt_again(table):
    options, players = {**table, "max_moves": 70}, table["players"]
    batch, rng, finished = Batch(**options, size=2, seed=1), np.random.default_rng(0), 0
    games = [game_at(batch, row, options) for row in range(2)]
    while finished < 4:
        for row, game in enumerate(games):
            assert batch.turn[row] == game.turn
            assert len(game.legal) > 1
            assert np.array_equal(batch.action_mask[row], game.action_mask(game.turn))
            assert np.array_equal(batch.observation[row], game.observation(game.turn))
        assert np.array_equal(batch.observation[0], observe(games[0].view(games[0].turn)))

        actions = random_actions(batch, rng)
        rewards, done = batch.step(actions)
        for row, game in enumerate(games):
            game.step(actions[row], skip_forced=True)
            won = [1 if seat == game.winner else -1 / (players - 1) for seat in range(players)]
            assert rewards[row] == pytest.approx([0] * players if game.winner is None else won)
            assert done[row] == game.over
            if game.over:
                games[row], finished = game_at(batch, row, options), finished + 1
                assert games[row].record()["seed"] != game.record()["seed"]


def test_points_are_paid_after_each_hand():
    batch, rng = Batch(size=1, players=3, seed=1, reward="points"), np.random.default_rng(0)
    game = game_at(batch, 0, {"players": 3})
    while not game.over:
        actions, hands_before, expected = random_actions(batch, rng), game.hands_played, np.zeros(3)
        game.step(actions[0], skip_forced=True)
        if game.hands_played > hands_before:
            expected -= game.last_hand["counts"]
            expected[game.last_hand["winner"]] = game.last_hand["points"]
        assert batch.step(actions)[0][0] == pytest.approx(expected / 150, abs=1e-6)
    assert game.hands_played > 1


def test_the_arrays_have_one_row_a_table_and_are_reused():
    batch = Batch("black_jack", size=5, players=3, seed=1)
    observation, mask, turn = batch.observation, batch.action_mask, batch.turn
    rewards, done = batch.step(mask.argmax(axis=1).tolist())
    shapes = [array.shape for array in (observation, mask, turn, rewards, done)]
    assert shapes == [(5, OBSERVATION_SIZE), (5, 64), (5,), (5, 3), (5,)]
    assert (observation.dtype, mask.dtype, done.dtype) == (np.float32, np.bool_, np.bool_)
    assert batch.observation is observation
    assert batch.action_mask is mask


@pytest.mark.parametrize(
    ("action", "cause"),
    [
        (57, "cannot play pass"),
        *((action, "crazy_eights has no action") for action in (-1, 58, 64, 2**32, -(2**63))),
    ],
)
def test_an_illegal_action_names_its_table_and_changes_none(action, cause):
    batch = Batch(size=8, seed=1)
    before, actions = snapshot(batch), batch.action_mask.argmax(axis=1)
    actions[6] = action
    with pytest.raises(IllegalMove, match=f"^table 6: {cause}"):
        batch.step(actions)
    assert snapshot(batch) == before


@pytest.mark.parametrize("rules", [None, "mau_mau"])
def test_what_a_caller_did_to_the_arrays_never_shows_after_a_step(rules):
    left, touched = (Batch(size=16, players=3, seed=1, rules=rules, match=False) for _ in range(2))
    rng = np.random.default_rng(0)
    for _ in range(40):
        actions = left.action_mask.argmax(axis=1)
        shown = [
            (*batch.step(actions), batch.observation, batch.action_mask, batch.turn)
            for batch in (left, touched)
        ]
        np.testing.assert_equal(*shown)
        for array in shown[1]:
            array[rng.random(array.shape) < 0.2] = rng.integers(2)


def test_writing_to_the_mask_makes_nothing_legal():
    batch = Batch(size=2, seed=1)
    batch.action_mask[:] = True
    with pytest.raises(IllegalMove):
        batch.step([57, 57])


@pytest.mark.parametrize(
    "actions", [[1], [[1], [2]], [1.0, 2.0], [True, False], ["7H", "8S"], 1, None, [2**70, 1]]
)
def test_actions_of_the_wrong_shape_or_kind_are_refused(actions):
    with pytest.raises(IllegalMove, match="actions must be 2 whole numbers"):
        Batch(size=2, seed=1).step(actions)


@pytest.mark.parametrize("dtype", [np.uint8, np.int32, np.uint64])
def test_any_integer_array_will_do(dtype):
    batch, twin = Batch(size=4, seed=1), Batch(size=4, seed=1)
    actions = batch.action_mask.argmax(axis=1)
    batch.step(np.repeat(actions.astype(dtype), 2)[::2])
    twin.step(actions)
    assert snapshot(batch) == snapshot(twin)


@pytest.mark.parametrize(
    "options",
    [
        *({"size": size} for size in (0, -1, 1_000_001, 10**15, 2.0)),
        {"players": 11},
        {"seed": -1},
        {"calls": "auto"},
        {"reward": "points", "game": "black_jack"},
        {"device": "tpu"},
    ],
)
def test_a_wrong_option_is_refused_by_name(options):
    with pytest.raises(ValueError, match=next(iter(options))):
        Batch(**options)


def test_tables_and_seeds_give_different_games():
    deals = np.concatenate([Batch(size=50, seed=seed).observation for seed in (0, 1, None, None)])
    assert len(np.unique(deals, axis=0)) == 200
