"""Agents to play against: simple bots, searchers and learned opponents. `load` makes any of them."""

from .base import Agent, BuiltInAgent
from .loading import NAMES, load
from .networks.learned import Advice, LearnedAgent
from .networks.levels import LEVELS

__all__ = ["LEVELS", "NAMES", "Advice", "Agent", "BuiltInAgent", "LearnedAgent", "load"]
