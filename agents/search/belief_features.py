"""What a hand's history says of each rival: what they laid, and what they could have laid instead."""

from typing import Annotated, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...engine.compiling.bits import bit, count, has
from ...engine.compiling.jit import kernel, rule
from ...engine.compiling.structs import Real, Set, dtype_of, layout_of
from ...engine.knowledge.features import unseen_by
from ...engine.knowledge.replay import past_of
from ...engine.rules import cards as ids
from ...engine.rules.cards import CARD_IN_SLOT, OF_RANK, OF_SUIT, RANK, SUIT, is_card
from ...engine.rules.evidence import Evidence
from ...engine.rules.public import followers, openers
from ...engine.rules.table import OPEN, Table, TableArray, seat_after
from ...engine.tables import Tables
from ..networks.learned import Floats

DECISIONS_READ = 8  # Each rival's last so many, among the events that a table keeps.

_FAMILIES = len(OF_SUIT) + len(OF_RANK)

Sets = NDArray[np.int64]
Records = NDArray[Any]


# The shipped weights depend on the fields below, and on their order.


class Powers:
    wild: Real
    names_suit: Real
    cancels: Real
    skip: Real
    reverse: Real
    cover: Real
    pick_up: Real
    points: Real


class UnseenCard:
    powers: Annotated[Powers, dtype_of(Powers)]
    unseen_of_suit: Real
    unseen_of_rank: Real
    discards_of_suit: Real
    known_room: Real  # The share of the rival's cards that could be this one,
    suspected_room: Real  # and the share if they never drew by choice.
    places: Real
    has_top_suit: Real
    short_hand: Real
    held: Real
    unseen: Real
    discards: Real
    black_jack: Real
    sets: Real
    draw_by_choice: Real
    few_players: Real


class PastDecision:
    laid: Annotated[Powers, dtype_of(Powers)]
    named_suit: Real
    drew: Real
    called: Real
    kept_suit: Real
    laid_newer_card: Real
    opened: Real
    went_on: Real
    in_debt: Real
    kept: Real  # The share of the cards held then that are probably held still,
    still_held: Real  # and their share of the present hand.
    recency: Real
    short_hand: Real
    next_short_hand: Real
    discards_of_new_suit: Real
    discards_of_old_suit: Real
    next_lacks_new_suit: Real  # Such a suit is chosen for that, whatever the hand.
    next_lacks_old_suit: Real
    black_jack: Real
    draw_by_choice: Real
    few_players: Real


class Concerned:
    """The cards that a decision says something about. The first five sets could have been laid instead."""

    of_old_suit: Set
    of_other_suits: Set
    wild: Set
    special: Set
    dearer: Set
    of_new_suit: Set
    of_rank: Set
    pack: Set


_CARD, _DECISION, _CONCERNED = map(dtype_of, (UnseenCard, PastDecision, Concerned))
CARD_FEATURES, DECISION_FEATURES = _CARD.itemsize // 4, _DECISION.itemsize // 4
CONCERNED_SETS = _CONCERNED.itemsize // 8
STILL_HELD = layout_of(_DECISION)["still_held"].start


class BeliefFeatures(NamedTuple):
    """One row a rival. Before the network reads them, each set is spread into a flag for each card."""

    cards: Any  # An `UnseenCard` for each card.
    decisions: Any  # Each `PastDecision`, latest first,
    concerned: Any  # and its `Concerned`.
    families: Any  # The unseen cards of each suit, wild ones apart, and of each rank.


def belief_features(table: Tables) -> BeliefFeatures:
    """Of every rival of the seat to move at one table, in seat order from it. Nothing hidden is read."""
    rivals, (events, before) = table.players[0] - 1, past_of(table)
    cards, families = np.zeros((rivals, len(CARD_IN_SLOT), 1), _CARD), np.zeros((rivals, _FAMILIES), np.int64)
    decisions, concerned = (np.zeros((rivals, DECISIONS_READ, 1), each) for each in (_DECISION, _CONCERNED))
    _describe_unseen(table.array, cards[..., 0], families)
    _describe_past(table.array, events, before.array, decisions[..., 0], concerned[..., 0])
    return BeliefFeatures(cards.view("f4"), decisions.view("f4"), concerned.view("i8"), families)


def flags_of(sets: Sets) -> Floats:
    octets = np.ascontiguousarray(sets, "<i8")[..., None].view(np.uint8)
    return np.unpackbits(octets, axis=-1, bitorder="little")[..., CARD_IN_SLOT].astype(np.float32)


@kernel
def _describe_unseen(tables: TableArray, cards: Records, families: Sets) -> None:
    table = tables[0]
    unseen = unseen_by(table, table.turn).kinds
    for rival in range(len(cards)):
        seat = seat_after(table, table.turn, rival + 1, 1)
        for suit in range(len(OF_SUIT)):
            families[rival, suit] = unseen & OF_SUIT[suit] & ~table.rules.wild
        for rank in range(len(OF_RANK)):
            families[rival, len(OF_SUIT) + rank] = unseen & OF_RANK[rank]
        for slot, card in enumerate(CARD_IN_SLOT):
            if has(unseen, card):
                _describe_card(table, seat, card, unseen, cards[rival, slot])


@kernel
def _describe_past(tables: TableArray, events: Sets, before: TableArray, out: Records, sets: Records) -> None:
    table = tables[0]
    for rival in range(len(out)):
        seat = seat_after(table, table.turn, rival + 1, 1)
        read, kept = 0, 1.0
        for index in range(len(events) - 1, -1, -1):
            then, move = before[index], events[index, 1]
            was_forced = has(ids.DRAW_OR_PASS, move) and then.phase == OPEN and not then.rules.draw_by_choice
            if events[index, 0] != seat or move == ids.PENALTY or was_forced or read == DECISIONS_READ:
                continue
            is_followed = index + 1 < len(events) and events[index + 1, 0] == seat
            went_on = is_followed and is_card(events[index + 1, 1])
            _describe_decision(then, move, went_on, kept, table.seats[seat].held, read, out[rival, read])
            _cards_concerned(then, move, sets[rival, read])
            if is_card(move) and not _is_newer(then, move):
                kept *= 1 - 1 / max(then.seats[seat].held, 1)
            read += 1


@rule
def _describe_card(table: Table, seat: int, card: int, unseen: int, out: UnseenCard) -> None:
    player = table.seats[seat]
    held = max(player.held, 1)
    _describe_powers(table, card, out.powers)
    out.unseen_of_suit = count(unseen & _suit_of(card)) / 10
    out.unseen_of_rank = count(unseen & OF_RANK[RANK[card]]) / 4
    out.discards_of_suit = count(table.discards.kinds & _suit_of(card)) / 10
    out.known_room = _places_for(player.known, card) / held
    suspected = player.suspected if table.rules.draw_by_choice else player.known
    out.suspected_room = _places_for(suspected, card) / held
    out.places = min(_places_for(player.known, card), 3) / 3
    out.has_top_suit = has(_suit_of(card), table.top)
    out.short_hand = 1 / held
    out.held = min(held, 20) / 10
    out.unseen = count(unseen) / 40
    out.discards = count(table.discards.kinds) / 20
    out.black_jack = not table.is_scored
    out.sets = table.rules.sets
    out.draw_by_choice = table.rules.draw_by_choice
    out.few_players = 2 / table.players


@rule
def _describe_powers(table: Table, card: int, out: Powers) -> None:
    rules = table.rules
    out.wild = has(rules.wild, card)
    out.names_suit = has(rules.names_suit, card)
    out.cancels = has(rules.cancels, card)
    out.skip = has(table.skipping, card)
    out.reverse = has(rules.reverse, card)
    out.cover = has(rules.cover, card)
    out.pick_up = np.sqrt(rules.pick_up[card]) / 2
    out.points = min(rules.points[card], 15) / 10 * table.is_match


@rule
def _describe_decision(
    then: Table, move: int, went_on: bool, kept: float, held_now: int, age: int, out: PastDecision
) -> None:
    player, following = then.seats[then.turn], then.seats[seat_after(then, then.turn, 1, then.direction)]
    suit = _suit_chosen(move)
    if is_card(move):
        _describe_powers(then, move, out.laid)
    out.named_suit = has(ids.SUIT_MOVES, move)
    out.drew = has(ids.DRAW_OR_PASS, move)
    out.called = has(ids.CALLS, move)
    out.kept_suit = suit == OF_SUIT[then.suit]
    out.laid_newer_card = is_card(move) and _is_newer(then, move)
    out.opened = then.phase == OPEN
    out.went_on = went_on
    out.in_debt = then.debt > 0
    out.kept = kept
    out.still_held = min(kept * (player.held - is_card(move)) / max(held_now, 1), 1.0)
    out.recency = 1 / (1 + age)
    out.short_hand = 1 / max(player.held, 1)
    out.next_short_hand = 1 / max(following.held, 1)
    out.discards_of_new_suit = count(then.discards.kinds & suit) / 5
    out.discards_of_old_suit = count(then.discards.kinds & OF_SUIT[then.suit]) / 5
    out.next_lacks_new_suit = count(following.known.lacks[0] & suit) > 8
    out.next_lacks_old_suit = count(following.known.lacks[0] & OF_SUIT[then.suit]) > 8
    out.black_jack = not then.is_scored
    out.draw_by_choice = then.rules.draw_by_choice
    out.few_players = 2 / then.players


@rule
def _cards_concerned(then: Table, move: int, out: Concerned) -> None:
    rules, suit = then.rules, _suit_chosen(move)
    instead = openers(then) if then.phase == OPEN else followers(then)
    if has(ids.SUIT_MOVES, move) or (rules.only_drawn and then.phase == OPEN and then.drawn):
        instead = 0
    special = rules.names_suit | then.picks_up | rules.cancels | then.skipping | rules.cover
    out.of_old_suit = instead & ~rules.wild & OF_SUIT[then.suit]
    out.of_other_suits = instead & ~rules.wild & ~OF_SUIT[then.suit]
    out.wild = instead & rules.wild
    out.special = instead & special & ~rules.wild
    out.dearer = _dearer(then, move, instead) if is_card(move) else 0
    out.of_new_suit = suit & ~rules.wild
    out.of_rank = OF_RANK[RANK[move]] if is_card(move) else 0
    out.pack = then.deck.kinds


@rule
def _dearer(table: Table, card: int, cards: int) -> int:
    """Those of `cards` that count more than it."""
    for other in CARD_IN_SLOT:
        if table.rules.points[other] <= table.rules.points[card]:
            cards &= ~bit(other)
    return cards


@rule
def _is_newer(then: Table, card: int) -> bool:
    """Whether the card being laid must have been drawn after some that are still held."""
    return then.drawn > 0 or has(then.seats[then.turn].known.lacks[0], card)


@rule
def _suit_of(card: int) -> int:
    return 0 if SUIT[card] == ids.NO_SUIT else OF_SUIT[SUIT[card]]


@rule
def _suit_chosen(move: int) -> int:
    if has(ids.SUIT_MOVES, move):
        return OF_SUIT[move - ids.FIRST_SUIT_MOVE]
    return _suit_of(move) if is_card(move) else 0


@rule
def _places_for(hand: Evidence, card: int) -> int:
    places = 0
    for group in range(hand.groups):
        places += 0 if has(hand.lacks[group], card) else hand.sizes[group]
    return places
