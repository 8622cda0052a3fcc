"""A hand as the other seats know it: a few groups, each of so many cards with none from some set."""

from typing import Annotated

import numpy as np

from ..compiling.bits import has
from ..compiling.jit import hot_rule
from ..compiling.structs import Small, dtype_of

MAX_GROUPS = 4


class Evidence:
    # Older groups come first, and lack all that the younger ones lack.
    lacks: Annotated[list[int], (np.int64, MAX_GROUPS)]
    sizes: Annotated[list[int], (np.int8, MAX_GROUPS)]
    groups: Small


EVIDENCE = dtype_of(Evidence)


@hot_rule
def forget(hand: Evidence, held: int) -> None:
    """Know nothing of this hand but its size."""
    hand.groups = 1 if held > 0 else 0
    hand.sizes[0] = held
    hand.lacks[0] = 0


@hot_rule
def rule_out(hand: Evidence, cards: int) -> None:
    kept = 0
    for group in range(hand.groups):
        lacks = hand.lacks[group] | cards
        if kept and lacks == hand.lacks[kept - 1]:
            hand.sizes[kept - 1] += hand.sizes[group]
        else:
            hand.lacks[kept] = lacks
            hand.sizes[kept] = hand.sizes[group]
            kept += 1
    hand.groups = kept


@hot_rule
def add_unknown_card(hand: Evidence) -> None:
    if hand.groups == 0 or hand.lacks[hand.groups - 1]:
        if hand.groups == MAX_GROUPS:
            hand.sizes[1] += hand.sizes[0]
            _drop_group(hand, 0)
        hand.lacks[hand.groups] = hand.sizes[hand.groups] = 0
        hand.groups += 1
    hand.sizes[hand.groups - 1] += 1


@hot_rule
def remove_card(hand: Evidence, card: int, held_after: int) -> None:
    # Whichever group the card really came from, charging the oldest that allows it keeps every claim true.
    for group in range(hand.groups):
        if not has(hand.lacks[group], card):
            hand.sizes[group] -= 1
            if hand.sizes[group] == 0:
                _drop_group(hand, group)
            return
    forget(hand, held_after)  # A suspicion was wrong, or a history was played by other rules.


@hot_rule
def _drop_group(hand: Evidence, dropped: int) -> None:
    hand.groups -= 1
    for group in range(MAX_GROUPS - 1):  # A fixed count needs no branch.
        source = group + (group >= dropped)
        hand.lacks[group], hand.sizes[group] = hand.lacks[source], hand.sizes[source]
