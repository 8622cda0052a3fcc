"""What `eights play` opens, and what it refuses."""

import json
import queue
import shutil
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

import onnx
import pytest
from fastapi.testclient import TestClient

import eights.models
from eights.cli import main


@pytest.fixture
def own_file(tmp_path):
    return str(shutil.copy(Path(eights.models.__file__).with_name("black_jack.onnx"), tmp_path / "Mine.onnx"))


@pytest.fixture
def opened(monkeypatch):
    """Runs the command up to where it would serve. Returns the address it opened, and the opponents."""
    addresses, apps = queue.Queue(), []

    def serve(app, port, on_listening):
        apps.append(app)
        on_listening(f"http://127.0.0.1:{port}")

    monkeypatch.setattr("webbrowser.open", addresses.put)
    monkeypatch.setattr("eights.frontends.server.serve", serve)

    def opened(*arguments):
        assert main(["play", *arguments]) == 0
        menu = TestClient(apps[-1]).get("/table/menu").json()
        address = addresses.get(timeout=30)
        assert menu["command"] == urlsplit(address).query
        return address, [opponent["name"] for opponent in menu["opponents"]]

    return opened


def test_with_no_arguments_the_page_is_left_to_resume(opened):
    agents = ["champion", "random", "greedy", "tips", "ismcts", "master", "hoarder"]
    assert opened() == ("http://127.0.0.1:8000/", agents)


def test_the_table_asked_for_reaches_the_page(opened):
    address, _ = opened("--players", "3", "--single-hand", "--seed", "0", "--port", "8123")
    assert address == "http://127.0.0.1:8123/?game=crazy_eights&players=3&match=false&seed=0"


def test_uno_is_one_hand_unless_a_match_is_asked_for(opened):
    assert opened("--game", "UNO")[0].endswith("?game=uno&players=2")
    assert opened("--game", "uno", "--match")[0].endswith("?game=uno&players=2&match=true")


def test_house_rules_reach_the_page_as_a_presets_name_or_as_changes(opened, tmp_path):
    def rules_sent(*arguments):
        return parse_qs(urlsplit(opened(*arguments)[0]).query)["rules"][0]

    (tmp_path / "ours.toml").write_text("draw_limit = 2")
    assert rules_sent("--rules", "Mau-Mau") == "mau_mau"
    assert json.loads(rules_sent("--rule", "skip=q")) == {"skip": ["Q"]}
    assert json.loads(rules_sent("--rules", str(tmp_path / "ours.toml"))) == {"draw_limit": 2}


def test_a_file_is_seated_at_its_own_game(opened, own_file):
    address, opponents = opened(own_file)
    assert address.endswith("?game=black_jack&players=2&calls=manual&opponent=mine")
    assert {"mine", "champion"} <= set(opponents)


def test_a_file_brings_its_rules_unless_others_are_asked_for(opened, tmp_path, capsys):
    model, path = (
        onnx.load(Path(eights.models.__file__).with_name("house_rules.onnx")),
        tmp_path / "ours.onnx",
    )
    model.metadata_props.add(key="rules", value=json.dumps({"skip": ["Q"]}))
    onnx.save(model, path)
    assert parse_qs(urlsplit(opened(str(path))[0]).query)["rules"] == ['{"skip": ["Q"]}']
    assert "never met" not in capsys.readouterr().err
    assert opened(str(path), "--rules", "standard")[0].endswith("?game=crazy_eights&players=2&opponent=ours")
    assert "ours never met these rules" in capsys.readouterr().err


@pytest.mark.parametrize("name", ["日本語", "हिन्दी", "модель-2"])
def test_a_file_keeps_its_name_in_any_script(opened, own_file, name):
    address, opponents = opened(str(Path(own_file).rename(Path(own_file).with_name(f"{name}.onnx"))))
    assert parse_qs(urlsplit(address).query)["opponent"] == [name] == opponents[-1:]


def test_a_file_does_not_hide_the_agent_of_its_name(opened, own_file):
    address, opponents = opened(str(Path(own_file).rename(Path(own_file).with_name("champion.onnx"))))
    assert address.endswith("&opponent=my-champion")
    assert {"my-champion", "champion"} <= set(opponents)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("--players 7", "the browser seats up to 6 players; --terminal seats up to 10"),
        ("--players 11 --terminal", "players in crazy_eights must be a whole number from 2 to 10"),
        ("--rule skp=8", "the nearest is skip"),
        ("--game black_jack --rules mau_mau", "a form of crazy_eights"),
        ("--game poker", "game must be"),
        ("--calls manual", "calls is an option of black_jack"),
        ("missing.onnx", "there is no file"),
        ("FILE --game crazy_eights", "mine plays black_jack, not crazy_eights"),
        ("FILE --rule packs=2", "version"),
        ("tips greedy --terminal", "the terminal seats one AGENT"),
    ],
)
def test_a_mistake_is_one_line(capsys, own_file, arguments, cause):
    assert main(["play", *(own_file if word == "FILE" else word for word in arguments.split())]) == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert cause in line
