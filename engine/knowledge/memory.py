"""A hand's bookkeeping, for a game with an engine of its own: told what everyone saw, it writes the views."""

import copy
import json
from collections.abc import Sequence
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, Field, field_validator

from ..rules.bags import copies, size
from ..rules.cards import CALL_NONE, CARDS, DRAW, END, PENALTY
from ..rules.house import RESHUFFLE, HouseRules, stored_rules
from ..rules.names import PLAYING_CARDS, Naming
from ..rules.options import Options
from ..rules.turn import PENALTY_CARDS
from ..rules.variants import GAMES, variant_of
from ..validation import NUMBER, validated
from .replay import replayed, table_of
from .view import MAX_HISTORY, PHASES, Event, is_implied, parse_view

_SILENT = (END, CALL_NONE)  # They tell a memory where a turn closed, but no view shows them.
_TAKING = (DRAW, PENALTY)


class _Saved(BaseModel):
    """The data of `to_dict`. `Memory` itself checks the values that it is made from."""

    format: Literal["eights-memory"]
    version: Annotated[Literal[1], NUMBER]
    game: str
    starter: str
    players: Annotated[int, NUMBER]
    rules: dict[str, Any] | str | None
    calls: str
    scores: list[Any]
    target: Any
    events: list[Event] = Field(max_length=2 * MAX_HISTORY)

    @field_validator("game")
    @classmethod
    def _note_naming(cls, game: str, info: Any) -> str:
        if game in GAMES:
            info.context["naming"] = variant_of(game).naming
        return game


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
        calls: str = "auto",
        scores: Sequence[int] | None = None,
        target: int | None = None,
    ) -> None:
        options = Options(game, players, rules=rules)
        try:
            self._top = options.naming.parse_card(starter)
            options.check_pack_has([self._top], "the pile")
        except ValueError as error:
            raise ValueError(f"starter: {error}") from None
        self._naming = naming = options.naming
        starter, players = naming.moves[self._top], options.players
        fixed = {
            "game": game,
            "scores": [0] * players if scores is None else list(scores),
            "target": target,
            "calls": calls,
            "starter": starter,
            **({} if rules is None else {"house_rules": options.in_force.changes()}),
        }
        # Of this view, only the keys that a replay reads are kept up to date.
        empty = {"seat": 0, "hand": [], "hand_sizes": [0] * players, "top": starter, "legal": []}
        self._seen = parse_view(fixed | empty | {"suit": naming.suits[0]})
        self._seen.hand_sizes = [options.in_force.cards_each(players)] * players
        self._events: list[Event] = []
        self._seen.history = self._events
        self._shown_events = 0
        self._fixed: dict[str, Any] = fixed | {"scores": self._seen.scores, "target": self._seen.target}
        self._rules = None if rules is None else _as_written(rules, options)

    def see(self, seat: int | None, move: str, took: int | None = None) -> None:
        """Note that `seat` made a move, or took a `"penalty"`.

        Give the number of cards that a draw or a penalty `took` only where the rules say otherwise. A wrong
        event raises a `ValueError`, and changes nothing.
        """
        given = {"seat": seat, "move": move, "took": took}
        if is_implied(given):
            return
        event = validated(Event, given, "bad event", naming=self._naming)
        try:
            self._add(event)
        except ValueError as error:
            raise ValueError(f"bad event: {error}") from None

    def view(self, seat: int, hand: Sequence[str], legal: Sequence[str]) -> dict[str, Any]:
        """The whole view of `seat`, as JSON data, given the cards in its `hand` and its `legal` moves.

        `legal` is empty for a seat that is not to move.
        """
        view = copy.deepcopy(self._fixed) | {
            "seat": seat,
            "hand": hand,
            "hand_sizes": list(self._seen.hand_sizes),
            "top": self._naming.moves[self._top],
            "suit": self._naming.suits[replayed(self._seen).array[0]["suit"]],
            "legal": legal,
            "history": [_written(event, self._naming) for event in self._events if event.move not in _SILENT],
        }
        checked = parse_view(view)
        checked.history = self._events
        table = table_of(checked).array[0]
        view |= {
            "seat": checked.seat,
            "hand": list(hand),
            "legal": checked.legal,
            "turn": checked.seat if checked.legal else None,
            "discards": self._naming.copies_in(table["discards"]),
            "stock": int(table["stock_size"]),
            "debt": int(table["debt"]),
            "direction": int(table["direction"]),
        }
        if checked.legal and checked.options.feature_version > 1:
            view["phase"] = PHASES[table["phase"]]
            view |= {key: int(table[key]) for key in ("drawn", "skips", "passes")}
        return view

    def to_dict(self) -> dict[str, Any]:
        """This memory as JSON data, which `from_dict` reads, and JavaScript's `Memory.fromJSON` too."""
        return {
            "format": "eights-memory",
            "version": 1,
            "players": self._seen.players,
            "rules": copy.deepcopy(self._rules),
            **{key: copy.copy(value) for key, value in self._fixed.items() if key != "house_rules"},
            "events": [_written(event, self._naming) for event in self._events],
        }

    @classmethod
    def from_dict(cls, data: Any) -> Self:
        """The memory that `to_dict` or JavaScript's `toJSON` saved, from its data or its JSON text.

        Damaged data raises a `ValueError` that names the field at fault.
        """
        saved = validated(_Saved, data, "bad saved memory", naming=PLAYING_CARDS)
        try:
            if saved.rules is not None:
                stored_rules(Options(saved.game).game, saved.rules)  # Saved data may not name a file.
            memory = cls(**saved.model_dump(exclude={"format", "version", "events"}))
        except ValueError as error:
            raise ValueError(f"bad saved memory: {str(error).removeprefix('bad view: ')}") from None
        for index, event in enumerate(saved.events):
            try:
                if event.move in _TAKING and event.took is None:
                    raise ValueError("took: is required")
                memory._add(event)
            except ValueError as error:
                raise ValueError(f"bad saved memory: events[{index}].{error}") from None
        return memory

    def __copy__(self) -> Self:
        return copy.deepcopy(self)

    def _add(self, event: Event) -> None:
        """A `ValueError` says why the event cannot have happened."""
        sizes = self._seen.hand_sizes
        if event.seat >= len(sizes):
            raise ValueError(f"seat: there is no seat {event.seat} at a table of {len(sizes)}")
        if self._shown_events == MAX_HISTORY:
            raise ValueError(f"move: a hand has at most {MAX_HISTORY} events")
        event.took = self._cards_taken(event) if event.move in _TAKING else None
        if CARDS >> event.move & 1:
            self._check_card(event)
            self._top = event.move
            sizes[event.seat] -= 1
        sizes[event.seat] += event.took or 0
        if event.move not in _SILENT:
            self._shown_events += 1
        elif not self._events or self._events[-1].move in _SILENT:
            return  # No turn is left to close.
        self._events.append(event)

    def _check_card(self, event: Event) -> None:
        options = self._seen.options
        try:
            options.check_pack_has([event.move], "the pile")
        except ValueError as error:
            raise ValueError(f"move: {error}") from None
        if event.move == self._top and copies(options.in_force.deck, event.move) == 1:
            raise ValueError(f"move: {self._naming.moves[event.move]} is already on top")
        if not self._seen.hand_sizes[event.seat]:
            raise ValueError(f"seat: seat {event.seat} has no card left to lay")

    def _cards_taken(self, event: Event) -> int:
        rules = self._seen.options.in_force
        free = size(rules.deck) - 1 - sum(self._seen.hand_sizes)
        if event.took is None:
            table = replayed(self._seen).array[0]
            due = PENALTY_CARDS if event.move == PENALTY else max(int(table["debt"]), 1)
            return min(due, free if rules.empty_stock == RESHUFFLE else int(table["stock_size"]))
        if event.took > free:
            raise ValueError(f"took: only {free} cards are left to take")
        return event.took


def _written(event: Event, naming: Naming) -> dict[str, Any]:
    return event.model_dump(exclude_none=True, context={"naming": naming})


def _as_written(rules: HouseRules, options: Options) -> Any:
    """Rules are saved as they were given, as in JavaScript. A file, or what is not JSON, is spelled out."""
    try:
        written = json.loads(json.dumps(rules))
        stored_rules(options.game, written)
    except (TypeError, ValueError):
        return options.in_force.changes()
    return written
