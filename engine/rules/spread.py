"""A spread of valid house rules, most of them near what people play and some far from it."""

import contextlib
import random
from typing import Any

from ..validation import seed_or_fresh
from .house import EMPTY_STOCK, STACKING, standard_rules
from .options import Options
from .variants import variant_of

_POWERS = ("wild", "names_suit", "cancels", "skip", "reverse")
_FURTHER_FLAGS = ("starter_acts", "turn_after_pick_up", "wild_on_wild", "only_drawn", "reverse_skips")


def random_rules(game: str = "crazy_eights", seed: int | None = None) -> dict[str, Any]:
    """House rules for `game`, drawn from the spread that the trainer uses, and valid for two players.

    They are changes by key, as `rules` takes them. The same `seed` gives the same rules.
    """
    rng = random.Random(seed_or_fresh(seed))
    while True:
        changes = random_changes(game, rng)
        with contextlib.suppress(ValueError):
            return Options(game, rules=changes).in_force.changes()


def random_changes(game: str, rng: random.Random, feature_version: int = 3) -> dict[str, Any]:
    """Changes to the keys that this version of the observation shows.

    Some are not valid together, and the caller draws again.
    """
    naming, own = variant_of(game).naming, standard_rules(game).written()
    boldness = rng.choice((0.15, 0.4, 0.7, 1.0))  # The chance that each key is drawn afresh.
    pack = 32 if rng.random() < 0.35 * boldness and "pack" in own else 52
    ranks = naming.ranks[:-1] if pack == 52 else "A789TJQK"

    def cards() -> list[str]:
        whole = rng.sample(ranks, rng.choice((0, 0, 1, 1, 1, 1, 2, 3)))
        singles = range(rng.choice((0, 0, 0, 1, 2)))
        return whole + [rng.choice(ranks) + rng.choice(naming.suits) for _ in singles]

    def some_of(drawn: dict[str, Any]) -> dict[str, Any]:
        return {key: value for key, value in drawn.items() if rng.random() < boldness}

    changes = some_of(
        {
            "jokers": rng.randrange(3),
            "deal": rng.choice((None, 5, 7, rng.randint(2, 8), rng.randint(2, 13))),
            "empty_stock": rng.choice((EMPTY_STOCK[0], *EMPTY_STOCK)),
            "sets": rng.random() < 0.5,
            "stacking": rng.random() < 0.6,
            "cover": rng.sample(ranks, rng.choice((0, 0, 0, 1, 1, 2))),
            "pick_up": {name: rng.choice((1, 2, 2, 2, 3, 4, 5, 7, rng.randint(1, 12))) for name in cards()},
            **{key: cards() for key in _POWERS},
        }
    )
    if rng.random() < 0.6:  # Mostly, the wild cards are those that name a suit.
        changes["names_suit"] = changes.get("wild", changes.get("names_suit", own["names_suit"]))

    # How cards are drawn differs most from one home to the next.
    limit = rng.choice((None, None, 1, 1, 1, 2, 3, 5, rng.randint(1, 10)))
    drawing = {"draw_by_choice": rng.random() < 0.5, "lay_after_draw": limit != 1 or rng.random() < 0.5}
    changes = {"pack": pack, "draw_limit": limit, **drawing, **changes}

    if feature_version >= 3:
        has_jokers = changes.get("jokers", standard_rules(game).jokers) or "jokers" not in own
        wild = changes.get("wild", own["wild"]) + [naming.ranks[-1]] * bool(has_jokers)
        changes |= some_of(
            {
                "packs": rng.choice((1, 2)),
                "stacking": rng.choice(STACKING),
                **{key: rng.random() < 0.5 for key in _FURTHER_FLAGS},
                "cannot_finish": rng.choice(([], wild, cards(), wild + cards())),
                "last_resort": rng.choice(([], [], wild, cards())),
                "points": {name: rng.choice((0, 5, 10, 20, 25, 50, rng.randint(0, 100))) for name in cards()},
                "target": rng.choice((None, 100, 200, 500)),
            }
        )
    return {key: value for key, value in changes.items() if key in own}
