"""The table in Chromium: its controls, its saves, and how it serves every player."""

import itertools
import json
import re
from pathlib import Path
from urllib.parse import urlencode

import pytest
from page_tables import DESKTOP, OUT_OF_REACH, PHONE, SIDEWAYS, black_jack, crazy_eights, thrown_away
from playing import PACK, play, position
from playwright.sync_api import expect

from eights.agents import load
from eights.engine.rules.options import Options
from eights.engine.rules.sheet import rule_sheet

AXE = Path(__file__).parents[2] / "frontends/js/node_modules/axe-core/axe.min.js"
BOX = "control => control.getBoundingClientRect().toJSON()"
CAN_BE_TAPPED = """slots => slots.filter((slot) => {
    const { x, y } = slot.getBoundingClientRect();
    return [2, 22].every((inset) => slot.contains(document.elementFromPoint(x + inset, y + inset)));
}).length"""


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


def test_a_match_to_its_end(sit):
    person = sit(position("crazy_eights", "9H | AC", "7H", scores=[98, 99]), query="?opponent=greedy")
    results = click_through(person)

    game = person.game
    assert results == game.hands_played == 2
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
    assert person.page.get_by_label("Opponents").locator("option").all_text_contents() == list("12345")
    for opponents, target in ((1, 100), (5, 300)):
        person.choose("Opponents", str(opponents))
        expect(person.page.locator(".rival")).to_have_count(opponents)
        expect(person.page.locator("#you")).to_contain_text(f"/ {target}")
        person.wait()

    person.choose("Game", "Black Jack")
    assert (person.game.name, person.game.players) == ("black_jack", 6)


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
    assert person.log[4:6] == ["Owl lays the 2 of diamonds.", "Fox faces a pick-up of 2."]
    expect(person.page.locator("#debt")).to_have_text("Pick-up: 4")
    expect(person.page.locator("#you")).to_contain_text("Last card!")

    person.press("d")
    assert "You draw 4 cards for the pick-up." in person.log
    expect(person.page.locator("#you")).not_to_contain_text("Last card!")


def test_a_turn_can_end_with_a_card_kept_back(sit):
    person = sit(position("black_jack", "9H 9C 4S | 3H 4D 6S", "5H"))
    expect(person.button("Last card")).to_have_count(0)
    person.tap("9 of hearts", "End turn")
    assert person.log == ["You lay the 9 of hearts.", "Fox lays the 3 of hearts."]


@pytest.mark.parametrize(("button", "call"), [("End turn", "call:none"), ("Last card", "call:last_card")])
def test_one_tap_ends_a_turn_with_a_card_kept_back_and_makes_its_call(sit, button, call):
    person = sit(black_jack("9H 9C | 3H 4D 6S"))
    person.tap("9 of hearts")
    expect(person.button("Cards")).to_be_disabled()
    person.tap(button)
    assert person.game.record()["moves"][:4] == ["9H", "end", call, "3H"]


@pytest.mark.parametrize(
    ("call", "then"),
    [
        ("Last card", "You lay the 4 of hearts."),
        ("End turn", 'You take a penalty of 2 cards for not calling "Last card".'),
    ],
)
def test_last_card_saves_the_penalty(sit, call, then):
    person = sit(black_jack("9H 4H | 3H 7D 6S", stock="TC 6C 7C"))
    person.tap("9 of hearts")
    expect(person.button("Cards")).to_be_disabled()
    person.tap(call, "4 of hearts")
    assert person.log[-1] == then
    assert "penalty" not in person.text("#latest")
    assert person.result.is_visible() == (call == "Last card")


def test_a_promise_of_cards_shows_while_it_binds_and_costs_two_when_broken(sit):
    person = sit(black_jack("9H 4H 4C 5S | 3H 7D 6S", stock="TC 6C 7C"))
    person.tap("9 of hearts", "Cards", "4 of hearts")
    assert "Cards!" in person.text("#you")
    assert person.text("#prompt").endswith('You called "Cards": go out now, or take 2 cards.')
    person.tap("End turn")
    assert person.text("#note") == 'You took a penalty of 2 cards for calling "Cards" and not going out.'
    assert "Cards!" not in person.text("#you")
    assert person.cards == ["4C", "6C", "TC", "5S"]


def test_the_page_tells_of_a_missed_go_an_automatic_call_and_a_reshuffle(sit):
    person = sit(position("black_jack", "9H 4C KS | 8H 6S", "5H", stock="TC"))
    person.tap("9 of hearts")
    assert person.text("#note") == "You missed a go: Fox laid the 8 of hearts."
    assert person.log[2:] == [
        'Fox calls "Last card".',
        "You miss a go: Fox laid the 8 of hearts.",
        "Fox draws 1 card.",
        "The stock has run out, and the pile is shuffled into a new one.",
    ]


# House rules


def test_a_preset_is_chosen_explained_and_kept(sit):
    person, entry = sit(crazy_eights()), "Mau-Mau, one hand (32 cards, Jacks wild, 7s pick up)"
    person.tap("Rules")
    assert person.text("#rules-title") == "How to play Crazy Eights"
    assert person.page.locator("#rules mark").count() == 0
    person.tap("Close")

    person.choose("Game", entry)
    person.reload()
    assert person.game.options == Options(match=False, rules="mau_mau")
    assert person.text("#game :checked") == entry
    person.tap("Rules")
    assert person.text("#rules-title") == "How to play Mau-Mau"
    sheet = [sentence for _, sentences in rule_sheet(person.game.options) for sentence in sentences]
    shown = person.page.locator("#rules li:visible").all_text_contents()
    assert [line.removeprefix("House rule: ") for line in shown] == sheet
    marked = " ".join(person.page.locator("#rules li mark").all_text_contents())
    assert all(words in marked for words in ("32 cards", "Jacks", "picks up 2"))
    assert "no cards wins" not in marked
    assert "52 cards" in person.text("#rules details")


@pytest.mark.parametrize(
    ("query", "game", "offered"),
    [
        ('?game=crazy_eights&players=6&rules={"deal":10}', None, "1234"),
        ("?game=crazy_eights&players=4", "Tiny (nine cards, two players)", "1"),
    ],
)
def test_no_more_opponents_are_seated_or_offered_than_the_pack_has_cards_for(sit, query, game, offered):
    person = sit(query=query)
    if game:
        person.choose("Game", game)
    assert person.page.locator("#opponents :enabled").all_text_contents() == list(offered)
    assert person.text("#opponents :checked") == offered[-1] == str(person.game.players - 1)


def test_the_commands_table_is_dealt_to_a_new_browser_and_offered_to_any(sit, server):
    server.restart(query='game=crazy_eights&players=3&rules={"skip":["Q"]}&opponent=tips')
    person = sit()
    assert (person.game.players, person.game.record()["rules"]) == (3, {"skip": ["Q"]})
    assert person.text("#against") == "Against tips"

    person = sit(crazy_eights())
    person.tap("Keep this game")
    assert person.game.options.rules is None
    person.choose("Game", "Your Crazy Eights (skip Q)")
    assert person.game.record()["rules"] == {"skip": ["Q"]}


def test_rules_that_were_edited_are_offered_once_with_what_differs_and_listed_apart(sit, server):
    def restart_with(skip):
        rules = {"pack": 32, "deal": 5, "draw_limit": 1, "skip": [skip], "reverse": ["A"]}
        server.restart(query=urlencode({"game": "crazy_eights", "rules": json.dumps(rules)}))

    restart_with("Q")
    person = sit()
    restart_with("K")
    person.reload()
    assert person.page.locator("#question li").all_text_contents() == [
        "Now: Kings: the next player misses a go.",
        "No longer: Queens: the next player misses a go.",
    ]
    person.tap("Keep this game")
    person.reload()
    assert person.page.locator("#question").is_hidden()
    assert person.page.locator("#game [label='Your rules'] option").all_text_contents() == [
        "Your Crazy Eights (skip Q; pack 32; 3 more)",
        "Your Crazy Eights (skip K; pack 32; 3 more)",
    ]

    restart_with("J")
    person.reload()
    person.tap("Start a new game")
    assert person.game.record()["rules"]["skip"] == ["J"]


def test_own_rules_stay_on_offer(sit):
    person = sit(query="?" + urlencode({"game": "crazy_eights", "rules": '{"reverse": ["A"]}'}))
    expect(person.page.locator("#direction")).to_be_visible()
    person.choose("Game", "Crazy Eights")
    expect(person.page.locator("#direction")).to_be_hidden()
    person.reload()
    person.choose("Game", "Your Crazy Eights (reverse A)")
    assert person.game.record()["rules"] == {"reverse": ["A"]}


def test_the_person_draws_and_passes_by_choice_where_the_rules_allow(sit):
    person = sit(position("crazy_eights", "9H KD | 8H QH AS", "TH", stock="KC QC", rules="mau_mau"))
    assert person.moves(".playable") == ["draw", "9H"]
    person.press("d")
    assert person.moves(".playable") == ["9H"]
    person.tap("Pass")
    assert person.log[:2] == ["You draw 1 card.", "You pass."]


def test_the_further_keys_are_explained_offered_and_played(sit):
    rules = {"jokers": 1, "pick_up": {"X": 3}, "turn_after_pick_up": True, "wild_on_wild": False}
    rules |= {"only_drawn": True, "cannot_finish": ["K"], "starter_acts": True, "pack": 36}
    game = position("crazy_eights", "9H 8S | X1 KH", "7H", stock="6C 7C 9C TH 6S 7S", rules=rules)
    person = sit(play(game, "9H X1 suit:H"), query="?opponent=greedy")
    marked = " ".join(person.page.locator("#rules li mark").all_text_contents())
    for words in ("36 cards", "as if the player", "just drawn", "but a wild one", "then have", "finish on"):
        assert words in marked
    assert person.text("#game :checked").startswith("Your Crazy Eights (pack 36;")

    assert person.text("#prompt").endswith("Pick up 3 cards, and then have your turn.")
    person.press("d")
    assert person.text("#prompt").startswith("No wild card may go on a wild card.")
    person.press("d")
    assert person.moves(".playable") == person.moves(".drawn") == ["TH"]
    person.tap("10 of hearts")
    answer = person.log[person.log.index("You lay the 10 of hearts.") + 1]
    assert answer == "Fox draws 1 card."  # Its last card is the King of hearts.


# Hints, options and rules


def test_a_hint_gives_100_percent_for_a_move_that_wins_at_once(sit):
    person = sit(position("crazy_eights", "9H | 2H 3C", "7H", match=False, rules="draw_one"))
    person.tap("Hint")
    assert person.text("#note").endswith("9 of hearts, and win the hand. Your chance of winning: 100%.")


def test_a_hint_marks_the_champions_move_and_gives_the_chance(sit):
    game = crazy_eights()
    advice = load("champion").advise(game.view(0))
    person = sit(game)
    person.tap("Hint")
    assert person.moves(".hinted") == [advice.move]
    expect(person.page.locator("#note")).to_contain_text(f"winning the match: {advice.win_chance:.0%}")
    expect(person.page.locator("#prompt")).to_have_text("Your turn: play hearts, 7s or 8s.")


def test_the_opponent_and_the_level_are_chosen_and_remembered(sit):
    person = sit(crazy_eights())
    person.tap("Options")
    person.choose("Level", "easy")
    person.play_against("tips")
    expect(person.page.get_by_label("Level")).to_be_disabled()
    person.reload()
    person.tap("Against tips")
    person.play_against("champion")
    person.tap("Done")
    with person.page.expect_request("**/play") as sent:
        person.tap("9 of hearts")
    assert sent.value.post_data_json.items() >= {"opponent": "champion", "level": "easy"}.items()


def test_each_opponent_is_offered_once_and_described_and_the_hoarder_can_be_seated(sit, server):
    server.restart({name: load(name) for name in ("champion", "master", "hoarder")})
    person = sit(position("crazy_eights", f"9H KD 8S | {' '.join(PACK[26:33])}", "TH", rules="free_draw"))
    person.tap("Options")
    choices = person.page.locator("#options option").evaluate_all("all => all.map((one) => one.value)")
    assert choices == ["champion", "master", "hoarder", "easy", "medium", "hard", "slow", "normal", "fast"]
    person.play_against("hoarder")
    assert "makes hands very long" in person.text("#about")
    person.tap("Done", "9 of hearts")
    assert person.log[1] == "Fox draws 1 card."  # Though it holds only hearts.


def test_the_level_shown_is_the_level_played(sit, server):
    server.restart({name: load(name) for name in ("champion", "champion@easy", "greedy")})
    person = sit(query="?opponent=champion@easy")
    person.tap("Options")
    level = person.page.get_by_label("Level")
    expect(level).to_have_value("easy")
    expect(level).to_be_disabled()
    person.play_against("greedy")
    expect(level).to_have_value("none")


def test_the_rules_and_the_tips_are_a_tap_away(sit):
    person = sit(crazy_eights())
    person.tap("Rules")
    expect(person.page.locator("#rules ol:visible li")).to_have_count(4)
    expect(person.page.get_by_text("Shed high cards early.")).to_be_visible()


# For every player


@pytest.mark.parametrize("size", [PHONE, SIDEWAYS, (568, 320)], ids=str)
def test_every_control_is_in_reach_on_a_phone_held_either_way(sit, size):
    others = "2C 3C | 4C 5C | 6C 7C | 2D 3D | 4D 5D"
    person = sit(black_jack(f"AH 9S 8S 7S 6S | {others}"), size=size)
    controls = person.page.locator("#toolbar :is(button, select), #actions button, #stock, #against")
    for move, buttons in (("Ace of hearts", 4), ("clubs", 3)):
        person.tap(move)
        expect(person.page.locator("#actions button")).to_have_count(buttons)
        assert controls.evaluate_all(OUT_OF_REACH) == []


@pytest.mark.parametrize("size", [(360, 560), (640, 300), (320, 568)], ids=str)
def test_twenty_cards_and_the_suits_are_in_view_on_a_small_screen(sit, size):
    others = "2S 3S | 4S 5S | 6S 7S | 9S TS | JS QS"
    game = position("crazy_eights", f"{' '.join(PACK[:21])} | {others}", "7H", rules="action_cards")
    person = sit(game, size=size)
    person.tap("8 of clubs", "Hint")
    assert person.page.evaluate("[document.body.scrollWidth, document.body.scrollHeight]") == list(size)
    controls = person.page.locator("#toolbar :is(button, select), #actions button, #stock")
    assert controls.evaluate_all(OUT_OF_REACH) == []
    assert person.hand.evaluate_all(CAN_BE_TAPPED) == 20


def test_the_suits_stay_in_view_under_more_cards_than_the_screen_holds(sit):
    person = sit(position("crazy_eights", f"{' '.join(PACK[:48])} | KS", "QS"), size=(640, 300))
    person.tap("8 of clubs")
    person.page.evaluate("scrollTo(0, 0)")
    assert person.page.locator("#actions button").evaluate_all(OUT_OF_REACH) == []


@pytest.mark.parametrize("size", [PHONE, SIDEWAYS], ids=str)
def test_a_result_shows_six_hands_at_once_on_a_phone(sit, size):
    others = " | ".join(" ".join(PACK[first : first + 7]) for first in range(0, 35, 7))
    person = sit(position("crazy_eights", f"KS | {others}", "5S"), size=size)
    person.tap("King of spades")
    parts = person.result.locator("tbody th, .card, button")
    assert parts.count() > 6 + 35
    assert parts.evaluate_all(OUT_OF_REACH) == []


@pytest.mark.parametrize(("motion", "moves"), [("no-preference", True), ("reduce", False)])
def test_opponents_take_their_time_and_cards_fly_unless_motion_is_reduced(sit, motion, moves):
    person = sit(crazy_eights(), hurried=False, motion=motion)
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
    assert person.hand.evaluate_all(CAN_BE_TAPPED) == 25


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

    person = sit(thrown_away(), size=size)
    person.tap("Review")
    expect(person.page.locator("#curve")).to_be_visible()
    assert findings(person) == []
