"""The npm package as `npm pack` makes it, held against Python in Node and in Chromium."""

import functools
import json
import re
import shutil
import subprocess
import threading
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import numpy as np
import onnx
import pytest
from hypothesis import given
from npm_package import PACKAGE, ROOT, install_offline, pack, run
from playing import seeded
from playwright.sync_api import expect, sync_playwright
from sample_views import (
    AS_TYPED,
    VIEW,
    WRONG_VIEWS,
    damaged_views,
    foreign_views,
    lays_as_in_the_examples,
    only_required,
    real_views,
)

from eights.agents import LEVELS, load
from eights.engine import observe
from eights.engine.knowledge.view import View

IN_NODE = """
import { createInterface } from "node:readline";
import { call } from "./cases.mjs";
for await (const line of createInterface({ input: process.stdin })) console.log(await call(line));
"""
NODE = ("node", "--liftoff-only")  # Optimising the runtime's WebAssembly would take longer than these tests.


@pytest.fixture(scope="module")
def app(tmp_path_factory):
    """A user's project, with the packed package unpacked in its node_modules."""
    app = tmp_path_factory.mktemp("app")
    install_offline(pack(tmp_path_factory.mktemp("checkout")), app)
    for file in ("opponent_in_node.mjs", "opponent_in_a_page.html"):
        shutil.copy(ROOT / "examples" / file, app)
    shutil.copy(Path(__file__).with_name("cases.mjs"), app)
    return app


@pytest.fixture(scope="module")
def node(app):
    """Calls a function of cases.mjs."""
    command = [*NODE, "--input-type=module", "-e", IN_NODE]
    with subprocess.Popen(command, cwd=app, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as node:

        def call(case, argument=None):
            print(json.dumps([case, argument]), file=node.stdin, flush=True)
            return json.loads(node.stdout.readline())

        yield call


def assert_same_as_python(views, answers):
    champion = load("champion")
    for view, answer in zip(views, answers, strict=True):
        advice = champion.advise(view)
        assert np.array_equal(answer["observation"], observe(view)), view
        assert answer["move"] == advice.move, view
        assert answer["probabilities"] == pytest.approx(advice.probabilities, abs=1e-4)
        assert answer["win_chance"] == pytest.approx(advice.win_chance, abs=1e-4)


def test_node_agrees_with_python_on_a_thousand_real_views(node):
    views = real_views()
    assert len(views) >= 1000
    assert_same_as_python(views, node("advise", {"views": views}))


def test_node_agrees_with_python_under_other_peoples_rules(node):
    longest = VIEW | {"history": [{"seat": 0, "move": "draw"}, {"seat": 0, "move": "9S"}] * 5000}
    views = [
        *foreign_views(),
        *map(only_required, real_views()[::3]),
        AS_TYPED,
        VIEW | {"seed": "mine", "turn": None},
        longest,
    ]
    assert_same_as_python(views, node("advise", {"views": views}))


def test_chromium_runs_the_example_page_and_agrees_with_python(app):
    handler = functools.partial(SimpleHTTPRequestHandler, directory=app)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as files, sync_playwright() as playwright:
        threading.Thread(target=files.serve_forever, daemon=True).start()
        page = playwright.chromium.launch(
            executable_path=shutil.which("chromium"), args=["--js-flags=--liftoff-only"]
        ).new_page()
        page.goto(f"http://127.0.0.1:{files.server_port}/opponent_in_a_page.html")

        def call(case, argument):
            script = "async (line) => (await import('./cases.mjs')).call(line)"
            return json.loads(page.evaluate(script, json.dumps([case, argument])))

        expect(page.locator("output")).to_contain_text(lays_as_in_the_examples(), timeout=60_000)
        answers = call("advise", {"views": real_views()})
        (missing,) = call("refusals", [["./nowhere.onnx"]])
        files.shutdown()
    assert_same_as_python(real_views(), answers)
    assert missing["error"] == "cannot fetch ./nowhere.onnx: HTTP 404"


def test_the_node_example_runs(app):
    assert lays_as_in_the_examples() in run(*NODE, "opponent_in_node.mjs", cwd=app)


def test_a_wrong_view_is_refused_by_field(node):
    *answers, not_an_object = node("advise", {"views": [*(view for _, view in WRONG_VIEWS), [VIEW]]})
    for (field, _), answer in zip(WRONG_VIEWS, answers, strict=True):
        assert answer["error"].startswith(f"bad view: {field}: ")
        assert answer["type"] == "RangeError"
    assert not_an_object["error"] == "bad view: must be an object"


def test_javascript_takes_and_refuses_the_same_damaged_views_as_python(node):
    views = []
    seeded(300)(given(damaged_views())(lambda view: views.append(view)))()
    champion, accepted = load("champion"), 0
    for view, answer in zip(views, node("advise", {"views": views}), strict=True):
        if "error" in answer:
            field = answer["error"].split(": ")[1]
            with pytest.raises(ValueError, match=f"^bad view: {re.escape(field)}: "):
                champion.act(view)
        else:
            assert_same_as_python([view], [answer])
            accepted += 1
    assert 20 < accepted < len(views) - 20


def test_a_seed_repeats_choices_that_follow_the_probabilities(node):
    def moves(seed):
        return node("act", {"views": [VIEW] * 400, "options": {"temperature": 5, "seed": seed}})

    first = moves(1)
    assert first == moves(1) != moves(2)
    shares = {move: first.count(move) / len(first) for move in VIEW["legal"]}
    assert shares == pytest.approx(load("champion", temperature=5).advise(VIEW).probabilities, abs=0.08)


def test_the_levels_are_pythons(node):
    assert node("levels") == LEVELS


def test_an_exported_file_loads_from_a_path_or_bytes_and_plays_only_its_game(node):
    file = ROOT / "models" / "crazy_eights.onnx"
    own, other = node("advise", {"source": str(file), "views": [VIEW, VIEW | {"game": "black_jack"}]})
    assert_same_as_python([VIEW], [own])
    assert other["error"] == "game: this opponent plays crazy_eights, not black_jack"
    assert node("fromBytes", {"bytes": list(file.read_bytes()), "view": VIEW})["move"] == own["move"]


def test_what_cannot_be_loaded_is_refused_with_its_cause(node, tmp_path):
    def with_metadata(name, **changes):
        model = onnx.load(ROOT / "models" / "crazy_eights.onnx")
        onnx.helper.set_model_props(
            model, {entry.key: entry.value for entry in model.metadata_props} | changes
        )
        onnx.save(model, tmp_path / name)
        return [str(tmp_path / name)]

    calls = {
        "unknown agent 'greedy'": ["greedy"],
        "temperature must be a number from 0 to 100": ["champion", {"temperature": -1}],
        "seed must be a whole number": ["champion", {"seed": 0.5}],
        "no such file": [str(tmp_path / "absent.onnx")],
        "is not a whole, self-contained ONNX model": [str(ROOT / "pyproject.toml")],
        "its metadata names no game": with_metadata("foreign.onnx", game="chess"),
        "its feature_version is 2; this release reads 1": with_metadata("newer.onnx", feature_version="2"),
    }
    for cause, answer in zip(calls, node("refusals", list(calls.values())), strict=True):
        assert cause in answer["error"]


def test_the_source_fits_its_published_types():
    run("npm", "run", "check", cwd=PACKAGE)


def test_a_users_typescript_finds_the_types_with_every_key_of_a_view(app):
    view = real_views()[0]
    assert view.keys() == View.model_fields.keys()
    (app / "user.mts").write_text(f"""
        import {{ load, type View }} from "eights";
        const view: Required<View> = {json.dumps(view)};
        const move: string = await (await load()).act(view);
        // @ts-expect-error: six required keys are missing.
        await (await load()).act({{ game: "crazy_eights" }});
    """)
    tsc = PACKAGE / "node_modules" / ".bin" / "tsc"
    run(tsc, "--strict", "--noEmit", "--skipLibCheck", "--module", "nodenext", "user.mts", cwd=app)
