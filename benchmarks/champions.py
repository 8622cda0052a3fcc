"""The two standard champions at every table and level, as the tables of their model cards."""

import argparse
from collections.abc import Iterator
from typing import Any

import numpy as np
from measure import against_itself, print_table, win_rate

from eights.agents import LEVELS, load
from eights.engine import Batch
from eights.engine.batch import tables_of

KINDS = {
    "crazy_eights": {"hand": {"match": False}, "match": {"match": True}},
    "black_jack": {"auto calls": {"calls": "auto"}, "manual calls": {"calls": "manual"}},
}
LOOSE_STEPS, LOOSE_SHARE = 60, 0.5
LONG_HAND = 300
FEWEST_POSITIONS = 400  # For a tenth of the scale to count.


def named_tables(game: str) -> Iterator[tuple[str, dict[str, Any]]]:
    for kind, options in KINDS[game].items():
        for players in range(2, 7):
            yield f"{players}, {kind}", {"game": game, "players": players, **options}


def played_out(batch: Batch, agent: str) -> Batch:
    batch.redeal, player = False, load(agent)
    while not batch.over.all():
        batch.step(player.act_batch(batch))
    return batch


def worst_tenth(agent: str, size: int, seed: int, table: dict[str, Any]) -> float:
    """How far `win_chance` is from the truth, in positions from loose play with the agent playing on."""
    batch, rng = Batch(size=size, seed=seed, **table), np.random.default_rng(seed)
    player, blunderer = load(agent), load("random", seed)
    asks_forced = tables_of(batch).asks_forced
    asks_forced[:] = True  # People ask for advice there too.
    for _ in range(LOOSE_STEPS):
        is_loose = rng.random(size) < LOOSE_SHARE
        batch.step(np.where(is_loose, blunderer.act_batch(batch), player.act_batch(batch)))
    asks_forced[:] = False
    (_, chances), seats = player.advise_batch(batch), batch.turn.copy()
    errors, tenths = chances - (played_out(batch, agent).winner == seats), np.minimum(chances * 10 // 1, 9)
    by_tenth = [errors[tenths == tenth] for tenth in range(10)]
    return max(abs(each.mean()) for each in by_tenth if len(each) >= FEWEST_POSITIONS)


def long_hands_beside_greedy(agent: str, hands: int, seed: int, table: dict[str, Any]) -> float:
    """The share that pass `LONG_HAND` moves, with `greedy` in one seat and the agent in the others."""
    batch = Batch(size=hands, seed=seed, redeal=False, max_moves=LONG_HAND + 1, **table)
    player, greedy = load(agent), load("greedy", seed)
    while not batch.over.all():
        batch.step(np.where(batch.turn == 0, greedy.act_batch(batch), player.act_batch(batch)))
    return (tables_of(batch).moves > LONG_HAND).mean()


def main(game: str, agent: str, games: int, seed: int) -> None:
    tables, rows = dict(named_tables(game)), []
    for name, table in tables.items():
        count = games // 4 if table.get("match") else games  # A match is many hands.
        wins = win_rate(agent, "greedy", count, seed, **table)
        rows.append([name, wins, *against_itself(agent, count // 10, seed, **table)])
    head = ["Table", "greedy", "Moves in a hand against itself", "Capped or blocked"]
    print_table(f"{games:,} games, or {games // 4:,} matches; a tenth as many against itself", head, rows)

    share = long_hands_beside_greedy(agent, games, seed, list(tables.values())[2])
    print(f"\nWith greedy and three of it, {share:.1%} of {games:,} hands pass {LONG_HAND} moves.")

    rivals, table = ["random", "greedy", "tips"], next(iter(tables.values()))
    rows = [
        [level, *(win_rate(f"{agent}@{level}", rival, games, seed, **table) for rival in rivals)]
        for level in LEVELS
    ]
    print_table("Two players", ["Level", *rivals], rows)

    rows = [
        [name, f"{100 * worst_tenth(agent, games // 2, seed, table):.1f}"]
        for name, table in tables.items()
        if table["players"] == 2 or (table["players"] == 4 and not table.get("match"))
    ]
    print_table(f"win_chance in {games // 2:,} positions", ["Table", "Points off in the worst tenth"], rows)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("game", choices=list(KINDS))
    parser.add_argument("--agent", default="champion", help="or an .onnx file")
    parser.add_argument("--games", type=int, default=40_000, help="for each figure")
    parser.add_argument("--seed", type=int, default=7001)
    main(**vars(parser.parse_args()))
