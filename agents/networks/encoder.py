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
from ...engine.compiling.structs import Real, dtype_of, record_in, scratch
from ...engine.cpu import prefetch_table
from ...engine.knowledge.features import (
    observe_basics,
    observe_further_flags,
    observe_house,
    progress,
    seat_at,
    slot_of,
    unseen_by,
    write_copies,
)
from ...engine.knowledge.layout import (
    HOUSE_OBSERVATION,
    HOUSE_OBSERVATION_SIZE,
    OBSERVATION,
    OBSERVATION_SIZE,
    ByCard,
    BySuit,
    HouseObservation,
    Observation,
)
from ...engine.rules import cards as ids
from ...engine.rules.bags import MOST_COPIES, Bag, copies, loaded, size, size_in
from ...engine.rules.cards import CARD_IN_SLOT, CARD_SLOTS, OF_RANK, OF_SUIT, RANK, SUIT, in_slots
from ...engine.rules.options import SEATS_SHOWN
from ...engine.rules.table import MAX_CARDS, Table, TableArray
from ...engine.rules.variants import variant_of
from ...engine.tables import Rows
from .encoder_layout import (
    ABOUT_SUIT,
    FURTHER_MOVE,
    FURTHER_POSITION,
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
    FurtherMove,
    FurtherPosition,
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
USUAL_POINTS = np.array(variant_of("crazy_eights").points, np.int8)
"""What a network takes the cards to count, unless its version shows their points."""

_FIRST_SCALAR, _FIRST_HOUSE_SCALAR = SCALARS.start, HOUSE_SCALARS.start
_SUIT_SIZE, _HOUSE_POSITION_SIZE, _HOUSE_MOVE_SIZE, _FURTHER_POSITION_SIZE, _FURTHER_MOVE_SIZE = (
    layout.itemsize // 4
    for layout in (ABOUT_SUIT, HOUSE_POSITION, HOUSE_MOVE, FURTHER_POSITION, FURTHER_MOVE)
)
_SMALL, _LARGE = 2, 6  # The kinds of pick-up.
_LOG = np.log(np.arange(2 * MAX_CARDS) + 1).astype(np.float32)  # Of one more than the index.
_WEIGHT_OF_POINTS = (np.arange(128).clip(max=10) / 10).astype(np.float32)
_LOG_TEN = np.float32(np.log(10))
_real = cast(
    Callable[[Any], float], np.float32
)  # Sums with Python's own floats would be in double precision.
_ZERO, _ONE, _NOT_QUITE = _real(0), _real(1), _real(NOT_QUITE)


class Shape(NamedTuple):
    """Which features a network reads. Standard Crazy Eights has one kind of special card."""

    kinds: int
    version: int
    """Of the observation."""

    @classmethod
    def of(cls, game: str, feature_version: int) -> "Shape":
        return cls(1 if (game, feature_version) == ("crazy_eights", 1) else KINDS, feature_version)

    @property
    def house(self) -> bool:
        return self.version > 1

    @property
    def further(self) -> bool:
        return self.version > 2

    @property
    def layouts(self) -> tuple[Layout, Layout, Layout | None, Layout | None]:
        """What `encode` takes: the records of a position, of a move, and of a position's later parts."""
        return _layouts(self)

    @property
    def position_blocks(self) -> list[int]:
        """The widths of its parts. Another shape has the same parts, with more or fewer at their ends."""
        return [
            *widths_in(self.layouts[0]),
            _HOUSE_POSITION_SIZE * self.house,
            _FURTHER_POSITION_SIZE * self.further,
        ]

    @property
    def move_blocks(self) -> list[int]:
        return [*widths_in(self.layouts[1]), _HOUSE_MOVE_SIZE * self.house, _FURTHER_MOVE_SIZE * self.further]


@functools.cache
def _layouts(shape: Shape) -> tuple[Layout, Layout, Layout | None, Layout | None]:
    later = HOUSE_POSITION if shape.house else None, FURTHER_POSITION if shape.further else None
    return layout_with(shape.kinds, Position), layout_with(shape.kinds, Move), *later


@functools.cache
def _widths(shape: Shape) -> tuple[int, int]:
    return sum(shape.position_blocks), sum(shape.move_blocks)


class Encoded(NamedTuple):
    positions: Any  # One row a decision.
    moves: Any  # One row a legal move, in order of decision,
    decision: Any  # with its decision's row
    action: Any  # and its action id.


class _Cards(NamedTuple):
    """The cards as the mover knows them."""

    hand: Bag
    unseen: Bag
    plain: int
    special: Any  # By kind.
    ranks: int  # Those of the hand's plain cards, as 13 bits,
    pairs: int  # and those that it holds twice or more.
    knows_points: bool


class _Sums:
    """What the descriptions of one decision share."""

    suits: Annotated[list[Suit], (ABOUT_SUIT, 4)]
    they_lack_card: ByCard
    they_lack_wild: Real
    suspected_lack_card: ByCard
    suspected: BySuit
    suspected_lack: BySuit
    suspected_lack_wild: Real
    my_points: Real
    their_points: Real  # Expected.


_SUMS = dtype_of(_Sums)
_BY_CARD = np.dtype([("numbers", np.float32, CARD_SLOTS)])
_FIRST_SUM = HOUSE_OBSERVATION_SIZE
_WORKINGS = np.dtype([("numbers", np.float32, _FIRST_SUM + _SUMS.itemsize // 4)])
"""An observation of version 2, with the cards' powers left unwritten, and then the sums."""


def encoded(tables: TableArray, rows: Rows, shape: Shape) -> Encoded:
    """The decisions at `rows`."""
    (position_width, move_width), moves = _widths(shape), _count_moves(tables, rows)
    out = Encoded(
        np.empty((len(rows), position_width), np.float32),
        np.empty((moves, move_width), np.float32),
        np.empty(moves, np.int64),
        np.empty(moves, np.int64),
    )
    _encode_rows(tables, rows, *shape.layouts, *out)
    return out


@kernel
def _count_moves(tables: TableArray, rows: Rows) -> int:
    total = 0
    for index in range(len(rows)):
        total += count(tables[rows[index]].legal)
    return total


@kernel
def _encode_rows(
    tables: TableArray,
    rows: Rows,
    position: Layout,
    move: Layout,
    house: Layout | None,
    further: Layout | None,
    positions: Floats,
    moves: Floats,
    decision: Rows,
    action: Rows,
) -> None:
    first = 0
    for index in range(len(rows)):
        prefetch_table(tables, rows[min(index + 2, len(rows) - 1)])
        table = tables[rows[index]]
        encode(table, position, move, house, further, index, first, positions, moves, decision, action)
        first += count(table.legal)


@hot_rule
def encode(
    table: Table,
    position_layout: Layout,
    move_layout: Layout,
    house_layout: Layout | None,
    further_layout: Layout | None,
    index: int,
    first_move: int,
    positions: Floats,
    moves: Floats,
    decision: Rows,
    action: Rows,
) -> None:
    """Describe one decision. It reads the mover's observation and hand, and the rules, and nothing hidden.

    It makes as much of that observation as it needs, which is quicker than fetching one from memory.
    It is compiled for each `Shape.layouts`, so a standard table never waits for the house part to compile.
    """
    numbers = scratch(_WORKINGS).numbers
    seen, sums = record_in(numbers, 0, OBSERVATION), record_in(numbers, _FIRST_SUM, _SUMS)
    is_further = further_layout is not None
    cards, row = _cards_at(table, is_further), positions[index]
    observe_basics(table, table.turn, cards.unseen, seen)
    _chances_of_lacking(seen.next_holds, cards.unseen, sums.they_lack_card)
    sums.they_lack_wild = _lacks_all(sums.they_lack_card, table.rules.wild)
    for suit in range(4):
        _describe_suit(table, seen, cards, sums, suit)

    position = record_in(row, 0, position_layout)
    for place in range(len(position.scalars)):
        position.scalars[place] = numbers[_FIRST_SCALAR + place]
    _describe_seats(table, seen, position)
    _describe_cards(table, seen, cards, sums, position)
    _sort_suits(cards, numbers, position)
    if house_layout is not None:
        house = record_in(numbers, OBSERVATION_SIZE, HOUSE_OBSERVATION)
        observe_house(table, table.turn, cards.unseen, house)
        ending = record_in(
            row, len(row) - _HOUSE_POSITION_SIZE - _FURTHER_POSITION_SIZE * is_further, house_layout
        )
        for place in range(len(ending.scalars)):
            ending.scalars[place] = numbers[_FIRST_HOUSE_SCALAR + place]
        _sum_suspicion(table, house, cards, sums)
        _sum_points(table, seen, cards, sums)
        _describe_house(table, seen, cards, sums, ending)
    if further_layout is not None:
        _describe_further(
            table, seen, cards, sums, record_in(row, len(row) - _FURTHER_POSITION_SIZE, further_layout)
        )

    legal = table.legal
    for place in range(first_move, first_move + count(legal)):
        move, row = lowest(legal), moves[place]
        legal &= legal - 1
        decision[place], action[place] = index, move
        _describe_move(table, seen, cards, sums, move, record_in(row, 0, move_layout))
        if house_layout is not None:
            first = len(row) - _HOUSE_MOVE_SIZE - _FURTHER_MOVE_SIZE * is_further
            _describe_house_move(table, cards, sums, move, record_in(row, first, HOUSE_MOVE))
        if further_layout is not None:
            _describe_further_move(
                table, cards, move, record_in(row, len(row) - _FURTHER_MOVE_SIZE, FURTHER_MOVE)
            )


@hot_rule
def _cards_at(table: Table, knows_points: bool) -> _Cards:
    rules, hand = table.rules, loaded(table.seats[table.turn].hand)
    large, rest = 0, table.picks_up
    while rest:
        large |= bit(lowest(rest)) if rules.pick_up[lowest(rest)] > SMALL_PICK_UP else 0
        rest &= rest - 1
    names_only, small = rules.names_suit & ~rules.wild, table.picks_up & ~large
    special = rules.wild, names_only, small, table.skipping, rules.cover, rules.reverse, large, rules.cancels

    plain, pairs, ranks = ids.PACK & ~rules.wild, 0, 0
    for suit in range(4):
        held = (hand.kinds & plain) >> 13 * suit & 0x1FFF
        pairs |= held & (ranks | hand.seconds >> 13 * suit)
        ranks |= held
    return _Cards(hand, unseen_by(table, table.turn), plain, special, ranks, pairs, knows_points)


@hot_rule
def _describe_suit(table: Table, seen: Observation, cards: _Cards, sums: _Sums, suit: int) -> None:
    lacks, my_weight, their_weight, answerable = _ONE, _ZERO, _ZERO, _ZERO
    for rank in range(13):
        card = 13 * suit + rank
        if has(cards.plain, card):
            chance, weight = seen.next_holds[card], _weight(table, cards, card)
            lacks *= sums.they_lack_card[card]
            my_weight += seen.hand[card] * weight
            their_weight += chance * weight
            answerable += chance * _real(has(cards.ranks, rank))
    out, of_suit = sums.suits[suit], cards.plain & OF_SUIT[suit]
    out.mine, out.have_any = _real(size_in(cards.hand, of_suit)) / _real(3), cards.hand.kinds & of_suit != 0
    out.unseen = size_in(cards.unseen, of_suit) / 8
    out.theirs, out.they_lack = seen.suit_lengths[suit] * 5, lacks
    out.ways_out, out.in_force = size_in(cards.hand, of_suit & cards.pairs << 13 * suit), seen.suit[suit]
    out.my_weight, out.their_weight, out.answerable = my_weight / 2, their_weight, answerable
    out.previous_seats = seen.suit_lengths[4 * (min(table.players, SEATS_SHOWN) - 2) + suit] * 5
    out.third_seats = seen.suit_lengths[4 + suit] * 5
    for rival in range(2):
        out.named[rival] = seen.named_suits[4 * rival + suit]
        out.left[rival] = seen.left_suits[4 * rival + suit]


@hot_rule
def _weight(table: Table, cards: _Cards, card: int) -> float:
    """What a card weighs, in points or in pick-ups."""
    if table.is_scored:
        return _WEIGHT_OF_POINTS[_points(table, cards, card)]
    return _real(has(cards.special[_SMALL], card) + 2 * has(cards.special[_LARGE], card))


@hot_rule
def _points(table: Table, cards: _Cards, card: int) -> int:
    return table.rules.points[card] if cards.knows_points else USUAL_POINTS[card]


@hot_rule
def _chances_of_lacking(expected: ByCard, unseen: Bag, out: ByCard) -> None:
    """From the copies that a rival is expected to hold, by card. Each unseen copy has a chance of its own."""
    if not unseen.seconds:
        for slot in range(CARD_SLOTS):
            out[slot] = _ONE - _NOT_QUITE * expected[slot]
        return
    times = scratch(_BY_CARD).numbers
    write_copies(times, unseen)
    for slot in range(CARD_SLOTS):  # It has no branch, so the compiler does many at a time.
        lacks = one_escapes = _ONE - _NOT_QUITE * expected[slot] / max(times[slot], _ONE)
        for others in range(1, MOST_COPIES):
            lacks *= one_escapes if times[slot] > _real(others) else _ONE
        out[slot] = lacks


@hot_rule
def _lacks_all(by_card: ByCard, cards: int) -> float:
    lacks, slots = _ONE, in_slots(cards)
    while slots:
        lacks *= by_card[lowest(slots)]
        slots &= slots - 1
    return lacks


@hot_rule
def _total(by_card: ByCard, cards: int) -> float:
    total, slots = _ZERO, in_slots(cards)
    while slots:
        total += by_card[lowest(slots)]
        slots &= slots - 1
    return total


@hot_rule
def _describe_seats(table: Table, seen: Observation, out: Position) -> None:
    for place in range(4):
        out.seated[place], out.scores[place] = seen.seated[2 + place], seen.scores[place] * 2
    for place in range(SEATS_SHOWN):
        out.hand_sizes[place] = seen.hand_sizes[place]
    nearest_rival = seen.hand_sizes[1]
    for place in range(2, min(table.players, SEATS_SHOWN)):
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
        out.mine[kind], out.have_any[kind] = size_in(cards.hand, special), cards.hand.kinds & special != 0
        out.unseen[kind] = size_in(cards.unseen, special) / 2
        out.they_lack[kind] = _lacks_all(sums.they_lack_card, special) if kind else sums.they_lack_wild
        out.mine_in_suit[kind] = size_in(cards.hand, special & OF_SUIT[table.suit])
    weight = _ZERO
    for suit in range(4):
        weight += sums.suits[suit].my_weight
    out.ranks, out.pairs, out.weight = count(cards.ranks) / 4, count(cards.pairs) / 4, weight / 2
    out.suit = sums.suits[table.suit]


@hot_rule
def _sort_suits(cards: _Cards, numbers: Floats, out: Position) -> None:
    """Longest first, in an order that does not depend on their names. The sums begin with their numbers."""
    for suit in range(4):
        place = 0
        for other in range(4):
            place += _length(cards, other) > _length(cards, suit)
        for feature in range(SORTED_SUIT_FEATURES):
            out.longest_first[feature, place] = numbers[_FIRST_SUM + _SUIT_SIZE * suit + feature]


@hot_rule
def _length(cards: _Cards, suit: int) -> int:
    """Cards held, then few cards unseen, then the suit's place, so that no two are equal."""
    of_suit = cards.plain & OF_SUIT[suit]
    return 1024 * size_in(cards.hand, of_suit) - 64 * size_in(cards.unseen, of_suit) - suit


@hot_rule
def _describe_move(table: Table, seen: Observation, cards: _Cards, sums: _Sums, move: int, out: Move) -> None:
    """What the move is, the suit and the rank that it leaves on the pile, and what may answer those."""
    suit, rank = _left_by(table, move)
    for kind in range(len(out.lays)):
        out.lays[kind] = has(cards.special[kind], move)
        out.mine_in_suit[kind] = size_in(cards.hand, cards.special[kind] & OF_SUIT[suit])
    out.weight = _weight(table, cards, move) if ids.is_card(move) else _ZERO
    out.is_suit = has(ids.SUIT_MOVES, move)
    for place in range(len(PLAIN_MOVES)):
        out.is_plain_move[place] = move == PLAIN_MOVES[place]
    out.suit = sums.suits[suit]

    they_lack_rank = _describe_rank(seen, cards, sums, rank, out.rank)
    stuck = sums.suits[suit].they_lack * sums.they_lack_wild * they_lack_rank
    replies = size_in(cards.unseen, OF_SUIT[suit] | table.rules.wild)
    replies += size_in(cards.unseen, cards.plain & OF_RANK[rank])
    log_draws = _LOG[size_in(cards.unseen, cards.plain)] - _LOG[replies]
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
        lacks *= sums.they_lack_card[card] if is_there else _ONE
        leads_to += held * about.mine
        hurts += held * about.they_lack
        ways_in += chance * (_ONE - about.have_any)
    mine = size_in(cards.hand, of_rank)
    out.mine, out.have_pair, out.unseen = mine / 2, mine > 1, size_in(cards.unseen, of_rank) / 2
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
def _sum_suspicion(table: Table, house: HouseObservation, cards: _Cards, sums: _Sums) -> None:
    _chances_of_lacking(house.next_suspected, cards.unseen, sums.suspected_lack_card)
    for suit in range(4):
        expected, lacks = _ZERO, _ONE
        for card in range(13 * suit, 13 * suit + 13):
            if has(cards.plain, card):
                expected += house.next_suspected[card]
                lacks *= sums.suspected_lack_card[card]
        sums.suspected[suit], sums.suspected_lack[suit] = expected / 2, lacks
    sums.suspected_lack_wild = _lacks_all(sums.suspected_lack_card, table.rules.wild)


@hot_rule
def _sum_points(table: Table, seen: Observation, cards: _Cards, sums: _Sums) -> None:
    mine = theirs = _ZERO
    for slot in range(CARD_SLOTS):
        points = _real(_points(table, cards, CARD_IN_SLOT[slot]))
        mine += seen.hand[slot] * points
        theirs += seen.next_holds[slot] * points
    sums.my_points, sums.their_points = mine, theirs


@rule
def _describe_house(table: Table, seen: Observation, cards: _Cards, sums: _Sums, out: HousePosition) -> None:
    for kind in range(KINDS):
        out.in_pack[kind] = count(cards.special[kind]) / 4
    stock = int(seen.stock * CARD_SLOTS + 0.5)
    for step in range(len(SMALL_STOCKS)):
        out.small_stock[step] = stock <= SMALL_STOCKS[step]

    my_pick_ups = their_pick_ups = _ZERO
    rest = table.picks_up
    while rest:
        card, rest = lowest(rest), rest & rest - 1
        tens = _real(table.rules.pick_up[card]) / _real(10)
        my_pick_ups += seen.hand[slot_of(card)] * tens
        their_pick_ups += seen.next_holds[slot_of(card)] * tens
    out.more_points = (sums.my_points - sums.their_points) / (sums.my_points + sums.their_points + _ONE)
    out.my_pick_ups, out.their_pick_ups = min(my_pick_ups, 3), min(their_pick_ups, 3)
    out.pack_size, out.in_debt = size(table.deck) / CARD_SLOTS, seen.debt > 0
    out.silent_wilds = count(table.rules.wild & ~table.rules.names_suit) / 4
    out.log_legal_cards = _LOG[count(table.legal & ids.CARDS)]
    out.suspected, out.suspected_lack = sums.suspected[table.suit], sums.suspected_lack[table.suit]
    out.suspected_lack_wild = sums.suspected_lack_wild


@hot_rule
def _describe_house_move(table: Table, cards: _Cards, sums: _Sums, move: int, out: HouseMove) -> None:
    suit, rank = _left_by(table, move)
    lacks_rank = _lacks_all(sums.suspected_lack_card, OF_RANK[rank] & ~table.rules.wild)
    out.pick_up = min(_real(table.rules.pick_up[move]) / _real(5), 3) if ids.is_card(move) else _ZERO
    out.names_suit, out.is_pass = has(table.rules.names_suit, move), move == ids.PASS
    out.suspected, out.suspected_lack = sums.suspected[suit], sums.suspected_lack[suit]
    out.suspected_lack_rank = lacks_rank
    out.suspected_stuck = sums.suspected_lack[suit] * sums.suspected_lack_wild * lacks_rank
    out.mine_of_rank = min(size_in(cards.hand, OF_RANK[rank]), 3) / 2


@rule
def _describe_further(
    table: Table, seen: Observation, cards: _Cards, sums: _Sums, out: FurtherPosition
) -> None:
    rules = table.rules
    observe_further_flags(table, out)
    out.far_seats = max(table.players - SEATS_SHOWN, 0) / 4
    out.far_threat = out.far_score = 0.0
    for place in range(SEATS_SHOWN - 1, table.players - 1):
        player = table.seats[seat_at(table, table.turn, place)]
        out.far_threat = max(out.far_threat, 1 / max(player.held, 1))
        out.far_score = max(out.far_score, progress(table, player))

    out.my_barred = min(size_in(cards.hand, rules.cannot_finish), 4) / 2
    out.none_finishes = cards.hand.kinds & ~rules.cannot_finish == 0
    out.their_barred = _total(seen.next_holds, rules.cannot_finish) / max(seen.hand_sizes[1] * 10, 1)
    out.my_last_resorts = min(size_in(cards.hand, rules.last_resort), 2)
    out.my_stake = min(sums.my_points / table.target, 2) * seen.is_match
    out.their_stake = min(sums.their_points / table.target, 2) * seen.is_match


@hot_rule
def _describe_further_move(table: Table, cards: _Cards, move: int, out: FurtherMove) -> None:
    rules, lays = table.rules, ids.is_card(move)
    out.is_barred, out.is_last_resort = has(rules.cannot_finish, move), has(rules.last_resort, move)
    out.points = rules.points[move] / 50 if lays else 0.0
    out.spare_copies = copies(cards.hand, move) - 1 if lays else 0
    out.shuts_out_wilds = has(rules.wild, move) and not rules.wild_on_wild
    left = size(cards.hand) - 1
    finishers_left = size_in(cards.hand, ~rules.cannot_finish) - (not has(rules.cannot_finish, move))
    out.leaves_no_finisher = 1 / left if lays and left and not finishers_left else 0.0
