"""The trainer of `master`'s belief."""

import math
import random

import numpy as np
import torch

from eights.agents.search.belief import _shipped
from eights.train import belief


def gain(network, examples):
    with torch.no_grad():
        found = belief.cross_entropy(network, examples, np.arange(len(examples.hands))).item()
    return math.log(1 + belief.GUESSES) - found


def test_a_short_run_learns_and_the_shipped_belief_knows_more(tmp_path):
    belief.main(tmp_path / "belief.npz", hands=2000, epochs=6)
    unseen, gains = belief.examples(1500, random.Random(99)), []
    for weights in (dict(np.load(tmp_path / "belief.npz")), _shipped()):
        network = belief.new_network()
        network.load_state_dict({name: torch.tensor(weights[name]) for name in network.state_dict()})
        gains.append(gain(network, unseen))
    assert 0.05 < gains[0] < gains[1]
