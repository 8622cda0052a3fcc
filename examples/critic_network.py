"""The card network, with a critic that sees all hands and a head that predicts the next seat's.

    eights train --network examples/critic_network.py:CriticNetwork --single-hand --decisions 1000000

Only `critic` and `extra_loss` are given the hidden cards, and neither is in the exported file.
"""

from card_network import CardNetwork
from torch import nn
from torch.nn.functional import binary_cross_entropy_with_logits

RIVALS = 5


class CriticNetwork(CardNetwork):
    def __init__(self, observation_size, action_count):
        super().__init__(observation_size, action_count)
        self.guess = nn.Linear(self.lay.in_features, 1)
        self.all_seeing = CardNetwork(observation_size, action_count, more_planes=RIVALS)

    def forward(self, observation, action_mask, history):
        cards, table = self.read(observation, action_mask, history)
        logits, chance_of_winning = self.answer(cards, table)
        return logits, chance_of_winning, self.guess(cards).flatten(1)

    def critic(self, observation, hands, action_mask, history):
        """The value from which the advantages are worked out."""
        rivals_hands = hands[:, 1:, :52].reshape(-1, RIVALS, 4, 13).unbind(1)
        _, table = self.all_seeing.read(observation, action_mask, history, *rivals_hands)
        return self.all_seeing.value(table).sigmoid()

    def extra_loss(self, batch):
        """It is logged under its name, beside PPO's own losses."""
        next_seat_holds = batch.hands[:, 1, :52].clamp(max=1)
        return {"rival_hand": binary_cross_entropy_with_logits(batch.extras[0], next_seat_holds)}
