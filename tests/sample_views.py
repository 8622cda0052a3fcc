"""Views for the tests of the frontends: real ones, wrong ones, and ones from other people's rules."""

import functools
import random

from hypothesis import strategies as st
from playing import DECKS, TABLES, random_play

from eights.agents import load
from eights.engine import MOVES, Game

REQUIRED = ("game", "seat", "hand", "hand_sizes", "top", "suit", "legal")
VIEW = {
    "game": "crazy_eights",
    "seat": 1,
    "hand": ["TH", "8S", "KD", "3C"],
    "hand_sizes": [2, 4],
    "top": "TD",
    "suit": "D",
    "legal": ["TH", "8S", "KD"],
}
AS_TYPED = VIEW | {"hand": ["10♥", "8s", " K♦️", "3♧"], "top": "10d", "suit": "Diamonds"}
AS_TYPED["legal"] = AS_TYPED["hand"][:3]
TYPED = dict(zip(VIEW["legal"], AS_TYPED["legal"], strict=True))
UNO_VIEW = {
    "game": "uno",
    "seat": 2,
    "hand": ["7R", "7R", "SB", "DY", "WW", "W4"],
    "hand_sizes": [3, 9, 6],
    "top": "7Y",
    "suit": "Y",
    "legal": ["7R", "DY", "WW", "draw"],
}
UNO_AS_TYPED = UNO_VIEW | {"game": "UNO", "top": "y-7", "suit": "Yellow"}
UNO_AS_TYPED["hand"] = ["red 7", "R7", "blue_skip", "Y+2", "wild", "Wild Draw Four"]
UNO_AS_TYPED["legal"] = ["red 7", "red 7", "Y+2", "wild", "Draw"]
UNO_TYPED = dict(zip(UNO_VIEW["legal"], UNO_AS_TYPED["legal"][1:], strict=True))

WRONG_VIEWS = [
    *((key, {name: value for name, value in VIEW.items() if name != key}) for key in REQUIRED),
    ("game", VIEW | {"game": "bridge"}),
    ("houseRules", VIEW | {"houseRules": "mau_mau"}),
    ("hand[0]", VIEW | {"game": "uno"}),
    ("suit", UNO_VIEW | {"suit": "hearts"}),
    ("top", UNO_VIEW | {"top": "7R"}),
    ("discards", UNO_VIEW | {"discards": ["W4"] * 4}),
    ("house_rules", UNO_VIEW | {"house_rules": "mau_mau"}),
    ("phase", UNO_VIEW | {"phase": "naming"}),
    ("stock", VIEW | {"stock": 55}),
    ("hand[1]", VIEW | {"hand": ["TH", "1S", "KD", "3C"]}),
    ("hand", VIEW | {"hand": ["TH", "8S", "KD", "10h"]}),
    ("hand", VIEW | {"hand": ["TH", "8S", "KD", "X1"]}),
    ("hand", VIEW | {"hand": "TH 8S KD 3C"}),
    ("top", VIEW | {"top": "3C"}),
    ("discards", VIEW | {"discards": ["2C", "TD"]}),
    ("suit", VIEW | {"suit": "wands"}),
    ("seat", VIEW | {"seat": 2}),
    ("seat", VIEW | {"seat": -1}),
    ("seat", VIEW | {"seat": "1"}),
    ("seat", VIEW | {"seat": True}),
    ("turn", VIEW | {"turn": 3}),
    ("hand_sizes", VIEW | {"hand_sizes": [4]}),
    ("hand_sizes", VIEW | {"hand_sizes": [2, 5]}),
    ("hand_sizes", VIEW | {"hand_sizes": [48, 4]}),
    ("hand_sizes", VIEW | {"hand_sizes": [2, 4, *[1] * 9]}),
    ("hand_sizes[0]", VIEW | {"hand_sizes": [109, 4]}),
    ("legal", VIEW | {"legal": []}),
    ("legal", VIEW | {"legal": ["2D"]}),
    ("legal", VIEW | {"legal": ["end"]}),
    ("legal[0]", VIEW | {"legal": ["fold"]}),
    ("scores", VIEW | {"scores": [0]}),
    ("target", VIEW | {"target": 0}),
    ("direction", VIEW | {"direction": 0}),
    ("history", VIEW | {"history": [{"seat": 2, "move": "pass"}]}),
    ("history[0].took", VIEW | {"history": [{"seat": 0, "move": "draw", "took": 1.5}]}),
    ("history", VIEW | {"history": [{"seat": 0, "move": "pass"}] * 10_001}),
]
"""Each with the field that its error must name."""


def lays_as_in_the_examples():
    """The line that each example prints: their view is `VIEW`, with suit symbols."""
    return "The champion lays " + {"TH": "10♥", "8S": "8♠", "KD": "K♦"}[load("champion").act(VIEW)]


def only_required(view):
    return {key: view[key] for key in REQUIRED}


@functools.cache
def real_views():
    """1,008 decisions from all through real games, the same number at every kind of table."""
    views = []
    for number, table in enumerate(TABLES):
        chooser, found = random.Random(number), []
        while len(found) < 63:
            for game in random_play(Game(**table, seed=chooser.getrandbits(32)), number, moves=300):
                if len(game.legal) > 1 and chooser.random() < 0.15:
                    found.append(game.view(game.turn))
        views += found[:63]
    return views


@functools.cache
def foreign_views():
    """Real views, with keys left out, draws on offer, and histories that our rules could not have made."""
    chooser = random.Random(0)
    return [_as_another_engine_might(view, chooser) for view in real_views()]


def _as_another_engine_might(view, chooser):
    history = [event for event in view["history"] if chooser.random() < 0.9]
    for _ in range(chooser.choice([0, 1, 5, 60])):
        event = {
            "seat": chooser.randrange(len(view["hand_sizes"])),
            "move": chooser.choice([*MOVES, *["draw", "pass", "penalty"] * 10]),
            "took": chooser.choice([None, 0, 1, 1, 2, 54]),
        }
        history.insert(chooser.randint(0, len(history)), event)
    changed = view | {
        "history": history,
        "legal": view["legal"] + chooser.choice([[], ["draw"], ["pass"]]),
        "starter": chooser.choice([view["starter"], chooser.choice(DECKS["black_jack"])]),
    }
    return {key: value for key, value in changed.items() if key in REQUIRED or chooser.random() < 0.8}


_NEAR_MISS = (
    st.none() | st.integers(-1, 7) | st.sampled_from([*MOVES, "penalty", "black_jack", "manual", "♥"])
)
_ANY_JSON = st.recursive(
    _NEAR_MISS | st.booleans() | st.integers() | st.floats(allow_nan=False, allow_infinity=False) | st.text(),
    lambda inner: st.lists(inner) | st.dictionaries(st.sampled_from(["seat", "move", "took"]), inner),
    max_leaves=8,
)


@st.composite
def damaged_views(draw):
    """A real view with any JSON in place of one key's value, or of one item of it."""
    view = dict(real_views()[draw(st.integers(0, len(real_views()) - 1))])
    key = draw(st.sampled_from(list(view)))
    damage = draw(_NEAR_MISS if draw(st.booleans()) else _ANY_JSON)
    if isinstance(view[key], list) and view[key] and draw(st.booleans()):
        view[key] = list(view[key])
        view[key][draw(st.integers(0, len(view[key]) - 1))] = damage
    else:
        view[key] = damage
    return view
