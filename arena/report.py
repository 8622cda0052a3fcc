"""A tournament as one HTML page that needs no other file. The page itself is `report.html`."""

from importlib.resources import files
from typing import Any

from jinja2 import Environment, StrictUndefined

_LEAST_REACH = 0.05  # Win rates that are all near the fair share stay pale.


def report_of(title: str, standings: dict[str, Any], failures: list[str]) -> str:
    """`standings` is what `tournament.json` holds."""
    results = {(result["agent"], result["vs"]): result for result in standings["results"]}
    fair_share = 1 / standings["table"]["players"]
    reach = max([_LEAST_REACH, *(abs(result["win_rate"] - fair_share) for result in results.values())])
    widest = max([1, *(abs(end) for rating in standings["ratings"] for end in rating["ci95"])])

    templates = Environment(autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True)
    templates.filters |= {
        "shown": format,
        "along_the_axis": lambda rating: f"{50 + 46 * rating / widest:.2f}%",
        "strength": lambda win_rate: f"{0.55 * abs(win_rate - fair_share) / reach:.2f}",
    }
    page = templates.from_string(files(__package__).joinpath("report.html").read_text("utf-8"))
    return page.render(standings, title=title, results=results, failures=failures, fair_share=fair_share)
