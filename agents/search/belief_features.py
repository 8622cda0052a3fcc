"""What a hand's history says of each rival: what they laid, and what they could have laid instead."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...engine.compiling.bits import count, has, set_of
from ...engine.compiling.jit import kernel, rule
from ...engine.knowledge.features import seen_pile
from ...engine.knowledge.replay import past_of
from ...engine.rules import cards as ids
from ...engine.rules.cards import CARD_IN_SLOT, OF_RANK, OF_SUIT, POINTS, RANK, SUIT, is_card
from ...engine.rules.evidence import Evidence
from ...engine.rules.house import BLACK_JACK
from ...engine.rules.public import followers, openers
from ...engine.rules.table import MAX_CARDS, OPEN, Table, TableArray, seat_after
from ...engine.tables import Tables
from ..networks.learned import Floats

CHOICES_READ = 8  # Each rival's last so many, among the events that a table keeps.
CHOICE_FEATURES, CHOICE_SETS, CARD_FEATURES = 28, 8, 23
STILL_HELD = 17  # The feature of a choice that says how much of the present hand was held at the time.

_DEARER = np.array([set_of(CARD_IN_SLOT[POINTS[CARD_IN_SLOT] > own].tolist()) for own in POINTS])

Sets = NDArray[np.int64]


class Clues(NamedTuple):
    """One row a rival. Before the network reads them, each set is spread into a flag for each card."""

    cards: Any  # By card: what it is, and what the rules prove.
    choices: Any  # By choice, latest first: what was done, and in what situation,
    concerned: Any  # and some sets of cards that it says something about.
    families: Any  # The unseen cards of each suit, wild ones apart, and of each rank.


def clues_in(table: Tables) -> Clues:
    """Of every rival of the seat to move at one table, in seat order from it. Nothing hidden is read."""
    events, before = past_of(table)
    return Clues(*_clues(table.array, events, before.array))


def flags_of(sets: Sets) -> Floats:
    octets = np.ascontiguousarray(sets, "<i8")[..., None].view(np.uint8)
    return np.unpackbits(octets, axis=-1, bitorder="little")[..., CARD_IN_SLOT].astype(np.float32)


@kernel
def _clues(
    tables: TableArray, events: NDArray[np.int64], before: TableArray
) -> tuple[Floats, Floats, Sets, Sets]:
    table, rivals = tables[0], tables[0].players - 1
    cards = np.zeros((rivals, MAX_CARDS, CARD_FEATURES), np.float32)
    choices = np.zeros((rivals, CHOICES_READ, CHOICE_FEATURES), np.float32)
    concerned = np.zeros((rivals, CHOICES_READ, CHOICE_SETS), np.int64)
    families = np.zeros((rivals, len(OF_SUIT) + len(OF_RANK)), np.int64)
    unseen = table.deck & ~table.seats[table.turn].hand & ~seen_pile(table)
    for rival in range(rivals):
        seat = seat_after(table, table.turn, rival + 1, 1)
        for suit in range(len(OF_SUIT)):
            families[rival, suit] = unseen & OF_SUIT[suit] & ~table.rules.wild
        for rank in range(len(OF_RANK)):
            families[rival, len(OF_SUIT) + rank] = unseen & OF_RANK[rank]
        for slot, card in enumerate(CARD_IN_SLOT):
            if has(unseen, card):
                _describe_card(table, seat, card, unseen, cards[rival, slot])

        read, kept = 0, 1.0  # The share of the cards held then that are probably held still.
        for index in range(len(events) - 1, -1, -1):
            then, move = before[index], events[index, 1]
            was_forced = has(ids.DRAW_OR_PASS, move) and then.phase == OPEN and not then.rules.draw_by_choice
            if events[index, 0] != seat or move == ids.PENALTY or was_forced or read == CHOICES_READ:
                continue
            went_on = (
                index + 1 < len(events) and events[index + 1, 0] == seat and is_card(events[index + 1, 1])
            )
            _describe_choice(then, move, went_on, kept, table.seats[seat].held, read, choices[rival, read])
            _cards_concerned(then, move, concerned[rival, read])
            if is_card(move) and not _is_newer(then, move):
                kept *= 1 - 1 / max(then.seats[seat].held, 1)
            read += 1
    return cards, choices, concerned, families


@rule
def _describe_card(table: Table, seat: int, card: int, unseen: int, out: Floats) -> None:
    player = table.seats[seat]
    held = max(player.held, 1)
    _describe_powers(table, card, out)
    out[8] = count(unseen & _suit_of(card)) / 10
    out[9] = count(unseen & OF_RANK[RANK[card]]) / 4
    out[10] = count(table.discards & _suit_of(card)) / 10
    out[11] = _places_for(player.known, card) / held
    out[12] = _places_for(player.suspected, card) / held if table.rules.draw_by_choice else out[11]
    out[13] = min(_places_for(player.known, card), 3) / 3
    out[14] = has(_suit_of(card), table.top)
    out[15] = 1 / held
    out[16] = min(held, 20) / 10
    out[17] = count(unseen) / 40
    out[18] = count(table.discards) / 20
    out[19] = table.rules.game == BLACK_JACK
    out[20] = table.rules.sets
    out[21] = table.rules.draw_by_choice
    out[22] = 2 / table.players


@rule
def _describe_powers(table: Table, card: int, out: Floats) -> None:
    rules = table.rules
    for place, cards in enumerate((rules.wild, rules.names_suit, rules.cancels, rules.skip, rules.reverse)):
        out[place] = has(cards, card)
    out[5] = has(rules.cover, card)
    out[6] = np.sqrt(rules.pick_up[card]) / 2
    out[7] = min(POINTS[card], 15) / 10 * table.is_match


@rule
def _describe_choice(
    then: Table, move: int, went_on: bool, kept: float, held_now: int, age: int, out: Floats
) -> None:
    player, following = then.seats[then.turn], then.seats[seat_after(then, then.turn, 1, then.direction)]
    suit = _suit_chosen(move)
    if is_card(move):
        _describe_powers(then, move, out)
    out[8] = has(ids.SUIT_MOVES, move)
    out[9] = has(ids.DRAW_OR_PASS, move)
    out[10] = has(ids.CALLS, move)
    out[11] = suit == OF_SUIT[then.suit]
    out[12] = is_card(move) and _is_newer(then, move)
    out[13] = then.phase == OPEN
    out[14] = went_on
    out[15] = then.debt > 0
    out[16] = kept
    out[STILL_HELD] = min(kept * (player.held - is_card(move)) / max(held_now, 1), 1.0)
    out[18] = 1 / (1 + age)
    out[19] = 1 / max(player.held, 1)
    out[20] = 1 / max(following.held, 1)
    out[21] = count(then.discards & suit) / 5
    out[22] = count(then.discards & OF_SUIT[then.suit]) / 5
    # A suit that the next seat is known to lack is chosen for that, whatever the hand.
    out[23] = count(following.known.lacks[0] & suit) > 8
    out[24] = count(following.known.lacks[0] & OF_SUIT[then.suit]) > 8
    out[25] = then.rules.game == BLACK_JACK
    out[26] = then.rules.draw_by_choice
    out[27] = 2 / then.players


@rule
def _cards_concerned(then: Table, move: int, out: Sets) -> None:
    rules, suit = then.rules, _suit_chosen(move)
    instead = openers(then) if then.phase == OPEN else followers(then)
    if has(ids.SUIT_MOVES, move) or (rules.only_drawn and then.phase == OPEN and then.drawn):
        instead = 0
    special = rules.names_suit | then.picks_up | rules.cancels | rules.skip | rules.cover
    out[0] = instead & ~rules.wild & OF_SUIT[then.suit]
    out[1] = instead & ~rules.wild & ~OF_SUIT[then.suit]
    out[2] = instead & rules.wild
    out[3] = instead & special & ~rules.wild
    out[4] = instead & _DEARER[move] if is_card(move) else 0
    out[5] = suit & ~rules.wild
    out[6] = OF_RANK[RANK[move]] if is_card(move) else 0
    out[7] = then.deck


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
