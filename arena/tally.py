"""Outcomes counted by deal, and the interval that follows from them."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from ..engine.rules.table import NOBODY

CONFIDENCE = 0.95

Deals = Mapping[tuple[int, int], int]
"""How many deals gave each pair of (games, wins)."""


@dataclass
class Tally:
    """All that the statistics need, in a size that does not grow with the games."""

    outcomes: Counter[tuple[int, int, int]] = field(default_factory=Counter)
    """How many deals gave each number of (wins, losses, games with no winner)."""
    points: int = 0
    points_against: int = 0

    @property
    def deals(self) -> Deals:
        return self._deals(with_no_winner=True)

    @property
    def decided(self) -> Deals:
        """Without the games that nobody won."""
        return self._deals(with_no_winner=False)

    def count(self, winners: NDArray[np.int64], scores: NDArray[np.int64]) -> None:
        """Add games in the order of play: each deal with the agent in seat 0, then seat 1, and so on."""
        games, players = scores.shape
        deal, seat = np.divmod(np.arange(games), players)
        won, unwon = winners == seat, winners == NOBODY
        by_deal = (
            np.bincount(deal[kind], minlength=deal[-1] + 1).tolist() for kind in (won, ~won & ~unwon, unwon)
        )
        self.outcomes.update(zip(*by_deal, strict=True))
        own = int(scores[np.arange(games), seat].sum())
        self.points += own
        self.points_against += int(scores.sum()) - own

    def add(self, other: "Tally") -> None:
        self.outcomes += other.outcomes
        self.points += other.points
        self.points_against += other.points_against

    def mirrored(self) -> "Tally":
        """The same two-player games, from the other side."""
        outcomes = {(losses, wins, unwon): times for (wins, losses, unwon), times in self.outcomes.items()}
        return Tally(Counter(outcomes), self.points_against, self.points)

    def _deals(self, with_no_winner: bool) -> Deals:
        deals: Counter[tuple[int, int]] = Counter()
        for (wins, losses, unwon), times in self.outcomes.items():
            if games := wins + losses + (unwon if with_no_winner else 0):
                deals[games, wins] += times
        return deals


def totals(deals: Deals) -> tuple[int, int]:
    """Games and wins."""
    return (
        sum(games * times for (games, _), times in deals.items()),
        sum(wins * times for (_, wins), times in deals.items()),
    )


def effective_games(deals: Deals) -> float:
    """How many independent games would pin the win rate down as well as these deals do.

    The games of one deal share their luck, so the variance is measured between deals.
    """
    from scipy.special import ndtri, stdtrit

    size = sum(deals.values())
    all_games, all_wins = totals(deals)
    spread = sum(times * (wins * all_games - games * all_wins) ** 2 for (games, wins), times in deals.items())
    if not spread:
        return size  # Every deal went alike, which says nothing of the variance: assume the worst.
    rate = all_wins / all_games
    variance = spread / all_games**4 * size / (size - 1)
    upper_tail = (1 + CONFIDENCE) / 2
    few_deals = (ndtri(upper_tail) / stdtrit(size - 1, upper_tail)) ** 2
    return float(rate * (1 - rate) / variance * few_deals)


def interval(deals: Deals) -> tuple[float, float]:
    """The Jeffreys interval of the win rate, at the effective number of games."""
    from scipy.special import betaincinv

    games, wins = totals(deals)
    if not games:
        return 0.0, 1.0
    size, rate = effective_games(deals), wins / games
    tails = [(1 - CONFIDENCE) / 2, (1 + CONFIDENCE) / 2]
    low, high = betaincinv(size * rate + 0.5, size * (1 - rate) + 0.5, tails).tolist()
    return min(low, rate), max(high, rate)
