"""Agents against each other, with statistics that can be trusted."""

from .duels.comparison import Comparison
from .duels.evaluation import compare, evaluate
from .duels.result import Result
from .failure import AgentFailure
from .ratings.bradley_terry import Rating
from .ratings.round_robin import tournament
from .ratings.standings import Standings
from .reviews.report import Review
from .reviews.reviewing import review
from .solving.exploiting import Exploitability, exploitability

__all__ = [
    "AgentFailure",
    "Comparison",
    "Exploitability",
    "Rating",
    "Result",
    "Review",
    "Standings",
    "compare",
    "evaluate",
    "exploitability",
    "review",
    "tournament",
]
