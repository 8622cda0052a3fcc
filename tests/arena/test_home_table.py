"""A file brings the game and the rules that it was trained on."""

import json

import pytest
from opponent_files import write_historian, write_opponent

from eights.agents import load
from eights.arena import compare, evaluate, exploitability, tournament
from eights.cli import main
from eights.engine import Game

QUICK = {"games": 2, "max_moves": 20, "match": False}


@pytest.fixture
def trained(tmp_path):
    def trained(name="house", games="crazy_eights", **settings):
        training = json.dumps({"settings": settings})
        return str(write_historian(tmp_path / f"{name}.onnx", games=games, training=training))

    return trained


def keys_of(rules):
    return Game(rules=rules).view(0).get("house_rules")


@pytest.mark.parametrize(
    ("settings", "brought"),
    [
        ({"rules": ["mau_mau"]}, "mau_mau"),
        ({"rules": ["mau_mau", "mau_mau"], "rule": {"deal": "6"}}, {"preset": "mau_mau", "deal": 6}),
        ({"rule": {"skip": "Q"}}, {"skip": ["Q"]}),
        ({"rules": [{"draw_limit": 2}]}, {"draw_limit": 2}),
        ({"rules": ["standard"]}, None),
        ({"rules": ["mau_mau", "switch"]}, None),
        ({"rules": ["random"]}, None),
        ({"rules": 7}, None),
    ],
    ids=str,
)
def test_a_file_brings_its_rules_if_it_has_one_set(trained, settings, brought):
    assert evaluate(trained(**settings), **QUICK).table.get("rules") == keys_of(brought)


def test_a_files_metadata_is_never_followed_to_a_rules_file(trained, tmp_path):
    (tmp_path / "rules.toml").write_text("draw_limit = 2")
    assert "rules" not in evaluate(trained(rules=[str(tmp_path / "rules.toml")]), **QUICK).table


def test_it_brings_them_from_any_seat_at_any_level_to_every_part_of_the_arena(trained, tmp_path):
    file = write_historian(tmp_path / "exported.onnx", rules='{"draw_limit": 2}')
    found = [
        evaluate("greedy", f"{file}@easy", **QUICK),
        compare("greedy", load(file), **QUICK).a,
        tournament(["greedy", file], **QUICK),
    ]
    assert [each.table["rules"] for each in found] == [{"draw_limit": 2}] * 3
    small = {"pack": ["2", "3C", "8S"], "deal": 2, "empty_stock": "pass"}
    assert exploitability(trained(rules=[small])).table["rules"] == keys_of(small)


def test_it_brings_its_game(trained):
    file = trained(games="black_jack", rule={"deal": 4})
    table = evaluate(file, games=2).table
    assert (table["game"], table["rules"]) == ("black_jack", {"deal": 4})
    with pytest.raises(ValueError, match=r"house.onnx cannot play here: game: .* plays black_jack, not uno$"):
        evaluate(file, game="uno")


def test_a_file_at_rules_that_it_never_met_gets_a_note(trained, tmp_path):
    house, plain = trained(rules=["mau_mau"]), write_opponent(tmp_path / "plain.onnx")
    assert evaluate(house, **QUICK).notes == []
    assert evaluate(trained("any", rules=["random"]), "champion", rules="switch", **QUICK).notes == []

    result = evaluate(house, rules="standard", **QUICK)
    assert "rules" not in result.table
    assert f"Note: {house} never met these rules: it was trained on mau_mau rules." in str(result)
    note = f"{plain} never met these rules: it was trained on the standard rules."
    assert str(tournament([house, plain, "greedy"], **QUICK)).count(note) == 1


@pytest.mark.parametrize(
    ("flags", "table"),
    [
        ("", "Crazy Eights with mau_mau rules,"),
        ("--rules Standard", "Crazy Eights,"),
        ("--rules switch", "Crazy Eights with switch rules,"),
        ("--rule deal=6", '"pack": 32, "deal": 6'),
        ("--rules standard --rule deal=6", 'house rules {"deal": 6}'),
    ],
)
def test_the_first_line_says_which_rules_were_played(trained, capsys, flags, table):
    assert main(["eval", trained(rules=["mau_mau"]), "--games", "2", "--single-hand", *flags.split()]) == 0
    assert table in capsys.readouterr().out.splitlines()[0]
