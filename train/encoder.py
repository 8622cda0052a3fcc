"""The network's fixed first stage: from an observation to a description of each legal move.

Suits are interchangeable, and so are ordinary ranks. Describing a move by its suit's and its rank's
situation, and never by which they are, lets one lesson serve every card. Nothing here is learned, so
training encodes each decision once. Inside, decisions run along the last axis, which is far quicker.
"""

from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from ..engine import FEATURES, MOVES
from ..engine.rules import cards as ids
from ..engine.rules.house import standard_rules

CARD_IDS = np.array([*range(52), ids.JOKER_1, ids.JOKER_2])
"""The card in each slot of an observation's card features."""

_SCALARS = slice(FEATURES["stock"].start, FEATURES["missing"].stop)
_SMALL_HANDS = (0.15, 0.25, 0.35, 0.55)  # Up to 1, 2, 3 and 5 cards.
_SORTED_SUIT_FEATURES = 8


class Encoded(NamedTuple):
    positions: Tensor  # One row a decision.
    moves: Tensor  # One row a legal move, in order of decision,
    decision: Tensor  # with its decision's row
    action: Tensor  # and its action id.


class _Sums(NamedTuple):
    """A number for each card, added up. Only `by_kind` counts wild cards, as its first kind."""

    by_suit: Tensor
    by_rank: Tensor
    by_kind: Tensor
    weight_by_suit: Tensor


class _Cards(NamedTuple):
    mine: _Sums
    unseen: _Sums
    theirs: _Sums  # Expected in the next seat's hand.
    log_lacks: _Sums  # The log of the chance that it holds none.


class Encoder(nn.Module):
    def __init__(self, game: str) -> None:
        super().__init__()
        kinds, weight = _special_cards(game)
        of_suit, of_rank = ids.SUIT[CARD_IDS] == np.c_[:4], ids.RANK[CARD_IDS] == np.c_[:14]
        suits, ranks = of_suit * (1 - kinds[0]), of_rank * (1 - kinds[0])
        self._sum_sizes = [4, 14, len(kinds), 4]
        self.deck = _constant(_slots_of(standard_rules(game).deck)[:, None])
        self.sums = _constant(np.vstack([suits, ranks, kinds, suits * weight]))
        self.is_plain = _constant(1 - kinds[0, :52].reshape(4, 13, 1))
        self.kinds_by_suit = _constant((kinds[:, None] * of_suit).reshape(-1, 54))
        self.kind_of_rank = _constant(kinds @ of_rank.T > 0)
        self.small_hands = _constant(np.reshape(_SMALL_HANDS, (-1, 1, 1)))

        # What each action is, and the suit and the rank that it leaves on the pile; -1 where they stay.
        actions = np.arange(len(MOVES))
        lays = CARD_IDS[:, None] == actions
        names_suit = (actions >= ids.FIRST_SUIT_MOVE) & (actions < ids.DRAW)
        others = np.c_[[ids.DRAW, ids.END, ids.CALL_LAST_CARD, ids.CALL_CARDS, ids.CALL_NONE]] == actions
        self.about_action = _constant(np.vstack([kinds @ lays, weight @ lays, names_suit, others]))
        suit_after = np.where(names_suit, actions - ids.FIRST_SUIT_MOVE, (ids.SUIT[CARD_IDS] + 1) @ lays - 1)
        self.suit_after = _constant(suit_after, torch.int64)
        self.rank_after = _constant((ids.RANK[CARD_IDS] + 1) @ lays - 1, torch.int64)

    def forward(self, observation: Tensor, action_mask: Tensor) -> Encoded:
        columns = observation.T.contiguous()
        seen = {name: columns[where] for name, where in FEATURES.items()} | {"scalars": columns[_SCALARS]}
        cards = _Cards(
            mine=self._sum(seen["hand"]),
            unseen=self._sum(self.deck - seen["hand"] - seen["pile"]),
            theirs=self._sum(seen["next_holds"]),
            log_lacks=self._sum(torch.log(1 - 0.99 * seen["next_holds"])),
        )
        suits, ranks = self._describe_suits_and_ranks(seen, cards)
        decision, action = action_mask.nonzero().unbind(1)
        suit = _place_after(self.suit_after, seen["suit"], decision, action)
        rank = _place_after(self.rank_after, seen["top_rank"], decision, action)

        def over_replies(sums: _Sums) -> Tensor:
            by_suit_or_wild = (sums.by_suit + sums.by_kind[0]).flatten()
            return by_suit_or_wild.index_select(0, suit) + sums.by_rank.flatten().index_select(0, rank)

        stuck = over_replies(cards.log_lacks).exp()
        replies = over_replies(cards.unseen)
        log_draws = torch.log((1 + cards.unseen.by_suit.sum(0)).index_select(0, decision) / (1 + replies))
        moves = [
            _pick(self.about_action, action),
            _pick(suits, suit),
            _pick(ranks, rank),
            torch.stack([stuck, replies / 10, log_draws, stuck * log_draws]),
        ]
        return Encoded(self._describe_position(seen, cards, suits).T, torch.cat(moves).T, decision, action)

    def _sum(self, by_card: Tensor) -> _Sums:
        return _Sums(*(self.sums @ by_card).split(self._sum_sizes))

    def _describe_suits_and_ranks(self, seen: dict[str, Tensor], cards: _Cards) -> tuple[Tensor, Tensor]:
        """Features × suits × decisions, and features × ranks × decisions."""
        mine, unseen, theirs, log_lacks = cards
        hand, next_holds = (
            seen[name][:52].unflatten(0, (4, 13)) * self.is_plain for name in ("hand", "next_holds")
        )
        hold_suit, lacks_suit = mine.by_suit.clamp(max=1), log_lacks.by_suit.exp()
        hold_rank, hold_pair = mine.by_rank.clamp(max=1), (mine.by_rank - 1).clamp(0, 1)

        def by_rank(grid: Tensor, for_suit: Tensor) -> Tensor:
            return nn.functional.pad((grid * for_suit[:, None]).sum(0), (0, 0, 0, 1))  # Jokers have no suit.

        suits = [
            mine.by_suit / 3,
            hold_suit,
            unseen.by_suit / 8,
            theirs.by_suit / 2,
            lacks_suit,
            (hand * hold_pair[:13]).sum(1),  # My ways out of the suit.
            seen["suit"],
            mine.weight_by_suit / 2,
            theirs.weight_by_suit,
            (next_holds * hold_rank[:13]).sum(1),  # Their cards that I could answer by rank.
            self.sums[:4] @ seen["previous_holds"] / 2,
            seen["suit_lengths"][4:8] * 5,
            *(seen[name][first : first + 4] for name in ("named_suits", "left_suits") for first in (0, 4)),
            self.kinds_by_suit @ seen["hand"],
        ]
        ranks = [
            mine.by_rank / 2,
            hold_pair,
            unseen.by_rank / 2,
            theirs.by_rank,
            by_rank(hand, mine.by_suit / 4),  # How long the suits are that my cards of it lead to,
            by_rank(hand, lacks_suit),  # and how much those would hurt.
            by_rank(next_holds, 1 - hold_suit),  # Their ways into suits that I lack.
        ]
        return torch.cat(suits).unflatten(0, (-1, 4)), torch.stack(ranks)

    def _describe_position(self, seen: dict[str, Tensor], cards: _Cards, suits: Tensor) -> Tensor:
        mine, sizes = cards.mine, seen["hand_sizes"]
        nearest_rival = (sizes[1:] + 6 * (1 - seen["seated"][1:])).amin(0, keepdim=True)
        key_sizes = torch.cat([sizes[:2], nearest_rival])
        shape_of_hand = (mine.by_rank.clamp(max=1), (mine.by_rank - 1).clamp(0, 1), mine.weight_by_suit)
        features = [
            seen["scalars"],
            seen["seated"][2:],
            sizes,
            torch.log(key_sizes + 0.1),
            (key_sizes < self.small_hands).flatten(0, 1).float(),
            seen["scores"][:4] * 2,
            self.kind_of_rank @ seen["top_rank"],
            mine.by_kind,
            mine.by_kind.clamp(max=1),
            cards.unseen.by_kind / 2,
            cards.log_lacks.by_kind.exp(),
            *(part.sum(0, keepdim=True) / 4 for part in shape_of_hand),
            (suits * seen["suit"]).sum(1),
            _longest_first(suits[:_SORTED_SUIT_FEATURES], mine.by_suit - cards.unseen.by_suit / 16),
        ]
        return torch.cat(features)


def _special_cards(game: str) -> tuple[np.ndarray, np.ndarray]:
    """The cards of each special kind, wild ones first; and each card's weight, in points or in pick-ups."""
    if game == "crazy_eights":
        return _slots_of(int(ids.OF_RANK[7]))[None], ids.POINTS[CARD_IDS].clip(max=10) / 10
    magic = [int(ids.OF_RANK[rank]) for rank in (13, 0, 1, 7, 11, 12)]
    kinds = np.stack(
        [_slots_of(cards) for cards in (*magic, (1 << 10 | 1 << 49), standard_rules(game).cancels)]
    )
    return kinds, _slots_of(int(ids.OF_RANK[1])) + 2 * _slots_of((1 << 10 | 1 << 49))


def _slots_of(cards: int) -> np.ndarray:
    return cards >> CARD_IDS & 1


def _constant(values: np.ndarray, dtype: torch.dtype = torch.float32) -> Tensor:
    return nn.Buffer(torch.tensor(values, dtype=dtype), persistent=False)


def _longest_first(suits: Tensor, length: Tensor) -> Tensor:
    """The suits' features in an order that does not depend on their names."""
    length = length - torch.arange(4, device=length.device)[:, None] / 1024  # So that no two are equal.
    place = (length[:, None] > length).sum(0)
    return torch.zeros_like(suits).scatter(1, place.expand_as(suits), suits).flatten(0, 1)


def _place_after(after_action: Tensor, now: Tensor, decision: Tensor, action: Tensor) -> Tensor:
    """For each move, where `_pick` finds the suit or the rank that it leaves. `now` is one-hot."""
    unchanged = (torch.arange(now.shape[0], dtype=now.dtype, device=now.device) @ now).long()
    after = after_action.index_select(0, action)
    return torch.where(after < 0, unchanged.index_select(0, decision), after) * now.shape[1] + decision


def _pick(features: Tensor, places: Tensor) -> Tensor:
    return features.flatten(1).index_select(1, places)
