"""A hand, a pile or a pack: a bag of cards, which may hold up to four copies of each."""

from collections.abc import Iterable
from typing import Annotated, Any, NamedTuple

import numpy as np

from ..compiling.bits import below, bit, count, has, members, nth
from ..compiling.jit import hot_rule, rule
from ..compiling.structs import Set, dtype_of


class Bag(NamedTuple):
    """Sets of cards, each within the one before. With one pack, all but the first are empty."""

    kinds: Set  # The cards of which it has a copy,
    seconds: Set = 0  # a second copy,
    thirds: Set = 0  # and so on.
    fourths: Set = 0


MOST_COPIES = len(Bag._fields)
BAG = dtype_of(Bag)
StoredBag = Annotated[Bag, BAG]
"""A field of a record. The functions here read one as they read a `Bag`, and `store` writes it."""


def bag_of(cards: Iterable[int]) -> Bag:
    """Copies beyond the fourth are lost."""
    planes = [0] * MOST_COPIES
    for card in cards:
        for plane in range(MOST_COPIES):
            if not planes[plane] >> card & 1:
                planes[plane] |= 1 << card
                break
    return Bag(*planes)


def cards_in(bag: Iterable[int]) -> list[int]:
    """Every copy, in order of id."""
    return sorted(card for plane in bag for card in members(plane))


@hot_rule
def one_each(cards: int) -> Bag:
    return Bag(cards, 0, 0, 0)


@hot_rule
def loaded(place: Bag) -> Bag:
    """A stored bag as a value, which later changes to the place leave alone."""
    return Bag(place.kinds, place.seconds, place.thirds, place.fourths)


@hot_rule
def store(place: Any, bag: Bag) -> None:
    place.kinds, place.seconds, place.thirds, place.fourths = bag.kinds, bag.seconds, bag.thirds, bag.fourths


@hot_rule
def with_one(bag: Bag, cards: int) -> Bag:
    """The bag with one more copy of each card of a set."""
    return Bag(
        bag.kinds | cards,
        bag.seconds | bag.kinds & cards,
        bag.thirds | bag.seconds & cards,
        bag.fourths | bag.thirds & cards,
    )


@hot_rule
def without_one(bag: Bag, cards: int) -> Bag:
    """The bag with one copy fewer of each card of a set, where it has one."""
    return Bag(
        bag.kinds & ~cards | bag.seconds,
        bag.seconds & ~cards | bag.thirds,
        bag.thirds & ~cards | bag.fourths,
        bag.fourths & ~cards,
    )


@hot_rule
def add(place: Any, card: int) -> None:
    store(place, with_one(place, bit(card)))


@hot_rule
def remove(place: Any, card: int) -> None:
    store(place, without_one(place, bit(card)))


@hot_rule
def minus(bag: Bag, other: Bag) -> Bag:
    if not bag.seconds:
        return one_each(bag.kinds & ~other.kinds)
    rest = without_one(without_one(bag, other.kinds), other.seconds)
    return without_one(without_one(rest, other.thirds), other.fourths)


@rule
def common(bag: Bag, other: Bag) -> Bag:
    """As many copies of each card as both have."""
    return minus(bag, minus(bag, other))


@hot_rule
def size(bag: Bag) -> int:
    return size_in(bag, -1)


@hot_rule
def size_in(bag: Bag, cards: int) -> int:
    """How many copies it has of the cards of a set."""
    total = count(bag.kinds & cards)
    if bag.seconds:
        total += count(bag.seconds & cards) + count(bag.thirds & cards) + count(bag.fourths & cards)
    return total


@hot_rule
def copies(bag: Bag, card: int) -> int:
    return 0 + has(bag.kinds, card) + has(bag.seconds, card) + has(bag.thirds, card) + has(bag.fourths, card)


@rule
def pick_copy(bag: Bag, cards: int, noise: np.uint64) -> int:
    """One of its copies of these `cards`, each as likely as another. There must be one."""
    skipped, chosen = below(noise, size_in(bag, cards)), bag.kinds & cards
    for further in (bag.seconds, bag.thirds, bag.fourths):
        if skipped >= count(chosen):
            skipped, chosen = skipped - count(chosen), further & cards
    return nth(chosen, skipped)
