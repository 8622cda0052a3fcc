"""The bounds of observations and histories. They are the same for every game, and any number of seats."""

from __future__ import annotations  # Box cannot always be subscripted.

import numpy as np
from gymnasium.spaces import Box

from ..engine.knowledge.history import HISTORY_SHAPE, NO_EVENT
from ..engine.knowledge.layout import FEATURES, FURTHER_FEATURES, HOUSE_FEATURES, OBSERVATION_SIZES
from ..engine.rules.bags import MOST_COPIES, cards_in
from ..engine.rules.cards import CARD_SLOTS, PENALTY
from ..engine.rules.house import MAX_TARGET
from ..engine.rules.notation import MOST_POINTS
from ..engine.rules.options import MOST_MOVES, Options
from ..engine.rules.table import MAX_CARDS, MAX_SEATS
from ..engine.tables import seats_in_state

_SLICES = FEATURES | HOUSE_FEATURES | FURTHER_FEATURES
_IN_COPIES = ("hand", "pile", "next_holds", "previous_holds", "in_pack", "next_suspected")
_ANY_SCORE = 1 + MOST_POINTS * MAX_CARDS  # Every card counts the most, and the target is 1.

# By version. Any other feature is a flag or a fraction. Saved SB3 models are known by these, so they stay.
_ABOVE_ONE: dict[int, dict[str, float]] = {}
_ABOVE_ONE[1] = {
    "hand_sizes": CARD_SLOTS / 10,
    "scores": 1 + 508 / 100,  # The last hand of a match overshoots, by up to the count of the pack.
    "suit_lengths": 1.31,  # A whole suit, and room for rounding.
    # Past 22 only under manual calls, where penalties can bring laid Jacks back while a debt stands.
    "debt": 7 * MOST_MOVES / 10,
}
_ABOVE_ONE[2] = _ABOVE_ONE[1] | {
    "scores": 1 + 608 / 100,
    "debt": CARD_SLOTS * MOST_MOVES / 10,
    **dict.fromkeys(("pick_up", "deal", "drawn"), CARD_SLOTS / 10),
}
_ABOVE_ONE[3] = _ABOVE_ONE[2] | {
    **dict.fromkeys(_IN_COPIES, MOST_COPIES),
    **dict.fromkeys(("hand_sizes", "far_hand_sizes", "drawn"), MAX_CARDS / 10),
    **dict.fromkeys(("scores", "far_scores"), _ANY_SCORE),
    "suit_lengths": 2.61,
    "stock": MAX_CARDS / CARD_SLOTS,
    "skips": (MAX_SEATS - 1) / 5,
    "points": MOST_POINTS / 50,
    "target": MAX_TARGET / 500,
}


def observation_space(feature_version: int = 1, *, any_score: bool = False) -> Box[np.float32]:
    """A new space each call, so that each has a random generator of its own."""
    high = np.ones(OBSERVATION_SIZES[feature_version], np.float32)
    for feature, most in _ABOVE_ONE[feature_version].items():
        high[_SLICES[feature]] = most
    if any_score:
        high[FEATURES["scores"]] = _ANY_SCORE
    return Box(np.zeros_like(high), high, dtype=np.float32)


def observation_space_at(options: Options) -> Box[np.float32]:
    """That of its version, unless its own `points` or `target` let a match overshoot further."""
    rules, version = options.in_force, options.feature_version
    top_score = 1 + sum(rules.points[card] for card in cards_in(rules.deck)) / options.target
    overshoots = bool(options.match) and top_score > _ABOVE_ONE[version]["scores"]
    return observation_space(version, any_score=overshoots)


def state_space_at(options: Options) -> Box[np.float32]:
    seats, observation = seats_in_state(options.feature_version), observation_space_at(options).high
    hands = np.tile(observation[FEATURES["hand"]], seats)
    high = np.concatenate([hands, np.ones(seats), observation], dtype=np.float32)
    return Box(np.zeros_like(high), high, dtype=np.float32)


def history_space(feature_version: int) -> Box[np.int8]:
    most_taken = MAX_CARDS if feature_version == 3 else CARD_SLOTS
    high = np.full(HISTORY_SHAPE, (seats_in_state(feature_version) - 1, PENALTY, most_taken), np.int8)
    return Box(np.full_like(high, NO_EVENT), high, dtype=np.int8)


def feature_version_of(space: object) -> int | None:
    """None if it is not one of our spaces."""
    for version in OBSERVATION_SIZES:
        if space in (observation_space(version), observation_space(version, any_score=True)):
            return version
    return None
