"""The words that a view's text and its picture share."""

from typing import Any

from ..engine.rules.cards import SUITS
from ..engine.rules.names import SUIT_WORDS, parse_card

_TITLES = {"crazy_eights": "Crazy Eights", "black_jack": "Black Jack"}
_DEEDS = {"pass": "passed", "call:last_card": 'said "Last card"', "call:cards": 'said "Cards"'}


def heading(view: dict[str, Any]) -> str:
    match = f" to {view['target']}" if view["target"] else ""
    return f"{_TITLES[view['game']]}{match}, as seat {view['seat']} sees it"


def seat_notes(view: dict[str, Any], seat: int) -> list[str]:
    points = [_counted(view["scores"][seat], "point")] if view["target"] else []
    return [_counted(view["hand_sizes"][seat], "card"), *points]


def pile_notes(view: dict[str, Any]) -> list[str]:
    notes = [f"{_suit_word(view['suit'])} in force"]
    if view["debt"]:
        notes.append(f"pick up {view['debt']}")
    if view["direction"] < 0:
        notes.append("order reversed")
    return notes


def event_text(event: dict[str, Any]) -> str:
    move = event["move"]
    if move == "draw":
        deed = f"drew {event['took']}"
    elif move == "penalty":
        deed = f"took a penalty of {event['took']}"
    elif move.startswith("suit:"):
        deed = f"named {_suit_word(move[-1])}"
    else:
        deed = _DEEDS.get(move, f"laid {move}")
    return f"seat {event['seat']} {deed}"


def hand_in_order(view: dict[str, Any]) -> list[str]:
    return sorted(view["hand"], key=parse_card)


def _suit_word(suit: str) -> str:
    return SUIT_WORDS[SUITS.index(suit)]


def _counted(number: int, thing: str) -> str:
    return f"{number} {thing}{'' if number == 1 else 's'}"
