"""A game that starts from given cards instead of a deal."""

from typing import Annotated, Literal

import numpy as np
from pydantic import BaseModel, ConfigDict, Field

from .compiling.lone import lone_kernel
from .rules.bags import Bag, bag_of, cards_in, minus, size, store
from .rules.cards import NO_SUIT, SUIT
from .rules.dealer import fill_stock, restock
from .rules.house import MAX_TARGET
from .rules.names import Card, Suit
from .rules.options import Options
from .rules.public import begin_turn, see_deal, see_starter
from .rules.table import MAX_CARDS, MAX_SEATS, NOBODY, TableArray
from .rules.turn import legal_moves
from .tables import Tables
from .validation import NUMBER, whole_number

Cards = Annotated[list[Card], Field(max_length=MAX_CARDS)]
Whole = Annotated[int, Field(ge=0, le=MAX_TARGET), NUMBER]


class Position(BaseModel):
    model_config = ConfigDict(extra="forbid")

    hands: list[Annotated[Cards, Field(min_length=1)]] = Field(max_length=MAX_SEATS)
    top: Card
    stock: Cards | None = None
    discards: Cards | None = None
    suit: Suit | None = None
    turn: Whole = 0
    scores: list[Whole] | None = Field(None, max_length=MAX_SEATS)
    debt: Whole = 0
    direction: Literal[1, -1] = 1
    last_card: list[Whole] = Field([], max_length=MAX_CARDS)


def set_up(position: Position, options: Options, seed: int) -> Tables:
    """One table in this position."""
    _check_against_rules(position, options)
    stock, discards = _place_the_rest(position, options)
    suit = SUIT[position.top] if position.suit is None else position.suit
    if suit == NO_SUIT:
        raise ValueError(f"suit must be given when {options.naming.card_in_words(position.top)} is on top")

    table = Tables.blank(options, 1)
    seats = table.array["seats"][0]
    seats["hand"][: options.players] = [bag_of(hand) for hand in position.hands]
    seats["score"][: options.players] = position.scores or 0
    table.array["seed"] = table.array["rng"] = seed
    in_order = np.array(position.stock or [], np.int64)
    _lay_out(table.array, position.top, suit, position.turn, position.debt, stock, in_order, discards)
    seats["said_last_card"][position.last_card] = True
    table.array["direction"] = position.direction
    return table


def _check_against_rules(position: Position, options: Options) -> None:
    if len(position.hands) != options.players:
        raise ValueError(f"hands must have one entry for each of the {options.players} players")
    whole_number("turn", position.turn, 0, options.players - 1)
    rules = options.in_force
    if (position.debt and not rules.picks_up) or (position.direction != 1 and not rules.reverse):
        raise ValueError("debt and direction belong to black_jack, uno, and rules with pick_up and reverse")
    if position.scores is not None and len(position.scores) != options.players:
        raise ValueError(f"scores must have one entry for each of the {options.players} players")
    for score in position.scores or ():
        if score and not options.match:
            raise ValueError("scores belong to a match")
        whole_number("scores", score, 0, options.target - 1)
    for seat in position.last_card:
        if options.calls != "manual" or seat >= options.players or len(position.hands[seat]) != 1:
            raise ValueError(f"last_card needs manual calls, and seat {seat} holding one card")


def _place_the_rest(position: Position, options: Options) -> tuple[Bag, Bag]:
    """The stock and the discards. The first of them that is not given gets all the unnamed cards."""
    stock, discards = position.stock or [], position.discards or []
    named = [position.top, *stock, *discards, *(card for hand in position.hands for card in hand)]
    options.check_pack_has(named, "the position")
    rest = minus(options.in_force.deck, bag_of(named))
    if position.stock is None:
        return rest, bag_of(discards)
    if position.discards is not None and rest.kinds:
        raise ValueError(f"the position has no place for {' '.join(options.naming.copies_in(rest))}")
    return bag_of(stock), bag_of([*discards, *cards_in(rest)])


@lone_kernel
def _lay_out(
    tables: TableArray,
    top: int,
    suit: int,
    turn: int,
    debt: int,
    stock: Bag,
    in_order: np.ndarray,
    discards: Bag,
) -> None:
    table = tables[0]
    for seat in range(table.players):
        see_deal(table.seats[seat], size(table.seats[seat].hand))
    see_starter(table, top)
    table.suit, table.debt = suit, debt
    store(table.discards, discards)
    fill_stock(table, stock)
    table.stacked = len(in_order)
    for depth, card in enumerate(in_order):
        table.stock[len(in_order) - 1 - depth] = card
    restock(table)
    table.lead, table.winner = turn, NOBODY
    begin_turn(table, turn)
    table.legal = legal_moves(table)
