"""How long the champion takes to answer, by every way in; and what a page downloads to run it."""

import gzip
import json
import signal
import statistics
import subprocess
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from http.client import HTTPConnection, HTTPException
from pathlib import Path
from typing import Any

from measure import TITLES, Figure, print_figures, scaled
from processes import EIGHTS, FIRST_MOVE, ROOT, Install, running, serving

from eights.agents import load
from eights.engine import Game, Memory

View = dict[str, Any]
VIEWS = scaled(500)
CLIENTS = 32
SECONDS_TO_GET_GOING = 5
PACKAGE = ROOT / "frontends" / "js"
CARD_TABLES = {
    "Crazy Eights for four": {"game": "crazy_eights", "players": 4},
    "Black Jack for six": {"game": "black_jack", "players": 6, "calls": "auto"},
}
MODELS: dict[str, tuple[dict[str, Any], int]] = {
    "crazy_eights": ({"game": "crazy_eights"}, 400),
    "black_jack": ({"game": "black_jack"}, 400),
    "house_rules": ({"game": "crazy_eights", "rules": "switch"}, 800),
}
"""For each model: a table that takes it, and the most kilobytes that a page may download."""

IN_NODE = """
import { json } from "node:stream/consumers";
import { load } from "eights";
const [views, champion] = [await json(process.stdin), await load("champion")];
await champion.act(views[0]);
const before = process.cpuUsage();
for (const view of views) await champion.act(view);
const { user, system } = process.cpuUsage(before);
console.log((user + system) / 1000 / views.length);
"""


DRAWS = 1000, 8000
MEMORY_IN_NODE = f"""
import {{ Memory }} from "eights";
function seconds(draws) {{
  const [memory, before] = [new Memory("uno", {{ starter: "5R" }}), process.cpuUsage()];
  for (let draw = 0; draw < draws; draw++) memory.see(draw % 2, "draw");
  return process.cpuUsage(before).user / 1e6;
}}
console.log(JSON.stringify({[max(DRAWS), *DRAWS]}.map(seconds).slice(1)));
"""


def real_views(table: dict[str, Any]) -> list[dict[str, Any]]:
    """Decisions from the champion's games against itself."""
    champion, views = load("champion"), []
    while len(views) < VIEWS:
        game = Game(**table, seed=len(views))
        while not game.over:
            view = game.view(game.turn)
            views += [view] if len(game.legal) > 1 else []
            game.play(champion.act(view))
    return views[:VIEWS]


def kilobytes_compressed(*files: Path) -> float:
    return sum(len(gzip.compress(file.read_bytes(), 6)) for file in files) / 1000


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


def starting_and_stopping() -> Iterator[Figure]:
    """Once compiled code is cached."""
    for what, arguments, most in (
        ("`eights --help`", (*EIGHTS, "--help"), 0.5),
        ("From a new process to the champion's first move", ("-c", FIRST_MOVE), 2),
    ):
        seconds = statistics.median(Install().seconds_for(*arguments) for _ in range(scaled(5)))
        yield Figure(what, seconds, "s", under=most)
    long_search = ("eval", "ismcts@200000", "--games", "5000", "--workers", "2")
    yield Figure("From Ctrl-C to the end of a long search", seconds_to_stop(*long_search), "s", under=2)


def in_python_and_by_pipe(views: Sequence[View]) -> Iterator[Figure]:
    yield Figure("A move in Python", median_milliseconds(load("champion").act, views), "ms", under=1)
    with running("bot", "champion") as bot:
        yield Figure("A move by pipe", median_milliseconds(lambda view: by_pipe(bot, view), views), "ms")


def over_http(address: str, views: Sequence[View]) -> Iterator[Figure]:
    with closing(HTTPConnection(address)) as connection:
        median = median_milliseconds(lambda view: by_http(connection, view), views)
    yield Figure("A move by HTTP, on a connection that is kept open", median, "ms", under=10)

    share, started = views[::10], time.perf_counter()
    with ThreadPoolExecutor(CLIENTS) as clients:
        errors = sum(clients.map(errors_of_one_client, [address] * CLIENTS, [share] * CLIENTS))
    what, moves = f"HTTP with {CLIENTS} clients at once", CLIENTS * len(share)
    yield Figure(what, moves / (time.perf_counter() - started), "moves/s")
    yield Figure(f"{what}, in {moves:,} requests", errors, "errors", under=1)


def ask_the_table(connection: HTTPConnection, route: str, **request: Any) -> dict[str, Any]:
    connection.request("POST", f"/table/{route}", json.dumps(request | {"opponent": "champion"}).encode())
    return json.load(connection.getresponse())


def milliseconds_a_tap(connection: HTTPConnection, table: dict[str, Any], seed: int) -> list[float]:
    """Plays a whole game. One answer holds every opponent's moves, up to the person's next."""
    answer, times = ask_the_table(connection, "new", **table, seed=seed), []
    while not ((scene := answer["frames"][-1]["scene"])["result"] or {}).get("ends_game"):
        route, move = ("next-hand", {}) if scene["result"] else ("play", {"move": scene["legal"][0]})
        started = time.perf_counter()
        answer = ask_the_table(connection, route, save=answer["save"], **move)
        times.append(1000 * (time.perf_counter() - started))
    return times


def at_the_card_table(address: str, count: int = scaled(10)) -> Iterator[Figure]:
    with closing(HTTPConnection(address)) as connection:
        for title, table in CARD_TABLES.items():
            taps = [tap for seed in range(count) for tap in milliseconds_a_tap(connection, table, seed)]
            yield Figure(f"A tap at the card table, {title}", statistics.median(taps), "ms", under=100)
            yield Figure(f"The slowest tap, {title}", max(taps), "ms", under=100)


def in_javascript() -> Iterator[Figure]:
    subprocess.run(["npm", "run", "--silent", "prepack"], cwd=PACKAGE, check=True)
    code = kilobytes_compressed(ROOT / "examples" / "opponent_in_a_page.html", *PACKAGE.glob("src/**/*.js"))
    for model, (table, most) in MODELS.items():
        file = f"{model}.onnx"
        command, views = ["node", "--input-type=module", "-e", IN_NODE], json.dumps(real_views(table))
        milliseconds = float(subprocess.check_output(command, cwd=PACKAGE, input=views, text=True))
        yield Figure(f"A move with `{file}`", milliseconds, "ms", under=5)
        size = code + kilobytes_compressed(ROOT / "models" / file)
        yield Figure(f"A page's download with `{file}`", size, "kB", under=most)


def seconds_to_remember(draws: int) -> float:
    memory, started = Memory("uno", starter="5R"), time.process_time()
    for draw in range(draws):
        memory.see(draw % 2, "draw")
    return time.process_time() - started


def long_memories() -> Iterator[Figure]:
    """Each language's first run only warms it up."""
    in_node = subprocess.check_output(["node", "--input-type=module", "-e", MEMORY_IN_NODE], cwd=PACKAGE)
    in_python = [seconds_to_remember(draws) for draws in (max(DRAWS), *DRAWS)][1:]
    few, many = DRAWS
    for language, (short, long) in (("Python", in_python), ("JavaScript", json.loads(in_node))):
        what = f"A draw told to a `Memory` in {language}, among {many:,} to among {few:,}"
        yield Figure(what, (long / many) / (short / few), "×", under=2)


def main() -> None:
    views = [view for game in TITLES for view in real_views({"game": game})]
    with serving() as address:
        ways_in = in_python_and_by_pipe(views), over_http(address, views), at_the_card_table(address)
        print_figures("Answering a move", *ways_in, long_memories())
    print_figures("JavaScript", in_javascript())
    print_figures("Starting and stopping", starting_and_stopping())


if __name__ == "__main__":
    main()
