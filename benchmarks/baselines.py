"""The tables and the plot of the manual's baselines: five networks, in each game, over three seeds.

Each run has one thread. The runs are kept in the folder, and one that has gone far enough is not made again.
"""

import argparse
import csv
import multiprocessing
import os
import statistics
from concurrent.futures import ProcessPoolExecutor
from itertools import product
from pathlib import Path
from typing import NamedTuple

import numpy as np
from matplotlib.figure import Figure
from measure import print_table, scaled
from processes import ROOT

from eights.arena import evaluate
from eights.engine.rules.variants import GAMES, variant_of
from eights.train import train

NETWORKS = {
    "mlp": "mlp",
    "history": f"{ROOT}/examples/history_network.py:HistoryNetwork",
    "cards": f"{ROOT}/examples/card_network.py:CardNetwork",
    "critic": f"{ROOT}/examples/critic_network.py:CriticNetwork",
    "ours": None,
}
SNAPSHOTS, DECISIONS_A_SNAPSHOT = 5, scaled(1_000_000)
HANDS, SEED_OF_THE_DEALS = scaled(10_000), 9001


class Run(NamedTuple):
    game: str
    network: str
    seed: int
    last_snapshot: int  # It stops there, but its learning rate falls as in the whole run.
    all_runs: Path

    @property
    def folder(self) -> Path:
        return self.all_runs / f"{self.game}-{self.network}-{self.seed}"

    def snapshot(self, number: int) -> Path:
        return self.folder / "snapshots" / f"{number:03}.onnx"

    def train(self) -> None:
        if self.snapshot(self.last_snapshot).exists():
            return
        train(
            self.folder,
            resume=self.folder.exists(),
            network=NETWORKS[self.network],
            callback=lambda progress: progress.decisions < self.last_snapshot * DECISIONS_A_SNAPSHOT,
            game=self.game,
            length="hand",
            seed=self.seed,
            decisions=SNAPSHOTS * DECISIONS_A_SNAPSHOT,
            snapshots=SNAPSHOTS,
        )

    def curve(self, column: str) -> list[float]:
        with (self.folder / "curve.csv").open(encoding="utf-8") as file:
            return [float(row[column]) for row in csv.DictReader(file)]

    def seconds_until(self, snapshot: int) -> float:
        return np.interp(snapshot * DECISIONS_A_SNAPSHOT, self.curve("decisions"), self.curve("seconds"))

    def win_rate(self, snapshot: int, rival: str) -> float:
        match, seed = False if variant_of(self.game).is_scored else None, SEED_OF_THE_DEALS + self.seed
        return evaluate(self.snapshot(snapshot), rival, HANDS, match=match, seed=seed, workers=None).win_rate


Seeds = dict[str, list[Run]]
"""One game's runs, by network."""


def mean_and_range(rates: list[float]) -> str:
    return f"{statistics.mean(rates):.1%} ({100 * min(rates):.1f}–{100 * max(rates):.1f})"


def print_results(game: str, seeds: Seeds, last_snapshot: int) -> None:
    rows = []
    for snapshot, (network, runs) in product(sorted({1, last_snapshot}), seeds.items()):
        rates = ([run.win_rate(snapshot, rival) for run in runs] for rival in ("greedy", "champion"))
        seconds = statistics.mean(run.seconds_until(snapshot) for run in runs)
        decisions = f"{snapshot * DECISIONS_A_SNAPSHOT:,}"
        rows.append([decisions, f"`{network}`", *map(mean_and_range, rates), f"{seconds:.0f}"])
    title = f"{variant_of(game).title}: the mean and the range of the seeds, with {HANDS:,} hands for each"
    print_table(title, ["Decisions", "Network", "Against `greedy`", "Against `champion`", "Seconds"], rows)


def draw_curves(by_game: dict[str, Seeds], plot: Path) -> None:
    figure = Figure(figsize=(5 * len(by_game), 4), layout="constrained")
    for place, (game, seeds) in enumerate(by_game.items(), 1):
        axes = figure.add_subplot(1, len(by_game), place)
        axes.set(title=variant_of(game).title, xlabel="million decisions", ylabel="wins against greedy, %")
        for network, runs in seeds.items():
            millions = np.array(runs[0].curve("decisions")) / 1e6
            rates = 100 * np.array([run.curve("win_rate") for run in runs])
            axes.plot(millions, rates.mean(axis=0), label=network)
            axes.fill_between(millions, rates.min(axis=0), rates.max(axis=0), alpha=0.2)
    axes.legend(loc="lower right")
    figure.savefig(plot, dpi=100)


def main(games: list[str], networks: list[str], seeds: int, stop_at: int, folder: Path, workers: int) -> None:
    by_game = {
        game: {
            network: [Run(game, network, seed, stop_at, folder) for seed in range(1, seeds + 1)]
            for network in networks
        }
        for game in games
    }
    os.environ["NUMBA_NUM_THREADS"] = "1"  # For the workers.
    with ProcessPoolExecutor(workers, multiprocessing.get_context("spawn")) as pool:
        list(
            pool.map(Run.train, [run for each in by_game.values() for runs in each.values() for run in runs])
        )
    for game in games:
        print_results(game, by_game[game], stop_at)
    draw_curves(by_game, folder / "baselines.png")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", nargs="+", choices=GAMES, default=GAMES)
    parser.add_argument("--networks", nargs="+", choices=NETWORKS, default=list(NETWORKS))
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--stop-at", type=int, default=SNAPSHOTS, help="the last snapshot to train to")
    parser.add_argument("--folder", type=Path, default=ROOT / "runs" / "baselines", help="also for the plot")
    parser.add_argument("--workers", type=int, default=1, help="runs at a time; at most one for each core")
    main(**vars(parser.parse_args()))
