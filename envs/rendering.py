"""One seat's view as text or as a picture. Nothing is shown that the seat does not know."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..engine.narration import event_in_brief
from ..engine.validation import one_of
from .captions import hand_in_order, heading, pile_notes, seat_notes

RENDER_MODES = ("ansi", "human", "rgb_array")
RENDER_FPS = 2
_RECENT_EVENTS = 6


def checked_render_mode(mode: object) -> str | None:
    """One of `RENDER_MODES`, or None for no rendering."""
    return None if mode is None else one_of("render_mode", mode, RENDER_MODES)


def render(view: dict[str, Any], mode: str | None) -> str | NDArray[np.uint8] | None:
    """Return a `Game.view` as text ("ansi") or as pixels ("rgb_array"), or print it ("human")."""
    match checked_render_mode(mode):
        case "ansi":
            return text_of(view)
        case "human":
            print(text_of(view), end="\n\n")
        case "rgb_array":
            from .picture import picture_of  # Only a picture needs Pillow.

            return picture_of(view)
    return None


def text_of(view: dict[str, Any]) -> str:
    """A `Game.view` in plain ASCII, with moves spelled as `Game.play` takes them."""
    lines = [heading(view)]
    for seat in range(len(view["hand_sizes"])):
        marker = ">" if seat == view["turn"] else " "
        lines.append(f"{marker} Seat {seat}: {', '.join(seat_notes(view, seat))}")
    if view["history"]:
        lines.append(f"Last:  {'; '.join(map(event_in_brief, view['history'][-_RECENT_EVENTS:]))}")
    lines.append(f"Top:   {view['top']} ({', '.join(pile_notes(view))}), stock {view['stock']}")
    lines.append(f"Hand:  {' '.join(hand_in_order(view)) or 'empty'}")
    if view["legal"]:
        lines.append(f"Legal: {' '.join(view['legal'])}")
    return "\n".join(lines)
