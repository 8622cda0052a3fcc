"""How long the champion takes to answer, in Python, by pipe and by HTTP; and a command, to hear Ctrl-C."""

import json
import signal
import statistics
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from http.client import HTTPConnection, HTTPException
from typing import Any

from measure import report
from processes import running, serving

from eights.agents import load
from eights.engine import Game
from eights.engine.rules.house import GAMES

View = dict[str, Any]
VIEWS = 1000
CLIENTS = 32
SECONDS_TO_GET_GOING = 5


def real_views() -> list[View]:
    """Decisions from the champion's two-player games against itself, with every key, half from each game."""
    champion, views = load("champion"), []
    for name in GAMES:
        found: list[View] = []
        while len(found) < VIEWS // len(GAMES):
            game = Game(name, seed=len(found))
            while not game.over:
                view = game.view(game.turn)
                found += [view] if len(game.legal) > 1 else []
                game.play(champion.act(view))
        views += found[: VIEWS // len(GAMES)]
    return views


def median_milliseconds(ask: Callable[[View], str], views: Sequence[View]) -> float:
    times = []
    for view in views:
        started = time.perf_counter()
        move = ask(view)
        times.append(time.perf_counter() - started)
        assert move in view["legal"]
    return 1000 * statistics.median(times)


def by_pipe(bot: Any, view: View) -> str:
    print(json.dumps(view), file=bot.stdin, flush=True)
    return json.loads(bot.stdout.readline())["move"]


def by_http(connection: HTTPConnection, view: View) -> str:
    connection.request("POST", "/v1/agents/champion/act", json.dumps(view).encode())
    return json.load(connection.getresponse()).get("move")


def errors_of_one_client(address: str, views: Sequence[View]) -> int:
    errors = 0
    with closing(HTTPConnection(address, timeout=10)) as connection:
        for view in views:
            try:
                errors += by_http(connection, view) not in view["legal"]
            except (OSError, HTTPException, ValueError):
                errors += 1
                connection.close()
    return errors


def seconds_to_stop(*arguments: str) -> float:
    with running(*arguments) as command:
        time.sleep(SECONDS_TO_GET_GOING)
        started = time.perf_counter()
        command.send_signal(signal.SIGINT)
        assert command.wait(timeout=30) == 130
        return time.perf_counter() - started


def main() -> None:
    views = real_views()
    report("Python, median", median_milliseconds(load("champion").act, views), "ms a move", under=1)
    with running("bot", "champion") as bot:
        report("Pipe, median", median_milliseconds(lambda view: by_pipe(bot, view), views), "ms a move")

    with serving() as address:
        with closing(HTTPConnection(address)) as connection:
            median = median_milliseconds(lambda view: by_http(connection, view), views)
        report("HTTP on loopback, one kept connection, median", median, "ms a move", under=10)

        share, started = views[::10], time.perf_counter()
        with ThreadPoolExecutor(CLIENTS) as clients:
            errors = sum(clients.map(errors_of_one_client, [address] * CLIENTS, [share] * CLIENTS))
        moves = CLIENTS * len(share)
        report(f"HTTP, {CLIENTS} clients at once", moves / (time.perf_counter() - started), "moves/s")
        report(f"HTTP, {CLIENTS} clients at once, {moves:,} requests", errors, "errors", under=1)

    long_search = ("eval", "ismcts@200000", "--games", "5000", "--workers", "2")
    report("Ctrl-C in a long search", seconds_to_stop(*long_search), "s to end", under=2)


if __name__ == "__main__":
    main()
