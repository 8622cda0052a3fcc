"""Cards, suit pips and lettering as small images. Pips are drawn as shapes, so no system font is needed."""

import functools
import math

from PIL import Image, ImageChops, ImageDraw, ImageFont

from ..engine.rules.names import UNO_CARDS

CARD_WIDTH, CARD_HEIGHT = 80, 112
PAPER = "#fdfcf7"
_BLACK = "#1b1f27"
_INK = {"C": _BLACK, "D": "#cf2233", "H": "#cf2233", "S": _BLACK, "X": "#6b35b5"}
_INK |= {"R": "#c8202f", "Y": "#f0b90b", "G": "#187d43", "B": "#1f5fc4"}
_ZOOM = 4  # Shapes are drawn large and then shrunk, which smooths their edges.

Point = tuple[float, float]


@functools.cache
def font(size: int) -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    return ImageFont.load_default(size)


@functools.lru_cache(maxsize=512)
def lettering(text: str, size: int, colour: str) -> Image.Image:
    """One line, centred in its height. At its real size, the font would space the words unevenly."""
    large = font(size * _ZOOM)
    image = Image.new("RGBA", (math.ceil(large.getlength(text)) + _ZOOM, 2 * size * _ZOOM))
    ImageDraw.Draw(image).text((0, size * _ZOOM), text, colour, large, "lm", stroke_width=1)
    return image.reduce(_ZOOM)


@functools.cache
def face(card: str, dimmed: bool = False) -> Image.Image:
    """The index in the corner still reads when other cards cover the rest."""
    image, pen = _blank(PAPER)
    (_draw_uno_card if card in UNO_CARDS.moves else _draw_playing_card)(pen, card)
    if dimmed:
        image = ImageChops.multiply(image, Image.new("RGBA", image.size, "#bbc4c0"))
    return image.reduce(_ZOOM)


@functools.cache
def back(shrink: int = 1) -> Image.Image:
    image, pen = _blank(PAPER)
    margin = 5 * _ZOOM
    pen.rounded_rectangle((margin, margin, image.width - margin, image.height - margin), margin, "#27478c")
    for x in range(19, CARD_WIDTH - 10, 14):
        for y in range(20, CARD_HEIGHT - 10, 18):
            pen.polygon(_placed(_DIAMOND, (x * _ZOOM, y * _ZOOM), 7 * _ZOOM), "#4d6fba")
    return image.reduce(_ZOOM * shrink)


@functools.cache
def suit_badge(suit: str) -> Image.Image:
    side = 64 * _ZOOM
    image = Image.new("RGBA", (side, side))
    pen = ImageDraw.Draw(image)
    pen.ellipse((0, 0, side - 1, side - 1), PAPER)
    _draw_pip(pen, suit, (side / 2, side / 2), side * 0.3)
    return image.reduce(_ZOOM)


def _blank(paper: str) -> tuple[Image.Image, ImageDraw.ImageDraw]:
    image = Image.new("RGBA", (CARD_WIDTH * _ZOOM, CARD_HEIGHT * _ZOOM))
    pen = ImageDraw.Draw(image)
    pen.rounded_rectangle((0, 0, image.width - 1, image.height - 1), 8 * _ZOOM, paper, "#59625c", _ZOOM)
    return image, pen


def _draw_playing_card(pen: ImageDraw.ImageDraw, card: str) -> None:
    is_joker = card[0] == "X"
    suit, rank = ("X", "Jkr") if is_joker else (card[1], card[0].replace("T", "10"))
    _draw_rank(pen, rank, (16, 17), 16 if is_joker else 23, _INK[suit])
    _draw_pip(pen, suit, (16 * _ZOOM, 41 * _ZOOM), 9 * _ZOOM)
    _draw_pip(pen, suit, (53 * _ZOOM, 81 * _ZOOM), 19 * _ZOOM)


def _draw_uno_card(pen: ImageDraw.ImageDraw, card: str) -> None:
    """A band of colour has the index. Each colour also has a shape, and a wild card has all four."""
    rank, suit = card[0], card[1]
    band, ink = _INK.get(suit, _BLACK), _BLACK if suit == "Y" else PAPER
    box = (2 * _ZOOM, 2 * _ZOOM, 30 * _ZOOM, (CARD_HEIGHT - 2) * _ZOOM)
    pen.rounded_rectangle(box, 6 * _ZOOM, band, corners=(True, False, False, True))
    for centre, size, colour in (((16, 18), 22, ink), ((54, 83), 34, _BLACK)):
        if rank in _SIGNS:
            for outline in _SIGNS[rank]:
                pen.polygon(
                    _placed(outline, (centre[0] * _ZOOM, centre[1] * _ZOOM), 0.45 * size * _ZOOM), colour
                )
        else:
            _draw_rank(pen, "+4" if card == "W4" else rank.replace("D", "+2"), centre, size, colour)
    if suit in _INK:
        _draw_pip(pen, suit, (16 * _ZOOM, 41 * _ZOOM), 9 * _ZOOM, ink)
        _draw_pip(pen, suit, (54 * _ZOOM, 32 * _ZOOM), 18 * _ZOOM)
    else:
        for place, each in enumerate(UNO_CARDS.suits):
            _draw_pip(
                pen, each, ((44 + 21 * (place % 2)) * _ZOOM, (22 + 21 * (place // 2)) * _ZOOM), 9 * _ZOOM
            )


def _draw_rank(pen: ImageDraw.ImageDraw, rank: str, centre: Point, size: int, ink: str) -> None:
    pen.text((centre[0] * _ZOOM, centre[1] * _ZOOM), rank, ink, font(size * _ZOOM), "mm", stroke_width=2)


def _draw_pip(pen: ImageDraw.ImageDraw, suit: str, centre: Point, radius: float, ink: str = "") -> None:
    for outline in _PIPS[suit]:
        pen.polygon(_placed(outline, centre, radius), ink or _INK[suit])


def _placed(outline: list[Point], centre: Point, scale: float) -> list[Point]:
    return [(centre[0] + x * scale, centre[1] + y * scale) for x, y in outline]


def _on_heart(angle: float) -> Point:
    height = sum(weight * math.cos(wave * angle) for wave, weight in enumerate((13, -5, -2, -1), 1))
    return math.sin(angle) ** 3, -(height + 2.5) / 14.5


def _on_star(corner: int) -> Point:
    reach, angle = 0.45 if corner % 2 else 1.05, corner * math.pi / 5
    return reach * math.sin(angle), -reach * math.cos(angle)


# Outlines around the origin, about one unit in radius.
_ANGLES = [step * math.tau / 60 for step in range(60)]
_CIRCLE = [(math.cos(angle), math.sin(angle)) for angle in _ANGLES]
_HEART = [_on_heart(angle) for angle in _ANGLES]
_DIAMOND = [(0.0, -1.1), (0.8, 0.0), (0.0, 1.1), (-0.8, 0.0)]
_STAR = [_on_star(corner) for corner in range(10)]
_STEM = [(0.2, -0.3), (0.1, 0.65), (0.38, 1.05), (-0.38, 1.05), (-0.1, 0.65), (-0.2, -0.3)]
_PIPS = {
    "C": [_STEM, *(_placed(_CIRCLE, leaf, 0.47) for leaf in ((0, -0.55), (-0.5, 0.2), (0.5, 0.2)))],
    "D": [_DIAMOND],
    "H": [_HEART],
    "S": [_STEM, [(0.92 * x, -0.88 * y - 0.2) for x, y in _HEART]],
    "X": [_STAR],
    "R": [_CIRCLE],
    "Y": [_placed(_STAR, (0, 0.1), 1.1)],
    "G": [[(0.0, -1.0), (1.1, 0.9), (-1.1, 0.9)]],
    "B": [[(-0.9, -0.9), (0.9, -0.9), (0.9, 0.9), (-0.9, 0.9)]],
}
# A Skip has two arrowheads that hurry on, and a Reverse an arrow that turns back.
_ARROWHEAD = [(-0.5, -0.8), (0.5, 0.0), (-0.5, 0.8)]
_BEND = [(math.sin(angle), -math.cos(angle)) for angle in _ANGLES[:31]]
_U_TURN = [(-0.8, 0.9), *_placed(_BEND, (0.2, 0.15), 0.75)[::-1], (-0.3, -0.6), (-0.3, -0.95), (-1.0, -0.4)]
_U_TURN += [(-0.3, 0.15), (-0.3, -0.2), *_placed(_BEND, (0.2, 0.15), 0.35), (-0.8, 0.5)]
_SIGNS = {"S": [_placed(_ARROWHEAD, (x, 0), 1) for x in (-0.45, 0.5)], "R": [_U_TURN]}
