"""What a tournament found, and the folder that keeps it."""

import csv
import io
import json
import os
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import ExitStack
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from ..duels.result import Result, caution_for, describe_table, share_cut_short, what_that_means
from ..failure import AgentFailure
from ..printing import Printed
from .bradley_terry import Rating

STANDINGS_FORMAT, STANDINGS_VERSION = "eights-tournament", 2

_FILES = ("tournament.json", "ratings.csv", "results.csv", "report.html")
_RATING_COLUMNS = ("agent", "rating", "ci95_low", "ci95_high")
_RESULT_COLUMNS = (
    *("agent", "vs", "games", "wins", "no_winner", "win_rate", "ci95_low", "ci95_high"),
    *("mean_points", "mean_points_against", "seed"),
    *("went_out", "blocked", "capped", "mean_moves", "forfeits", "forfeits_against"),
)
_PAIRINGS_NOTED = 3


@dataclass(frozen=True)
class Standings(Printed):
    """The ratings and results of a tournament. `tournament` returns it, and it prints well."""

    agents: list[str]
    """The names, best first, with any that could not be rated last."""
    table: dict[str, Any]
    """The options of `Game`."""
    seed: int
    """Repeats the tournament."""
    ratings: list[Rating]
    """Best first. An agent is rated if any of its games had a winner."""
    results: list[Result]
    """Each agent against each other. With two players, the two sides of a pairing are the same games."""
    failures: list[AgentFailure]
    """One for each agent that dropped out."""

    @property
    def title(self) -> str:
        """The game, the rules and the seed, in one line."""
        return f"{describe_table(self.table)}, seed {self.seed}"

    def result(self, agent: str, vs: str) -> Result | None:
        """Return the `Result` of the agent named `agent` against `vs`, or None if they did not play."""
        for result in self.results:
            if (result.agent, result.vs) == (agent, vs):
                return result
        return None

    def to_dict(self) -> dict[str, Any]:
        """Return JSON data with a `format` and a `version`, as `tournament.json` holds."""
        return {
            "format": STANDINGS_FORMAT,
            "version": STANDINGS_VERSION,
            "agents": self.agents,
            "table": self.table,
            "seed": self.seed,
            "ratings": [{**asdict(rating), "ci95": list(rating.ci95)} for rating in self.ratings],
            "results": [result.to_dict() for result in self.results],
            "failures": [failure.to_dict() for failure in self.failures],
        }

    def save(self, folder: str | os.PathLike[str]) -> None:
        """Write `tournament.json`, `ratings.csv`, `results.csv` and `report.html` into `folder`.

        The folder is made if need be. If it already holds one of them, this raises `ValueError`. If one
        cannot be written, it raises `OSError` and leaves none.
        """
        from .report import report_of  # Only a report needs Jinja.

        place, stored = folder_for_standings(folder), self.to_dict()
        texts = (
            json.dumps(stored, indent=1) + "\n",
            _as_csv(_RATING_COLUMNS, stored["ratings"]),
            _as_csv(_RESULT_COLUMNS, (result | result["hands"] for result in stored["results"])),
            report_of(self.title, stored, list(map(str, self.failures)), notes_on(self)),
        )
        _write_all(place, dict(zip(_FILES, texts, strict=True)))

    def __str__(self) -> str:
        dropped = (f"{failure.agent} dropped out: it {failure.problem}" for failure in self.failures)
        return "\n".join([self.title, "", _as_table(self), *notes_on(self), *dropped]).rstrip()


def notes_on(standings: Standings) -> list[str]:
    """What the win rates do not show: strange rules, forfeits, and the most capped or blocked hands."""
    pairings, place = standings.results, standings.agents.index
    if standings.table["players"] == 2:  # The two sides of a pairing are the same games.
        pairings = [result for result in pairings if place(result.agent) < place(result.vs)]
    forfeits: Counter[str] = Counter()
    for result in pairings:
        forfeits.update({result.agent: result.forfeits, result.vs: result.forfeits_against})
    notes = list(dict.fromkeys(note for result in pairings for note in result.notes))
    notes += [
        f"{agent} forfeited {count:,} of its games." for agent, count in forfeits.most_common() if count
    ]

    noted = sorted(filter(caution_for, pairings), key=lambda result: -share_cut_short(result.hands))
    notes += [
        f"With {each.agent} against {each.vs}, {caution_for(each)}." for each in noted[:_PAIRINGS_NOTED]
    ]
    if len(noted) > _PAIRINGS_NOTED:
        notes.append(f"In all, {len(noted)} of the {len(pairings)} pairings had many such hands.")
    if noted:
        notes.append(what_that_means(standings.table))
    return notes


def folder_for_standings(path: str | os.PathLike[str]) -> Path:
    folder = Path(path).expanduser()
    for name in _FILES:
        if (folder / name).exists():
            raise ValueError(f"{folder} already holds a {name}; name a new folder")
    nearest = next(place for place in (folder.absolute(), *folder.absolute().parents) if place.exists())
    if not nearest.is_dir() or not os.access(nearest, os.W_OK):
        raise ValueError(f"cannot write to {folder}: {nearest} is not a writable folder")
    return folder


def _write_all(folder: Path, texts: dict[str, str]) -> None:
    """Or, if that fails or is interrupted, nothing."""
    with ExitStack() as undo:
        for new in [each for each in reversed([folder, *folder.parents]) if not each.exists()]:
            new.mkdir()
            undo.callback(new.rmdir)
        for name, text in texts.items():
            try:
                with (folder / name).open("x", encoding="utf-8", newline="") as file:
                    undo.callback((folder / name).unlink)
                    file.write(text)
            except OSError as error:
                raise OSError(f"cannot write {folder / name}: {error.strerror}; nothing was saved") from error
        undo.pop_all()


def _as_table(standings: Standings) -> str:
    from rich.console import Console
    from rich.table import Column, Table

    places = range(1, len(standings.agents) + 1)
    headings = ("Rating", "95% interval", *(f"vs {place}" for place in places))
    table = Table(
        "", "Agent", *(Column(text, justify="right") for text in headings), box=None, pad_edge=False
    )
    rated = {
        each.agent: (f"{each.rating:+.0f}", "{:+.0f} to {:+.0f}".format(*each.ci95))
        for each in standings.ratings
    }
    for place, agent in zip(places, standings.agents, strict=True):
        results = (standings.result(agent, vs) for vs in standings.agents)
        rates = (f"{result.win_rate:.1%}" if result else "-" for result in results)
        table.add_row(str(place), agent, *rated.get(agent, ("-", "-")), *rates)
    # Wide enough that no figure is cut short, and with names taken as plain text.
    console = Console(width=10_000, markup=False, emoji=False, highlight=False)
    with console.capture() as captured:
        console.print(table)
    return captured.get()


def _as_csv(columns: Sequence[str], entries: Iterable[dict[str, Any]]) -> str:
    rows = (entry | {"ci95_low": entry["ci95"][0], "ci95_high": entry["ci95"][1]} for entry in entries)
    text = io.StringIO()
    csv.writer(text).writerows([columns, *([_inert(row[name]) for name in columns] for row in rows)])
    return text.getvalue()


def _inert(cell: object) -> object:
    """A spreadsheet runs text that starts like a formula, unless an apostrophe comes first."""
    return f"'{cell}" if isinstance(cell, str) and cell.lstrip().startswith(tuple("=+-@")) else cell
