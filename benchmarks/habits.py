"""What the champions learned: how often they follow each piece of traditional advice.

A champion plays itself. Wherever a tip could be followed or broken, the bots are asked too, so that all are
judged on the same positions. Run: python benchmarks/habits.py
"""

import argparse
import textwrap
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from habit_situations import BLACK_JACK, CALLS, CRAZY_EIGHTS, EIGHTS_BY_RIVAL, Habit, Positions, following
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter
from measure import print_table, with_interval
from numpy.typing import NDArray

from eights.agents import load
from eights.agents.base import choose
from eights.arena.duels.tally import interval
from eights.engine.rules.options import Options
from eights.engine.rules.table import NOBODY
from eights.engine.tables import Tables

STYLES: dict[str, dict] = {
    "champion": {"color": "#c2410c", "marker": "o", "markersize": 7, "zorder": 4},
    "tips": {"color": "#2166ac", "marker": "s", "markersize": 4},
    "greedy": {"color": "#1b7f5c", "marker": "^", "markersize": 5},
    "random": {"color": "#8a929c", "marker": "x", "markersize": 5},
}
AGENTS = tuple(STYLES)
OFFSETS = (-0.27, -0.09, 0.09, 0.27)  # So that agents who agree do not hide each other.
SIZE = (8, 3.2)
GRID = "#dde1e6"


@dataclass(frozen=True)
class Share:
    chances: int
    times: int
    ci95: tuple[float, float]

    @property
    def rate(self) -> float:
        return self.times / self.chances if self.chances else np.nan

    def __str__(self) -> str:
        return with_interval(self.rate, self.ci95) if self.chances else "never met"


Shares = dict[str, dict[str, Share]]
"""By situation, and then by agent."""


def share(chances: NDArray[np.int64], times: NDArray[np.int64]) -> Share:
    """From counts by game. The positions of one game are alike, so the interval is measured between games."""
    games = Counter(pair for pair in zip(chances.tolist(), times.tolist(), strict=True) if pair[0])
    return Share(int(chances.sum()), int(times.sum()), interval(games))


def self_play(
    options: Options, games: int, seed: int, habits: dict[str, Habit], names: Sequence[str] = AGENTS
) -> tuple[Shares, Share]:
    """The first agent plays every seat. Return each agent's habits, and the share of games with a winner."""
    agents = [load(name, seed=seed) for name in names]
    tables, rows = Tables.blank(options, games), np.arange(games)
    tables.deal(rows, np.random.SeedSequence(seed).generate_state(games, np.uint64))
    chances = {tip: np.zeros(games, np.int64) for tip in habits}
    times = {tip: np.zeros((len(agents), games), np.int64) for tip in habits}
    while len(rows := tables.in_play()):
        positions = Positions(tables.take(rows).array)
        choices = np.array([choose(agent, tables, rows) for agent in agents])
        for tip, habit in habits.items():
            moves = following(habit, positions)
            chances[tip][rows] += moves.any(axis=1)
            times[tip][:, rows] += moves[np.arange(len(rows)), choices]
        tables.play(rows, choices[0])
    shares = {
        tip: {name: share(chances[tip], own) for name, own in zip(names, times[tip], strict=True)}
        for tip in habits
    }
    return shares, share(np.ones(games, np.int64), (tables.winner != NOBODY).astype(np.int64))


def only(situations: Iterable[str], shares: Shares) -> Shares:
    return {situation: shares[situation] for situation in situations}


def print_shares(title: str, heading: str, shares: Shares) -> None:
    rows = [[name, f"{row['champion'].chances:,}", *row.values()] for name, row in shares.items()]
    print_table(title, [heading, "Positions", *(f"`{agent}`" for agent in AGENTS)], rows)


def print_calls(games: int, seed: int) -> None:
    rows = []
    for players in range(2, 7):
        options = Options("black_jack", players, calls="manual")
        shares, finished = self_play(options, games, seed + players, CALLS, ["champion"])
        counted = [*(row["champion"] for row in shares.values()), finished]
        rows.append([players, *(f"{each.times:,} of {each.chances:,}: {each}" for each in counted)])
    head = ["Players", *CALLS, "Games finished"]
    print_table(f"Black Jack with manual calls, {games:,} games at each table", head, rows)


def plot_eights(panels: dict[str, Shares], path: Path) -> None:
    figure = Figure(SIZE, layout="constrained")
    for axes, (title, shares) in zip(figure.subplots(1, 2, sharey=True), panels.items(), strict=True):
        columns = np.arange(len(shares))
        for offset, (agent, style) in zip(OFFSETS, STYLES.items(), strict=True):
            rates, margins = points_of(shares, agent)
            axes.errorbar(columns + offset, rates, yerr=margins, linewidth=1, label=agent, **style)
        axes.set_xticks(columns, shares)
        axes.set(title=title, xlabel="Cards in the rival's hand")
        axes.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
        axes.grid(axis="y", color=GRID)
    figure.axes[0].set_ylabel("Spends an eight by choice")
    save(figure, path)


def plot_tips(panels: dict[str, Shares], path: Path) -> None:
    figure = Figure(SIZE, layout="constrained")
    for axes, (title, shares) in zip(figure.subplots(1, 2), panels.items(), strict=True):
        rows = np.arange(len(shares))
        for offset, (agent, style) in zip(OFFSETS, STYLES.items(), strict=True):
            rates, margins = points_of(shares, agent)
            axes.errorbar(rates, rows + offset, xerr=margins, linestyle="none", label=agent, **style)
        for row in rows[::2]:
            axes.axhspan(row - 0.5, row + 0.5, color="#f3f5f7", zorder=0)
        axes.set_yticks(rows, [textwrap.fill(tip, 14) for tip in shares])
        axes.set(title=title, xlabel="Follows the tip", xlim=(-0.04, 1.04), ylim=(len(rows) - 0.5, -0.5))
        axes.xaxis.set_major_formatter(PercentFormatter(1, decimals=0))
        axes.grid(axis="x", color=GRID)
    save(figure, path)


def points_of(shares: Shares, agent: str) -> tuple[np.ndarray, np.ndarray]:
    """The rates, and how far their intervals reach below and above."""
    rates = np.array([row[agent].rate for row in shares.values()])
    return rates, abs(np.transpose([row[agent].ci95 for row in shares.values()]) - rates)


def save(figure: Figure, path: Path) -> None:
    for axes in figure.axes:
        axes.spines[["top", "right"]].set_visible(False)
    entries = figure.axes[0].get_legend_handles_labels()
    figure.legend(*entries, loc="outside lower center", ncols=len(STYLES), frameon=False)
    figure.savefig(path, dpi=120, metadata={"Software": None})


def main(games: int, seed: int, out: Path) -> None:
    out.mkdir(parents=True, exist_ok=True)
    print(f"Seed {seed}. Each share has its 95% interval.")
    fewer = max(games // 4, 1)  # For the long games: matches, and the five tables with manual calls.
    tips, eights = {}, {}
    for title, match, size in (("Matches", True, fewer), ("Single hands", False, games)):
        shares, _ = self_play(Options(match=match), size, seed + match, CRAZY_EIGHTS | EIGHTS_BY_RIVAL)
        tips[title], eights[title] = only(CRAZY_EIGHTS, shares), only(EIGHTS_BY_RIVAL, shares)
        played = f"Crazy Eights, {size:,} {title.lower()}"
        print_shares(f"{played}: eights spent by choice", "Rival's cards", eights[title])
        print_shares(f"{played}: tips followed", "Tip", tips[title])
    black_jack, _ = self_play(Options("black_jack"), games, seed, BLACK_JACK)
    print_shares(f"Black Jack, {games:,} games: tips followed", "Tip", black_jack)
    print_calls(fewer, seed)

    plot_eights(eights, out / "habits-eights.png")
    plot_tips({"Crazy Eights matches": tips["Matches"], "Black Jack": black_jack}, out / "habits-tips.png")
    print(f"\nThe plots are in {out}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=12_000, help="single hands of each game")
    parser.add_argument("--seed", type=int, default=3001)
    images = Path(__file__).parents[1] / "docs" / "images"
    parser.add_argument("--out", type=Path, default=images, help="the folder for the plots")
    main(**vars(parser.parse_args()))
