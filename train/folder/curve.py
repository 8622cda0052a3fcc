"""The learning curve: its points, and its two files."""

import io
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from pydantic import BaseModel

from ...agents import Agent, LearnedAgent
from ...arena.duels.evaluation import spot_check
from ...engine.rules.options import Options
from ..files import write_atomically

CURVE_SEED = 2**40  # The same deals at every point, and not ones that a user would type.


class CurvePoint(BaseModel):
    decisions: int
    seconds: float
    games: int
    win_rate: float
    ci95: tuple[float, float]
    mark: int | None = None
    """Under a budget of decisions, the count at which it fell due. A rollout ends a little after that."""


def measured(
    agent: LearnedAgent, rival: Agent | str, games: int, table: Options, decisions: int, seconds: float
) -> CurvePoint:
    result = spot_check(agent, rival, games, table, CURVE_SEED)
    return CurvePoint(
        decisions=decisions, seconds=seconds, games=result.games, win_rate=result.win_rate, ci95=result.ci95
    )


def write_curve(folder: Path, curve: Sequence[CurvePoint]) -> None:
    lines = ["decisions,decisions_made,seconds,games,win_rate,ci95_low,ci95_high"]
    for point in curve:
        counts = f"{point.mark or point.decisions},{point.decisions},{point.seconds:.1f},{point.games}"
        lines.append(",".join([counts, *(f"{rate:.4f}" for rate in (point.win_rate, *point.ci95))]))
    write_atomically(folder / "curve.csv", "".join(f"{line}\n" for line in lines).encode())


def draw_curve(folder: Path, curve: Sequence[CurvePoint], table: Options, rival: str) -> None:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(7, 4), layout="constrained")
    axes = figure.add_subplot(xlabel="million decisions", ylabel="win rate, with its 95% interval")
    millions = [point.decisions / 1e6 for point in curve]
    axes.plot(millions, [point.win_rate for point in curve], marker="o", markersize=3)
    axes.fill_between(millions, *np.transpose([point.ci95 for point in curve]), alpha=0.2)
    axes.axhline(1 / table.players, color="grey", linestyle=":", label="fair share")
    what = f"{table.game}, {table.players} players{', match' if table.match else ''}"
    what += "" if table.rules is None else ", house rules"
    axes.set_title(f"{what}, against {rival}", parse_math=False)
    axes.yaxis.set_major_formatter(lambda rate, _: f"{100 * rate:g}%")
    axes.legend(loc="lower right")
    picture = io.BytesIO()
    figure.savefig(picture, format="png", dpi=120)
    write_atomically(folder / "learning_curve.png", picture.getvalue())
