"""The examples of "Use an opponent in your game". The two for the npm package run in its own tests."""

import json
import re
import runpy
import subprocess
import sys
from pathlib import Path

import numpy as np
import onnx
import pytest
from sample_views import VIEW, lays_as_in_the_examples, only_required, real_views
from write_vectors import VECTORS, observation_for, outputs_for, shipped_sessions

from eights.agents import load
from eights.engine import observe

ROOT = Path(__file__).parents[2]


def run(example):
    return runpy.run_path(str(ROOT / "examples" / example), run_name="__main__")


def test_python(capsys):
    run("opponent_in_python.py")
    assert lays_as_in_the_examples() in capsys.readouterr().out


def test_the_pipe_answers_each_line_before_the_next_is_sent(shell):
    buffered = {name: value for name, value in shell.items() if name != "PYTHONUNBUFFERED"}
    command = ["node", ROOT / "examples" / "opponent_by_pipe.mjs"]
    printed = subprocess.check_output(command, env=buffered, text=True, timeout=200)
    assert re.fullmatch("The champion lays 8♠ and plays suit:[♣♦♥♠]\n", printed)


def test_http(served, monkeypatch, capsys):
    monkeypatch.setattr(sys, "argv", ["", served])
    run("opponent_by_http.py")
    assert lays_as_in_the_examples() in capsys.readouterr().out


def test_open_spiel(capsys):
    run("opponent_in_open_spiel.py")
    assert int(re.search(r"went out in (\d+) of 50", capsys.readouterr().out)[1]) > 25


def test_the_bare_file_gets_the_engines_observation(capsys):
    example = run("opponent_from_onnx.py")
    assert capsys.readouterr().out == f"The champion lays {load('champion').act(VIEW)}\n"
    for view in (only_required(view) for view in real_views() if view["game"] == "crazy_eights"):
        np.testing.assert_allclose(example["observe"](view), observe(view), atol=1e-6)


def test_the_manuals_python_runs_and_its_views_are_sound():
    page = (ROOT / "docs" / "frontends.md").read_text(encoding="utf-8")
    exec(re.search("```python\n(.*?)```", page, re.DOTALL)[1], names := {})
    assert names["move"] in ("7♦", "draw")
    views = [json.loads(block) for block in re.findall(r'```json\n(\{\s*"game".*?)```', page, re.DOTALL)]
    assert views
    assert all(load("champion").act(view) in view["legal"] for view in views)


def test_the_shipped_files_suit_older_runtimes():
    models = list(map(onnx.load, (ROOT / "models").glob("*.onnx")))
    assert {(model.ir_version, *(each.version for each in model.opset_import)) for model in models} == {
        (8, 15)
    }


def test_the_test_vectors_are_those_of_the_shipped_files():
    """When a model has changed, `make vectors` writes them anew."""
    vectors, sessions = json.loads(VECTORS.read_text())["vectors"], shipped_sessions()
    assert {vector["model"] for vector in vectors} == set(sessions)
    for vector in vectors:
        logits, value = outputs_for(vector["view"], sessions[vector["model"]])
        assert np.array_equal(np.float32(vector["observation"]), observation_for(vector["view"]))
        assert vector["logits"] == pytest.approx(logits, abs=1e-3, rel=0)
        assert vector["value"] == pytest.approx(value, abs=1e-4)
        assert vector["move"] == max(logits, key=logits.get) == load("champion").act(vector["view"])
