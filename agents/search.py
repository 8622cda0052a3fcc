"""The search behind `master` and reviews: guess deals, try moves in each, and let the champion play on.

All moves meet the same deals and the same luck, so the differences between them are their own.
"""

from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray

from ..engine.compiling.bits import members
from ..engine.knowledge.replay import table_of
from ..engine.knowledge.view import View
from ..engine.rules.table import OPEN
from ..engine.tables import Actions, Tables
from .base import ONLY_ROW
from .belief import Belief
from .champion import Champion
from .clues import NO_PAST, Past, past_of
from .stopping import stop_if_asked

# A rollout averages the champion's win chance over so many of the searcher's turns. Each costs a round.
_TURNS_AGAINST_ONE, _TURNS_AGAINST_MORE = 6, 2
_LONGEST_ROLLOUT = 40  # Decisions. Fixed strategies can cycle for ever.
_FIRST_DEALS, _MOST_DEALS_AT_ONCE = 64, 512

_CLOSE = 24.0  # Logits. A move that is further behind the champion's own is hardly ever better.
_MOST_CANDIDATES = 4
_DOUBT_PER_LOGIT = 0.06  # In games won: what a move must make up for the champion's dislike of it.
_GOOD_EVIDENCE = 0.5  # Standard errors, by which a move must beat the champion's.
_BEYOND_REACH = 1.5  # Standard errors. A move so far from beating the leader drops out,
_NEGLIGIBLE = 0.002  # as does one that could gain only this much chance.
_UNSEEN_SPREAD = 0.05  # Added to a sum of squares, since a few deals can miss the rare ones that differ.

Outcomes = NDArray[np.float64]


class Search:
    """Of one decision, from what the seat to move knows."""

    def __init__(self, table: Tables, rng: np.random.Generator, past: Past = NO_PAST) -> None:
        """`table` has one row, and becomes the search's own."""
        table.array["moves"] = 0  # The count includes silent moves.
        self._table, self._rng, self._past = table, rng, past
        self._champion = Champion(int(rng.integers(2**63)))
        scores = self._champion.score(table, ONLY_ROW)
        own_move, considered = self._champion.sample(scores)[0], members(scores.moves[0])
        gaps = dict.fromkeys(members(table.legal[0]), np.inf)
        gaps |= zip(considered, (scores.logits.max() - scores.logits).tolist(), strict=True)
        self.moves: Actions = np.array(sorted(gaps, key=lambda move: (move != own_move, gaps[move])))
        """The legal ones, from the champion's own to the one that it likes least."""
        self._gaps = np.array([gaps[move] for move in self.moves])

    @classmethod
    def of(cls, view: View, rng: np.random.Generator) -> Self:
        table = table_of(view)
        table.array["lead"] = view.history[0].seat if view.history else view.seat
        return cls(table, rng, past_of(view))

    def best_move(self, deals: int, every_move: bool = False) -> int:
        """Try the close moves, or all, on up to so many deals. Each drops out once it cannot catch up."""
        count = len(self.moves) if every_move else min((self._gaps < _CLOSE).sum(), _MOST_CANDIDATES)
        moves, doubts = self.moves[:count], _DOUBT_PER_LOGIT * self._gaps[:count].clip(max=_CLOSE)
        outcomes, leader = np.empty((count, 0)), 0
        while len(moves) > 1 and (tried := outcomes.shape[1]) < deals:
            more = min(max(2 * tried, _FIRST_DEALS), _MOST_DEALS_AT_ONCE, deals - tried)
            outcomes = np.hstack([outcomes, self.outcomes(moves, more)])
            standing = (outcomes.sum(axis=1) - doubts) / (tried + more)
            leader = int(np.argmax(standing - _GOOD_EVIDENCE * _errors(outcomes, 0)))
            stays = standing + _BEYOND_REACH * _errors(outcomes, leader) > standing[leader] + _NEGLIGIBLE
            stays[leader] = True
            moves, doubts, outcomes, leader = (
                moves[stays],
                doubts[stays],
                outcomes[stays],
                stays[:leader].sum(),
            )
        return int(moves[leader])

    def outcomes(self, moves: Actions, deals: int) -> Outcomes:
        """Moves × new deals: the chance of winning the game, which in a match is the whole match."""
        guessed = self._belief.deals(self._rng.integers(2**64, size=deals, dtype=np.uint64))
        tables = guessed.take(np.tile(np.arange(deals), len(moves)))
        tables.play(np.arange(len(tables)), np.repeat(moves, deals))
        return _played_on(tables, self._table.turn[0], self._champion).reshape(len(moves), deals)

    @cached_property
    def _belief(self) -> Belief:
        return Belief(self._table, self._past)


def _errors(outcomes: Outcomes, baseline: int) -> Outcomes:
    """The standard error of each move's lead over one of them."""
    deals, unseen = outcomes.shape[1], _UNSEEN_SPREAD * (np.arange(len(outcomes)) != baseline)
    return np.sqrt(((outcomes - outcomes[baseline]).var(axis=1) + unseen / deals) / deals)


def _played_on(tables: Tables, seat: int, champion: Champion) -> Outcomes:
    """The chance that `seat` wins at each table, once the champion has played a few turns in every seat."""
    players = tables.kinds[0].players
    ahead = _TURNS_AGAINST_ONE if players == 2 else _TURNS_AGAINST_MORE
    totals, turns, rows = np.zeros(len(tables)), np.zeros(len(tables), np.int64), tables.in_play()
    for _ in range(_LONGEST_ROLLOUT):
        stop_if_asked()
        if not len(rows):
            break
        scores = champion.score(tables, rows)
        assert scores.win_chances is not None
        opens = (tables.turn[rows] == seat) & (tables.array["phase"][rows] == OPEN)
        totals[rows] += scores.win_chances * opens
        turns[rows] += opens
        goes_on = turns[rows] < ahead
        rows = rows[goes_on]
        tables.play(rows, champion.sample(scores)[goes_on])
        rows = rows[tables.legal[rows] != 0]
    in_the_end = np.where(tables.legal == 0, tables.winner == seat, 1 / players)
    return (totals + (ahead - turns) * in_the_end) / ahead
