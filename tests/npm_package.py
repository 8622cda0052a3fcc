"""The npm package as a user gets it, and small apps that use it: for the tests of the JavaScript package."""

import functools
import json
import os
import re
import shutil
import signal
import subprocess
import threading
from contextlib import contextmanager
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import onnx
from playwright.sync_api import expect, sync_playwright

ROOT = Path(__file__).parents[1]
PACKAGE = ROOT / "frontends" / "js"
PATIENCE_MS = 120_000
QUIET = os.environ | {"NO_COLOR": "1", "NEXT_TELEMETRY_DISABLED": "1"}


def run(*command, cwd, given=None):
    done = subprocess.run(
        command, cwd=cwd, input=given, env=QUIET, capture_output=True, text=True, timeout=600
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def pack(checkout):
    """The tarball, made in a copy of the files that it needs."""
    source = checkout / "frontends" / "js"
    shutil.copytree(PACKAGE, source, ignore=shutil.ignore_patterns("node_modules", "eights", "LICENSE"))
    shutil.copytree(ROOT / "models", checkout / "models")
    shutil.copy(ROOT / "LICENSE", checkout)
    run("npm", "pack", "--offline", cwd=source)
    (tarball,) = source.glob("*.tgz")
    return tarball


def install_offline(tarball, app):
    modules = app / "node_modules"
    shutil.unpack_archive(tarball, modules, filter="data")
    (modules / "package").rename(modules / "eights")
    unused = shutil.ignore_patterns("*.map", "*.jsep.*", "*.jspi.*", "*.asyncify.*")
    shutil.copytree(PACKAGE / "node_modules" / "onnxruntime-web", modules / "onnxruntime-web", ignore=unused)
    (app / "package.json").write_text('{"type": "module"}')


def save_for_the_runtime(path):
    """Save the Crazy Eights champion with one more operator, which only onnxruntime-web has."""
    model = onnx.load(ROOT / "models" / "crazy_eights.onnx")
    model.graph.node.append(onnx.helper.make_node("Identity", ["observation"], ["unused"]))
    path.parent.mkdir(exist_ok=True)
    onnx.save(model, path)


@contextmanager
def hosting(folder):
    """The URL of a plain host of static files."""
    handler = functools.partial(SimpleHTTPRequestHandler, directory=folder)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as files:
        threading.Thread(target=files.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{files.server_port}/"
        finally:
            files.shutdown()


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


@contextmanager
def chromium():
    flags = ["--disable-gpu", "--js-flags=--liftoff-only"]  # Optimising the runtime would outlast the tests.
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"), args=flags)


@contextmanager
def watched_page(browser):
    """A page, and the names of the models and the runtime's files that it and its workers have fetched."""
    with browser.new_context() as context:
        fetched = []
        heavy = re.compile(r"/(ort)[.-][^/]*$|/([a-z_]+)[^/]*\.onnx$")
        context.on("request", lambda request: fetched.extend(map("".join, heavy.findall(request.url))))
        yield context.new_page(), fetched


def program(views, entry="eights"):
    """A module whose `moves()` asks the champion, or the file at `source`, about these views."""
    return f"""
        import {{ load }} from "{entry}";
        export async function moves(source, count) {{
          const opponent = await load(source);
          const views = {json.dumps(views)}.slice(0, count);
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


def write_bundled_app(app, views):
    """What Vite and Next.js both build. The first view is of standard Crazy Eights."""
    scripts = {"moves.js": program(views), "moves-small.js": program(views, "eights/small")}
    page = '<output></output><script type="module">import { start } from "./start.js"; start();</script>'
    write_files(app, scripts | {"start.js": IN_A_PAGE, "worker.js": IN_A_WORKER, "index.html": page})
    save_for_the_runtime(app / "public" / "other.onnx")


def check_bundled_app(browser, url, moves):
    every_model = {path.stem for path in (ROOT / "models").glob("*.onnx")}
    for task, shown, needed in (
        ("one", moves[0], {"crazy_eights"}),
        ("all", " ".join(moves), every_model),
        ("worker", " ".join(moves), every_model),
        ("other", moves[0], {"other", "ort"}),
    ):
        with watched_page(browser) as (page, fetched):
            page.goto(f"{url}?{task}", timeout=PATIENCE_MS)
            expect(page.locator("output")).not_to_be_empty(timeout=PATIENCE_MS)
            assert page.locator("output").text_content() == shown, task
            assert set(fetched) == needed, task


def check_vite(vite, app, browser, moves):
    with serving(vite, "--host", "127.0.0.1", "--port", "0", cwd=app) as url:
        check_bundled_app(browser, url, moves)
    run(vite, "build", cwd=app)
    with hosting(app / "dist") as url:
        check_bundled_app(browser, url, moves)
