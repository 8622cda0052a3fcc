"""The outcomes of chance as it picks some cards, one card a step.

A player learns nothing from the order of the cards in one deal or one pick-up. So they always come in rising
order of id, with chances that make every handful as likely as it is in the engine. Each handful then has one
history, and the tree of `tiny` is 36 times smaller than it would be with every order.
"""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import accumulate
from math import comb, prod
from typing import Self

Cards = tuple[int, ...]
"""Every copy, in rising order of id."""
Outcomes = list[tuple[int, float]]


def without(cards: Iterable[int], removed: Iterable[int]) -> Cards:
    return tuple((Counter(cards) - Counter(removed)).elements())


@dataclass(frozen=True)
class ChanceNode:
    """Chance picks any `size` cards of the `pool`, of which those `picked` are known so far.

    In a deal, `dealt_later` more cards go to other hands, and one of the set `starters` must then be left.
    """

    pool: Cards
    size: int
    dealt_later: int | None = None
    starters: int = 0
    picked: Cards = ()

    @property
    def is_complete(self) -> bool:
        return len(self.picked) == self.size

    def with_card(self, card: int) -> Self:
        return replace(self, picked=(*self.picked, card))

    def outcomes(self) -> Outcomes:
        """Each card that can come next, with its chance."""
        lowest = self.picked[-1] if self.picked else 0
        ways = {card: self._ways_after(card) for card in self._copies if card >= lowest}
        in_all = sum(ways.values())
        return [(card, number / in_all) for card, number in ways.items() if number]

    def _ways_after(self, card: int) -> int:
        """How many handfuls go on with this card, if copies are told apart."""
        lower = [picked for picked in self.picked if picked != card]
        ways_for_lower = prod(comb(self._copies[kind], lower.count(kind)) for kind in set(lower))
        return ways_for_lower * sum(
            comb(self._copies[card], copies) * self._ways_to_finish(lower + [card] * copies)
            for copies in range(self.picked.count(card) + 1, self._copies[card] + 1)
        )

    def _ways_to_finish(self, picked: list[int]) -> int:
        """With cards above these."""
        first, wanted = bisect_right(self.pool, picked[-1]), self.size - len(picked)
        above, starters = len(self.pool) - first, self._starters_before[-1]
        if wanted < 0:
            return 0
        if self.dealt_later is None or starters > self.size + self.dealt_later:  # One is left in any case.
            return comb(above, wanted)
        starters_above = starters - self._starters_before[first]
        starters -= sum(self.starters >> card & 1 for card in picked)
        return sum(
            comb(starters_above, taken)
            * comb(above - starters_above, wanted - taken)
            * _deals_that_leave_one(starters - taken, len(self.pool) - self.size, self.dealt_later)
            for taken in range(min(wanted, starters_above) + 1)
        )

    @cached_property
    def _copies(self) -> Counter[int]:
        return Counter(self.pool)

    @cached_property
    def _starters_before(self) -> list[int]:
        """By place in the pool."""
        return list(accumulate((self.starters >> card & 1 for card in self.pool), initial=0))


def _deals_that_leave_one(starters: int, cards: int, dealt: int) -> int:
    return comb(cards, dealt) - (comb(cards - starters, dealt - starters) if starters <= dealt else 0)
