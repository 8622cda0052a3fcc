import json
import sys
import types
import zipfile

import gymnasium
import numpy as np
import pytest
import torch
from sb3_contrib import MaskablePPO
from sb3_contrib.common.maskable.policies import MaskableActorCriticPolicy
from stable_baselines3 import DQN, PPO
from stable_baselines3.common.torch_layers import BaseFeaturesExtractor, FlattenExtractor
from stable_baselines3.common.vec_env import VecNormalize

from eights.agents import load
from eights.agents.networks.opponent_file import OpponentFile
from eights.engine import Batch
from eights.envs.gym_env import EightsEnv
from eights.envs.sb3 import EightsVecEnv
from eights.envs.spaces import history_space
from eights.train import export
from eights.train.sb3 import export_zip


def saved(model, folder):
    model.save(folder / "model.zip")
    return folder / "model.zip"


def assert_refused(path, cause):
    out = path.with_name("out.onnx")
    with pytest.raises(ValueError, match=cause):
        export_zip(path, out)
    assert not out.exists()


def test_a_users_own_architecture_matches_torch_at_any_batch_size(tmp_path):
    class Extractor(BaseFeaturesExtractor):
        def __init__(self, space):
            super().__init__(space, 24)
            layers = torch.nn.Linear(space.shape[0], 24), torch.nn.BatchNorm1d(24), torch.nn.Dropout()
            self.layers = torch.nn.Sequential(*layers)

        def forward(self, observations):
            return self.layers(observations)

    own = {"features_extractor_class": Extractor, "share_features_extractor": False, "ortho_init": False}
    own |= {"net_arch": {"pi": [16], "vf": [8, 8]}, "activation_fn": torch.nn.GELU}
    model = MaskablePPO(
        "MlpPolicy", EightsVecEnv("black_jack", 8), n_steps=8, policy_kwargs=own, device="cpu", seed=1
    )
    export_zip(saved(model.learn(64), tmp_path), tmp_path / "out.onnx")

    file, policy = OpponentFile.at(tmp_path / "out.onnx"), model.policy.eval()
    assert file.games == ("black_jack",)
    assert json.loads(file.metadata["training"]) == {"algorithm": "MaskablePPO", "decisions": 64}
    expected = []
    policy.action_net.register_forward_hook(lambda _layer, _inputs, logits: expected.append(logits.numpy()))
    for size in (1, 2, 7, 1000):
        batch = Batch("black_jack", size=size, seed=size)
        legal = batch.action_mask
        best, _ = model.predict(batch.observation, action_masks=legal, deterministic=True)
        logits, _ = file.run(batch.observation, legal)
        np.testing.assert_allclose(logits[legal], expected[-1][legal], atol=1e-4, rtol=0)
        assert np.array_equal(logits.argmax(axis=1), best)


@pytest.mark.parametrize(
    ("table", "steps", "version", "games"),
    [
        ({"game": "black_jack", "rules": {"jokers": 0}}, 8, 2, ("black_jack",)),
        ({"game": "black_jack", "rules": {"jokers": 0}}, 0, 2, ("crazy_eights", "black_jack")),
        ({"game": "uno"}, 8, 3, ("uno",)),
        ({"game": "crazy_eights", "players": 8}, 8, 3, ("crazy_eights",)),
    ],
)
def test_a_model_of_a_house_table_plays_the_game_that_it_last_saw(table, steps, version, games, tmp_path):
    env = EightsVecEnv(num_envs=8, **table)
    model = MaskablePPO("MlpPolicy", env, n_steps=8, device="cpu")
    export_zip(saved(model.learn(steps) if steps else model, tmp_path), tmp_path / "out.onnx")
    file = OpponentFile.at(tmp_path / "out.onnx")
    assert (file.feature_version, file.games) == (version, games)


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: PPO("MlpPolicy", EightsEnv()), "another algorithm.*ActorCriticPolicy"),
        (lambda: DQN("MlpPolicy", EightsEnv(), buffer_size=1), "another algorithm.*DQNPolicy"),
        (lambda: MaskablePPO("MlpPolicy", gymnasium.make("CartPole-v1")), r"another environment.*\(4,\)"),
        (
            lambda: MaskablePPO("MlpPolicy", VecNormalize(EightsVecEnv(num_envs=8)), n_steps=8).learn(1),
            "rescaled observations",
        ),
    ],
)
def test_other_models_are_refused_with_the_cause(make, cause, tmp_path):
    assert_refused(saved(make(), tmp_path), cause)


def test_a_policy_on_a_dict_is_refused_with_a_way_on_that_works(tmp_path):
    class OnADict(torch.nn.Module):
        def __init__(self, policy):
            super().__init__()
            self.policy = policy

        def forward(self, observation, history):
            features = self.policy.extract_features({"observation": observation, "history": history})
            return self.policy.action_net(self.policy.mlp_extractor.forward_actor(features))

    env = EightsEnv()
    env.observation_space = gymnasium.spaces.Dict(observation=env.observation_space, history=history_space(1))
    path = saved(MaskablePPO("MultiInputPolicy", env, seed=1), tmp_path)
    assert_refused(path, "reads a dict of observation, history.*pass it to eights.train.export")

    policy = MaskablePPO.load(path, device="cpu").policy
    export(OnADict(policy), tmp_path / "out.onnx", game="crazy_eights")
    batch = Batch(size=20, seed=1)
    given = {"observation": batch.observation, "history": batch.history()}
    expected, legal = [], batch.action_mask
    policy.action_net.register_forward_hook(lambda _layer, _inputs, logits: expected.append(logits.numpy()))
    best, _ = policy.predict(given, action_masks=legal, deterministic=True)
    agent = load(tmp_path / "out.onnx")
    assert np.array_equal(agent.act_batch(batch), best)  # At some seeds, two logits are near enough to tie.
    logits, _ = agent.advise_batch(batch)
    np.testing.assert_allclose(logits[legal], expected[0][legal], atol=1e-6, rtol=0)


def test_a_policy_with_logits_of_its_own_is_refused_rather_than_misread(tmp_path):
    class Sharpened(MaskableActorCriticPolicy):
        def _get_action_dist_from_latent(self, latent):
            return self.action_dist.proba_distribution(100 * self.action_net(latent))

    assert_refused(saved(MaskablePPO(Sharpened, EightsEnv()), tmp_path), "a way of its own")


def test_a_module_that_cannot_be_imported_is_named(tmp_path, monkeypatch):
    module = types.ModuleType("my_layers")
    module.Extractor = type("Extractor", (FlattenExtractor,), {"__module__": "my_layers"})
    with monkeypatch.context() as patch:
        patch.setitem(sys.modules, "my_layers", module)
        own = {"features_extractor_class": module.Extractor}
        path = saved(MaskablePPO("MlpPolicy", EightsEnv(), policy_kwargs=own), tmp_path)
    assert_refused(path, "needs the module my_layers")


def test_other_features_are_refused(tmp_path):
    model = MaskablePPO("MlpPolicy", EightsEnv())
    model.eights = {"feature_version": 0}
    assert_refused(saved(model, tmp_path), "its feature_version is 0")


def test_files_that_are_no_model_are_refused(tmp_path):
    path = saved(MaskablePPO("MlpPolicy", EightsEnv()), tmp_path)
    whole = path.read_bytes()
    with pytest.raises(ValueError, match="would overwrite"):
        export_zip(path, path)
    path.write_bytes(whole[: len(whole) // 2])
    assert_refused(path, "not a whole .zip")
    for name, cause in (("notes.txt", "no Stable-Baselines3 model"), ("data", "damaged")):
        with zipfile.ZipFile(path, "w") as archive:
            archive.writestr(name, "hello")
        assert_refused(path, cause)
    assert_refused(tmp_path / "missing.zip", "there is no file")
