"""How soon the champion's answer to a tap arrives from the table's server, early and late in long games."""

import json
import statistics
import time
from contextlib import closing
from http.client import HTTPConnection
from typing import Any

from measure import report
from processes import serving

AGAINST = {"opponent": "champion"}
TABLES = {
    "Crazy Eights, a match of four": {"game": "crazy_eights", "players": 4},
    "Black Jack, six players": {"game": "black_jack", "players": 6, "calls": "auto"},
}
GAMES = 10


def ask(connection: HTTPConnection, route: str, **request: Any) -> dict[str, Any]:
    connection.request("POST", f"/table/{route}", json.dumps(request | AGAINST).encode())
    return json.load(connection.getresponse())


def milliseconds_a_tap(connection: HTTPConnection, table: dict[str, Any], seed: int) -> list[float]:
    """Plays a whole game. One answer holds every opponent's moves, up to the person's next."""
    answer, times = ask(connection, "new", **table, seed=seed), []
    while not ((scene := answer["frames"][-1]["scene"])["result"] or {}).get("ends_game"):
        route, move = ("next-hand", {}) if scene["result"] else ("play", {"move": scene["legal"][0]})
        started = time.perf_counter()
        answer = ask(connection, route, save=answer["save"], **move)
        times.append(1000 * (time.perf_counter() - started))
    return times


def main() -> None:
    with serving() as address, closing(HTTPConnection(address)) as connection:
        for title, table in TABLES.items():
            games = [milliseconds_a_tap(connection, table, seed) for seed in range(GAMES)]
            taps, longest = [tap for game in games for tap in game], max(games, key=len)
            print(f"{title}: {len(taps):,} taps in {GAMES} games")
            report("  median", statistics.median(taps), "ms a tap", under=100)
            late = f"  median of the last 20 taps of the longest game, which had {len(longest)}"
            report(late, statistics.median(longest[-20:]), "ms a tap", under=100)
            report("  slowest", max(taps), "ms a tap", under=100)


if __name__ == "__main__":
    main()
