"""Outcomes counted by deal, and the interval that follows from them."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field, replace

import numpy as np
from numpy.typing import NDArray

from ...engine.rules.table import NOBODY
from ...engine.tables import Tables
from .result import Hands

CONFIDENCE = 0.95

Deals = Mapping[tuple[int, int], int]
"""How many deals gave each pair of (games, wins)."""


@dataclass
class Tally:
    """All that the statistics need, in a size that does not grow with the games."""

    outcomes: Counter[tuple[int, int, int]] = field(default_factory=Counter)
    """How many deals gave each number of (wins, losses, other games). The agent's forfeit is a loss."""
    no_winner: int = 0
    forfeits: int = 0
    forfeits_against: int = 0
    points: int = 0
    points_against: int = 0
    went_out: int = 0
    blocked: int = 0
    capped: int = 0
    moves: int = 0

    @property
    def deals(self) -> Deals:
        return self._deals(with_no_winner=True)

    @property
    def decided(self) -> Deals:
        """Only the games that the agent won or lost."""
        return self._deals(with_no_winner=False)

    @property
    def hands(self) -> Hands:
        ended = self.went_out + self.blocked + self.capped
        return Hands(self.went_out, self.blocked, self.capped, self.moves / max(ended, 1))

    def count(self, tables: Tables, forfeited: list[int]) -> NDArray[np.bool_]:
        """Add games in the order of play: each deal with the agent in seat 0, then seat 1, and so on.

        At each `forfeited` row the seat to move gave the game up. Returns whether the agent won each game.
        """
        players, rows = tables.kinds[0].players, np.arange(len(tables))
        deal, seat = np.divmod(rows, players)
        winners = tables.winner.copy()
        winners[forfeited] = 1 - tables.turn[forfeited] if players == 2 else NOBODY
        won, gave_up = winners == seat, np.isin(rows, forfeited) & (tables.turn == seat)
        lost = gave_up | ~won & (winners != NOBODY)
        by_deal = (
            np.bincount(deal[kind], minlength=deal[-1] + 1).tolist() for kind in (won, lost, ~won & ~lost)
        )
        self.outcomes.update(zip(*by_deal, strict=True))
        self.no_winner += int((winners == NOBODY).sum())
        self.forfeits += int(gave_up.sum())
        self.forfeits_against += len(forfeited) - int(gave_up.sum())
        own_points = int(tables.scores[rows, seat].sum())
        self.points += own_points
        self.points_against += int(tables.scores[:, :players].sum()) - own_points
        self.went_out += int(tables.hands_went_out.sum())
        self.blocked += int(tables.hands_blocked.sum())
        self.capped += int(tables.hands_capped.sum())
        self.moves += int(tables.total_moves.sum())
        return won

    def add(self, other: "Tally") -> None:
        for name, count in vars(other).items():
            setattr(self, name, getattr(self, name) + count)

    def mirrored(self) -> "Tally":
        """The same two-player games, from the other side."""
        outcomes = {(losses, wins, unwon): times for (wins, losses, unwon), times in self.outcomes.items()}
        return replace(
            self,
            outcomes=Counter(outcomes),
            forfeits=self.forfeits_against,
            forfeits_against=self.forfeits,
            points=self.points_against,
            points_against=self.points,
        )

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
