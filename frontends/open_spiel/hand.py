"""One hand with chance as steps of its own. Every value here is immutable, so states can share them."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property, reduce
from itertools import chain
from typing import Any, Self

import numpy as np

from ...agents.base import ONLY_ROW
from ...engine.chance import dealt, left_to_chance, stack_cards
from ...engine.compiling.bits import members
from ...engine.log import LoggedTable
from ...engine.rules.bags import BAG, bag_of, cards_in
from ...engine.rules.illegal import IllegalMove
from ...engine.rules.names import MOVES
from ...engine.rules.options import Options
from ...engine.tables import Tables
from .chance_outcomes import Cards, ChanceNode, Outcomes, without

FIRST_LEAD = len(MOVES)
"""Chance's actions are the ids of cards and, from here on, one for each seat that may lead."""


@dataclass(frozen=True)
class Cut:
    """Chance picks who leads."""

    options: Options

    def outcomes(self) -> Outcomes:
        return [(FIRST_LEAD + seat, 1 / self.options.players) for seat in range(self.options.players)]

    def after(self, action: int) -> "Deal":
        return Deal(self.options, action - FIRST_LEAD, hands=(), chance=_next_to_deal(self.options, ()))


@dataclass(frozen=True)
class Deal:
    """Chance picks each seat's cards, and then the starter."""

    options: Options
    lead: int
    hands: tuple[Cards, ...]
    chance: ChanceNode

    def outcomes(self) -> Outcomes:
        return self.chance.outcomes()

    def after(self, card: int) -> "Deal | Play":
        if len(self.hands) == self.options.players:
            hands = np.array([[bag_of(hand) for hand in self.hands]], BAG)
            table = dealt(self.options, self.lead, hands, np.array([card]))
            return Play(self, card, LoggedTable(table), history="", own_moves=("",) * len(self.hands))
        chance = self.chance.with_card(card)
        if not chance.is_complete:
            return replace(self, chance=chance)
        so_far = (*self.hands, chance.picked)
        return replace(self, hands=so_far, chance=_next_to_deal(self.options, so_far))


def _next_to_deal(options: Options, hands: tuple[Cards, ...]) -> ChanceNode:
    rules, seats_left = options.in_force, options.players - len(hands)
    rest, each = without(cards_in(rules.deck), chain(*hands)), rules.cards_each(options.players)
    if seats_left:
        return ChanceNode(rest, each, dealt_later=each * (seats_left - 1), starters=~rules.wild)
    return ChanceNode(tuple(card for card in rest if not rules.wild >> card & 1), 1)


@dataclass(frozen=True)
class Play:
    """A seat is to move, or the hand is over."""

    deal: Deal
    starter: int
    log: LoggedTable
    history: str
    own_moves: tuple[str, ...]  # By seat, with what no history shows: silent moves and the cards taken.

    def after(self, move: int) -> "Play | Draw":
        played = self.taking(move, cards=())
        sure, pool, size = left_to_chance(self.log.table, played.log.table)
        if not size:
            return played
        return Draw(self, move, tuple(cards_in(sure)), ChanceNode(tuple(cards_in(pool)), size))

    def taking(self, move: int, cards: Cards) -> Self:
        """After a move that takes these cards."""
        log, own_moves, words = self.log.copy(), list(self.own_moves), self._in_words([move])
        if cards:
            stack_cards(log.table, ONLY_ROW, np.array([bag_of(cards)], BAG))
            words += f"({self._in_words(sorted(cards))})"
        own_moves[log.turn] += f" {words}"
        log.advance(move, skip_forced=False)
        history = self.history + _last_events(log.table, log.table.events[0] - self.log.table.events[0])
        return replace(self, log=log, history=history, own_moves=tuple(own_moves))

    def recalled_by(self, seat: int) -> str:
        """All that a seat has seen and done."""
        return (
            f"seat: {seat}\n"
            f"dealt: {self._in_words(self.deal.hands[seat])}\n"
            f"starter: {self._in_words([self.starter])}\n"
            f"leader: {self.deal.lead}\n"
            f"history:{self.history}\n"
            f"own moves:{self.own_moves[seat]}"
        )

    def _in_words(self, moves: Iterable[int]) -> str:
        return " ".join(self.deal.options.naming.moves[move] for move in moves)


def _last_events(table: Tables, number: int) -> str:
    (events,), names = table.history(ONLY_ROW, seats=np.zeros(1, np.int64)), table.kinds[0].naming.events
    return "".join(
        f" {seat}:{names[move]}" + (f"+{took}" if took else "")
        for seat, move, took in events[len(events) - int(number) :].tolist()
    )


@dataclass(frozen=True)
class Draw:
    """Chance picks the cards that a move takes. The move is played once the last of them is known."""

    play: Play
    move: int
    sure: Cards  # Those that it takes in any case.
    chance: ChanceNode

    def outcomes(self) -> Outcomes:
        return self.chance.outcomes()

    def after(self, card: int) -> "Draw | Play":
        chance = self.chance.with_card(card)
        if chance.is_complete:
            return self.play.taking(self.move, self.sure + chance.picked)
        return replace(self, chance=chance)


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
