import signal

import gymnasium
import numpy as np
import pytest
import torch
from sb3_contrib import MaskablePPO
from stable_baselines3 import PPO
from stable_baselines3.common.vec_env import VecFrameStack, VecNormalize

from eights.agents.networks.opponent_file import OpponentFile
from eights.arena import evaluate
from eights.engine import Batch
from eights.engine.rules.options import Options
from eights.envs.sb3 import EightsVecEnv
from eights.train import train
from eights.train.sb3 import SelfPlayCallback, recipe
from eights.train.sb3.actor import snapshot_of

HAND = Options(match=False)


def test_the_pool_holds_frozen_past_versions_and_replaces_the_envs_opponent():
    pools, asked = [], []

    class Watched(EightsVecEnv):
        def set_opponent(self, opponent):
            pools.append(opponent)
            super().set_opponent(opponent)

    class Original:
        def act(self, view):
            asked.append(len(pools))
            return view["legal"][0]

    model = MaskablePPO("MlpPolicy", Watched(num_envs=8, opponent=Original()), n_steps=8, n_epochs=1, seed=0)
    untrained = model.policy.action_net.weight.detach().cpu().clone()
    model.learn(7 * 64, SelfPlayCallback(every=2, pool_size=3))

    assert set(asked) == {0}
    assert [len(pool) for pool in pools] == [1, 2, 3, 3]
    assert pools[3][:2] == pools[2][1:]
    first, second, _ = (snapshot._network_for(HAND)._served.network.logits.weight for snapshot in pools[2])
    assert torch.equal(first, untrained)
    assert not torch.equal(second, untrained)


def test_a_snapshot_plays_as_its_policy_does():
    model = MaskablePPO("MlpPolicy", EightsVecEnv(num_envs=1), policy_kwargs={"ortho_init": False}, seed=0)
    batch = Batch(size=200, seed=0)
    best, _ = model.predict(batch.observation, action_masks=batch.action_mask, deterministic=True)
    assert np.array_equal(snapshot_of(model.policy, samples=False).act_batch(batch), best)
    assert not np.array_equal(snapshot_of(model.policy, samples=True).act_batch(batch), best)

    model.policy.action_net.bias.data[:] = torch.nan
    with pytest.raises(ValueError, match="not a finite number"):
        snapshot_of(model.policy, samples=True).act_batch(batch)


@pytest.mark.parametrize(
    ("algorithm", "make", "cause"),
    [
        (PPO, lambda: EightsVecEnv(num_envs=2), "needs MaskablePPO, not PPO"),
        (MaskablePPO, lambda: gymnasium.make("CartPole-v1"), "needs an Eights environment"),
        (MaskablePPO, lambda: VecNormalize(EightsVecEnv(num_envs=2)), "remove the wrapper"),
        (MaskablePPO, lambda: VecFrameStack(EightsVecEnv(num_envs=2), 2), "remove the wrapper"),
    ],
)
def test_self_play_that_could_not_work_is_refused(algorithm, make, cause):
    with pytest.raises(ValueError, match=cause):
        algorithm("MlpPolicy", make()).learn(1, SelfPlayCallback())


def test_a_short_run_of_the_recipe_beats_greedy(tmp_path, capsys):
    opponent = train(tmp_path, algo="sb3", length="hand", decisions=1_000_000, seed=0)
    assert opponent == tmp_path / "opponent.onnx"
    assert "against greedy" in capsys.readouterr().err
    assert evaluate(opponent, "greedy", 10_000, match=False, seed=123).ci95[0] > 0.5


def test_under_house_rules_it_leaves_a_version_2_opponent_that_does_not_hoard(tmp_path, monkeypatch):
    monkeypatch.setattr(recipe, "TABLES", 128)
    opponent = train(tmp_path, algo="sb3", rules="free_draw", length="hand", decisions=2048, seed=0)
    metadata = OpponentFile.at(opponent).metadata
    assert (metadata["feature_version"], metadata["games"]) == ("2", "crazy_eights")
    result = evaluate(f"{opponent}@1", "random", 200, match=False, seed=1)
    assert result.table["rules"] == {"draw_by_choice": True}
    assert result.ci95[0] > 0.6


def test_in_uno_it_leaves_a_version_3_opponent_that_brings_its_game(tmp_path, monkeypatch):
    monkeypatch.setattr(recipe, "TABLES", 128)
    opponent = train(tmp_path, algo="sb3", game="uno", decisions=2048, seed=0)
    assert OpponentFile.at(opponent).metadata["feature_version"] == "3"
    result = evaluate(f"{opponent}@1", "random", 200, seed=1)
    assert result.table["game"] == "uno"
    assert result.ci95[0] > 0.6


@pytest.fixture
def run(tmp_path, monkeypatch):
    """Runs the recipe on a few tables, with the slow export replaced, and returns the saved model."""
    monkeypatch.setattr(recipe, "TABLES", 128)
    monkeypatch.setattr(recipe, "export_zip", lambda saved, out: out.write_bytes(saved.read_bytes()))

    monkeypatch.chdir(tmp_path)

    def run(**settings):
        return MaskablePPO.load(train(algo="sb3", length="hand", **{"seed": 0} | settings))

    return run


def test_a_budget_in_decisions_is_reproducible_and_anneals(run):
    first, again, other = (run(decisions=4096, seed=seed) for seed in (2**62, 2**62, 1))
    assert torch.equal(first.policy.action_net.weight, again.policy.action_net.weight)
    assert not torch.equal(first.policy.action_net.weight, other.policy.action_net.weight)
    assert first.num_timesteps == 4096
    assert first.policy.optimizer.param_groups[0]["lr"] == pytest.approx(1e-3)


def test_a_budget_in_minutes_ends_the_run(run):
    assert 0 < run(minutes=0.002).num_timesteps < 10**6


def test_ctrl_c_saves_and_exports_and_is_then_raised(run, monkeypatch):
    monkeypatch.setattr(MaskablePPO, "train", lambda _: signal.raise_signal(signal.SIGINT))
    with pytest.raises(KeyboardInterrupt):
        run(out="run", minutes=60)
    assert 2048 <= MaskablePPO.load("run/opponent.onnx").num_timesteps < 4096


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"minutes": float("nan")}, "minutes: "),
        ({"decisions": 0}, "decisions: "),
        ({"minutes": 1, "device": "cuda"}, "needs an NVIDIA GPU"),
    ],
)
def test_bad_settings_are_refused_before_any_work(run, settings, cause, tmp_path, monkeypatch):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    with pytest.raises(ValueError, match=cause):
        run(**settings)
    assert not list(tmp_path.iterdir())
