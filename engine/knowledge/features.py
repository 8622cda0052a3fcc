"""What one seat knows, as the numbers that a network reads. `layout.py` names them."""

from typing import Annotated, Any

import numpy as np
from numpy.typing import NDArray

from ..compiling.bits import bit, has, lowest
from ..compiling.jit import hot_rule
from ..compiling.structs import dtype_of, record_in, scratch
from ..compiling.vectors import copy_into, raise_bits, write_bits
from ..rules.bags import Bag, loaded, minus, one_each, size_in, with_one
from ..rules.cards import (
    CALLS,
    CARD_SLOTS,
    CARDS,
    DRAW,
    END,
    JOKER_1,
    JOKER_2,
    OF_SUIT,
    RANK,
    SUIT_MOVES,
    in_slots,
)
from ..rules.evidence import EVIDENCE, Evidence, forget
from ..rules.house import END_HAND, MATCHING, NO_LIMIT, NO_STACKING, RESHUFFLE, SAME_RANK
from ..rules.options import SEATS_SHOWN
from ..rules.table import GO_ON, MAX_CARDS, Seat, Table, seat_after
from ..rules.variants import GAMES
from .layout import (
    FURTHER_OBSERVATION,
    HOUSE_OBSERVATION,
    HOUSE_OBSERVATION_SIZE,
    NO_CALLS,
    NO_DEBT,
    NO_DIRECTION,
    NO_DISCARDS,
    NO_HISTORY,
    NO_SCORES,
    NO_STOCK,
    OBSERVATION,
    OBSERVATION_SIZE,
    ByCard,
    FurtherObservation,
    HouseObservation,
    Observation,
)

_BLACK_JACK, _UNO = GAMES.index("black_jack"), GAMES.index("uno")

# Lookups, which are quicker than division.
_TENTHS, _OF_A_PACK = ((np.arange(MAX_CARDS + 1) / whole).astype(np.float32) for whole in (10, CARD_SLOTS))


class _Holding:
    """What a rival is expected to hold.

    It is summed in scratch, since reading an observation back waits for all that was written to it.
    """

    copies: ByCard
    suit_lengths: Annotated[list[Any], (np.float32, 4)]


_HOLDING = dtype_of(_Holding)


@hot_rule
def observe(table: Table, seat: int, numbers: NDArray[np.float32]) -> None:
    """Fill `numbers`, whose length says which version is wanted."""
    unseen = unseen_by(table, seat)
    observe_basics(table, seat, unseen, record_in(numbers, 0, OBSERVATION))
    if len(numbers) > OBSERVATION_SIZE:
        house = record_in(numbers, OBSERVATION_SIZE, HOUSE_OBSERVATION)
        _observe_powers(table, house)
        observe_house(table, seat, unseen, house)
    if len(numbers) > HOUSE_OBSERVATION_SIZE:
        further = record_in(numbers, HOUSE_OBSERVATION_SIZE, FURTHER_OBSERVATION)
        _observe_further_keys(table, further)
        _observe_far_seats(table, seat, further)


@hot_rule
def observe_basics(table: Table, seat: int, unseen: Bag, out: Observation) -> None:
    """What every version begins with."""
    write_copies(out.hand, loaded(table.seats[seat].hand))
    write_copies(out.pile, seen_pile(table))
    write_bits(out.top_rank, bit(RANK[table.top]))
    write_bits(out.suit, bit(table.suit))
    _observe_seats(table, seat, out)
    _observe_hands(table, seat, unseen, out)
    _observe_turn(table, seat, out)


@hot_rule
def seen_pile(table: Table) -> Bag:
    return with_one(
        one_each(0) if has(table.missing, NO_DISCARDS) else loaded(table.discards), bit(table.top)
    )


@hot_rule
def unseen_by(table: Table, seat: int) -> Bag:
    return minus(minus(loaded(table.deck), loaded(table.seats[seat].hand)), seen_pile(table))


@hot_rule
def seat_at(table: Table, seat: int, place: int) -> int:
    """The seat so many places on, as far as `seat` knows the order of play."""
    return seat_after(table, seat, place, 1 if has(table.missing, NO_DIRECTION) else table.direction)


@hot_rule
def place_shown(table: Table, slot: int) -> int:
    """The place of the seat in a slot "by seat". At a large table, the last slot has the previous seat."""
    return table.players - 1 if slot == SEATS_SHOWN - 1 else slot


@hot_rule
def write_copies(out: ByCard, cards: Bag) -> None:
    write_bits(out, in_slots(cards.kinds))
    if cards.seconds:
        _raise_further_copies(out, cards, CARDS, 1.0)


@hot_rule
def _raise_copies(out: ByCard, cards: Bag, among: int, each: float) -> None:
    """Raise the slot of each card `among` a set to so much for each copy."""
    raise_bits(out, in_slots(cards.kinds & among), np.float32(each))
    if cards.seconds:
        _raise_further_copies(out, cards, among, each)


@hot_rule
def _raise_further_copies(out: ByCard, cards: Bag, among: int, each: float) -> None:
    raise_bits(out, in_slots(cards.seconds & among), np.float32(2 * each))
    raise_bits(out, in_slots(cards.thirds & among), np.float32(3 * each))
    raise_bits(out, in_slots(cards.fourths & among), np.float32(4 * each))


@hot_rule
def _observe_turn(table: Table, seat: int, out: Observation) -> None:
    me, remembers = table.seats[seat], not has(table.missing, NO_HISTORY)
    out.stock = 0.0 if has(table.missing, NO_STOCK) else _OF_A_PACK[table.stock_size]
    out.debt = 0.0 if has(table.missing, NO_DEBT) else table.debt * 0.1
    out.run = table.run / 4 if remembers and table.laid_by == seat else 0.0
    out.is_match = table.is_match and not has(table.missing, NO_SCORES)
    out.manual_calls = table.manual_calls and not has(table.missing, NO_CALLS)
    out.said_last_card = remembers and me.said_last_card
    out.said_cards = remembers and me.said_cards

    legal = table.legal if seat == table.turn else 0
    out.to_move = legal != 0
    out.may_name = legal & SUIT_MOVES != 0
    out.may_go_on = legal & CARDS != 0 and legal & (SUIT_MOVES | bit(END) | bit(DRAW)) != 0
    out.may_call = legal & CALLS != 0
    write_bits(out.missing, table.missing)


@hot_rule
def _observe_seats(table: Table, seat: int, out: Observation) -> None:
    write_bits(out.seated, bit(table.players) - 1)
    write_bits(out.hand_sizes, 0)
    write_bits(out.scores, 0)
    named_suits = left_suits = 0
    for place in range(min(table.players, SEATS_SHOWN)):
        player = table.seats[seat_at(table, seat, place_shown(table, place))]
        out.hand_sizes[place], out.scores[place] = _TENTHS[player.held], progress(table, player)
        named_suits |= _one_of_four(player.named_suit) << 4 * place
        left_suits |= _one_of_four(player.left_suit) << 4 * place

    remembers = not has(table.missing, NO_HISTORY)
    write_bits(out.named_suits, named_suits >> 4 if remembers else 0)  # Those of the rivals alone.
    write_bits(out.left_suits, left_suits >> 4 if remembers else 0)


@hot_rule
def progress(table: Table, player: Seat) -> float:
    """Its score as a share of the target, as far as that is known."""
    return player.score / table.target if table.is_match and not has(table.missing, NO_SCORES) else 0.0


@hot_rule
def _observe_hands(table: Table, seat: int, unseen: Bag, out: Observation) -> None:
    write_bits(out.suit_lengths, 0)
    rivals = min(table.players, SEATS_SHOWN) - 1
    for place in range(1, rivals + 1):
        player, holding = table.seats[seat_at(table, seat, place_shown(table, place))], scratch(_HOLDING)
        _expect(table, player.known, player.held, unseen, holding)
        if place == 1:
            copy_into(out.next_holds, holding.copies)
        if place == rivals:
            copy_into(out.previous_holds, holding.copies)
        for suit in range(4):
            out.suit_lengths[4 * (place - 1) + suit] = holding.suit_lengths[suit]


@hot_rule
def _expect(table: Table, hand: Evidence, held: int, unseen: Bag, out: _Holding) -> None:
    """Work out what a rival may hold.

    Were the groups dealt oldest first, each would take an even share of the cards that it allows and
    the older ones left. A copy's chance therefore depends only on the oldest group that allows it.
    """
    if has(table.missing, NO_HISTORY):
        hand = scratch(EVIDENCE)
        forget(hand, held)
    write_bits(out.copies, 0)
    write_bits(out.suit_lengths, 0)
    older, escapes = held + 0, 1.0  # The cards in older groups, and the chance that the rest miss a copy.
    for group in range(hand.groups - 1, -1, -1):
        size, allowed = hand.sizes[group], unseen.kinds & ~hand.lacks[group]
        older -= size
        escapes *= 1 - size / max(size_in(unseen, allowed) - older, size, 1)
        _raise_copies(out.copies, unseen, allowed, 1 - escapes)

        only_here = allowed & hand.lacks[group - 1] if group else allowed
        for suit in range(4):
            cards = size_in(unseen, only_here & OF_SUIT[suit] & ~table.rules.wild)
            out.suit_lengths[suit] += np.float32(cards * ((1 - escapes) * 0.1))


@hot_rule
def _observe_powers(table: Table, out: HouseObservation) -> None:
    rules = table.rules
    write_copies(out.in_pack, loaded(table.deck))
    write_bits(out.wild, in_slots(rules.wild))
    write_bits(out.names_suit, in_slots(rules.names_suit))
    write_bits(out.pick_up, 0)
    cards = table.picks_up
    while cards:
        card, cards = lowest(cards), cards & cards - 1
        out.pick_up[slot_of(card)] = _TENTHS[rules.pick_up[card]]
    write_bits(out.cancels, in_slots(rules.cancels))
    write_bits(out.skip, in_slots(table.skipping))
    write_bits(out.reverse, in_slots(rules.reverse))
    write_bits(out.cover, rules.cover)


@hot_rule
def observe_house(table: Table, seat: int, unseen: Bag, out: HouseObservation) -> None:
    """All of it but the cards' powers."""
    rules = table.rules
    _observe_suspicion(table, seat, unseen, out)
    out.black_jack = rules.game == _BLACK_JACK
    out.deal = _TENTHS[table.cards_each]
    out.draw_limit = 0.0 if rules.draw_limit == NO_LIMIT else 1 / rules.draw_limit
    out.draw_by_choice = rules.draw_by_choice
    out.lay_after_draw = rules.lay_after_draw
    out.reshuffles = rules.empty_stock == RESHUFFLE
    out.pass_ends_hand = rules.empty_stock == END_HAND
    out.sets = rules.sets
    out.stacking = rules.stacking != NO_STACKING

    moves = seat == table.turn and table.legal != 0
    out.going_on = moves and table.phase == GO_ON
    out.drawn = _TENTHS[table.drawn if moves else 0]
    out.draws_left = _TENTHS[min(max(rules.draw_limit - table.drawn, 0), 10) if moves else 0]
    out.skips = table.skips * 0.2 if moves else 0.0
    out.passes = table.passes / table.players if moves else 0.0


@hot_rule
def _observe_suspicion(table: Table, seat: int, unseen: Bag, out: HouseObservation) -> None:
    rival, holding = table.seats[seat_at(table, seat, 1)], scratch(_HOLDING)
    hand = rival.suspected if table.rules.draw_by_choice else rival.known
    _expect(table, hand, rival.held, unseen, holding)
    copy_into(out.next_suspected, holding.copies)


@hot_rule
def _observe_further_keys(table: Table, out: FurtherObservation) -> None:
    rules = table.rules
    write_bits(out.cannot_finish, in_slots(rules.cannot_finish))
    write_bits(out.last_resort, in_slots(rules.last_resort))
    for card in range(52):  # Apart from the Jokers, so that the compiler can do eight at a time.
        out.points[card] = np.float32(rules.points[card]) / np.float32(50)
    for card in (JOKER_1, JOKER_2):
        out.points[slot_of(card)] = rules.points[card] / 50
    observe_further_flags(table, out)
    out.target = table.target / 500


@hot_rule
def observe_further_flags(table: Table, out: Any) -> None:
    rules = table.rules
    out.uno = rules.game == _UNO
    out.starter_acts = rules.starter_acts
    out.turn_after_pick_up = rules.turn_after_pick_up
    out.wild_on_wild = rules.wild_on_wild
    out.only_drawn = rules.only_drawn
    out.stacks_same_rank = rules.stacking == SAME_RANK
    out.stacks_matching = rules.stacking == MATCHING
    out.reverse_skips = rules.reverse_skips


@hot_rule
def _observe_far_seats(table: Table, seat: int, out: FurtherObservation) -> None:
    far_seats = max(table.players - SEATS_SHOWN, 0)
    write_bits(out.far_seated, bit(far_seats) - 1)
    write_bits(out.far_hand_sizes, 0)
    write_bits(out.far_scores, 0)
    for far in range(far_seats):
        player = table.seats[seat_at(table, seat, SEATS_SHOWN - 1 + far)]
        out.far_hand_sizes[far], out.far_scores[far] = _TENTHS[player.held], progress(table, player)


@hot_rule
def slot_of(card: int) -> int:
    return lowest(in_slots(bit(card)))


@hot_rule
def _one_of_four(suit: int) -> int:
    """A suit as a set, which is empty for `NO_SUIT`."""
    return bit(suit + 1) >> 1
