import gymnasium
import numpy as np
import pytest
from single_agent import IDS

from eights.engine import MOVES, Game
from eights.envs import crazy_eights_v0
from eights.envs.gym_env import EightsEnv

PUZZLE = {"hands": [["KC", "QD"], ["8S", "4H", "5H"]], "top": "9H", "turn": 1}
both_kinds = pytest.mark.parametrize("make", [crazy_eights_v0.env, EightsEnv])


def test_pettingzoo_begins_there_once():
    env = crazy_eights_v0.env(rules="draw_one")
    env.reset(seed=0, options={"position": PUZZLE, "unknown": 1})
    assert env.agent_selection == "player_1"
    assert np.array_equal(
        env.last()[0]["observation"], Game.from_position(**PUZZLE, rules="draw_one").observation(1)
    )
    env.reset()
    assert "position" not in env.unwrapped.game.record()


def test_the_learner_takes_the_seat_to_move_and_is_paid_its_points():
    env = gymnasium.make(IDS["crazy_eights"], reward="points", skip_forced=False)
    _, info = env.reset(
        seed=0, options={"position": {"hands": [["KC", "QD"], ["4H"]], "top": "9H", "turn": 1}}
    )
    assert info["seat"] == 1
    assert env.step(MOVES.index("4H"))[1] == pytest.approx(20 / 100)


@both_kinds
def test_the_stock_is_shuffled_anew_unless_the_position_has_a_seed(make):
    def seeds(**more):
        env = make()
        for seed in (5, None):
            env.reset(seed=seed, options={"position": PUZZLE | more})
            yield env.unwrapped.game.record()["seed"]

    first, second = seeds()
    assert first != second
    assert list(seeds()) == [first, second]
    assert list(seeds(seed=9, game="crazy_eights", match=False)) == [9, 9]


@both_kinds
@pytest.mark.parametrize(
    ("position", "cause"),
    [
        ([1], "must be a dict with hands and top"),
        ({"top": "9H"}, "must be a dict with hands and top"),
        (PUZZLE | {"trun": 0}, "unknown key 'trun'"),
        (PUZZLE | {"top": "KC"}, "KC appears twice"),
        (PUZZLE | {"game": "black_jack"}, "plays crazy_eights"),
        (PUZZLE | {"hands": [["KC"], ["QC"], ["JC"]]}, "2 players"),
        (PUZZLE | {"hands": [["KC"], ["QC"], ["JC"]], "players": 3}, "players: this environment has 2"),
        (PUZZLE | {"rules": {}}, "would change the spaces"),
        ({"hands": [["4H"], ["KC"]], "top": "9H", "match": False}, "ends before there is a choice"),
    ],
)
def test_a_position_that_cannot_be_played_is_refused_with_its_cause(make, position, cause):
    with pytest.raises(ValueError, match=cause):
        make().reset(options={"position": position})


def test_many_tables_refuse_a_position_rather_than_ignore_it():
    with pytest.raises(ValueError, match="for a single environment"):
        gymnasium.make_vec(IDS["crazy_eights"], 2).reset(options={"position": PUZZLE})
