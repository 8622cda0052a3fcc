"""Results in the form that the manual has them."""

from collections.abc import Iterable, Sequence
from typing import Any

from eights.arena import evaluate


def win_rate(agent: str, rival: str, games: int, seed: int, **table: Any) -> str:
    """With its 95% interval."""
    result = evaluate(agent, rival, games, seed=seed, workers=None, **table)
    low, high = result.ci95
    return f"{result.win_rate:.1%} ({100 * low:.1f}–{100 * high:.1f})"


def print_table(title: str, head: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    lines = [head, ["---"] * len(head), *([str(cell) for cell in row] for row in rows)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    print(f"\n{title}\n")
    for line in lines:
        print("|", " | ".join(map(str.ljust, line, widths)), "|", flush=True)
