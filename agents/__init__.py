"""Opponents: baseline bots, search and learned networks, all from `load`."""

from .base import Agent, BuiltInAgent
from .learned import Advice, LearnedAgent
from .levels import LEVELS
from .loading import NAMES, load

__all__ = ["LEVELS", "NAMES", "Advice", "Agent", "BuiltInAgent", "LearnedAgent", "load"]
