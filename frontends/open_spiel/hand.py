"""One hand with chance as steps of its own. Every value here is immutable, so states can share them."""

from dataclasses import dataclass, replace
from functools import cached_property, reduce
from typing import Any, Self

import numpy as np

from ...agents.base import ONLY_ROW
from ...engine.chance import dealt, lot_of, stack_cards
from ...engine.compiling.bits import members
from ...engine.log import LoggedTable
from ...engine.rules.illegal import IllegalMove
from ...engine.rules.names import MOVES, PLAYING_CARDS
from ...engine.rules.options import Options
from ...engine.tables import Tables
from .lots import Lot

FIRST_LEAD = len(MOVES)
"""Chance's actions are the ids of cards and, from here on, one for each seat that may lead."""

Outcomes = list[tuple[int, float]]


@dataclass(frozen=True)
class Cut:
    """Chance picks who leads."""

    options: Options

    def outcomes(self) -> Outcomes:
        return [(FIRST_LEAD + seat, 1 / self.options.players) for seat in range(self.options.players)]

    def after(self, action: int) -> "Deal":
        return Deal(self.options, action - FIRST_LEAD, hands=(), lot=_next_lot(self.options, ()))


@dataclass(frozen=True)
class Deal:
    """Chance picks each seat's cards, and then the starter."""

    options: Options
    lead: int
    hands: tuple[int, ...]
    lot: Lot

    def outcomes(self) -> Outcomes:
        return self.lot.outcomes()

    def after(self, card: int) -> "Deal | Play":
        if len(self.hands) == self.options.players:
            table = dealt(self.options, self.lead, np.array([self.hands]), np.array([card]))
            return Play(self, card, LoggedTable(table), history="", own_moves=("",) * len(self.hands))
        lot = self.lot.with_card(card)
        if not lot.is_complete:
            return replace(self, lot=lot)
        hands = (*self.hands, lot.picked)
        return replace(self, hands=hands, lot=_next_lot(self.options, hands))


def _next_lot(options: Options, hands: tuple[int, ...]) -> Lot:
    rules = options.in_force
    rest, each = rules.deck.kinds - sum(hands), rules.cards_each(options.players)
    starters, seats_left = rest & ~rules.wild, options.players - len(hands)
    return Lot(rest, each, each * (seats_left - 1), starters) if seats_left else Lot(starters, 1)


@dataclass(frozen=True)
class Play:
    """A seat is to move, or the hand is over."""

    deal: Deal
    starter: int
    log: LoggedTable
    history: str
    own_moves: tuple[str, ...]  # By seat, with what no history shows: silent moves and the cards taken.

    def after(self, move: int) -> "Play | Draw":
        played = self.taking(move, cards=0)
        sure, pool, size = lot_of(self.log.table, played.log.table)
        return Draw(self, move, sure, Lot(pool, size)) if size else played

    def taking(self, move: int, cards: int) -> Self:
        """After a move that takes this set of cards."""
        log, own_moves, words = self.log.copy(), list(self.own_moves), MOVES[move]
        if cards:
            stack_cards(log.table, ONLY_ROW, np.array([cards]))
            words += f"({' '.join(PLAYING_CARDS.names_in(cards))})"
        own_moves[log.turn] += f" {words}"
        log.advance(move, skip_forced=False)
        history = self.history + _last_events(log.table, log.table.events[0] - self.log.table.events[0])
        return replace(self, log=log, history=history, own_moves=tuple(own_moves))

    def recalled_by(self, seat: int) -> str:
        """All that a seat has seen and done."""
        return (
            f"seat: {seat}\n"
            f"dealt: {' '.join(PLAYING_CARDS.names_in(self.deal.hands[seat]))}\n"
            f"starter: {MOVES[self.starter]}\n"
            f"leader: {self.deal.lead}\n"
            f"history:{self.history}\n"
            f"own moves:{self.own_moves[seat]}"
        )


def _last_events(table: Tables, number: int) -> str:
    (events,) = table.history(ONLY_ROW, seats=np.zeros(1, np.int64))
    return "".join(
        f" {seat}:{PLAYING_CARDS.events[move]}" + (f"+{took}" if took else "")
        for seat, move, took in events[len(events) - int(number) :].tolist()
    )


@dataclass(frozen=True)
class Draw:
    """Chance picks the cards that a move takes. The move is played once the last of them is known."""

    play: Play
    move: int
    sure: int  # The cards that it takes in any case.
    lot: Lot

    def outcomes(self) -> Outcomes:
        return self.lot.outcomes()

    def after(self, card: int) -> "Draw | Play":
        lot = self.lot.with_card(card)
        return (
            self.play.taking(self.move, self.sure | lot.picked) if lot.is_complete else replace(self, lot=lot)
        )


@dataclass(frozen=True)
class Hand:
    """The stage that some actions have led to."""

    options: Options
    actions: tuple[int, ...]
    stage: Cut | Deal | Play | Draw

    @classmethod
    def new(cls, options: Options) -> Self:
        return cls(options, (), Cut(options))

    @property
    def play(self) -> Play | None:
        """The table as the seats see it, or None until the cards are dealt."""
        if isinstance(self.stage, Draw):
            return self.stage.play
        return self.stage if isinstance(self.stage, Play) else None

    @cached_property
    def outcomes(self) -> Outcomes:
        return [] if isinstance(self.stage, Play) else self.stage.outcomes()

    @cached_property
    def legal(self) -> list[int]:
        if isinstance(self.stage, Play):
            return members(self.stage.log.legal)
        return [action for action, _ in self.outcomes]

    def after(self, action: int) -> "Hand":
        if action not in self.legal:
            raise IllegalMove(f"action {action} is not legal here; the legal ones are {self.legal}")
        return Hand(self.options, (*self.actions, action), self.stage.after(action))

    def view(self, seat: int) -> dict[str, Any]:
        if self.play is None:
            raise ValueError("the cards have not all been dealt yet")
        return self.play.log.view(seat)

    def __deepcopy__(self, _memo: object) -> Self:
        """OpenSpiel clones a state by copying its attributes."""
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        """OpenSpiel serialises a state by pickling them. Actions will outlast the layout of a table."""
        return replayed, (self.options.for_game(), self.actions)


def replayed(table: dict[str, Any], actions: tuple[int, ...]) -> Hand:
    """Serialised states name this function, so it keeps its name, its place and its arguments."""
    return reduce(Hand.after, actions, Hand.new(Options(**table)))
