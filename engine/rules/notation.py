"""How people write the values of house rules: in Python, JSON, TOML or on a command line."""

import contextlib
import re
import reprlib
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from numbers import Integral, Real
from typing import Any, NamedTuple

from ..compiling.bits import count, members, set_of
from .cards import CARD_IDS, JOKER, JOKERS, OF_RANK, PACKS
from .names import Naming

MOST_CARDS = 54
FEWEST_CARDS = 6
MOST_POINTS = 100
UNNAMED = -1  # In place of the points of a card that was not named.
LONGEST_TEXT = 2000
_LONGEST_LIST = 200
_TRUTH = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}


class Notation(NamedTuple):
    """From what was written to the numbers that compiled code reads, and back to plain JSON."""

    read: Callable[[Any, Naming], Any]
    write: Callable[[Any, Naming], Any]
    named: Callable[[Any, Naming], Iterable[int]] | None = None
    """In a list of cards, the set that each written item stands for."""


def plain_word(text: object) -> str:
    """`Mau-Mau` as `mau_mau`."""
    return "_".join(str(text).lower().replace("-", " ").split())


def number(allowed: Sequence[int], none: int | None = None) -> Notation:
    """A whole number. Where null is allowed, `none` stands for it."""
    span = f"a whole number from {allowed[0]} to {allowed[-1]:,}"
    expected = span if isinstance(allowed, range) else " or ".join(map(str, allowed))

    def read(value: Any, _naming: Naming) -> int:
        if none is not None and _is_none(value):
            return none
        whole = int(value) if isinstance(value, str) and re.fullmatch(r"\s*\d{1,9}\s*", value) else value
        if isinstance(whole, Real) and not isinstance(whole, bool) and whole in allowed:
            return int(float(whole))
        raise _wrong(expected if none is None else f"{expected}, or none", value)

    return Notation(read, lambda value, _naming: None if value == none else value)


def choice(values: Sequence[str | bool]) -> Notation:
    """One of some words, or of true and false. It is stored as its place among them."""

    def read(value: Any, _naming: Naming) -> int:
        meant = _TRUTH.get(plain_word(value), plain_word(value))
        if meant in values:
            return values.index(meant)
        raise _wrong(" or ".join(map(plain_word, values)), value)

    return Notation(read, lambda place, _naming: values[place])


def cards(*, jokers: bool = False, implied: int = 0) -> Notation:
    """Ranks and single cards. Plain `jokers` may be allowed, and `implied` cards are not written."""

    def read(value: Any, naming: Naming) -> int:
        listed = set_of(card for named in _named_cards(value, naming) for card in members(named))
        if listed & JOKERS and naming.has_plain_jokers and not jokers:
            keys = "pick_up, cannot_finish, last_resort and points"
            raise ValueError(f"only {keys} may list the Jokers, which come from jokers")
        return listed

    return Notation(read, lambda listed, naming: written_cards(listed & ~implied, naming), _named_cards)


def amounts(allowed: range, unnamed: int, what: str) -> Notation:
    """Cards, each with a number. It is stored by card, with `unnamed` for the cards that were left out."""

    def named(value: Any, naming: Naming) -> dict[int, int]:
        if isinstance(value, str):
            value = re.sub(r" ?[:=] ?", ":", _single_spaced(value))
        pairs = value.items() if isinstance(value, Mapping) else map(pair, _items(value, naming))
        by_set: dict[int, int] = {}
        for name, written in pairs:
            listed = _rank_or_card(name, naming)
            try:
                amount = number(allowed).read(written, naming)
            except ValueError as error:
                raise ValueError(f"{written_cards(listed, naming)[0]} {error}") from None
            if by_set.setdefault(listed, amount) != amount:
                raise ValueError(f"{written_cards(listed, naming)[0]} is given twice")
        return by_set

    def pair(item: Any) -> tuple[str, str]:
        if isinstance(item, str) and ":" in item:
            name, _, amount = item.partition(":")
            return name, amount
        raise _wrong(f"cards, each with what it {what}, such as 2:2 or 7:5", item)

    def read(value: Any, naming: Naming) -> tuple[int, ...]:
        by_set = named(value, naming)
        ranks_first = sorted(by_set, key=count, reverse=True)
        by_card = {card: by_set[listed] for listed in ranks_first for card in members(listed)}
        return tuple(by_card.get(card, unnamed) for card in range(CARD_IDS))

    def write(by_card: Sequence[int], naming: Naming) -> dict[str, int]:
        written: dict[str, int] = {}
        for rank, name in enumerate(naming.ranks):
            listed = [card for card in members(OF_RANK[rank]) if by_card[card] != unnamed]
            are_alike = len({by_card[card] for card in members(OF_RANK[rank])}) == 1
            is_whole = are_alike or (rank == JOKER and naming.has_plain_jokers)
            written |= {name if is_whole else naming.moves[card]: by_card[card] for card in listed}
        return written

    return Notation(read, write, named)


def written_cards(listed: int, naming: Naming) -> list[str]:
    """Whole ranks, and then single cards."""
    if listed & JOKERS and naming.has_plain_jokers:
        return [*written_cards(listed & ~JOKERS, naming), naming.ranks[JOKER]]
    ranks = [rank for rank, whole in enumerate(OF_RANK) if listed & whole == whole]
    singles = listed & ~sum(int(OF_RANK[rank]) for rank in ranks)
    return [*(naming.ranks[rank] for rank in ranks), *naming.names_in(singles)]


def _read_flag(value: Any, _naming: Naming) -> bool:
    if plain_word(value) in _TRUTH:
        return _TRUTH[plain_word(value)]
    raise _wrong("true or false", value)


def _read_pack(value: Any, naming: Naming) -> int:
    with contextlib.suppress(ValueError):
        return PACKS[number(list(PACKS)).read(value, naming)]
    is_one_word = not isinstance(value, list | tuple | set | frozenset) and len(_items(value, naming)) < 2
    if is_one_word:
        raise _wrong("52, 36, 32 or a list of ranks and cards", value)
    pack = cards().read(value, naming)
    for listed, times in Counter(_named_cards(value, naming)).items():
        if times > 1 and count(listed) == 1:
            raise ValueError(f"{naming.names_in(listed)[0]} is written twice; for two of each, use packs = 2")
    if count(pack) < FEWEST_CARDS:
        raise ValueError(f"must have at least {FEWEST_CARDS} cards, not {count(pack)}")
    return pack


def _write_pack(pack: int, naming: Naming) -> int | list[str]:
    return count(pack) if pack in PACKS.values() else written_cards(pack, naming)


def _read_ranks(value: Any, naming: Naming) -> int:
    for item in _items(value, naming):
        if count(_rank_or_card(item, naming)) == 1:
            raise _wrong("whole ranks, such as 7", item)
    return cards().read(value, naming)


def _write_ranks(listed: int, naming: Naming) -> list[str]:
    return [name for rank, name in enumerate(naming.ranks) if listed & OF_RANK[rank]]


def _named_cards(value: Any, naming: Naming) -> list[int]:
    return [_rank_or_card(item, naming) for item in _items(value, naming)]


def _items(value: Any, naming: Naming) -> list[Any]:
    if _is_none(value):
        return []
    if isinstance(value, str):
        items = naming.items_in(_unwrapped(value), _LONGEST_LIST)
        value = [item.replace('"', "").replace("'", "") for item in items]
    listed = list(value) if isinstance(value, list | tuple | set | frozenset) else [value]
    if len(listed) > _LONGEST_LIST:
        raise ValueError(f"a list names at most {_LONGEST_LIST} ranks and cards")
    return [] if len(listed) == 1 and _is_none(listed[0]) else listed


def _single_spaced(text: str) -> str:
    """A pattern that looks past a run of spaces takes quadratic time. After this there is no run."""
    return " ".join(text.split())


def _unwrapped(text: str) -> str:
    return _single_spaced(text).strip("[]{}")


def joined(*lists: str) -> str:
    """Lists written as text, as one."""
    return ",".join(map(_unwrapped, lists))


def is_list(text: str) -> bool:
    """Whether a value that may be a list, written as text, is one: not "none", and not a pack's size."""
    return not _is_none(text) and text.strip() not in map(str, PACKS)


def _rank_or_card(item: Any, naming: Naming) -> int:
    if isinstance(item, Integral) and naming.is_rank_or_card(f"+{item}"):  # TOML reads +4 as 4.
        raise ValueError(
            f'a bare {item} could be either of two cards; write "{item}" or "+{item}", in quotes'
        )
    listed = naming.parse_rank_or_card(str(item) if isinstance(item, Integral) else item)
    if naming.has_plain_jokers and listed & JOKERS and listed != JOKERS:
        raise ValueError("no list may name one Joker; where Jokers may be listed, X means all of them")
    return listed


def _is_none(value: Any) -> bool:
    return value is None or (isinstance(value, str) and plain_word(value) in ("none", "null"))


def _wrong(expected: str, value: Any) -> ValueError:
    return ValueError(f"must be {expected}, not {reprlib.repr(value)}")


FLAG = Notation(_read_flag, lambda flag, _naming: bool(flag))
PACK_LIST = Notation(_read_pack, _write_pack)
RANK_LIST = Notation(_read_ranks, _write_ranks, _named_cards)
PICK_UPS = amounts(range(1, MOST_CARDS + 1), unnamed=0, what="adds")
POINTS = amounts(range(MOST_POINTS + 1), unnamed=UNNAMED, what="counts")
