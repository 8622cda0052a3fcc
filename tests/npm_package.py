"""The npm package as a user gets it, and the means to ask it things in Node and in Chromium."""

import functools
import json
import os
import re
import shutil
import subprocess
import threading
from contextlib import contextmanager
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import numpy as np
import onnx
import pytest
from playwright.sync_api import sync_playwright

from eights.agents import load
from eights.engine import observe

ROOT = Path(__file__).parents[1]
PACKAGE = ROOT / "frontends" / "js"
PATIENCE_MS = 120_000
QUIET = os.environ | {"NO_COLOR": "1", "NEXT_TELEMETRY_DISABLED": "1"}
SEEDED_DEAL = "let state = 1; Math.random = () => (state = (state * 48271) % 2147483647) / 2147483647;"
IN_NODE = """
import { createInterface } from "node:readline";
import { call } from "./cases.mjs";
for await (const line of createInterface({ input: process.stdin })) console.log(await call(line));
"""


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


def install_offline(tarball, app, with_runtime=False):
    modules = app / "node_modules"
    shutil.unpack_archive(tarball, modules, filter="data")
    (modules / "package").rename(modules / "eights")
    if with_runtime:
        unused = shutil.ignore_patterns("*.map", "*.jsep.*", "*.jspi.*", "*.asyncify.*")
        runtime = "node_modules/onnxruntime-web"
        shutil.copytree(PACKAGE / runtime, app / runtime, ignore=unused)
    (app / "package.json").write_text('{"type": "module"}')
    shutil.copy(ROOT / "tests" / "frontends" / "cases.mjs", app)


@contextmanager
def node_in(app):
    """Calls a function of cases.mjs."""
    command = ["node", "--liftoff-only", "--expose-gc", "--input-type=module", "-e", IN_NODE]
    with subprocess.Popen(command, cwd=app, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as node:

        def call(case, argument=None):
            print(json.dumps([case, argument]), file=node.stdin, flush=True)
            return json.loads(node.stdout.readline())

        yield call


def assert_same_as_python(views, answers, source="champion"):
    """Probabilities within a thousandth of each other, however small, come from logits that are too."""
    opponent = load(source)
    for view, answer in zip(views, answers, strict=True):
        assert "error" not in answer, view
        advice = opponent.advise(view)
        assert np.array_equal(answer["observation"], observe(view, version=3)), view
        assert answer["size"] == len(observe(view)), view
        assert answer["win_chance"] == pytest.approx(advice.win_chance, abs=1e-4), view
        theirs, ours = answer["probabilities"], advice.probabilities
        assert theirs == pytest.approx(ours, rel=1e-3, abs=0), view
        is_near_tie = ours[answer["move"]] > 0.999 * ours[advice.move]
        assert answer["move"] == advice.move or is_near_tie, view


def save_for_the_runtime(path, **metadata):
    """Save the Crazy Eights champion with one more operator, which only onnxruntime-web has."""
    model = onnx.load(ROOT / "models" / "crazy_eights.onnx")
    model.graph.node.append(onnx.helper.make_node("Cos", ["observation"], ["unused"]))
    onnx.helper.set_model_props(model, {entry.key: entry.value for entry in model.metadata_props} | metadata)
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
