"""Agents against each other, with statistics that can be trusted."""

from .evaluation import evaluate
from .failure import AgentFailure
from .result import Result

__all__ = ["AgentFailure", "Result", "evaluate"]
