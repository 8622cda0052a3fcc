"""A view, as a frontend may write it, checked before any of it reaches compiled code."""

from collections import Counter
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BaseModel, Field, PlainValidator, model_validator

from .bits import count, set_of
from .cards import CARDS, PENALTY
from .names import MOVES, names_in, parse_move
from .options import ACTION_COUNTS, DECKS, MAX_PLAYERS
from .table import MAX_CARDS, MAX_SEATS
from .validation import NUMBER, Card, Suit, validated

MAX_HISTORY = 10_000
MAX_POINTS = 1_000_000


def _parse_event(text: object) -> int:
    return PENALTY if isinstance(text, str) and text.strip().lower() == "penalty" else parse_move(text)


def _known_move(text: str) -> str:
    parse_move(text)
    return text


SeatNumber = Annotated[int, Field(ge=0, lt=MAX_SEATS), NUMBER]
CardCount = Annotated[int, Field(ge=0, le=MAX_CARDS), NUMBER]
Points = Annotated[int, Field(ge=-MAX_POINTS, le=MAX_POINTS), NUMBER]


class Event(BaseModel):
    """Something that every seat saw."""

    seat: SeatNumber
    move: Annotated[int, PlainValidator(_parse_event, json_schema_input_type=str)] = Field(
        description="A move's name, or `penalty`."
    )
    took: CardCount | None = Field(None, description="The cards received by a `draw` or a `penalty`.")


class View(BaseModel):
    """All that one seat may know. The keys after `legal` make an opponent stronger, and may be left out."""

    game: Literal["crazy_eights", "black_jack"]
    seat: SeatNumber = Field(description="Whose view this is, counted from 0.")
    hand: list[Card] = Field(max_length=MAX_CARDS, description="Its cards, spelled like 7H, 10h or 7♥.")
    hand_sizes: list[CardCount] = Field(min_length=2, max_length=MAX_SEATS, description="By seat.")
    top: Card = Field(description="The top card of the pile.")
    suit: Suit = Field(description="The suit in force: C, D, H or S.")
    legal: list[Annotated[str, AfterValidator(_known_move)]] = Field(
        max_length=len(MOVES), description="The moves to choose from; empty for a seat that is not to move."
    )

    turn: SeatNumber | None = Field(None, description="The seat to move.")
    discards: list[Card] | None = Field(None, max_length=MAX_CARDS, description="Under the top card.")
    stock: CardCount | None = Field(None, description="How many cards the stock holds.")
    scores: list[Points] | None = Field(None, max_length=MAX_SEATS, description="Match points, by seat.")
    target: Annotated[int, Field(ge=1, le=MAX_POINTS), NUMBER] | None = Field(
        None, description="The points that win the match; null in a single hand."
    )
    debt: Annotated[int, Field(ge=0, le=10 * MAX_HISTORY), NUMBER] | None = Field(
        None, description="The pending pick-up."
    )
    direction: Annotated[Literal[1, -1], NUMBER] | None = Field(None, description="1 is rising seat order.")
    calls: Literal["auto", "manual"] | None = None
    starter: Card | None = Field(None, description="The card that began the pile.")
    history: list[Event] | None = Field(None, max_length=MAX_HISTORY, description="This hand, oldest first.")

    @property
    def players(self) -> int:
        return len(self.hand_sizes)

    @property
    def spellings(self) -> dict[int, str]:
        """Each legal move's id, with its name as the caller wrote it."""
        return {parse_move(name): name for name in self.legal}

    @model_validator(mode="after")
    def _check_seats(self) -> Self:
        if self.players > MAX_PLAYERS[self.game]:
            raise ValueError(
                f"hand_sizes: {self.game} seats 2 to {MAX_PLAYERS[self.game]}, not {self.players}"
            )
        last_mover = max((event.seat for event in self.history or ()), default=0)
        for field, seat in (("seat", self.seat), ("turn", self.turn or 0), ("history", last_mover)):
            if seat >= self.players:
                raise ValueError(f"{field}: there is no seat {seat} at a table of {self.players}")
        if self.scores is not None and len(self.scores) != self.players:
            raise ValueError(f"scores: must have one entry for each of the {self.players} seats")
        return self

    @model_validator(mode="after")
    def _check_cards(self) -> Self:
        deck, seen = DECKS[self.game], 0
        for field, cards in (("hand", self.hand), ("top", [self.top]), ("discards", self.discards or [])):
            here = set_of(cards)
            if here & ~deck:
                raise ValueError(f"{field}: {self.game} has no {names_in(here & ~deck)[0]}")
            if here & seen or count(here) < len(cards):
                doubled = names_in(here & seen) or [MOVES[Counter(cards).most_common(1)[0][0]]]
                raise ValueError(f"{field}: {doubled[0]} appears twice in the view")
            seen |= here
        if self.hand_sizes[self.seat] != len(self.hand):
            size = self.hand_sizes[self.seat]
            raise ValueError(
                f"hand_sizes: gives seat {self.seat} {size} cards, but hand has {len(self.hand)}"
            )
        if sum(self.hand_sizes) >= count(deck):
            raise ValueError(f"hand_sizes: the hands cannot hold more than {count(deck) - 1} cards in all")
        return self

    @model_validator(mode="after")
    def _check_legal(self) -> Self:
        for move in self.spellings:
            if move >= ACTION_COUNTS[self.game]:
                raise ValueError(f"legal: {MOVES[move]} is not a move of {self.game}")
            if CARDS >> move & 1 and move not in self.hand:
                raise ValueError(f"legal: {MOVES[move]} is not in hand")
        return self


def parse_view(view: Any) -> View:
    """Check a view, given as a dict or JSON text. A `ValueError` names the field at fault."""
    return validated(View, view, "bad view")
