"""A bot that searches: it guesses the hidden cards, tries each move, and lets the champion judge the result.

Also try: eights eval examples/search_bot.py:SearchBot --vs greedy --single-hand --games 400
"""

import copy

import numpy as np

from eights.agents import load
from eights.arena import evaluate
from eights.engine import Batch, Game


class SearchBot:
    def __init__(self, guesses: int = 40, seed: int = 0) -> None:
        self.guesses, self.rng = guesses, np.random.default_rng(seed)
        self.player = load("champion")

    def act(self, view: dict) -> str:
        moves, seat = view["legal"], view["seat"]
        guessed = [Game.from_view(view, seed) for seed in self.rng.integers(2**32, size=self.guesses)]
        # Every move meets the same guesses, so that none is luckier than another.
        branches = [after(game, move) for move in moves for game in guessed]
        batch = Batch.from_games(branches)
        chances = np.full(batch.size, np.nan)
        while np.isnan(chances).any():
            logits, win_chance = self.player.advise_batch(batch)
            # A table is judged when it ends or the bot is to move again, whichever comes first.
            judged = np.isnan(chances) & (batch.over | (batch.turn == seat))
            chances[judged] = np.where(batch.over, batch.winner == seat, win_chance)[judged]
            batch.step(logits.argmax(axis=1))
        return moves[chances.reshape(len(moves), -1).mean(axis=1).argmax()]


def after(game: Game, move: str) -> Game:
    branch = copy.copy(game)
    branch.play(move)
    return branch


if __name__ == "__main__":
    print(evaluate(SearchBot(), "greedy", games=200, match=False, seed=1))
