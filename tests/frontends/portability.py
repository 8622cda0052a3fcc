"""Checks that take minutes, most since they install other tools: `make portability` runs them."""

import json
import sys

import pytest
from bundled_app import check_bundled_app, check_vite, pythons_moves, serving, write_bundled_app, write_files
from npm_package import assert_same_as_python, chromium, run
from views_everywhere import views_everywhere
from write_vectors import MODELS, VECTORS, model_for, outputs_for, shipped_sessions

from eights.agents.networks.opponent_file import session_for
from eights.engine import moves_of

IN_AN_OLD_RUNTIME = """
import json, sys, numpy, onnxruntime
assert onnxruntime.__version__.startswith("1.16.")
for path, observation, legal in json.load(sys.stdin):
    session = onnxruntime.InferenceSession(path)
    mask = numpy.isin(range(session.get_inputs()[1].shape[1]), legal)
    given = {"observation": numpy.float32([observation]), "action_mask": mask[None]}
    (logits,) = session.run(["logits"], given)
    print(logits[0, legal].tolist())
"""
NEXT_PAGES = {
    "app/layout.js": "export default ({ children }) => <html><body>{children}</body></html>;",
    "app/page.js": """
        "use client";
        import { useEffect } from "react";
        import { start } from "../start.js";
        export default function Page() {
          useEffect(start, []);
          return <output />;
        }
    """,
    "app/on-the-server/route.js": """
        import { moves } from "../../moves.js";
        export const dynamic = "force-dynamic";
        export const GET = async () => new Response(await moves());
    """,
}


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture(params=[[], ["onnxruntime-web"]], ids=["light", "with the runtime"])
def app_with(request, tarball, tmp_path):
    def install(*packages):
        write_files(tmp_path, {"package.json": '{"type": "module"}'})
        run("npm", "install", "--no-audit", "--no-fund", tarball, *packages, *request.param, cwd=tmp_path)
        assert (tmp_path / "node_modules" / "onnxruntime-web").exists() == bool(request.param)
        write_bundled_app(tmp_path)
        return tmp_path

    return install


def test_the_newest_vite(app_with, browser):
    app = app_with("vite@latest")
    check_vite(app / "node_modules" / ".bin" / "vite", app, browser)


@pytest.mark.parametrize("bundler", ["--turbopack", "--webpack"])
def test_next(app_with, browser, bundler):
    app = app_with("next@latest", "react", "react-dom")
    write_files(app, NEXT_PAGES)
    program = app / "node_modules" / ".bin" / "next"
    run(program, "build", bundler, cwd=app)
    with serving(program, "start", "--hostname", "127.0.0.1", "--port", "0", cwd=app) as url:
        check_bundled_app(browser, url, app)
        assert browser.new_page().goto(f"{url}/on-the-server").text() == " ".join(pythons_moves())


def test_node_agrees_with_python_on_ten_thousand_views(node):
    views, sessions = views_everywhere(80), shipped_sessions()
    assert len(views) == 10_000
    assert_same_as_python(views, node("advise", {"views": views}))
    logits = node("logits", [{"view": view, "model": model_for(view)} for view in views])
    for view, found in zip(views, logits, strict=True):
        assert found == pytest.approx(outputs_for(view, sessions[model_for(view)])[0], abs=1e-3, rel=0)


def test_shipped_and_newly_trained_files_give_the_same_logits_in_onnxruntime_1_16(tmp_path):
    run(sys.executable, "-m", "venv", "old", cwd=tmp_path)
    run("old/bin/pip", "install", "--quiet", "onnxruntime==1.16.*", "numpy<2", cwd=tmp_path)
    shipped = json.loads(VECTORS.read_text())
    cases = [(MODELS / vector["model"], vector) for vector in shipped["vectors"]]
    for model, flags in (("crazy_eights.onnx", []), ("house_rules.onnx", ["--rules", "mau_mau"])):
        train = [sys.executable, "-m", "eights.cli", "train", "--minutes", "0.02", *flags]
        trained = tmp_path / run(*train, cwd=tmp_path).strip()
        alike = [vector for vector in shipped["vectors"] if vector["model"] == model]
        cases += [(trained, vector) for vector in alike if vector["view"]["game"] == "crazy_eights"]

    given = [
        (
            str(path),
            vector["observation"],
            list(map(moves_of(vector["view"]["game"]).index, vector["view"]["legal"])),
        )
        for path, vector in cases
    ]
    lines = run("old/bin/python", "-c", IN_AN_OLD_RUNTIME, cwd=tmp_path, given=json.dumps(given)).splitlines()
    for (path, vector), line in zip(cases, lines, strict=True):
        logits, _ = outputs_for(vector["view"], session_for(path.read_bytes()))
        assert json.loads(line) == pytest.approx(list(logits.values()), abs=1e-3, rel=0)
