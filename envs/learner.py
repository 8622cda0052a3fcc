"""What the single-agent environments share: the learner's opponents, and the price of ignoring masks."""

import copy
import os
import reprlib
import traceback
import warnings
from collections.abc import Sequence
from typing import TypeAlias

import numpy as np

from ..agents import Agent, BuiltInAgent, load
from ..agents.base import check_table
from ..engine.rules.options import Options

ILLEGAL_REWARD = -1.0

Opponent: TypeAlias = str | os.PathLike[str] | Agent
Opponents: TypeAlias = Opponent | Sequence[Opponent]


def pool_of(opponents: Opponents, options: Options) -> list[Agent]:
    """The agents to draw from, each checked against the table."""
    entries = opponents if isinstance(opponents, list | tuple) else [opponents]
    if not entries:
        raise ValueError("opponent is an empty list; there must be one to draw")
    return [_agent_for(entry, options) for entry in entries]


def reseed(pool: Sequence[Agent], rng: np.random.Generator) -> None:
    """Make the built-in agents' choices follow from `rng`."""
    first = int(rng.integers(2**63))  # Always one draw, so that the deal does not depend on who plays.
    for seed, agent in enumerate(pool, first):
        if isinstance(agent, BuiltInAgent):
            agent.reseed(seed)


class MaskWarning:
    """Tells an environment's user, once, why its games end at -1."""

    _given = False

    def give(self) -> None:
        # The libraries' own checks play at random on purpose, and count a warning against the environment.
        if self._given or any("check_env" in frame.f_code.co_name for frame, _ in traceback.walk_stack(None)):
            return
        self._given = True
        warnings.warn(
            "an action that the mask forbids ended a game with -1. Choose only where info['action_mask'] "
            "is 1. With Stable-Baselines3, use MaskablePPO in place of PPO, and take evaluate_policy from "
            "sb3_contrib.common.maskable.evaluation.",
            stacklevel=1,  # One place for all environments, so that Python shows it once.
        )


def _agent_for(opponent: object, options: Options) -> Agent:
    if isinstance(opponent, str | os.PathLike):
        opponent = load(opponent)
    if isinstance(opponent, BuiltInAgent):
        check_table(opponent, options)
        return copy.copy(opponent)  # Reseeding must not disturb the caller's agent, or another environment's.
    if isinstance(opponent, Agent) and not isinstance(opponent, type):
        return opponent
    raise ValueError(
        "opponent must be a name, the path of an .onnx file, an object with act(view) or a list of them, "
        f"not {reprlib.repr(opponent)}"
    )
