"""Bradley-Terry ratings, on the Elo scale.

An agent of strength a beats n seats of strength b with probability a / (a + n·b). With two players that is
Bradley and Terry's model, and with more it is Luce's extension of it.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..duels.tally import CONFIDENCE, Deals, effective_games, totals

_ELO = 400 / math.log(10)
_PRIOR_WINS = 0.5  # For each side of each pairing, so that a clean sweep has a finite rating.


@dataclass(frozen=True)
class Rating:
    """One agent's strength in a tournament, on the Elo scale."""

    agent: str
    """Its name."""
    rating: float
    """The ratings average 0. A gap of 400 is odds of ten to one."""
    ci95: tuple[float, float]
    """The 95% interval of `rating`."""


def ratings(pairings: Sequence[tuple[str, str, Deals]], players: int) -> list[Rating]:
    """Best first, from each (agent, vs, games with a winner). An agent with no such game is not rated."""
    from scipy.optimize import minimize
    from scipy.special import expit, log_expit, ndtri

    names = list(dict.fromkeys(name for agent, vs, deals in pairings if deals for name in (agent, vs)))
    pairings = [pairing for pairing in pairings if pairing[0] in names and pairing[1] in names]
    if not names:
        return []
    sides = np.array([[(name == agent) - (name == vs) for name in names] for agent, vs, _ in pairings], float)
    games, wins = np.array([totals(deals) for *_, deals in pairings], float).T
    games, wins = games + 2 * _PRIOR_WINS, wins + _PRIOR_WINS
    outnumbered = math.log(players - 1)

    def loss(strengths: np.ndarray) -> tuple[float, np.ndarray]:
        log_odds = sides @ strengths - outnumbered
        fit = wins @ log_expit(log_odds) + (games - wins) @ log_expit(-log_odds)
        return -fit / games.sum(), sides.T @ (games * expit(log_odds) - wins) / games.sum()

    strengths = minimize(loss, np.zeros(len(names)), jac=True, method="BFGS", tol=1e-10).x
    strengths -= strengths.mean()

    # The sandwich estimate, with each pairing's variance as measured between its deals.
    expected, rates = expit(sides @ strengths - outnumbered), wins / games
    information = sides.T * (games * expected * (1 - expected)) @ sides
    effective = np.array([effective_games(deals) for *_, deals in pairings]) + 2 * _PRIOR_WINS
    influence = np.linalg.pinv(information, rcond=1e-12, hermitian=True) @ sides.T
    errors = np.sqrt(influence**2 @ (games**2 * rates * (1 - rates) / effective))

    middles, margins = (_ELO * strengths).tolist(), (_ELO * ndtri((1 + CONFIDENCE) / 2) * errors).tolist()
    rated = [
        Rating(name, middle, (middle - margin, middle + margin))
        for name, middle, margin in zip(names, middles, margins, strict=True)
    ]
    return sorted(rated, key=lambda entry: -entry.rating)
