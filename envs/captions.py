"""The words that a view's text and its picture share."""

from typing import Any

from ..engine.narration import counted, suit_word
from ..engine.rules.variants import variant_of


def heading(view: dict[str, Any]) -> str:
    match = f" to {view['target']}" if view["target"] else ""
    return f"{variant_of(view['game']).title}{match}, as seat {view['seat']} sees it"


def seat_notes(view: dict[str, Any], seat: int) -> list[str]:
    points = [counted(view["scores"][seat], "point")] if view["target"] else []
    return [counted(view["hand_sizes"][seat], "card"), *points]


def pile_notes(view: dict[str, Any]) -> list[str]:
    notes = [f"{suit_word(view['suit'])} in force"]
    if view["debt"]:
        notes.append(f"pick-up of {view['debt']}")
    if view["direction"] < 0:
        notes.append("order reversed")
    return notes


def hand_in_order(view: dict[str, Any]) -> list[str]:
    return sorted(view["hand"], key=variant_of(view["game"]).naming.parse_card)
