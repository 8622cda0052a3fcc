"""The rules as a value. Each game is one such value, and house rules are changes to it."""

import difflib
import functools
import os
import reprlib
from collections import ChainMap
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated, Any, TypeAlias, get_type_hints

import numpy as np

from ..compiling.bits import count, members, set_of
from ..compiling.structs import dtype_of
from ..validation import read_toml
from .bags import Bag, size, size_in
from .cards import CARD_IDS, JOKER_1, JOKERS
from .names import Naming
from .notation import (
    FLAG,
    LONGEST_TEXT,
    MOST_CARDS,
    PACK_LIST,
    PICK_UPS,
    POINTS,
    RANK_LIST,
    UNNAMED,
    Notation,
    cards,
    choice,
    number,
    plain_word,
    written_cards,
)
from .variants import GAMES, VARIANTS, Variant, variant_of

EMPTY_STOCK = ("reshuffle", "pass", "end")
RESHUFFLE, PASS_ON, END_HAND = range(3)
STACKING = (False, True, "same_rank", "matching")
NO_STACKING, ANY_PICK_UP, SAME_RANK, MATCHING = range(4)
USUAL_DEAL = 0  # 7 cards for two players, and 5 for more.
USUAL_TARGET = 0  # 50 points for each seat.
MAX_TARGET = 10_000
NO_LIMIT = 127

YesOrNo = Annotated[bool, np.bool_, FLAG]
Cards = Annotated[int, np.int64, cards()]
CardsBesideJokers = Annotated[int, np.int64, cards(implied=JOKERS)]
CardsOrJokers = Annotated[int, np.int64, cards(jokers=True)]


@dataclass(frozen=True)
class Rules:
    """Each field is a key, with how it is stored in a table's row and how people write it."""

    game: Annotated[int, np.int8]
    pack: Annotated[int, np.int64, PACK_LIST]  # Its cards, without the Jokers.
    jokers: Annotated[int, np.int8, number(range(3))]
    packs: Annotated[int, np.int8, number((1, 2))]
    deal: Annotated[int, np.int8, number(range(2, MOST_CARDS + 1), none=USUAL_DEAL)]
    draw_limit: Annotated[int, np.int8, number(range(1, MOST_CARDS + 1), none=NO_LIMIT)]
    draw_by_choice: YesOrNo
    lay_after_draw: YesOrNo
    empty_stock: Annotated[int, np.int8, choice(EMPTY_STOCK)]
    sets: YesOrNo
    stacking: Annotated[int, np.int8, choice(STACKING)]
    wild: CardsBesideJokers
    names_suit: CardsBesideJokers
    cancels: Cards
    skip: Cards
    reverse: Cards
    cover: Annotated[int, np.int64, RANK_LIST]
    pick_up: Annotated[tuple[int, ...], (np.int8, CARD_IDS), PICK_UPS]  # By card.
    starter_acts: YesOrNo
    turn_after_pick_up: YesOrNo
    wild_on_wild: YesOrNo
    only_drawn: YesOrNo
    cannot_finish: CardsOrJokers
    last_resort: CardsOrJokers
    reverse_skips: YesOrNo
    target: Annotated[int, np.int16, number(range(1, MAX_TARGET + 1), none=USUAL_TARGET)]
    points: Annotated[tuple[int, ...], (np.int8, CARD_IDS), POINTS]  # By card.

    @property
    def variant(self) -> Variant:
        return VARIANTS[self.game]

    @property
    def naming(self) -> Naming:
        return self.variant.naming

    @functools.cached_property
    def deck(self) -> Bag:
        kinds = self.pack | set_of(range(JOKER_1, JOKER_1 + self.jokers))
        return self.variant.deck or Bag(*[kinds] * self.packs)

    @functools.cached_property
    def picks_up(self) -> int:
        """The cards that add to the debt."""
        return _cards_in(self.pick_up)

    @property
    def answers(self) -> int:
        """The cards that may answer some debt."""
        return self.cancels | (self.picks_up if self.stacking else 0)

    def skipping(self, players: int) -> int:
        """The cards that make the next player miss a go."""
        return self.skip | (self.reverse if self.reverse_skips and players == 2 else 0)

    def cards_each(self, players: int) -> int:
        return self.deal or (7 if players == 2 else 5)

    def written(self) -> dict[str, Any]:
        """Every key that its game takes, as plain JSON."""
        return {key: self._written(key) for key in KEYS if not _refusal(self.variant, key)}

    def changes(self) -> dict[str, Any]:
        """The keys that differ from the game's, as plain JSON."""
        return {key: self._written(key) for key in self._changed_keys}

    def _written(self, key: str) -> Any:
        value = getattr(self, key)
        if key == "points":
            value = [
                UNNAMED if now == own else now for now, own in zip(value, self.variant.points, strict=True)
            ]
        return KEYS[key].write(value, self.naming)

    @functools.cached_property
    def _changed_keys(self) -> list[str]:
        game = standard_rules(self.variant.name)
        # The cards that the game's own values lose with a smaller pack are no change.
        own = _fitted(replace(game, pack=self.pack, jokers=self.jokers))
        own = replace(own, pack=game.pack, jokers=game.jokers)
        return [key for key in KEYS if getattr(self, key) != getattr(own, key)]


RULES = dtype_of(Rules)
KEYS: dict[str, Notation] = {
    key: hint.__metadata__[1]
    for key, hint in get_type_hints(Rules, include_extras=True).items()
    if key != "game"
}
_CARD_KEYS = [key for key, notation in KEYS.items() if notation.named]
LIST_KEYS = ("pack", *_CARD_KEYS)

# fmt: off
_STANDARD: dict[str, tuple[Any, Any, Any]] = {
    #                      Crazy Eights  Black Jack            UNO
    "pack":               (52,           52,                   52),
    "jokers":             (0,            2,                    2),
    "packs":              (1,            1,                    1),
    "deal":               (None,         7,                    7),
    "draw_limit":         (None,         1,                    1),
    "draw_by_choice":     (False,        False,                True),
    "lay_after_draw":     (True,         False,                True),
    "empty_stock":        ("reshuffle",  "reshuffle",          "reshuffle"),
    "sets":               (False,        True,                 False),
    "stacking":           (True,         True,                 False),
    "wild":               ("8",          None,                 None),
    "names_suit":         ("8",          "A",                  None),
    "cancels":            (None,         "JD, JH",             None),
    "skip":               (None,         "8",                  "S"),
    "reverse":            (None,         "K",                  "R"),
    "cover":              (None,         "Q",                  None),
    "pick_up":            (None,         "2: 2, JC: 7, JS: 7", "D: 2, W4: 4"),
    "starter_acts":       (False,        False,                True),
    "turn_after_pick_up": (False,        False,                False),
    "wild_on_wild":       (True,         True,                 True),
    "only_drawn":         (False,        False,                True),
    "cannot_finish":      (None,         None,                 None),
    "last_resort":        (None,         None,                 "W4"),
    "reverse_skips":      (False,        False,                True),
    "target":             (None,         None,                 500),
}

PRESETS: dict[str, dict[str, Any]] = {
    "draw_one": {"draw_limit": 1, "draw_by_choice": True},
    "draw_three": {"draw_limit": 3},
    "free_draw": {"draw_by_choice": True},
    "action_cards": {"draw_limit": 1, "pick_up": {"2": 2}, "skip": ["Q"], "reverse": ["A"]},
    "open_spiel": {"draw_limit": 5, "draw_by_choice": True, "empty_stock": "pass"},
    "mau_mau": {
        "pack": 32, "deal": 5, "draw_limit": 1, "draw_by_choice": True,
        "wild": ["J"], "names_suit": ["J"], "pick_up": {"7": 2}, "skip": ["8"],
        "points": {"J": 20, "A": 10, "8": 8},
    },
    "switch": {
        "deal": 7, "draw_limit": 1, "draw_by_choice": True, "lay_after_draw": False, "sets": True,
        "wild": ["A"], "names_suit": ["A"], "pick_up": {"2": 2, "KC": 5, "KS": 5}, "cancels": ["KD", "KH"],
        "skip": ["8"], "reverse": ["J"], "points": {"A": 50, "8": 8},
    },
    "tiny": {"pack": ["2", "3", "8S"], "deal": 3, "empty_stock": "pass"},
}
"""Changes to Crazy Eights, by name."""
# fmt: on
PRESETS_GAME = "crazy_eights"
FULL_SIZE_PRESETS = tuple(name for name in PRESETS if name != "tiny")
"""The games that people play. `tiny` is there to be solved, and seats only two."""

HouseRules: TypeAlias = Mapping[str, Any] | str | os.PathLike[str] | Rules
"""Changes to a game, a preset's name, or the path of a TOML file of changes. Those may name a `preset`."""


@functools.cache
def standard_rules(game: str) -> Rules:
    variant, index = variant_of(game), GAMES.index(game)
    values = {key: KEYS[key].read(row[index], variant.naming) for key, row in _STANDARD.items()}
    return _fitted(Rules(index, **values, points=variant.points))


def rules_of(game: str, given: HouseRules | None, overrides: Mapping[str, Any] | None = None) -> Rules:
    """`game` with the `given` changes, and then the `overrides`. A `ValueError` names the key at fault."""
    base = standard_rules(game)
    try:
        if isinstance(given, str) and plain_word(given) in PRESETS:
            if not overrides:
                return _preset(game, plain_word(given))
            given = {"preset": given}
        if isinstance(given, str | os.PathLike):
            given = changes_in_file(given)
        if isinstance(given, Rules):
            return _changed(given, overrides) if overrides else given
        if not isinstance(given, Mapping | None):
            raise ValueError(f"they must be changes by key, a preset or a file, not {reprlib.repr(given)}")
        return _changed(base, given or {}, overrides or {}) if given or overrides else base
    except ValueError as error:
        raise ValueError(f"bad rules: {error}") from None


def stored_rules(game: str, given: Any) -> Rules:
    """Rules that came in a view or a record. Whoever sent it may not name a file."""
    if isinstance(given, str | os.PathLike) and plain_word(given) not in PRESETS:
        raise ValueError(f"bad rules: {_unknown('preset', given, PRESETS)}")
    return rules_of(game, given)


@functools.cache
def _preset(game: str, name: str) -> Rules:
    return _changed(standard_rules(game), {"preset": name})


def changes_in_file(given: str | os.PathLike[str]) -> dict[str, Any]:
    path = Path(os.path.expanduser(given))
    if os.path.isfile(path):
        return read_toml(path)
    if isinstance(given, str) and path.name == given and not path.suffix:
        raise ValueError(f"{_unknown('preset', given, PRESETS)}; nor is it a file")
    raise ValueError(f"there is no file {path}")


def _by_key(changes: Mapping[str, Any]) -> dict[str, Any]:
    by_key: dict[str, Any] = {}
    for spelling, value in changes.items():
        key = plain_word(spelling)
        if key not in (*KEYS, "preset"):
            raise ValueError(_unknown("key", spelling, (*KEYS, "preset")))
        if key in by_key:
            raise ValueError(f"{key}: it is given twice")
        if isinstance(value, str) and len(value) > LONGEST_TEXT:
            raise ValueError(f"{key}: must be at most {LONGEST_TEXT:,} characters long")
        by_key[key] = value
    return by_key


def _refusal(variant: Variant, key: str) -> str | None:
    if variant.deck and key in ("pack", "packs", "jokers"):
        return f"{variant.name} always has its own pack of {size(variant.deck)} cards"
    if not variant.is_scored and key in ("points", "target"):
        return f"{variant.name} has no scores"
    return None


def _with(rules: Rules, changes: Mapping[str, Any]) -> Rules:
    """Its lists lose no cards yet, since a later change may still be to the pack."""
    values = {}
    for key, value in changes.items():
        try:
            if refusal := _refusal(rules.variant, key):
                raise ValueError(refusal)
            values[key] = KEYS[key].read(value, rules.naming)
        except ValueError as error:
            raise ValueError(f"{key}: {error}") from None
    if "points" in values:
        pairs = zip(values["points"], rules.points, strict=True)
        values["points"] = tuple(before if named == UNNAMED else named for named, before in pairs)
    return replace(rules, **values)


def _unknown(kind: str, given: object, known: Iterable[str]) -> str:
    (nearest,) = difflib.get_close_matches(plain_word(given)[:40], list(known), n=1, cutoff=0)
    return f"unknown {kind} {reprlib.repr(given)}; the nearest is {nearest}"


def _changed(rules: Rules, *written: Mapping[str, Any]) -> Rules:
    """With layers of changes that a user wrote. A later one overrides an earlier, and all do a preset."""
    layers = list(map(_by_key, written))
    if presets := [layer.pop("preset") for layer in layers if "preset" in layer]:
        rules = _with(rules, _preset_named(presets[-1], rules.variant))
    rules = functools.reduce(_with, layers, rules)
    for key, value in ChainMap(*reversed(layers)).items():
        if named := KEYS[key].named:
            _check_in_pack(key, named(value, rules.naming), rules)
    return _checked(_fitted(rules))


def _preset_named(given: Any, variant: Variant) -> dict[str, Any]:
    name = plain_word(given)
    if name not in PRESETS:
        raise ValueError(_unknown("preset", given, PRESETS))
    if variant.name != PRESETS_GAME:
        raise ValueError(f"the preset {name} is a form of {PRESETS_GAME}, not of {variant.name}")
    return PRESETS[name]


def _check_in_pack(key: str, named: Iterable[int], rules: Rules) -> None:
    """A rank needs only one of its cards to be there."""
    if lacking := set_of(card for item in named if not item & rules.deck.kinds for card in members(item)):
        first = "Joker, since jokers is 0" if lacking == JOKERS else written_cards(lacking, rules.naming)[0]
        raise ValueError(f"{key}: a pack of {count(rules.pack)} has no {first}")


def _checked(rules: Rules) -> Rules:
    if 2 * (wild := size_in(rules.deck, rules.wild)) > size(rules.deck):
        raise ValueError(f"wild: {wild} of {size(rules.deck)} cards is more than half the pack")
    if not rules.lay_after_draw and rules.draw_limit != 1:
        raise ValueError("lay_after_draw and draw_limit: a turn that ends at a draw needs a draw_limit of 1")
    if not _cards_in(rules.points) & rules.deck.kinds:
        raise ValueError("points: no card would count")
    for one, other in (
        ("pick_up", "cancels"),
        *(("cover", key) for key in ("pick_up", "cancels", "names_suit")),
    ):
        if both := _cards_in(getattr(rules, one)) & _cards_in(getattr(rules, other)):
            raise ValueError(f"{one} and {other}: {rules.naming.names_in(both)[0]} cannot be in both")
    return rules


def _fitted(rules: Rules) -> Rules:
    """Without the cards that the pack lacks, and with its Jokers' powers."""
    deck, unchanged = rules.deck.kinds, {"pick_up": (0,) * CARD_IDS, "points": rules.variant.points}
    rules = replace(rules, wild=rules.wild | JOKERS, names_suit=rules.names_suit | JOKERS)
    sets = {key: getattr(rules, key) & deck for key in _CARD_KEYS if key not in unchanged}
    amounts: dict[str, Any] = {
        key: tuple(
            amount if deck >> card & 1 else rest[card] for card, amount in enumerate(getattr(rules, key))
        )
        for key, rest in unchanged.items()
    }
    return replace(rules, **sets, **amounts)


def _cards_in(value: int | tuple[int, ...]) -> int:
    return value if isinstance(value, int) else set_of(card for card, amount in enumerate(value) if amount)
