"""examples/language_model.py, against a stand-in server on the loopback interface."""

import itertools
import json
import re
import runpy
import sys
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

from eights.arena import evaluate
from eights.engine import Game

EXAMPLE = str(Path(__file__).parents[2] / "examples" / "language_model.py")


class StandIn(BaseHTTPRequestHandler):
    """Names the first legal move in the prompt, or says what the server's `reply` makes of it."""

    def do_POST(self):
        server, body = self.server, json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        server.requests.append((self.path, self.headers["Authorization"], body["model"]))
        server.in_flight.add(self)
        time.sleep(0.005)
        server.most_in_flight = max(server.most_in_flight, len(server.in_flight))
        server.in_flight.remove(self)
        first = re.search(r"legal moves\n- (\S+):", body["messages"][0]["content"])
        status, text = server.reply(first and first[1])
        self.send_response(status)
        self.end_headers()
        self.wfile.write(json.dumps({"choices": [{"message": {"content": text}}]}).encode())

    def log_message(self, *_):
        pass


class Server(ThreadingHTTPServer):
    request_queue_size = 32


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with Server(("127.0.0.1", 0), StandIn) as server:
        server.address = f"http://127.0.0.1:{server.server_port}/v1/"
        server.requests, server.in_flight, server.most_in_flight = [], set(), 0
        server.reply = lambda move: (200, f"One move: draw? No.\n**Move:** `{move}`.")
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.shutdown()


@pytest.fixture
def run(monkeypatch):
    def run(*arguments):
        monkeypatch.setattr(sys, "argv", [EXAMPLE, *arguments])
        runpy.run_path(EXAMPLE, run_name="__main__")

    return run


class First:
    name = "tiny-model"

    def act_many(self, views):
        return [view["legal"][0] for view in views]


def test_it_plays_the_models_moves_with_several_requests_in_flight(server, run, monkeypatch, capsys):
    monkeypatch.setenv("LLM_API_KEY", "for-the-test")
    run(server.address, "tiny-model", "--games", "8", "--seed", "1", "--in-flight", "4")
    assert capsys.readouterr().out == f"{evaluate(First(), 'greedy', 8, match=False, seed=1)}\n"
    assert set(server.requests) == {("/v1/chat/completions", "Bearer for-the-test", "tiny-model")}
    assert 2 <= server.most_in_flight <= 4


@pytest.mark.parametrize("bad", [(200, "I would rather not."), (200, None)], ids=str)
def test_a_bad_reply_costs_one_game(server, run, capsys, bad):
    replies = iter([bad])
    server.reply = lambda move: next(replies, (200, move))
    run(server.address, "tiny-model", "--games", "4", "--seed", "1")
    assert "forfeits: 1 by tiny-model, 0 by greedy" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("reply", "move"),
    [
        ("MOVE: suit:H", "suit:H"),
        ("**Move**: 10♥: lay it", "10♥"),
        ("move: call:last_card.", "call:last_card"),
    ],
)
def test_it_finds_the_move_in_a_chatty_reply(server, reply, move):
    server.reply = lambda _: (200, reply)
    game, agent = Game(seed=1), runpy.run_path(EXAMPLE)["LanguageModel"](server.address, "tiny-model")
    assert agent.act(game.view(game.turn)) == move


@pytest.mark.parametrize("status", [429, 500])
def test_a_failure_of_the_service_is_retried_and_costs_nothing(server, run, capsys, status):
    replies = itertools.count(1)
    server.reply = lambda move: (200, move) if next(replies) % 20 else (status, "busy")
    run(server.address, "tiny-model", "--games", "4", "--seed", "1")
    assert capsys.readouterr().out == f"{evaluate(First(), 'greedy', 4, match=False, seed=1)}\n"
    assert next(replies) > 21


@pytest.mark.parametrize(("status", "cause"), [(401, "wrong key"), (429, "too many 429")])
def test_a_service_that_keeps_failing_stops_the_run_with_no_result(server, run, capsys, status, cause):
    replies = itertools.count()
    server.reply = lambda move: (200, move) if next(replies) < 5 else (status, "wrong key")
    with pytest.raises(SystemExit, match="1"):
        run(server.address, "tiny-model", "--retries", "1")
    out, err = capsys.readouterr()
    assert (out, cause in err) == ("", True)


def test_it_has_no_default_address(run, capsys):
    with pytest.raises(SystemExit, match="2"):
        run()
    assert "required: address" in capsys.readouterr().err
