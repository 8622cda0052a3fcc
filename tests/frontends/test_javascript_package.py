"""The npm package as a user meets it: its files, its types, its manual, and a bundle of it for Node."""

import json
import re
import shutil

import pytest
from npm_package import PACKAGE, ROOT, SEEDED_DEAL, run, save_for_the_runtime
from sample_views import VIEW, lays_as_in_the_examples
from views_everywhere import views_everywhere

from eights.agents import load
from eights.engine.knowledge.view import View, parse_view

CHAMPION = ROOT / "models" / "crazy_eights.onnx"


@pytest.mark.parametrize("entry", ["eights", "eights/small"])
@pytest.mark.parametrize("form", ["cjs", "esm"])
def test_a_bundle_for_node_says_how_to_give_it_the_models_and_the_runtime(light_app, entry, form):
    app, dist = light_app, light_app / "dist"
    save_for_the_runtime(dist / "other.onnx")
    (app / "bundled.js").write_text(f"""
        import {{ load }} from "{entry}";
        import model from "eights/models/crazy_eights.onnx";
        const ask = (source) => load(source).then((it) => it.act({json.dumps(VIEW)})).catch(String);
        Promise.all([model, "champion", "other.onnx"].map(ask)).then(JSON.stringify).then(console.log);
    """)
    bundle = dist / f"bundle.{'cjs' if form == 'cjs' else 'mjs'}"
    flags = ["--bundle", "--platform=node", f"--format={form}", "--loader:.onnx=binary"]
    run(PACKAGE / "node_modules" / ".bin" / "esbuild", "bundled.js", *flags, f"--outfile={bundle}", cwd=app)
    move, no_model, no_runtime = json.loads(run("node", bundle, cwd=dist))
    assert move == load("champion").act(VIEW)
    assert (app / re.search(r"the bytes of (\S+)", no_model)[1]).read_bytes() == CHAMPION.read_bytes()
    assert "needs onnxruntime-web, for the operator Cos: run `npm install onnxruntime-web`" in no_runtime
    if form == "esm":
        shutil.copytree(app / re.search(r"copy the folder (\S+) beside", no_model)[1], dist / "eights")
        assert json.loads(run("node", bundle, cwd=dist))[:2] == [move, move]


def test_npm_installs_it_alone_in_under_five_megabytes(tarball, tmp_path):
    (tmp_path / "package.json").write_text("{}")
    run("npm", "install", "--offline", "--no-audit", tarball, cwd=tmp_path)
    assert [folder.name for folder in tmp_path.glob("node_modules/[!.]*")] == ["eights"]
    assert sum(file.stat().st_size for file in tmp_path.rglob("*")) < 5_000_000


def test_the_node_example_runs(app):
    shutil.copy(ROOT / "examples" / "opponent_in_node.mjs", app)
    assert lays_as_in_the_examples() in run("node", "opponent_in_node.mjs", cwd=app)


def test_an_uno_app_with_its_own_engine_and_names_seats_the_champion(app):
    shutil.copy(ROOT / "examples" / "uno_in_node.mjs", app)
    (app / "seeded.mjs").write_text(SEEDED_DEAL)
    printed = run("node", "--import", "./seeded.mjs", "uno_in_node.mjs", "10", cwd=app)
    assert re.match(r"The champion wins \d+ of 10 hands", printed)


def test_the_manuals_javascript_runs_and_gives_a_wild_card_with_its_suit(app):
    blocks = re.findall("```js\n(.*?)```", (ROOT / "docs" / "frontends.md").read_text("utf-8"), re.DOTALL)
    program = "".join(block for block in blocks if ".onnx" not in block)
    hand = ["8S", "8S", "3D", "4D", "5D", "6D", "7D"]
    program += f"""
        const fresh = new Memory("crazy_eights", {{ starter: "9C", rules: {{ packs: 2 }} }});
        const ask = (legal) => wholeMove(fresh, 0, {hand}, legal);
        console.log(JSON.stringify([await ask(["8S"]), await ask(["draw"]), fresh.toJSON().events]));
    """
    printed = run("node", "--input-type=module", "-e", program, cwd=app)
    assert json.loads(printed) == [{"move": "8S", "suit": "D"}, {"move": "draw"}, []]


def test_the_package_is_fit_to_publish(app):
    installed = app / "node_modules" / "eights"
    about = json.loads((installed / "package.json").read_text())
    assert (about["license"], about.get("private")) == ("MIT", None)
    assert (installed / "LICENSE").read_text() == (ROOT / "LICENSE").read_text()
    assert {model.stem for model in installed.rglob("*.onnx")} == {
        "crazy_eights",
        "black_jack",
        "house_rules",
    }


def test_the_source_fits_its_published_types():
    run("npm", "run", "check", cwd=PACKAGE)


def test_a_users_typescript_finds_the_types_with_every_key_of_a_view_and_of_the_rules(app):
    view = views_everywhere(4)[-1] | {"house_rules": {}}
    assert view.keys() == View.model_fields.keys()
    rules = parse_view(VIEW).options.in_force.written() | {"preset": "switch"}
    (app / "user.mts").write_text(f"""
        import {{ load, Memory, type RuleChanges, type View }} from "eights";
        const view: Required<View> = {json.dumps(view)};
        const rules: Required<RuleChanges> = {json.dumps(rules)};
        const memory = new Memory("crazy_eights", {{ starter: "7H", rules }});
        const move: string = await (await load()).act(memory.view(0, view.hand, view.legal));
        // @ts-expect-error: six required keys are missing.
        await (await load()).act({{ game: "crazy_eights" }});
    """)
    tsc = PACKAGE / "node_modules" / ".bin" / "tsc"
    run(tsc, "--strict", "--noEmit", "--skipLibCheck", "--module", "nodenext", "user.mts", cwd=app)
