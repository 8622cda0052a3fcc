"""The champions' win rates at every table and at each level, as the Markdown tables of their model cards."""

import argparse
from collections.abc import Iterator
from typing import Any

from markdown_table import print_table

from eights.agents import LEVELS
from eights.arena import evaluate
from eights.engine.rules.house import GAMES
from eights.engine.rules.options import MAX_PLAYERS

KINDS = {
    "crazy_eights": {"single hand": {"match": False}, "match": {"match": True}},
    "black_jack": {"auto calls": {"calls": "auto"}, "manual calls": {"calls": "manual"}},
}


def tables_of(game: str) -> Iterator[tuple[str, dict[str, Any]]]:
    for kind, options in KINDS[game].items():
        for players in range(2, MAX_PLAYERS[game] + 1):
            yield f"{players} players, {kind}", {"game": game, "players": players, **options}


def win_rate(agent: str, rival: str, games: int, seed: int, table: dict[str, Any]) -> str:
    result = evaluate(agent, rival, games, seed=seed, workers=None, **table)
    low, high = result.ci95
    return f"{result.win_rate:.1%} ({100 * low:.1f}–{100 * high:.1f})"


def main(game: str, agent: str, games: int, seed: int) -> None:
    rivals, tables = ("greedy", "tips"), dict(tables_of(game))
    rows = [
        [name, f"{1 / table['players']:.1%}", *(win_rate(agent, each, games, seed, table) for each in rivals)]
        for name, table in tables.items()
    ]
    print_table(f"{games:,} games each", ["Table", "Fair share", *(f"`{each}`" for each in rivals)], rows)

    rivals, (name, table) = ("random", *rivals), next(iter(tables.items()))
    rows = [
        [level, temperature, *(win_rate(f"{agent}@{level}", each, games, seed, table) for each in rivals)]
        for level, temperature in LEVELS.items()
    ]
    print_table(name, ["Level", "Temperature", *(f"`{each}`" for each in rivals)], rows)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("game", choices=GAMES)
    parser.add_argument("--agent", default="champion", help="or an .onnx file")
    parser.add_argument("--games", type=int, default=100_000, help="for each figure")
    parser.add_argument("--seed", type=int, default=6001)
    main(**vars(parser.parse_args()))
