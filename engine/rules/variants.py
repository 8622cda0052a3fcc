"""What differs between the games, besides the values of their keys."""

from dataclasses import dataclass

from ..validation import one_of
from .bags import Bag
from .cards import CARDS, JOKERS, OF_RANK, RANK
from .names import PLAYING_CARDS, UNO_CARDS, Naming


@dataclass(frozen=True, eq=False)
class Variant:
    name: str
    title: str
    naming: Naming
    points: tuple[int, ...]
    """What each card counts, by its id, unless the key `points` says otherwise."""
    match: bool | None
    """Whether a game is a match unless it is told. None in a game with no scores, which is one hand."""
    has_calls: bool = False
    """Whether players may be made to call for themselves."""
    last_call: str | None = None
    """What is called for a player who has one card left."""
    deck: Bag | None = None
    """A pack of its own, which no key changes."""
    deck_words: str = ""
    action_count: int = 64
    """At a table with observation version 1."""

    @property
    def is_scored(self) -> bool:
        return self.match is not None

    def __reduce__(self) -> tuple[object, tuple[str]]:
        return variant_of, (self.name,)


def _by_card(*by_rank: int) -> tuple[int, ...]:
    return tuple(by_rank[rank] for rank in RANK)


_EIGHTS_POINTS = _by_card(1, 2, 3, 4, 5, 6, 7, 50, 9, 10, 10, 10, 10, 50)
_UNO_POINTS = _by_card(*range(10), 20, 20, 20, 50)
_UNO_DECK = Bag(CARDS, CARDS & ~int(OF_RANK[0]), JOKERS, JOKERS)
_UNO_WORDS = (
    "in each of four colours, one 0 and two each of 1 to 9, Skip, Reverse and Draw Two; "
    "and four Wilds and four Wild Draw Fours"
)

VARIANTS = (
    Variant("crazy_eights", "Crazy Eights", PLAYING_CARDS, _EIGHTS_POINTS, match=True, action_count=58),
    Variant(
        "black_jack",
        "Black Jack",
        PLAYING_CARDS,
        _EIGHTS_POINTS,
        match=None,
        has_calls=True,
        last_call="Last card",
    ),
    Variant(
        "uno",
        "UNO",
        UNO_CARDS,
        _UNO_POINTS,
        match=False,
        last_call="UNO",
        deck=_UNO_DECK,
        deck_words=_UNO_WORDS,
    ),
)
GAMES = tuple(variant.name for variant in VARIANTS)


def variant_of(game: object) -> Variant:
    return VARIANTS[GAMES.index(one_of("game", game, GAMES))]


def moves_of(game: str) -> tuple[str, ...]:
    """Return the names of a game's moves, by action id. An unknown game raises a `ValueError`."""
    return variant_of(game).naming.moves
