"""The rules of both games: one table (`Game`), many (`Batch`), and what a seat knows (`observe`)."""

from .batch import Batch
from .features import FEATURES, OBSERVATION_SIZE
from .game import Game
from .illegal import IllegalMove
from .names import MOVES
from .rebuild import observe

__all__ = ["FEATURES", "MOVES", "OBSERVATION_SIZE", "Batch", "Game", "IllegalMove", "observe"]
