"""The champion over HTTP, with nothing of Eights imported. Start `eights serve` first, or give its URL."""

import json
import sys
from urllib.error import HTTPError
from urllib.request import Request, urlopen

server = sys.argv[1] if len(sys.argv) > 1 else "http://127.0.0.1:8000"
view = {
    "game": "crazy_eights",
    "seat": 1,
    "hand": ["10♥", "8♠", "K♦", "3♣"],
    "hand_sizes": [2, 4],
    "top": "10♦",
    "suit": "♦",
    "legal": ["10♥", "8♠", "K♦"],
}

request = Request(
    f"{server}/v1/agents/champion/act?explain=true",
    data=json.dumps(view).encode(),
    headers={"Content-Type": "application/json"},
)
try:
    with urlopen(request) as response:
        answer = json.load(response)
except HTTPError as refusal:
    sys.exit(json.load(refusal)["error"])
print("The champion lays", answer["move"])
print(f"Its chance of winning is {answer['win_chance']:.0%}")
