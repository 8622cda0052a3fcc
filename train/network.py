"""One network for every seat: it scores each legal move, and the chance of winning."""

from collections.abc import Mapping

import torch
from torch import Tensor, nn

from ..agents.encoder import Encoded, Shape
from ..engine import MOVES
from ..engine.rules.cards import DRAW, PASS

NEVER = -1000.0
"""The logit of a move that is legal but not to be played."""
RELUCTANCE = 3.0
"""Off the logits of `draw` and `pass` under house rules. Without it, self-play settles on hoarding cards."""


class Network(nn.Module):
    """A decision has about three legal moves, so scoring only those is cheap."""

    lean: Tensor

    def __init__(self, shape: Shape, width: int, move_width: int) -> None:
        super().__init__()
        self.shape = shape
        self.position = nn.Sequential(
            nn.Linear(sum(shape.position_blocks), width),
            nn.ReLU(inplace=True),
            nn.Linear(width, width),
            nn.ReLU(inplace=True),
        )
        self.value = nn.Linear(width, 1)
        self.context = nn.Linear(width, move_width)
        self.move = nn.Linear(sum(shape.move_blocks), move_width, bias=False)
        self.score = nn.Sequential(
            nn.ReLU(inplace=True),
            nn.Linear(move_width, move_width),
            nn.ReLU(inplace=True),
            nn.Linear(move_width, 1, bias=False),
        )
        self.lean = nn.Buffer(torch.zeros(len(MOVES)), persistent=False)  # Added to each action's logit.
        self.lean[[DRAW, PASS]] = -RELUCTANCE * shape.house

    def forward(self, encoded: Encoded) -> tuple[Tensor, Tensor]:
        """A logit for each move, and the log-odds of winning for each decision."""
        position = self.position(encoded.positions)
        moves = self.context(position).index_select(0, encoded.decision)
        logits = self.score(moves.addmm_(encoded.moves, self.move.weight.T)).squeeze(1)
        return logits + self.lean.index_select(0, encoded.action), self.value(position).squeeze(1)

    def start_from(self, weights: Mapping[str, Tensor], shape: Shape) -> None:
        """Take the weights of a network as wide. Features that it never read start with no effect."""
        inputs = {
            "position.0.weight": (shape.position_blocks, self.shape.position_blocks),
            "move.weight": (shape.move_blocks, self.shape.move_blocks),
        }
        refitted = {
            name: torch.cat(
                [
                    nn.functional.pad(block, (0, size - block.shape[1]))
                    for block, size in zip(weights[name].split(before, 1), now, strict=True)
                ],
                1,
            )
            for name, (before, now) in inputs.items()
        }
        self.load_state_dict({**weights, **refitted})


def log_softmax(logits: Tensor, encoded: Encoded) -> Tensor:
    """Over each decision's own moves, which differ in number."""
    zeros = logits.new_zeros(len(encoded.positions))
    with torch.no_grad():
        largest = zeros.scatter_reduce(0, encoded.decision, logits, "amax", include_self=False)
    shifted = logits - largest.gather(0, encoded.decision)
    totals = zeros.scatter_add(0, encoded.decision, shifted.exp())
    return shifted - totals.log().gather(0, encoded.decision)


def sample(chances: Tensor, encoded: Encoded, generator: torch.Generator) -> Tensor:
    """For each decision, the row of one of its moves."""
    counts = encoded.decision.new_zeros(len(encoded.positions))
    counts.scatter_add_(0, encoded.decision, torch.ones_like(encoded.decision))
    last = counts.cumsum(0) - 1
    running = chances.cumsum(0, dtype=torch.float64)
    darts = running[last] - torch.rand(len(last), generator=generator, device=last.device)
    return torch.searchsorted(running, darts).clamp(last - counts + 1, last)
