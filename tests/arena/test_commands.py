import json
import sys
import tracemalloc
from importlib.resources import files
from pathlib import Path

import pytest

from eights.arena import evaluate
from eights.cli import main
from eights.engine import Game


@pytest.fixture
def eights(capsys, users_folder):
    def run(line, *more):
        return (main([*line.split(), *more]), *capsys.readouterr())

    return run


@pytest.fixture
def record(eights, users_folder):
    assert eights("eval tips --vs random --games 3 --single-hand --seed 1 --record games")[0] == 0
    return users_folder / "games" / "game-000002.json"


def assert_refused(outcome, cause):
    status, out, err = outcome
    assert (status, out, len(err.splitlines())) == (1, "", 1)
    assert cause in err


def test_eval_prints_what_python_returns(eights):
    expected = evaluate("greedy", "random", 501, game="black_jack", players=3, seed=4)
    line = "eval greedy --vs random --games 501 --game black_jack --players 3 --seed 4"
    assert json.loads(eights(line, "--json")[1]) == expected.to_dict()
    assert f"won {expected.wins} of 501 games" in eights(line)[1]


@pytest.mark.parametrize("name", ["my_bots:First", "my_bots:first", "./my_bots.py:First"])
def test_eval_takes_a_users_agent_and_keeps_its_prints_out_of_the_json(eights, name):
    status, out, err = eights(f"eval {name} --games 4 --single-hand --json")
    assert (status, json.loads(out)["agent"]) == (0, name)
    assert "thinking" in err


def test_eval_reports_a_failure_and_the_result_so_far(eights):
    status, out, err = eights("eval my_bots:Tires --single-hand --seed 5 --json")
    result = json.loads(out)
    assert status == 1
    assert 0 < result["games"] < 10_000
    assert "my_bots:Tires raised ZeroDivisionError" in err
    assert "seed 5" in err
    assert json.dumps(result["failure"]["view"]) in err


def test_an_opponent_brings_its_game_and_is_refused_at_another(eights):
    path = str(files("eights.models") / "black_jack.onnx")
    assert_refused(eights("eval --game crazy_eights", path), "plays black_jack, not crazy_eights")
    assert "Black Jack" in eights("eval --games 10 --single-hand", f"{path}@easy")[1]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("eval nobody", "unknown agent"),
        ("eval no_such_module:bot", "No module named 'no_such_module'"),
        ("eval my_bots:missing", "has no attribute 'missing'"),
        ("eval my_bots:number", "no act(view)"),
        ("eval greedy --games 0", "games must be"),
        ("eval greedy --calls manual", "calls is an option of black_jack"),
        ("tournament greedy --out report", "2 to 64 agents"),
        ("tournament greedy tips --out my_bots.py", "not a writable folder"),
        ("compare greedy nobody", "unknown agent"),
        ("replay missing.json", "missing.json"),
    ],
)
def test_a_mistake_gets_one_line(eights, line, cause):
    assert_refused(eights(line), cause)


def test_tournament_prints_a_table_and_keeps_the_results_of_a_failure(eights, users_folder):
    line = "tournament tips random my_bots:Tires --games 400 --single-hand --seed 1 --out report"
    status, out, err = eights(line)
    stored = json.loads((users_folder / "report" / "tournament.json").read_text())
    assert status == 1
    assert f"{stored['ratings'][0]['rating']:+.0f}" in out
    assert "my_bots:Tires raised ZeroDivisionError" in err
    assert "ZeroDivisionError" in (users_folder / "report" / "report.html").read_text()
    assert max(result["games"] for result in stored["results"]) == 400
    assert_refused(eights(line), "already holds")


def test_a_tournament_is_saved_even_if_it_cannot_be_shown(eights, users_folder, monkeypatch):
    def hung_up(text):
        raise OSError("the terminal has gone")

    with monkeypatch.context() as patch:
        patch.setattr(sys.stdout, "write", hung_up)
        eights("tournament random greedy --games 10 --single-hand --out report")
    assert len(list((users_folder / "report").iterdir())) == 4


def test_a_tournament_that_cannot_be_saved_is_shown_and_leaves_nothing(eights, users_folder):
    resource = pytest.importorskip("resource")
    line = "tournament random greedy --games 10 --single-hand --out new/report"
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (4000, limits[1]))  # Only the last file is larger.
    try:
        status, out, err = eights(line)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert (status, "Rating" in out, "report.html" in err) == (1, True, True)
    assert not (users_folder / "new").exists()
    assert eights(line)[0] == 0


def test_a_record_stuffed_with_values_is_refused_without_being_parsed(eights, record):
    record.write_text(
        record.read_text().rstrip()[:-1] + ', "position": {"hands": [' + "[[]]," * 6_000_000 + "[]]}}"
    )
    eights("replay missing.json")  # For its imports.
    tracemalloc.start()
    outcome = eights(f"replay {record}")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert_refused(outcome, "more than a game of 1,000,000 moves")
    assert peak < 2 * record.stat().st_size


def test_house_rules_are_named_wherever_results_are_shown_or_kept(eights, users_folder):
    assert "with mau_mau rules" in eights("eval greedy --games 2 --rules Mau-Mau --record games")[1]
    assert "with mau_mau rules" in eights("replay games/game-000001.json")[1]
    line = "tournament greedy random --games 4 --single-hand --out"
    assert '"skip": ["8", "K"]' in eights(line, "house", "--rules", "draw_three", "--rule", "skip=8,K")[1]
    assert "draw_limit" in (users_folder / "house" / "report.html").read_text()
    eights(line, "standard")
    house, standard = (
        json.loads(Path(name, "tournament.json").read_text()) for name in ("house", "standard")
    )
    assert (house["version"], house["table"]["rules"]) == (2, {"draw_limit": 3, "skip": ["8", "K"]})
    assert (standard["version"], "rules" in standard["table"]) == (2, False)


@pytest.mark.parametrize(
    "line", ["eval tips --record new", "tournament tips greedy --out new", "compare tips tips"]
)
@pytest.mark.parametrize(
    ("rules", "cause"), [("--rule skips=Q", "skips"), ("--rule deal=20 --players 3", "deal")]
)
def test_bad_rules_get_their_line_before_anything_is_written(eights, line, rules, cause):
    assert_refused(eights(f"{line} {rules}"), cause)
    assert not Path("new").exists()


def test_records_are_never_overwritten(eights, record):
    before = record.read_text()
    assert_refused(eights("eval greedy --record games"), "already holds")
    assert record.read_text() == before


def test_replay_shows_every_move_and_the_winner(eights, record):
    stored = json.loads(record.read_text())
    status, out, _ = eights(f"replay {record}")
    winner = Game.from_record(stored).winner
    assert status == 0
    assert [line.split()[-1] for line in out.splitlines() if line.startswith("Move ")] == stored["moves"]
    assert f"Seat {winner} ({['random', 'tips'][winner]}) wins the game." in out
    assert "as seat 0 sees" not in eights(f"replay {record} --seat 1")[1]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_replay_reads_a_record_as_an_editor_saves_it(eights, record, encoding):
    expected = eights(f"replay {record}")
    record.write_text(json.dumps(json.loads(record.read_text()), indent=2), encoding, newline="\r\n")
    assert eights(f"replay {record}") == expected


def test_replay_waits_for_a_key_on_a_terminal(eights, record, monkeypatch):
    keys = iter(["", "", "q"])
    monkeypatch.setattr("builtins.input", lambda _: next(keys))
    for stream in (sys.stdin, sys.stdout):
        monkeypatch.setattr(stream, "isatty", lambda: True)
    assert eights(f"replay {record}")[1].count("Move ") == 3


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda stored: json.dumps(stored)[:-30], "it is not JSON"),
        (lambda stored: "[" * 100_000, "it is not JSON"),
        (lambda stored: "[]", "must be a JSON object"),
        (lambda stored: json.dumps({**stored, "version": 99}), "version"),
        (lambda stored: json.dumps({**stored, "seed": "x"}), "seed"),
        (lambda stored: json.dumps({**stored, "moves": [*stored["moves"][:3], "end"]}), "moves[3]"),
        (lambda stored: json.dumps({**stored, "moves": [1] * 60_000}), "it holds over 50,000 values"),
        (lambda stored: json.dumps({**stored, "position": {"scores": [""] * 60_000}}), "it holds over"),
        (lambda stored: json.dumps({**stored, "agents": ["one"]}), "agents"),
    ],
)
def test_a_damaged_record_names_what_is_wrong(eights, record, damage, cause):
    record.write_text(damage(json.loads(record.read_text())))
    assert_refused(eights(f"replay {record}"), f"{record}: damaged record: {cause}")
