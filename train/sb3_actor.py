"""The part of a MaskablePPO policy that chooses moves, as a torch module and as an opponent."""

import copy

import numpy as np
import torch
from sb3_contrib.common.maskable.policies import MaskableActorCriticPolicy

from ..agents import BuiltInAgent
from ..engine.tables import Actions, Rows, Tables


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


class PolicySnapshot(BuiltInAgent):
    """Plays as the policy does now: by sampling, as in training, or else its best move."""

    name = "snapshot"

    def __init__(self, policy: MaskableActorCriticPolicy, *, samples: bool) -> None:
        super().__init__()
        self._actor = Actor(policy)
        self._samples = samples

    def choose(self, tables: Tables, rows: Rows) -> Actions:
        observations = tables.observe(rows)
        with torch.inference_mode():
            logits = self._actor(torch.from_numpy(observations)).numpy()
        legal = tables.masks(rows)
        # Finite, so that even a network gone to NaN picks a legal move: compiled code trusts the answer.
        scores = np.full(logits.shape, -np.inf)
        scores[legal] = np.nan_to_num(logits[legal])
        if self._samples:
            scores[legal] += self._rng.gumbel(size=np.count_nonzero(legal))
        return scores.argmax(axis=1)
