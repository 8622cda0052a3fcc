"""The encoder as an exported file carries it: `agents/encoder.py` again, over whole arrays.

Decisions run along the first axis. An array by card, suit or rank has those along its last.
"""

import numpy as np
from onnx import TensorProto

from ..agents import encoder
from ..agents.encoder import Encoded, Shape
from ..engine import FEATURES, HOUSE_FEATURES, MOVES
from ..engine.rules import cards as ids
from ..engine.rules.options import Options
from ..engine.rules.table import MAX_CARDS
from ..engine.tables import Tables
from .graph import Value

_CARDS, _ACTIONS = ids.CARD_IN_SLOT, np.arange(len(MOVES))
_OF_SUIT = ids.SUIT[_CARDS, None] == np.arange(4)
_OF_RANK = ids.RANK[_CARDS, None] == np.arange(14)
_LAYS = _CARDS[:, None] == _ACTIONS
_NAMES_SUIT = (_ACTIONS >= ids.FIRST_SUIT_MOVE) & (_ACTIONS < ids.DRAW)
# The suit and the rank that each action leaves on the pile; -1 where they stay.
_SUIT_AFTER = np.where(_NAMES_SUIT, _ACTIONS - ids.FIRST_SUIT_MOVE, (ids.SUIT[_CARDS] + 1) @ _LAYS - 1)
_RANK_AFTER = (ids.RANK[_CARDS] + 1) @ _LAYS - 1


class EncoderGraph:
    def __init__(self, observation: Value, mask: Value, game: str, feature_version: int) -> None:
        self.graph, self.shape = observation.graph, Shape.of(game, feature_version)
        self.observation, self.mask = observation, mask
        self.standard = None if self.shape.house else _observation_of_the_rules(game)
        self.hand, self.theirs = self.seen("hand"), self.seen("next_holds")
        self.unseen = self.seen("in_pack") - self.hand - self.seen("pile")
        self.plain = 1.0 - self.seen("wild")
        self._sort_special_cards()

        self.my_suits, self.my_ranks = self.by_suit(self.hand), self.by_rank(self.hand)
        self.hold_rank, self.hold_pair = self.my_ranks.at_most(1), self.my_ranks.above(1.5)
        self.unseen_suits, self.unseen_kinds = self.by_suit(self.unseen), self.by_kind(self.unseen)
        self.log_lacks = _log_lacks(self.theirs)
        self.lacks_suit, self.lacks_kind = (
            self.by_suit(self.log_lacks).exp(),
            self.by_kind(self.log_lacks).exp(),
        )
        self.suits = self._describe_suits()

        legal = mask.op("NonZero")
        self.decision = legal.op("Gather", 0, axis=0, name="decision")
        self.action = legal.op("Gather", 1, axis=0, name="action")
        self.suit_after = self._place_after(_SUIT_AFTER, self.seen("suit"), 4)
        self.rank_after = self._place_after(_RANK_AFTER, self.seen("top_rank"), 14)

    def encoded(self) -> Encoded:
        positions, moves = self._describe_position(), self._describe_moves()
        if self.shape.house:
            self._describe_house(positions, moves)
        concat = self.graph.concat
        return Encoded(
            concat(positions, name="positions"), concat(moves, name="moves"), self.decision, self.action
        )

    def seen(self, feature: str) -> Value:
        """A part of the observation. Version 1 has no rules in it, so there they are the game's own."""
        if feature in FEATURES or self.standard is None:
            return self.observation.part((FEATURES | HOUSE_FEATURES)[feature])
        return self.graph.constant(self.standard[None, HOUSE_FEATURES[feature]])

    def by_suit(self, by_card: Value) -> Value:
        return (by_card * self.plain) @ _OF_SUIT

    def by_rank(self, by_card: Value) -> Value:
        return (by_card * self.plain) @ _OF_RANK

    def by_kind(self, by_card: Value) -> Value:
        return (self.special * by_card.reshape(-1, 1, MAX_CARDS)).sum(2)

    def _sort_special_cards(self) -> None:
        amounts = self.seen("pick_up")
        large = amounts.above((encoder.SMALL_PICK_UP + 0.5) / 10)
        small = amounts.above(0.0) - large
        wild, skip, cover, reverse, cancels = map(self.seen, ("wild", "skip", "cover", "reverse", "cancels"))
        kinds = [wild, self.seen("names_suit") * self.plain, small, skip, cover, reverse, large, cancels]
        self.special = self.graph.concat(kinds[: self.shape.kinds]).reshape(-1, self.shape.kinds, MAX_CARDS)
        black_jack = self.seen("black_jack")
        self.weight = (1.0 - black_jack) * encoder.POINTS_WEIGHT[_CARDS] + black_jack * (small + large * 2.0)

    def _describe_suits(self) -> Value:
        """Decisions × features × suits."""
        hand, theirs, named, left = self.hand, self.theirs, self.seen("named_suits"), self.seen("left_suits")
        features = [
            self.my_suits / 3.0,
            self.my_suits.at_most(1),
            self.unseen_suits / 8.0,
            self.by_suit(theirs) / 2.0,
            self.lacks_suit,
            self.by_suit(hand * (self.hold_pair @ _OF_RANK.T)),
            self.seen("suit"),
            self.by_suit(hand * self.weight) / 2.0,
            self.by_suit(theirs * self.weight),
            self.by_suit(theirs * (self.hold_rank @ _OF_RANK.T)),
            self.by_suit(self.seen("previous_holds")) / 2.0,
            self.seen("suit_lengths").part(slice(4, 8)) * 5.0,
            named.part(slice(0, 8)),
            left.part(slice(0, 8)),
        ]
        by_kind = (self.special * hand.reshape(-1, 1, MAX_CARDS)) @ _OF_SUIT
        return self.graph.concat([self.graph.concat(features).reshape(-1, 16, 4), by_kind])

    def _describe_position(self) -> list[Value]:
        sizes, seated, my_kinds = self.seen("hand_sizes"), self.seen("seated"), self.by_kind(self.hand)
        nearest_rival = (sizes + (1.0 - seated) * 6.0).part(slice(1, 6)).op("ReduceMin", axes=[1])
        key_sizes = self.graph.concat([sizes.part(slice(0, 2)), nearest_rival])
        shape_of_hand = (self.hold_rank, self.hold_pair, self.by_suit(self.hand * self.weight))
        return [
            self.observation.part(encoder.SCALARS),
            seated.part(slice(2, 6)),
            sizes,
            (key_sizes + 0.1).log(),
            *(key_sizes.below((small + 0.5) / 10) for small in encoder.SMALL_HANDS),
            self.seen("scores").part(slice(0, 4)) * 2.0,
            self.by_kind(self.seen("top_rank") @ _OF_RANK.T).at_most(1),
            my_kinds,
            my_kinds.at_most(1),
            self.unseen_kinds / 2.0,
            self.lacks_kind,
            *(part.sum(1, keep=True) / 4.0 for part in shape_of_hand),
            (self.suits * self.seen("suit").reshape(-1, 1, 4)).sum(2),
            self._longest_first(),
        ]

    def _longest_first(self) -> Value:
        length = self.my_suits - self.unseen_suits / 16.0 - np.arange(4) / 1024
        place = length.reshape(-1, 4, 1).below(length.reshape(-1, 1, 4)).sum(2, keep=True)
        one_hot = place.op("Equal", np.arange(4.0)).op("Cast", to=TensorProto.FLOAT)
        features = encoder.SORTED_SUIT_FEATURES
        return (self.suits.part(slice(0, features)) @ one_hot).reshape(-1, 4 * features)

    def _describe_moves(self) -> list[Value]:
        hand, theirs = self.hand, self.theirs
        unseen_ranks = self.by_rank(self.unseen)
        ranks = [
            self.my_ranks / 2.0,
            self.hold_pair,
            unseen_ranks / 2.0,
            self.by_rank(theirs),
            self.by_rank(hand * (self.my_suits @ _OF_SUIT.T)) / 4.0,
            self.by_rank(hand * (self.lacks_suit @ _OF_SUIT.T)),
            self.by_rank(theirs * (self.my_suits.below(0.5) @ _OF_SUIT.T)),
        ]
        wild = slice(0, 1)
        stuck = self._of_suit(self.lacks_suit * self.lacks_kind.part(wild))
        stuck *= self._of_rank(self.by_rank(self.log_lacks).exp())
        replies = self._of_suit(self.unseen_suits + self.unseen_kinds.part(wild)) + self._of_rank(
            unseen_ranks
        )
        unseen = self.unseen_suits.sum(1, keep=True).op("Gather", self.decision, axis=0)
        log_draws = ((unseen + 1.0) / (replies + 1.0)).log()
        about_card = self.graph.concat([self.special, self.weight.reshape(-1, 1, MAX_CARDS)])
        about_move = np.column_stack([_NAMES_SUIT, _ACTIONS[:, None] == encoder.PLAIN_MOVES])
        return [
            self._of_card(about_card, self.shape.kinds + 1),
            self.graph.op("Gather", about_move, self.action, axis=0),
            self._of_suit(self.suits, 16 + self.shape.kinds),
            self._of_rank(self.graph.concat(ranks), len(ranks)),
            *(stuck, replies / 10.0, log_draws, stuck * log_draws),
        ]

    def _describe_house(self, positions: list[Value], moves: list[Value]) -> None:
        suspected, amounts, wild = self.seen("next_suspected"), self.seen("pick_up"), self.seen("wild")
        log_lacks = _log_lacks(suspected)
        expected, lacks_suit = self.by_suit(suspected) / 2.0, self.by_suit(log_lacks).exp()
        lacks_wild = _total(log_lacks * wild).exp()
        mine, theirs = (cards @ ids.POINTS[_CARDS, None] for cards in (self.hand, self.theirs))
        legal_cards = self.mask.op("Cast", to=TensorProto.FLOAT) @ _LAYS.any(0)[:, None]
        positions += [
            self.observation.part(encoder.HOUSE_SCALARS),
            self.special.sum(2) / 4.0,
            self.seen("stock").below((np.array(encoder.SMALL_STOCKS) + 0.5) / MAX_CARDS),
            (mine - theirs) / (mine + theirs + 1.0),
            *(_total(cards * amounts).at_most(3) for cards in (self.hand, self.theirs)),
            _total(self.seen("in_pack")) / float(MAX_CARDS),
            self.seen("debt").above(0.0),
            _total(wild * (1.0 - self.seen("names_suit"))) / 4.0,
            (legal_cards + 1.0).log(),
            *(_total(by_suit * self.seen("suit")) for by_suit in (expected, lacks_suit)),
            lacks_wild,
        ]
        lacks_rank = self._of_rank(self.by_rank(log_lacks).exp())
        moves += [
            self._of_card(self.graph.concat([(amounts * 2.0).at_most(3), self.seen("names_suit")]), 2),
            self.graph.op("Gather", _ACTIONS[:, None] == ids.PASS, self.action, axis=0),
            self._of_suit(self.graph.concat([expected, lacks_suit]), 2),
            lacks_rank,
            self._of_suit(lacks_suit * lacks_wild) * lacks_rank,
            self._of_rank((self.hand @ _OF_RANK).at_most(3) / 2.0),
        ]

    def _place_after(self, after_action: np.ndarray, now: Value, choices: int) -> Value:
        """For each move, where `_picked` finds the suit or the rank that it leaves. `now` is one-hot."""
        unchanged = now.op("ArgMax", axis=1, keepdims=0).op("Gather", self.decision, axis=0)
        after = self.graph.op("Gather", after_action, self.action, axis=0)
        return after.op("Less", 0).op("Where", unchanged, after) + self.decision * choices

    def _of_suit(self, by_suit: Value, features: int = 1) -> Value:
        return _picked(by_suit, features, 4, self.suit_after)

    def _of_rank(self, by_rank: Value, features: int = 1) -> Value:
        return _picked(by_rank, features, 14, self.rank_after)

    def _of_card(self, by_card: Value, features: int) -> Value:
        """0 for a move that lays no card."""
        place = self.graph.op("Gather", _LAYS.argmax(0), self.action, axis=0)
        if self.shape.house:  # Otherwise the rules are one row, for all decisions.
            place += self.decision * MAX_CARDS
        lays = self.graph.op("Gather", _LAYS.any(0)[:, None], self.action, axis=0)
        return _picked(by_card, features, MAX_CARDS, place) * lays


def _picked(values: Value, features: int, choices: int, places: Value) -> Value:
    """From decisions × features × choices, a row of features for each move."""
    if features > 1:
        values = values.reshape(-1, features, choices).op("Transpose", perm=[0, 2, 1])
    return values.reshape(-1, features).op("Gather", places, axis=0)


def _log_lacks(chances: Value) -> Value:
    return (1.0 - chances * encoder.NOT_QUITE).log()


def _total(values: Value) -> Value:
    return values.sum(1, keep=True)


def _observation_of_the_rules(game: str) -> np.ndarray:
    return Tables.blank(Options(game), 1).observe(version=2)[0]
