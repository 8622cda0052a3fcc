import codecs
import io
import json
import subprocess
import sys

import pytest
from sample_views import AS_TYPED, TYPED, UNO_AS_TYPED, UNO_TYPED, UNO_VIEW, VIEW, WRONG_VIEWS

from eights.agents import load
from eights.cli import main
from eights.engine import Game
from eights.frontends.answers import MAX_REQUEST_BYTES

LINE = json.dumps(VIEW).encode()


@pytest.fixture
def bot(monkeypatch, capsysbinary):
    """Runs `eights bot` over these bytes, and returns its answers."""

    def run(given, *arguments):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(given)))
        assert main(["bot", *(arguments or ["champion"])]) == 0
        return [json.loads(line) for line in capsysbinary.readouterr().out.splitlines()]

    return run


@pytest.fixture
def best():
    return {"move": load("champion").act(VIEW)}


def test_a_byte_order_mark_crlf_blank_lines_and_extra_keys_change_nothing(bot, best):
    extra = json.dumps(VIEW | {"id": 7, "seed": "ours", "temperature": "warm"}).encode()
    assert bot(codecs.BOM_UTF8 + LINE + b"\r\n\r\n \t\n" + extra + b"\n\n" + LINE) == [best] * 3


def test_each_line_may_bring_its_own_house_rules(bot, best):
    game = Game("crazy_eights", 5, seed=3, rules="switch")
    view, wrong = game.view(game.turn), VIEW | {"house_rules": {"skips": ["8"]}}
    assert bot(b"\n".join([json.dumps(view).encode(), json.dumps(wrong).encode(), LINE])) == [
        {"move": load("champion").act(view)},
        {"error": "bad view: house_rules: unknown key 'skips'; the nearest is skip"},
        best,
    ]


def test_typed_cards_are_answered_as_typed(bot, best):
    assert bot(json.dumps(AS_TYPED, ensure_ascii=False).encode()) == [{"move": TYPED[best["move"]]}]


def test_an_uno_view_as_an_app_saves_it_gets_the_advice_of_a_clean_one(bot):
    saved = codecs.BOM_UTF8 + json.dumps(UNO_AS_TYPED).encode() + b"\r\n"
    typed, clean = bot(saved + json.dumps(UNO_VIEW).encode(), "champion", "--explain")
    assert typed["move"] == UNO_TYPED[clean["move"]]
    assert typed["probabilities"] == {UNO_TYPED[move]: each for move, each in clean["probabilities"].items()}


def test_each_wrong_view_gets_an_error_and_the_pipe_goes_on(bot, best):
    *errors, last = bot(b"\n".join([*(json.dumps(view).encode() for _, view in WRONG_VIEWS), LINE]))
    assert [answer["error"].split(": ")[1] for answer in errors] == [field for field, _ in WRONG_VIEWS]
    assert last == best


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (b"{", "send each view as one line"),
        (b"\xff\xfe{}", "Invalid JSON"),
        (b'{"hand": ["\\ud800"]}', "Invalid JSON"),
        (b"[" * 100_000, "Invalid JSON"),
        (b"[]", "must be a JSON object"),
        (LINE.ljust(MAX_REQUEST_BYTES + 1), "larger than 2,000,000 bytes"),
        (LINE.rjust(3 * MAX_REQUEST_BYTES), "larger than 2,000,000 bytes"),
    ],
    ids=["text", "bytes", "surrogate", "deep", "list", "just too long", "far too long"],
)
def test_a_line_that_is_no_view_gets_one_error(bot, best, line, cause):
    error, following = bot(line + b"\n" + LINE)
    assert cause in error["error"]
    assert following == best


def test_a_line_at_the_limit_is_answered(bot, best):
    assert bot(LINE.ljust(MAX_REQUEST_BYTES) + b"\r\n" + LINE) == [best, best]


@pytest.mark.parametrize(
    ("arguments", "setting"),
    [
        ("champion --temperature 40", {"temperature": 40}),
        ("champion@easy --temperature 40", {"temperature": 40}),
        ("champion@medium", {"level": "medium"}),
        ("champion@40 --level Medium", {"level": "medium"}),
    ],
)
def test_level_temperature_seed_and_explain_give_what_python_gives(bot, arguments, setting):
    agent = load("champion", seed=5, **setting)
    expected = [vars(agent.advise(VIEW)) for _ in range(30)]
    assert bot((LINE + b"\n") * 30, *arguments.split(), "--seed", "5", "--explain") == expected


def test_a_bot_has_nothing_to_explain(bot):
    assert bot(LINE, "greedy", "--explain", "--seed", "1") == [{"move": load("greedy", 1).act(VIEW)}]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["nobody"], "unknown agent 'nobody'"),
        (["greedy", "--temperature", "1"], "greedy has none"),
        (["champion", "--temperature", "nan"], "temperature must be a number"),
        (["greedy", "--level", "easy"], "level is for learned opponents"),
        (["champion", "--level", "expert"], "level must be easy"),
        (["champion", "--seed", "-1"], "seed must be a whole number"),
    ],
)
def test_a_wrong_argument_gets_one_line(arguments, cause, capsys):
    assert main(["bot", *arguments]) == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert cause in line


def test_the_plain_install_is_enough_and_a_closed_pipe_ends_it_quietly(best):
    without_extras = (
        "import sys; sys.modules.update(dict.fromkeys(['torch', 'onnx', 'pyspiel']));"
        "from eights.cli import main; sys.exit(main(['bot', 'champion']))"
    )
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    with subprocess.Popen([sys.executable, "-c", without_extras], bufsize=0, **pipes) as process:
        process.stdin.write(LINE + b"\n")
        assert json.loads(process.stdout.readline()) == best
        process.stdout.close()
        process.stdin.write(LINE + b"\n")
        assert b"Error" not in process.stderr.read()
