"""Outcomes counted by deal, and the interval that follows from them."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from ..engine.table import NOBODY

CONFIDENCE = 0.95

Deals = Mapping[tuple[int, int], int]
"""How many deals gave each pair of (games, wins)."""


@dataclass
class Tally:
    """All that the statistics need, in a size that does not grow with the games."""

    deals: Counter[tuple[int, int]] = field(default_factory=Counter)
    decided: Counter[tuple[int, int]] = field(default_factory=Counter)  # Without the games that nobody won.
    points: int = 0
    points_against: int = 0

    def count(self, winners: NDArray[np.int64], scores: NDArray[np.int64]) -> None:
        """Add games in the order of play: each deal with the agent in seat 0, then seat 1, and so on."""
        games, players = scores.shape
        deal, seat = np.divmod(np.arange(games), players)
        played = np.bincount(deal)
        wins = np.bincount(deal[winners == seat], minlength=len(played)).tolist()
        decided = np.bincount(deal[winners != NOBODY], minlength=len(played)).tolist()
        self.deals.update(zip(played.tolist(), wins, strict=True))
        self.decided.update(pair for pair in zip(decided, wins, strict=True) if pair[0])
        own = int(scores[np.arange(games), seat].sum())
        self.points += own
        self.points_against += int(scores.sum()) - own

    def add(self, other: "Tally") -> None:
        self.deals += other.deals
        self.decided += other.decided
        self.points += other.points
        self.points_against += other.points_against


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
