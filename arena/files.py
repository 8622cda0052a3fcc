"""A tournament's folder."""

import csv
import json
import os
from collections.abc import Iterable, Sequence
from pathlib import Path

from .standings import Standings

_FILES = ("tournament.json", "ratings.csv", "results.csv", "report.html")
_RESULT_COLUMNS = (
    *("agent", "vs", "games", "wins", "no_winner", "win_rate", "ci95_low", "ci95_high"),
    *("mean_points", "mean_points_against", "seed"),
)


def folder_for_standings(path: str | os.PathLike[str]) -> Path:
    folder = Path(path).expanduser()
    for name in _FILES:
        if (folder / name).exists():
            raise ValueError(f"{folder} already holds a {name}; name a new folder")
    nearest = next(place for place in (folder.absolute(), *folder.absolute().parents) if place.exists())
    if not nearest.is_dir() or not os.access(nearest, os.W_OK):
        raise ValueError(f"cannot write to {folder}: {nearest} is not a writable folder")
    return folder


def save(standings: Standings, path: str | os.PathLike[str]) -> None:
    from .report import report_of

    folder = folder_for_standings(path)
    folder.mkdir(parents=True, exist_ok=True)
    data, ratings, results, report = (folder / name for name in _FILES)
    data.write_text(json.dumps(standings.to_dict(), indent=1) + "\n", encoding="utf-8")
    rated = [(rating.agent, rating.rating, *rating.ci95) for rating in standings.ratings]
    _write_csv(ratings, ("agent", "rating", "ci95_low", "ci95_high"), rated)
    rows = [{**vars(each), "ci95_low": each.ci95[0], "ci95_high": each.ci95[1]} for each in standings.results]
    _write_csv(results, _RESULT_COLUMNS, ([row[column] for column in _RESULT_COLUMNS] for row in rows))
    report.write_text(report_of(standings), encoding="utf-8")


def _write_csv(path: Path, columns: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([columns, *([_inert(cell) for cell in row] for row in rows)])


def _inert(cell: object) -> object:
    """A spreadsheet runs text that starts like a formula, unless an apostrophe comes first."""
    return f"'{cell}" if isinstance(cell, str) and cell.lstrip().startswith(tuple("=+-@")) else cell
