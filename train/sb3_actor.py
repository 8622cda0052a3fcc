"""The part of a MaskablePPO policy that chooses moves, as a torch module and as an opponent."""

import copy
from typing import cast

import numpy as np
import torch
from gymnasium.spaces import Discrete
from numpy.typing import NDArray
from sb3_contrib.common.maskable.policies import MaskableActorCriticPolicy

from ..agents import LearnedAgent
from ..agents.learned import Floats, Network
from ..engine.knowledge.features import OBSERVATION_SIZES
from ..engine.rules.house import GAMES


class Actor(torch.nn.Module):
    """A frozen copy of a policy's way from observations to logits, on the CPU.

    The policy itself can be neither exported nor copied: it holds its last distribution.
    """

    def __init__(self, policy: MaskableActorCriticPolicy) -> None:
        super().__init__()
        self.features = copy.deepcopy(policy.pi_features_extractor)
        self.hidden = copy.deepcopy(policy.mlp_extractor)
        self.logits = copy.deepcopy(policy.action_net)
        self.cpu().eval().requires_grad_(False)

    def forward(self, observations: torch.Tensor) -> torch.Tensor:
        return self.logits(self.hidden.forward_actor(self.features(observations)))


class PolicyNetwork(Network):
    games = GAMES

    def __init__(self, policy: MaskableActorCriticPolicy) -> None:
        self.actor = Actor(policy)
        self.action_count = int(cast(Discrete, policy.action_space).n)
        versions: dict[object, int] = {(size,): version for version, size in OBSERVATION_SIZES.items()}
        self.feature_version = versions[policy.observation_space.shape]

    def run(self, observations: Floats, masks: NDArray[np.bool_]) -> tuple[Floats, None]:
        with torch.inference_mode():
            return self.actor(torch.from_numpy(observations)).numpy(), None


def snapshot_of(policy: MaskableActorCriticPolicy, *, samples: bool) -> LearnedAgent:
    """Plays as the policy does now: by sampling, as in training, or else its best move."""
    return LearnedAgent("snapshot", PolicyNetwork(policy), temperature=float(samples))
