"""The champion as the computer player of a Python game that has an engine of its own."""

from eights.agents import load
from eights.engine import Memory

view = {
    "game": "crazy_eights",
    "seat": 1,
    "hand": ["10♥", "8♠", "K♦", "3♣"],
    "hand_sizes": [2, 4],
    "top": "10♦",
    "suit": "♦",
    "legal": ["10♥", "8♠", "K♦"],
}

champion = load("champion")
print("The champion lays", champion.act(view))

beginner = load("champion", seed=1, level="easy")
print("On easy, it lays", beginner.act(view))

advice = champion.advise(view)
print(f"Its chance of winning is {advice.win_chance:.0%}")
for move, probability in advice.probabilities.items():
    print(f"  {move:>3} {probability:.0%}")

# It is far stronger when it remembers the hand, and it plays by house rules too.
memory = Memory("crazy_eights", players=2, starter="9♣", rules="mau_mau")
memory.see(0, "7♣")
hand = ["7♦", "J♠", "A♣", "K♥", "9♥"]
print("Facing a pick-up in Mau-Mau, it plays", champion.act(memory.view(1, hand, ["7♦", "draw"])))
