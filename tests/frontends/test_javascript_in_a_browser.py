"""The npm package in Chromium: from a plain module script, in a Web Worker, and under Vite 6."""

import gzip
import json
import re
import shutil

import pytest
from bundled_app import VIEWS, check_vite, program, pythons_moves, write_bundled_app, write_files
from npm_package import (
    PACKAGE,
    PATIENCE_MS,
    ROOT,
    SEEDED_DEAL,
    assert_same_as_python,
    chromium,
    hosting,
    watched_page,
)
from playwright.sync_api import expect
from views_everywhere import views_everywhere

EXAMPLE = (ROOT / "examples" / "opponent_in_a_page.html").read_text(encoding="utf-8")
IMPORT_MAP = re.search(r'<script type="importmap">.*?</script>', EXAMPLE, re.DOTALL)[0]
VITE = PACKAGE / "node_modules" / ".bin" / "vite"


@pytest.fixture(scope="module")
def app(app):
    write_bundled_app(app)
    write_files(app, {"plain.html": IMPORT_MAP})
    shutil.copy(ROOT / "examples" / "opponent_in_a_page.html", app)
    return app


@pytest.fixture(scope="module")
def site(app):
    with hosting(app) as url:
        yield url


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture
def plain_page(browser, site):
    with watched_page(browser) as (page, _):
        page.goto(f"{site}plain.html")
        yield page


def call(page, case, argument):
    script = "async (line) => (await import('./cases.mjs')).call(line)"
    return json.loads(page.evaluate(script, json.dumps([case, argument])))


def test_the_example_plays_a_hand_with_one_model_and_little_glue(browser, site):
    with watched_page(browser) as (page, fetched):
        errors = []
        page.on("pageerror", lambda error: errors.append(error))
        page.add_init_script(SEEDED_DEAL)
        page.goto(f"{site}opponent_in_a_page.html")
        ending, move = page.get_by_text(re.compile(r"wins?\.$")), page.locator("button:enabled")
        while True:
            expect(ending.or_(move).first).to_be_visible(timeout=PATIENCE_MS)
            if ending.is_visible():
                break
            move.first.dispatch_event("click")
    assert (errors, fetched) == ([], ["crazy_eights"])
    assert len(EXAMPLE[EXAMPLE.index(IMPORT_MAP) :].splitlines()) < 30


def test_the_example_says_that_a_fetch_failed_and_tries_again(browser, site):
    with watched_page(browser) as (page, _):
        page.add_init_script(SEEDED_DEAL)
        page.route("**/*.onnx", lambda route: route.abort())
        page.goto(f"{site}opponent_in_a_page.html")
        notice, move = page.get_by_text("Trying again"), page.locator("button:enabled")
        while True:
            expect(notice.or_(move).first).to_be_visible(timeout=PATIENCE_MS)
            if notice.is_visible():
                break
            move.first.dispatch_event("click")
        page.unroute("**/*.onnx")
        expect(move.first).to_be_visible(timeout=PATIENCE_MS)
        expect(notice).to_be_hidden()


@pytest.mark.parametrize(("view", "most"), [*zip(VIEWS, (400_000, 400_000, 800_000), strict=True)])
def test_a_page_downloads_little(plain_page, view, most):
    responses = []
    plain_page.on("response", lambda response: responses.append(response))
    assert call(plain_page, "act", {"views": [view]})[0] in view["legal"]
    assert sum(response.url.endswith(".onnx") for response in responses) == 1
    assert sum(len(gzip.compress(response.body())) for response in responses if response.ok) < most


def test_chromium_agrees_with_python(plain_page):
    views = views_everywhere(1)
    assert_same_as_python(views, call(plain_page, "advise", {"views": views}))


@pytest.mark.parametrize(
    ("source", "lost"),
    [
        ("champion", "**/*.onnx"),
        ("public/other.onnx", "**/*.onnx"),
        ("public/other.onnx", "**/*.wasm"),
    ],
)
def test_a_lost_download_is_tried_again(plain_page, source, lost):
    def ask():
        answers = call(plain_page, "advise", {"source": source, "views": VIEWS[:1]})
        return answers[0] if isinstance(answers, list) else answers

    plain_page.route(lost, lambda route: route.abort(), times=1)
    assert "fetch" in ask()["error"]
    assert ask()["move"] == pythons_moves()[0]


def test_a_missing_file_is_named(plain_page):
    (missing,) = call(plain_page, "refusals", [["./nowhere.onnx"]])
    assert missing["error"] == "cannot fetch ./nowhere.onnx: HTTP 404"


def test_a_web_worker_needs_no_bundler_and_no_import_map(app, plain_page):
    script = program("./node_modules/eights/src/main.js") + "moves().then(postMessage, postMessage);"
    write_files(app, {"plain-worker.js": script})
    answer = plain_page.evaluate("""new Promise((done, failed) => {
        const worker = new Worker("plain-worker.js", { type: "module" });
        Object.assign(worker, { onmessage: ({ data }) => done(data), onerror: failed });
    })""")
    assert answer == " ".join(pythons_moves())


def test_a_service_worker_passes_its_own_import_of_the_runtime(app, plain_page):
    script = f"""
        import {{ load }} from "./node_modules/eights/src/main.js";
        import * as runtime from "./node_modules/onnxruntime-web/dist/ort.wasm.bundle.min.mjs";
        const ask = (options) =>
          load("public/other.onnx", options).then((it) => it.act({json.dumps(VIEWS[0])})).catch(String);
        onmessage = async ({{ source }}) => source.postMessage([await ask({{}}), await ask({{ runtime }})]);
    """
    write_files(app, {"service-worker.js": script})
    refusal, move = plain_page.evaluate("""async () => {
        await navigator.serviceWorker.register("service-worker.js", { type: "module" });
        (await navigator.serviceWorker.ready).active.postMessage("go");
        return new Promise((done) => (navigator.serviceWorker.onmessage = ({ data }) => done(data)));
    }""")
    assert "in a service worker, import it yourself" in refusal
    assert move == pythons_moves()[0]


def test_vite_serves_and_builds_it_with_no_settings(light_app, browser):
    write_bundled_app(light_app)
    check_vite(VITE, light_app, browser)


def test_vite_finds_the_runtime_once_it_is_installed(app, browser):
    check_vite(VITE, app, browser)
