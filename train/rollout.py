"""Self-play at many tables, kept as the minibatches that the learner needs."""

from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor

from ..agents import load
from ..agents.encoder import TO_MOVE, Encoded
from ..engine import Batch
from ..engine.batch import undealt
from ..engine.compiling.threads import in_parallel, shares_of
from ..engine.knowledge.features import OPTIONAL_KEYS
from ..engine.rules.cards import CALL_CARDS
from ..engine.tables import Tables
from .advantages import seat_advantages
from .decisions import Clocks, CpuDecisions
from .network import NEVER, Network, log_softmax, sample
from .settings import Settings

LONG_HAND = 300  # Moves. Past these, a win is worth less with every decision, so that stalling does not pay.
OVERTIME_DISCOUNT = 0.98
CIRCLING_DISCOUNT = 0.5
_FEWEST_SPARE_CARDS = 3  # With no more in the stock and under the top card, the eights alone go round.
LOOSEST = 0.7  # The largest share of a loose seat's moves that are random.
_SMALLEST_SHARE = 512  # Tables that are worth a thread.


class Minibatch(NamedTuple):
    """One step of the tables where the learner was to move."""

    encoded: Encoded
    barred: Tensor | None  # The moves that were not to be played.
    chosen: Tensor  # The row of the move played,
    log_prob: Tensor  # and its log-probability then.
    advantage: Tensor  # Scaled to a deviation of 1.
    win_chance: Tensor  # The target for the value.
    known: Tensor  # 0 where there is neither.


class Rollout(NamedTuple):
    steps: list[tuple[Minibatch, ...]]  # Each has a part for each thread.
    hands_ended: int
    hands_unfinished: int

    @property
    def decisions(self) -> int:
        return sum(len(part.chosen) for step in self.steps for part in step)


class SelfPlay:
    """The tables of one process. Each thread plays a share of them, and later learns from that share."""

    def __init__(self, settings: Settings, seed: int) -> None:
        rng = np.random.default_rng(seed)
        tables = undealt(settings.kinds(), settings.tables, seed)
        tables.array["missing"] = _missing_keys(settings, rng)
        shares = shares_of(len(tables), _SMALLEST_SHARE if settings.device == "cpu" else len(tables))
        self._shares = [_Share(settings, tables.take(np.array(rows)), rng) for rows in shares]

    def collect(self, network: Network) -> Rollout:
        steps, ended, unfinished = zip(
            *in_parallel(lambda share: share.collect(network), self._shares), strict=True
        )
        return Rollout(list(zip(*steps, strict=True)), sum(ended), sum(unfinished))


class _Share:
    """The learner learns from every seat, or from one alone against a fixed agent or at a loose table.

    Only that seat makes random moves. If its rivals did, the moves that gave them the fewest choices
    would be the likeliest to count, and the value would be too hopeful.
    """

    def __init__(self, settings: Settings, tables: Tables, rng: np.random.Generator) -> None:
        size, device, seed = len(tables), settings.device, int(rng.integers(2**63))
        self._settings = settings
        self._seats = torch.tensor(tables.array["players"].astype(np.int64), device=device)
        self._learner_seat = torch.tensor(
            rng.integers(tables.array["players"]), dtype=torch.int64, device=device
        )
        looseness = LOOSEST * rng.random(size) * (rng.random(size) < settings.loose_play)
        self._looseness = torch.tensor(looseness, dtype=torch.float32, device=device)
        tables.array["asks_forced"] = looseness > 0
        self._bars_promises = bool(tables.array["manual_calls"].any()) and not settings.promises
        breakers = (rng.random(tables.scores.shape) < settings.promise_breakers) & tables.array[
            "manual_calls"
        ][:, None]
        self._breakers = torch.tensor(breakers, device=device)

        self._batch = Batch.of(tables, device)
        self._decisions = _decisions_on(device)(self._batch, settings.shape)
        self._turn, self._rewards, self._done = (
            torch.as_tensor(array, device=device)
            for array in (self._batch.turn, self._batch.arrays.rewards, self._batch.arrays.done)
        )
        self._generator = torch.Generator(device).manual_seed(seed)
        self._rival = None if settings.against is None else load(settings.against, seed)

    @torch.no_grad()
    def collect(self, network: Network) -> tuple[list[Minibatch], int, int]:
        shape, device = (self._settings.steps, self._batch.size), self._settings.device
        turn = torch.empty(shape, dtype=torch.int64, device=device)
        done, astray = torch.zeros((2, *shape), dtype=torch.bool, device=device)
        values, discount = torch.zeros((2, *shape), device=device)
        outcomes = torch.empty((*shape, self._batch.players), device=device)
        played = []
        first = clocks = self._decisions.clocks()
        for step in range(self._settings.steps):
            turn[step] = self._turn
            rows, actions = self._rival_moves()
            where = slice(None) if rows is None else rows
            encoded = self._decisions.encoded(rows)
            barred = self._barred(encoded, where)
            logits, log_odds = network(encoded)
            log_probs = log_softmax(logits if barred is None else logits.masked_fill(barred, NEVER), encoded)
            chosen, astray[step, where] = self._chosen(log_probs, encoded, where)
            actions[where], values[step, where] = encoded.action[chosen], log_odds.sigmoid()
            played.append((where, (encoded, barred, chosen, log_probs[chosen])))

            self._batch.step_on_this_thread(actions)
            before, clocks = clocks, self._decisions.clocks()
            # Only a win counts, and not one by points after `max_moves`.
            is_finished = clocks.hands_unfinished == before.hands_unfinished
            done[step], outcomes[step] = self._done, (self._rewards > 0) & is_finished[:, None]
            discount[step] = discount_between(before, clocks)

        advantages, known = seat_advantages(
            turn, values, outcomes, done, self._settings.gae_lambda, discount, astray
        )
        if self._rival:
            known &= turn == self._learner_seat
        else:
            known &= (turn == self._learner_seat) | (self._looseness == 0)
            self._learner_seat = (self._learner_seat + 1) % self._seats  # To meet a rival's loose play too.
        scaled = advantages * known / (advantages[known].square().mean().nan_to_num().sqrt() + 1e-6)
        targets, weights = (values + advantages).clamp(0, 1), known.float()
        minibatches = [
            Minibatch(*choice, scaled[step, where], targets[step, where], weights[step, where])
            for step, (where, choice) in enumerate(played)
        ]
        ended, unfinished = (
            clocks.hands_ended - first.hands_ended,
            clocks.hands_unfinished - first.hands_unfinished,
        )
        return minibatches, int(ended.sum()), int(unfinished.sum())

    def _rival_moves(self) -> tuple[Tensor | None, Tensor]:
        """The tables where the learner is to move, if not all, and actions for the others."""
        actions = torch.empty_like(self._turn)
        if self._rival is None:
            return None, actions
        learning = self._turn == self._learner_seat
        others = (~learning).nonzero().squeeze(1)
        chosen = self._rival.choose(self._batch.tables(), others.cpu().numpy())
        actions[others] = torch.from_numpy(chosen).to(actions.device)
        return learning.nonzero().squeeze(1), actions

    def _barred(self, encoded: Encoded, where: Any) -> Tensor | None:
        """ "Cards" gains only its penalty, and is left to the seats that break promises."""
        if not self._bars_promises:
            return None
        breaks = self._breakers.gather(1, self._turn[:, None]).squeeze(1)[where]
        encoded.positions[
            :, TO_MOVE
        ] = ~breaks  # They are told who they are by a feature that is otherwise 1.
        return (encoded.action == CALL_CARDS) & ~breaks[encoded.decision]

    def _chosen(self, log_probs: Tensor, encoded: Encoded, where: Any) -> tuple[Tensor, Tensor | bool]:
        """The row of each decision's move, and whether it was a random one."""
        chosen = sample(log_probs.exp(), encoded, self._generator)
        if not self._settings.loose_play:
            return chosen, False
        looseness = (self._looseness * (self._turn == self._learner_seat))[where]
        astray = torch.rand(len(chosen), generator=self._generator, device=chosen.device) < looseness
        even = log_softmax(torch.zeros_like(log_probs), encoded).exp()
        any_move = sample(even, encoded, self._generator)
        astray &= even[any_move] < 1  # A forced move is the policy's own.
        return torch.where(astray, any_move, chosen), astray


def discount_between(before: Clocks, after: Clocks) -> Tensor:
    """What a decision leaves of a win.

    It circles if the next player can only draw a wild card and lay it again. Each seat would rather
    that another broke the circle. Sampled moves soon do, but best moves never would, so it costs at once.
    """
    is_dry = torch.maximum(before.spare_cards, after.spare_cards) <= _FEWEST_SPARE_CARDS
    circles = is_dry & (after.moves - before.moves > 2)
    return torch.where(
        circles, CIRCLING_DISCOUNT, torch.where(before.moves > LONG_HAND, OVERTIME_DISCOUNT, 1.0)
    )


def _decisions_on(device: str) -> Any:
    if device == "cpu":
        return CpuDecisions
    from .gpu_decisions import GpuDecisions

    return GpuDecisions


def _missing_keys(settings: Settings, rng: np.random.Generator) -> np.ndarray:
    """Half of the sparse tables have the seven required keys alone, and half a random choice of the rest."""
    everything = 2 ** len(OPTIONAL_KEYS) - 1
    keys = np.where(
        rng.random(settings.tables) < 0.5, everything, rng.integers(everything, size=settings.tables)
    )
    # A fixed agent at the same table would be blinded too, and look weaker than it is.
    share = settings.sparse_views if settings.against is None else 0
    return keys * (rng.random(settings.tables) < share)
