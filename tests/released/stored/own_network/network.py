"""The user's network that this run trained."""

import torch
from torch import nn


class Network(nn.Module):
    def __init__(self, observation_size, action_count):
        super().__init__()
        self.event = nn.Embedding(66, 4)
        self.gru = nn.GRU(4, 4, batch_first=True)
        self.seen = nn.Linear(observation_size, 4)
        self.logits, self.value = nn.Linear(4, action_count), nn.Linear(4, 1)

    def forward(self, observation, history):
        _, memory = self.gru(self.event(history[:, -6:, 1] + 1))
        hidden = torch.tanh(self.seen(observation) + memory[0])
        return self.logits(hidden), torch.sigmoid(self.value(hidden))
