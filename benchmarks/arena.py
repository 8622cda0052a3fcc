"""The arena's speed and memory, and what a move of `ismcts` costs. Run: python benchmarks/arena.py"""

import time
from typing import Any

from measure import median_rates, peak_megabytes, report

from eights.agents import load
from eights.arena import evaluate
from eights.engine import Game


class MoveByMove:
    """Hides a built-in agent's batches, so that the arena must show it one view at a time."""

    def __init__(self, name: str) -> None:
        self.act = load(name, seed=0).act


def seconds_for(hands: int) -> float:
    started = time.perf_counter()
    evaluate("greedy", "random", hands, match=False, seed=0)
    return time.perf_counter() - started


def milliseconds_a_search(games: int, **table: Any) -> float:
    """Over the decisions of whole games against `greedy`, from the view to the move."""
    searcher, rival, seconds = load("ismcts", seed=0), load("greedy", seed=0), []
    for seed in range(games):
        game = Game(seed=seed, **table)
        game.skip_forced()
        while not game.over:
            view, started = game.view(game.turn), time.perf_counter()
            move = (rival if game.turn else searcher).act(view)
            if game.turn == 0:
                seconds.append(time.perf_counter() - started)
            game.play(move)
            game.skip_forced()
    return 1000 * sum(seconds) / len(seconds)


def main(hands: int = 100_000) -> None:
    seconds_for(2)
    report(f"{hands:,} hands of greedy against random, one core", seconds_for(hands), "s", under=10)
    before = peak_megabytes()
    seconds_for(10 * hands)
    report("Growth of peak memory at ten times the hands", peak_megabytes() - before, "MB", under=5)

    champion, one_by_one = load("champion"), MoveByMove("champion")
    rates = median_rates(
        {
            "batched": lambda: evaluate(champion, "greedy", hands // 10, match=False, seed=0).games,
            "one by one": lambda: evaluate(one_by_one, "greedy", hands // 2000, match=False, seed=0).games,
        },
        rounds=3,
    )
    report("An exported opponent against greedy, in batches", rates["batched"], "hands/s")
    report("  over a move at a time", rates["batched"] / rates["one by one"], "×", at_least=5)

    for title, table in (("Crazy Eights", {"match": False}), ("Black Jack", {"game": "black_jack"})):
        milliseconds_a_search(1, **table)
        report(
            f"ismcts at its default, {title}",
            milliseconds_a_search(hands // 1000, **table),
            "ms a move",
            under=20,
        )


if __name__ == "__main__":
    main()
