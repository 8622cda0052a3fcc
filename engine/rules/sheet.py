"""A table's rules in words, written from the rules themselves."""

import textwrap
from collections.abc import Iterator
from typing import NamedTuple

from ..compiling.bits import count, members, set_of
from .bags import size
from .cards import JOKER, JOKERS, OF_RANK, OF_SUIT, PACKS, RANK
from .house import END_HAND, MATCHING, NO_LIMIT, RESHUFFLE, SAME_RANK, Rules
from .names import Naming
from .options import Options
from .turn import PENALTY_CARDS

_PACK_WORDS = {PACKS[52]: "52 cards", PACKS[36]: "36 cards, 6s to Aces", PACKS[32]: "32 cards, 7s to Aces"}


class Limits(NamedTuple):
    """Where a match and a hand stop. A view may have a target of its own, and never tells `max_moves`."""

    target: int
    max_moves: int | None


def rule_sheet(options: Options, limits: Limits | None = None) -> list[tuple[str, list[str]]]:
    """Headings, each with its sentences. The `limits` are those of `options`, unless they are given."""
    sections = {
        "The deal": _deal(options.in_force, options.players),
        "A turn": _turn(options.in_force),
        "Cards with powers": _cards_with_powers(options.in_force, options.players),
        "Calls": _calls(options),
        "Winning": _winning(options, limits or Limits(options.target, options.max_moves)),
    }
    return [(heading, sentences) for heading, told in sections.items() if (sentences := list(told))]


def sheet_as_text(options: Options, width: int, limits: Limits | None = None) -> str:
    wrapper = textwrap.TextWrapper(width, initial_indent="- ", subsequent_indent="  ")
    sheet = rule_sheet(options, limits)
    sections = ("\n".join([heading, *map(wrapper.fill, told)]) for heading, told in sheet)
    title = options.variant.title + ", with house rules" * (options.rules is not None)
    return "\n\n".join([title, *sections])


def cards_in_words(cards: int, naming: Naming, conjunction: str = "and") -> str:
    """A set of cards that is not empty, as in "2s, black Jacks and the Queen of spades"."""
    names = [name for rank in range(JOKER) for name in _names_within_rank(cards, rank, naming)]
    if cards & JOKERS == JOKERS:
        names.append(f"{naming.rank_words[JOKER]}s")
    elif cards & JOKERS:
        word = naming.joker_words[JOKERS & -JOKERS & cards == 0]
        names.append(f"the {word}" if naming.has_plain_jokers else f"{word}s")
    return _listed(names, conjunction)


def _listed(items: list[str], conjunction: str) -> str:
    *others, last = items
    return f"{', '.join(others)} {conjunction} {last}" if others else last


def powers_of(rules: Rules, players: int) -> dict[str, int]:
    """Each power in words, with the set of cards that have it."""
    return {power: cards for cards, power in _powers(rules, players)}


def power_sentences(powers: dict[str, int], naming: Naming) -> list[str]:
    """One for each set of cards, with all its powers."""
    by_cards: dict[str, list[str]] = {}
    for power, cards in powers.items():
        if cards:
            by_cards.setdefault(cards_in_words(cards, naming), []).append(power)
    return [f"{names[0].upper()}{names[1:]}: {'; '.join(told)}." for names, told in by_cards.items()]


def _cards_with_powers(rules: Rules, players: int) -> Iterator[str]:
    yield from power_sentences(powers_of(rules, players), rules.naming)
    if rules.picks_up:
        yield _answers_to_a_pick_up(rules)


def _powers(rules: Rules, players: int) -> Iterator[tuple[int, str]]:
    """One line for each power: the cards that have it, and what it does."""
    suit = rules.naming.suit_noun
    yield rules.wild, "wild, and may open a turn on any card" + " but a wild one" * (not rules.wild_on_wild)
    yield rules.names_suit, f"name the {suit} to be followed"
    yield rules.last_resort, f"may open a turn only if you hold no other card of the {suit} in force"
    for amount in sorted(set(rules.pick_up) - {0}):
        adding = set_of(card for card, adds in enumerate(rules.pick_up) if adds == amount)
        yield adding, f"the next player picks up {amount}"
    yield rules.cancels, "cancel a pick-up"
    yield rules.skipping(players), "the next player misses a go"
    is_idle = players == 2 and not rules.reverse_skips
    yield rules.reverse, "reverse the order of play" + ", which changes nothing for two" * is_idle
    yield rules.cover, f"cover at once with {_covers(rules)}, or draw one card and end your turn"


def _covers(rules: Rules) -> str:
    its_suit = f"a card of its {rules.naming.suit_noun}"
    return its_suit + " or rank" * rules.sets + " or a wild card" * bool(rules.wild)


def _answers_to_a_pick_up(rules: Rules) -> str:
    answers, suit = [], rules.naming.suit_noun
    if rules.stacking:
        cards = cards_in_words(rules.picks_up, rules.naming, "or")
        which = {
            SAME_RANK: "of the top card's rank",
            MATCHING: f"that match the top card's {suit} or rank, or are wild",
        }.get(rules.stacking, f"whatever the {suit}")
        answers.append(f"add to it and pass it on with {cards}, {which}")
    if rules.cancels:
        answers.append(f"cancel it with {cards_in_words(rules.cancels, rules.naming, 'or')}")
    take = "take it all, " + (
        "and then have your turn" if rules.turn_after_pick_up else "which ends your turn"
    )
    if not answers:
        return f"No card answers a pick-up: {take}."
    otherwise = "Or" if rules.draw_by_choice else "If you cannot,"
    answer = f"Facing a pick-up, {', or '.join(answers)}; no other card will do."
    return f"{answer} {otherwise} {take}."


def _names_within_rank(cards: int, rank: int, naming: Naming) -> list[str]:
    whole, plural = int(OF_RANK[rank]), f"{naming.rank_words[rank]}s"
    if cards & whole == whole:
        return [plural]
    for colour, suits in naming.colours.items():
        if cards & whole == whole & sum(int(OF_SUIT[suit]) for suit in suits):
            return [f"{colour} {plural}"]
    return [naming.card_in_words(card) for card in members(cards & whole)]


def _pack(rules: Rules) -> Iterator[str]:
    if rules.variant.deck:
        yield f"The pack has {size(rules.deck)} cards: {rules.variant.deck_words}."
        return
    pack = (
        _PACK_WORDS.get(rules.pack)
        or f"{count(rules.pack)} cards ({cards_in_words(rules.pack, rules.naming)})"
    )
    yield f"The pack has {pack}{('', ', and a Joker', ', and two Jokers')[rules.jokers]}."
    if rules.packs == 2:
        yield f"Two such packs are shuffled together, which makes {size(rules.deck)} cards."


def _deal(rules: Rules, players: int) -> Iterator[str]:
    yield from _pack(rules)
    yield f"Each of the {players} players gets {rules.cards_each(players)} cards."
    if rules.starter_acts:
        yield "One card is turned up to begin the pile, and the rest are the stock."
        yield "That card's pick-up, skip or reverse acts, as if the player before the first had laid it."
    else:
        yield "One card is turned up to begin the pile, and has no power. The rest are the stock."
    if rules.wild:
        yield "If that card is wild, it is shuffled back and another is turned."


def _turn(rules: Rules) -> Iterator[str]:
    suit, or_wild = rules.naming.suit_noun, ", or a wild card" * bool(rules.wild)
    yield f"Lay a card that matches the top card's {suit} or rank{or_wild}."
    if rules.names_suit:
        yield f"A {suit} that was named for the top card counts in place of its own."
    if rules.sets:
        yield "You may go on with more cards of the same rank, and their powers add up."
    if rules.draw_by_choice:
        yield "You may draw instead, even if you could lay a card."
    else:
        yield "If you can lay a card, you must. If you cannot, draw."
    yield _drawing(rules)
    if rules.only_drawn and rules.lay_after_draw:
        yield "After such a draw, you may open only with the card just drawn."
    if rules.empty_stock == RESHUFFLE:
        yield "When the stock runs out, the cards under the top card are shuffled into a new one."
    else:
        yield "When the stock runs out, the pile is not reshuffled."
    yield "With nothing to draw, pass instead."


def _drawing(rules: Rules) -> str:
    if not rules.lay_after_draw:
        return "A draw is one card, and ends your turn."
    if rules.draw_limit == NO_LIMIT:
        return f"Draw one card at a time, until you {'choose to' if rules.draw_by_choice else 'can'} lay one."
    if rules.draw_limit == 1:
        choice = "lay it or pass" if rules.only_drawn else "lay any card that fits, or pass"
        then = choice if rules.draw_by_choice else "lay it if it fits, or else pass"
        return f"Draw one card, and then {then}."
    then = "You may lay a card after any draw" if rules.draw_by_choice else "Lay the first that fits"
    return (
        f"Draw up to {rules.draw_limit} cards, one at a time. {then}; after the last, you may have to pass."
    )


def _calls(options: Options) -> Iterator[str]:
    if options.variant.last_call and options.calls != "manual":
        yield f'"{options.variant.last_call}" is called for every player.'
    if options.calls == "manual":
        yield 'Call "Last card" when your turn leaves you with one card.'
        yield f"Open a turn with your only card without that call, and you take {PENALTY_CARDS} cards."
        yield 'Call "Cards" to promise that you will go out in your next turn.'
        yield f"Break that promise, and you take {PENALTY_CARDS} cards."


def _counts(rules: Rules) -> str:
    """As in "50 for 8s; 10 for Jacks, Queens and Kings; and face value for the rest"."""
    by_points: dict[int, int] = {}
    for card in members(rules.deck.kinds):
        if rules.naming.rank_words[RANK[card]] != str(rules.points[card]):
            by_points[rules.points[card]] = by_points.get(rules.points[card], 0) | 1 << card
    counts = [
        f"{points} for {cards_in_words(by_points[points], rules.naming)}"
        for points in sorted(by_points, reverse=True)
    ]
    if sum(by_points.values()) != rules.deck.kinds:
        counts.append("and face value for the rest" if counts else "each card's face value")
    return "; ".join(counts)


def _winning(options: Options, limits: Limits) -> Iterator[str]:
    rules = options.in_force
    yield "The first player with no cards wins the hand."
    if rules.cannot_finish:
        barred = cards_in_words(rules.cannot_finish, rules.naming, "or")
        yield f"You cannot finish on {barred}: such a card may not be laid while it is your only one."
    if rules.cover:
        covered = cards_in_words(rules.cover, rules.naming, "or")
        yield f"Nobody goes out on {covered} while there is a card to draw."
    has_points = options.variant.is_scored
    if has_points:
        yield f"The winner scores what the others hold: {_counts(rules)}."
    who = "a player" if rules.empty_stock == END_HAND else "every player in turn"
    too_long = "" if limits.max_moves is None else f", or after {limits.max_moves:,} moves"
    yield f"The hand is blocked once {who} does nothing but pass{too_long}."
    if has_points:
        yield "Then the lowest count wins, and scores the difference to each other hand. A tie has no winner."
    else:
        yield "Nobody wins a blocked hand."
    if options.match:
        yield f"The first to {limits.target} points wins the match. The lead passes on after each hand."
