"""What the browser keeps, through reloads, mishaps and other tabs."""

import json
import shutil
from pathlib import Path

import pytest
from page_tables import crazy_eights
from playwright.sync_api import expect

import eights.models
from eights.agents import load
from eights.frontends.table.saves import key_path

GOLDEN = Path(__file__).with_name("golden")
DEAF_TO_OTHER_TABS = "window.isDeafToOtherTabs = true"


def black_jack_file():
    return load(Path(eights.models.__file__).with_name("black_jack.onnx"))


def test_a_game_and_options_of_version_1_open(sit, home):
    stored, shows = json.loads((GOLDEN / "browser_v1.json").read_text()).values()
    home.mkdir()
    shutil.copy(GOLDEN / "table-v1.key", home)
    person = sit(stored["eights.game"], options=stored["eights.options"])
    assert person.cards == shows["cards"]
    expect(person.page.get_by_role("img", name=shows["top"])).to_be_visible()
    person.tap(f"Against {shows['opponent']}")
    person.play_against("champion")
    expect(person.page.get_by_label("Level")).to_have_value(shows["level"])
    expect(person.page.get_by_label("Pace")).to_have_value(shows["pace"])
    person.tap("Done", "End turn")
    assert person.save != stored["eights.game"]


def test_house_rules_and_options_of_version_2_open(sit, server, home):
    stored, shows, at_level_master = json.loads((GOLDEN / "browser_v2.json").read_text()).values()
    home.mkdir()
    shutil.copy(GOLDEN / "table-v1.key", home)
    server.restart(server.agents | {"master": load("master"), "mine": black_jack_file()})
    person = sit(stored["eights.game"], options=at_level_master)
    assert person.text("#against") == "Against master"

    person = sit(stored["eights.game"], options=stored["eights.options"])
    assert (person.cards, person.log) == (shows["cards"], shows["log"])
    assert person.page.get_by_role("img", name=shows["top"]).is_visible()
    assert (person.text("#against"), person.text("#pace :checked")) == (shows["against"], shows["pace"])
    person.tap("10 of diamonds")
    person.choose("Game", "Black Jack")
    person.tap("Start a new game")
    assert person.text("#against") == "Against mine · easy"
    assert person.text("#game [label='Your rules']").startswith("Your Crazy Eights (pack 32;")


def test_options_of_version_3_open(sit, server):
    server.restart(server.agents | {"mine": black_jack_file()})
    options = (Path(__file__).parents[1] / "released" / "stored" / "browser_options.json").read_text()
    person = sit(crazy_eights(), options=options)
    assert (person.text("#against"), person.text("#pace :checked")) == ("Against champion · easy", "fast")
    assert "(skip Q; cannot finish 8)" in person.text("#game [label='Your rules']")
    person.visit("?game=black_jack")
    assert person.text("#against") == "Against mine · medium"


def test_a_hand_resumes_after_a_reload_and_a_restart(sit, server):
    person = sit(crazy_eights(scores=[35, 60]))
    person.tap("9 of hearts")
    before = person.page.locator("#felt").inner_html().partition('id="announcer"')[0], person.log
    server.restart()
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


def test_a_new_game_that_is_lost_while_the_others_play_leads_back_to_the_game_in_hand(sit):
    person = sit(crazy_eights())
    person.page.evaluate("window.setTimeout = () => {}; null")  # Fox thinks for ever.
    person.page.route("**/table/new", lambda request: request.abort())
    person.button("9 of hearts").click()
    expect(person.page.locator("#prompt")).to_have_text("Fox is playing…")
    person.button("New game").click()
    person.button("Start a new game").click()
    expect(person.page.get_by_role("alert")).to_contain_text("connection to the server is lost")
    assert person.text("#prompt") == "Your turn: play hearts, 2s or 8s."
    person.tap("Back to the game")
    assert (person.moves("#hand .playable"), person.log[-1]) == (["8S"], "Fox lays the 2 of hearts.")


def test_a_server_that_comes_back_without_the_opponent_seats_another(sit, server):
    person = sit(crazy_eights(), query="?opponent=tips")
    server.restart({"greedy": load("greedy")})
    person.tap("9 of hearts")
    assert "no opponent 'tips'" in person.text("#notices")
    assert person.text("#against") == "Against greedy"
    person.tap("Back to the game", "9 of hearts")
    assert person.game.record()["moves"] == ["9H", "2H"]

    server.restart({"mine": black_jack_file()})
    person.tap("8 of spades", "Start a new game", "Start a new game")
    assert (person.game.name, person.text("#against")) == ("black_jack", "Against mine · hard")


def test_an_address_with_bad_rules_leads_to_a_game(sit):
    person = sit(query='?game=crazy_eights&rules={"skp":["Q"]}')
    assert "the nearest is skip" in person.text("#notices")
    person.tap("Start a new game")
    assert len(person.cards) == 7


def test_a_damaged_save_is_explained_and_kept_until_a_new_game_is_chosen(sit):
    person = sit("<b>not a save</b>")
    expect(person.page.get_by_role("dialog")).to_contain_text("It is damaged")
    person.tap("Not now")
    person.reload()
    assert person.save == "<b>not a save</b>"
    person.tap("Start a new game")
    expect(person.hand).to_have_count(7)


@pytest.mark.parametrize("is_told", [True, False], ids=["by another tab", "unnoticed"])
def test_a_tabs_game_goes_on_when_its_save_is_damaged(sit, server, is_told):
    person = sit(crazy_eights())
    save, other = person.save, person.page
    if is_told:
        other = person.page.context.new_page()
        other.goto(f"{server.url}table/icon.svg")
    other.evaluate("save => localStorage['eights.game'] = save.slice(0, -30)", save)
    if is_told:
        person.page.wait_for_function("save => localStorage['eights.game'].length === save.length", arg=save)
    person.tap("9 of hearts")
    assert person.game.record()["moves"] == ["9H", "2H"]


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


def test_two_tabs_play_one_game(sit):
    first = sit(crazy_eights())
    second = first.in_another_tab()
    first.tap("9 of hearts")
    expect(second.hand).to_have_count(3)
    second.wait()
    second.tap("8 of spades", "clubs")
    expect(first.page.locator("#log li")).to_have_count(5)
    assert first.cards == second.cards == ["9C", "KD"]


def test_an_opponent_chosen_in_another_tab_is_shown_and_played_in_both(sit):
    first = sit(crazy_eights())
    second = first.in_another_tab()
    second.tap("Options")
    second.choose("Level", "easy")
    expect(first.page.locator("#against")).to_have_text("Against champion · easy")
    second.play_against("tips")
    expect(first.page.locator("#against")).to_have_text("Against tips")
    with first.page.expect_request("**/play") as sent:
        first.tap("9 of hearts")
    assert sent.value.post_data_json["opponent"] == "tips"


def test_a_move_that_another_tab_has_overtaken_is_dropped(sit):
    slow = sit(crazy_eights())
    slow.page.evaluate(DEAF_TO_OTHER_TABS)
    stale = slow.save
    slow.in_another_tab().tap("9 of hearts")
    slow.page.wait_for_function("save => localStorage.getItem('eights.game') !== save", arg=stale)
    assert len(slow.cards) == 4
    slow.tap("8 of spades")
    assert slow.game.record()["moves"] == ["9H", "2H"]
    assert slow.cards == ["9C", "KD", "8S"]


@pytest.mark.parametrize("then", [["Try again"], ["8 of spades"], ["New game", "Keep it"]], ids=str)
def test_a_tab_that_could_not_follow_another_never_writes_over_its_game(sit, then):
    behind = sit(crazy_eights())
    ahead = behind.in_another_tab()
    behind.page.route("**/table/resume", lambda request: request.abort())
    ahead.tap("9 of hearts")
    expect(behind.page.get_by_role("alert")).to_contain_text("connection to the server is lost")
    behind.page.unroute_all()
    behind.tap(*then)
    assert behind.game.record()["moves"] == ["9H", "2H"]
    assert len(behind.cards) == (4 if "Keep it" in then else 3)


def test_a_new_game_that_another_tab_has_overtaken_is_dropped(sit):
    slow = sit(crazy_eights())
    slow.page.evaluate(DEAF_TO_OTHER_TABS)
    stale = slow.save
    slow.page.route("**/table/new", lambda request: request.abort())
    slow.tap("New game")
    slow.in_another_tab().tap("9 of hearts")
    slow.page.wait_for_function("save => localStorage.getItem('eights.game') !== save", arg=stale)
    slow.page.unroute_all()
    slow.tap("Try again")
    assert slow.game.record()["moves"] == ["9H", "2H"]


def test_a_save_that_could_not_be_opened_is_replaced_only_when_asked(sit):
    person = sit("eights-table.9.from the future")
    person.tap("Not now")
    for change in (
        lambda: person.choose("Game", "Black Jack"),
        lambda: person.choose("Opponents", "2"),
        lambda: person.tap("New game"),
    ):
        change()
        expect(person.page.get_by_role("dialog")).to_contain_text("Replace your saved game?")
        person.tap("Keep it")
        assert person.save == "eights-table.9.from the future"
    person.tap("New game", "Start a new game")
    expect(person.page.locator(".rival")).to_have_count(2)
    assert person.game.name == "black_jack"


def test_each_game_keeps_its_opponent_and_each_opponent_its_level(sit, server):
    named = server.agents
    with_file = named | {"mine": black_jack_file()}
    server.restart(with_file)
    person = sit()
    person.tap("Options")
    person.choose("Level", "easy")
    person.visit("?game=black_jack&opponent=mine")
    against = person.page.locator("#against")
    person.reload()
    expect(against).to_have_text("Against mine · hard")
    person.choose("Game", "Crazy Eights")
    person.tap("Options")
    person.play_against("tips")
    person.tap("Done")
    person.choose("Game", "Black Jack")
    expect(against).to_have_text("Against mine · hard")

    for agents, seated in ((named, "champion · easy"), (with_file, "mine · hard")):
        server.restart(agents)
        person.reload()
        expect(against).to_have_text(f"Against {seated}")
    person.choose("Game", "Crazy Eights")
    expect(against).to_have_text("Against tips")
