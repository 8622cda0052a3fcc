"""The rules of the games: one table (`Game`), many (`Batch`), and what a seat knows (`observe`)."""

from .batch import Batch
from .description import describe
from .game import Game
from .knowledge.layout import FEATURES, FURTHER_FEATURES, HOUSE_FEATURES, OBSERVATION_SIZE
from .knowledge.memory import Memory
from .knowledge.replay import history_of, observe
from .rules.illegal import IllegalMove
from .rules.names import MOVES
from .rules.spread import random_rules
from .rules.variants import moves_of

__all__ = [
    "FEATURES",
    "FURTHER_FEATURES",
    "HOUSE_FEATURES",
    "MOVES",
    "OBSERVATION_SIZE",
    "Batch",
    "Game",
    "IllegalMove",
    "Memory",
    "describe",
    "history_of",
    "moves_of",
    "observe",
    "random_rules",
]
