"""UNO and two packs at the table, where a hand may hold a card twice."""

import pytest
from page_tables import OUT_OF_REACH, SMALLEST
from playing import position
from playwright.sync_api import expect

from eights.engine.rules.options import Options


def test_uno_and_two_packs_are_chosen_in_the_toolbar(sit):
    person = sit()
    for entry, options in (
        ("UNO", Options("uno")),
        ("UNO, a match", Options("uno", match=True)),
        ("Crazy Eights, two packs", Options(rules={"packs": 2})),
    ):
        person.choose("Game", entry)
        assert (person.game.options, person.text("#game :checked")) == (options, entry)
    assert person.page.locator("#game [label='Your rules']").count() == 0


def test_a_hand_of_uno_by_touch_with_hints_and_a_review(sit):
    person = sit(
        position("uno", "SR SR W4 3G | 1B 1B DY", "7R", stock="5Y 6Y 8Y 9Y 2Y"), size=SMALLEST, touch=True
    )
    person.tap("Hint")
    assert person.moves(".hinted") in (["SR"], ["draw"])
    person.tap_at(person.button("Wild Draw Four"))
    assert person.text("#note") == "You cannot lay a Wild Draw Four while you hold red."

    for _ in range(2):
        person.button("red Skip").first.tap()
        person.wait()
    person.tap("Wild Draw Four")
    assert person.page.locator("#actions button").all_text_contents() == ["red", "yellow", "green", "blue"]
    assert person.page.locator("#actions button").evaluate_all(OUT_OF_REACH) == []
    person.tap("green")
    assert "UNO!" in person.text("#you")
    person.tap("green 3")
    fox = person.result.get_by_role("row", name="Fox")
    assert fox.locator("small").all_text_contents() == ["5", "6", "8", "9", "20", "1", "1"]

    person.tap("Review")
    expect(person.page.locator("#curve svg")).to_be_visible()
    person.press("Home")
    assert person.text("#step-verdict").startswith("You chose to lay a red Skip")
    assert person.page.locator("#step-cards .played").count() == 1


@pytest.mark.parametrize("place", [0, 1])
def test_of_a_pair_the_card_that_was_chosen_leaves_and_the_other_can_follow(sit, place):
    person = sit(position("black_jack", "9D 9D 4S 6S | 3C 4C", "5D", rules={"packs": 2}))
    person.hand.evaluate_all("all => all.forEach((slot, place) => (slot.id = `held-${place}`))")
    person.press(*["ArrowRight"] * place, "Enter")
    assert person.page.locator("#hand :focus").get_attribute("id") == f"held-{1 - place}"
    person.press("Enter")
    assert person.game.record()["moves"][:2] == ["9D", "9D"]


def test_only_the_copy_that_was_drawn_is_marked(sit):
    person = sit(position("uno", "2G 5B | 1B 2B", "7R", stock="2G 3G"))
    person.press("d")
    assert (person.cards, person.moves(".drawn")) == (["2G", "2G", "5B"], ["2G"])
    assert person.focused == "Pass"
