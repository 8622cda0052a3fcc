"""What the tests of the card table share: positions to sit down at, and ways to look at the page."""

from playing import play, position

SMALLEST, PHONE, SIDEWAYS, DESKTOP = (320, 480), (360, 640), (640, 360), (1280, 800)
# Those of the elements that are off the screen, covered at a corner, or too small for their text.
OUT_OF_REACH = """all => all.filter((one) => {
    const { left, right, top, bottom } = one.getBoundingClientRect();
    const corners = [left + 4, right - 4].flatMap((x) => [top + 4, bottom - 4].map((y) => [x, y]));
    const isCovered = corners.some((corner) => !one.contains(document.elementFromPoint(...corner)));
    return isCovered || (one.matches("#actions *") && one.scrollWidth > one.clientWidth);
}).map((one) => one.textContent)"""


def crazy_eights(**rest):
    """Fox can only ever answer hearts with the 2 and clubs with the 3."""
    return position("crazy_eights", "9H 8S KD 9C | 2H 3C 4S 5D 6D", "7H", **rest)


def black_jack(hands, top="5H", **rest):
    return position("black_jack", hands, top, calls="manual", **rest)


def fox_goes_out():
    return position("crazy_eights", "9H KD 4C | 2H", "7H")


def thrown_away():
    """The person keeps back the five that would have won, and Fox goes out."""
    return play(position("black_jack", "5C 5D 5S | 9D", "5H"), "5C 5D end 9D")
