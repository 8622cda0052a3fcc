"""The plots of habits.py."""

import textwrap
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

if TYPE_CHECKING:
    from habits import Shares

STYLES: dict[str, dict] = {
    "champion": {"color": "#c2410c", "marker": "o", "markersize": 7, "zorder": 4},
    "tips": {"color": "#2166ac", "marker": "s", "markersize": 4},
    "greedy": {"color": "#1b7f5c", "marker": "^", "markersize": 5},
    "random": {"color": "#8a929c", "marker": "x", "markersize": 5},
}
OFFSETS = (-0.27, -0.09, 0.09, 0.27)  # So that agents who agree do not hide each other.
SIZE = (8, 3.2)
GRID = "#dde1e6"


def plot_eights(panels: "dict[str, Shares]", path: Path) -> None:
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


def plot_tips(panels: "dict[str, Shares]", path: Path) -> None:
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


def points_of(shares: "Shares", agent: str) -> tuple[np.ndarray, np.ndarray]:
    """The rates, and how far their intervals reach below and above."""
    rates = np.array([row[agent].rate for row in shares.values()])
    return rates, abs(np.transpose([row[agent].ci95 for row in shares.values()]) - rates)


def save(figure: Figure, path: Path) -> None:
    for axes in figure.axes:
        axes.spines[["top", "right"]].set_visible(False)
    entries = figure.axes[0].get_legend_handles_labels()
    figure.legend(*entries, loc="outside lower center", ncols=len(STYLES), frameon=False)
    figure.savefig(path, dpi=120, metadata={"Software": None})
