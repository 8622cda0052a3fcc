"""What the rivals probably hold: a small network reads their moves, and the unseen cards are dealt to suit.

With all its log odds at 0, each deal that the rules allow is equally likely. It was fitted with one
pack, so it reads which cards are unseen and not how often, and each copy takes its card's log odds.
"""

import functools
from collections.abc import Mapping
from importlib.resources import files
from typing import Any

import numpy as np

from ...engine.compiling.bits import bit, has, lowest
from ...engine.compiling.jit import hot_rule, kernel, rule
from ...engine.rules import cards as ids
from ...engine.rules.bags import Bag, add, loaded, remove, size_in, without_one
from ...engine.rules.cards import CARD_IN_SLOT, OF_RANK, OF_SUIT, RANK, SUIT
from ...engine.rules.table import MAX_CARDS, Table, TableArray, roll, seat_after
from ...engine.tables import Seeds, Tables
from ..networks.learned import Floats
from .belief_features import STILL_HELD, BeliefFeatures, Sets, belief_features, flags_of

BELIEF_VERSION = 1  # Of the features and the layers. The file of weights states its own.
MOST_ALIKE = 3  # A suit or a rank has log odds for each count of it in a hand, up to this.
_EVEN_ONE_IN = 10  # Deals. Not every rival thinks as the champion does.
_SWAPS_A_CARD = 4  # Tried in a deal, for each unseen card.

_SLOT_OF = np.searchsorted(CARD_IN_SLOT, np.arange(ids.JOKER_2 + 1))


def log_odds_of(weights: Mapping[str, Any], features: BeliefFeatures) -> tuple[Any, Any, Any]:
    """What each card adds to a hand's log odds, and what a first, second and third of a suit or rank add.

    NumPy runs this for play and torch for training, so it keeps to what both spell alike.
    """

    def layer(name: str, inputs: Any) -> Any:
        return inputs @ weights[f"{name}.weight"].T + weights[f"{name}.bias"]

    rivals, reads, sets, _ = features.concerned.shape
    decisions, said = features.decisions, reads * sets
    messages = layer("message", layer("choice", decisions).clip(0)) * decisions[..., STILL_HELD, None]
    heard = features.concerned.reshape(rivals, said, -1).swapaxes(1, 2) @ messages.reshape(rivals, said, -1)
    cards = layer("mix", (layer("card", features.cards) + heard).clip(0)).clip(0)
    families = features.families @ cards / features.families.sum(-1)[..., None].clip(1)
    suits, ranks = families[:, : len(OF_SUIT)], families[:, len(OF_SUIT) :]
    return layer("held", cards)[..., 0], layer("suit", suits), layer("rank", ranks)


class Belief:
    """About the hands hidden from the seat to move at one table."""

    def __init__(self, table: Tables) -> None:
        cards, decisions, concerned, families = belief_features(table)
        flagged = BeliefFeatures(cards, decisions, flags_of(concerned), flags_of(families))
        by_card, *by_family = log_odds_of(_shipped(), flagged)
        self._table, self._log_odds = table, (by_card, np.concatenate(by_family, axis=1))

    def deals(self, seeds: Seeds) -> Tables:
        """The table once for each seed, with every hidden card guessed."""
        deals = self._table.take(np.zeros(len(seeds), np.int64))
        deals.guess(seeds)
        _reweigh(deals.array[len(seeds) // _EVEN_ONE_IN :], *self._log_odds)
        return deals


@functools.cache
def _shipped() -> dict[str, Floats]:
    with (files("eights.models") / "belief.npz").open("rb") as file:
        return dict(np.load(file))


@kernel
def _reweigh(deals: TableArray, by_card: Floats, by_family: Floats) -> None:
    """Turn even guesses into likely ones, by Metropolis swaps between the places where unseen cards lie."""
    cards, owners, lacks = np.empty((3, MAX_CARDS), np.int64)
    for row in range(len(deals)):
        table = deals[row]
        in_hands = _list_places(table, cards, owners, lacks)
        places = in_hands + table.stock_size
        for _ in range(_SWAPS_A_CARD * places if in_hands else 0):
            here, there = roll(table, in_hands), roll(table, places)
            gives, gets = cards[here], cards[there]
            if has(lacks[here], gets) or has(lacks[there], gives):
                continue
            if owners[here] != owners[there]:
                gain = _gain(table, owners[here], gives, gets, by_card, by_family)
                if there < in_hands:
                    gain += _gain(table, owners[there], gets, gives, by_card, by_family)
                if gain < 0 and roll(table, 1 << 24) >= np.exp(gain) * (1 << 24):
                    continue
                remove(table.seats[owners[here]].hand, gives)
                add(table.seats[owners[here]].hand, gets)
                if there < in_hands:
                    remove(table.seats[owners[there]].hand, gets)
                    add(table.seats[owners[there]].hand, gives)
            cards[here], cards[there] = gets, gives
        for place in range(table.stock_size):
            table.stock[place] = cards[in_hands + place]


@rule
def _list_places(table: Table, cards: Sets, owners: Sets, lacks: Sets) -> int:
    """Each rival's cards, group by group, and then the stock's. Return how many are in hands."""
    place = 0
    for seat in range(table.players):
        known, hand = table.seats[seat].known, loaded(table.seats[seat].hand)
        for group in range(0 if seat == table.turn else known.groups):
            for _ in range(known.sizes[group]):
                card = lowest(hand.kinds & ~known.lacks[group] or hand.kinds)  # A false history allows none.
                cards[place], owners[place], lacks[place] = card, seat, known.lacks[group]
                hand = without_one(hand, bit(card))
                place += 1
    for depth in range(table.stock_size):
        cards[place + depth], owners[place + depth], lacks[place + depth] = table.stock[depth], -1, 0
    return place


@hot_rule
def _gain(table: Table, seat: int, gives: int, gets: int, by_card: Floats, by_family: Floats) -> float:
    rival = seat_after(table, seat, table.turn + 1, -1)
    others = without_one(table.seats[seat].hand, bit(gives))
    gained = _log_odds_added(table, gets, others, by_card[rival], by_family[rival])
    return gained - _log_odds_added(table, gives, others, by_card[rival], by_family[rival])


@hot_rule
def _log_odds_added(table: Table, card: int, others: Bag, by_card: Floats, by_family: Floats) -> float:
    """What a card adds to the log odds of a hand that holds the `others`."""
    added, of_rank = by_card[_SLOT_OF[card]], size_in(others, OF_RANK[RANK[card]])
    if of_rank < MOST_ALIKE:
        added += by_family[len(OF_SUIT) + RANK[card], of_rank]
    if not has(table.rules.wild, card):
        of_suit = size_in(others, OF_SUIT[SUIT[card]] & ~table.rules.wild)
        added += by_family[SUIT[card], of_suit] if of_suit < MOST_ALIKE else 0
    return added
