"""The bounds of observations and histories. They are the same for both games, and any number of seats."""

from __future__ import annotations  # Box cannot always be subscripted.

import numpy as np
from gymnasium.spaces import Box

from ..engine import FEATURES, HOUSE_FEATURES
from ..engine.knowledge.history import HISTORY_SHAPE, NO_EVENT
from ..engine.knowledge.layout import OBSERVATION_SIZES
from ..engine.rules.cards import CARD_SLOTS, PENALTY
from ..engine.rules.options import MOST_MOVES, SEATS_SHOWN, Options

_LOWEST_TARGET = Options(players=2).target
_PACK_POINTS = sum(Options().in_force.points[:52])

# Every other feature is a flag or a fraction. Saved SB3 models are known by these bounds, so they stay.
_ABOVE_ONE = {
    "hand_sizes": CARD_SLOTS / 10,
    "scores": 1 + _PACK_POINTS / _LOWEST_TARGET,  # The last hand of a match overshoots.
    "suit_lengths": 1.31,  # A whole suit, and room for rounding.
    # Past 22 only under manual calls, where penalties can bring laid Jacks back while a debt stands.
    "debt": 7 * MOST_MOVES / 10,
}
_AT_A_HOUSE_TABLE = {
    "scores": 1 + (_PACK_POINTS + 100) / _LOWEST_TARGET,
    "debt": CARD_SLOTS * MOST_MOVES / 10,
    **dict.fromkeys(("pick_up", "deal", "drawn"), CARD_SLOTS / 10),
}


def observation_space(feature_version: int = 1) -> Box[np.float32]:
    """A new space each call, so that each has a random generator of its own."""
    high = np.ones(OBSERVATION_SIZES[feature_version], np.float32)
    for feature, most in (_ABOVE_ONE if feature_version == 1 else _ABOVE_ONE | _AT_A_HOUSE_TABLE).items():
        high[(FEATURES | HOUSE_FEATURES)[feature]] = most
    return Box(np.zeros_like(high), high, dtype=np.float32)


def history_space() -> Box[np.int8]:
    high = np.full(HISTORY_SHAPE, (SEATS_SHOWN - 1, PENALTY, CARD_SLOTS), np.int8)
    return Box(np.full_like(high, NO_EVENT), high, dtype=np.int8)


def feature_version_of(space: object) -> int | None:
    """None if it is not one of our spaces."""
    return next((version for version in OBSERVATION_SIZES if space == observation_space(version)), None)
