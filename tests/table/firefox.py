"""The table in Firefox, as Debian ships it. `make firefox` runs this file; `make test` does not.

Playwright needs a Firefox of its own making, so these tests use Mozilla's Marionette.
"""

import itertools
import shutil

import pytest
from marionette_driver import By, Wait
from marionette_driver.keys import Keys
from marionette_driver.marionette import Marionette
from page_tables import DESKTOP, OUT_OF_REACH
from playing import PACK, position

from eights.frontends.table.human_game import HumanGame
from eights.frontends.table.saves import Saves, key_path

# Firefox looks up no name and uses no proxy, so it reaches nothing but the table at 127.0.0.1.
OFFLINE = {"network.dns.disabled": True, "network.trr.mode": 5, "network.proxy.type": 0}
REDUCED_MOTION = {"ui.prefersReducedMotion": 1}
NO_PAUSES = "() => { const later = setTimeout; window.setTimeout = (action) => later(action, 0); }"
NO_HASTE = "() => { let clock = 1e6; performance.now = () => (clock += 1000); }"
PATIENCE_S = 30


@pytest.fixture(scope="module")
def firefox(tmp_path_factory):
    program = shutil.which("firefox-esr")
    assert program, "these tests need firefox-esr on the PATH"
    browser = Marionette(
        bin=program,
        app="fxdesktop",
        port=0,
        headless=True,
        prefs=OFFLINE | REDUCED_MOTION,
        gecko_log=str(tmp_path_factory.mktemp("firefox")),
    )
    browser.start_session()
    yield browser
    browser.cleanup()


class Person:
    """What a player does and sees."""

    def __init__(self, browser, url):
        self._browser, self._url = browser, url

    def sit(self, game=None, query="", size=DESKTOP):
        self._browser.navigate(f"{self._url}table/icon.svg")
        self._resize(*size)
        if game:
            self.run("save => localStorage['eights.game'] = save", Saves(key_path()).seal(HumanGame(game)))
        self.visit(query)

    def visit(self, query=""):
        self._browser.navigate(self._url + query)
        self.run(NO_PAUSES)
        self.run(NO_HASTE)
        self._wait()

    def run(self, function, *arguments):
        return self._browser.execute_script(f"return ({function})(...arguments)", arguments, sandbox=None)

    def click(self, selector):
        self._browser.find_element(By.CSS_SELECTOR, selector).click()
        self._wait()

    def press(self, *keys):
        for key in keys:
            self._browser.actions.sequence("key", "keyboard").send_keys(key).perform()
            self._wait()

    def all(self, selector, question):
        return self.run(f"selector => ({question})([...document.querySelectorAll(selector)])", selector)

    def texts(self, selector):
        return self.all(selector, "all => all.map((one) => one.textContent)")

    def moves(self, selector):
        return self.all(selector, "all => all.map((one) => one.dataset.move)")

    def wait_for(self, selector):
        Wait(self._browser, PATIENCE_S, interval=0.02).until(lambda _: self.texts(selector), message=selector)

    @property
    def game(self):
        return Saves(key_path()).open(self.run("() => localStorage['eights.game']")).game

    def _wait(self):
        self.wait_for("#felt:not([data-busy])")

    def _resize(self, width, height):
        """The window is larger than its page by Firefox's toolbars."""
        around, above = self.run("() => [outerWidth - innerWidth, outerHeight - innerHeight]")
        self._browser.set_window_rect(width=width + around, height=height + above)


@pytest.fixture
def person(firefox, server):
    return Person(firefox, server.url)


@pytest.mark.parametrize("table", ["game=crazy_eights&match=false&rules=mau_mau", "game=uno"])
def test_a_hand_is_played_by_mouse_and_keyboard_resumed_and_reviewed(person, table):
    person.sit(query=f"?{table}&players=3&seed=2")
    for uses_mouse in itertools.cycle([True, False]):
        if person.game.over:
            break
        before = person.game.record()["moves"]
        person.press("h")
        (advised,) = person.moves(".hinted")
        person.click(".hinted") if uses_mouse else person.press(Keys.ENTER)
        assert person.game.record()["moves"][len(before)] == advised

    log = person.texts("#log li")
    person.wait_for("#result[open]")
    person.visit()
    assert person.texts("#log li") == log
    person.click("#open-review")
    person.wait_for("#curve svg")
    assert person.texts("#review-summary")[0].startswith("You made")


@pytest.mark.parametrize("key", [Keys.ENTER, Keys.SPACE], ids=["Enter", "Space"])
def test_a_run_of_presses_on_the_stock_lays_no_card(person, key):
    person.sit(position("crazy_eights", "KD | 2H 3C", "7H", stock="2C 4H 5C"))
    person.run("() => { performance.now = () => 0; }")
    person.press(key, key, key, key)
    assert (person.moves(":focus"), person.game.record()["moves"]) == (["4H"], ["draw", "draw"])


def test_twenty_cards_and_the_suits_are_in_view_on_a_small_screen(person):
    person.sit(position("crazy_eights", f"{' '.join(PACK[:21])} | KS", "7H"), size=(640, 300))
    person.click('[data-move="8C"]')
    assert person.run("() => [document.body.scrollWidth, document.body.scrollHeight]") == [640, 300]
    assert len(person.moves("#actions button")) == 4
    assert person.all("#actions button, #stock", OUT_OF_REACH) == []
