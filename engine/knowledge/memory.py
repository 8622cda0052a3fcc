"""A hand's bookkeeping, for a game with an engine of its own: told what everyone saw, it writes the views."""

import contextlib
import copy
import json
import math
from collections.abc import Iterator, Sequence
from typing import Annotated, Any, Literal, Self

import numpy as np
from pydantic import BaseModel, Field

from ..rules.bags import Bag, copies, size
from ..rules.cards import CARDS, DRAW, PENALTY, SILENT_MOVES
from ..rules.house import RESHUFFLE, HouseRules, stored_rules
from ..rules.names import PLAYING_CARDS
from ..rules.notation import cards, plain_word
from ..rules.options import Options
from ..rules.table import MAX_SEATS
from ..rules.turn import PENALTY_CARDS
from ..validation import NUMBER, validated
from .replay import pile_of, replayed, turn_in_progress, watch_correction, watch_event
from .view import MAX_HISTORY, PHASES, CardCount, Event, is_implied, parse_view

_TAKING = (DRAW, PENALTY)


class _Saved(BaseModel):
    """The data of `to_dict`. `Memory` itself checks the values that it is made from, and the events."""

    format: Literal["eights-memory"]
    version: Annotated[Literal[1, 2], NUMBER]  # Version 1 has no corrections.
    game: str
    starter: str
    players: Annotated[int, NUMBER]
    rules: dict[str, Any] | str | None
    calls: str | None
    scores: list[Any]
    target: Any
    events: list[dict[str, Any]] = Field(max_length=2 * MAX_HISTORY)


class _Correction(BaseModel):
    move: Literal["correct"] = "correct"
    hand_sizes: list[CardCount] = Field(max_length=MAX_SEATS)
    debt: Annotated[int, Field(ge=0, le=MAX_HISTORY), NUMBER]


class Memory:
    """What everyone has seen of one hand, for a game that has its own engine.

    Make one just after each deal, tell it every move with `see`, and ask it for a `view` when an agent is to
    move. It holds no hidden card, so one serves every seat.

    `starter` is the card that began the pile. `rules` are any house rules, and `calls` is `"auto"` or
    `"manual"`. In a match, give the `scores` so far, by seat, and the `target` that wins.
    """

    def __init__(
        self,
        game: str = "crazy_eights",
        *,
        starter: str,
        players: int = 2,
        rules: HouseRules | None = None,
        calls: str | None = "auto",
        scores: Sequence[int] | None = None,
        target: int | None = None,
    ) -> None:
        self._options = options = Options(plain_word(game), players, rules=rules)
        with _refusing("starter: "):
            card = options.naming.parse_card(starter)
            options.check_pack_has([card], "the pile")
        starter, players = options.naming.moves[card], options.players
        fixed = {
            "game": options.game,
            "scores": [0] * players if scores is None else list(scores),
            "target": target,
            "calls": "auto" if calls is None else calls,
            "starter": starter,
            **({} if rules is None else {"house_rules": options.in_force.changes()}),
        }
        empty = {"seat": 0, "hand": [], "hand_sizes": [0] * players, "top": starter, "legal": []}
        deal = parse_view(fixed | empty | {"suit": options.naming.suits[0]})
        deal.hand_sizes = [options.in_force.cards_each(players)] * players

        self._fixed: dict[str, Any] = fixed | {"scores": deal.scores, "target": deal.target}
        self._rules = None if rules is None else _as_written(rules, options)
        self._tables = replayed(deal)
        self._told: list[dict[str, Any]] = []  # As it is saved.
        self._counted = 0  # How many of those were not silent.
        self._is_turn_open = False
        # What its views show: the starter, until a correction, and the events since.
        self._shown: dict[str, Any] = {"starter": starter, "history": []}
        self._shown_stock = math.inf  # How many cards may be taken before that history would mislead.
        # The top card and those laid since anyone took a card, which no reshuffle can have given back.
        self._surely_in_pile = [card]

    def see(self, seat: int | None, move: str, took: int | None = None) -> None:
        """Note that `seat` made a move, or took a `"penalty"`.

        Give the number of cards that a draw or a penalty `took` only where the rules say otherwise. A wrong
        event raises a `ValueError`, and changes nothing.
        """
        given = {"seat": seat, "move": move, "took": took}
        if not is_implied(given):
            event = validated(Event, given, "bad event", naming=self._options.naming)
            with _refusing("bad event: "):
                self._add(event, self._surely_in_pile)

    def correct(self, hand_sizes: Sequence[int], debt: int = 0) -> None:
        """Take these figures, after something that Eights has no move for.

        That may be swapped hands, a challenge, or a seat that has left, whose size is 0. The history begins
        again, while the pile, the stock and the direction carry on. Cards that no seat holds any more count
        as stock. Wrong figures raise a `ValueError`, and change nothing.
        """
        correction = validated(_Correction, {"hand_sizes": hand_sizes, "debt": debt}, "bad correction")
        with _refusing("bad correction: "):
            self._correct(correction)

    def view(self, seat: int, hand: Sequence[str], legal: Sequence[str]) -> dict[str, Any]:
        """The whole view of `seat`, as JSON data, given the cards in its `hand` and its `legal` moves.

        `legal` is empty for a seat that is not to move.
        """
        table, naming = self._table, self._options.naming
        view = copy.deepcopy(self._fixed) | {
            "seat": seat,
            "hand": hand,
            "hand_sizes": self._sizes,
            "top": naming.moves[table["top"]],
            "suit": naming.suits[table["suit"]],
            "legal": legal,
        }
        checked = parse_view(view)
        discards = pile_of(checked, table)
        view |= {
            "seat": checked.seat,
            "hand": list(hand),
            "legal": checked.legal,
            "starter": self._shown["starter"],
            "history": [dict(event) for event in self._shown["history"]],
            "turn": checked.seat if checked.legal else None,
            "discards": naming.copies_in(discards),
            "stock": max(self._cards_free(self._sizes) - size(discards), 0),
            "debt": int(table["debt"]),
            "direction": int(table["direction"]),
        }
        if checked.legal and self._options.feature_version > 1:
            turn = {key: int(value) for key, value in turn_in_progress(checked, table).items()}
            view |= turn | {"phase": PHASES[turn["phase"]]}
        return view

    def to_dict(self) -> dict[str, Any]:
        """This memory as JSON data, which `from_dict` reads, and JavaScript's `Memory.fromJSON` too."""
        header = {"format": "eights-memory", "version": 2, "players": self._options.players}
        fixed = {key: value for key, value in self._fixed.items() if key != "house_rules"}
        return copy.deepcopy(header | {"rules": self._rules} | fixed | {"events": self._told})

    @classmethod
    def from_dict(cls, data: Any) -> Self:
        """The memory that `to_dict` or JavaScript's `toJSON` saved, from its data or its JSON text.

        Damaged data raises a `ValueError` that names the field at fault.
        """
        saved = validated(_Saved, data, "bad saved memory")
        if saved.version == 1 and isinstance(saved.rules, dict):
            saved.rules = {key: _without_repeats(key, value) for key, value in saved.rules.items()}
        with _refusing("bad saved memory: "):
            if saved.rules is not None:
                stored_rules(Options(saved.game).game, saved.rules)  # Saved data may not name a file.
            memory = cls(**saved.model_dump(exclude={"format", "version", "events"}))
        for index, event in enumerate(saved.events):
            with _refusing(f"bad saved memory: events[{index}]."):
                memory._restore(event)
        return memory

    def __copy__(self) -> Self:
        return copy.deepcopy(self)

    @property
    def _table(self) -> Any:
        return self._tables.array[0]

    @property
    def _sizes(self) -> list[int]:
        return self._table["seats"]["held"][: self._options.players].tolist()

    @property
    def _reshuffles(self) -> bool:
        return self._options.in_force.empty_stock == RESHUFFLE

    def _cards_free(self, sizes: Sequence[int]) -> int:
        """Those in no hand and not on top."""
        return size(self._options.in_force.deck) - 1 - sum(sizes)

    def _restore(self, saved: dict[str, Any]) -> None:
        if saved.get("move") == "correct":
            return self._correct(validated(_Correction, saved, "bad event"))
        event = validated(Event, saved, "bad event", naming=self._options.naming)
        if event.move in _TAKING and event.took is None:
            raise ValueError("took: is required")
        return self._add(event, [])  # Version 1 took more copies in the pile than there are.

    def _add(self, event: Event, in_pile: list[int]) -> None:
        """A `ValueError` says why the event cannot have happened."""
        if event.seat >= self._options.players:
            raise ValueError(f"seat: there is no seat {event.seat} at a table of {self._options.players}")
        self._check_room("move")
        if is_card := CARDS >> event.move & 1:
            self._check_card(event, in_pile)
        event.took = self._cards_taken(event) if event.move in _TAKING else None
        is_silent = event.move in SILENT_MOVES
        if is_silent and not self._is_turn_open:
            return

        watch_event(self._tables.array, event.seat, event.move, event.took or 0, not self._told)
        if is_card:
            self._surely_in_pile.append(event.move)
        if event.took:
            self._surely_in_pile = [int(self._table["top"])]
        written = event.model_dump(exclude_none=True, context={"naming": self._options.naming})
        self._told.append(written)
        self._is_turn_open = not is_silent
        if is_silent:
            return
        self._shown["history"].append(written)
        self._counted += 1
        self._shown_stock -= event.took or 0
        if event.took and self._shown_stock <= 0:
            self._begin_history()

    def _correct(self, correction: _Correction) -> None:
        sizes = correction.hand_sizes
        if len(sizes) != self._options.players:
            raise ValueError(f"hand_sizes: must have one entry for each of the {self._options.players} seats")
        self._check_room("hand_sizes")
        out_of_play = 0 if self._reshuffles else size(Bag(*self._table["discards"].item()))
        if sum(sizes) > (most := self._cards_free([]) - out_of_play):
            raise ValueError(f"hand_sizes: the hands cannot hold more than {most} cards in all")

        watch_correction(self._tables.array, np.array(sizes), correction.debt)
        self._surely_in_pile = [int(self._table["top"])]
        self._told.append(correction.model_dump())
        self._counted += 1
        self._begin_history()

    def _begin_history(self) -> None:
        """A reader takes the pile to be empty where a history begins.

        So it would see a reshuffle at the wrong moment, and rule out cards that a rival may hold. At that
        moment the history begins once more.
        """
        self._shown = {"starter": None, "history": []}
        self._shown_stock = self._cards_free(self._sizes) if self._reshuffles else math.inf

    def _check_room(self, field: str) -> None:
        if self._counted == MAX_HISTORY:
            raise ValueError(f"{field}: a hand has at most {MAX_HISTORY} events")

    def _check_card(self, event: Event, in_pile: list[int]) -> None:
        options = self._options
        if event.move == self._table["top"] and copies(options.in_force.deck, event.move) == 1:
            raise ValueError(f"move: {options.naming.moves[event.move]} is already on top")
        with _refusing("move: "):
            options.check_pack_has([*in_pile, event.move], "the pile")
        if not self._sizes[event.seat]:
            raise ValueError(f"seat: seat {event.seat} has no card left to lay")

    def _cards_taken(self, event: Event) -> int:
        free = self._cards_free(self._sizes)
        if event.took is None:
            due = PENALTY_CARDS if event.move == PENALTY else max(int(self._table["debt"]), 1)
            return min(due, free if self._reshuffles else int(self._table["stock_size"]))
        if event.took > free:
            raise ValueError(f"took: only {free} cards are left to take")
        return event.took


@contextlib.contextmanager
def _refusing(prefix: str) -> Iterator[None]:
    """A `ValueError` gets this before its cause."""
    try:
        yield
    except ValueError as error:
        raise ValueError(prefix + str(error).removeprefix("bad view: ").removeprefix("bad event: ")) from None


def _as_written(rules: HouseRules, options: Options) -> Any:
    """Rules are saved as they were given, as in JavaScript. A file, or what is not JSON, is spelled out."""
    try:
        written = json.loads(json.dumps(rules))
        stored_rules(options.game, written)
    except (TypeError, ValueError):
        return options.in_force.changes()
    return written


def _without_repeats(key: str, value: Any) -> Any:
    """In version 1, a `pack` could write a card twice, and meant it once."""
    if plain_word(key) == "pack":
        with contextlib.suppress(ValueError):  # It is a size, or a mistake that `Memory` will name.
            return PLAYING_CARDS.names_in(cards().read(value, PLAYING_CARDS))
    return value
