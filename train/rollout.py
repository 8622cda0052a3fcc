"""Self-play at many tables, kept as the minibatches that the learner needs."""

from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from ..agents import load
from ..engine import Batch
from ..engine.batch import undealt
from ..engine.knowledge.features import OPTIONAL_KEYS
from . import policy
from .advantages import seat_advantages
from .encoder import Encoded
from .network import Network
from .settings import Settings


class Minibatch(NamedTuple):
    """One step of every table where the learner was to move."""

    encoded: Encoded
    chosen: Tensor  # The row of the move played,
    log_prob: Tensor  # and its log-probability then.
    advantage: Tensor  # Scaled to a deviation of 1.
    win_chance: Tensor  # The target for the value.
    known: Tensor  # False where there is neither.


class SelfPlay:
    """The learner plays every seat or, against a fixed agent, one seat at each table."""

    def __init__(self, settings: Settings, seed: int) -> None:
        rng = np.random.default_rng(seed)
        kinds, size, device = settings.kinds(), settings.tables, settings.device
        self._settings = settings
        tables = undealt(kinds, size, seed)
        tables.array["missing"] = _missing_keys(settings, rng)
        self._batch = Batch.of(tables, device)
        self._generator = torch.Generator(device).manual_seed(seed)
        self._observation, self._mask, self._turn = (
            torch.as_tensor(array, device=device)
            for array in (self._batch.observation, self._batch.action_mask, self._batch.turn)
        )
        players = np.resize([kind.players for kind in kinds], size)
        self._players = torch.tensor(players, device=device)[:, None]
        self._learner_seat = torch.tensor(rng.integers(players), device=device)
        self._rival = None if settings.against is None else load(settings.against, seed)
        if self._rival:
            self._rival.check_table(kinds[0])

    @torch.no_grad()
    def collect(self, network: Network) -> list[Minibatch]:
        shape, device = (self._settings.steps, self._settings.tables), self._settings.device
        turn = torch.empty(shape, dtype=torch.int64, device=device)
        done = torch.empty(shape, dtype=torch.bool, device=device)
        values = torch.zeros(shape, device=device)
        rewards = torch.empty((*shape, self._batch.players), device=device)
        played = []
        for step in range(self._settings.steps):
            turn[step] = self._turn
            rows, actions = self._rival_moves()
            encoded = network.encoder(self._observation[rows], self._mask[rows])
            logits, log_odds = network(encoded)
            log_probs = policy.log_softmax(logits, encoded)
            chosen = policy.sample(log_probs, encoded, self._generator)
            actions[rows], values[step, rows] = encoded.action[chosen], log_odds.sigmoid()
            played.append((rows, encoded, chosen, log_probs[chosen]))
            rewards[step], done[step] = (
                torch.as_tensor(array, device=device) for array in self._batch.step(actions)
            )

        # On the scale of a chance to win: 1 or 0, and a fair share where nobody won.
        outcomes = (rewards * (self._players - 1) + 1) / self._players
        advantages, known = seat_advantages(turn, values, outcomes, done, self._settings.gae_lambda)
        if self._rival:
            known &= turn == self._learner_seat
        scaled = advantages * known / (advantages[known].square().mean().nan_to_num().sqrt() + 1e-6)
        targets = (values + advantages).clamp(0, 1)
        return [
            Minibatch(encoded, chosen, log_prob, scaled[step, rows], targets[step, rows], known[step, rows])
            for step, (rows, encoded, chosen, log_prob) in enumerate(played)
        ]

    def _rival_moves(self) -> tuple[Tensor | slice, Tensor]:
        """The tables where the learner is to move, and actions for all the others."""
        actions = torch.empty_like(self._turn)
        if self._rival is None:
            return slice(None), actions
        learning = self._turn == self._learner_seat
        others = (~learning).nonzero().squeeze(1)
        chosen = self._rival.choose(self._batch.tables(), others.cpu().numpy())
        actions[others] = torch.from_numpy(chosen).to(actions.device)
        return learning.nonzero().squeeze(1), actions


def _missing_keys(settings: Settings, rng: np.random.Generator) -> np.ndarray:
    """Half of the sparse tables have the seven required keys alone, and half a random choice of the rest."""
    everything = 2 ** len(OPTIONAL_KEYS) - 1
    keys = np.where(
        rng.random(settings.tables) < 0.5, everything, rng.integers(everything, size=settings.tables)
    )
    # A fixed agent at the same table would be blinded too, and look weaker than it is.
    share = settings.sparse_views if settings.against is None else 0
    return keys * (rng.random(settings.tables) < share)
