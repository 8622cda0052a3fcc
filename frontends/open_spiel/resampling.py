"""Another history that one seat cannot tell from the true one, for search over information sets.

The moves stay as they were, and the cards that the other seats took are dealt again. Each move limits those:
a card was taken before it was laid, and a seat that had to draw held nothing that fits. After a reshuffle,
a card must also have been in the new stock. An integer program with random costs finds a deal within
all these limits. It is told only what the seat knows.
"""

import contextlib
import functools
from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from scipy.optimize import LinearConstraint, milp
from scipy.sparse import csr_array

from ...engine.compiling.bits import bit, has, members
from ...engine.compiling.jit import kernel
from ...engine.rules.bags import cards_in, one_each, store
from ...engine.rules.cards import CARD_IN_SLOT, CARDS, END
from ...engine.rules.illegal import IllegalMove
from ...engine.rules.options import Options
from ...engine.rules.table import GO_ON, TableArray
from ...engine.rules.turn import legal_moves
from .chance_outcomes import Cards, without
from .hand import Draw, Hand, Play

_TRIES = 100


class _Limit(NamedTuple):
    """How many of the set `cards` were among those that a seat took, at these `places` in their order."""

    seat: int
    places: range
    cards: int
    least: int
    most: float


class _Move(NamedTuple):
    action: int
    going_on: int | None  # The seat whose turn was not yet closed, if one was not.


class _Knowledge:
    """What one seat knows of a hand."""

    def __init__(self, seat: int, first: Play) -> None:
        self.seat, self.starter = seat, first.starter
        self.options = options = first.deal.options
        self.moves: list[_Move] = []
        self.own_cards: list[int] = []
        self.stocks = [without(cards_in(options.in_force.deck), [first.starter])]
        """The first, and one for each reshuffle, less the seat's own cards."""
        self.sources: list[list[int]] = [[] for _ in range(options.players)]
        """For each other seat, the stock that each of its cards came from."""
        self.limits: dict[object, _Limit] = {}
        self._laid: Counter[tuple[int, int]] = Counter()
        self._stock_size = len(self.stocks[0])
        for taker, cards in enumerate(first.deal.hands):
            self.see_taken(taker, cards, pool=())

    def see_taken(self, seat: int, cards: Cards, pool: Cards) -> None:
        """The `pool` counts only if the stock has run out. It is then the reshuffled pile, which all saw."""
        if cards and not self._stock_size:
            self.stocks.append(pool)
            self._stock_size = len(pool)
        self._stock_size -= len(cards)
        if seat == self.seat:
            self.own_cards += cards
            self.stocks[-1] = without(self.stocks[-1], cards)
        else:
            self.sources[seat] += [len(self.stocks) - 1] * len(cards)

    def see_move(self, play: Play, move: int) -> None:
        seat = play.log.turn
        if seat == self.seat or move != END:
            self.moves.append(_Move(move, _going_on(play)))
        if seat == self.seat:
            return
        so_far = range(len(self.sources[seat]))
        may_hold, may_have_drawn = _cards_that_allow(play.log.table.take().array, move)
        for card in members(self.options.in_force.deck.kinds & ~may_hold):
            laid = self._laid[seat, card]  # Until it lays another, a later limit implies this one.
            self.limits[seat, card, laid] = _Limit(seat, so_far, 1 << card, laid, laid)
        if may_have_drawn != may_hold:
            self.limits["drawn", len(self.moves)] = _Limit(seat, so_far[-1:], may_have_drawn, 1, 1)
        if CARDS >> move & 1:
            self._laid[seat, move] += 1
            self.limits["laid", len(self.moves)] = _Limit(
                seat, so_far, 1 << move, self._laid[seat, move], np.inf
            )


@kernel
def _cards_that_allow(tables: TableArray, move: int) -> tuple[int, int]:
    """The cards that the mover may have held, and those that it may just have drawn. It spoils the table."""
    table, laid, held, drawn = tables[0], bit(move) & CARDS, 0, 0
    table.last_taken = laid
    for _ in range(2):  # One card can bar another, which would otherwise have had to be laid.
        for card in CARD_IN_SLOT:
            store(table.seats[table.turn].hand, one_each(laid | held | bit(card)))
            if has(legal_moves(table), move):
                held |= bit(card)
    store(table.seats[table.turn].hand, one_each(laid | held))
    for card in CARD_IN_SLOT:
        table.last_taken = bit(card)
        if has(held, card) and has(legal_moves(table), move):
            drawn |= bit(card)
    return held, drawn


def resampled(hand: Hand, seat: int, rng: np.random.Generator) -> Hand:
    if not isinstance(hand.stage, Play):
        raise ValueError("a state cannot be resampled while chance is to move")
    known, program = _program_for(hand.options, hand.actions, seat)
    for _ in range(_TRIES):  # Rare meetings of rules ask more of a hand than its limits say.
        taken = program.solved(rng)
        taken[seat] = known.own_cards.copy()
        with contextlib.suppress(IllegalMove):
            other = _dealt(hand, taken, known.starter)
            for move in known.moves:
                other = _played(_closed(other, seat, move.going_on, taken), move.action, taken)
            other = _closed(other, seat, _going_on(hand.stage), taken)
            if isinstance(other.stage, Play) and other.stage.recalled_by(seat) == hand.stage.recalled_by(
                seat
            ):
                return other
    raise RuntimeError(f"no other deal of {_TRIES} fits what seat {seat} has seen")


@functools.lru_cache(maxsize=1)  # A search resamples one state many times.
def _program_for(options: Options, actions: tuple[int, ...], seat: int) -> tuple[_Knowledge, "_Program"]:
    hand, later = Hand.new(options), iter(actions)
    while not isinstance(hand.stage, Play):
        hand = hand.after(next(later))
    known = _Knowledge(seat, hand.stage)
    for action in later:
        stage, hand = hand.stage, hand.after(action)
        if isinstance(stage, Play):
            known.see_move(stage, action)
        elif isinstance(stage, Draw) and isinstance(hand.stage, Play):
            known.see_taken(stage.play.log.turn, stage.sure, pool=stage.sure)
            known.see_taken(stage.play.log.turn, (*stage.chance.picked, action), stage.chance.pool)
    return known, _Program(known)


class _Program:
    """It has a variable for each card that a seat took, and each copy in the stock that it may have been."""

    def __init__(self, known: _Knowledge) -> None:
        firsts = np.cumsum([0, *map(len, known.stocks)])
        variables = [
            (seat, place, firsts[stock] + copy, card)
            for seat, sources in enumerate(known.sources)
            for place, stock in enumerate(sources)
            for copy, card in enumerate(known.stocks[stock])
        ]
        self._seats, self._places, copies, self._cards = np.array(variables).T
        self._players = known.options.players
        one_card_each = (
            _Limit(seat, range(place, place + 1), CARDS, 1, 1)
            for seat, sources in enumerate(known.sources)
            for place in range(len(sources))
        )
        each_copy_once = csr_array((np.ones(len(copies)), (copies, np.arange(len(copies)))))
        self._constraints = [
            self._constraint([*one_card_each, *known.limits.values()]),
            LinearConstraint(each_copy_once, 0, 1),
        ]

    def _constraint(self, limits: list[_Limit]) -> LinearConstraint:
        rows = [
            np.flatnonzero(
                (self._seats == limit.seat)
                & (limit.places.start <= self._places)
                & (self._places < limit.places.stop)
                & (limit.cards >> self._cards & 1 == 1)
            )
            for limit in limits
        ]
        columns, ends = np.concatenate(rows), np.cumsum([0, *map(len, rows)])
        matrix = csr_array((np.ones(len(columns)), columns, ends), (len(rows), len(self._cards)))
        return LinearConstraint(matrix, [limit.least for limit in limits], [limit.most for limit in limits])

    def solved(self, rng: np.random.Generator) -> list[list[int]]:
        """The cards that each other seat took, in order. Cards that the limits treat alike are as likely."""
        costs = -rng.gumbel(size=len(self._cards))
        chosen = milp(costs, integrality=1, bounds=(0, 1), constraints=self._constraints).x > 0.5
        return [self._cards[chosen & (self._seats == seat)].tolist() for seat in range(self._players)]


def _going_on(play: Play) -> int | None:
    return play.log.turn if play.log.table.phase[0] == GO_ON else None


def _dealt(true: Hand, taken: list[list[int]], starter: int) -> Hand:
    options = true.options
    each = options.in_force.cards_each(options.players)
    cards = [card for queue in taken for card in _next_of(queue, each)]
    return _after(Hand.new(options), [true.actions[0], *cards, starter])


def _closed(hand: Hand, seat: int, going_on: int | None, taken: list[list[int]]) -> Hand:
    """Another seat's `end` is silent, and is played only where that seat's new cards could have gone on."""
    is_open = (
        isinstance(hand.stage, Play) and END in hand.legal and hand.stage.log.turn not in (seat, going_on)
    )
    return _played(hand, END, taken) if is_open else hand


def _played(hand: Hand, move: int, taken: list[list[int]]) -> Hand:
    hand = hand.after(move)
    if not isinstance(draw := hand.stage, Draw):
        return hand
    cards = _next_of(taken[draw.play.log.turn], len(draw.sure) + draw.chance.size)
    return _after(hand, without(cards, draw.sure))


def _next_of(queue: list[int], number: int) -> Cards:
    cards = tuple(sorted(queue[:number]))
    del queue[:number]
    return cards


def _after(hand: Hand, actions: Iterable[int]) -> Hand:
    return functools.reduce(Hand.after, actions, hand)
