"""A small app for bundlers to build, and what it must do in a browser."""

import json
import os
import re
import signal
import subprocess
from contextlib import contextmanager

from npm_package import PATIENCE_MS, QUIET, hosting, run, save_for_the_runtime, watched_page
from playwright.sync_api import expect
from sample_views import VIEW

from eights.agents import load

VIEWS = [VIEW, VIEW | {"game": "black_jack"}, VIEW | {"house_rules": "draw_one"}]


def pythons_moves():
    return [load("champion").act(view) for view in VIEWS]


@contextmanager
def serving(*command, cwd):
    """The URL that a framework's own server prints."""
    with subprocess.Popen(
        command, cwd=cwd, env=QUIET, stdout=subprocess.PIPE, text=True, start_new_session=True
    ) as server:
        try:
            yield next(url for line in server.stdout for url in re.findall(r"http://127\.0\.0\.1:\d+", line))
        finally:
            os.killpg(server.pid, signal.SIGTERM)


def program(entry):
    """A module whose `moves()` asks the champion, or the file at `source`, about so many views."""
    return f"""
        import {{ load }} from "{entry}";
        export async function moves(source, count) {{
          const opponent = await load(source);
          const views = {json.dumps(VIEWS)}.slice(0, count);
          return (await Promise.all(views.map((view) => opponent.act(view)))).join(" ");
        }}
    """


def write_files(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)


IN_A_WORKER = """
    import { moves } from "./moves-small.js";
    moves().then(postMessage, (error) => postMessage(String(error)));
"""
IN_A_PAGE = """
    import { moves } from "./moves.js";
    export function start() {
      const show = (text) => (document.querySelector("output").textContent = text);
      const worker = () => new Worker(new URL("./worker.js", import.meta.url), { type: "module" });
      const tasks = {
        "?one": () => moves("champion", 1),
        "?all": () => moves(),
        "?other": () => moves("/other.onnx", 1),
        "?worker": () => new Promise((done) => (worker().onmessage = ({ data }) => done(data))),
      };
      tasks[location.search]().then(show, show);
    }
"""


def write_bundled_app(app):
    """What Vite and Next.js both build."""
    scripts = {"moves.js": program("eights"), "moves-small.js": program("eights/small")}
    page = '<output></output><script type="module">import { start } from "./start.js"; start();</script>'
    write_files(app, scripts | {"start.js": IN_A_PAGE, "worker.js": IN_A_WORKER, "index.html": page})
    save_for_the_runtime(app / "public" / "other.onnx")


def check_bundled_app(browser, url, app):
    def ask(task):
        with watched_page(browser) as (page, fetched):
            page.goto(f"{url}?{task}", timeout=PATIENCE_MS)
            expect(page.locator("output")).not_to_be_empty(timeout=PATIENCE_MS)
            return page.locator("output").text_content(), set(fetched)

    moves = pythons_moves()
    if (app / "node_modules" / "onnxruntime-web").exists():
        assert ask("other") == (moves[0], {"other", "ort"})
        assert ask("one") == (moves[0], {"crazy_eights"})
    else:
        assert "npm install onnxruntime-web" in ask("other")[0]
        assert ask("all") == ask("worker") == (" ".join(moves), {"crazy_eights", "black_jack", "house_rules"})


def check_vite(vite, app, browser):
    with serving(vite, "--host", "127.0.0.1", "--port", "0", cwd=app) as url:
        check_bundled_app(browser, url, app)
    run(vite, "build", cwd=app)
    with hosting(app / "dist") as url:
        check_bundled_app(browser, url, app)
