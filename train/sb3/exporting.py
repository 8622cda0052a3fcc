"""A saved MaskablePPO model as an `.onnx` opponent."""

import os
import warnings
import zipfile
from pathlib import Path
from typing import Any

import numpy as np
import torch
from gymnasium.spaces import Dict, Discrete
from sb3_contrib.common.maskable.policies import MaskableActorCriticPolicy
from stable_baselines3.common.save_util import load_from_zip_file

from ...engine import FURTHER_FEATURES, HOUSE_FEATURES
from ...engine.rules.options import SEATS_SHOWN, Options
from ...engine.rules.variants import GAMES
from ...envs.spaces import feature_version_of
from ..networks.exporting import export_for
from ..networks.serving import sample_inputs
from .actor import Actor

# Pickled functions, which often fail to load under another Python and which no export needs.
_SCHEDULES = dict.fromkeys(("learning_rate", "lr_schedule", "clip_range", "clip_range_vf"))
_NEEDED = ("policy_class", "policy_kwargs", "observation_space", "action_space")


def export_zip(checkpoint: str | os.PathLike[str], out: str | os.PathLike[str]) -> None:
    """Write the MaskablePPO model saved at `checkpoint` to `out`, as an opponent for its game.

    A `.zip` holds pickles, and reading it runs their code. Export only files that you trust.
    """
    checkpoint = Path(checkpoint)
    if not checkpoint.is_file():
        raise ValueError(f"there is no file {checkpoint}")
    if Path(out).exists() and checkpoint.samefile(out):
        raise ValueError(f"exporting to {out} would overwrite the saved model; choose another file")
    try:
        saved, weights = _read(checkpoint)
        tables = _tables_of(saved)
        actor = _actor_of(saved, weights, tables[0])
    except ValueError as error:
        raise ValueError(f"cannot export {checkpoint}: {error}") from error
    training = {
        "algorithm": "MaskablePPO",
        "decisions": saved.get("num_timesteps"),
        **saved.get("eights", {}),
    }
    export_for(tables, actor, Path(out), training, tables[0].in_force if "table" in training else None)


def _read(checkpoint: Path) -> tuple[dict[str, Any], Any]:
    if not zipfile.is_zipfile(checkpoint):
        raise ValueError("it is not a whole .zip file")
    try:
        with checkpoint.open("rb") as file, warnings.catch_warnings(action="ignore"):
            saved, weights, _ = load_from_zip_file(file, custom_objects=_SCHEDULES, device="cpu")
    except ModuleNotFoundError as error:
        raise ValueError(f"it needs the module {error.name}; install it, or add it to PYTHONPATH") from error
    except Exception as error:  # A damaged pickle can raise anything.
        raise ValueError(f"it is damaged ({type(error).__name__})") from error
    if not isinstance(saved, dict) or "policy" not in weights:
        raise ValueError("it holds no Stable-Baselines3 model")
    for key in _NEEDED:
        if key not in saved:
            raise ValueError(f"its {key} is missing, or names code that has changed since it was saved")
    return saved, weights["policy"]


def _tables_of(saved: dict[str, Any]) -> list[Options]:
    """A table of each game that it can play."""
    if not issubclass(saved["policy_class"], MaskableActorCriticPolicy):
        raise ValueError(
            f"it is from another algorithm than MaskablePPO (its policy is {saved['policy_class'].__name__})"
        )
    observations, actions = saved["observation_space"], saved["action_space"]
    if isinstance(observations, Dict):
        raise ValueError(
            f"its policy reads a dict of {', '.join(observations.keys())}, and only you know how a wrapper "
            "made that. Write a torch module whose forward makes the dict from observation and history, and "
            "returns the policy's logits; then pass it to eights.train.export"
        )
    version = feature_version_of(observations)
    tables = [
        table
        for table in (_table_of(game, version) for game in GAMES)
        if table.feature_version == version and actions == Discrete(table.action_count)
    ]
    if not tables:
        raise ValueError(
            f"it was trained on another environment, with {type(observations).__name__} observations of "
            f"shape {observations.shape} and {actions} actions"
        )
    ours = saved.get("eights", {})
    if (claimed := ours.get("feature_version", version)) != version:
        raise ValueError(f"its feature_version is {claimed!r}, but its observations are of version {version}")
    # The file does not hold VecNormalize's statistics, but its last observations give them away.
    last = saved.get("_last_obs")
    if last is not None and np.any(last < observations.low):
        raise ValueError("it was trained on rescaled observations; give VecNormalize norm_obs=False")
    if "table" in ours:
        return [Options(**ours["table"])]
    if last is None or version == 1:
        return tables
    games = set(map(_game_seen_in, last))
    return [table for table in tables if table.game in games]


def _table_of(game: str, version: int | None) -> Options:
    """One with this version of the observation, if the game has any."""
    return Options(game, SEATS_SHOWN + 1 if version == 3 else 2, rules={} if version == 2 else None)


def _game_seen_in(observation: np.ndarray) -> str:
    """From version 2 on, all the games have the same spaces, and each but the first has a flag of its own."""
    flags = HOUSE_FEATURES | FURTHER_FEATURES
    return next((game for game in GAMES[1:] if observation[flags[game]].any()), GAMES[0])


def _actor_of(saved: dict[str, Any], weights: Any, options: Options) -> Actor:
    spaces = saved["observation_space"], saved["action_space"]
    try:
        policy = saved["policy_class"](*spaces, lambda _: 0.0, **saved["policy_kwargs"])
        policy.load_state_dict(weights)
    except (RuntimeError, TypeError) as error:
        raise ValueError("its weights do not fit the network that its policy_kwargs describe") from error
    actor = Actor(policy.eval())
    observations, *_ = sample_inputs(options)
    with torch.no_grad():
        intended = policy.get_distribution(observations).distribution.probs
    if not torch.allclose(actor(observations).softmax(-1), intended, atol=1e-5):
        raise ValueError(
            "its policy class computes logits in a way of its own; wrap that in a torch module, and pass "
            "it to eights.train.export"
        )
    return actor
