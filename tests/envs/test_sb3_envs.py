import warnings

import gymnasium
import numpy as np
import pytest
from sb3_contrib import MaskablePPO
from sb3_contrib.common.maskable.callbacks import MaskableEvalCallback
from sb3_contrib.common.maskable.utils import get_action_masks
from single_agent import IDS, random_legal
from stable_baselines3 import PPO
from stable_baselines3.common.callbacks import BaseCallback
from stable_baselines3.common.env_checker import check_env
from stable_baselines3.common.evaluation import evaluate_policy
from stable_baselines3.common.monitor import Monitor
from stable_baselines3.common.vec_env import SubprocVecEnv, VecMonitor

from eights.engine import FEATURES
from eights.envs.sb3 import EightsVecEnv
from eights.train.sb3 import SelfPlayCallback


class Referee(BaseCallback):
    def __init__(self):
        super().__init__()
        self.forfeits = []

    def _on_step(self):
        self.forfeits += [info["illegal_action"] for info in self.locals["infos"] if "episode" in info]
        return True


def monitored():
    return Monitor(gymnasium.make(IDS["crazy_eights"], match=False))


def learn(env, *callbacks):
    """Train briefly. Return, for each game, whether an illegal action ended it."""
    referee = Referee()
    model = MaskablePPO("MlpPolicy", env, n_steps=32, batch_size=32, n_epochs=1, seed=0, device="cpu")
    model.learn(128, [referee, *callbacks])
    assert len(referee.forfeits) > 5
    return referee.forfeits


@pytest.mark.parametrize("game", IDS)
def test_passes_sb3s_check_without_a_warning(game):
    with warnings.catch_warnings(action="error"):
        check_env(gymnasium.make(IDS[game]))


@pytest.mark.parametrize("make", [monitored, lambda: VecMonitor(EightsVecEnv(num_envs=2, match=False))])
def test_masks_hold_in_training_and_in_evaluation(make):
    forfeits = []

    class Evaluation(MaskableEvalCallback):
        def _log_success_callback(self, locals_, globals_):
            if locals_["done"]:
                forfeits.append(locals_["info"]["illegal_action"])

    assert not any(learn(make(), Evaluation(make(), eval_freq=50, n_eval_episodes=10, verbose=0)))
    assert len(forfeits) >= 10
    assert not any(forfeits)


def test_masks_and_self_play_reach_a_subprocess():
    name = IDS["crazy_eights"]
    env = SubprocVecEnv([lambda: Monitor(gymnasium.make(name, match=False))], start_method="spawn")
    try:
        assert not any(learn(env, SelfPlayCallback(every=1)))
    finally:
        env.close()


def test_steps_follow_sb3s_conventions():
    env, rng = EightsVecEnv(num_envs=8, match=False, seed=0), np.random.default_rng(0)
    observations, lengths, results = env.reset(), np.zeros(8), set()
    for _ in range(40):
        kept, before = observations, observations.copy()
        masks = get_action_masks(env)
        assert (masks.sum(axis=1) > 1).all()
        observations, rewards, dones, infos = env.step(random_legal(masks, rng))
        assert np.array_equal(kept, before)
        assert [bool(info) for info in infos] == dones.tolist()
        lengths += 1
        for row in np.flatnonzero(dones):
            info = infos[row]
            went_out = not info["terminal_observation"][FEATURES["hand"]].any()
            assert rewards[row] == info["episode"]["r"] == (1 if went_out else -1)
            assert (info["is_success"], info["episode"]["l"], info["opponent"]) == (went_out, lengths[row], 0)
            lengths[row] = 0
            results.add(went_out)
    assert results == {True, False}


@pytest.mark.parametrize("make", [monitored, lambda: EightsVecEnv(num_envs=2)])
def test_a_learner_that_ignores_the_mask_is_warned_once(make):
    model = PPO("MlpPolicy", make(), n_steps=16, batch_size=16, n_epochs=1, seed=0, device="cpu")
    with pytest.warns(UserWarning, match="MaskablePPO") as caught:
        model.learn(32)
    assert sum("mask" in str(warning.message) for warning in caught) == 1


def test_sb3s_own_evaluation_is_warned_too():
    with pytest.warns(UserWarning, match="sb3_contrib.common.maskable.evaluation"):
        evaluate_policy(MaskablePPO("MlpPolicy", monitored(), seed=0, device="cpu"), monitored(), 3)


def test_a_seed_serves_the_next_reset_only():
    env = EightsVecEnv(num_envs=4, seed=3)
    first = env.reset()
    assert not np.array_equal(env.reset(), first)
    env.seed(3)
    assert np.array_equal(env.reset(), first)


def test_masks_can_be_asked_of_some_tables_but_opponents_are_set_for_all():
    env = EightsVecEnv(num_envs=4)
    env.reset()
    assert np.array_equal(env.env_method("action_masks", indices=[3, 1]), env.action_masks()[[3, 1]])
    with pytest.raises(ValueError, match="shared by all the tables"):
        env.env_method("set_opponent", "random", indices=1)


def test_rendering_tiles_pictures_and_joins_text():
    pictures, text = (EightsVecEnv(num_envs=4, render_mode=mode) for mode in ("rgb_array", "ansi"))
    pictures.reset(), text.reset()
    height, width, _ = pictures.get_images()[0].shape
    assert pictures.render().shape == (2 * height, 2 * width, 3)
    assert text.render().count("Hand:") == 4
