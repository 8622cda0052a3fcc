"""Agents against each other, with statistics that can be trusted."""

from .evaluation import evaluate
from .failure import AgentFailure
from .ratings import Rating
from .result import Result
from .round_robin import tournament
from .standings import Standings

__all__ = ["AgentFailure", "Rating", "Result", "Standings", "evaluate", "tournament"]
