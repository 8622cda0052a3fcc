"""The fixed first stage of our networks: from what the mover knows to a description of each legal move.

Suits are interchangeable, and so are ordinary ranks. Describing a move by its suit's and its rank's
situation, and its card by its powers, lets one lesson serve every card and every rule set.

This is the compiled form, for training and for batches. An exported file carries the same sums in its graph
(`train/encoder_graph.py`), and a test holds the two together.
"""

from typing import Annotated, Any, NamedTuple, cast

import numpy as np
from numpy.typing import NDArray

from ..engine.compiling.bits import bit, count, has, lowest
from ..engine.compiling.jit import hot_rule, kernel, rule
from ..engine.compiling.structs import Real, dtype_of, record_in
from ..engine.knowledge.features import (
    FEATURES,
    HOUSE_FEATURES,
    HOUSE_OBSERVATION,
    OBSERVATION,
    OBSERVATION_SIZE,
    Observation,
    seen_pile,
)
from ..engine.rules import cards as ids
from ..engine.rules.cards import OF_RANK, OF_SUIT, RANK, SUIT, in_slots
from ..engine.rules.house import CRAZY_EIGHTS
from ..engine.rules.table import MAX_CARDS, MAX_SEATS, Table, TableArray
from ..engine.tables import Observations, Rows

Floats = NDArray[np.float32]

KINDS = 8  # Of special card: wild, names a suit, small pick-up, skip, cover, reverse, large pick-up, cancels.
SMALL_PICK_UP = 3
SMALL_HANDS = (1, 2, 3, 5)
SMALL_STOCKS = (0, 1, 2, 5)
SORTED_SUIT_FEATURES = 8
NOT_QUITE = 0.99  # Keeps the chance of lacking a card above 0.
PLAIN_MOVES = (ids.DRAW, ids.END, ids.CALL_LAST_CARD, ids.CALL_CARDS, ids.CALL_NONE)
SCALARS = slice(FEATURES["stock"].start, FEATURES["missing"].stop)
HOUSE_SCALARS = slice(HOUSE_FEATURES["black_jack"].start, HOUSE_FEATURES["passes"].stop)
TO_MOVE = FEATURES["to_move"].start - SCALARS.start  # Among a position's features.

POINTS_WEIGHT = (ids.POINTS.clip(max=10) / 10).astype(np.float32)
_SCALARS, _HOUSE_SCALARS = ((part.start, part.stop) for part in (SCALARS, HOUSE_SCALARS))
_SUIT_FEATURES = 16  # Before those by kind.
_LOG = np.log(np.arange(MAX_CARDS + 1) + 1).astype(np.float32)  # Of one more than the index.
_LOG_TEN = np.float32(np.log(10))
_ZERO, _ONE, _NOT_QUITE = cast(tuple[float, ...], (np.float32(0), np.float32(1), np.float32(NOT_QUITE)))


class Shape(NamedTuple):
    """Which features a network reads. Standard Crazy Eights has one kind of special card."""

    kinds: int
    house: bool

    @classmethod
    def of(cls, game: str, feature_version: int) -> "Shape":
        return cls(1 if (game, feature_version) == ("crazy_eights", 1) else KINDS, feature_version > 1)

    @property
    def position_blocks(self) -> list[int]:
        """The widths of its parts. Another shape has the same parts, with more or fewer at their ends."""
        return [47, *[self.kinds] * 5, 19, self.kinds, 32, 36 * self.house]

    @property
    def move_blocks(self) -> list[int]:
        return [self.kinds, 23, self.kinds, 11, 8 * self.house]


class Encoded(NamedTuple):
    positions: Any  # One row a decision.
    moves: Any  # One row a legal move, in order of decision,
    decision: Any  # with its decision's row
    action: Any  # and its action id.


class _Sums:
    """What the descriptions of one decision share. Sums by suit leave the wild cards out."""

    suits: Annotated[Any, (np.float32, (4, _SUIT_FEATURES + KINDS))]
    suspected: Annotated[Any, (np.float32, 4)]  # Cards expected in the next hand,
    suspected_lacks: Annotated[Any, (np.float32, 4)]  # and the chance of none.
    lacks_wild: Real
    suspected_lacks_wild: Real


SUMS = dtype_of(_Sums)
_MINE, _HOLD, _UNSEEN, _THEIRS, _LACKS = range(5)  # Columns of `suits`.


def encoded(tables: TableArray, rows: Rows, observations: Observations, shape: Shape) -> Encoded:
    """The decisions at `rows`, whose observations come in the same order."""
    widths = sum(shape.position_blocks), sum(shape.move_blocks)
    return Encoded(*_encode_rows(tables, rows, observations, shape.kinds, *widths))


@kernel
def _encode_rows(
    tables: TableArray,
    rows: Rows,
    observations: Observations,
    kinds: int,
    position_width: int,
    move_width: int,
) -> tuple[Floats, Floats, Rows, Rows]:
    total = 0
    for row in rows:
        total += count(tables[row].legal)
    positions, moves = (
        np.empty((len(rows), position_width), np.float32),
        np.empty((total, move_width), np.float32),
    )
    decision, action = np.empty(total, np.int64), np.empty(total, np.int64)
    scratch, first = np.empty(SCRATCH_SIZE, np.float32), 0
    for index, row in enumerate(rows):
        encode(
            tables[row], observations[index], kinds, index, first, scratch, positions, moves, decision, action
        )
        first += count(tables[row].legal)
    return positions, moves, decision, action


SCRATCH_SIZE = SUMS.itemsize // 4


@hot_rule
def encode(
    table: Table,
    numbers: Floats,
    kinds: int,
    index: int,
    first_move: int,
    scratch: Floats,
    positions: Floats,
    moves: Floats,
    decision: Rows,
    action: Rows,
) -> None:
    """Describe one decision. It reads the observation, the rules and the mover's hand, and nothing hidden."""
    seen, sums = record_in(numbers, 0, OBSERVATION), record_in(scratch, 0, SUMS)
    hand = table.seats[table.turn].hand
    unseen = table.deck & ~hand & ~seen_pile(table)
    is_house = len(numbers) > OBSERVATION_SIZE
    special = _special_cards(table)

    pairs, ranks = _describe_suits(table, seen, hand, unseen, special, kinds, sums)
    end = _describe_position(
        table, numbers, hand, unseen, special, kinds, pairs, ranks, sums, positions[index]
    )
    if is_house:
        _describe_house(table, numbers, hand, special, sums, positions[index], end)

    legal = table.legal
    for place in range(first_move, first_move + count(legal)):
        move = lowest(legal)
        legal &= legal - 1
        decision[place], action[place] = index, move
        end = _describe_move(table, seen, hand, unseen, special, kinds, sums, move, moves[place])
        if is_house:
            _describe_house_move(table, numbers, sums, move, moves[place], end)


@hot_rule
def _special_cards(table: Table) -> Any:
    rules, large, rest = table.rules, 0, table.picks_up
    while rest:
        large |= bit(lowest(rest)) if rules.pick_up[lowest(rest)] > SMALL_PICK_UP else 0
        rest &= rest - 1
    names_only, small = rules.names_suit & ~rules.wild, table.picks_up & ~large
    return rules.wild, names_only, small, rules.skip, rules.cover, rules.reverse, large, rules.cancels


@hot_rule
def _weight(table: Table, special: Any, card: int) -> np.float32:
    """What a card weighs, in points or in pick-ups."""
    if table.rules.game == CRAZY_EIGHTS:
        return POINTS_WEIGHT[card]
    return np.float32(has(special[2], card) + 2 * has(special[6], card))


@hot_rule
def _lacks_all(chances: Any, cards: int) -> float:
    lacks, slots = _ONE, in_slots(cards)
    while slots:
        lacks *= _ONE - _NOT_QUITE * chances[lowest(slots)]
        slots &= slots - 1
    return lacks


@hot_rule
def _describe_suits(
    table: Table, seen: Observation, hand: int, unseen: int, special: Any, kinds: int, sums: _Sums
) -> tuple[int, int]:
    """Return the ranks that the hand holds twice or more, and those that it holds at all, as 13 bits each."""
    plain = ids.PACK & ~table.rules.wild
    pairs = ranks = 0
    for suit in range(4):
        held = (hand & plain) >> 13 * suit & 0x1FFF
        pairs |= ranks & held
        ranks |= held

    for suit in range(4):
        mine, out = hand & plain & OF_SUIT[suit], sums.suits[suit]
        theirs, lacks, my_weight, their_weight, answerable, previous = _ZERO, _ONE, _ZERO, _ZERO, _ZERO, _ZERO
        for rank in range(13):
            card = 13 * suit + rank
            is_plain, weight = np.float32(has(plain, card)), _weight(table, special, card)
            chance = seen.next_holds[card] * is_plain
            theirs += chance
            lacks *= _ONE - _NOT_QUITE * chance
            my_weight += seen.hand[card] * is_plain * weight
            their_weight += chance * weight
            answerable += chance * np.float32(has(ranks, rank))
            previous += seen.previous_holds[card] * is_plain
        out[_MINE], out[_HOLD] = np.float32(count(mine)) / np.float32(3), mine != 0
        out[_UNSEEN], out[_THEIRS], out[_LACKS] = count(unseen & plain & OF_SUIT[suit]) / 8, theirs / 2, lacks
        out[5] = count(mine >> 13 * suit & pairs)  # My ways out of the suit.
        out[6], out[7], out[8] = seen.suit[suit], my_weight / 2, their_weight
        out[9] = answerable  # Their cards that I could answer by rank.
        out[10], out[11] = previous / 2, seen.suit_lengths[4 + suit] * 5
        out[12], out[13] = seen.named_suits[suit], seen.named_suits[4 + suit]
        out[14], out[15] = seen.left_suits[suit], seen.left_suits[4 + suit]
        for kind in range(kinds):
            out[_SUIT_FEATURES + kind] = count(hand & special[kind] & OF_SUIT[suit])
    sums.lacks_wild = _lacks_all(seen.next_holds, table.rules.wild)
    return pairs, ranks


@hot_rule
def _describe_position(
    table: Table,
    numbers: Floats,
    hand: int,
    unseen: int,
    special: Any,
    kinds: int,
    pairs: int,
    ranks: int,
    sums: _Sums,
    out: Floats,
) -> int:
    seen = record_in(numbers, 0, OBSERVATION)
    at = _copy(out, 0, numbers, _SCALARS[0], _SCALARS[1])
    at = _copy(out, at, seen.seated, 2, MAX_SEATS)
    at = _copy(out, at, seen.hand_sizes, 0, MAX_SEATS)
    nearest_rival = seen.hand_sizes[1]
    for place in range(2, table.players):
        nearest_rival = min(nearest_rival, seen.hand_sizes[place])
    for place, size in enumerate((seen.hand_sizes[0], seen.hand_sizes[1], nearest_rival)):
        cards = int(size * 10 + 0.5)
        out[at + place] = _LOG[cards] - _LOG_TEN
        for step, small in enumerate(SMALL_HANDS):
            out[at + 3 + 3 * step + place] = cards <= small
    at += 15
    for place in range(4):
        out[at + place] = seen.scores[place] * 2
    at += 4

    for kind in range(kinds):
        cards = special[kind]
        out[at + kind] = cards & OF_RANK[RANK[table.top]] != 0
        out[at + kinds + kind] = count(hand & cards)
        out[at + 2 * kinds + kind] = hand & cards != 0
        out[at + 3 * kinds + kind] = count(unseen & cards) / 2
        out[at + 4 * kinds + kind] = _lacks_all(seen.next_holds, cards) if kind else sums.lacks_wild
    at += 5 * kinds
    suits = sums.suits
    out[at], out[at + 1] = count(ranks) / 4, count(pairs) / 4
    out[at + 2] = (suits[0, 7] + suits[1, 7] + suits[2, 7] + suits[3, 7]) / 2
    at = _copy(out, at + 3, suits[table.suit], 0, _SUIT_FEATURES + kinds)

    # The suits longest first, in an order that does not depend on their names.
    plain = ~table.rules.wild
    lengths = (
        _length(hand, unseen, plain, 0),
        _length(hand, unseen, plain, 1),
        _length(hand, unseen, plain, 2),
        _length(hand, unseen, plain, 3),
    )
    for suit in range(4):
        place = 0
        for other in range(4):
            place += lengths[other] > lengths[suit]
        for feature in range(SORTED_SUIT_FEATURES):
            out[at + 4 * feature + place] = suits[suit, feature]
    return at + 4 * SORTED_SUIT_FEATURES


@hot_rule
def _length(hand: int, unseen: int, plain: int, suit: int) -> int:
    """Cards held, then few cards unseen, then the suit's place, so that no two are equal."""
    return 1024 * count(hand & plain & OF_SUIT[suit]) - 64 * count(unseen & plain & OF_SUIT[suit]) - suit


@hot_rule
def _describe_move(
    table: Table,
    seen: Observation,
    hand: int,
    unseen: int,
    special: Any,
    kinds: int,
    sums: _Sums,
    move: int,
    out: Floats,
) -> int:
    """What the move is, the suit and the rank that it leaves on the pile, and what may answer those."""
    for kind in range(kinds):
        out[kind] = has(special[kind], move)
    out[kinds] = _weight(table, special, move) if ids.is_card(move) else _ZERO
    out[kinds + 1] = has(ids.SUIT_MOVES, move)
    for place, plain_move in enumerate(PLAIN_MOVES):
        out[kinds + 2 + place] = move == plain_move
    suit, rank = _left_by(table, move)
    at = _copy(out, kinds + 7, sums.suits[suit], 0, _SUIT_FEATURES + kinds)

    plain = ids.PACK & ~table.rules.wild
    of_rank = OF_RANK[rank] & plain
    theirs, lacks, leads_to, hurts, ways_in = _ZERO, _ONE, _ZERO, _ZERO, _ZERO
    for each in range(4):
        card, about = 13 * each + rank, sums.suits[each]
        is_there = np.float32(has(of_rank, card))
        chance, held = seen.next_holds[card] * is_there, seen.hand[card] * is_there
        theirs += chance
        lacks *= _ONE - _NOT_QUITE * chance
        leads_to += held * about[_MINE]  # How long the suits are that my cards of it lead to,
        hurts += held * about[_LACKS]  # and how much those would hurt.
        ways_in += chance * (_ONE - about[_HOLD])  # Their ways into suits that I lack.
    mine = count(hand & of_rank)
    out[at], out[at + 1], out[at + 2], out[at + 3] = mine / 2, mine > 1, count(unseen & of_rank) / 2, theirs
    out[at + 4], out[at + 5], out[at + 6] = leads_to * np.float32(0.75), hurts, ways_in

    stuck = sums.suits[suit, _LACKS] * sums.lacks_wild * lacks
    replies = count(unseen & (OF_SUIT[suit] | table.rules.wild)) + count(unseen & of_rank)
    log_draws = _LOG[count(unseen & plain)] - _LOG[replies]
    out[at + 7], out[at + 8] = stuck, np.float32(replies) / np.float32(10)
    out[at + 9], out[at + 10] = log_draws, stuck * log_draws
    return at + 11


@hot_rule
def _left_by(table: Table, move: int) -> tuple[int, int]:
    """The suit in force and the top card's rank after a move."""
    if has(ids.SUIT_MOVES, move):
        return move - ids.FIRST_SUIT_MOVE, RANK[table.top]
    if not ids.is_card(move):
        return table.suit + 0, RANK[table.top]
    return SUIT[move] if has(ids.PACK, move) else table.suit + 0, RANK[move]


@rule
def _describe_house(
    table: Table, numbers: Floats, hand: int, special: Any, sums: _Sums, out: Floats, at: int
) -> None:
    seen, house = record_in(numbers, 0, OBSERVATION), record_in(numbers, OBSERVATION_SIZE, HOUSE_OBSERVATION)
    for suit in range(4):
        expected, lacks = _ZERO, _ONE
        for card in range(13 * suit, 13 * suit + 13):
            chance = house.next_suspected[card] * (_ONE - house.wild[card])
            expected += chance
            lacks *= _ONE - _NOT_QUITE * chance
        sums.suspected[suit], sums.suspected_lacks[suit] = expected / 2, lacks
    sums.suspected_lacks_wild = _lacks_all(house.next_suspected, table.rules.wild)

    at = _copy(out, at, numbers, _HOUSE_SCALARS[0], _HOUSE_SCALARS[1])
    for kind in range(KINDS):
        out[at + kind] = count(special[kind]) / 4
    at += KINDS
    stock = int(seen.stock * MAX_CARDS + 0.5)
    for step, small in enumerate(SMALL_STOCKS):
        out[at + step] = stock <= small
    at += len(SMALL_STOCKS)

    my_points = their_points = my_pick_ups = their_pick_ups = _ZERO
    for slot in range(MAX_CARDS):
        points = np.float32(ids.POINTS[ids.CARD_IN_SLOT[slot]])
        my_points += seen.hand[slot] * points
        their_points += seen.next_holds[slot] * points
        my_pick_ups += seen.hand[slot] * house.pick_up[slot]
        their_pick_ups += seen.next_holds[slot] * house.pick_up[slot]
    out[at] = (my_points - their_points) / (my_points + their_points + _ONE)  # Who wins a blocked hand.
    out[at + 1], out[at + 2] = min(my_pick_ups, 3), min(their_pick_ups, 3)
    out[at + 3], out[at + 4] = count(table.deck) / MAX_CARDS, seen.debt > 0
    out[at + 5] = count(table.rules.wild & ~table.rules.names_suit) / 4
    out[at + 6] = _LOG[count(table.legal & ids.CARDS)]
    out[at + 7], out[at + 8] = sums.suspected[table.suit], sums.suspected_lacks[table.suit]
    out[at + 9] = sums.suspected_lacks_wild


@hot_rule
def _describe_house_move(table: Table, numbers: Floats, sums: _Sums, move: int, out: Floats, at: int) -> None:
    house = record_in(numbers, OBSERVATION_SIZE, HOUSE_OBSERVATION)
    suit, rank = _left_by(table, move)
    lacks_rank = _lacks_all(house.next_suspected, OF_RANK[rank] & ~table.rules.wild)
    out[at] = min(house.pick_up[move] * 2, 3) if has(ids.PACK, move) else _ZERO
    out[at + 1], out[at + 2] = has(table.rules.names_suit, move), move == ids.PASS
    out[at + 3], out[at + 4], out[at + 5] = sums.suspected[suit], sums.suspected_lacks[suit], lacks_rank
    out[at + 6] = sums.suspected_lacks[suit] * sums.suspected_lacks_wild * lacks_rank
    out[at + 7] = min(count(table.seats[table.turn].hand & OF_RANK[rank]), 3) / 2  # Wild ones too.


@hot_rule
def _copy(out: Floats, at: int, source: Any, first: int, stop: int) -> int:
    """Return where the next feature goes."""
    for place in range(stop - first):
        out[np.uint64(at + place)] = source[
            np.uint64(first + place)
        ]  # Unsigned, so that it needs no wrapping.
    return at + stop - first
