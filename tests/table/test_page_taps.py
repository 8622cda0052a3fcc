"""Fingers at the table: a tap acts on what is drawn under it, and one gesture does one thing."""

import pytest
from page_tables import PHONE, SMALLEST, black_jack, crazy_eights, fox_goes_out
from playing import PACK, position
from playwright.sync_api import expect

# The points of the hand at which a tap would reach anything but the card that is drawn uppermost there.
MISDIRECTED = """() => {
    const faces = [...hand.querySelectorAll(".card")].reverse();
    const depthIn = (face, x, y) => {
        const box = face.getBoundingClientRect();
        const degrees = parseFloat(getComputedStyle(face).rotate) || 0;
        const centre = new DOMPoint(x - box.x - box.width / 2, y - box.y - box.height / 2);
        const point = centre.matrixTransform(new DOMMatrix().rotate(-degrees));
        return Math.min(face.offsetWidth / 2 - Math.abs(point.x), face.offsetHeight / 2 - Math.abs(point.y));
    };
    const { left, right, top, bottom } = hand.getBoundingClientRect();
    const points = [];
    for (let x = left; x < right; x += 5) {
        for (let y = top; y < bottom - 2; y += 5) {
            const face = faces.find((face) => depthIn(face, x, y) > -2);
            const isWellInside = face && depthIn(face, x, y) > 2;
            const reached = document.elementFromPoint(x, y);
            if (isWellInside && !face.parentNode.contains(reached)) points.push([x, y]);
        }
    }
    return points;
}"""


@pytest.mark.parametrize(
    ("size", "held"), [(PHONE, 7), (PHONE, 13), (SMALLEST, 13), (SMALLEST, 25), (SMALLEST, 40)], ids=str
)
def test_a_tap_reaches_the_card_that_is_drawn_under_it(sit, size, held):
    hand = " ".join(PACK[: held - 1])
    game = position("black_jack", f"{hand} AS | 2S 3S | 4S 5S", "KS")
    person = sit(game, size=size, touch=True)
    for taps in (["Hint"], ["Ace of spades", "Hint"]):
        person.tap(*taps)
        assert person.page.evaluate(MISDIRECTED) == []


def test_a_run_of_taps_leaves_a_result_to_be_read(sit):
    person = sit(fox_goes_out(), touch=True, stopped_clock=True)
    person.tap("9 of hearts")
    for name in ("Next hand", "Next hand", "See the table"):
        person.hesitate(400)
        person.tap_at(person.button(name))
        person.wait()
        assert person.result.is_visible()
    person.hesitate()
    person.tap_twice(person.button("Next hand"))
    assert (person.game.between_hands, person.game.view(0)["hand_sizes"][0]) == (False, 7)


@pytest.mark.parametrize(
    ("game", "rules", "draws"),
    [("black_jack", None, 1), ("crazy_eights", "free_draw", 1), ("crazy_eights", None, 2)],
)
def test_a_double_tap_on_the_stock_draws_again_only_if_the_turn_must_go_on_so(sit, game, rules, draws):
    hand = "KD 4H" if rules else "KD 4D"
    game = position(game, f"{hand} | 9H 3C 4S", "7H", stock="2C 3S 5C 6C", rules=rules)
    person = sit(game, touch=True, stopped_clock=True)
    person.tap_twice(person.stock)
    assert len(person.cards) == 2 + draws


def test_a_draw_asked_for_early_is_not_made_in_the_next_turn(sit):
    person = sit(position("black_jack", "KD 4D | 9H 3C 4S", "7H", stock="2C 3S 5C 6C"))
    person.hold_back("play")
    for _ in range(2):
        person.page.keyboard.press("d")
    person.page.unroute_all()
    person.wait()
    assert person.game.record()["moves"] == ["draw", "9H"]


@pytest.mark.parametrize("touch", [False, True], ids=["mouse", "finger"])
def test_a_double_tap_opens_a_sheet_and_leaves_it_open(sit, touch):
    person = sit(crazy_eights(), size=(900, 700), touch=touch, stopped_clock=True)
    person.tap_twice(person.button("Rules")) if touch else person.button("Rules").dblclick()
    assert person.page.locator("#rules").is_visible()


@pytest.mark.parametrize("gap_ms", [0, 120, 450])
def test_a_double_tap_plays_one_card(sit, gap_ms):
    """The next Nine slides under the finger, and could be laid."""
    person = sit(black_jack("4C 9D 9S 9H | 3H 7D 6S", "5D"), hurried=False)
    box, mouse = person.button("9 of diamonds").bounding_box(), person.page.mouse
    mouse.move(box["x"] + box["width"] - 4, box["y"] + 40)
    for count in (1, 2 if gap_ms > 300 else 1):  # Not every touch screen counts its taps.
        mouse.down(click_count=count)
        mouse.up(click_count=count)
        person.page.wait_for_timeout(gap_ms)
    person.wait()
    assert person.game.record()["moves"] == ["9D"]


@pytest.mark.parametrize("device", ["keyboard", "mouse"])
def test_draws_asked_for_while_the_server_answers_are_all_made_and_the_wait_is_shown(sit, device):
    person = sit(position("crazy_eights", "KD | 2H 3C", "7H", stock="2C 3S 4H 5C 6C"))
    held = person.hold_back("play")
    for _ in range(5):  # The third card can be laid, so there is no fourth draw.
        person.page.keyboard.press("d") if device == "keyboard" else person.stock.click(force=True)
    expect(person.page.get_by_text("One moment")).to_be_visible()
    assert len(held) == 1
    person.page.unroute_all()
    person.wait()
    assert person.game.record()["moves"] == ["draw"] * 3
    expect(person.page.get_by_text("One moment")).to_be_hidden()


@pytest.mark.parametrize(
    ("hands", "second", "moves"),
    [
        ("9H 9C 4S | 3S 3D", "9 of clubs", ["9H", "9C", "draw"]),
        ("9H 4H 6H | 3H 7D", "4 of hearts", ["9H", "3H"]),
    ],
)
def test_a_card_tapped_early_is_laid_in_the_same_turn_but_not_after_a_rivals(sit, hands, second, moves):
    person = sit(position("black_jack", hands, "5H", stock="TC 6C 7C"))
    person.hold_back("play")
    person.button("9 of hearts").click()
    person.button(second).click(force=True)
    person.page.unroute_all()
    person.wait()
    assert person.game.record()["moves"] == moves


def test_a_tap_that_closes_the_log_does_nothing_else(sit):
    person = sit(crazy_eights(), touch=True)
    person.tap("Log")
    person.tap_at(person.page.locator('[data-move="9H"]'))
    expect(person.page.locator("#log")).to_be_hidden()
    person.wait()
    assert person.game.record()["moves"] == []
    person.tap("9 of hearts", "Log")
    expect(person.page.locator("#log").get_by_text("Fox lays the 2 of hearts.")).to_be_visible()
