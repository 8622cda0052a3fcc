"""Cards and moves as people and JSON spell them. The ids are the same in every game, and the names differ."""

import re
import reprlib
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Annotated, Any

from pydantic import PlainSerializer, PlainValidator, ValidationInfo

from ..compiling.bits import members
from .bags import cards_in
from .cards import CARDS, FIRST_SUIT_MOVE, JOKER_1, JOKER_2, OF_RANK, RANK, SUIT

_SILENT_AND_CALLS = ("end", "call:last_card", "call:cards", "call:none")
_SPACES = " \t\r\n\xa0"


@dataclass(frozen=True, eq=False)
class Naming:
    """What one kind of pack calls its cards. The fourteenth rank is that of the two suitless wild cards."""

    suits: str
    ranks: str
    jokers: tuple[str, str]

    suit_noun: str
    suit_words: tuple[str, ...]
    rank_words: tuple[str, ...]
    joker_words: tuple[str, str]
    card_phrase: str
    """How a sentence names one card, from its `rank` and `suit`."""
    colours: Mapping[str, tuple[int, ...]]
    """The suits that a word stands for, as in "black Jacks"."""

    tidy: Mapping[int, Any]
    """For `str.translate`, before a spelling is looked up."""
    other_suits: Mapping[str, str]
    """Further spellings, each with what it stands for."""
    other_ranks: Mapping[str, str]
    other_jokers: Mapping[str, str]
    has_plain_jokers: bool
    """Whether the two are alike, so that no list may tell them apart or give them another power."""
    suit_may_lead: bool
    """Whether a card may also be written with its suit first, and a suit's move as that suit's word."""
    between_items: str
    """A pattern for what parts the items of a list."""
    examples: Mapping[str, str]

    @cached_property
    def moves(self) -> tuple[str, ...]:
        """Every move's name, by action id."""
        cards = (rank + suit for suit in self.suits for rank in self.ranks[:-1])
        suits = (f"suit:{suit}" for suit in self.suits)
        return (*cards, *suits, "draw", "pass", *self.jokers, *_SILENT_AND_CALLS)

    @cached_property
    def events(self) -> tuple[str, ...]:
        """The same for all that a history may hold."""
        return (*self.moves, "penalty")

    def names_in(self, moves: int) -> list[str]:
        """The names of a set of cards or moves, in order of id."""
        return [self.moves[move] for move in members(moves)]

    def copies_in(self, bag: Iterable[int]) -> list[str]:
        """A name for each card of a bag, in order of id."""
        return [self.moves[card] for card in cards_in(bag)]

    def card_in_words(self, card: int) -> str:
        if card >= JOKER_1:
            return f"a {self.joker_words[card - JOKER_1]}"
        return self.card_phrase.format(rank=self.rank_words[RANK[card]], suit=self.suit_words[SUIT[card]])

    def parse_move(self, text: object) -> int:
        return self._look_up(text, self._move_ids, "card or move")

    def parse_card(self, text: object) -> int:
        return self._look_up(text, self._card_ids, "card")

    def parse_suit(self, text: object) -> int:
        return self._look_up(text, self._suit_ids, self.suit_noun)

    def parse_rank_or_card(self, text: object) -> int:
        """The set of cards that it stands for."""
        return self._look_up(text, self._sets, "rank or card")

    def items_in(self, text: str, most: int) -> Iterator[str]:
        """The items of a list that is written as text, with single spaces. Each may have `:amount`."""
        for item in re.split(self.between_items, text, maxsplit=most):
            yield from self._parted_at_spaces(item)

    def is_rank_or_card(self, text: str) -> bool:
        return self._tidied(text) in self._sets

    def _parted_at_spaces(self, item: str) -> list[str]:
        """In UNO a space may also lie within a name, as in "red 7"."""
        words, whole = item.split(), self._tidied(item.rsplit(":", 1)[0])
        if not all(self.is_rank_or_card(word.partition(":")[0]) for word in words):
            return [item]
        if len(words) < 2 or whole not in self._sets:
            return words
        if self._sets[whole] == 1 << JOKER_2:  # As a list, "wild +4" would name that card twice.
            return [item]
        advice = "leave out the space, or write a comma"
        raise ValueError(f"{reprlib.repr(item.strip())} could be one item or several; {advice}")

    def _look_up(self, text: object, ids: Mapping[str, int], kind: str) -> int:
        if isinstance(text, str):
            found = ids.get(text if text in ids else self._tidied(text))
            if found is not None:
                return found
        raise ValueError(f"unknown {kind} {reprlib.repr(text)}; write it like {self.examples[kind]}")

    def _tidied(self, text: str) -> str:
        return text.translate(self.tidy).upper()

    def _spelled(self, names: Iterable[str], others: Mapping[str, str]) -> dict[str, int]:
        """Each name's place, under that name and its other spellings."""
        places = {name: place for place, name in enumerate(names)}
        places |= {other: places[name] for other, name in others.items()}
        return {self._tidied(spelling): place for spelling, place in places.items()}

    @cached_property
    def _suit_ids(self) -> dict[str, int]:
        words = dict(zip(self.suit_words, self.suits, strict=True))
        return self._spelled(self.suits, words | dict(self.other_suits))

    @cached_property
    def _rank_ids(self) -> dict[str, int]:
        return self._spelled(self.ranks, self.other_ranks)

    @cached_property
    def _card_ids(self) -> dict[str, int]:
        suits = self._suit_ids if self.suit_may_lead else self._spelled(self.suits, {})
        ids = {name: JOKER_1 + place for name, place in self._spelled(self.jokers, self.other_jokers).items()}
        for suit_name, suit in suits.items():
            for rank_name, rank in self._rank_ids.items():
                if rank != RANK[JOKER_2]:
                    ids[rank_name + suit_name] = 13 * suit + rank
                    if self.suit_may_lead:
                        ids[suit_name + rank_name] = 13 * suit + rank
        return ids

    @cached_property
    def _move_ids(self) -> dict[str, int]:
        ids = self._spelled(self.moves, {}) | self._card_ids
        for name, suit in self._suit_ids.items():
            ids[f"SUIT:{name}"] = FIRST_SUIT_MOVE + suit
            if self.suit_may_lead and len(name) > 1:
                ids[name] = FIRST_SUIT_MOVE + suit
        return ids | {name: move for move, name in enumerate(self.moves) if not CARDS >> move & 1}

    @cached_property
    def _sets(self) -> dict[str, int]:
        singles = {name: 1 << card for name, card in self._card_ids.items()}
        return singles | {name: int(OF_RANK[rank]) for name, rank in self._rank_ids.items()}


PLAYING_CARDS = Naming(
    suits="CDHS",
    ranks="A23456789TJQKX",
    jokers=("X1", "X2"),
    suit_noun="suit",
    suit_words=("clubs", "diamonds", "hearts", "spades"),
    rank_words=("Ace", *"23456789", "10", "Jack", "Queen", "King", "Joker"),
    joker_words=("Joker", "Joker"),
    card_phrase="the {rank} of {suit}",
    colours={"black": (0, 3), "red": (1, 2)},
    # Phones follow a suit symbol with a variation selector.
    tidy=str.maketrans("♣♦♥♠♧♢♡♤", "CDHS" * 2, _SPACES + "\ufe0e\ufe0f"),
    other_suits={"club": "C", "diamond": "D", "heart": "H", "spade": "S"},
    other_ranks={"10": "T", "joker": "X", "jokers": "X"},
    other_jokers={},
    has_plain_jokers=True,
    suit_may_lead=False,
    between_items=r"[,;]| (?=[1-9ATJQKXatjqkx])",  # A space parts two items, but not a rank from its suit.
    examples={
        "card or move": "7H, 10♥, suit:H or draw",
        "card": "7H, TH or 10♥",
        "suit": "C, D, H or S",
        "rank or card": "Q, 10, QS or 10♥",
    },
)

UNO_CARDS = Naming(
    suits="RYGB",
    ranks="0123456789SRDW",
    jokers=("WW", "W4"),
    suit_noun="colour",
    suit_words=("red", "yellow", "green", "blue"),
    rank_words=(*"0123456789", "Skip", "Reverse", "Draw Two", "wild card"),
    joker_words=("Wild", "Wild Draw Four"),
    card_phrase="a {suit} {rank}",
    colours={"red": (0,), "yellow": (1,), "green": (2,), "blue": (3,)},
    tidy=str.maketrans("", "", _SPACES + "-_"),
    other_suits={},
    other_ranks={"skip": "S", "reverse": "R", "wild": "W"}
    | dict.fromkeys(("draw two", "draw 2", "+2", "plus two", "plus 2", "D2"), "D"),
    other_jokers=dict.fromkeys(("W", "wild"), "WW")
    | dict.fromkeys(("wild four", "wild 4"), "W4")
    | {
        wild + four: "W4"
        for wild in ("", "W", "wild")
        for four in ("draw four", "draw 4", "+4", "plus four", "plus 4", "D4")
    },
    has_plain_jokers=False,
    suit_may_lead=True,
    between_items="[,;]",
    examples={
        "card or move": "7R, red skip, W4, suit:R or draw",
        "card": "7R, red skip or W4",
        "colour": "R, Y, G or B",
        "rank or card": "7, S, R, D, W, 7R or W4",
    },
)

MOVES = PLAYING_CARDS.moves
"""Every move's name in Crazy Eights and Black Jack, by action id. So `MOVES[56]` is "draw"."""


def naming_in(info: Any) -> Naming:
    """A model with the fields below is read and written with `{"naming": ...}` as its context."""
    return info.context["naming"]


def _read_card(text: object, info: ValidationInfo) -> int:
    return naming_in(info).parse_card(text)


def _read_suit(text: object, info: ValidationInfo) -> int:
    return naming_in(info).parse_suit(text)


Card = Annotated[
    int,
    PlainValidator(_read_card, json_schema_input_type=str),
    PlainSerializer(lambda card, info: naming_in(info).moves[card]),
]
Suit = Annotated[
    int,
    PlainValidator(_read_suit, json_schema_input_type=str),
    PlainSerializer(lambda suit, info: naming_in(info).suits[suit]),
]
