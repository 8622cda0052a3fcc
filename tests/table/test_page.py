"""The table in Chromium: its controls, its saves, and how it serves every player."""

import itertools
import re
from pathlib import Path

import pytest
from playing import PACK, position
from playwright.sync_api import expect

from eights.agents import load
from eights.frontends.table.keys import key_path

AXE = Path(__file__).parents[2] / "frontends/js/node_modules/axe-core/axe.min.js"
BOX = "control => control.getBoundingClientRect().toJSON()"
PHONE, DESKTOP = (360, 640), (1280, 800)


def crazy_eights(**rest):
    """Fox can only ever answer hearts with the 2 and clubs with the 3."""
    return position("crazy_eights", "9H 8S KD 9C | 2H 3C 4S 5D 6D", "7H", **rest)


def black_jack(hands, top="5H", **rest):
    return position("black_jack", hands, top, calls="manual", **rest)


def crowded():
    cards = [card for card in PACK if card != "2H"]
    others = " | ".join(" ".join(cards[first : first + 4]) for first in range(25, 45, 4))
    return black_jack(f"{' '.join(cards[:25])} | {others}", "2H", debt=2, direction=-1)


def click_through(person):
    """Plays greedily, by clicks, until the game ends. Returns how many results were shown."""
    player = load("greedy", seed=0)
    for results in itertools.count(1):
        game = person.game
        while not game.over and game.hands_played < results:
            box = person.page.eval_on_selector(f'[data-move="{player.act(game.view(0))}"]', BOX)
            person.page.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
            person.wait()
            before, game = game, person.game
            assert game.record() != before.record()
        expect(person.result).to_be_visible()
        if game.over:
            return results
        person.tap("Next hand")


# Whole games


def test_a_whole_match(sit):
    person = sit(query="?game=crazy_eights&seed=3&opponent=greedy", size=DESKTOP)
    results = click_through(person)

    game = person.game
    assert results == game.hands_played
    assert game.scores[game.winner] >= 100
    expect(person.result.get_by_role("heading")).to_have_text(
        ("You win", "Fox wins")[game.winner] + " the match"
    )
    assert person.result.locator(".number b").all_text_contents() == [str(score) for score in game.scores]

    person.tap("Play again")
    assert person.game.scores == [0, 0]


def test_a_whole_game_of_black_jack_on_a_phone(sit):
    person = sit(query="?game=black_jack&players=6&seed=1&opponent=greedy")
    click_through(person)

    game = person.game
    expect(person.result.get_by_role("heading")).to_have_text(re.compile("wins? the game"))
    shown = [row.locator(".card").count() for row in person.result.locator("tbody tr").all()]
    assert shown == game.view(0)["hand_sizes"]


# The controls of Crazy Eights


def test_a_highlighted_card_is_played_and_a_dimmed_one_is_not(sit):
    person = sit(crazy_eights())
    assert person.moves("#hand .playable") == ["8S", "9H"]
    assert person.moves("#hand .dimmed") == ["9C", "KD"]

    person.button("King of diamonds").click(force=True)
    person.stock.click(force=True)
    person.press("d")
    assert person.game.record()["moves"] == []

    person.tap("9 of hearts")
    assert person.log == ["You lay the 9 of hearts.", "Fox lays the 2 of hearts."]
    assert person.cards == ["9C", "KD", "8S"]
    expect(person.page.get_by_role("img", name="Top card: 2 of hearts")).to_be_visible()


def test_after_an_eight_the_suit_is_picked_below_the_hand(sit):
    person = sit(crazy_eights())
    expect(person.button("clubs")).to_have_count(0)
    person.tap("8 of spades")

    card = person.hand.first.bounding_box()
    for suit in ("clubs", "diamonds", "hearts", "spades"):
        box = person.button(suit).bounding_box()
        assert box["y"] >= card["y"] + card["height"]
        assert 0 <= box["x"] <= PHONE[0] - box["width"]
    person.tap("clubs")
    assert person.log[1:] == ["You name clubs.", "Fox lays the 3 of clubs."]


def test_the_stock_and_d_draw_one_card_at_a_time_until_one_is_playable(sit):
    person = sit(position("crazy_eights", "KD | 2H 3C", "7H", stock="2C 3S 4H 5C 6C"))
    person.stock.click()
    person.wait()
    assert person.cards == ["2C", "KD"]
    person.press("d")
    assert person.cards == ["2C", "KD", "3S"]
    for _ in range(2):
        person.press("D")
    assert person.cards == ["2C", "KD", "3S", "4H"]
    expect(person.stock).to_be_disabled()


def test_with_nothing_to_draw_there_is_a_pass(sit):
    rest = " ".join(card for card in PACK if card not in ("KD", "7H"))
    person = sit(position("crazy_eights", f"KD | {rest}", "7H"))
    person.tap("Pass")
    assert person.log[0] == "You pass."


def test_opponents_sets_the_players_and_the_target(sit):
    person = sit()
    assert person.page.get_by_label("Opponents").locator("option").all_text_contents() == ["1", "2", "3"]
    for opponents, target in ((3, 200), (2, 150), (1, 100)):
        person.choose("Opponents", str(opponents))
        expect(person.page.locator(".rival")).to_have_count(opponents)
        expect(person.page.locator("#you")).to_contain_text(f"/ {target}")
        person.wait()

    person.choose("Game", "Black Jack")
    person.choose("Opponents", "5")
    assert (person.game.name, person.game.players) == ("black_jack", 6)
    person.choose("Game", "Crazy Eights")
    assert (person.game.name, person.game.players) == ("crazy_eights", 4)


def test_a_game_under_way_is_given_up_only_when_asked_twice(sit):
    person = sit(crazy_eights())
    person.tap("9 of hearts")
    save = person.save
    person.choose("Opponents", "2")
    person.tap("Keep playing")
    expect(person.page.get_by_label("Opponents")).to_have_value("1")
    assert person.save == save

    person.visit("?game=black_jack&players=3")
    person.tap("Start a new game")
    expect(person.page.locator(".rival")).to_have_count(2)
    assert person.game.name == "black_jack"


def test_the_end_of_a_hand_shows_how_the_cards_scored_and_waits(sit):
    person = sit(position("crazy_eights", "9H | AC 8D KS | 4D", "7H", scores=[20, 5, 0]))
    person.tap("9 of hearts")
    for _ in ("at once", "after a reload"):
        expect(person.result).to_contain_text(
            "You score 65 points for the cards left. The match goes to 150."
        )
        fox = person.result.get_by_role("row", name="Fox")
        assert fox.locator("small").all_text_contents() == ["1", "50", "10"]
        assert fox.locator(".number").all_text_contents() == ["61", "5"]
        expect(person.result.locator(".winner")).to_contain_text("85+65")
        person.reload()

    person.tap("See the table", "See the result", "Next hand")
    assert len(person.cards) == 5
    expect(person.page.locator("#you")).to_contain_text("85 / 150")


# The controls of Black Jack


def test_several_cards_a_turn_the_pick_up_and_the_direction(sit):
    person = sit(black_jack("KH KC KD 4S | 2C 9D 9S | 2D 7C 7S"))
    expect(person.page.locator("#direction")).to_have_text("Play goes clockwise")
    person.tap("King of hearts", "King of clubs", "King of diamonds", "Last card")
    expect(person.page.locator("#direction")).to_have_text("Play goes anticlockwise")
    assert person.log[4] == "Owl lays the 2 of diamonds: pick up 2."
    expect(person.page.locator("#debt")).to_have_text("Pick up 4")
    expect(person.page.locator("#you")).to_contain_text("Last card!")

    person.press("d")
    assert "You draw 4 cards." in person.log
    expect(person.page.locator("#you")).not_to_contain_text("Last card!")


def test_a_turn_can_end_with_a_card_kept_back(sit):
    person = sit(position("black_jack", "9H 9C 4S | 3H 4D 6S", "5H"))
    expect(person.button("Last card")).to_have_count(0)
    person.tap("9 of hearts", "End turn")
    assert person.log == ["You lay the 9 of hearts.", "Fox lays the 3 of hearts."]


@pytest.mark.parametrize(
    ("call", "then"),
    [("Last card", "You lay the 4 of hearts."), ("End turn", "You take a penalty of 2 cards.")],
)
def test_last_card_saves_the_penalty(sit, call, then):
    person = sit(black_jack("9H 4H | 3H 7D 6S", stock="TC 6C 7C"))
    person.tap("9 of hearts")
    expect(person.button("Cards")).to_be_disabled()
    person.tap(call, "4 of hearts")
    assert person.log[-1] == then
    assert person.result.is_visible() == (call == "Last card")


def test_a_broken_promise_of_cards_costs_two(sit):
    person = sit(black_jack("9H 4H 5S | 3H 7D 6S", stock="TC 6C 7C"))
    person.tap("9 of hearts", "Cards", "4 of hearts")
    assert person.log[-1] == "You take a penalty of 2 cards."
    assert person.cards == ["6C", "TC", "5S"]


# Hints, options and rules


def test_a_hint_marks_the_champions_move_and_gives_the_chance(sit):
    game = crazy_eights()
    advice = load("champion").advise(game.view(0))
    person = sit(game)
    person.tap("Hint")
    assert person.moves(".hinted") == [advice.move]
    expect(person.page.locator("#prompt")).to_contain_text(f"chance of winning: {advice.win_chance:.0%}")


def test_the_opponent_and_the_level_are_chosen_and_remembered(sit):
    person = sit(crazy_eights())
    person.tap("Options")
    person.choose("Level", "easy")
    person.choose("Play against", "tips")
    expect(person.page.get_by_label("Level")).to_be_disabled()
    person.reload()
    person.tap("Against tips")
    person.choose("Play against", "champion")
    person.tap("Done")
    with person.page.expect_request("**/play") as sent:
        person.tap("9 of hearts")
    assert sent.value.post_data_json.items() >= {"opponent": "champion", "level": "easy"}.items()


def test_the_rules_the_tips_and_the_log_are_a_tap_away(sit):
    person = sit(crazy_eights())
    person.tap("Rules")
    expect(person.page.locator("#rules ol:visible li")).to_have_count(4)
    expect(person.page.get_by_text("Shed high cards early.")).to_be_visible()
    person.tap("Close", "9 of hearts", "Log")
    expect(person.page.locator("#log").get_by_text("Fox lays the 2 of hearts.")).to_be_visible()


# Saves and mishaps


def test_a_hand_resumes_after_a_reload_and_a_restart(sit, server):
    person = sit(crazy_eights(scores=[35, 60]))
    person.tap("9 of hearts")
    before = person.page.locator("#felt").inner_html().partition('id="announcer"')[0], person.log
    server.stop()
    server.start()
    person.reload()
    assert (person.page.locator("#felt").inner_html().partition('id="announcer"')[0], person.log) == before
    expect(person.page.locator(".rival")).to_contain_text("60 / 100")
    person.tap("8 of spades", "clubs")
    assert person.log[-1] == "Fox lays the 3 of clubs."


def test_a_lost_connection_is_told_and_the_game_kept(sit, server):
    person = sit(crazy_eights())
    save = person.save
    server.stop()
    person.tap("9 of hearts")
    expect(person.page.get_by_role("alert")).to_contain_text("connection to the server is lost")
    assert (person.save, len(person.cards)) == (save, 4)

    server.start()
    person.tap("Try again")
    assert person.log == ["You lay the 9 of hearts.", "Fox lays the 2 of hearts."]
    expect(person.page.get_by_role("alert")).to_be_empty()


def test_a_damaged_save_is_explained_and_kept_until_a_new_game_is_chosen(sit):
    person = sit("<b>not a save</b>")
    expect(person.page.get_by_role("dialog")).to_contain_text("It is damaged")
    person.tap("Not now")
    person.reload()
    assert person.save == "<b>not a save</b>"
    person.tap("Start a new game")
    expect(person.hand).to_have_count(7)


def test_a_server_that_cannot_keep_its_key_says_so_and_plays(sit):
    key_path().parent.write_text("a file where the folder should be")
    person = sit()
    expect(person.page.get_by_role("alert")).to_contain_text("lasts only until the server stops")
    expect(person.hand).to_have_count(7)


def test_a_browser_that_stores_nothing_says_so_and_plays(sit):
    person = sit(crazy_eights())
    person.page.evaluate("Storage.prototype.setItem = () => { throw new Error('full'); }; null")
    person.tap("9 of hearts", "8 of spades")
    expect(person.page.get_by_role("alert")).to_contain_text("will not store the game")
    assert person.cards == ["9C", "KD"]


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


def test_two_tabs_play_one_game(sit):
    first = sit(crazy_eights())
    second = first.in_another_tab()
    first.tap("9 of hearts")
    expect(second.hand).to_have_count(3)
    second.wait()
    second.tap("8 of spades", "clubs")
    expect(first.page.locator("#log li")).to_have_count(5)
    assert first.cards == second.cards == ["9C", "KD"]


def test_a_move_that_another_tab_has_overtaken_is_dropped(sit):
    slow = sit(crazy_eights())
    slow.page.context.add_init_script(
        "addEventListener('storage', (news) => news.stopImmediatePropagation())"
    )
    slow.reload()
    stale = slow.save
    slow.in_another_tab().tap("9 of hearts")
    expect(slow.hand).to_have_count(4)
    slow.page.wait_for_function("save => localStorage.getItem('eights.game') !== save", arg=stale)
    slow.tap("8 of spades")
    assert slow.game.record()["moves"] == ["9H", "2H"]
    assert slow.cards == ["9C", "KD", "8S"]


# For every player


def test_the_keyboard_alone_plays_and_each_move_is_announced(sit):
    person = sit(crazy_eights())
    while not person.page.locator("#hand :focus").count():
        person.press("Tab")
    expect(person.button("8 of spades")).to_be_focused()
    person.press("ArrowLeft")
    expect(person.button("King of diamonds")).to_be_focused()
    person.press("ArrowRight")
    person.press("Enter")
    expect(person.button("clubs")).to_be_focused()
    person.press("Enter")
    expect(person.button("9 of clubs")).to_be_focused()
    spoken = person.page.locator("[aria-live] p").all_text_contents()
    assert spoken[-2:] == ["Fox lays the 3 of clubs.", "Your turn: play clubs, 3s or 8s."]


@pytest.mark.parametrize(("motion", "moves"), [("no-preference", True), ("reduce", False)])
def test_opponents_take_their_time_and_cards_fly_unless_motion_is_reduced(sit, motion, moves):
    person = sit(crazy_eights(), hurried=False, reduced_motion=motion)
    person.page.evaluate(
        """window.seen = [];
        const note = () => seen.push([performance.now(), pile.lastChild.getAnimations().length > 0]);
        new MutationObserver(note).observe(log, { childList: true });"""
    )
    person.tap("9 of hearts")
    (laid, own_flies), (answered, answer_flies) = person.page.evaluate("seen")
    assert answered - laid > 700
    assert own_flies == answer_flies == moves


@pytest.mark.parametrize("size", [PHONE, DESKTOP])
def test_each_of_25_cards_can_be_seen_and_tapped(sit, size):
    person = sit(crowded(), size=size)
    page_size = person.page.evaluate("[document.body.scrollWidth, document.body.scrollHeight]")
    assert page_size == list(size)
    reachable = person.hand.evaluate_all(
        """slots => slots.filter((slot) => {
            const { x, y } = slot.getBoundingClientRect();
            return [2, 24].every((inset) => document.elementFromPoint(x + inset, y + inset) === slot);
        }).length"""
    )
    assert reachable == 25


@pytest.mark.parametrize("size", [PHONE, DESKTOP])
def test_axe_finds_nothing(sit, size):
    def findings(person):
        person.page.evaluate(AXE.read_text(encoding="utf-8"))
        violations = person.page.evaluate("axe.run({ resultTypes: ['violations'] })")["violations"]
        return [(found["id"], [node["target"] for node in found["nodes"]]) for found in violations]

    person = sit(crowded(), size=size)
    person.tap("Hint")
    assert findings(person) == []
    person.tap("Rules")
    assert findings(person) == []

    person = sit(position("crazy_eights", "8H 9C | 3C 4D KS", "7H"), size=size)
    for taps in (["8 of hearts"], ["Options"], ["Done", "New game"], ["Keep playing", "clubs", "9 of clubs"]):
        person.tap(*taps)
        assert findings(person) == []
    assert person.result.is_visible()
