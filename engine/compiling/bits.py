"""Sets of cards or moves as the bits of one signed 64-bit word, and random numbers."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numba import types

from .jit import primitive, rule

_WORD = 2**64 - 1
GOLDEN_STEP = np.uint64(0x9E3779B97F4A7C15)


def set_of(members: Iterable[int]) -> int:
    word = sum(1 << member for member in set(members))
    return word - 2**64 if word >> 63 else word


def members(word: int) -> list[int]:
    found, rest = [], int(word) & _WORD
    while rest:
        found.append((rest & -rest).bit_length() - 1)
        rest &= rest - 1
    return found


def count(word: int) -> int:
    return (int(word) & _WORD).bit_count()


def lowest(word: int) -> int:
    """The smallest member of a set that is not empty."""
    return (int(word) & -int(word)).bit_length() - 1


@primitive(count)
def _population_count(_context: Any, _word: Any) -> Any:
    return types.int64(types.int64), lambda _, builder, __, words: builder.ctpop(words[0])


@primitive(lowest)
def _trailing_zeros(_context: Any, _word: Any) -> Any:
    def emit(context: Any, builder: Any, _signature: Any, words: Any) -> Any:
        return builder.cttz(words[0], context.get_constant(types.boolean, False))

    return types.int64(types.int64), emit


@rule
def bit(member: int) -> Any:
    return np.int64(1) << member


@rule
def has(word: int, member: int) -> bool:
    return word & bit(member) != 0


@rule
def scramble(state: Any) -> np.uint64:
    """SplitMix64's output function: nearby states give unrelated noise."""
    noise = np.uint64(state)
    noise = (noise ^ (noise >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    noise = (noise ^ (noise >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return noise ^ (noise >> np.uint64(31))


@rule
def substream(seed: Any, index: int) -> np.uint64:
    """The seed of one of the independent streams that `seed` stands for."""
    return scramble(scramble(seed) + np.uint64(index + 1) * GOLDEN_STEP)


@rule
def below(noise: np.uint64, limit: int) -> Any:
    """Turn noise into a number in `range(limit)`."""
    return np.int64((noise >> np.uint64(32)) * np.uint64(limit) >> np.uint64(32))


@rule
def pick(word: int, noise: np.uint64) -> int:
    """A uniformly random member of a set that is not empty."""
    return nth(word, below(noise, count(word)))


@rule
def nth(word: int, skipped: int) -> int:
    """The member of a set that has so many smaller ones."""
    for place in range(4):  # Most sets are small, and a fixed count needs no branch.
        word &= word - (place < skipped)
    for _ in range(4, skipped):
        word &= word - 1
    return lowest(word)
