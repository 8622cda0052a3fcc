"""Two agents on the same deals against a third, so that the luck which they share cancels."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from ..printing import Printed
from .result import Result, describe_table, how_it_went
from .tally import CONFIDENCE, totals

COMPARISON_FORMAT = "eights-comparison"
COMPARISON_VERSION = 1

Leads = Mapping[tuple[int, int], int]
"""How many deals gave each pair of (games, A's wins less B's)."""


@dataclass(frozen=True)
class Comparison(Printed):
    """How two agents did on the same deals against a third. `compare` returns it, and it prints well."""

    a: Result
    """What `evaluate` gives for the first agent with the same seed."""
    b: Result
    """The same for the second agent."""
    difference: float
    """A's win rate less B's."""
    ci95: tuple[float, float]
    """The 95% interval of `difference`."""

    @property
    def games(self) -> int:
        """The number of games that each of the two played."""
        return self.a.games

    def to_dict(self) -> dict[str, Any]:
        """Return JSON data with a `format` and a `version`, as `eights compare --json` prints."""
        return {
            "format": COMPARISON_FORMAT,
            "version": COMPARISON_VERSION,
            "a": self.a.to_dict(),
            "b": self.b.to_dict(),
            "games": self.games,
            "difference": self.difference,
            "ci95": list(self.ci95),
        }

    def __str__(self) -> str:
        a, b, (low, high) = self.a, self.b, self.ci95
        better = a if low > 0 else b if high < 0 else None
        lines = [f"The same deals against {a.vs}: {describe_table(a.table)}, seed {a.seed}"]
        for each in (a, b):
            lines.append(f"{each.agent} won {each.wins:,} of {each.games:,}: {each.win_rate:.2%}")
            lines += [f"  {line}" for line in how_it_went(each)]
        interval = f"95% interval {100 * low:+.2f} to {100 * high:+.2f}"
        lines.append(f"difference: {100 * self.difference:+.2f} points ({interval})")
        lines.append(f"{better.agent} does better." if better else "These games do not tell them apart.")
        return "\n".join(lines)


def difference_interval(leads: Leads) -> tuple[float, float]:
    """Student's interval, with the variance measured between deals.

    The variance counts one more deal won by each side, as Bonett and Price's does for paired proportions.
    So agents that have seldom or never differed still leave doubt.
    """
    from scipy.special import stdtrit

    games, lead = totals(leads)
    if not games:
        return -1.0, 1.0
    difference, deals = lead / games, sum(leads.values())
    squares = 2 + sum(times * (own - size * difference) ** 2 for (size, own), times in leads.items())
    margin = float(stdtrit(max(deals - 1, 1), (1 + CONFIDENCE) / 2)) * math.sqrt(squares) / games
    return max(difference - margin, -1.0), min(difference + margin, 1.0)
