"""The encoder as an exported file carries it: `agents/networks/encoder.py` again, over whole arrays.

Decisions run along the first axis. An array by card, suit or rank has those along its last. A change to any
node makes a new frame, which `agents/networks/compiled_path.py` must then be told of.
"""

import numpy as np
from onnx import TensorProto

from ...agents.networks import encoder_layout as layout
from ...agents.networks.encoder import NOT_QUITE, USUAL_POINTS, Encoded, Layout, Shape
from ...agents.networks.learned import ILLEGAL_LOGIT
from ...engine import FEATURES, FURTHER_FEATURES, HOUSE_FEATURES, MOVES
from ...engine.rules import cards as ids
from ...engine.rules.cards import CARD_SLOTS
from ...engine.rules.options import Options
from ...engine.tables import Tables
from .graph import Value

_SUIT_SIZE, _RANK_SIZE = layout.ABOUT_SUIT.itemsize // 4, layout.ABOUT_RANK.itemsize // 4
_CARDS, _ACTIONS = ids.CARD_IN_SLOT, np.arange(len(MOVES))
_OF_SUIT = ids.SUIT[_CARDS, None] == np.arange(4)
_OF_RANK = ids.RANK[_CARDS, None] == np.arange(14)
_LAYS = _CARDS[:, None] == _ACTIONS
_NAMES_SUIT = (_ACTIONS >= ids.FIRST_SUIT_MOVE) & (_ACTIONS < ids.DRAW)
# The suit and the rank that each action leaves on the pile; -1 where they stay.
_SUIT_AFTER = np.where(_NAMES_SUIT, _ACTIONS - ids.FIRST_SUIT_MOVE, (ids.SUIT[_CARDS] + 1) @ _LAYS - 1)
_RANK_AFTER = (ids.RANK[_CARDS] + 1) @ _LAYS - 1


Fields = dict[str, Value | list[Value]]
"""By the name of a field of the layout. A value that fills several fields in a row has all their names."""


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
        self.log_lacks = self._log_lacks(self.theirs)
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
        position, move, house, further = self.shape.layouts
        positions, moves = (
            _in_order(position, self._describe_position()),
            _in_order(move, self._describe_moves()),
        )
        if house is not None:
            house_position, house_move = self._describe_house()
            positions += _in_order(house, house_position)
            moves += _in_order(layout.HOUSE_MOVE, house_move)
        if further is not None:
            positions += _in_order(further, self._describe_further())
            moves += _in_order(layout.FURTHER_MOVE, self._describe_further_moves())
        concat = self.graph.concat
        return Encoded(
            concat(positions, name="positions"), concat(moves, name="moves"), self.decision, self.action
        )

    def logits(self, move_logits: Value, action_count: int) -> Value:
        """The output `logits`: a row for each decision, with `ILLEGAL_LOGIT` for the illegal moves."""
        all_illegal = self.graph.op("Expand", [ILLEGAL_LOGIT], self.mask.op("Shape")).reshape(-1)
        scattered = all_illegal.op("ScatterElements", self.decision * action_count + self.action, move_logits)
        return scattered.op("Reshape", [-1, action_count], name="logits")

    def seen(self, feature: str) -> Value:
        """A part of the observation. Version 1 has no rules in it, so there they are the game's own."""
        if feature in FEATURES or self.standard is None:
            return self.observation.part((FEATURES | HOUSE_FEATURES | FURTHER_FEATURES)[feature])
        return self.graph.constant(self.standard[None, HOUSE_FEATURES[feature]])

    def by_suit(self, by_card: Value) -> Value:
        return (by_card * self.plain) @ _OF_SUIT

    def by_rank(self, by_card: Value) -> Value:
        return (by_card * self.plain) @ _OF_RANK

    def by_kind(self, by_card: Value) -> Value:
        return (self.special * by_card.reshape(-1, 1, CARD_SLOTS)).sum(2)

    def _sort_special_cards(self) -> None:
        amounts = self.seen("pick_up")
        large = amounts.above((layout.SMALL_PICK_UP + 0.5) / 10)
        small = amounts.above(0.0) - large
        wild, skip, cover, reverse, cancels = map(self.seen, ("wild", "skip", "cover", "reverse", "cancels"))
        kinds = [wild, self.seen("names_suit") * self.plain, small, skip, cover, reverse, large, cancels]
        self.special = self.graph.concat(kinds[: self.shape.kinds]).reshape(-1, self.shape.kinds, CARD_SLOTS)
        black_jack = self.seen("black_jack")
        usual = USUAL_POINTS[_CARDS].clip(max=10) / 10
        by_points = (self.seen("points") * 5.0).at_most(1) if self.shape.further else usual
        self.weight = (1.0 - black_jack) * by_points + black_jack * (small + large * 2.0)

    def _log_lacks(self, expected: Value) -> Value:
        """By card, the log of the chance that a rival holds no copy."""
        if not self.shape.further:
            return (1.0 - expected * NOT_QUITE).log()
        return (1.0 - expected * NOT_QUITE / self.unseen.at_least(1)).log() * self.unseen

    def _points_in(self, by_card: Value) -> Value:
        if not self.shape.further:
            return by_card @ USUAL_POINTS[_CARDS, None]
        return _total(by_card * self.seen("points")) * 50.0

    def _describe_suits(self) -> Value:
        """Decisions × features × suits. The features are a `Suit`, and then my cards of it by kind."""
        hand, theirs, named, left = self.hand, self.theirs, self.seen("named_suits"), self.seen("left_suits")
        fields: Fields = {
            "mine": self.my_suits / 3.0,
            "have_any": self.my_suits.at_most(1),
            "unseen": self.unseen_suits / 8.0,
            "theirs": self.by_suit(theirs) / 2.0,
            "they_lack": self.lacks_suit,
            "ways_out": self.by_suit(hand * (self.hold_pair @ _OF_RANK.T)),
            "in_force": self.seen("suit"),
            "my_weight": self.by_suit(hand * self.weight) / 2.0,
            "their_weight": self.by_suit(theirs * self.weight),
            "answerable": self.by_suit(theirs * (self.hold_rank @ _OF_RANK.T)),
            "previous_seats": self.by_suit(self.seen("previous_holds")) / 2.0,
            "third_seats": self.seen("suit_lengths").part(slice(4, 8)) * 5.0,
            "named": named.part(slice(0, 8)),
            "left": left.part(slice(0, 8)),
        }
        about = self.graph.concat(_in_order(layout.ABOUT_SUIT, fields)).reshape(-1, _SUIT_SIZE, 4)
        mine_in_suit = (self.special * hand.reshape(-1, 1, CARD_SLOTS)) @ _OF_SUIT
        return self.graph.concat([about, mine_in_suit])

    def _describe_position(self) -> Fields:
        sizes, seated, my_kinds = self.seen("hand_sizes"), self.seen("seated"), self.by_kind(self.hand)
        larger_than_any = 12.0 if self.shape.further else 6.0
        nearest_rival = (sizes + (1.0 - seated) * larger_than_any).part(slice(1, 6)).op("ReduceMin", axes=[1])
        key_sizes = self.graph.concat([sizes.part(slice(0, 2)), nearest_rival])
        return {
            "scalars": self.observation.part(layout.SCALARS),
            "seated": seated.part(slice(2, 6)),
            "hand_sizes": sizes,
            "log_sizes": (key_sizes + 0.1).log(),
            "small_hands": [key_sizes.below((small + 0.5) / 10) for small in layout.SMALL_HANDS],
            "scores": self.seen("scores").part(slice(0, 4)) * 2.0,
            "top_rank_has": self.by_kind(self.seen("top_rank") @ _OF_RANK.T).at_most(1),
            "mine": my_kinds,
            "have_any": my_kinds.at_most(1),
            "unseen": self.unseen_kinds / 2.0,
            "they_lack": self.lacks_kind,
            "ranks": _total(self.hold_rank) / 4.0,
            "pairs": _total(self.hold_pair) / 4.0,
            "weight": _total(self.by_suit(self.hand * self.weight)) / 4.0,
            "suit mine_in_suit": (self.suits * self.seen("suit").reshape(-1, 1, 4)).sum(2),
            "longest_first": self._longest_first(),
        }

    def _longest_first(self) -> Value:
        length = self.my_suits - self.unseen_suits / 16.0 - np.arange(4) / 1024
        place = length.reshape(-1, 4, 1).below(length.reshape(-1, 1, 4)).sum(2, keep=True)
        one_hot = place.op("Equal", np.arange(4.0)).op("Cast", to=TensorProto.FLOAT)
        features = layout.SORTED_SUIT_FEATURES
        return (self.suits.part(slice(0, features)) @ one_hot).reshape(-1, 4 * features)

    def _describe_moves(self) -> Fields:
        hand, theirs = self.hand, self.theirs
        unseen_ranks = self.by_rank(self.unseen)
        about_rank: Fields = {
            "mine": self.my_ranks / 2.0,
            "have_pair": self.hold_pair,
            "unseen": unseen_ranks / 2.0,
            "theirs": self.by_rank(theirs),
            "leads_to": self.by_rank(hand * (self.my_suits @ _OF_SUIT.T)) / 4.0,
            "hurts": self.by_rank(hand * (self.lacks_suit @ _OF_SUIT.T)),
            "ways_in": self.by_rank(theirs * (self.my_suits.below(0.5) @ _OF_SUIT.T)),
        }
        wild = slice(0, 1)
        stuck = self._of_suit(self.lacks_suit * self.lacks_kind.part(wild))
        stuck *= self._of_rank(self.by_rank(self.log_lacks).exp())
        replies = self._of_suit(self.unseen_suits + self.unseen_kinds.part(wild)) + self._of_rank(
            unseen_ranks
        )
        unseen = self.unseen_suits.sum(1, keep=True).op("Gather", self.decision, axis=0)
        log_draws = ((unseen + 1.0) / (replies + 1.0)).log()
        about_card = self.graph.concat([self.special, self.weight.reshape(-1, 1, CARD_SLOTS)])
        about_move = np.column_stack([_NAMES_SUIT, _ACTIONS[:, None] == layout.PLAIN_MOVES])
        return {
            "lays weight": self._of_card(about_card, self.shape.kinds + 1),
            "is_suit is_plain_move": self.graph.op("Gather", about_move, self.action, axis=0),
            "suit mine_in_suit": self._of_suit(self.suits, _SUIT_SIZE + self.shape.kinds),
            "rank": self._of_rank(self.graph.concat(_in_order(layout.ABOUT_RANK, about_rank)), _RANK_SIZE),
            "stuck": stuck,
            "replies": replies / 10.0,
            "log_draws": log_draws,
            "stuck_draws": stuck * log_draws,
        }

    def _describe_house(self) -> tuple[Fields, Fields]:
        suspected, amounts, wild = self.seen("next_suspected"), self.seen("pick_up"), self.seen("wild")
        log_lacks = self._log_lacks(suspected)
        expected, lacks_suit = self.by_suit(suspected) / 2.0, self.by_suit(log_lacks).exp()
        lacks_wild = _total(log_lacks * wild).exp()
        mine, theirs = map(self._points_in, (self.hand, self.theirs))
        legal_cards = self.mask.op("Cast", to=TensorProto.FLOAT) @ _LAYS.any(0)[:, None]
        position: Fields = {
            "scalars": self.observation.part(layout.HOUSE_SCALARS),
            "in_pack": self.special.sum(2) / 4.0,
            "small_stock": self.seen("stock").below((np.array(layout.SMALL_STOCKS) + 0.5) / CARD_SLOTS),
            "more_points": (mine - theirs) / (mine + theirs + 1.0),
            "my_pick_ups": _total(self.hand * amounts).at_most(3),
            "their_pick_ups": _total(self.theirs * amounts).at_most(3),
            "pack_size": _total(self.seen("in_pack")) / float(CARD_SLOTS),
            "in_debt": self.seen("debt").above(0.0),
            "silent_wilds": _total(wild * (1.0 - self.seen("names_suit"))) / 4.0,
            "log_legal_cards": (legal_cards + 1.0).log(),
            "suspected": _total(expected * self.seen("suit")),
            "suspected_lack": _total(lacks_suit * self.seen("suit")),
            "suspected_lack_wild": lacks_wild,
        }
        lacks_rank = self._of_rank(self.by_rank(log_lacks).exp())
        powers = self.graph.concat([(amounts * 2.0).at_most(3), self.seen("names_suit")])
        return position, {
            "pick_up names_suit": self._of_card(powers, 2),
            "is_pass": self.graph.op("Gather", _ACTIONS[:, None] == ids.PASS, self.action, axis=0),
            "suspected suspected_lack": self._of_suit(self.graph.concat([expected, lacks_suit]), 2),
            "suspected_lack_rank": lacks_rank,
            "suspected_stuck": self._of_suit(lacks_suit * lacks_wild) * lacks_rank,
            "mine_of_rank": self._of_rank((self.hand @ _OF_RANK).at_most(3) / 2.0),
        }

    def _describe_further(self) -> Fields:
        barred, far_seated = self.seen("cannot_finish"), self.seen("far_seated")
        threats = far_seated / (self.seen("far_hand_sizes") * 10.0).at_least(1)
        stakes = (
            self._points_in(cards) / (self.seen("target") * 500.0).at_least(1)
            for cards in (self.hand, self.theirs)
        )
        flags = [name for name, part in FURTHER_FEATURES.items() if part.stop == part.start + 1][:-1]
        return {
            **{name: self.seen(name) for name in flags},
            "far_seats": _total(far_seated) / 4.0,
            "far_threat": threats.op("ReduceMax", axes=[1]),
            "far_score": self.seen("far_scores").op("ReduceMax", axes=[1]).at_least(0),
            "my_barred": _total(self.hand * barred).at_most(4) / 2.0,
            "none_finishes": _total(self.hand * (1.0 - barred)).below(0.5),
            "their_barred": _total(self.theirs * barred)
            / (self.seen("hand_sizes").part(slice(1, 2)) * 10.0).at_least(1),
            "my_last_resorts": _total(self.hand * self.seen("last_resort")).at_most(2),
            "my_stake their_stake": [stake.at_most(2) * self.seen("is_match") for stake in stakes],
        }

    def _describe_further_moves(self) -> Fields:
        barred, left = self.seen("cannot_finish"), _total(self.hand) - 1.0
        finishers_left = _total(self.hand * (1.0 - barred)) - (1.0 - barred)
        by_card = {
            "is_barred": barred,
            "is_last_resort": self.seen("last_resort"),
            "points": self.seen("points"),
            "spare_copies": self.hand - 1.0,
            "shuts_out_wilds": self.seen("wild") * (1.0 - self.seen("wild_on_wild")),
            "leaves_no_finisher": finishers_left.below(0.5) * (left.at_most(1) / left.at_least(1)),
        }
        return {" ".join(by_card): self._of_card(self.graph.concat(list(by_card.values())), len(by_card))}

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
            place += self.decision * CARD_SLOTS
        lays = self.graph.op("Gather", _LAYS.any(0)[:, None], self.action, axis=0)
        return _picked(by_card, features, CARD_SLOTS, place) * lays


def _in_order(record: Layout, fields: Fields) -> list[Value]:
    """The values to join, which must be given for all of the record's fields, and in its order."""
    assert tuple(" ".join(fields).split()) == record.names
    return [part for value in fields.values() for part in (value if isinstance(value, list) else [value])]


def _picked(values: Value, features: int, choices: int, places: Value) -> Value:
    """From decisions × features × choices, a row of features for each move."""
    if features > 1:
        values = values.reshape(-1, features, choices).op("Transpose", perm=[0, 2, 1])
    return values.reshape(-1, features).op("Gather", places, axis=0)


def _total(values: Value) -> Value:
    return values.sum(1, keep=True)


def _observation_of_the_rules(game: str) -> np.ndarray:
    return Tables.blank(Options(game), 1).observe(version=2)[0]
