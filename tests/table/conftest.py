"""A server on the loopback interface, and a person at its table in Chromium."""

import functools
import shutil
import socket
import threading

import pytest
import uvicorn
from page_tables import thrown_away
from playwright.sync_api import expect, sync_playwright

from eights.agents import load
from eights.frontends.server import create_app
from eights.frontends.table.hand_review import review_part
from eights.frontends.table.human_game import HumanGame
from eights.frontends.table.saves import Saves, key_path

BEFORE_THE_PAGE = """if (location.host && localStorage.hurried) {
    const later = setTimeout;
    window.setTimeout = (action) => later(action, 0);
    window.clock = 0;
    performance.now = () => (clock += localStorage.stopped_clock ? 0 : 1000);
}
addEventListener("storage", (news) => window.isDeafToOtherTabs && news.stopImmediatePropagation());"""
STORE = "entries => { localStorage.clear(); Object.assign(localStorage, entries); }"
PATIENCE_MS = 30_000
# Playwright's own waits poll slowly, which would add a fraction of a second to every tap. This one looks at
# each frame. By then a dialog that has closed has said so, and one task has handed the table to the next.
UNTIL_IDLE = """(patience) => new Promise((resolve, reject) => {
    const check = () => felt.hasAttribute("data-busy") ? requestAnimationFrame(check) : resolve();
    AbortSignal.timeout(patience).onabort = () => reject(new Error("the table stays busy"));
    requestAnimationFrame(check);
})"""


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """Keeps the key out of the real data folder."""
    monkeypatch.setattr("eights.frontends.table.saves.user_data_path", lambda *_, **__: tmp_path / "data")
    return tmp_path / "data"


@pytest.fixture(scope="session")
def agents():
    return {name: load(name, seed=0) for name in ("greedy", "tips", "champion")}


class Server:
    def __init__(self, agents):
        self.agents, self.port = agents, 0
        self.start()

    def start(self, query=""):
        listener = socket.create_server(("127.0.0.1", self.port))
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.port = listener.getsockname()[1]
        self.url = f"http://127.0.0.1:{self.port}/"
        app = create_app(self.agents, table_query=query)
        config = uvicorn.Config(app, log_config=None, timeout_graceful_shutdown=1)
        self._server = uvicorn.Server(config)
        self._thread = threading.Thread(target=self._server.run, args=[[listener]], daemon=True)
        self._thread.start()

    def stop(self):
        self._server.should_exit = True
        self._thread.join()

    def restart(self, agents=None, query=""):
        self.stop()
        self.agents = agents or self.agents
        self.start(query)


@pytest.fixture(scope="session")
def compiled():
    """After a change to the engine, a first move or review could outlast a test's patience."""
    review_part(thrown_away(), 0)


@pytest.fixture
def server(agents, compiled):
    server = Server(agents)
    yield server
    server.stop()


@pytest.fixture(scope="module")
def browser():
    # While Playwright runs it holds the thread's event loop, so it must not outlive the module.
    chromium = shutil.which("chromium")
    assert chromium, "these tests need chromium on the PATH"
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=["--disable-gpu"])


@pytest.fixture(scope="module")
def tab(browser):
    """One tab with a mouse, and one with a touch screen. They are kept, since a new one is slow to open."""

    @functools.cache
    def tab(touch):
        context = browser.new_context(has_touch=touch, is_mobile=touch)
        context.set_default_timeout(PATIENCE_MS)
        context.add_init_script(BEFORE_THE_PAGE)
        return context.new_page()

    return tab


class Person:
    """What a player does and sees in one tab."""

    def __init__(self, page, url):
        self.page, self._url = page, url
        self.hand = page.get_by_role("group", name="Your hand").get_by_role("button")
        self.stock = page.locator("#stock")
        self.result = page.locator("#result")

    def visit(self, query=""):
        self.page.goto(self._url + query)
        self.wait()
        return self

    def in_another_tab(self):
        return Person(self.page.context.new_page(), self._url).visit()

    def reload(self):
        self.page.reload()
        self.wait()

    def wait(self):
        self.page.evaluate(UNTIL_IDLE, PATIENCE_MS)

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def tap(self, *names):
        for name in names:
            self.button(name).click()
            self.wait()

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)
            self.wait()

    def tab_back_to(self, name):
        for _ in range(20):
            self.page.keyboard.press("Shift+Tab")
            if self.focused == name:
                return
        raise AssertionError(f"the Tab key does not reach {name}")

    def hesitate(self, milliseconds=1000):
        """Moves a stopped clock on."""
        self.page.evaluate("milliseconds => clock += milliseconds", milliseconds)

    def tap_at(self, locator):
        """With a finger, on whatever covers the middle of `locator`."""
        box = locator.bounding_box()
        self.page.touchscreen.tap(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)

    def tap_twice(self, locator):
        """With a finger that does not move, once the table has answered the first tap."""
        box = locator.bounding_box()
        for _ in range(2):
            self.page.touchscreen.tap(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
            self.wait()

    def hold_back(self, route):
        """Requests to `route` wait, in the list returned, until the test lets them go."""
        held = []
        self.page.route(f"**/table/{route}", lambda request: held.append(request))
        return held

    def choose(self, label, option):
        self.page.get_by_label(label, exact=True).select_option(label=option)
        self.wait()

    def play_against(self, name):
        self.page.get_by_label("Play against").select_option(value=name)

    def text(self, selector):
        return self.page.locator(selector).text_content()

    def moves(self, selector):
        return self.page.locator(selector).evaluate_all("all => all.map((one) => one.dataset.move)")

    @property
    def focused(self):
        return self.page.evaluate("(document.activeElement.lastChild ?? document.activeElement).textContent")

    @property
    def cards(self):
        return self.moves("#hand button")

    @property
    def log(self):
        return self.page.locator("#log li").all_text_contents()

    @property
    def save(self):
        return self.page.evaluate("localStorage.getItem('eights.game')")

    @property
    def game(self):
        """The game in the browser's save, hidden cards and all."""
        return Saves(key_path()).open(self.save).game


@pytest.fixture
def sit(tab, server):
    """Opens the table, with a game or any text as the browser's save.

    Unless `hurried` is false, the page's pauses take no time, and it finds no tap or press hasty.
    With `stopped_clock` it finds them all hasty, until the person `hesitate`s.
    """
    pages, errors = set(), []
    watchers = {
        "weberror": lambda error: errors.append(error.error),
        "request": lambda request: request.url.startswith(server.url) or errors.append(request.url),
    }

    def sit(saved=None, query="", size=(360, 640), options=None, touch=False, motion="reduce", **timing):
        page = tab(touch)
        page.goto(f"{server.url}table/icon.svg")
        if page not in pages:
            pages.add(page)
            for event, watcher in watchers.items():
                page.context.on(event, watcher)
        page.set_viewport_size({"width": size[0], "height": size[1]})
        page.emulate_media(reduced_motion=motion)
        save = saved if isinstance(saved, str | None) else Saves(key_path()).seal(HumanGame(saved))
        entries = {"eights.game": save, "eights.options": options, "hurried": True, **timing}
        page.evaluate(STORE, {name: value for name, value in entries.items() if value})
        return Person(page, server.url).visit(query)

    yield sit
    for page in pages:
        page.unroute_all()
        for other in page.context.pages[1:]:
            other.close()
        for event, watcher in watchers.items():
            page.context.remove_listener(event, watcher)
    assert errors == []
