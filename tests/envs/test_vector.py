import copy
import pickle
import subprocess
import sys

import gymnasium
import numpy as np
import pytest
from gymnasium.error import ResetNeeded
from gymnasium.vector import AutoresetMode
from single_agent import IDS, FirstLegal, random_legal, trajectory, write_first_legal_opponent

from eights.agents.bots.baselines import GreedyAgent
from eights.engine import FEATURES, IllegalMove
from eights.envs.vector import EightsVectorEnv


@pytest.fixture
def rng():
    return np.random.default_rng(0)


@pytest.mark.parametrize("game", IDS)
def test_make_vec_builds_it_and_every_step_is_a_decision(game, rng):
    env = gymnasium.make_vec(IDS[game], num_envs=16, players=3)
    assert isinstance(env, EightsVectorEnv)
    assert env.metadata["autoreset_mode"] is AutoresetMode.SAME_STEP
    observations, info = env.reset(seed=0)
    for _ in range(100):
        assert observations in env.observation_space
        assert observations[:, FEATURES["to_move"]].all()
        assert (info["action_mask"].sum(axis=1) > 1).all()
        kept, before = observations, observations.copy()
        observations, _, _, truncated, info = env.step(random_legal(info["action_mask"], rng))
        assert np.array_equal(kept, before)
        assert not truncated.any()


def test_the_learner_is_paid_for_its_own_hand_and_changes_seat(rng):
    env = EightsVectorEnv(num_envs=64, players=3, match=False)
    seats, paid = env.reset(seed=0)[1]["seat"], set()
    assert np.array_equal(seats, np.arange(64) % 3)
    for _ in range(30):
        _, rewards, ended, _, info = env.step(random_legal(env.action_masks(), rng))
        assert not rewards[~ended].any()
        assert np.array_equal(info["seat"], (seats + ended) % 3)
        seats = info["seat"]
        for row in np.flatnonzero(ended):
            went_out = not info["final_obs"][row][FEATURES["hand"]].any()
            assert rewards[row] == (1 if went_out else -0.5)
            assert info["final_info"]["is_success"][row] == went_out
            assert np.array_equal(info["_final_obs"], ended)
            paid.add(rewards[row])
    assert paid == {1, -0.5}


def test_points_add_up_to_the_difference_in_scores(rng):
    env = EightsVectorEnv(num_envs=32, reward="points")
    env.reset(seed=0)
    totals, matches = np.zeros(32), 0
    for _ in range(150):
        _, rewards, ended, _, info = env.step(random_legal(env.action_masks(), rng))
        totals += rewards
        for row in np.flatnonzero(ended):
            mine, theirs = info["final_obs"][row][FEATURES["scores"]][:2]
            assert totals[row] == pytest.approx(mine - theirs, abs=1e-5)
            totals[row], matches = 0, matches + 1
    assert matches > 32


def test_random_play_wins_the_published_share_against_greedy(rng):
    env = EightsVectorEnv("black_jack", num_envs=4000)
    env.reset(seed=0)
    first_results = np.zeros(4000)
    while not first_results.all():
        rewards = env.step(random_legal(env.action_masks(), rng))[1]
        first_results = np.where(first_results == 0, rewards, first_results)
    assert (first_results == 1).mean() == pytest.approx(1 - 0.622, abs=0.025)


def test_a_built_in_opponent_moves_for_its_tables_together(rng):
    sizes = []

    class Counted(GreedyAgent):
        def _choose(self, tables, rows):
            sizes.append(len(rows))
            return super()._choose(tables, rows)

    EightsVectorEnv(num_envs=2000, opponent=Counted()).reset(seed=0)
    assert sizes[0] > 500
    assert len(sizes) < 50


def test_a_seed_reproduces_the_opponents_too():
    env = EightsVectorEnv("black_jack", num_envs=8, opponent=["random", "greedy"], players=4)
    first = trajectory(env, 40, seed=1)
    assert not np.array_equal(trajectory(env, 40, seed=2), first)
    assert np.array_equal(trajectory(env, 40, seed=1), first)


@pytest.mark.parametrize("duplicate", [copy.deepcopy, lambda env: pickle.loads(pickle.dumps(env))])
def test_a_copy_continues_identically(duplicate, rng):
    env = EightsVectorEnv(num_envs=4, opponent=["random", FirstLegal()], match=False)
    env.reset(seed=0)
    twin = duplicate(env)
    for _ in range(30):
        actions = random_legal(env.action_masks(), rng)
        assert np.array_equal(env.step(actions)[0], twin.step(actions)[0])


@pytest.mark.parametrize("skip_forced", [True, False])
@pytest.mark.parametrize("game", IDS)
def test_a_users_agent_sees_the_game_that_a_built_in_one_plays(game, skip_forced, tmp_path):
    path, agent = write_first_legal_opponent(tmp_path / "first.onnx", game), FirstLegal()
    with_views, without = (
        EightsVectorEnv(game, 6, opponent=pool, players=3, skip_forced=skip_forced)
        for pool in ([agent, path], [path, path])
    )
    assert np.array_equal(trajectory(with_views, 80, seed=0), trajectory(without, 80, seed=0))
    assert any(view["history"] for view in agent.views)


def test_a_new_opponent_takes_over_from_each_tables_next_game(rng):
    old, new = FirstLegal(), FirstLegal()
    env = EightsVectorEnv(opponent=old)
    env.reset(seed=0)
    env.set_opponent("random")
    env.set_opponent(new)
    old.views.clear()
    while not env.step(random_legal(env.action_masks(), rng))[2][0]:
        assert not new.views
    assert old.views
    old.views.clear()
    for _ in range(20):
        env.step(random_legal(env.action_masks(), rng))
    assert new.views
    assert not old.views


def test_an_illegal_action_ends_only_its_own_game(rng):
    env, twin = (EightsVectorEnv(num_envs=8, opponent=FirstLegal(), players=4) for _ in range(2))
    env.reset(seed=0), twin.reset(seed=0)
    actions = random_legal(env.action_masks(), rng)
    expected = twin.step(actions)[0]
    actions[3] = env.action_masks()[3].argmin()
    with pytest.warns(UserWarning, match="mask"):
        observations, rewards, ended, _, info = env.step(actions)
    offender = np.arange(8) == 3
    assert np.array_equal(rewards, -1.0 * offender)
    assert np.array_equal(ended, offender)
    assert np.array_equal(info["final_info"]["illegal_action"], offender)
    assert np.array_equal(observations[~offender], expected[~offender])
    assert not env.step(random_legal(env.action_masks(), rng))[2].any()


@pytest.mark.parametrize(
    ("actions", "cause"),
    [
        ([0, 58], "table 1: crazy_eights has no action 58"),
        ([-1, 0], "table 0: crazy_eights has no action -1"),
        ([0], "actions must be 2 whole numbers"),
        ([0.0, 1.0], "actions must be 2 whole numbers"),
    ],
)
def test_what_is_no_action_raises_and_changes_no_table(actions, cause):
    env, twin = EightsVectorEnv(num_envs=2), EightsVectorEnv(num_envs=2)
    env.reset(seed=0), twin.reset(seed=0)
    with pytest.raises(IllegalMove, match=cause):
        env.step(actions)
    legal = env.action_masks().argmax(axis=1)
    assert np.array_equal(env.step(legal)[0], twin.step(legal)[0])


def test_stepping_needs_a_reset_at_first_and_after_an_opponent_fails():
    agent = FirstLegal()
    env = EightsVectorEnv(num_envs=16, opponent=agent)
    with pytest.raises(ResetNeeded):
        env.step(np.zeros(16, int))
    actions = env.reset(seed=0)[1]["action_mask"].argmax(axis=1)
    agent.act = lambda view: 1 / 0
    with pytest.raises(ZeroDivisionError):
        env.step(actions)
    with pytest.raises(ResetNeeded):
        env.step(actions)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"num_envs": 0}, "num_envs"),
        ({"num_envs": 10**9}, "num_envs"),
        ({"max_episode_steps": 0}, "max_episode_steps"),
        ({"rules": "mau_moo"}, "bad rules"),
        ({"render_mode": "3d"}, "render_mode"),
    ],
)
def test_bad_options_are_refused(options, cause):
    with pytest.raises(ValueError, match=cause):
        gymnasium.make_vec(IDS["crazy_eights"], **options)


def test_gymnasiums_episode_statistics_count_whole_games(rng):
    env = gymnasium.wrappers.vector.RecordEpisodeStatistics(EightsVectorEnv(num_envs=8, match=False))
    env.reset(seed=0)
    for _ in range(30):
        env.step(random_legal(env.unwrapped.action_masks(), rng))
    assert set(env.return_queue) == {-1, 1}


def in_sync(**options):
    """Gymnasium's own vector environment, over single ones."""
    same_step = {"autoreset_mode": AutoresetMode.SAME_STEP}
    return gymnasium.make_vec(**options, vectorization_mode="sync", vector_kwargs=same_step)


@pytest.mark.parametrize("table", [{}, {"rules": "switch"}], ids=str)
def test_seeds_in_a_list_and_a_step_limit_work_as_in_gymnasiums_own(table):
    options = {"id": IDS["crazy_eights"], "num_envs": 3, "players": 3, "match": False, "max_episode_steps": 9}
    options |= {"opponent": [FirstLegal(), FirstLegal()], **table}
    ours, theirs = gymnasium.make_vec(**options), in_sync(**options)
    (observations, info), expected = (env.reset(seed=[1, 2, 1]) for env in (ours, theirs))
    np.testing.assert_equal((observations, info), expected)
    assert np.array_equal(observations[0], observations[2])
    endings = set()
    for _ in range(60):
        actions = info["action_mask"].argmax(axis=1)
        (*outcome, info), (*expected, their_info) = ours.step(actions), theirs.step(actions)
        np.testing.assert_equal(outcome, expected)
        assert np.array_equal(info["opponent"], their_info["opponent"])
        if "final_info" in their_info:
            np.testing.assert_equal(list(info["final_obs"]), list(their_info["final_obs"]))
            assert np.array_equal(info["final_info"]["opponent"], their_info["final_info"]["opponent"])
        endings |= set(zip(*outcome[2:], strict=True))
    assert endings >= {(True, False), (False, True)}


def test_a_list_of_seeds_may_have_gaps_but_must_fit():
    env = EightsVectorEnv(num_envs=2, opponent=FirstLegal())
    assert np.array_equal(env.reset(seed=[None, 7])[0][1], env.reset(seed=[3, 7])[0][1])
    with pytest.raises(ValueError, match="one for each of the 2 tables, not 3"):
        env.reset(seed=[1, 2, 3])
    with pytest.raises(ValueError, match="seed must be"):
        env.reset(seed=[1, -2])


def test_a_game_keeps_its_opponents_place_in_the_old_list(rng):
    env = EightsVectorEnv(num_envs=32, opponent=["random", "greedy", "tips"], match=False)
    before = env.reset(seed=0)[1]["opponent"]
    assert set(before) == {0, 1, 2}
    env.set_opponent("random")
    for _ in range(10):
        _, _, ended, _, info = env.step(random_legal(env.action_masks(), rng))
        assert np.array_equal(info["opponent"], np.where(ended, 0, before))
        assert not ended.any() or np.array_equal(info["final_info"]["opponent"][ended], before[ended])
        before = info["opponent"]
    assert (before == 0).sum() > 16


def test_each_table_is_rendered():
    env = EightsVectorEnv(num_envs=2, render_mode="rgb_array")
    env.reset(seed=0)
    one, other = env.render()
    assert one.shape == other.shape == (*one.shape[:2], 3)
    assert not np.array_equal(one, other)


def test_neither_environment_imports_torch_or_a_graphics_library():
    code = (
        "import sys, eights.envs.vector, eights.envs.gym_env;"
        "print({'torch', 'stable_baselines3', 'PIL', 'matplotlib', 'pygame'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
