"""Agents against each other, with statistics that can be trusted."""

from .comparison import Comparison
from .evaluation import compare, evaluate
from .failure import AgentFailure
from .ratings import Rating
from .result import Result
from .round_robin import tournament
from .standings import Standings

__all__ = ["AgentFailure", "Comparison", "Rating", "Result", "Standings", "compare", "evaluate", "tournament"]
