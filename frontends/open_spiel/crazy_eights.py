"""Views of OpenSpiel's own `crazy_eights`, whose parameters an agent is told as house rules."""

from typing import Any

import pyspiel

from ...engine.rules.names import PLAYING_CARDS
from ...engine.rules.table import MAX_SEATS

_CARDS = tuple(rank + suit for rank in "23456789TJQKA" for suit in PLAYING_CARDS.suits)
MOVES = (*_CARDS, "draw", "pass", *(f"suit:{suit}" for suit in PLAYING_CARDS.suits))
"""Our names, by OpenSpiel's action id."""
_MOST_FOR_ONE_PACK = 5


def plain_view(state: pyspiel.State, seat: int) -> dict[str, Any]:
    """As if the game had our standard rules, but for its pack."""
    view = _watched(state, seat).view(_legal(state) if state.current_player() == seat else [])
    return view | {"house_rules": {"packs": 2}} if _packs(state.num_players()) == 2 else view


def view_with_rules(state: pyspiel.State) -> dict[str, Any]:
    """Of the seat to move."""
    watcher = _watched(state, state.current_player())
    rules = _house_rules(state.get_game().get_parameters())
    return watcher.view(_legal(state)) | {"house_rules": rules, "debt": watcher.debt}


def _house_rules(parameters: dict[str, Any]) -> dict[str, Any]:
    """Ours cannot say `max_turns`."""
    most_draws = parameters["max_draw_cards"]
    rules = {
        "draw_by_choice": True,
        "draw_limit": most_draws if 1 <= most_draws <= len(_CARDS) else None,
        "empty_stock": "reshuffle" if parameters["reshuffle"] else "pass",
    }
    if _packs(parameters["players"]) == 2:
        rules["packs"] = 2
    if parameters["use_special_cards"]:
        rules |= {"pick_up": {"2": 2}, "skip": ["Q"], "reverse": ["A"], "starter_acts": True}
    return rules


def _packs(players: int) -> int:
    return 1 if players <= _MOST_FOR_ONE_PACK else 2


def _legal(state: pyspiel.State) -> list[str]:
    return [MOVES[action] for action in state.legal_actions()]


def _watched(state: pyspiel.State, seat: int) -> "_Watcher":
    game = state.get_game()
    if game.num_players() > MAX_SEATS:
        raise ValueError(f"opponents play at tables of 2 to {MAX_SEATS}, not {game.num_players()}")
    watcher = _Watcher(seat, game.get_parameters())
    watcher.watch([(step.player, step.action) for step in state.full_history()])
    return watcher


class _Watcher:
    """Follows a hand from one seat. OpenSpiel's history names every card dealt; only that seat's are kept."""

    def __init__(self, seat: int, rules: dict[str, Any]) -> None:
        self._seat, self._rules = seat, rules
        self._hand: list[str] = []
        self._hand_sizes = [0] * rules["players"]
        self._stock = len(_CARDS) * _packs(rules["players"])
        self._pile: list[str] = []
        self._starter = self._suit = ""
        self._direction, self.debt = 1, 0
        self._history: list[dict[str, Any]] = []

    def watch(self, steps: list[tuple[int, int]]) -> None:
        players = self._rules["players"]
        dealt = players * (7 if players == 2 else 5)
        for number, (player, action) in enumerate(steps[1:], 1):
            if number <= dealt:
                dealer = steps[0][1] - len(_CARDS)
                self._see_taken((dealer + number) % players, _CARDS[action])
            elif not self._starter:
                self._see_turned(_CARDS[action])
            elif player == pyspiel.PlayerId.CHANCE:
                self._history[-1]["took"] += 1
                self._see_taken(self._history[-1]["seat"], _CARDS[action])
            else:
                self._see_move(player, MOVES[action])
            if self._rules["reshuffle"] and not self._stock:
                self._stock, self._pile = len(self._pile) - 1, self._pile[-1:]
        if not self._starter:
            raise ValueError("the cards have not all been dealt yet")

    def view(self, legal: list[str]) -> dict[str, Any]:
        return {
            "game": "crazy_eights",
            "seat": self._seat,
            "hand": self._hand,
            "hand_sizes": self._hand_sizes,
            "top": self._pile[-1],
            "suit": self._suit,
            "legal": legal,
            "discards": self._pile[:-1],
            "stock": self._stock,
            "scores": [0] * len(self._hand_sizes),
            "target": None,
            "debt": 0,  # With no house rules, our Crazy Eights has no pick-ups.
            "direction": self._direction,
            "calls": "auto",
            "starter": self._starter,
            "history": self._history,
        }

    def _see_taken(self, seat: int, card: str) -> None:
        self._stock -= 1
        self._hand_sizes[seat] += 1
        if seat == self._seat:
            self._hand.append(card)

    def _see_turned(self, card: str) -> None:
        if not card.startswith("8"):  # An eight goes back into the stock.
            self._stock -= 1
            self._starter = card
            self._see_on_top(card)

    def _see_move(self, seat: int, move: str) -> None:
        self._history.append({"seat": seat, "move": move} | ({"took": 0} if move == "draw" else {}))
        if move == "draw":
            self.debt = 0
        elif move.startswith("suit:"):
            self._suit = move[-1]
        elif move in _CARDS:
            self._hand_sizes[seat] -= 1
            if seat == self._seat:
                self._hand.remove(move)
            self._see_on_top(move)

    def _see_on_top(self, card: str) -> None:
        self._pile.append(card)
        self._suit = card[-1]
        if self._rules["use_special_cards"] and card.startswith("A"):
            self._direction *= -1
        can_be_paid = self._stock or self._rules["reshuffle"]
        if self._rules["use_special_cards"] and card.startswith("2") and can_be_paid:
            self.debt += 2
