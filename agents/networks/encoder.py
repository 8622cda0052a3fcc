"""The fixed first stage of our networks: from what the mover knows to a description of each legal move.

Suits are interchangeable, and so are ordinary ranks. Describing a move by its suit's and its rank's
situation, and its card by its powers, lets one lesson serve every card and every rule set.

`encoder_layout.py` names the numbers. This is the compiled way to them, for training and for batches, which
works on one table's sets of cards. An exported file has only whole arrays of observations to work on, so it
carries the same sums in that form (`train/networks/encoder_graph.py`). A test holds the two together.
"""

import functools
from collections.abc import Callable
from typing import Annotated, Any, NamedTuple, cast

import numpy as np
from numpy.typing import NDArray

from ...engine.compiling.bits import bit, count, has, lowest
from ...engine.compiling.jit import hot_rule, kernel, rule
from ...engine.compiling.structs import Real, dtype_of, record_in
from ...engine.knowledge.features import (
    HOUSE_OBSERVATION,
    OBSERVATION,
    OBSERVATION_SIZE,
    BySuit,
    HouseObservation,
    Observation,
    seen_pile,
)
from ...engine.rules import cards as ids
from ...engine.rules.cards import OF_RANK, OF_SUIT, RANK, SUIT, in_slots
from ...engine.rules.house import CRAZY_EIGHTS
from ...engine.rules.table import MAX_CARDS, MAX_SEATS, Table, TableArray
from ...engine.tables import Observations, Rows
from .encoder_layout import (
    ABOUT_SUIT,
    HOUSE_MOVE,
    HOUSE_POSITION,
    HOUSE_SCALARS,
    KEY_SEATS,
    KINDS,
    PLAIN_MOVES,
    SCALARS,
    SMALL_HANDS,
    SMALL_PICK_UP,
    SMALL_STOCKS,
    SORTED_SUIT_FEATURES,
    HouseMove,
    HousePosition,
    Move,
    Position,
    Rank,
    Suit,
    layout_with,
    widths_in,
)

Floats = NDArray[np.float32]
Layout = np.dtype[Any]

NOT_QUITE = 0.99  # Keeps the chance of lacking a card above 0.
POINTS_WEIGHT = (ids.POINTS.clip(max=10) / 10).astype(np.float32)

_FIRST_SCALAR, _FIRST_HOUSE_SCALAR = SCALARS.start, HOUSE_SCALARS.start
_SUIT_SIZE, _HOUSE_POSITION_SIZE, _HOUSE_MOVE_SIZE = (
    layout.itemsize // 4 for layout in (ABOUT_SUIT, HOUSE_POSITION, HOUSE_MOVE)
)
_SMALL, _LARGE = 2, 6  # The kinds of pick-up.
_LOG = np.log(np.arange(MAX_CARDS + 1) + 1).astype(np.float32)  # Of one more than the index.
_LOG_TEN = np.float32(np.log(10))
_real = cast(
    Callable[[Any], float], np.float32
)  # Sums with Python's own floats would be in double precision.
_ZERO, _ONE, _NOT_QUITE = _real(0), _real(1), _real(NOT_QUITE)


class Shape(NamedTuple):
    """Which features a network reads. Standard Crazy Eights has one kind of special card."""

    kinds: int
    house: bool

    @classmethod
    def of(cls, game: str, feature_version: int) -> "Shape":
        return cls(1 if (game, feature_version) == ("crazy_eights", 1) else KINDS, feature_version > 1)

    @property
    def layouts(self) -> tuple[Layout, Layout, Layout | None]:
        """What `encode` takes: the records of a position, of a move, and of a position's house part."""
        return _layouts(self)

    @property
    def position_blocks(self) -> list[int]:
        """The widths of its parts. Another shape has the same parts, with more or fewer at their ends."""
        return [*widths_in(self.layouts[0]), _HOUSE_POSITION_SIZE * self.house]

    @property
    def move_blocks(self) -> list[int]:
        return [*widths_in(self.layouts[1]), _HOUSE_MOVE_SIZE * self.house]


@functools.cache
def _layouts(shape: Shape) -> tuple[Layout, Layout, Layout | None]:
    house = HOUSE_POSITION if shape.house else None
    return layout_with(shape.kinds, Position), layout_with(shape.kinds, Move), house


@functools.cache
def _widths(shape: Shape) -> tuple[int, int]:
    return sum(shape.position_blocks), sum(shape.move_blocks)


class Encoded(NamedTuple):
    positions: Any  # One row a decision.
    moves: Any  # One row a legal move, in order of decision,
    decision: Any  # with its decision's row
    action: Any  # and its action id.


class _Cards(NamedTuple):
    """Sets of cards, as the mover knows them."""

    hand: int
    unseen: int
    plain: int
    special: Any  # By kind.
    ranks: int  # Those of the hand's plain cards, as 13 bits,
    pairs: int  # and those that it holds twice or more.


class _Sums:
    """What the descriptions of one decision share."""

    suits: Annotated[list[Suit], (ABOUT_SUIT, 4)]
    they_lack_wild: Real
    suspected: BySuit
    suspected_lack: BySuit
    suspected_lack_wild: Real


_SUMS = dtype_of(_Sums)
SCRATCH_SIZE = _SUMS.itemsize // 4


def encoded(tables: TableArray, rows: Rows, observations: Observations, shape: Shape) -> Encoded:
    """The decisions at `rows`, whose observations come in the same order."""
    (position_width, move_width), moves = _widths(shape), _count_moves(tables, rows)
    out = Encoded(
        np.empty((len(rows), position_width), np.float32),
        np.empty((moves, move_width), np.float32),
        np.empty(moves, np.int64),
        np.empty(moves, np.int64),
    )
    _encode_rows(tables, rows, observations, *shape.layouts, np.empty(SCRATCH_SIZE, np.float32), *out)
    return out


@kernel
def _count_moves(tables: TableArray, rows: Rows) -> int:
    total = 0
    for row in rows:
        total += count(tables[row].legal)
    return total


@kernel
def _encode_rows(
    tables: TableArray,
    rows: Rows,
    observations: Observations,
    position: Layout,
    move: Layout,
    house: Layout | None,
    scratch: Floats,
    positions: Floats,
    moves: Floats,
    decision: Rows,
    action: Rows,
) -> None:
    first = 0
    for index in range(len(rows)):
        table, numbers = tables[rows[index]], observations[index]
        encode(
            table, numbers, position, move, house, index, first, scratch, positions, moves, decision, action
        )
        first += count(table.legal)


@hot_rule
def encode(
    table: Table,
    numbers: Floats,
    position_layout: Layout,
    move_layout: Layout,
    house_layout: Layout | None,
    index: int,
    first_move: int,
    scratch: Floats,
    positions: Floats,
    moves: Floats,
    decision: Rows,
    action: Rows,
) -> None:
    """Describe one decision. It reads the observation, the rules and the mover's hand, and nothing hidden.

    It is compiled for each `Shape.layouts`, so a standard table never waits for the house part to compile.
    """
    seen, sums = record_in(numbers, 0, OBSERVATION), record_in(scratch, 0, _SUMS)
    cards, row = _cards_at(table), positions[index]
    sums.they_lack_wild = _lacks_all(seen.next_holds, table.rules.wild)
    for suit in range(4):
        _describe_suit(table, seen, cards, suit, sums.suits[suit])

    position = record_in(row, 0, position_layout)
    for place in range(len(position.scalars)):
        position.scalars[place] = numbers[_FIRST_SCALAR + place]
    _describe_seats(table, seen, position)
    _describe_cards(table, seen, cards, sums, position)
    _sort_suits(cards, scratch, position)
    if house_layout is not None:
        house = record_in(numbers, OBSERVATION_SIZE, HOUSE_OBSERVATION)
        ending = record_in(row, len(row) - _HOUSE_POSITION_SIZE, house_layout)
        for place in range(len(ending.scalars)):
            ending.scalars[place] = numbers[_FIRST_HOUSE_SCALAR + place]
        _sum_suspicion(table, house, sums)
        _describe_house(table, seen, house, cards, sums, ending)

    legal = table.legal
    for place in range(first_move, first_move + count(legal)):
        move, row = lowest(legal), moves[place]
        legal &= legal - 1
        decision[place], action[place] = index, move
        _describe_move(table, seen, cards, sums, move, record_in(row, 0, move_layout))
        if house_layout is not None:
            _describe_house_move(
                table, house, cards, sums, move, record_in(row, len(row) - _HOUSE_MOVE_SIZE, HOUSE_MOVE)
            )


@hot_rule
def _cards_at(table: Table) -> _Cards:
    rules, hand = table.rules, table.seats[table.turn].hand
    large, rest = 0, table.picks_up
    while rest:
        large |= bit(lowest(rest)) if rules.pick_up[lowest(rest)] > SMALL_PICK_UP else 0
        rest &= rest - 1
    names_only, small = rules.names_suit & ~rules.wild, table.picks_up & ~large
    special = rules.wild, names_only, small, rules.skip, rules.cover, rules.reverse, large, rules.cancels

    plain, pairs, ranks = ids.PACK & ~rules.wild, 0, 0
    for suit in range(4):
        held = (hand & plain) >> 13 * suit & 0x1FFF
        pairs |= ranks & held
        ranks |= held
    return _Cards(hand, table.deck & ~hand & ~seen_pile(table), plain, special, ranks, pairs)


@hot_rule
def _describe_suit(table: Table, seen: Observation, cards: _Cards, suit: int, out: Suit) -> None:
    theirs, lacks, my_weight, their_weight, answerable, previous = _ZERO, _ONE, _ZERO, _ZERO, _ZERO, _ZERO
    for rank in range(13):
        card = 13 * suit + rank
        is_plain, weight = _real(has(cards.plain, card)), _weight(table, cards, card)
        chance = seen.next_holds[card] * is_plain
        theirs += chance
        lacks *= _ONE - _NOT_QUITE * chance
        my_weight += seen.hand[card] * is_plain * weight
        their_weight += chance * weight
        answerable += chance * _real(has(cards.ranks, rank))
        previous += seen.previous_holds[card] * is_plain
    mine = cards.hand & cards.plain & OF_SUIT[suit]
    out.mine, out.have_any = _real(count(mine)) / _real(3), mine != 0
    out.unseen = count(cards.unseen & cards.plain & OF_SUIT[suit]) / 8
    out.theirs, out.they_lack = theirs / 2, lacks
    out.ways_out, out.in_force = count(mine >> 13 * suit & cards.pairs), seen.suit[suit]
    out.my_weight, out.their_weight, out.answerable = my_weight / 2, their_weight, answerable
    out.previous_seats, out.third_seats = previous / 2, seen.suit_lengths[4 + suit] * 5
    for rival in range(2):
        out.named[rival] = seen.named_suits[4 * rival + suit]
        out.left[rival] = seen.left_suits[4 * rival + suit]


@hot_rule
def _weight(table: Table, cards: _Cards, card: int) -> float:
    """What a card weighs, in points or in pick-ups."""
    if table.rules.game == CRAZY_EIGHTS:
        return POINTS_WEIGHT[card]
    return _real(has(cards.special[_SMALL], card) + 2 * has(cards.special[_LARGE], card))


@hot_rule
def _lacks_all(chances: Any, cards: int) -> float:
    lacks, slots = _ONE, in_slots(cards)
    while slots:
        lacks *= _ONE - _NOT_QUITE * chances[lowest(slots)]
        slots &= slots - 1
    return lacks


@hot_rule
def _describe_seats(table: Table, seen: Observation, out: Position) -> None:
    for place in range(4):
        out.seated[place], out.scores[place] = seen.seated[2 + place], seen.scores[place] * 2
    for place in range(MAX_SEATS):
        out.hand_sizes[place] = seen.hand_sizes[place]
    nearest_rival = seen.hand_sizes[1]
    for place in range(2, table.players):
        nearest_rival = min(nearest_rival, seen.hand_sizes[place])
    sizes = seen.hand_sizes[0], seen.hand_sizes[1], nearest_rival
    for place in range(KEY_SEATS):
        cards = int(sizes[place] * 10 + 0.5)
        out.log_sizes[place] = _LOG[cards] - _LOG_TEN
        for step in range(len(SMALL_HANDS)):
            out.small_hands[step, place] = cards <= SMALL_HANDS[step]


@hot_rule
def _describe_cards(table: Table, seen: Observation, cards: _Cards, sums: _Sums, out: Position) -> None:
    for kind in range(len(out.mine)):
        special = cards.special[kind]
        out.top_rank_has[kind] = special & OF_RANK[RANK[table.top]] != 0
        out.mine[kind], out.have_any[kind] = count(cards.hand & special), cards.hand & special != 0
        out.unseen[kind] = count(cards.unseen & special) / 2
        out.they_lack[kind] = _lacks_all(seen.next_holds, special) if kind else sums.they_lack_wild
        out.mine_in_suit[kind] = count(cards.hand & special & OF_SUIT[table.suit])
    weight = _ZERO
    for suit in range(4):
        weight += sums.suits[suit].my_weight
    out.ranks, out.pairs, out.weight = count(cards.ranks) / 4, count(cards.pairs) / 4, weight / 2
    out.suit = sums.suits[table.suit]


@hot_rule
def _sort_suits(cards: _Cards, scratch: Floats, out: Position) -> None:
    """Longest first, in an order that does not depend on their names. `scratch` begins with their numbers."""
    for suit in range(4):
        place = 0
        for other in range(4):
            place += _length(cards, other) > _length(cards, suit)
        for feature in range(SORTED_SUIT_FEATURES):
            out.longest_first[feature, place] = scratch[_SUIT_SIZE * suit + feature]


@hot_rule
def _length(cards: _Cards, suit: int) -> int:
    """Cards held, then few cards unseen, then the suit's place, so that no two are equal."""
    of_suit = cards.plain & OF_SUIT[suit]
    return 1024 * count(cards.hand & of_suit) - 64 * count(cards.unseen & of_suit) - suit


@hot_rule
def _describe_move(table: Table, seen: Observation, cards: _Cards, sums: _Sums, move: int, out: Move) -> None:
    """What the move is, the suit and the rank that it leaves on the pile, and what may answer those."""
    suit, rank = _left_by(table, move)
    for kind in range(len(out.lays)):
        out.lays[kind] = has(cards.special[kind], move)
        out.mine_in_suit[kind] = count(cards.hand & cards.special[kind] & OF_SUIT[suit])
    out.weight = _weight(table, cards, move) if ids.is_card(move) else _ZERO
    out.is_suit = has(ids.SUIT_MOVES, move)
    for place in range(len(PLAIN_MOVES)):
        out.is_plain_move[place] = move == PLAIN_MOVES[place]
    out.suit = sums.suits[suit]

    they_lack_rank = _describe_rank(seen, cards, sums, rank, out.rank)
    stuck = sums.suits[suit].they_lack * sums.they_lack_wild * they_lack_rank
    replies = count(cards.unseen & (OF_SUIT[suit] | table.rules.wild))
    replies += count(cards.unseen & cards.plain & OF_RANK[rank])
    log_draws = _LOG[count(cards.unseen & cards.plain)] - _LOG[replies]
    out.stuck, out.replies = stuck, _real(replies) / _real(10)
    out.log_draws, out.stuck_draws = log_draws, stuck * log_draws


@hot_rule
def _describe_rank(seen: Observation, cards: _Cards, sums: _Sums, rank: int, out: Rank) -> float:
    """Return the chance that they lack it."""
    of_rank = OF_RANK[rank] & cards.plain
    theirs, lacks, leads_to, hurts, ways_in = _ZERO, _ONE, _ZERO, _ZERO, _ZERO
    for suit in range(4):
        card, about = 13 * suit + rank, sums.suits[suit]
        is_there = _real(has(of_rank, card))
        chance, held = seen.next_holds[card] * is_there, seen.hand[card] * is_there
        theirs += chance
        lacks *= _ONE - _NOT_QUITE * chance
        leads_to += held * about.mine
        hurts += held * about.they_lack
        ways_in += chance * (_ONE - about.have_any)
    mine = count(cards.hand & of_rank)
    out.mine, out.have_pair, out.unseen = mine / 2, mine > 1, count(cards.unseen & of_rank) / 2
    out.theirs, out.leads_to, out.hurts, out.ways_in = theirs, leads_to * _real(0.75), hurts, ways_in
    return lacks


@hot_rule
def _left_by(table: Table, move: int) -> tuple[int, int]:
    """The suit in force and the top card's rank after a move."""
    if has(ids.SUIT_MOVES, move):
        return move - ids.FIRST_SUIT_MOVE, RANK[table.top]
    if not ids.is_card(move):
        return table.suit + 0, RANK[table.top]
    return SUIT[move] if has(ids.PACK, move) else table.suit + 0, RANK[move]


@rule
def _sum_suspicion(table: Table, house: HouseObservation, sums: _Sums) -> None:
    for suit in range(4):
        expected, lacks = _ZERO, _ONE
        for card in range(13 * suit, 13 * suit + 13):
            chance = house.next_suspected[card] * (_ONE - house.wild[card])
            expected += chance
            lacks *= _ONE - _NOT_QUITE * chance
        sums.suspected[suit], sums.suspected_lack[suit] = expected / 2, lacks
    sums.suspected_lack_wild = _lacks_all(house.next_suspected, table.rules.wild)


@rule
def _describe_house(
    table: Table, seen: Observation, house: HouseObservation, cards: _Cards, sums: _Sums, out: HousePosition
) -> None:
    for kind in range(KINDS):
        out.in_pack[kind] = count(cards.special[kind]) / 4
    stock = int(seen.stock * MAX_CARDS + 0.5)
    for step in range(len(SMALL_STOCKS)):
        out.small_stock[step] = stock <= SMALL_STOCKS[step]

    my_points = their_points = my_pick_ups = their_pick_ups = _ZERO
    for slot in range(MAX_CARDS):
        points = _real(ids.POINTS[ids.CARD_IN_SLOT[slot]])
        my_points += seen.hand[slot] * points
        their_points += seen.next_holds[slot] * points
        my_pick_ups += seen.hand[slot] * house.pick_up[slot]
        their_pick_ups += seen.next_holds[slot] * house.pick_up[slot]
    out.more_points = (my_points - their_points) / (my_points + their_points + _ONE)
    out.my_pick_ups, out.their_pick_ups = min(my_pick_ups, 3), min(their_pick_ups, 3)
    out.pack_size, out.in_debt = count(table.deck) / MAX_CARDS, seen.debt > 0
    out.silent_wilds = count(table.rules.wild & ~table.rules.names_suit) / 4
    out.log_legal_cards = _LOG[count(table.legal & ids.CARDS)]
    out.suspected, out.suspected_lack = sums.suspected[table.suit], sums.suspected_lack[table.suit]
    out.suspected_lack_wild = sums.suspected_lack_wild


@hot_rule
def _describe_house_move(
    table: Table, house: HouseObservation, cards: _Cards, sums: _Sums, move: int, out: HouseMove
) -> None:
    suit, rank = _left_by(table, move)
    lacks_rank = _lacks_all(house.next_suspected, OF_RANK[rank] & ~table.rules.wild)
    out.pick_up = min(house.pick_up[lowest(in_slots(bit(move)))] * 2, 3) if ids.is_card(move) else _ZERO
    out.names_suit, out.is_pass = has(table.rules.names_suit, move), move == ids.PASS
    out.suspected, out.suspected_lack = sums.suspected[suit], sums.suspected_lack[suit]
    out.suspected_lack_rank = lacks_rank
    out.suspected_stuck = sums.suspected_lack[suit] * sums.suspected_lack_wild * lacks_rank
    out.mine_of_rank = min(count(cards.hand & OF_RANK[rank]), 3) / 2
