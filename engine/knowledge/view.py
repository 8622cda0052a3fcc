"""A view, as a frontend may write it, checked before any of it reaches compiled code."""

from dataclasses import replace
from functools import cached_property
from typing import Annotated, Any, Literal, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    Field,
    PlainSerializer,
    PlainValidator,
    ValidationInfo,
    model_validator,
)

from ..compiling.bits import set_of
from ..rules.bags import size
from ..rules.cards import CALLS, CARD_SLOTS, CARDS, PENALTY
from ..rules.house import stored_rules
from ..rules.names import Card, Naming, Suit, naming_in
from ..rules.notation import plain_word
from ..rules.options import SEATS_SHOWN, Options
from ..rules.table import MAX_CARDS, MAX_SEATS
from ..rules.variants import GAMES, variant_of
from ..validation import NUMBER, validated

MAX_HISTORY = 10_000
MAX_POINTS = 1_000_000
PHASES = ("open", "go_on", "call")
TURN_KEYS = ("phase", "drawn", "skips", "passes")
_IMPLIED_EVENTS = ("skip", "reshuffle")


def _without_implied(history: Any) -> Any:
    """Apps log skips and reshuffles, which the rules already tell."""
    if not isinstance(history, list | tuple) or len(history) > 2 * MAX_HISTORY:
        return history
    return [event for event in history if not is_implied(event)]


def is_implied(event: Any) -> bool:
    move = event.get("move") if isinstance(event, dict) else None
    return isinstance(move, str) and move.strip().lower() in _IMPLIED_EVENTS


def _parse_event(text: object, info: ValidationInfo) -> int:
    is_penalty = isinstance(text, str) and text.strip().lower() == "penalty"
    return PENALTY if is_penalty else naming_in(info).parse_move(text)


def _known_move(text: str, info: ValidationInfo) -> str:
    naming_in(info).parse_move(text)
    return text


def _letters(key: object) -> str:
    """What `house_rules`, `houseRules` and `House-Rules` share."""
    return "".join(filter(str.isalnum, str(key)[:100])).lower()


SeatNumber = Annotated[int, Field(ge=0, lt=MAX_SEATS), NUMBER]
CardCount = Annotated[int, Field(ge=0, le=MAX_CARDS), NUMBER]
Points = Annotated[int, Field(ge=-MAX_POINTS, le=MAX_POINTS), NUMBER]


class Event(BaseModel):
    """Something that every seat saw."""

    seat: SeatNumber
    move: Annotated[
        int,
        PlainValidator(_parse_event, json_schema_input_type=str),
        PlainSerializer(lambda move, info: naming_in(info).events[move]),
    ] = Field(description="A move's name, or `penalty`. A `skip` or a `reshuffle` is passed over.")
    took: CardCount | None = Field(None, description="The cards received by a `draw` or a `penalty`.")


class View(BaseModel):
    """All that one seat may know. The keys after `legal` make an opponent stronger, and may be left out."""

    game: Literal["crazy_eights", "black_jack", "uno"]
    seat: SeatNumber = Field(description="Whose view this is, counted from 0.")
    hand: list[Card] = Field(max_length=MAX_CARDS, description="Every card, spelled like 7H, 10♥ or red 7.")
    hand_sizes: list[CardCount] = Field(min_length=2, max_length=MAX_SEATS, description="By seat.")
    top: Card = Field(description="The top card of the pile.")
    suit: Suit = Field(description="The suit in force: C, D, H or S; in UNO, R, Y, G or B.")
    legal: list[Annotated[str, AfterValidator(_known_move)]] = Field(
        max_length=2 * MAX_CARDS,
        description="The moves to choose from; empty for a seat that is not to move.",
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
    history: Annotated[
        Annotated[list[Event], Field(max_length=MAX_HISTORY)] | None, BeforeValidator(_without_implied)
    ] = Field(None, description="This hand, oldest first.")

    house_rules: dict[str, Any] | str | None = Field(
        None,
        description="Changes to the game's rules, or a preset's name. The next keys count only beside it, "
        "in UNO, or with more than six seats.",
    )
    phase: Literal["open", "go_on", "call"] | None = Field(None, description="Of the turn in progress.")
    drawn: CardCount | None = Field(None, description="The cards drawn one at a time in this turn.")
    skips: SeatNumber | None = Field(None, description="The players who will miss a go after this turn.")
    passes: SeatNumber | None = Field(None, description="The idle passes in a row so far.")

    @property
    def players(self) -> int:
        return len(self.hand_sizes)

    @property
    def naming(self) -> Naming:
        return variant_of(self.game).naming

    @cached_property
    def options(self) -> Options:
        """Of the table, as far as they decide the moves and the features."""
        rules = None if self.house_rules is None else stored_rules(self.game, self.house_rules)
        return Options(self.game, self.players, rules=rules)

    @property
    def whole_options(self) -> Options:
        """The same, and whether it is a match or has manual calls."""
        if self.options.variant.is_scored:
            return replace(self.options, match=self.target is not None)
        may_call = set_of(self.spellings) & CALLS
        return replace(self.options, calls=self.calls or ("manual" if may_call else "auto"))

    @cached_property
    def spellings(self) -> dict[int, str]:
        """Each legal move's id, with its name as the caller wrote it."""
        return {self.naming.parse_move(name): name for name in self.legal}

    @model_validator(mode="before")
    @classmethod
    def _read_keys(cls, data: Any, info: Any) -> Any:
        """Note how its game names cards, and pass over the keys that are an app's own."""
        if not isinstance(data, dict):
            return data
        for key in data.keys() - cls.model_fields.keys():
            if meant := _KEYS_BY_LETTERS.get(_letters(key)):
                raise ValueError(f"{key}: write this key as {meant}")
        if isinstance(data.get("game"), str):  # People write UNO in capitals.
            data = data | {"game": plain_word(data["game"])}
        variant = variant_of(data["game"] if data.get("game") in GAMES else GAMES[0])
        info.context["naming"] = variant.naming
        is_large = isinstance(sizes := data.get("hand_sizes"), list | tuple) and len(sizes) > SEATS_SHOWN
        if data.get("house_rules") is None and not variant.deck and not is_large:
            return {key: value for key, value in data.items() if key not in TURN_KEYS}
        return data

    @model_validator(mode="after")
    def _check_rules(self) -> Self:
        try:
            _ = self.options
        except ValueError as error:
            raise ValueError(f"house_rules: {str(error).removeprefix('bad rules: ')}") from None
        return self

    @model_validator(mode="after")
    def _check_seats(self) -> Self:
        last_mover = max((event.seat for event in self.history or ()), default=0)
        for field, seat in (("seat", self.seat), ("turn", self.turn or 0), ("history", last_mover)):
            if seat >= self.players:
                raise ValueError(f"{field}: there is no seat {seat} at a table of {self.players}")
        if self.scores is not None and len(self.scores) != self.players:
            raise ValueError(f"scores: must have one entry for each of the {self.players} seats")
        for field in ("skips", "passes"):
            if (getattr(self, field) or 0) >= self.players:
                raise ValueError(f"{field}: must be fewer than the {self.players} players")
        return self

    @model_validator(mode="after")
    def _check_cards(self) -> Self:
        deck, seen = self.options.in_force.deck, []
        for field, cards in (("hand", self.hand), ("top", [self.top]), ("discards", self.discards or [])):
            seen += cards
            try:
                self.options.check_pack_has(seen, "the view")
            except ValueError as error:
                raise ValueError(f"{field}: {error}") from None
        if (self.stock or 0) > max(size(deck), CARD_SLOTS):
            raise ValueError(f"stock: the pack has only {size(deck)} cards")
        if self.hand_sizes[self.seat] != len(self.hand):
            held = self.hand_sizes[self.seat]
            raise ValueError(
                f"hand_sizes: gives seat {self.seat} {held} cards, but hand has {len(self.hand)}"
            )
        if sum(self.hand_sizes) >= size(deck):
            raise ValueError(f"hand_sizes: the hands cannot hold more than {size(deck) - 1} cards in all")
        return self

    @model_validator(mode="after")
    def _check_legal(self) -> Self:
        for move in self.spellings:
            if move >= self.options.action_count:
                raise ValueError(f"legal: {self.naming.moves[move]} is not a move of {self.game}")
            if CARDS >> move & 1 and move not in self.hand:
                raise ValueError(f"legal: {self.naming.moves[move]} is not in hand")
        return self


_KEYS_BY_LETTERS = {_letters(key): key for key in View.model_fields} | {"rules": "house_rules"}


def parse_view(view: Any) -> View:
    """Check a view, given as a dict or JSON text. A `ValueError` names the field at fault."""
    return validated(View, view, "bad view")
