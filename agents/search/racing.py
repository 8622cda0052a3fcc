"""The search behind `master` and reviews: guess deals, try moves in each, and let a network play on.

All moves meet the same deals and the same luck, so the differences between them are their own.
"""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...engine.tables import Actions, Rows, Tables, masks_of
from ..networks.learned import ILLEGAL_LOGIT, Floats, LearnedAgent, predict
from .belief import Belief
from .playouts import Outcomes, Playouts, Searching

DRAW_PRICE = 0.05
"""The chance of winning that a draw or pass by choice must gain. Without it, the best play is to hoard."""
LONG_HAND = 100
"""In events. Where seats may draw by choice, search drags such a hand out, and the network alone ends it."""

_FEWEST_DEALS_AT_ONCE, _MOST_DEALS_AT_ONCE = 64, 512

_CLOSE = 24.0  # Logits. A move that is further behind the network's own is hardly ever better.
_MOST_CANDIDATES = 4
_DOUBT_PER_LOGIT = 0.06  # In games won: what a move must make up for the network's dislike of it.
_HOPE = 2.0  # Standard errors. A move drops out if, even with so much luck against it so far,
_NEGLIGIBLE = 0.01  # it would gain only this much chance on the leader.
_UNSEEN_SPREAD = 0.05  # Added to a sum of squares, since a few deals can miss the rare ones that differ.


class Best(NamedTuple):
    move: int
    outcomes: Outcomes
    """Its own, in the deals that were tried. A lone candidate is tried in none."""


class Search:
    """Of one decision, from what the seat to move knows. Run its generators with `run_batched`."""

    def __init__(self, table: Tables, logits: Floats, rng: np.random.Generator) -> None:
        """`table` has one row, and becomes the search's own. `logits` are a network's, by action id."""
        table.moves = 0  # The count includes silent moves.
        self._table, self._rng = table, rng
        self._gaps = np.minimum(logits.max() - logits, _CLOSE)
        considered = np.flatnonzero(logits > ILLEGAL_LOGIT)
        self.moves: Actions = considered[np.argsort(-logits[considered], kind="stable")]
        """Those worth a try, from the network's favourite to the one that it likes least."""
        self.prices: NDArray[np.float64] = DRAW_PRICE * masks_of(table.by_choice(), len(logits))[0]
        """By action id: what is taken off a move's chance of winning."""

    @property
    def close_moves(self) -> Actions:
        """The few that the network leaves in doubt. A draw by choice always has a card to beat."""
        if self._table.draw_by_choice[0] and self._table.events[0] > LONG_HAND:
            return self.moves[:1]
        close = self.moves[self._gaps[self.moves] < _CLOSE][:_MOST_CANDIDATES]
        return self.moves[:2] if self.prices[close].all() else close

    def best_of(self, moves: Actions, deals: int) -> Searching[Best]:
        """Try `moves` on up to so many deals. Each drops out once it can gain little on the leader."""
        outcomes, leader = np.empty((len(moves), 0)), 0
        while len(moves) > 1 and (tried := outcomes.shape[1]) < deals:
            more = yield from self.outcomes(moves, next_deals(tried, deals))
            outcomes = np.hstack([outcomes, more])
            doubts = _DOUBT_PER_LOGIT * self._gaps[moves] / outcomes.shape[1]
            standing = outcomes.mean(axis=1) - doubts - self.prices[moves]
            leader = int(np.argmax(standing))
            stays = standing + _HOPE * _errors(outcomes, leader) > standing[leader] + _NEGLIGIBLE
            stays[leader] = True
            moves, outcomes, leader = moves[stays], outcomes[stays], stays[:leader].sum()
        return Best(int(moves[leader]), outcomes[leader])

    def outcomes(self, moves: Actions, deals: int) -> Searching[Outcomes]:
        """Moves × new deals: the plain chance of winning the game, with no price taken off."""
        guessed = self._belief.deals(self._rng.integers(2**64, size=deals, dtype=np.uint64))
        return (yield Playouts(guessed, moves, int(self._table.turn[0])))

    @cached_property
    def _belief(self) -> Belief:
        return Belief(self._table)


def searches_at(
    tables: Tables, rows: Rows, model: LearnedAgent, rngs: Sequence[np.random.Generator]
) -> list[Search]:
    """A search of each row's decision, each with its own stream of guesses."""
    logits = predict(model, tables, rows).by_action()
    decisions = zip(rows[:, None], logits, rngs, strict=True)
    return [Search(tables.take(row), own_logits, rng) for row, own_logits, rng in decisions]


def next_deals(tried: int, budget: int) -> int:
    """How many to add. Small steps let a search stop soon after the answer is clear."""
    return min(max(tried // 2, _FEWEST_DEALS_AT_ONCE), _MOST_DEALS_AT_ONCE, budget - tried)


def _errors(outcomes: Outcomes, baseline: int) -> Outcomes:
    """The standard error of each move's lead over one of them."""
    deals, unseen = outcomes.shape[1], _UNSEEN_SPREAD * (np.arange(len(outcomes)) != baseline)
    return np.sqrt(((outcomes - outcomes[baseline]).var(axis=1) + unseen / deals) / deals)
