"""The champion's win rate away from home: from views that lack keys, and in OpenSpiel's own game.

Two players and single hands. Each deal is played from both seats, and the interval allows for that.
"""

import argparse
import random
from collections import Counter
from typing import Any

import pyspiel
from measure import win_rate, with_interval

from eights.agents import load
from eights.arena.duels.tally import interval, totals
from eights.frontends.open_spiel import EightsBot, view_of

REQUIRED = ("game", "seat", "hand", "hand_sizes", "top", "suit", "legal")


class Shown:
    """An agent that gets only the required keys, and `more`."""

    def __init__(self, agent: str, *more: str) -> None:
        self._agent, self._keys = load(agent), (*REQUIRED, *more)

    def act(self, view: dict[str, Any]) -> str:
        return self._agent.act({key: view[key] for key in self._keys})


def at_our_table(what: str, agent: str | Shown, hands: int, seed: int) -> None:
    print(f"  {what}:", win_rate(agent, "greedy", hands, seed, match=False))


def in_open_spiel(agent: str, rivals: list[pyspiel.Bot], hands: int, seed: int) -> None:
    """OpenSpiel's returns miscount number cards, so a win is going out, and a hand cut short is none."""
    game, bot, seeds = pyspiel.load_game("crazy_eights(players=2)"), EightsBot(agent), random.Random(seed)
    deals: Counter[tuple[int, int]] = Counter()
    cut_short = 0
    for _ in range(hands // 2):
        deal, wins = seeds.getrandbits(31), 0
        for seat in range(2):
            state = play(game, [rivals[0], bot] if seat else [bot, rivals[1]], deal)
            sizes = view_of(state, seat)["hand_sizes"]
            wins += sizes[seat] == 0
            cut_short += all(sizes)
        deals[2, wins] += 1
    played, wins = totals(deals)
    print("  went out first:", with_interval(wins / played, interval(deals)))
    print(f"  nobody went out: {cut_short / played:.1%}")


def play(game: pyspiel.Game, bots: list[pyspiel.Bot], deal: int) -> pyspiel.State:
    state, dealer = game.new_initial_state(), random.Random(deal)
    while not state.is_terminal():
        legal = state.legal_actions()  # With one pack, chance's outcomes are equally likely.
        unchosen = state.is_chance_node() or len(legal) == 1
        state.apply_action(dealer.choice(legal) if unchosen else bots[state.current_player()].step(state))
    return state


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--agent", default="champion", help="a name or an .onnx file")
    parser.add_argument("--hands", type=int, default=500, help="for each figure")
    parser.add_argument("--seed", type=int, default=7001)
    parser.add_argument("--only", choices=["keys", "open-spiel"])
    given = parser.parse_args()

    print(f"{given.agent}, {given.hands:,} hands for each figure")
    if given.only != "open-spiel":
        print("Against greedy, at our table")
        at_our_table("every key", given.agent, given.hands, given.seed)
        at_our_table("history and starter", Shown(given.agent, "history", "starter"), given.hands, given.seed)
        at_our_table("seven keys", Shown(given.agent), given.hands, given.seed)
    if given.only != "keys":
        print("Against greedy, in OpenSpiel's crazy_eights(players=2)")
        in_open_spiel(given.agent, [EightsBot("greedy", given.seed)] * 2, given.hands, given.seed)
        print("Against OpenSpiel's uniform random bot, there")
        rivals = [pyspiel.make_uniform_random_bot(seat, given.seed + seat) for seat in range(2)]
        in_open_spiel(given.agent, rivals, given.hands, given.seed)


if __name__ == "__main__":
    main()
