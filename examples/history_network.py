"""A network that reads the hand's history with a GRU, beside the observation.

    eights train --network examples/history_network.py:HistoryNetwork --single-hand --decisions 5000000

Without the GRU it is the supplied `mlp`, so the two together show what the history adds.
"""

import torch
from torch import nn

SEATS, ACTIONS, MOST_TAKEN = 6, 65, 8  # Action 64 is a penalty. Any further seats count as the sixth.


class HistoryNetwork(nn.Module):
    def __init__(self, observation_size, action_count, width=128, memory=24, events=12):
        """Of the 64 events that it is given, it reads the last `events`. Its time grows with that number."""
        super().__init__()
        self.events = events
        self.seat, self.action, self.taken = (
            nn.Embedding(1 + size, memory) for size in (SEATS, ACTIONS, 1 + MOST_TAKEN)
        )
        self.gru = nn.GRU(memory, memory, batch_first=True)
        self.seen, self.recalled = nn.Linear(observation_size, width), nn.Linear(memory, width, bias=False)
        self.hidden = nn.Sequential(nn.ReLU(), nn.Linear(width, width), nn.ReLU())
        self.logits, self.value = nn.Linear(width, action_count), nn.Linear(width, 1)

    def forward(self, observation, history):
        # The newest event is last. Padding is -1, so adding 1 gives it row 0 of each embedding.
        seat, action, taken = (history[:, -self.events :] + 1).unbind(2)
        seat, taken = seat.clamp(max=SEATS), taken.clamp(max=1 + MOST_TAKEN)
        events = self.seat(seat) + self.action(action) + self.taken(taken)
        _, memory = self.gru(events)
        hidden = self.hidden(self.seen(observation) + self.recalled(memory[0]))
        return self.logits(hidden), torch.sigmoid(self.value(hidden))
