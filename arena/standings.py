"""What a tournament found, and the folder that keeps it."""

import csv
import json
import os
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from .failure import AgentFailure
from .ratings import Rating
from .result import Result, describe_table, version_for

STANDINGS_FORMAT = "eights-tournament"

_FILES = ("tournament.json", "ratings.csv", "results.csv", "report.html")
_RATING_COLUMNS = ("agent", "rating", "ci95_low", "ci95_high")
_RESULT_COLUMNS = (
    *("agent", "vs", "games", "wins", "no_winner", "win_rate", "ci95_low", "ci95_high"),
    *("mean_points", "mean_points_against", "seed"),
)


@dataclass(frozen=True)
class Standings:
    agents: list[str]
    """Best first, with any that could not be rated last."""
    table: dict[str, Any]
    """The options of `Game`."""
    seed: int
    ratings: list[Rating]
    results: list[Result]
    """Each agent against each other. With two players, the two sides of a pairing are the same games."""
    failures: list[AgentFailure]

    @property
    def title(self) -> str:
        return f"{describe_table(self.table)}, seed {self.seed}"

    def result(self, agent: str, vs: str) -> Result | None:
        """How `agent` did against `vs`, if they played."""
        for result in self.results:
            if (result.agent, result.vs) == (agent, vs):
                return result
        return None

    def to_dict(self) -> dict[str, Any]:
        """Versioned JSON data."""
        return {
            "format": STANDINGS_FORMAT,
            "version": version_for(self.table),
            "agents": self.agents,
            "table": self.table,
            "seed": self.seed,
            "ratings": [{**asdict(rating), "ci95": list(rating.ci95)} for rating in self.ratings],
            "results": [result.to_dict() for result in self.results],
            "failures": [failure.to_dict() for failure in self.failures],
        }

    def save(self, folder: str | os.PathLike[str]) -> None:
        """Write `tournament.json`, `ratings.csv`, `results.csv` and `report.html`, over no earlier ones."""
        from .report import report_of  # Only a report needs Jinja.

        place = folder_for_standings(folder)
        place.mkdir(parents=True, exist_ok=True)
        data, ratings, results, report = (place / name for name in _FILES)
        stored = self.to_dict()
        data.write_text(json.dumps(stored, indent=1) + "\n", encoding="utf-8")
        _write_csv(ratings, _RATING_COLUMNS, stored["ratings"])
        _write_csv(results, _RESULT_COLUMNS, stored["results"])
        report.write_text(report_of(self.title, stored, list(map(str, self.failures))), encoding="utf-8")


def folder_for_standings(path: str | os.PathLike[str]) -> Path:
    folder = Path(path).expanduser()
    for name in _FILES:
        if (folder / name).exists():
            raise ValueError(f"{folder} already holds a {name}; name a new folder")
    nearest = next(place for place in (folder.absolute(), *folder.absolute().parents) if place.exists())
    if not nearest.is_dir() or not os.access(nearest, os.W_OK):
        raise ValueError(f"cannot write to {folder}: {nearest} is not a writable folder")
    return folder


def _write_csv(path: Path, columns: Sequence[str], entries: Iterable[dict[str, Any]]) -> None:
    rows = (entry | {"ci95_low": entry["ci95"][0], "ci95_high": entry["ci95"][1]} for entry in entries)
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([columns, *([_inert(row[name]) for name in columns] for row in rows)])


def _inert(cell: object) -> object:
    """A spreadsheet runs text that starts like a formula, unless an apostrophe comes first."""
    return f"'{cell}" if isinstance(cell, str) and cell.lstrip().startswith(tuple("=+-@")) else cell
