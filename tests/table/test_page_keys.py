"""The keyboard at the table: where its focus goes, and what a press may act on."""

import pytest
from page_tables import crazy_eights, fox_goes_out
from playing import position
from playwright.sync_api import expect


def lay_and_look_away(person, control):
    """Lays the 9 of hearts, and goes to `control` by the keyboard before Fox has answered."""
    person.hold_back("play")
    person.button("9 of hearts").press("Enter")
    person.tab_back_to(control)
    person.page.unroute_all()
    person.wait()


def test_the_keyboard_alone_plays_and_each_move_is_announced(sit):
    person = sit(crazy_eights())
    expect(person.button("8 of spades")).to_be_focused()
    person.press("ArrowLeft")
    expect(person.button("King of diamonds")).to_be_focused()
    person.press("ArrowRight")
    person.press("Enter")
    expect(person.button("clubs")).to_be_focused()
    person.press("Enter")
    expect(person.button("9 of clubs")).to_be_focused()
    spoken = person.page.locator("#announcer p").all_text_contents()
    assert spoken[-2:] == ["Fox lays the 3 of clubs.", "Your turn: play clubs, 3s or 8s."]

    person.tab_back_to("Rules")
    person.press("h")
    expect(person.page.locator(".hinted")).to_be_focused()
    person.button("Rules").press("ArrowLeft")
    expect(person.hand.last).to_be_focused()


def test_focus_that_the_person_placed_stays_when_their_turn_begins(sit):
    person = sit(crazy_eights())
    lay_and_look_away(person, "Rules")
    person.press("Enter")
    assert person.page.locator("#rules").is_visible()
    person.press("Escape")
    assert (person.focused, person.game.record()["moves"]) == ("Rules", ["9H", "2H"])


def test_a_card_that_the_person_went_to_keeps_the_focus_though_it_cannot_be_laid(sit):
    person = sit(crazy_eights())
    person.hold_back("play")
    person.button("9 of hearts").press("Enter")
    person.page.keyboard.press("Home")
    person.page.unroute_all()
    person.wait()
    person.press("Enter")
    assert (person.focused, person.game.record()["moves"]) == ("9 of clubs", ["9H", "2H"])


def test_a_result_waits_for_a_person_who_is_elsewhere(sit):
    person = sit(fox_goes_out())
    lay_and_look_away(person, "Rules")
    person.press("Enter")
    assert person.page.locator("#rules").is_visible()
    assert person.game.between_hands
    person.press("Escape")
    person.tap("See the result")
    assert person.result.is_visible()


def test_a_result_opens_once_the_mouse_has_closed_the_rules(sit):
    person = sit(fox_goes_out())
    person.hold_back("play")
    for name in ("9 of hearts", "Rules"):
        person.button(name).click()
    person.page.unroute_all()
    person.wait()
    assert not person.result.is_visible()
    person.tap("Close")
    expect(person.result).to_be_visible()


def test_a_result_and_the_next_deal_take_no_press_until_they_can_have_been_seen(sit):
    person = sit(fox_goes_out(), stopped_clock=True)
    person.press("Enter", "Enter", "Space")
    assert person.result.is_visible()

    person.hesitate()
    person.press("Enter")
    assert not person.game.between_hands
    dealt = person.save
    person.press("Enter")
    assert person.save == dealt


def test_a_run_of_presses_on_the_stock_does_not_lay_the_card_that_it_finds(sit):
    person = sit(position("crazy_eights", "KD | 2H 3C", "7H", stock="2C 4H 5C"), stopped_clock=True)
    for _ in range(6):
        person.press("Enter")
        person.hesitate(300)
    assert (person.focused, person.game.record()["moves"]) == ("4 of hearts", ["draw", "draw"])
    person.hesitate()
    person.press("Enter")
    assert person.game.record()["moves"][2] == "4H"


@pytest.mark.parametrize(("key", "suit"), [("ArrowRight", "diamonds"), ("ArrowLeft", "spades")])
def test_arrows_move_among_the_suits(sit, key, suit):
    person = sit(crazy_eights())
    person.press("Enter", key)
    assert person.focused == suit


def test_arrows_lead_from_the_cards_of_a_set_to_the_end_of_the_turn_and_back(sit):
    person = sit(position("black_jack", "9H 4S 9C | 3H 4D 6S", "5H"))
    person.press("Enter", "ArrowRight", "ArrowRight")
    assert person.focused == "End turn"
    person.press("ArrowRight")
    assert person.focused == "9 of clubs"


@pytest.mark.parametrize("keys", [["Escape"], ["Shift+Tab", "Shift+Tab", "Enter"]], ids=str)
@pytest.mark.parametrize("hands", ["9H | 2H 3C", "9H KD | 2H"])
def test_a_result_that_is_closed_leaves_the_focus_on_the_way_back_to_it(sit, hands, keys):
    person = sit(position("crazy_eights", hands, "7H"))
    person.press("Enter", *keys)
    assert person.page.locator(":focus").all_text_contents() == ["See the result"]


@pytest.mark.parametrize(("key", "moves"), [("d", ["draw"]), ("h", []), ("ArrowRight", [])])
def test_a_shortcut_pressed_in_a_list_does_its_own_work_and_picks_nothing(sit, key, moves):
    person = sit(position("crazy_eights", "KD | 2H 3C", "7H", stock="2C 4H"))
    person.page.get_by_label("Game", exact=True).press(key)
    person.wait()
    assert (person.text("#game :checked"), person.game.record()["moves"]) == ("Crazy Eights", moves)
