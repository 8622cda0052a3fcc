"""A tournament as one HTML page that needs no other file. The page itself is `report.html`."""

import re
from importlib.resources import files
from typing import Any

from jinja2 import Environment, StrictUndefined
from markupsafe import Markup

from ...engine.rules.variants import variant_of
from ..duels.result import MANY, Hands, share_cut_short

_LEAST_REACH = 0.05  # Win rates that are all near the fair share stay pale.
_LETTERS_ACROSS = 100  # Of names side by side, on a laptop's screen.
_LETTERS_IN_A_NAME = 28  # On one line.


def report_of(title: str, standings: dict[str, Any], failures: list[str], notes: list[str]) -> str:
    """`standings` is what `tournament.json` holds."""
    results = {(result["agent"], result["vs"]): result for result in standings["results"]}
    fair_share = 1 / standings["table"]["players"]
    reach = max([_LEAST_REACH, *(abs(result["win_rate"] - fair_share) for result in results.values())])
    widest = max([1, *(abs(end) for rating in standings["ratings"] for end in rating["ci95"])])
    # Where the names do not fit across the heat map, its columns are headed by the rows' numbers.
    names_fit = max(map(len, standings["agents"])) * (len(standings["agents"]) + 1) <= _LETTERS_ACROSS

    templates = Environment(autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True)
    templates.filters |= {
        "shown": format,
        "along_the_axis": lambda rating: f"{50 + 46 * rating / widest:.2f}%",
        "strength": lambda win_rate: f"{0.55 * abs(win_rate - fair_share) / reach:.2f}",
        "breakable": _breakable,
    }
    templates.tests["cut_short"] = lambda hands: share_cut_short(Hands(**hands)) >= MANY
    page = templates.from_string(files(__package__).joinpath("report.html").read_text("utf-8"))
    return page.render(
        standings,
        title=title,
        results=results,
        failures=failures,
        notes=notes,
        fair_share=fair_share,
        names_fit=names_fit,
        has_points=variant_of(standings["table"]["game"]).is_scored,
    )


def _breakable(name: str) -> Markup:
    """A long path may take several lines, and then breaks between its folders."""
    parts = re.split(r"(?<=[/\\])", name) if len(name) > _LETTERS_IN_A_NAME else [name]
    return Markup("<wbr>").join(parts)
