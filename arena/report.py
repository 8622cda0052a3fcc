"""A tournament as one HTML page that needs no other file."""

import io
import warnings
from collections.abc import Sequence
from html import escape
from string import Template

from matplotlib import colormaps, rc_context
from matplotlib.colors import Normalize, to_hex
from matplotlib.figure import Figure

from .ratings import Rating
from .result import Result
from .standings import Standings

_LONGEST_LABEL = 40
_PAGE = Template("""<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Eights tournament: $title</title>
<style>
body { font: 16px/1.5 system-ui, sans-serif; color: #1b1f24; background: #fff; max-width: 56rem;
  margin: 2rem auto; padding: 0 1rem }
h1 { margin-bottom: 0 } h2 { margin: 2rem 0 0 } p { margin-top: .25rem; color: #4a525c }
svg { max-width: 100%; height: auto }
.wide { overflow-x: auto }
table { border-collapse: collapse; font-variant-numeric: tabular-nums }
th, td { padding: .4rem .8rem; text-align: right; border-bottom: 1px solid #dde1e6 }
th { max-width: 14rem; overflow-wrap: break-word } th:first-child { text-align: left }
.pairings tr > :nth-child(2) { text-align: left }
.heat :is(td, thead th + th) { text-align: center; padding: .4rem } .heat td { border: 2px solid #fff }
.heat small { display: block; font-size: .75rem; white-space: nowrap; min-width: 5rem }
.failure { border-left: 4px solid #b3261e; padding-left: .8rem; overflow-wrap: anywhere }
</style>
<h1>Eights tournament</h1>
<p>$title</p>
$failures
<h2>Ratings</h2>
<p>Bradley-Terry ratings with 95% intervals. They average 0, and a gap of 400 is odds of ten to one.</p>
$plot
<div class="wide"><table>$ratings</table></div>
<h2>Win rates</h2>
<p>The row's agent in one seat against the column's in all the others, with 95% intervals.
Blue is above the fair share of $fair_share, and red below it.</p>
<div class="wide"><table class="heat">$heat_map</table></div>
<h2>Pairings</h2>
<p>Each deal is played with the seats rotated, and intervals are measured between deals.</p>
<div class="wide"><table class="pairings">$pairings</table></div>
</html>
""")


def report_of(standings: Standings) -> str:
    ratings = [
        (each.agent, f"{each.rating:+.0f}", "{:+.0f} to {:+.0f}".format(*each.ci95))
        for each in standings.ratings
    ]
    return _PAGE.substitute(
        title=escape(standings.title),
        failures="".join(f'<p class="failure">{escape(str(failure))}</p>' for failure in standings.failures),
        plot=_ratings_plot(standings.ratings) if standings.ratings else "<p>No game had a winner.</p>",
        ratings=_table(("Agent", "Rating", "95% interval"), ratings),
        fair_share=f"{1 / standings.table['players']:.1%}",
        heat_map=_heat_map(standings),
        pairings=_pairings(standings.results),
    )


def _ratings_plot(ratings: list[Rating]) -> str:
    figure = Figure(figsize=(8, 0.8 + 0.4 * len(ratings)), layout="constrained")
    axes = figure.subplots()
    places = range(len(ratings))
    margins = [each.ci95[1] - each.rating for each in ratings]
    axes.errorbar(
        [each.rating for each in ratings], places, xerr=margins, fmt="o", capsize=4, color="#2166ac"
    )
    axes.set_yticks(places, [_shortened(each.agent) for each in ratings], parse_math=False)
    axes.set(xlabel="Rating", ylim=(len(ratings) - 0.5, -0.5))
    axes.grid(color="#e6e9ed")
    axes.spines[["top", "right"]].set_visible(False)
    drawing = io.StringIO()
    with rc_context({"svg.fonttype": "none", "svg.hashsalt": "eights"}), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph")  # The browser draws the text, in fonts of its own.
        figure.savefig(drawing, format="svg", metadata=dict.fromkeys(("Creator", "Date", "Format", "Type")))
    return '<svg role="img" aria-label="Plot of the ratings"' + drawing.getvalue().partition("<svg")[2]


def _shortened(name: str) -> str:
    """The end of a long path is what tells it from the others."""
    return name if len(name) <= _LONGEST_LABEL else "…" + name[1 - _LONGEST_LABEL :]


def _heat_map(standings: Standings) -> str:
    reach = max([0.05, *(abs(result.win_rate - result.fair_share) for result in standings.results)])
    scale = Normalize(-1.8 * reach, 1.8 * reach)  # Only the pale middle of the map: dark text stays legible.

    def cell(result: Result | None) -> str:
        if result is None:
            return "<td></td>"
        colour = to_hex(colormaps["RdBu"](scale(result.win_rate - result.fair_share)))
        interval = f"{100 * result.ci95[0]:.1f}–{result.ci95[1]:.1%}"
        return f'<td style="background: {colour}">{result.win_rate:.1%}<small>{interval}</small></td>'

    rows = (
        _row(agent, "".join(cell(standings.result(agent, vs)) for vs in standings.agents))
        for agent in standings.agents
    )
    return _head(("Agent", *standings.agents)) + "".join(rows)


def _pairings(results: list[Result]) -> str:
    has_points = any(result.mean_points is not None for result in results)
    columns = ("Agent", "Against", "Games", "Wins", "No winner", *(["Mean points"] if has_points else []))
    rows = [
        (each.agent, each.vs, f"{each.games:,}", f"{each.wins:,}", f"{each.no_winner:,}")
        + ((f"{each.mean_points:.1f}",) if has_points else ())
        for each in results
    ]
    return _table(columns, rows)


def _table(columns: tuple[str, ...], rows: Sequence[tuple[str, ...]]) -> str:
    body = (_row(name, "".join(f"<td>{escape(text)}</td>" for text in texts)) for name, *texts in rows)
    return _head(columns) + "".join(body)


def _head(columns: tuple[str, ...]) -> str:
    return (
        "<thead><tr>" + "".join(f'<th scope="col">{escape(name)}</th>' for name in columns) + "</tr></thead>"
    )


def _row(name: str, cells: str) -> str:
    return f'\n<tr><th scope="row">{escape(name)}</th>{cells}</tr>'
