"""One network for every seat: it scores each legal move, and the chance of winning."""

import torch
from torch import Tensor, nn

from ..engine import OBSERVATION_SIZE
from ..engine.rules.cards import CALL_CARDS
from ..engine.rules.options import ACTION_COUNTS
from .encoder import Encoded, Encoder
from .exporting import ILLEGAL_LOGIT

NEVER = -1000.0
"""The logit of a move that is legal but not to be played."""


class Network(nn.Module):
    """A decision has about three legal moves, so scoring only those is cheap."""

    def __init__(self, game: str, width: int, move_width: int, promises: bool = False) -> None:
        super().__init__()
        self.game = game
        # "Cards" gains only its penalty. Self-play learns to hoard cards by it, and games stop ending.
        self.shuns_promises = game == "black_jack" and not promises
        self.encoder = Encoder(game)
        sample = self.encoder(
            torch.zeros(1, OBSERVATION_SIZE), torch.ones(1, ACTION_COUNTS[game], dtype=torch.bool)
        )
        self.position = nn.Sequential(
            nn.Linear(sample.positions.shape[1], width),
            nn.ReLU(inplace=True),
            nn.Linear(width, width),
            nn.ReLU(inplace=True),
        )
        self.value = nn.Linear(width, 1)
        self.context = nn.Linear(width, move_width)
        self.move = nn.Linear(sample.moves.shape[1], move_width, bias=False)
        self.score = nn.Sequential(
            nn.ReLU(inplace=True),
            nn.Linear(move_width, move_width),
            nn.ReLU(inplace=True),
            nn.Linear(move_width, 1, bias=False),
        )

    def forward(self, encoded: Encoded) -> tuple[Tensor, Tensor]:
        """A logit for each move, and the log-odds of winning for each decision."""
        position = self.position(encoded.positions)
        moves = self.move(encoded.moves).add_(self.context(position).index_select(0, encoded.decision))
        logits = self.score(moves).squeeze(1)
        if self.shuns_promises:
            logits = logits.masked_fill(encoded.action == CALL_CARDS, NEVER)
        return logits, self.value(position).squeeze(1)


class Opponent(nn.Module):
    """A `Network` with the inputs and outputs of an exported file."""

    def __init__(self, network: Network) -> None:
        super().__init__()
        self.network = network

    def forward(self, observation: Tensor, action_mask: Tensor) -> tuple[Tensor, Tensor]:
        encoded = self.network.encoder(observation, action_mask)
        logits, log_odds = self.network(encoded)
        places = encoded.decision * action_mask.shape[1] + encoded.action
        all_illegal = torch.full_like(action_mask, ILLEGAL_LOGIT, dtype=logits.dtype).flatten()
        return all_illegal.scatter(0, places, logits).view_as(action_mask), log_odds.sigmoid()
