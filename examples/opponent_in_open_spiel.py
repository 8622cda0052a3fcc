"""The champion against OpenSpiel's random bot, in OpenSpiel's own crazy_eights."""

import numpy as np
import pyspiel
from open_spiel.python.algorithms.evaluate_bots import evaluate_bots

from eights.frontends.open_spiel import EightsBot, view_of

HANDS = 50
game = pyspiel.load_game("crazy_eights(players=2)")
bots = [EightsBot("champion"), pyspiel.make_uniform_random_bot(1, 1)]
dealer = np.random.default_rng(1)

wins = 0
for _ in range(HANDS):
    state = game.new_initial_state()
    evaluate_bots(state, bots, dealer)
    wins += not view_of(state, 0)["hand"]  # OpenSpiel's returns miscount the number cards.
print(f"The champion went out in {wins} of {HANDS} hands")
