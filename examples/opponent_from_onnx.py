"""The Crazy Eights champion from its .onnx file alone: a model to translate into another language.

It imports nothing of Eights, and reads only a view's seven required keys, spelled as Eights spells them.
"""

import os
from pathlib import Path

import numpy as np

os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")  # Or onnxruntime reports its use over the network.

import onnxruntime

SUITS, RANKS = "CDHS", "A23456789TJQK"
CARDS = [rank + suit for suit in SUITS for rank in RANKS]
MOVES = [*CARDS, *(f"suit:{suit}" for suit in SUITS), "draw", "pass"]


def observe(view):
    """The offsets are those of docs/observation.md."""
    features = np.zeros(330, np.float32)
    unseen = [card for card in CARDS if card not in view["hand"] and card != view["top"]]
    sizes = view["hand_sizes"][view["seat"] :] + view["hand_sizes"][: view["seat"]]  # This seat first.

    for slot, card in enumerate(CARDS):
        features[slot] = card in view["hand"]
        features[54 + slot] = card == view["top"]
        features[108 + slot] = (card in unseen) * sizes[1] / len(unseen)
        features[162 + slot] = (card in unseen) * sizes[-1] / len(unseen)
    features[216 + RANKS.index(view["top"][0])] = 1
    features[230 + SUITS.index(view["suit"])] = 1
    for place, size in enumerate(sizes):
        features[234 + place] = 1
        features[240 + place] = size / 10
    for rival, size in enumerate(sizes[1:]):
        for slot, suit in enumerate(SUITS):
            in_suit = sum(card[1] == suit and card[0] != "8" for card in unseen)
            features[252 + 4 * rival + slot] = in_suit * size / len(unseen) / 10
    features[319] = 1  # This seat is to move.
    features[320] = "suit:C" in view["legal"]
    features[323:330] = 1  # Every optional key is missing.
    return features


def act(session, view):
    playable = [move for move in view["legal"] if move in CARDS]  # The network never met a draw by choice.
    mask = np.isin(MOVES, playable or view["legal"])
    (logits,) = session.run(["logits"], {"observation": observe(view)[None], "action_mask": mask[None]})
    return MOVES[logits[0].argmax()]


if __name__ == "__main__":
    session = onnxruntime.InferenceSession(Path(__file__).parents[1] / "models" / "crazy_eights.onnx")
    view = {
        "game": "crazy_eights",
        "seat": 1,
        "hand": ["TH", "8S", "KD", "3C"],
        "hand_sizes": [2, 4],
        "top": "TD",
        "suit": "D",
        "legal": ["TH", "8S", "KD"],
    }
    print("The champion lays", act(session, view))
