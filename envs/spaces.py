"""The bounds of an observation, the same for both games and every table."""

from __future__ import annotations  # Older Gymnasium cannot subscript a Box.

import numpy as np
from gymnasium.spaces import Box

from ..engine import FEATURES, OBSERVATION_SIZE
from ..engine.rules.cards import PACK, points_in
from ..engine.rules.options import MOST_MOVES, Options
from ..engine.rules.table import MAX_CARDS

# Every other feature is a flag or a fraction.
_ABOVE_ONE = {
    "hand_sizes": MAX_CARDS / 10,
    "scores": 1 + points_in(PACK) / Options(players=2).target,  # The last hand of a match overshoots.
    "suit_lengths": 1.31,  # A whole suit, and room for rounding.
    # Past 22 only under manual calls, where penalties can bring laid Jacks back while a debt stands.
    "debt": 7 * MOST_MOVES / 10,
}


def observation_space() -> Box[np.float32]:
    """A new space each call, so that each has a random generator of its own."""
    high = np.ones(OBSERVATION_SIZE, np.float32)
    for feature, most in _ABOVE_ONE.items():
        high[FEATURES[feature]] = most
    return Box(np.zeros_like(high), high, dtype=np.float32)
