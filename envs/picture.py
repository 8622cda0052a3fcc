"""One seat's view as a picture of the table."""

import functools
import math
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageOps

from ..engine.narration import event_in_brief
from .captions import hand_in_order, heading, pile_notes, seat_notes
from .card_faces import CARD_HEIGHT, CARD_WIDTH, PAPER, back, face, lettering, suit_badge

WIDTH, HEIGHT = 960, 608  # Multiples of 16, which every video codec takes.
_MARGIN = 24
_GOLD, _PALE, _PANEL = "#ffd45e", "#bcdcc8", "#0c3b26"
_LEFT, _CENTRE, _RIGHT = 0.0, 0.5, 1.0
_CARDS_IN_A_ROW = 27  # So four rows hold any hand, with every index showing.
_ROW_TOPS = ((436,), (410, 470), (396, 448, 500), (396, 448, 500, 552))
_RECENT_EVENTS = 5


def picture_of(view: dict[str, Any]) -> NDArray[np.uint8]:
    """`HEIGHT` × `WIDTH` × 3: the rivals above, the pile in the middle and the seat's own hand below."""
    image = _felt().copy()
    _write(image, (_MARGIN, 22), heading(view), 17, _PALE, _LEFT)
    _draw_rivals(image, view)
    _draw_pile(image, view)
    _draw_hand(image, view)
    for line, event in enumerate(view["history"][-_RECENT_EVENTS:]):
        _write(image, (_MARGIN, 216 + 23 * line), event_in_brief(event), 16, _PALE, _LEFT)
    return np.array(image)


@functools.cache
def _felt() -> Image.Image:
    return ImageOps.colorize(Image.radial_gradient("L").resize((WIDTH, HEIGHT)), "#217a4e", "#0d452b")


def _draw_rivals(image: Image.Image, view: dict[str, Any]) -> None:
    players = len(view["hand_sizes"])
    room = (WIDTH - 2 * _MARGIN) // (players - 1)
    half = min(86, room // 2 - 3)
    for place in range(1, players):
        seat = (view["seat"] + place) % players
        x = _MARGIN + room * (2 * place - 1) // 2
        _panel(image, (x - half, 44, x + half, 188), to_move=seat == view["turn"])
        _write(image, (x, 62), f"Seat {seat}", 19)
        _fan(image, [back(shrink=2)] * view["hand_sizes"][seat], x, 80, width=2 * half - 20, most_apart=14)
        for line, note in enumerate(seat_notes(view, seat)):
            _write(image, (x, 152 + 18 * line), note, 15, _PALE)


def _draw_pile(image: Image.Image, view: dict[str, Any]) -> None:
    middle, top = WIDTH // 2, 204
    _fan(image, [back()] * min(view["stock"], 4), middle - 60, top, width=CARD_WIDTH + 6, most_apart=2)
    _write(image, (middle - 60, top + CARD_HEIGHT + 16), f"stock {view['stock']}", 16, _PALE)
    _paste(image, face(view["top"]), middle + 20, top)
    _paste(image, suit_badge(view["suit"]), middle + 130, top + 24)
    notes = pile_notes(view)
    for line, note in enumerate(notes):
        y = top + CARD_HEIGHT // 2 + 13 * (2 * line + 1 - len(notes))
        _write(image, (middle + 208, y), note, 20, _GOLD if line else PAPER, _LEFT)


def _draw_hand(image: Image.Image, view: dict[str, Any]) -> None:
    middle, seat, hand, legal = WIDTH // 2, view["seat"], hand_in_order(view), view["legal"]
    _panel(image, (12, 360, WIDTH - 12, HEIGHT - 12), to_move=bool(legal))
    _write(image, (_MARGIN + 4, 384), ", ".join([f"Seat {seat}", *seat_notes(view, seat)]), 19, PAPER, _LEFT)
    if other_moves := [move for move in legal if move not in hand]:
        _write(image, (WIDTH - _MARGIN - 4, 384), "   ".join(other_moves), 19, _GOLD, _RIGHT)

    cards = [face(card, dimmed=bool(legal) and card not in legal) for card in hand]
    tops = _ROW_TOPS[max(len(cards) - 1, 0) // _CARDS_IN_A_ROW]
    in_a_row = math.ceil(len(cards) / len(tops))
    for line, top in enumerate(tops):
        row = cards[line * in_a_row : (line + 1) * in_a_row]
        _fan(image, row, middle, top, width=WIDTH - 2 * _MARGIN, most_apart=CARD_WIDTH + 8)


def _fan(image: Image.Image, cards: list[Image.Image], x: int, top: int, width: int, most_apart: int) -> None:
    """A row of cards centred on `x`, overlapping as much as it must to fit `width`."""
    gaps = len(cards) - 1
    for index, card in enumerate(cards):
        apart = min(most_apart, (width - card.width) / max(gaps, 1))
        _paste(image, card, round(x - card.width / 2 + apart * (index - gaps / 2)), top)


def _panel(image: Image.Image, box: tuple[int, int, int, int], to_move: bool) -> None:
    ImageDraw.Draw(image).rounded_rectangle(box, 12, _PANEL, _GOLD if to_move else None, 3)


def _paste(image: Image.Image, piece: Image.Image, left: int, top: int) -> None:
    image.paste(piece, (left, top), piece)


def _write(
    image: Image.Image, at: tuple[int, int], text: str, size: int, colour: str = PAPER, align: float = _CENTRE
) -> None:
    words = lettering(text, size, colour)
    _paste(image, words, round(at[0] - align * words.width), at[1] - words.height // 2)
