"""Opponents: baseline bots, search and learned networks, all from `load`."""

from .base import Agent, BuiltInAgent
from .learned import Advice, LearnedAgent
from .loading import LEVELS, NAMES, load

__all__ = ["LEVELS", "NAMES", "Advice", "Agent", "BuiltInAgent", "LearnedAgent", "load"]
