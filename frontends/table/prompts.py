"""What the person may do now, and why a card of theirs cannot be laid."""

from typing import cast

import numpy as np

from ...engine import Game
from ...engine.narration import card_in_words, counted, is_card, rank_word, suit_word
from ...engine.rules.cards import OF_RANK, RANK
from ...engine.rules.public import answers_to_debt, before_last_resort, openers
from ...engine.rules.sheet import cards_in_words
from ...engine.rules.table import Table
from ...engine.rules.turn import PENALTY_CARDS
from .words import CARDS, LAST_CARD, PERSON

_LONGEST_LIST = 40  # Letters. House rules can name more cards than a prompt has room for.


class Prompter:
    """Speaks to the person on their move. `call` is theirs that stands, and `drawn` the card just drawn."""

    def __init__(self, game: Game, call: str | None, drawn: str | None) -> None:
        self._view, self._phase = game.view(PERSON), game.phase
        self._rules, self._naming = game.options.in_force, game.options.naming
        self._table = cast(Table, game.log.table.array.view(np.recarray)[0])  # For what is public alone.
        self._hand, self._legal = self._view["hand"], self._view["legal"]
        self._call, self._owes_a_call = call, game.options.calls == "manual" and call != LAST_CARD
        self._only_card = drawn if self._rules.only_drawn else None

    def prompt(self) -> str:
        if not self._legal:
            return ""
        if self._phase == "call":
            choice = "Make a call, or end your turn."
        elif self._phase == "go_on":
            choice = self._going_on()
        else:
            choice = self._facing_a_debt() if self._view["debt"] else self._opening()
        return " ".join(filter(None, [self._surprise(), choice, self._warning()]))

    def reasons(self) -> dict[str, str]:
        """Each card of the hand that cannot be laid, with why not."""
        barred = [card for card in self._hand if self._legal and card not in self._legal]
        return {card: self._rule_against(card) or self._plain_reason(card) for card in barred}

    def _surprise(self) -> str:
        """Why a card that seems to fit cannot be laid."""
        cards = [self._only_card] if self._only_card else self._hand
        return next(filter(None, (self._rule_against(card) for card in cards if card not in self._legal)), "")

    def _rule_against(self, card: str) -> str:
        rules = self._rules
        if self._phase != "call" and len(self._hand) == 1 and self._is_among(card, rules.cannot_finish):
            return f"You cannot finish on {card_in_words(card)}."
        if self._phase != "open" or self._view["debt"]:
            return ""
        if self._is_among(card, rules.wild) and self._bars_wild_cards():
            return "No wild card may go on a wild card."
        holds_the_suit = any(self._is_among(held, before_last_resort(self._table)) for held in self._hand)
        if holds_the_suit and self._is_among(card, rules.last_resort & openers(self._table)):
            return f"You cannot lay {card_in_words(card)} while you hold {suit_word(self._view['suit'])}."
        return ""

    def _plain_reason(self, card: str) -> str:
        if self._phase != "open":
            return f"You cannot go on with {card_in_words(card)}."
        if self._view["debt"]:
            return self._what_answers()
        if self._only_card and card != self._only_card:
            return "After a draw, you may lay only the card that you drew."
        suit = suit_word(self._view["suit"])
        return f"You cannot lay {card_in_words(card)}: it matches neither {suit} nor the top card's rank."

    def _warning(self) -> str:
        if self._call == CARDS:
            return f'You called "{CARDS}": go out now, or take {PENALTY_CARDS} cards.'
        if not self._owes_a_call or len(self._hand) != 1 or self._is_among(self._hand[0], self._rules.cover):
            return ""
        if self._phase == "open" and self._hand[0] in self._legal:
            return f'You did not call "{LAST_CARD}", so laying it costs you {PENALTY_CARDS} cards.'
        if self._phase == "call" or "end" in self._legal:
            return f'Without "{LAST_CARD}", laying your last card will cost you {PENALTY_CARDS} cards.'
        return ""

    def _opening(self) -> str:
        otherwise = "".join(f", or {move}" for move in self._legal if not is_card(move))
        if self._only_card in self._legal:
            return f"You drew {card_in_words(str(self._only_card))}: lay it{otherwise}."
        if self._only_card:
            drawn = card_in_words(self._only_card)
            return f"You drew {drawn}, which cannot be laid, and no other card may: {self._legal[0]}."
        if any(map(is_card, self._legal)):
            return f"Your turn: play {self._openers()}{otherwise}."
        if "draw" in self._legal:
            return f"No card {'to lay' if self._surprise() else 'matches'}: draw from the stock."
        lacking = "no more draws this turn" if self._view["stock"] else "none to draw"
        return f"No card to lay, and {lacking}: pass."

    def _openers(self) -> str:
        top, suit = self._view["top"], suit_word(self._view["suit"])
        of_rank = int(OF_RANK[RANK[self._naming.parse_card(top)]]) & self._rules.deck.kinds
        if self._naming.names_in(of_rank) == [top]:  # The pack has no other.
            of_rank = 0
        cards = of_rank & ~self._rules.wild if self._bars_wild_cards() else of_rank | self._rules.wild
        for card in self._hand:
            if self._rule_against(card):
                cards &= ~(1 << self._naming.parse_card(card))
        if not cards:
            return suit
        words = self._listed(cards) or f"{rank_word(top)}s or a wild card"
        return f"{suit}{',' if ' or ' in words else ' or'} {words}"

    def _facing_a_debt(self) -> str:
        legal, debt = self._legal, self._view["debt"]
        if any(map(is_card, legal)):
            answers = self._listed(answers_to_debt(self._table))
            choice = ", or take it" if "draw" in legal else ", or pass" if "pass" in legal else ""
            return f"Answer the pick-up of {debt}{answers and ' with '}{answers}{choice}."
        take = f"Pick up {counted(debt, 'card')}" if "draw" in legal else "There is nothing to pick up: pass"
        return f"{self._what_answers()} {take}{', and then have your turn' * self._rules.turn_after_pick_up}."

    def _what_answers(self) -> str:
        if not (answers := answers_to_debt(self._table)):
            return "No card answers this pick-up."
        return f"This pick-up is answered only with {self._listed(answers) or 'the cards that Rules lists'}."

    def _going_on(self) -> str:
        legal, rank = self._legal, rank_word(self._view["top"])
        can_lay = any(map(is_card, legal))
        if any(move.startswith("suit:") for move in legal):
            suit = self._naming.suit_noun
            return f"Lay another {rank}, or name a {suit}." if can_lay else f"Name a {suit}."
        if "end" in legal:
            return f"Lay another {rank}, or end your turn."
        otherwise = "draw a card" if "draw" in legal else "pass"
        return (
            f"Cover your {rank}, or {otherwise}." if can_lay else f"Nothing covers your {rank}: {otherwise}."
        )

    def _bars_wild_cards(self) -> bool:
        return not self._rules.wild_on_wild and self._is_among(self._view["top"], self._rules.wild)

    def _is_among(self, card: str, cards: int) -> bool:
        return bool(cards >> self._naming.parse_card(card) & 1)

    def _listed(self, cards: int) -> str:
        words = cards_in_words(int(cards), self._naming, "or")
        return words if len(words) <= _LONGEST_LIST else ""
