"""A hand's bookkeeping, for a game with an engine of its own: told what everyone saw, it writes the views."""

import copy
from collections.abc import Sequence
from typing import Any

from ..compiling.bits import count
from ..rules.cards import CALL_NONE, CARDS, DRAW, END, PENALTY, SUITS
from ..rules.house import RESHUFFLE, HouseRules
from ..rules.names import MOVES, names_in, parse_card
from ..rules.options import Options
from ..rules.turn import PENALTY_CARDS
from ..validation import validated
from .replay import replayed, table_of
from .view import MAX_HISTORY, PHASES, Event, is_implied, parse_view


class Memory:
    """What everyone has seen of one hand. It holds no hidden card, so one serves every seat."""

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
        """Begin just after the deal. In a match, give the `scores` so far and the `target`."""
        options = Options(game, players, rules=rules)
        try:
            starter = MOVES[parse_card(starter)]
        except ValueError as error:
            raise ValueError(f"starter: {error}") from None
        if starter not in names_in(options.in_force.deck):
            raise ValueError(f"starter: {options.pack_name} has no {starter}")
        self._fixed = {
            "game": game,
            "scores": [0] * players if scores is None else list(scores),
            "target": target,
            "calls": calls,
            "starter": starter,
            **({} if rules is None else {"house_rules": options.in_force.changes()}),
        }
        # Of this view, only the keys that a replay reads are kept up to date.
        empty = {"seat": 0, "hand": [], "hand_sizes": [0] * players, "top": starter, "suit": "C", "legal": []}
        self._seen = parse_view(self._fixed | empty)
        self._seen.hand_sizes = [options.in_force.cards_each(players)] * players
        self._history: list[Event] = []
        self._seen.history = self._history

    def see(self, seat: int | None, move: str, took: int | None = None) -> None:
        """Note a move, or a `penalty`. Give the cards that it `took` only where the rules say otherwise."""
        given = {"seat": seat, "move": move, "took": took}
        if is_implied(given):
            return
        event = validated(Event, given, "bad event")
        try:
            gained = self._cards_gained(event)
        except ValueError as error:
            raise ValueError(f"bad event: {error}") from None
        if event.move not in (END, CALL_NONE):
            event.took = gained if event.move in (DRAW, PENALTY) else None
            self._seen.hand_sizes[event.seat] += gained
            self._history.append(event)

    def view(self, seat: int, hand: Sequence[str], legal: Sequence[str]) -> dict[str, Any]:
        """The view of `seat`, with every key. `legal` is empty if it is not to move."""
        replay = replayed(self._seen).array[0]
        view = copy.deepcopy(self._fixed) | {
            "seat": seat,
            "hand": hand,
            "hand_sizes": list(self._seen.hand_sizes),
            "top": MOVES[replay["top"]],
            "suit": SUITS[replay["suit"]],
            "legal": legal,
            "history": [event.model_dump(exclude_none=True) for event in self._history],
        }
        checked = parse_view(view)
        table = table_of(checked).array[0]
        view |= {
            "seat": checked.seat,
            "hand": list(hand),
            "legal": checked.legal,
            "turn": checked.seat if checked.legal else None,
            "discards": names_in(table["discards"]),
            "stock": int(table["stock_size"]),
            "debt": int(table["debt"]),
            "direction": int(table["direction"]),
        }
        if checked.legal and "house_rules" in view:
            view["phase"] = PHASES[table["phase"]]
            view |= {key: int(table[key]) for key in ("drawn", "skips", "passes")}
        return view

    def _cards_gained(self, event: Event) -> int:
        """A `ValueError` says why the event cannot have happened."""
        options, sizes = self._seen.options, self._seen.hand_sizes
        if event.seat >= len(sizes):
            raise ValueError(f"seat: there is no seat {event.seat} at a table of {len(sizes)}")
        if len(self._history) == MAX_HISTORY:
            raise ValueError(f"a hand has at most {MAX_HISTORY} events")
        rules, table = options.in_force, replayed(self._seen).array[0]
        if CARDS >> event.move & 1:
            if not rules.deck >> event.move & 1:
                raise ValueError(f"move: {options.pack_name} has no {MOVES[event.move]}")
            if event.move == table["top"]:
                raise ValueError(f"move: {MOVES[event.move]} is already on top")
            if not sizes[event.seat]:
                raise ValueError(f"seat: seat {event.seat} has no card left to lay")
            return -1
        if event.move not in (DRAW, PENALTY):
            return 0

        free = count(rules.deck) - 1 - sum(sizes)
        if event.took is None:
            due = PENALTY_CARDS if event.move == PENALTY else max(int(table["debt"]), 1)
            return min(due, free if rules.empty_stock == RESHUFFLE else int(table["stock_size"]))
        if event.took > free:
            raise ValueError(f"took: only {free} cards are left to take")
        return event.took
